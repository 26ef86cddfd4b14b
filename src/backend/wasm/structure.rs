//! Turns a graph of blocks into nested scopes, as WebAssembly has no other jumps.
//!
//! The blocks are put in a row in which each loop is unbroken, and only a jump to a loop's head goes back. Then each loop
//! is a `loop`, and a `block` ends before each target of a jump forward. LLVM's CFGStackify does the same. Nothing here
//! recurses, since a function may have thousands of blocks and a browser's stack is small.

use crate::mir::{Block, Function, Terminator, Word};

/// One piece of a structured function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Opens a scope that ends just before this block.
    Skip(Block),
    /// Opens a scope that starts with this block.
    Loop(Block),
    End,
    Instructions(Block),
    Jump(Block),
    /// It jumps if the truth of the condition is `when`.
    JumpIf {
        condition: Word,
        when: bool,
        to: Block,
    },
    Return(Word),
}

/// None if some loop has two entries.
pub fn structure(function: &Function) -> Option<Vec<Step>> {
    let row = nest(function)?;
    let mut places = vec![0; function.blocks.len()];
    // By block: where its loop ends if it is a head, and where the first jump forward to it is.
    let (mut loop_ends, mut first_jumps) = (places.clone(), vec![None; places.len()]);
    let ending = |place: usize| ending(function[row[place].0].terminator, row.get(place + 1).map(|next| next.0));
    for (place, (block, heads)) in row.iter().enumerate() {
        places[block.0 as usize] = place;
        heads.iter().for_each(|head| loop_ends[head.0 as usize] = place);
        for step in ending(place) {
            if let Step::Jump(to) | Step::JumpIf { to, .. } = step
                && !heads.contains(&to)
            {
                first_jumps[to.0 as usize].get_or_insert(place);
            }
        }
    }
    // The steps are written backwards, so that a `Skip` can open as much earlier as the scopes in it need.
    let (mut steps, mut scopes) = (vec![], vec![]);
    for (place, (block, heads)) in row.iter().enumerate().rev() {
        let skip = row.get(place + 1).and_then(|&(next, _)| Some((first_jumps[next.0 as usize]?, Step::Skip(next))));
        let loops = heads.iter().filter(|head| loop_ends[head.0 as usize] == place);
        for scope in skip.into_iter().chain(loops.map(|&head| (places[head.0 as usize], Step::Loop(head)))) {
            scopes.push(scope);
            steps.push(Step::End);
        }
        steps.extend(ending(place).rev().chain([Step::Instructions(*block)]));
        while let Some((_, opening)) = scopes.pop_if(|(start, _)| *start >= place) {
            steps.push(opening);
        }
    }
    steps.reverse();
    Some(steps)
}

/// The steps that end a block, after which `next` is written.
fn ending(terminator: Terminator, next: Option<Block>) -> impl DoubleEndedIterator<Item = Step> {
    let jump = |to| (Some(to) != next).then_some(Step::Jump(to));
    let steps = match terminator {
        Terminator::Jump(to) => [jump(to), None],
        Terminator::Branch { condition, then, otherwise } if Some(then) == next => {
            [Some(Step::JumpIf { condition, when: false, to: otherwise }), None]
        }
        Terminator::Branch { condition, then, otherwise } => {
            [Some(Step::JumpIf { condition, when: true, to: then }), jump(otherwise)]
        }
        Terminator::Return(word) => [Some(Step::Return(word)), None],
    };
    steps.into_iter().flatten()
}

/// The row of blocks. Each has the heads of the loops that it is in, the outermost first.
fn nest(function: &Function) -> Option<Vec<(Block, Vec<Block>)>> {
    // Here a block goes by its rank in this order.
    let order = function.reverse_postorder();
    let (mut ranks, mut sources) = (vec![0; function.blocks.len()], vec![vec![]; order.len()]);
    order.iter().enumerate().for_each(|(rank, block)| ranks[block.0 as usize] = rank);
    for (rank, &block) in order.iter().enumerate() {
        function[block].terminator.successors().for_each(|to| sources[ranks[to.0 as usize]].push(rank));
    }
    // For each block: the head of the innermost loop around it, other than its own.
    let mut parents: Vec<Option<usize>> = vec![None; order.len()];
    let jumps_back = |head: usize| sources[head].iter().copied().filter(move |&source| source >= head);
    for head in (0..order.len()).rev() {
        let mut waiting: Vec<usize> = jumps_back(head).collect();
        while let Some(mut member) = waiting.pop() {
            while let Some(parent) = parents[member] {
                member = parent;
            }
            (member >= head).then_some(())?;
            if member != head {
                parents[member] = Some(head);
                waiting.extend(&sources[member]);
            }
        }
    }
    let mut paths: Vec<Vec<usize>> = Vec::with_capacity(order.len());
    for (rank, parent) in parents.into_iter().enumerate() {
        paths.push([parent.map_or(&[][..], |parent| &paths[parent]), &[rank]].concat());
    }
    paths.sort_unstable();
    let heads = |path: &[usize]| {
        path.iter().filter(|&&rank| jumps_back(rank).next().is_some()).map(|&rank| order[rank]).collect()
    };
    Some(paths.iter().map(|path| (order[path[path.len() - 1]], heads(path))).collect())
}

#[cfg(test)]
mod tests {
    use super::Step::{End, Instructions, Jump, JumpIf, Loop, Return, Skip};
    use super::*;
    use crate::mir::Builder;

    #[test]
    fn the_way_out_of_a_loop_comes_after_it() {
        let mut code = Builder::new("loop", 1);
        let ([head, done, body], condition) = ([(); 3].map(|()| code.block()), code.parameter(0));
        code.jump(head);
        code.switch_to(head);
        code.branch(condition, done, body);
        code.switch_to(body);
        code.jump(head);
        code.switch_to(done);
        code.give(condition);
        let leave = JumpIf { condition, when: true, to: done };
        let turn = [Loop(head), Instructions(head), leave, Instructions(body), Jump(head), End];
        let all = [&[Instructions(Block(0)), Skip(done)][..], &turn, &[End, Instructions(done), Return(condition)]];
        assert_eq!(structure(&code.finish(done)), Some(all.concat()));
    }

    #[test]
    fn a_loop_with_two_entries_has_no_structure() {
        let mut code = Builder::new("tangle", 1);
        let ([one, other], condition) = ([(); 2].map(|()| code.block()), code.parameter(0));
        code.branch(condition, one, other);
        code.switch_to(one);
        code.jump(other);
        assert_eq!(structure(&code.finish(one)), None);
    }
}
