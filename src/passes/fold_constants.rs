//! Works out the operations and branches on constants, and leaves out the operations that change nothing.
//!
//! ```text
//! w1 = (p0 + 0) * (2 + 3)         w1 = p0 * 5
//! if 2 < 3 then b1 else b2   →    jump b1
//! ```

use crate::mir::{Binary, Function, Instruction, Operation, Terminator, Word};

/// What an operation comes to.
pub(super) enum Folded {
    Constant(i64),
    Same(Word),
}

pub fn run(function: &mut Function) {
    let mut equals: Vec<Word> = (0..function.words).map(Word).collect();
    let mut constants: Vec<Option<i64>> = vec![None; function.words as usize];
    for block in function.reverse_postorder() {
        let block = &mut function[block];
        for instruction in &mut block.instructions {
            instruction.replace_operands(|word| equals[word.0 as usize]);
            let Instruction::Define(word, operation) = instruction else { continue };
            match folded(operation, |word| constants[word.0 as usize]) {
                Some(Folded::Constant(value)) => {
                    (*operation, constants[word.0 as usize]) = (Operation::Constant(value), Some(value))
                }
                Some(Folded::Same(other)) => equals[word.0 as usize] = other,
                None => {}
            }
        }
        block.terminator.replace_operand(|word| equals[word.0 as usize]);
        if let Terminator::Branch { condition, then, otherwise } = block.terminator
            && let Some(value) = constants[condition.0 as usize]
        {
            block.terminator = Terminator::Jump(if value != 0 { then } else { otherwise });
        }
    }
}

pub(super) fn folded(operation: &Operation, constant: impl Fn(Word) -> Option<i64>) -> Option<Folded> {
    Some(match *operation {
        Operation::Constant(value) => Folded::Constant(value),
        Operation::Unary(unary, word) => Folded::Constant(unary.apply(constant(word)?)),
        Operation::Binary(binary, a, b) => match (constant(a), constant(b)) {
            (Some(a), Some(b)) => Folded::Constant(binary.apply(a, b)?),
            (_, Some(value)) => with_constant(binary, a, value)?,
            (Some(value), _) if commutes(binary) => with_constant(binary, b, value)?,
            _ => return None,
        },
        Operation::Compare(relation, a, b) => Folded::Constant(relation.holds(constant(a)?, constant(b)?).into()),
        Operation::Overflows(binary, a, b) => Folded::Constant(binary.overflows(constant(a)?, constant(b)?).into()),
        Operation::Select { condition, then, otherwise } => {
            Folded::Same(if constant(condition)? != 0 { then } else { otherwise })
        }
        _ => return None,
    })
}

fn commutes(binary: Binary) -> bool {
    matches!(binary, Binary::Add | Binary::Multiply | Binary::And | Binary::Or | Binary::Xor)
}

/// What an operation comes to whose second word is a constant.
fn with_constant(binary: Binary, word: Word, value: i64) -> Option<Folded> {
    use Binary::*;
    match (binary, value) {
        (Add | Subtract | AndNot | Or | Xor | ShiftLeft | ShiftRight | ShiftRightUnsigned, 0)
        | (Multiply | DivideUnsigned, 1)
        | (And, -1) => Some(Folded::Same(word)),
        (Multiply | And, 0) => Some(Folded::Constant(0)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::mir::Relation;
    use crate::passes::examples::{after, line};

    #[test]
    fn a_branch_on_constants_becomes_a_jump() {
        let module = after(super::run, |code, [first, second]| {
            let ([minus_one, three], [yes, no]) = ([-1, 3].map(|n| code.constant(n)), [(); 2].map(|()| code.block()));
            let is_below = code.compare(Relation::Below, minus_one, three);
            code.branch(is_below, yes, no);
            for (block, word) in [(yes, first), (no, second)] {
                code.switch_to(block);
                code.give(word);
            }
        });
        assert_eq!(line(&module), "b0: jump b2; b2: return p1");
    }

    #[test]
    fn zero_is_left_out_only_where_it_changes_nothing() {
        let module = after(super::run, |code, [first, _]| {
            let zero = code.constant(0);
            let same = code.add(zero, first);
            let negated = code.subtract(zero, same);
            code.give(negated);
        });
        assert_eq!(line(&module), "b0: w3 = 0 + p0; return 0 - p0");
    }
}
