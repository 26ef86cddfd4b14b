//! Removes the blocks that no path reaches, and numbers the others in the order in which they run.
//!
//! ```text
//! b0: jump b2            b0: jump b1
//! b1: return p0     →    b1: return p1
//! b2: return p1
//! ```

use crate::mir::{BasicBlock, Block, Function};

pub fn run(function: &mut Function) {
    let (order, mut numbers) = (function.reverse_postorder(), vec![Block(0); function.blocks.len()]);
    order.iter().zip(0..).for_each(|(block, number)| numbers[block.0 as usize] = Block(number));
    let renumbered = |block: Block| {
        let block = &mut function[block];
        block.terminator.redirect(|to| numbers[to.0 as usize]);
        BasicBlock { instructions: std::mem::take(&mut block.instructions), ..*block }
    };
    function.blocks = order.into_iter().map(renumbered).collect();
}

#[cfg(test)]
mod tests {
    use crate::passes::examples::{after, line};

    #[test]
    fn the_blocks_that_stay_close_ranks() {
        let module = after(super::run, |code, [first, second]| {
            let [unreached, reached] = [(); 2].map(|()| code.block());
            code.jump(reached);
            for (block, word) in [(unreached, first), (reached, second)] {
                code.switch_to(block);
                code.give(word);
            }
        });
        assert_eq!((&*line(&module), module.functions[0].blocks.len()), ("b0: jump b1; b1: return p1", 2));
    }
}
