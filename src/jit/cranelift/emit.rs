//! The state of one function under construction, and the small moves of building it.

use std::mem::offset_of;
use std::sync::Arc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    AbiParam, Block, InstBuilder, MemFlagsData, SigRef, StackSlotData, StackSlotKind, Type, Value,
};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, Variable};

use super::callback::{FUEL, FUEL_WITHOUT_POLLS, POLL, Shared, serve};
use crate::base::Map;
use crate::jit::interface::Exit;
use crate::shape::{Callee, Interval};

/// What the code holds the addresses of.
#[derive(Default)]
pub struct Memory {
    lists: Vec<Arc<[i64]>>,
    scratch: Map<(usize, usize), Vec<i64>>,
    buffers: Vec<Vec<i64>>,
}

pub struct Emitter<'a> {
    pub code: FunctionBuilder<'a>,
    shared: Value,
    /// What each variable holds where the code now stands. Its definition comes before every use.
    pub variables: Vec<Value>,
    /// What each variable can be where the code now stands.
    pub ranges: Vec<Interval>,
    pub is_query: bool,
    /// Set where the function cannot be finished.
    pub is_abandoned: bool,
    /// How much fuel a turn of a loop takes.
    pub weight: usize,
    pub callees: Vec<Callee>,
    memory: Memory,
    fuel: Variable,
    exit: Variable,
    /// Ends the function with `exit`.
    leave: Block,
    pub give_up: Block,
    serve: SigRef,
}

