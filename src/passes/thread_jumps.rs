//! Leads past the blocks that only jump on. A branch whose arms then meet becomes a jump.
//!
//! ```text
//! b0: if p0 then b1 else b2         b0: if p0 then b3 else b2
//! b1: jump b3                  →
//! ```

use crate::mir::{Block, Function, Terminator};

pub fn run(function: &mut Function) {
    let mut ends: Vec<Block> = (0..function.blocks.len() as u32).map(Block).collect();
    // A block's successors come first, so their ends are known. A jump back to the head of a loop ends there.
    for block in function.reverse_postorder().into_iter().rev() {
        let its = &mut function[block];
        its.terminator.redirect(|to| ends[to.0 as usize]);
        if let Terminator::Branch { then, otherwise, .. } = its.terminator
            && then == otherwise
        {
            its.terminator = Terminator::Jump(then);
        }
        if let (Terminator::Jump(to), true) = (its.terminator, its.instructions.is_empty() && !its.is_cold()) {
            ends[block.0 as usize] = to;
        }
    }
    // An empty head has just been passed on the way into its loop. The ways back must pass it too.
    function.blocks.iter_mut().for_each(|block| block.terminator.redirect(|to| ends[to.0 as usize]));
}

#[cfg(test)]
mod tests {
    use crate::passes::examples::{after, line};

    #[test]
    fn arms_that_meet_need_no_branch() {
        let module = after(super::run, |code, [first, _]| {
            let [arm, further, join] = [(); 3].map(|()| code.block());
            code.branch(first, arm, join);
            for (from, to) in [(arm, further), (further, join)] {
                code.switch_to(from);
                code.jump(to);
            }
            code.switch_to(join);
            code.give(first);
        });
        assert_eq!(line(&module), "b0: jump b3; b3: return p0");
    }

    #[test]
    fn an_empty_loop_stays_a_loop() {
        let module = after(super::run, |code, _| {
            let [head, body] = [(); 2].map(|()| code.block());
            for to in [head, body] {
                code.jump(to);
                code.switch_to(to);
            }
            code.jump(head);
        });
        assert_eq!(line(&module), "b0: jump b1; b1: jump b1");
    }
}
