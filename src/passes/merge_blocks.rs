//! Appends a block to the one that jumps to it, if no other leads there.
//!
//! ```text
//! b0: v0 := p0; jump b1         b0: v0 := p0; return p1
//! b1: return p1            →
//! ```

use crate::mir::{Block, Frequency, Function, Terminator};

pub fn run(function: &mut Function) {
    let order = function.reverse_postorder();
    let mut entries = function.entries(&order);
    for block in order {
        while let Terminator::Jump(next) = function[block].terminator
            && entries[next.0 as usize] == 1
        {
            // What is left of the next block jumps to itself, and nothing else leads to it.
            entries[next.0 as usize] = 0;
            let terminator = std::mem::replace(&mut function[next].terminator, Terminator::Jump(next));
            let (instructions, is_cold) = (std::mem::take(&mut function[next].instructions), function[next].is_cold());
            let merged = &mut function[block];
            merged.instructions.extend(instructions);
            merged.terminator = terminator;
            if is_cold && block != Block(0) {
                merged.frequency = Frequency::Cold;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::passes::examples::{after, line};

    #[test]
    fn the_head_of_a_loop_stays_apart() {
        let module = after(super::run, |code, [first, second]| {
            let (variable, [head, body, done]) = (code.variable(), [(); 3].map(|()| code.block()));
            for (to, word) in [(head, first), (body, second)] {
                code.jump(to);
                code.switch_to(to);
                code.set(variable, word);
            }
            code.branch(first, head, done);
            code.switch_to(done);
            code.give(second);
        });
        assert_eq!(line(&module), "b0: jump b1; b1: v0 := p0; v0 := p1; if p0 then b1 else b3; b3: return p1");
    }
}
