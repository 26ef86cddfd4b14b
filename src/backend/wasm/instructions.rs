//! The WebAssembly of each instruction. An address is cut to 32 bits where it is used.

use wasm_encoder::{BlockType, InstructionSink, MemArg, ValType};

use super::locals::{Home, Locals};
use crate::mir::{Binary, Instruction, Operation, Place, Relation, Unary, Width, Word};

/// The index of the type of a [`HostFunction`](crate::mir::HostFunction).
pub const HOST_TYPE: u32 = 0;

/// The end of a function's body. Each method leaves its result on the operand stack.
pub struct Writer<'a> {
    pub out: InstructionSink<'a>,
    pub locals: &'a Locals,
}

impl<'a> Writer<'a> {
    pub fn word(&mut self, word: Word) -> &mut InstructionSink<'a> {
        match self.locals.home(word) {
            Home::Constant(value) => self.out.i64_const(value),
            Home::Local(local) => self.out.local_get(local),
            Home::Flag(local) => self.out.local_get(local).i64_extend_i32_u(),
            Home::Stack => unreachable!("only a jump reads a word from the stack"),
        }
    }

    fn words(&mut self, words: &[Word]) -> &mut InstructionSink<'a> {
        words.iter().for_each(|&word| _ = self.word(word));
        &mut self.out
    }

    /// Whether the word's truth is `when`.
    pub fn condition(&mut self, word: Word, when: bool) {
        let (truth, out) = match self.locals.home(word) {
            Home::Stack => (true, &mut self.out),
            Home::Flag(local) => (true, self.out.local_get(local)),
            _ => (false, self.word(word).i64_eqz()),
        };
        if truth != when {
            out.i32_eqz();
        }
    }

    pub fn instruction(&mut self, instruction: &Instruction) {
        match *instruction {
            Instruction::Define(_, Operation::Constant(_) | Operation::Parameter(_)) => {}
            Instruction::Define(word, ref operation) => {
                self.operation(operation);
                if let Home::Local(local) | Home::Flag(local) = self.locals.home(word) {
                    self.out.local_set(local);
                }
            }
            Instruction::Set(variable, word) => {
                let local = self.locals.variable(variable);
                self.word(word).local_set(local);
            }
            Instruction::Store(place, word) => {
                let at = self.place(place);
                match place.width {
                    Width::Bits8 => self.word(word).i64_store8(at),
                    Width::Bits16 => self.word(word).i64_store16(at),
                    Width::Bits32 => self.word(word).i64_store32(at),
                    Width::Bits64 => self.word(word).i64_store(at),
                };
            }
        }
    }

    fn place(&mut self, place: Place) -> MemArg {
        self.word(place.address).i32_wrap_i64();
        MemArg { offset: place.offset.into(), align: 0, memory_index: 0 }
    }

    fn operation(&mut self, operation: &Operation) -> &mut InstructionSink<'a> {
        match *operation {
            Operation::Constant(_) | Operation::Parameter(_) => unreachable!("it is read where it is used"),
            Operation::Get(variable) => self.out.local_get(self.locals.variable(variable)),
            Operation::Unary(Unary::CountOnes, word) => self.word(word).i64_popcnt(),
            Operation::Unary(Unary::TrailingZeros, word) => self.word(word).i64_ctz(),
            Operation::Unary(Unary::Root, word) => self.word(word).f64_convert_i64_s().f64_sqrt().i64_trunc_sat_f64_s(),
            Operation::Binary(binary, a, b) => self.binary(binary, a, b),
            Operation::Compare(relation, a, b) => self.compare(relation, a, b),
            Operation::Overflows(Binary::Multiply, a, b) => self.product_overflows(a, b),
            Operation::Overflows(binary, a, b) => {
                // The result is less than the first word just if the second leads downwards, unless it has wrapped.
                self.binary(binary, a, b);
                self.word(a).i64_lt_s();
                let out = self.word(b).i64_const(0);
                if binary == Binary::Add { out.i64_lt_s() } else { out.i64_gt_s() }.i32_xor()
            }
            Operation::Select { condition, then, otherwise } => {
                self.words(&[then, otherwise]);
                self.condition(condition, true);
                self.out.select()
            }
            Operation::Load(place) => {
                let at = self.place(place);
                match place.width {
                    Width::Bits8 => self.out.i64_load8_u(at),
                    Width::Bits16 => self.out.i64_load16_u(at),
                    Width::Bits32 => self.out.i64_load32_u(at),
                    Width::Bits64 => self.out.i64_load(at),
                }
            }
            Operation::Call(function, ref arguments) => self.words(arguments).call(function.0),
            Operation::CallHost(address, arguments) => {
                self.words(&arguments);
                self.word(address).i32_wrap_i64().call_indirect(0, HOST_TYPE)
            }
        }
    }

    fn compare(&mut self, relation: Relation, a: Word, b: Word) -> &mut InstructionSink<'a> {
        let out = self.words(&[a, b]);
        match relation {
            Relation::Equal => out.i64_eq(),
            Relation::Unequal => out.i64_ne(),
            Relation::Less => out.i64_lt_s(),
            Relation::AtMost => out.i64_le_s(),
            Relation::Greater => out.i64_gt_s(),
            Relation::AtLeast => out.i64_ge_s(),
            Relation::Below => out.i64_lt_u(),
            Relation::Above => out.i64_gt_u(),
            Relation::NotBelow => out.i64_ge_u(),
        }
    }

    fn binary(&mut self, binary: Binary, a: Word, b: Word) -> &mut InstructionSink<'a> {
        if binary != Binary::MultiplyHigh {
            self.words(&[a, b]);
        }
        match binary {
            Binary::Add => self.out.i64_add(),
            Binary::Subtract => self.out.i64_sub(),
            Binary::Multiply => self.out.i64_mul(),
            Binary::MultiplyHigh => self.multiply_high(a, b),
            Binary::DivideUnsigned => self.out.i64_div_u(),
            Binary::RemainderUnsigned => self.out.i64_rem_u(),
            Binary::And => self.out.i64_and(),
            Binary::AndNot => self.out.i64_const(-1).i64_xor().i64_and(),
            Binary::Or => self.out.i64_or(),
            Binary::Xor => self.out.i64_xor(),
            Binary::ShiftLeft => self.out.i64_shl(),
            Binary::ShiftRight => self.out.i64_shr_s(),
            Binary::ShiftRightUnsigned => self.out.i64_shr_u(),
            Binary::Min => self.compare(Relation::Less, a, b).select(),
            Binary::Max => self.compare(Relation::Greater, a, b).select(),
            Binary::MinUnsigned => self.compare(Relation::Below, a, b).select(),
        }
    }

    /// By long multiplication of the halves, as WebAssembly has no wider product.
    fn multiply_high(&mut self, a: Word, b: Word) -> &mut InstructionSink<'a> {
        const LOW: i64 = u32::MAX as i64;
        let middle = self.locals.scratch();
        let product = |this: &mut Self, halves: [bool; 2]| {
            for (word, is_high) in [a, b].into_iter().zip(halves) {
                let out = this.word(word);
                if is_high {
                    out.i64_const(32).i64_shr_u()
                } else {
                    out.i64_const(LOW).i64_and()
                };
            }
            this.out.i64_mul();
        };
        product(self, [false, false]);
        self.out.i64_const(32).i64_shr_u();
        product(self, [true, false]);
        self.out.i64_add().local_tee(middle).i64_const(LOW).i64_and();
        product(self, [false, true]);
        self.out.i64_add().i64_const(32).i64_shr_u();
        product(self, [true, true]);
        self.out.i64_add().local_get(middle).i64_const(32).i64_shr_u().i64_add()
    }

    /// Factors of half a word are safe. For others the upper word of the signed product must repeat the lower's sign.
    fn product_overflows(&mut self, a: Word, b: Word) -> &mut InstructionSink<'a> {
        [a, b].into_iter().for_each(|word| _ = self.word(word).i64_const(1 << 31).i64_add());
        self.out.i64_or().i64_const(32).i64_shr_u().i64_eqz();
        self.out.if_(BlockType::Result(ValType::I32)).i32_const(0).else_();
        self.multiply_high(a, b);
        for (signed, other) in [(a, b), (b, a)] {
            self.word(signed).i64_const(63).i64_shr_s();
            self.word(other).i64_and().i64_sub();
        }
        self.words(&[a, b]).i64_mul().i64_const(63).i64_shr_s().i64_ne().end()
    }
}
