//! Finds a loop that counts its turns, and the blocks that a usual turn runs through.

use crate::base::{Map, Set};
use crate::mir::{Binary, Block, Function, Instruction, Operation, Relation, Terminator, Variable, Word};

/// A copy of a larger loop would take long to compile.
const MOST_INSTRUCTIONS: usize = 1500;

/// `head: index = counter; …; latch: counter := index + 1; if counter != end then head else exit`.
pub struct Counted {
    pub head: Block,
    pub latch: Block,
    pub exit: Block,
    pub counter: Variable,
    pub index: Word,
    pub following: Word,
    pub end: Word,
    /// In reverse postorder.
    pub blocks: Vec<Block>,
    /// By block of the loop, how many of its edges lead there.
    pub entries: Map<Block, u32>,
    /// The blocks that only cold ones lead to.
    pub seldom: Set<Block>,
    /// Those of them that make a call or start an inner loop. A quick turn that comes to one is done again slowly.
    pub slow: Set<Block>,
    /// The variables that it sets.
    pub changed: Set<Variable>,
}

impl Counted {
    /// None unless the usual turns make no call and have no inner loop. `operations` defines the words.
    pub fn at(function: &Function, head: Block, operations: &Map<Word, Operation>) -> Option<Counted> {
        let order = function.reverse_postorder();
        let later = &order[order.iter().position(|&block| block == head)?..];
        let leads_to = |from: Block, to: Block| function[from].terminator.successors().any(|next| next == to);
        let [latch] = Vec::from_iter(later.iter().copied().filter(|&block| leads_to(block, head)))[..] else {
            return None;
        };
        let Terminator::Branch { condition, then, otherwise: exit } = function[latch].terminator else { return None };
        let &Operation::Compare(Relation::Unequal, following, end) = operations.get(&condition)? else { return None };
        let &Operation::Binary(Binary::Add, index, step) = operations.get(&following)? else { return None };
        let &Operation::Get(counter) = operations.get(&index)? else { return None };
        let blocks = between(function, later, latch);
        let instructions = || blocks.iter().flat_map(|&block| &function[block].instructions);
        let defines = |its: &Instruction, word| matches!(its, Instruction::Define(own, _) if *own == word);
        let counts = then == head
            && !blocks.contains(&exit)
            && operations.get(&step) == Some(&Operation::Constant(1))
            && function[head].instructions.iter().any(|its| defines(its, index))
            && function[latch].instructions.contains(&Instruction::Set(counter, following))
            && instructions().filter(|its| set_by(its) == Some(counter)).count() == 1
            && !instructions().any(|its| defines(its, end));
        (counts && instructions().count() <= MOST_INSTRUCTIONS).then_some(())?;
        let changed = instructions().filter_map(set_by).collect();
        let (entries, seldom, slow) = Default::default();
        Counted { head, latch, exit, counter, index, following, end, blocks, entries, seldom, slow, changed }
            .with_frequencies(function)
    }

    fn with_frequencies(mut self, function: &Function) -> Option<Counted> {
        self.entries = self.blocks.iter().map(|&block| (block, 0)).collect();
        let (mut usual, mut passed) = (Set::from_iter([self.head]), Set::default());
        for &block in &self.blocks {
            passed.insert(block);
            if !usual.contains(&block) {
                self.seldom.insert(block);
            }
            let is_call = |its: &Instruction| its.has_effect() && matches!(its, Instruction::Define(..));
            if function[block].instructions.iter().any(is_call) {
                self.slow.insert(block);
            }
            for to in function[block].terminator.successors().filter(|&to| to != self.head) {
                let Some(entries) = self.entries.get_mut(&to) else { continue };
                *entries += 1;
                if passed.contains(&to) {
                    self.slow.insert(to);
                } else if usual.contains(&block) && !function[to].is_cold() {
                    usual.insert(to);
                }
            }
        }
        self.slow.is_subset(&self.seldom).then_some(self)
    }

    pub fn has(&self, block: Block) -> bool {
        self.entries.contains_key(&block)
    }

    /// Which way a branch is likely to go, if one arm leaves the loop, is cold, or skips the other.
    pub fn likely(&self, then: Block, otherwise: Block) -> Option<bool> {
        let rank = |to: Block| match self.entries.get(&to) {
            Some(entries) if !self.seldom.contains(&to) => 1 + u8::from(*entries == 1),
            _ => 0,
        };
        (rank(then) != rank(otherwise)).then(|| rank(then) > rank(otherwise))
    }
}

fn set_by(instruction: &Instruction) -> Option<Variable> {
    if let Instruction::Set(variable, _) = instruction { Some(*variable) } else { None }
}

/// Those of the blocks, which start with a loop's head, that lead to its latch without passing that head.
fn between(function: &Function, blocks: &[Block], latch: Block) -> Vec<Block> {
    let mut sources: Map<Block, Vec<Block>> = Map::default();
    for &block in blocks {
        function[block].terminator.successors().for_each(|to| sources.entry(to).or_default().push(block));
    }
    let (mut inside, mut waiting) = (Set::from_iter([blocks[0]]), vec![latch]);
    while let Some(block) = waiting.pop() {
        if inside.insert(block) {
            waiting.extend(sources.remove(&block).unwrap_or_default());
        }
    }
    blocks.iter().copied().filter(|block| inside.contains(block)).collect()
}
