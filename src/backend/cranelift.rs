//! Machine code, through Cranelift.

#![allow(unsafe_code)]

use std::sync::Mutex;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{self, AbiParam, Endianness, InstBuilder, MemFlagsData, Signature, Type, Value};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module as _};

use crate::mir::{Binary, Function, Instruction, Module, Operation, Relation, Terminator, Unary, Width, Word};

type Entry = unsafe extern "C" fn(i64, i64) -> i64;

/// A module's machine code.
pub struct Executable {
    /// Never locked: the mutex only lets threads share the code.
    code: Mutex<Option<JITModule>>,
    entry: Entry,
}

impl Executable {
    pub fn of(module: &Module) -> Option<Executable> {
        let mut flags = settings::builder();
        let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
        for (name, value) in [("opt_level", "speed"), ("is_pic", "false"), ("enable_verifier", verifies)] {
            flags.set(name, value).ok()?;
        }
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        (isa.pointer_type() == I64).then_some(())?;
        let mut code = JITModule::new(JITBuilder::with_isa(isa, cranelift_module::default_libcall_names()));
        let declare = |its: &Function| code.declare_anonymous_function(&signature(&code, its.parameters)).ok();
        let ids: Vec<FuncId> = module.functions.iter().map(declare).collect::<Option<_>>()?;
        let (mut context, mut scratch) = (code.make_context(), FunctionBuilderContext::new());
        for (function, &id) in module.functions.iter().zip(&ids) {
            context.func.signature = signature(&code, function.parameters);
            Translation::write(function, FunctionBuilder::new(&mut context.func, &mut scratch), &mut code, &ids);
            let defined = code.define_function(id, &mut context);
            debug_assert!(defined.is_ok(), "{defined:?}");
            defined.ok()?;
            code.clear_context(&mut context);
        }
        code.finalize_definitions().ok()?;
        // SAFETY: the entry was declared with this signature, in the platform's calling convention.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(code.get_finalized_function(ids[0])) };
        Some(Executable { code: Mutex::new(Some(code)), entry })
    }

    /// # Safety
    /// All that the module loads, stores and calls with these arguments is valid.
    #[inline(always)]
    pub unsafe fn run(&self, first: i64, second: i64) -> i64 {
        // SAFETY: the caller answers for the code.
        unsafe { (self.entry)(first, second) }
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        if let Ok(Some(code)) = self.code.get_mut().map(Option::take) {
            // SAFETY: the code runs only during `run`, which borrows it.
            unsafe { code.free_memory() }
        }
    }
}

fn signature(code: &JITModule, parameters: usize) -> Signature {
    let word = AbiParam::new(I64);
    Signature { params: vec![word; parameters], returns: vec![word], ..code.make_signature() }
}

/// One function on its way into Cranelift's form.
struct Translation<'a> {
    out: FunctionBuilder<'a>,
    code: &'a mut JITModule,
    ids: &'a [FuncId],
    entry: ir::Block,
    /// By word. That of a comparison is a byte.
    values: Vec<Option<Value>>,
    variables: Vec<Variable>,
    /// The result that came with the last test for an overflow in this block.
    tested: Option<((Binary, Word, Word), Value)>,
}

impl<'a> Translation<'a> {
    fn write(function: &Function, mut out: FunctionBuilder<'a>, code: &'a mut JITModule, ids: &'a [FuncId]) {
        let blocks: Vec<ir::Block> = function.blocks.iter().map(|_| out.create_block()).collect();
        let (entry, variables) = (blocks[0], (0..function.variables).map(|_| out.declare_var(I64)).collect());
        out.append_block_params_for_function_params(entry);
        let values = vec![None; function.words as usize];
        let mut this = Translation { out, code, ids, entry, values, variables, tested: None };
        for block in function.reverse_postorder() {
            this.out.switch_to_block(blocks[block.0 as usize]);
            if function[block].is_cold() {
                this.out.set_cold_block(blocks[block.0 as usize]);
            }
            this.tested = None;
            function[block].instructions.iter().for_each(|instruction| this.instruction(instruction));
            this.terminator(function[block].terminator, &blocks);
        }
        this.out.seal_all_blocks();
        this.out.finalize(this.code.target_config());
    }

    fn condition(&self, word: Word) -> Value {
        self.values[word.0 as usize].expect("a word is defined before it is used")
    }

    fn value(&mut self, word: Word) -> Value {
        let value = self.condition(word);
        if self.out.func.dfg.value_type(value) == I64 { value } else { self.out.ins().uextend(I64, value) }
    }

    fn values(&mut self, words: &[Word]) -> Vec<Value> {
        words.iter().map(|&word| self.value(word)).collect()
    }

    fn terminator(&mut self, terminator: Terminator, blocks: &[ir::Block]) {
        match terminator {
            Terminator::Jump(to) => self.out.ins().jump(blocks[to.0 as usize], &[]),
            Terminator::Branch { condition, then, otherwise } => {
                let condition = self.condition(condition);
                self.out.ins().brif(condition, blocks[then.0 as usize], &[], blocks[otherwise.0 as usize], &[])
            }
            Terminator::Return(word) => {
                let value = self.value(word);
                self.out.ins().return_(&[value])
            }
        };
    }

