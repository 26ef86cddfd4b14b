//! Writes a function, block by block.

use super::{
    BasicBlock, Binary, Block, Frequency, Function, Instruction, Operation, Place, Relation, Terminator, Unary,
    Variable, Width, Word,
};

/// A block under construction.
#[derive(Default)]
struct Draft {
    instructions: Vec<Instruction>,
    terminator: Option<Terminator>,
    frequency: Frequency,
}

/// A place in a function under construction.
pub struct Mark {
    block: Block,
    instructions: usize,
    writes: usize,
}

/// An empty block, and the one after it.
#[derive(Clone, Copy)]
pub struct Gap {
    block: Block,
    rest: Block,
}

/// A function under construction. Instructions go to the end of its present block.
pub struct Builder {
    name: String,
    parameters: usize,
    drafts: Vec<Draft>,
    present: Block,
    words: u32,
    variables: u32,
    /// How many instructions and jumps have been written.
    writes: usize,
    branches: usize,
}

macro_rules! binary {
    ($($name:ident: $operation:ident,)*) => {$(
        pub fn $name(&mut self, a: Word, b: Word) -> Word {
            self.define(Operation::Binary(Binary::$operation, a, b))
        }
    )*};
}

impl Builder {
    pub fn new(name: &str, parameters: usize) -> Builder {
        let drafts = vec![Draft::default()];
        Builder {
            name: name.to_owned(),
            parameters,
            drafts,
            present: Block(0),
            words: 0,
            variables: 0,
            writes: 0,
            branches: 0,
        }
    }

    /// A block that has not been ended leads to `unwritten`.
    pub fn finish(self, unwritten: Block) -> Function {
        let Builder { name, parameters, drafts, words, variables, .. } = self;
        let block = |Draft { instructions, terminator, frequency }| BasicBlock {
            instructions,
            terminator: terminator.unwrap_or(Terminator::Jump(unwritten)),
            frequency,
        };
        Function { name, parameters, blocks: drafts.into_iter().map(block).collect(), words, variables }
    }

    /// How many words and variables it has so far.
    pub fn size(&self) -> usize {
        (self.words + self.variables) as usize
    }

    /// How many it has written, those that were taken back included.
    pub fn branches(&self) -> usize {
        self.branches
    }

    pub fn mark(&self) -> Mark {
        let instructions = self.drafts[self.present.0 as usize].instructions.len();
        Mark { block: self.present, instructions, writes: self.writes }
    }

    pub fn has_written_since(&self, mark: &Mark) -> bool {
        self.writes > mark.writes
    }

    /// Goes on at the mark. What has been written after it can no longer be reached.
    pub fn go_back(&mut self, Mark { block, instructions, writes }: Mark) {
        let draft = &mut self.drafts[block.0 as usize];
        draft.instructions.truncate(instructions);
        (draft.terminator, self.present, self.writes) = (None, block, writes);
    }

    /// Leaves room here for code that may be needed later.
    pub fn gap(&mut self) -> Gap {
        let [block, rest] = [(); 2].map(|()| self.block());
        for next in [block, rest] {
            self.jump(next);
            self.switch_to(next);
        }
        Gap { block, rest }
    }

    /// Goes on in a gap, which is filled only once. It gives the block to go back to.
    pub fn open(&mut self, gap: Gap) -> Block {
        self.drafts[gap.block.0 as usize].terminator = None;
        std::mem::replace(&mut self.present, gap.block)
    }

    pub fn close(&mut self, gap: Gap, back: Block) {
        self.jump(gap.rest);
        self.switch_to(back);
    }

    pub fn block(&mut self) -> Block {
        self.block_of(Frequency::Usual)
    }

    pub fn block_of(&mut self, frequency: Frequency) -> Block {
        self.drafts.push(Draft { frequency, ..Draft::default() });
        Block(self.drafts.len() as u32 - 1)
    }

    pub fn switch_to(&mut self, block: Block) {
        self.present = block;
    }

    fn draft(&mut self) -> &mut Draft {
        self.writes += 1;
        let draft = &mut self.drafts[self.present.0 as usize];
        assert!(draft.terminator.is_none(), "the block has ended");
        draft
    }

    pub fn jump(&mut self, to: Block) {
        self.draft().terminator = Some(Terminator::Jump(to));
    }

    pub fn branch(&mut self, condition: Word, then: Block, otherwise: Block) {
        self.branches += 1;
        self.draft().terminator = Some(Terminator::Branch { condition, then, otherwise });
    }

    /// Returns the word from the function.
    pub fn give(&mut self, word: Word) {
        self.draft().terminator = Some(Terminator::Return(word));
    }

    pub fn define(&mut self, operation: Operation) -> Word {
        let word = Word(self.words);
        self.words += 1;
        self.draft().instructions.push(Instruction::Define(word, operation));
        word
    }

    pub fn variable(&mut self) -> Variable {
        self.variables += 1;
        Variable(self.variables - 1)
    }

    pub fn set(&mut self, variable: Variable, word: Word) {
        self.draft().instructions.push(Instruction::Set(variable, word));
    }

    pub fn get(&mut self, variable: Variable) -> Word {
        self.define(Operation::Get(variable))
    }

    pub fn parameter(&mut self, index: usize) -> Word {
        self.define(Operation::Parameter(index))
    }

    pub fn constant(&mut self, value: i64) -> Word {
        self.define(Operation::Constant(value))
    }

    binary! {
        add: Add,
        subtract: Subtract,
        multiply: Multiply,
        multiply_high: MultiplyHigh,
        divide_unsigned: DivideUnsigned,
        remainder_unsigned: RemainderUnsigned,
        and: And,
        and_not: AndNot,
        or: Or,
        xor: Xor,
        shift_left: ShiftLeft,
        shift_right: ShiftRight,
        shift_right_unsigned: ShiftRightUnsigned,
        min: Min,
        max: Max,
        min_unsigned: MinUnsigned,
    }

    pub fn unary(&mut self, unary: Unary, word: Word) -> Word {
        self.define(Operation::Unary(unary, word))
    }

    pub fn compare(&mut self, relation: Relation, a: Word, b: Word) -> Word {
        self.define(Operation::Compare(relation, a, b))
    }

    pub fn select(&mut self, condition: Word, then: Word, otherwise: Word) -> Word {
        self.define(Operation::Select { condition, then, otherwise })
    }

    pub fn load(&mut self, width: Width, address: Word, offset: u32) -> Word {
        self.define(Operation::Load(Place { address, offset, width, is_steady: false }))
    }

    /// A whole word, from a [steady](Place::is_steady) place.
    pub fn load_steady(&mut self, address: Word, offset: u32) -> Word {
        self.define(Operation::Load(Place { address, offset, width: Width::Bits64, is_steady: true }))
    }

    pub fn store(&mut self, width: Width, word: Word, address: Word, offset: u32) {
        self.draft().instructions.push(Instruction::Store(Place { address, offset, width, is_steady: false }, word));
    }
}
