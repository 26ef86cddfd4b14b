//! The state of one function under construction, and the small moves of building it.

use std::mem::offset_of;
use std::sync::Arc;

use super::callback::{FUEL, FUEL_WITHOUT_POLLS, POLL, Shared, serve};
use crate::base::Map;
use crate::jit::interface::Exit;
use crate::mir::{Block, Builder, Function, HostFunction, Operation, Relation, Variable, Width, Word};
use crate::shape::{Callee, Interval};

/// What the code holds the addresses of.
#[derive(Default)]
pub struct Memory {
    lists: Vec<Arc<[i64]>>,
    scratch: Map<(usize, usize), Vec<i64>>,
    buffers: Vec<Vec<i64>>,
}

/// A function under construction, with what is known of its terms.
pub struct Emitter {
    pub code: Builder,
    shared: Word,
    /// What each variable holds where the code now stands. Its definition comes before every use.
    pub variables: Vec<Word>,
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
}

impl Emitter {
    pub fn new(name: &str, inputs: &[Interval], variables: usize, is_query: bool) -> Emitter {
        let mut code = Builder::new(name, 2);
        let (shared, address) = (code.parameter(0), code.parameter(1));
        let mut emitter = Emitter {
            variables: vec![shared; variables],
            is_abandoned: false,
            ranges: inputs.iter().copied().chain(std::iter::repeat(Interval::ALL)).take(variables).collect(),
            fuel: code.variable(),
            exit: code.variable(),
            leave: code.block(),
            give_up: code.cold_block(),
            weight: 1,
            callees: vec![],
            memory: Memory::default(),
            code,
            shared,
            is_query,
        };
        for index in 0..inputs.len() {
            emitter.variables[index] = emitter.load(address, 8 * index);
        }
        emitter.set(emitter.fuel, if is_query { FUEL } else { FUEL_WITHOUT_POLLS });
        emitter
    }

    pub fn finish(mut self) -> (Function, Vec<Callee>, Memory) {
        self.end_with(Exit::Done);
        self.code.switch_to(self.give_up);
        self.end_with(Exit::GaveUp);
        self.code.switch_to(self.leave);
        let (fuel, exit) = (self.code.get(self.fuel), self.code.get(self.exit));
        self.put(offset_of!(Shared, fuel), fuel);
        self.code.give(exit);
        // Nothing is written after code that always gives up, though a jump may lead past it.
        (self.code.finish(self.give_up), self.callees, self.memory)
    }

    pub fn constant(&mut self, value: i64) -> Word {
        self.code.constant(value)
    }

    pub fn set(&mut self, variable: Variable, value: i64) {
        let value = self.constant(value);
        self.code.set(variable, value);
    }

    pub fn plus(&mut self, value: Word, constant: i64) -> Word {
        let constant = self.constant(constant);
        self.code.add(value, constant)
    }

    pub fn times(&mut self, value: Word, constant: i64) -> Word {
        let constant = self.constant(constant);
        self.code.multiply(value, constant)
    }

    pub fn is(&mut self, value: Word, relation: Relation, constant: i64) -> Word {
        let constant = self.constant(constant);
        self.code.compare(relation, value, constant)
    }

    pub fn load(&mut self, address: Word, offset: usize) -> Word {
        self.code.load(Width::Bits64, address, offset as u32)
    }

    /// An unsigned item of an array, widened.
    pub fn item(&mut self, array: Word, index: Word, kind: Width) -> Word {
        self.item_after(array, index, 0, kind)
    }

    /// The item that lies `further` places after the index.
    pub fn item_after(&mut self, array: Word, index: Word, further: usize, kind: Width) -> Word {
        let offset = self.times(index, kind.bytes().into());
        let address = self.code.add(array, offset);
        self.code.load(kind, address, further as u32 * kind.bytes())
    }

    /// 0 or 1.
    pub fn bit(&mut self, words: Word, index: Word) -> Word {
        let (six, one) = (self.constant(6), self.constant(1));
        let word = self.code.shift_right_unsigned(index, six);
        let word = self.item(words, word, Width::Bits64);
        let shifted = self.code.shift_right_unsigned(word, index);
        self.code.and(shifted, one)
    }

    /// The address of a list, which lives as long as the code.
    pub fn list(&mut self, items: Arc<[i64]>) -> Word {
        let address = self.constant(items.as_ptr() as i64);
        self.memory.lists.push(items);
        address
    }

    /// The address of the code's own words for the callee with this number, apart for each size. They start as 0.
    pub fn scratch(&mut self, number: usize, words: usize) -> Word {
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
    pub fn get(&mut self, offset: usize) -> Word {
        self.load(self.shared, offset)
    }

    pub fn put(&mut self, offset: usize, value: Word) {
        self.code.store(Width::Bits64, value, self.shared, offset as u32);
    }

    pub fn block(&mut self) -> Block {
        self.code.block()
    }

    pub fn cold_block(&mut self) -> Block {
        self.code.cold_block()
    }

    pub fn jump(&mut self, to: Block) {
        self.code.jump(to);
    }

    /// Ends the present block with a jump to `block`, and goes on there.
    pub fn enter(&mut self, block: Block) {
        self.jump(block);
        self.code.switch_to(block);
    }

    pub fn branch(&mut self, condition: Word, yes: Block, no: Block) {
        self.code.branch(condition, yes, no);
    }

    pub fn jump_if(&mut self, condition: Word, to: Block) {
        let next = self.block();
        self.branch(condition, to, next);
        self.code.switch_to(next);
    }

    pub fn jump_if_is(&mut self, value: Word, relation: Relation, constant: i64, to: Block) {
        let condition = self.is(value, relation, constant);
        self.jump_if(condition, to);
    }

    pub fn give_up_if(&mut self, value: Word, relation: Relation, constant: i64) {
        self.jump_if_is(value, relation, constant, self.give_up);
    }

    /// Ends the present block and the function.
    pub fn end_with(&mut self, exit: Exit) {
        self.set(self.exit, exit as i64);
        self.jump(self.leave);
    }

    pub fn call_host(&mut self, function: HostFunction, arguments: [Word; 4]) -> Word {
        let function = self.constant(function as usize as i64);
        self.code.define(Operation::CallHost(function, arguments))
    }

    /// Calls [`serve`], and ends the function if it says so.
    pub fn request(&mut self, request: i64, arguments: &[Word]) {
        let address = self.buffer(vec![0; arguments.len()]);
        let [request, address, count] = [request, address, arguments.len() as i64].map(|n| self.constant(n));
        for (&argument, offset) in arguments.iter().zip((0..).step_by(8)) {
            self.code.store(Width::Bits64, argument, address, offset);
        }
        let exit = self.call_host(serve, [self.shared, request, address, count]);
        self.code.set(self.exit, exit);
        self.jump_if(exit, self.leave);
    }

    /// Pays for loop turns, and polls the budget or gives up when the fuel is gone.
    pub fn burn(&mut self, turns: Word) {
        let fuel = self.code.get(self.fuel);
        let fuel = self.code.subtract(fuel, turns);
        self.code.set(self.fuel, fuel);
        if !self.is_query {
            return self.give_up_if(fuel, Relation::Less, 0);
        }
        let (poll, next, is_gone) = (self.cold_block(), self.block(), self.is(fuel, Relation::Less, 0));
        self.branch(is_gone, poll, next);
        self.code.switch_to(poll);
        self.set(self.fuel, FUEL);
        self.request(POLL, &[]);
        self.enter(next);
    }
}
