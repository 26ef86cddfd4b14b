//! Checks what every pass and back end takes for granted. Blocks that cannot be reached may hold anything.

use super::{Binary, Block, Function, Instruction, Module, Operation, Word};

/// What is wrong with a module.
type Verdict = Result<(), String>;

fn require(holds: bool, fault: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(fault()) }
}

impl Module {
    pub fn verify(&self) -> Verdict {
        let has_entry = self.functions.first().is_some_and(|entry| entry.parameters == 2);
        require(has_entry, || "the entry does not have two parameters".into())?;
        let verify = |function: &Function| function.verify(self).map_err(|fault| format!("{}: {fault}", function.name));
        self.functions.iter().try_for_each(verify)
    }
}

impl Function {
    fn verify(&self, module: &Module) -> Verdict {
        let mut targets = self.blocks.iter().flat_map(|block| block.terminator.successors());
        let is_closed = !self.blocks.is_empty() && targets.all(|to| (to.0 as usize) < self.blocks.len());
        require(is_closed, || "a block is missing".into())?;
        let order = self.reverse_postorder();
        let dominators = Dominators::of(self, &order);
        // A block comes after all that dominate it, so each definition is met before its uses.
        let mut homes: Vec<Option<Block>> = vec![None; self.words as usize];
        for &block in &order {
            let check_use = |word: Word, homes: &[Option<Block>]| {
                let home = homes.get(word.0 as usize).copied().flatten();
                let is_defined = home.is_some_and(|home| dominators.dominates(home, block));
                require(is_defined, || format!("{block} uses {word}, which is not defined on every path"))
            };
            for instruction in &self[block].instructions {
                instruction.operands().into_iter().try_for_each(|word| check_use(word, &homes))?;
                require(self.allows(instruction, module), || format!("{block} has a malformed {instruction:?}"))?;
                if let Instruction::Define(word, _) = instruction {
                    require(homes[word.0 as usize].replace(block).is_none(), || format!("{word} is defined twice"))?;
                }
            }
            self[block].terminator.operand().into_iter().try_for_each(|word| check_use(word, &homes))?;
            for to in self[block].terminator.successors().filter(|&to| dominators.leads_back(block, to)) {
                require(to != Block(0), || format!("{block} leads to the first block"))?;
                require(dominators.dominates(to, block), || format!("the loop at {to} has a second entry"))?;
            }
        }
        Ok(())
    }

    /// Whether all that the instruction names exists, and a call has as many arguments as its function takes.
    fn allows(&self, instruction: &Instruction, module: &Module) -> bool {
        match instruction {
            Instruction::Define(word, _) if word.0 >= self.words => false,
            Instruction::Set(variable, _) | Instruction::Define(_, Operation::Get(variable)) => {
                variable.0 < self.variables
            }
            Instruction::Define(_, Operation::Parameter(index)) => *index < self.parameters,
            Instruction::Define(_, Operation::Overflows(binary, ..)) => {
                matches!(binary, Binary::Add | Binary::Subtract | Binary::Multiply)
            }
            // The entry is called only from outside, so that a back end may give it other parameters.
            Instruction::Define(_, Operation::Call(id, arguments)) => {
                id.0 > 0 && module.functions.get(id.0 as usize).is_some_and(|its| its.parameters == arguments.len())
            }
            _ => true,
        }
    }
}

/// The tree in which a block's ancestors are the blocks that lie on every path to it.
struct Dominators {
    /// By block, its place in the reverse postorder.
    places: Vec<usize>,
    /// By that place, the numbers of its subtree in a preorder of the tree.
    subtrees: Vec<std::ops::Range<usize>>,
}

impl Dominators {
    /// It leaves out the edges that lead back. They change nothing if each ends at a dominator of its start.
    fn of(function: &Function, order: &[Block]) -> Dominators {
        let mut places = vec![0; function.blocks.len()];
        order.iter().enumerate().for_each(|(place, block)| places[block.0 as usize] = place);
        let mut parents: Vec<Option<usize>> = vec![None; order.len()];
        for (place, &block) in order.iter().enumerate() {
            let later = function[block].terminator.successors().map(|to| places[to.0 as usize]);
            for to in later.filter(|&to| to > place) {
                let (mut a, mut b) = (parents[to].unwrap_or(place), place);
                while a != b {
                    (a, b) = (a.min(b), parents[a.max(b)].unwrap_or(0));
                }
                parents[to] = Some(a);
            }
        }
        let children = || parents.iter().enumerate().filter_map(|(child, parent)| Some((child, (*parent)?)));
        let mut sizes = vec![1; order.len()];
        children().rev().for_each(|(child, parent)| sizes[parent] += sizes[child]);
        let mut subtrees = vec![0..1; order.len()];
        for (child, parent) in children() {
            let start = subtrees[parent].end;
            (subtrees[child], subtrees[parent].end) = (start..start + 1, start + sizes[child]);
        }
        Dominators { places, subtrees }
    }

    fn leads_back(&self, from: Block, to: Block) -> bool {
        self.places[to.0 as usize] <= self.places[from.0 as usize]
    }

    fn dominates(&self, above: Block, below: Block) -> bool {
        let subtree = |block: Block| &self.subtrees[self.places[block.0 as usize]];
        subtree(above).contains(&subtree(below).start)
    }
}

#[cfg(test)]
mod tests {
    use crate::mir::{Block, Builder, FunctionId, Module, Operation, Word};

    /// The fault of a function that branches to the first two blocks, given its first parameter.
    fn fault(write: impl FnOnce(&mut Builder, Word, [Block; 3])) -> Option<String> {
        let mut code = Builder::new("f", 2);
        let (input, blocks) = (code.parameter(0), [(); 3].map(|()| code.block()));
        code.branch(input, blocks[0], blocks[1]);
        code.switch_to(blocks[0]);
        write(&mut code, input, blocks);
        Module { functions: vec![code.finish(blocks[2])] }.verify().err()
    }

    #[test]
    fn a_word_from_one_arm_is_of_no_use_after_the_join() {
        let gives = |is_from_arm: bool| {
            fault(|code, input, [_, _, join]| {
                let one = code.constant(1);
                code.switch_to(join);
                code.give(if is_from_arm { one } else { input });
            })
        };
        assert_eq!(gives(true).unwrap(), "f: b3 uses w1, which is not defined on every path");
        assert_eq!(gives(false), None);
    }

    #[test]
    fn a_loop_has_one_entry() {
        let found = fault(|code, input, [left, right, join]| {
            code.jump(right);
            code.switch_to(right);
            code.branch(input, left, join);
            code.switch_to(join);
            code.give(input);
        });
        assert!(found.unwrap().ends_with("has a second entry"));
    }

    #[test]
    fn a_call_needs_its_function() {
        let found = fault(|code, input, _| _ = code.define(Operation::Call(FunctionId(1), vec![input])));
        assert!(found.unwrap().contains("malformed"));
    }
}
