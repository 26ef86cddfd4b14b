//! Uses the word that a variable is known to hold, in place of reading the variable.
//!
//! What is known passes from a block to the next one if no other leads there.
//!
//! ```text
//! v0 := p0              v0 := p0
//! return v0 + 1    →    return p0 + 1
//! ```

use crate::mir::{Function, Instruction, Operation, Word};

pub fn run(function: &mut Function) {
    let order = function.reverse_postorder();
    let entries = function.entries(&order);
    let mut equals: Vec<Word> = (0..function.words).map(Word).collect();
    // By variable, its word, and the number of the stretch of blocks in which that holds.
    let mut held: Vec<Option<(usize, Word)>> = vec![None; function.variables as usize];
    let mut stretch = 0;
    for (place, &block) in order.iter().enumerate() {
        let follows = place > 0 && function[order[place - 1]].terminator.successors().any(|to| to == block);
        stretch += usize::from(!follows || entries[block.0 as usize] > 1);
        for instruction in &mut function[block].instructions {
            instruction.replace_operands(|word| equals[word.0 as usize]);
            match *instruction {
                Instruction::Set(variable, word) => held[variable.0 as usize] = Some((stretch, word)),
                Instruction::Define(word, Operation::Get(variable)) => match held[variable.0 as usize] {
                    Some((its, known)) if its == stretch => equals[word.0 as usize] = known,
                    _ => held[variable.0 as usize] = Some((stretch, word)),
                },
                _ => {}
            }
        }
        function[block].terminator.replace_operand(|word| equals[word.0 as usize]);
    }
}

#[cfg(test)]
mod tests {
    use crate::passes::examples::{after, line};

    #[test]
    fn what_is_known_ends_at_the_head_of_a_loop() {
        let module = after(super::run, |code, [first, second]| {
            let (total, [head, done]) = (code.variable(), [(); 2].map(|()| code.block()));
            code.set(total, first);
            code.jump(head);
            code.switch_to(head);
            let before = code.get(total);
            let sum = code.add(before, second);
            code.set(total, sum);
            code.branch(sum, head, done);
            code.switch_to(done);
            let result = code.get(total);
            code.give(result);
        });
        let loop_text = "b1: w3 = v0 + p1; v0 := w3; if w3 then b1 else b2";
        assert_eq!(line(&module), format!("b0: v0 := p0; jump b1; {loop_text}; b2: w4 = v0; return w3"));
    }
}