    fn instruction(&mut self, instruction: &Instruction) {
        match *instruction {
            Instruction::Define(word, ref operation) => self.values[word.0 as usize] = Some(self.operation(operation)),
            Instruction::Set(variable, word) => {
                let value = self.value(word);
                self.out.def_var(self.variables[variable.0 as usize], value);
            }
            Instruction::Store(place, word) => {
                let (address, mut value) = (self.value(place.address), self.value(word));
                if place.width != Width::Bits64 {
                    value = self.out.ins().ireduce(integer(place.width), value);
                }
                self.out.ins().store(flags(), value, address, place.offset as i32);
            }
        }
    }

    fn operation(&mut self, operation: &Operation) -> Value {
        match *operation {
            Operation::Constant(value) => self.out.ins().iconst(I64, value),
            Operation::Parameter(index) => self.out.block_params(self.entry)[index],
            Operation::Get(variable) => self.out.use_var(self.variables[variable.0 as usize]),
            Operation::Unary(unary, word) => self.unary(unary, word),
            Operation::Binary(binary, a, b) => match self.tested {
                Some((tested, result)) if tested == (binary, a, b) => result,
                _ => self.binary(binary, a, b),
            },
            Operation::Compare(relation, a, b) => {
                let (a, b) = (self.value(a), self.value(b));
                self.out.ins().icmp(condition_code(relation), a, b)
            }
            Operation::Overflows(binary, a, b) => {
                let (x, y) = (self.value(a), self.value(b));
                let (result, overflows) = match binary {
                    Binary::Add => self.out.ins().sadd_overflow(x, y),
                    Binary::Subtract => self.out.ins().ssub_overflow(x, y),
                    _ => self.out.ins().smul_overflow(x, y),
                };
                self.tested = Some(((binary, a, b), result));
                overflows
            }
            Operation::Select { condition, then, otherwise } => {
                let (condition, then, otherwise) = (self.condition(condition), self.value(then), self.value(otherwise));
                self.out.ins().select(condition, then, otherwise)
            }
            Operation::Load(place) => {
                let address = self.value(place.address);
                let value = self.out.ins().load(integer(place.width), flags(), address, place.offset as i32);
                if place.width == Width::Bits64 { value } else { self.out.ins().uextend(I64, value) }
            }
            Operation::Call(function, ref arguments) => {
                let callee = self.code.declare_func_in_func(self.ids[function.0 as usize], self.out.func);
                let arguments = self.values(arguments);
                let call = self.out.ins().call(callee, &arguments);
                self.out.inst_results(call)[0]
            }
            Operation::CallHost(address, arguments) => {
                let signature = self.out.import_signature(signature(self.code, arguments.len()));
                let (address, arguments) = (self.value(address), self.values(&arguments));
                let call = self.out.ins().call_indirect(signature, address, &arguments);
                self.out.inst_results(call)[0]
            }
        }
    }

    fn unary(&mut self, unary: Unary, word: Word) -> Value {
        let value = self.value(word);
        match unary {
            Unary::CountOnes => self.out.ins().popcnt(value),
            Unary::TrailingZeros => self.out.ins().ctz(value),
            Unary::Root => {
                let real = self.out.ins().fcvt_from_sint(F64, value);
                let root = self.out.ins().sqrt(real);
                self.out.ins().fcvt_to_sint_sat(I64, root)
            }
        }
    }

    fn binary(&mut self, binary: Binary, a: Word, b: Word) -> Value {
        let (a, b) = (self.value(a), self.value(b));
        let out = self.out.ins();
        match binary {
            Binary::Add => out.iadd(a, b),
            Binary::Subtract => out.isub(a, b),
            Binary::Multiply => out.imul(a, b),
            Binary::MultiplyHigh => out.umulhi(a, b),
            Binary::DivideUnsigned => out.udiv(a, b),
            Binary::RemainderUnsigned => out.urem(a, b),
            Binary::And => out.band(a, b),
            Binary::AndNot => out.band_not(a, b),
            Binary::Or => out.bor(a, b),
            Binary::Xor => out.bxor(a, b),
            Binary::ShiftLeft => out.ishl(a, b),
            Binary::ShiftRight => out.sshr(a, b),
            Binary::ShiftRightUnsigned => out.ushr(a, b),
            Binary::Min => out.smin(a, b),
            Binary::Max => out.smax(a, b),
            Binary::MinUnsigned => out.umin(a, b),
        }
    }
}

fn integer(width: Width) -> Type {
    Type::int(width.bits() as u16).expect("each width has a type")
}

fn flags() -> MemFlagsData {
    MemFlagsData::new().with_notrap().with_endianness(Endianness::Little)
}

fn condition_code(relation: Relation) -> IntCC {
    match relation {
        Relation::Equal => IntCC::Equal,
        Relation::Unequal => IntCC::NotEqual,
        Relation::Less => IntCC::SignedLessThan,
        Relation::AtMost => IntCC::SignedLessThanOrEqual,
        Relation::Greater => IntCC::SignedGreaterThan,
        Relation::AtLeast => IntCC::SignedGreaterThanOrEqual,
        Relation::Below => IntCC::UnsignedLessThan,
        Relation::Above => IntCC::UnsignedGreaterThan,
        Relation::NotBelow => IntCC::UnsignedGreaterThanOrEqual,
    }
}
