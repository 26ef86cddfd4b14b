//! A module with its constants left out. The members of a family of games often share one.

use crate::mir::{Function, Instruction, Module, Operation, Place, Width, Word};

/// Each of its constants is 0.
#[derive(PartialEq, Eq, Hash)]
pub struct Skeleton(Module);

impl Skeleton {
    /// It comes with the constants, in the order of the text.
    pub fn of(mut module: Module) -> (Skeleton, Vec<i64>) {
        let taken = |instruction: &mut Instruction| match instruction {
            Instruction::Define(_, Operation::Constant(value)) => Some(std::mem::take(value)),
            _ => None,
        };
        let constants = module.functions.iter_mut().flat_map(instructions).filter_map(taken).collect();
        (Skeleton(module), constants)
    }

    pub fn size(&self) -> usize {
        self.0.size()
    }

    /// The module that has these constants.
    pub fn exact(&self, constants: &[i64]) -> Module {
        let (mut module, mut constants) = (self.0.clone(), constants.iter());
        for instruction in module.functions.iter_mut().flat_map(instructions) {
            if let Instruction::Define(_, Operation::Constant(value)) = instruction {
                *value = *constants.next().expect("there is one for each");
            }
        }
        module
    }

    /// The module that loads each missing constant from a table, which has them in order. Its entry's second parameter
    /// is the address of two words: the true second argument, and the address of the table.
    pub fn general(&self, constants: &[Option<i64>]) -> Module {
        let (mut module, mut constants, mut offsets) = (self.0.clone(), constants.iter(), (0..).step_by(8));
        let load = |address, offset| Operation::Load(Place { address, offset, width: Width::Bits64, is_steady: true });
        for (index, function) in module.functions.iter_mut().enumerate() {
            let (is_entry, pair, table) = (index == 0, Word(function.words), Word(function.words + 1));
            for instruction in instructions(function) {
                let Instruction::Define(_, operation) = instruction else { continue };
                match operation {
                    Operation::Constant(value) => match constants.next().expect("there is one for each") {
                        Some(constant) => *value = *constant,
                        None => *operation = load(table, offsets.next().expect("they have no end")),
                    },
                    Operation::Parameter(1) if is_entry => *operation = load(pair, 0),
                    Operation::Call(_, arguments) => arguments.push(table),
                    _ => {}
                }
            }
            let prologue = match is_entry {
                true => vec![(pair, Operation::Parameter(1)), (table, load(pair, 8))],
                false => vec![(table, Operation::Parameter(function.parameters))],
            };
            let prologue = prologue.into_iter().map(|(word, operation)| Instruction::Define(word, operation));
            function.blocks[0].instructions.splice(..0, prologue);
            function.parameters += usize::from(!is_entry);
            function.words += 2;
        }
        module
    }
}

fn instructions(function: &mut Function) -> impl Iterator<Item = &mut Instruction> {
    function.blocks.iter_mut().flat_map(|block| &mut block.instructions)
}