impl<'a> Emitter<'a> {
    pub fn new(mut code: FunctionBuilder<'a>, inputs: &[Interval], variables: usize, is_query: bool) -> Emitter<'a> {
        let [entry, leave, give_up] = [(); 3].map(|()| code.create_block());
        code.append_block_params_for_function_params(entry);
        code.switch_to_block(entry);
        code.set_cold_block(give_up);
        let (shared, address) = (code.block_params(entry)[0], code.block_params(entry)[1]);
        let mut signature = code.func.signature.clone();
        signature.params = vec![AbiParam::new(I64); 4];
        let mut emitter = Emitter {
            variables: vec![shared; variables],
            is_abandoned: false,
            ranges: inputs.iter().copied().chain(std::iter::repeat(Interval::ALL)).take(variables).collect(),
            fuel: code.declare_var(I64),
            exit: code.declare_var(I64),
            serve: code.import_signature(signature),
            weight: 1,
            callees: vec![],
            memory: Memory::default(),
            code,
            shared,
            is_query,
            leave,
            give_up,
        };
        for index in 0..inputs.len() {
            emitter.variables[index] = emitter.load(address, 8 * index);
        }
        emitter.set(emitter.fuel, if is_query { FUEL } else { FUEL_WITHOUT_POLLS });
        emitter
    }

    pub fn finish(mut self, target: TargetFrontendConfig) -> (Vec<Callee>, Memory) {
        self.end_with(Exit::Done);
        // Nothing is written after code that always gives up, though a jump may lead past it.
        let unwritten =
            self.code.func.dfg.blocks.iter().filter(|&block| !self.code.func.layout.is_block_inserted(block));
        for block in Vec::from_iter(unwritten.filter(|block| ![self.give_up, self.leave].contains(block))) {
            self.code.switch_to_block(block);
            self.jump(self.give_up);
        }
        self.code.switch_to_block(self.give_up);
        self.end_with(Exit::GaveUp);
        self.code.switch_to_block(self.leave);
        let (fuel, exit) = (self.code.use_var(self.fuel), self.code.use_var(self.exit));
        self.put(offset_of!(Shared, fuel), fuel);
        self.code.ins().return_(&[exit]);
        self.code.seal_all_blocks();
        self.code.finalize(target);
        (self.callees, self.memory)
    }

    pub fn constant(&mut self, value: i64) -> Value {
        self.code.ins().iconst(I64, value)
    }

    pub fn set(&mut self, variable: Variable, value: i64) {
        let value = self.constant(value);
        self.code.def_var(variable, value);
    }

    pub fn plus(&mut self, value: Value, constant: i64) -> Value {
        let constant = self.constant(constant);
        self.code.ins().iadd(value, constant)
    }

    pub fn times(&mut self, value: Value, constant: i64) -> Value {
        let constant = self.constant(constant);
        self.code.ins().imul(value, constant)
    }

    pub fn is(&mut self, value: Value, relation: IntCC, constant: i64) -> Value {
        let constant = self.constant(constant);
        self.code.ins().icmp(relation, value, constant)
    }

    pub fn load(&mut self, address: Value, offset: usize) -> Value {
        self.code.ins().load(I64, MemFlagsData::trusted(), address, offset as i32)
    }

    /// An unsigned item of an array, widened.
    pub fn item(&mut self, array: Value, index: Value, kind: Type) -> Value {
        self.item_after(array, index, 0, kind)
    }

    /// The item that lies `further` places after the index.
    pub fn item_after(&mut self, array: Value, index: Value, further: usize, kind: Type) -> Value {
        let offset = self.times(index, kind.bytes().into());
        let address = self.code.ins().iadd(array, offset);
        let item = self.code.ins().load(kind, MemFlagsData::trusted(), address, (further as u32 * kind.bytes()) as i32);
        if kind == I64 { item } else { self.code.ins().uextend(I64, item) }
    }

    /// 0 or 1.
    pub fn bit(&mut self, words: Value, index: Value) -> Value {
        let (six, one) = (self.constant(6), self.constant(1));
        let word = self.code.ins().ushr(index, six);
        let word = self.item(words, word, I64);
        let shifted = self.code.ins().ushr(word, index);
        self.code.ins().band(shifted, one)
    }

    /// The address of a list, which lives as long as the code.
    pub fn list(&mut self, items: Arc<[i64]>) -> Value {
        let address = self.constant(items.as_ptr() as i64);
        self.memory.lists.push(items);
        address
    }

    /// The address of the code's own words for the callee with this number, apart for each size. They start as 0.
    pub fn scratch(&mut self, number: usize, words: usize) -> Value {
        let address = self.memory.scratch.entry((number, words)).or_insert_with(|| vec![0; words]).as_mut_ptr();
        self.constant(address as i64)
    }

    /// The address of these words, which the code may read and write.
    pub fn buffer(&mut self, mut words: Vec<i64>) -> i64 {
        let address = words.as_mut_ptr() as i64;
        self.memory.buffers.push(words);
        address
    }

    /// A field of [`Shared`].
    pub fn get(&mut self, offset: usize) -> Value {
        self.load(self.shared, offset)
    }

    pub fn put(&mut self, offset: usize, value: Value) {
        self.code.ins().store(MemFlagsData::trusted(), value, self.shared, offset as i32);
    }

    pub fn block(&mut self) -> Block {
        self.code.create_block()
    }

    pub fn cold_block(&mut self) -> Block {
        let block = self.block();
        self.code.set_cold_block(block);
        block
    }

    pub fn jump(&mut self, to: Block) {
        self.code.ins().jump(to, &[]);
    }

    /// Ends the present block with a jump to `block`, and goes on there.
    pub fn enter(&mut self, block: Block) {
        self.jump(block);
        self.code.switch_to_block(block);
    }

    pub fn branch(&mut self, condition: Value, yes: Block, no: Block) {
        self.code.ins().brif(condition, yes, &[], no, &[]);
    }

    pub fn jump_if(&mut self, condition: Value, to: Block) {
        let next = self.block();
        self.branch(condition, to, next);
        self.code.switch_to_block(next);
    }

    pub fn jump_if_is(&mut self, value: Value, relation: IntCC, constant: i64, to: Block) {
        let condition = self.is(value, relation, constant);
        self.jump_if(condition, to);
    }

    pub fn give_up_if(&mut self, value: Value, relation: IntCC, constant: i64) {
        self.jump_if_is(value, relation, constant, self.give_up);
    }

    /// Ends the present block and the function.
    pub fn end_with(&mut self, exit: Exit) {
        self.set(self.exit, exit as i64);
        self.jump(self.leave);
    }

    /// Calls a Rust function that takes four words and gives one, in the C convention.
    pub fn call_kernel(&mut self, function: *const (), arguments: &[Value]) -> Value {
        let function = self.constant(function as i64);
        let call = self.code.ins().call_indirect(self.serve, function, arguments);
        self.code.inst_results(call)[0]
    }

    /// Calls [`serve`], and ends the function if it says so.
    pub fn request(&mut self, request: i64, arguments: &[Value]) {
        let slot = self.code.create_sized_stack_slot(StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            8 * (arguments.len() as u32 + 1),
            3,
        ));
        let address = self.code.ins().stack_addr(I64, slot, 0);
        for (&argument, offset) in arguments.iter().zip((0..).step_by(8)) {
            self.code.ins().store(MemFlagsData::trusted(), argument, address, offset);
        }
        let [request, count] = [request, arguments.len() as i64].map(|n| self.constant(n));
        let exit = self.call_kernel(serve as *const (), &[self.shared, request, address, count]);
        self.code.def_var(self.exit, exit);
        self.jump_if(exit, self.leave);
    }

    /// Pays for loop turns, and polls the budget or gives up when the fuel is gone.
    pub fn burn(&mut self, turns: Value) {
        let fuel = self.code.use_var(self.fuel);
        let fuel = self.code.ins().isub(fuel, turns);
        self.code.def_var(self.fuel, fuel);
        if !self.is_query {
            return self.give_up_if(fuel, IntCC::SignedLessThan, 0);
        }
        let (poll, next, is_gone) = (self.cold_block(), self.block(), self.is(fuel, IntCC::SignedLessThan, 0));
        self.branch(is_gone, poll, next);
        self.code.switch_to_block(poll);
        self.set(self.fuel, FUEL);
        self.request(POLL, &[]);
        self.enter(next);
    }
}
