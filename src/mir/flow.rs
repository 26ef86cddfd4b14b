//! The order of a function's blocks.

use super::{Block, Function, Terminator};

impl Terminator {
    pub fn successors(self) -> impl DoubleEndedIterator<Item = Block> {
        let blocks = match self {
            Terminator::Jump(to) => [Some(to), None],
            Terminator::Branch { then, otherwise, .. } => [Some(then), Some(otherwise)],
            Terminator::Return(_) => [None, None],
        };
        blocks.into_iter().flatten()
    }

    pub fn redirect(&mut self, mut new: impl FnMut(Block) -> Block) {
        match self {
            Terminator::Jump(to) => *to = new(*to),
            Terminator::Branch { then, otherwise, .. } => (*then, *otherwise) = (new(*then), new(*otherwise)),
            Terminator::Return(_) => {}
        }
    }
}

impl Function {
    /// The blocks that can be reached. Each comes before its successors, except where it jumps back to a loop's head.
    pub fn reverse_postorder(&self) -> Vec<Block> {
        let (mut is_seen, mut order) = (vec![false; self.blocks.len()], vec![]);
        let mut path = vec![(Block(0), self[Block(0)].terminator.successors())];
        is_seen[0] = true;
        while let Some((block, successors)) = path.last_mut() {
            match successors.next_back() {
                Some(next) if std::mem::replace(&mut is_seen[next.0 as usize], true) => {}
                Some(next) => path.push((next, self[next].terminator.successors())),
                None => {
                    order.push(*block);
                    path.pop();
                }
            }
        }
        order.reverse();
        order
    }

    /// By block, how many edges lead to it from these blocks.
    pub fn entries(&self, from: &[Block]) -> Vec<u32> {
        let mut entries = vec![0; self.blocks.len()];
        from.iter().flat_map(|&block| self[block].terminator.successors()).for_each(|to| entries[to.0 as usize] += 1);
        entries
    }
}

#[cfg(test)]
mod tests {
    use crate::mir::{Block, Builder};

    #[test]
    fn a_block_follows_all_that_lead_to_it_but_for_loops() {
        let mut code = Builder::new("loop", 1);
        let [done, _unreached, body, head] = [(); 4].map(|()| code.block());
        let input = code.parameter(0);
        code.jump(head);
        code.switch_to(head);
        code.branch(input, body, done);
        code.switch_to(body);
        code.branch(input, head, done);
        code.switch_to(done);
        code.give(input);
        assert_eq!(code.finish(done).reverse_postorder(), [Block(0), head, body, done]);
    }
}
