//! Gives each word a local, by linear scan. A browser's quick compiler pays for every local at every jump, and keeps
//! each on the stack, so words that are never needed together share one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use wasm_encoder::ValType;

use super::structure::Step;
use crate::mir::{Function, Instruction, Operation, Variable, Word};

/// Where a word is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Constant(i64),
    Local(u32),
    /// A local of 32 bits, which is how WebAssembly gives and takes a condition.
    Flag(u32),
    /// The operand stack, for a condition that only the jump after it reads.
    Stack,
}

/// A function's locals. Those of its parameters come first, then one for passing use, and then those of its variables.
pub struct Locals {
    parameters: u32,
    /// Of all but the parameters.
    pub types: Vec<ValType>,
    homes: Vec<Home>,
}

/// The times of a word's definition and of its last use, in a count of instructions and steps.
#[derive(Clone, Copy, Default)]
struct Life {
    start: usize,
    end: usize,
    /// The time of the last jump that reads it.
    jump: usize,
}

impl Locals {
    pub fn of(function: &Function, steps: &[Step]) -> Locals {
        let (lives, parameters) = (lives(function, steps), function.parameters as u32);
        let (mut types, mut homes) =
            (vec![ValType::I64; 1 + function.variables as usize], vec![Home::Stack; lives.len()]);
        // For whole words and for flags: the locals, with the one that is free soonest on top.
        let mut pools = [BinaryHeap::new(), BinaryHeap::new()];
        let instructions = steps.iter().flat_map(|step| match *step {
            Step::Instructions(block) => &function[block].instructions[..],
            _ => &[],
        });
        for instruction in instructions {
            let Instruction::Define(word, operation) = instruction else { continue };
            let Life { start, end, jump } = lives[word.0 as usize];
            let mut local = |kind| {
                let pool: &mut BinaryHeap<Reverse<(usize, u32)>> = &mut pools[usize::from(kind == ValType::I32)];
                let free = pool.peek().is_some_and(|Reverse((end, _))| *end <= start).then(|| pool.pop()).flatten();
                let local = free.map_or(parameters + types.len() as u32, |Reverse((_, local))| local);
                types.extend(free.is_none().then_some(kind));
                pool.push(Reverse((end, local)));
                local
            };
            homes[word.0 as usize] = match *operation {
                Operation::Constant(value) => Home::Constant(value),
                Operation::Parameter(index) => Home::Local(index as u32),
                Operation::Compare(..) | Operation::Overflows(..) if jump == start + 1 && end == jump => Home::Stack,
                Operation::Compare(..) | Operation::Overflows(..) => Home::Flag(local(ValType::I32)),
                _ => Home::Local(local(ValType::I64)),
            };
        }
        Locals { parameters, types, homes }
    }

    pub fn home(&self, word: Word) -> Home {
        self.homes[word.0 as usize]
    }

    pub fn scratch(&self) -> u32 {
        self.parameters
    }

    pub fn variable(&self, variable: Variable) -> u32 {
        self.parameters + 1 + variable.0
    }
}

/// A word that a loop reads but does not define lives to the end of that loop.
fn lives(function: &Function, steps: &[Step]) -> Vec<Life> {
    let (mut lives, mut time) = (vec![Life::default(); function.words as usize], 0);
    // Each open loop has its start and the words that must outlive it.
    let (mut scopes, mut loops) = (vec![], Vec::<(usize, Vec<Word>)>::new());
    let read = |lives: &mut [Life], loops: &mut [(usize, Vec<Word>)], word: Word, time| {
        let life = &mut lives[word.0 as usize];
        life.end = time;
        if let Some((_, words)) = loops.iter_mut().find(|(start, _)| *start > life.start) {
            words.push(word);
        }
    };
    for &step in steps {
        time += 1;
        match step {
            Step::Skip(_) => scopes.push(step),
            Step::Loop(_) => {
                scopes.push(step);
                loops.push((time, vec![]));
            }
            Step::End => {
                let is_loop = matches!(scopes.pop(), Some(Step::Loop(_)));
                let words = loops.pop_if(|_| is_loop).into_iter().flat_map(|(_, words)| words);
                words.for_each(|word| lives[word.0 as usize].end = time);
            }
            Step::Instructions(block) => {
                for instruction in &function[block].instructions {
                    time += 1;
                    instruction.operands().into_iter().for_each(|word| read(&mut lives, &mut loops, word, time));
                    if let Instruction::Define(word, _) = instruction {
                        lives[word.0 as usize] = Life { start: time, end: time, jump: 0 };
                    }
                }
            }
            Step::Jump(_) => {}
            Step::JumpIf { condition, .. } => {
                read(&mut lives, &mut loops, condition, time);
                lives[condition.0 as usize].jump = time;
            }
            Step::Return(word) => read(&mut lives, &mut loops, word, time),
        }
    }
    lives
}

#[cfg(test)]
mod tests {
    use super::super::structure::structure;
    use super::*;
    use crate::mir::{Builder, Relation};

    #[test]
    fn words_share_a_local_unless_a_loop_needs_one_again() {
        let mut code = Builder::new("loop", 1);
        let ([head, done], input) = ([(); 2].map(|()| code.block()), code.parameter(0));
        let outer = code.add(input, input);
        code.jump(head);
        code.switch_to(head);
        let first = code.add(outer, outer);
        let second = code.add(first, first);
        let goes_on = code.compare(Relation::Less, second, input);
        code.branch(goes_on, head, done);
        code.switch_to(done);
        code.give(input);
        let function = code.finish(done);
        let locals = Locals::of(&function, &structure(&function).unwrap());
        let homes = [outer, first, second, goes_on].map(|word| locals.home(word));
        assert_eq!(homes, [Home::Local(2), Home::Local(3), Home::Local(3), Home::Stack]);
    }
}
