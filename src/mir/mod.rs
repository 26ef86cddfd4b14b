//! The form that every back end reads: functions of basic blocks on 64-bit words.
//!
//! It knows nothing of the language. A [`Word`] is defined once, by an instruction that comes before each use on every
//! path. A [`Variable`] may be set many times, and is 0 until it is. Arithmetic wraps, and an address is a word.

mod builder;
mod flow;
mod operands;
mod operations;
mod printer;
mod verifier;

pub use builder::{Builder, Gap, Mark};
pub use operations::{Binary, Relation, Unary, Width};

/// The result of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Word(pub u32);

/// A word of a function's own that may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable(pub u32);

/// A basic block, by its place in its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block(pub u32);

/// A function, by its place in its module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(pub u32);

/// A place in memory, which need not be aligned. Its bytes are little-endian.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub address: Word,
    pub offset: u32,
    pub width: Width,
    /// Whether it can be read wherever its address is known, and changes only during a call.
    pub is_steady: bool,
}

/// What gives a word. A condition holds unless it is 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Constant(i64),
    Parameter(usize),
    Get(Variable),
    Unary(Unary, Word),
    Binary(Binary, Word, Word),
    /// It gives 0 or 1.
    Compare(Relation, Word, Word),
    /// It gives 1 if the signed sum, difference or product does not fit a word, and else 0.
    Overflows(Binary, Word, Word),
    Select {
        condition: Word,
        then: Word,
        otherwise: Word,
    },
    /// A narrower number is taken as unsigned.
    Load(Place),
    Call(FunctionId, Vec<Word>),
    /// The first word is the address of a [`HostFunction`].
    CallHost(Word, [Word; 4]),
}

/// A Rust function that code can call.
pub type HostFunction = unsafe extern "C" fn(i64, i64, i64, i64) -> i64;

/// One step of a block.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    Define(Word, Operation),
    Set(Variable, Word),
    /// A narrower place gets the lowest bits.
    Store(Place, Word),
}

/// How a block ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Terminator {
    Jump(Block),
    Branch { condition: Word, then: Block, otherwise: Block },
    Return(Word),
}

/// How often a block is likely to run. No result depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Frequency {
    #[default]
    Usual,
    /// It belongs out of the way.
    Cold,
    /// It is the head of a loop that may take many turns.
    Hot,
}

/// Instructions that run one after another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BasicBlock {
    pub instructions: Vec<Instruction>,
    pub terminator: Terminator,
    pub frequency: Frequency,
}

impl BasicBlock {
    pub fn is_cold(&self) -> bool {
        self.frequency == Frequency::Cold
    }
}

/// It starts at its first block. Every loop has one entry, which is its head.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    pub name: String,
    pub parameters: usize,
    pub blocks: Vec<BasicBlock>,
    /// How many words and variables it numbers.
    pub words: u32,
    pub variables: u32,
}

/// Functions that may call each other. The first is the entry, and has two parameters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Module {
    pub functions: Vec<Function>,
}

impl Module {
    /// The number of its instructions and blocks, to which the time to compile it is roughly in proportion.
    pub fn size(&self) -> usize {
        self.functions.iter().flat_map(|function| &function.blocks).map(|block| block.instructions.len() + 1).sum()
    }
}

impl std::ops::IndexMut<Block> for Function {
    fn index_mut(&mut self, block: Block) -> &mut BasicBlock {
        &mut self.blocks[block.0 as usize]
    }
}

impl std::ops::Index<Block> for Function {
    type Output = BasicBlock;

    fn index(&self, block: Block) -> &BasicBlock {
        &self.blocks[block.0 as usize]
    }
}
