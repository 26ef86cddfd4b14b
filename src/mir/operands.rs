//! The words that each instruction reads.

use smallvec::{SmallVec, smallvec};

use super::{Instruction, Operation, Terminator, Word};

impl Instruction {
    pub fn operands(&self) -> SmallVec<[Word; 5]> {
        let mut operands = smallvec![];
        self.clone().replace_operands(|word| {
            operands.push(word);
            word
        });
        operands
    }

    #[inline]
    pub fn replace_operands(&mut self, mut new: impl FnMut(Word) -> Word) {
        let mut replace = |word: &mut Word| *word = new(*word);
        match self {
            Instruction::Set(_, word) => replace(word),
            Instruction::Store(place, word) => [&mut place.address, word].into_iter().for_each(replace),
            Instruction::Define(_, operation) => match operation {
                Operation::Constant(_) | Operation::Parameter(_) | Operation::Get(_) => {}
                Operation::Unary(_, word) => replace(word),
                Operation::Load(place) => replace(&mut place.address),
                Operation::Binary(_, a, b) | Operation::Compare(_, a, b) | Operation::Overflows(_, a, b) => {
                    [a, b].into_iter().for_each(replace)
                }
                Operation::Select { condition, then, otherwise } => {
                    [condition, then, otherwise].into_iter().for_each(replace)
                }
                Operation::Call(_, arguments) => arguments.iter_mut().for_each(replace),
                Operation::CallHost(address, arguments) => [address].into_iter().chain(arguments).for_each(replace),
            },
        }
    }

    /// Whether it may change memory, and so matters even if nothing reads its word.
    pub fn has_effect(&self) -> bool {
        matches!(self, Instruction::Store(..) | Instruction::Define(_, Operation::Call(..) | Operation::CallHost(..)))
    }
}

impl Terminator {
    pub fn operand(self) -> Option<Word> {
        match self {
            Terminator::Jump(_) => None,
            Terminator::Branch { condition: word, .. } | Terminator::Return(word) => Some(word),
        }
    }

    pub fn replace_operand(&mut self, new: impl FnOnce(Word) -> Word) {
        if let Terminator::Branch { condition: word, .. } | Terminator::Return(word) = self {
            *word = new(*word);
        }
    }
}
