//! The quick copy of a loop. It has no check that the guard has made, no call and no inner loop.

use super::counted::Counted;
use super::guard::{Change, Fact, Guard};
use crate::base::{Map, Set};
use crate::mir::{
    BasicBlock, Binary, Block, Frequency, Function, Instruction, Operation, Relation, Terminator, Variable, Word,
};

/// A copy pays if it saves so many checks and loads at each turn.
const LEAST_SAVED: usize = 2;

pub struct QuickCopy {
    /// The blocks of the loop that it has, each with its new end.
    blocks: Vec<(Block, Terminator)>,
    /// The variables that a turn may read before it sets them, if a turn may have to be done again.
    restored: Vec<Variable>,
}

/// What a turn has done on its way to a block.
#[derive(Clone, Default)]
struct Past {
    may_have_stored: bool,
    surely_set: Set<Variable>,
}

impl QuickCopy {
    /// Gives the guard its checks. None if a copy would not pay, or if a turn could not be done again.
    pub fn plan(function: &Function, counted: &Counted, guard: &mut Guard) -> Option<QuickCopy> {
        let (mut blocks, mut restored, mut facts, mut saved) = (vec![], vec![], Vec::<Fact>::new(), 0);
        let (mut pasts, mut may_repeat) = (Map::from_iter([(counted.head, Past::default())]), false);
        for &block in &counted.blocks {
            let Some(mut past) = pasts.remove(&block) else { continue };
            if counted.slow.contains(&block) {
                (!past.may_have_stored).then(|| may_repeat = true)?;
                continue;
            }
            for instruction in &function[block].instructions {
                match *instruction {
                    Instruction::Store(..) => past.may_have_stored = true,
                    Instruction::Set(variable, _) => _ = past.surely_set.insert(variable),
                    Instruction::Define(word, Operation::Load(_)) => {
                        saved += usize::from(guard.change(word) == Change::Invariant)
                    }
                    Instruction::Define(_, Operation::Get(variable))
                        if counted.changed.contains(&variable) && !past.surely_set.contains(&variable) =>
                    {
                        restored.push(variable)
                    }
                    Instruction::Define(..) => {}
                }
            }
            let (mut terminator, mut own) = (function[block].terminator, vec![]);
            if let Terminator::Branch { condition, then, otherwise } = terminator
                && block != counted.latch
                && !counted.seldom.contains(&block)
                && let Some(is_true) = counted.likely(then, otherwise)
                && guard.explain(condition, is_true, &mut own).is_some()
            {
                (terminator, saved) = (Terminator::Jump(if is_true { then } else { otherwise }), saved + 1);
                facts.append(&mut own);
            }
            for to in terminator.successors() {
                let its = pasts.entry(to).or_insert_with(|| past.clone());
                its.may_have_stored |= past.may_have_stored;
                its.surely_set.retain(|variable| past.surely_set.contains(variable));
            }
            blocks.push((block, terminator));
        }
        (saved >= LEAST_SAVED && blocks.iter().any(|&(block, _)| block == counted.latch)).then_some(())?;
        facts.into_iter().for_each(|fact| guard.require(fact));
        restored.retain(|_| may_repeat);
        Some(QuickCopy { blocks, restored })
    }

    /// Gives its head. It goes to `finished` when the counter reaches `stop`, and to `resume` with a turn to do again.
    pub fn write(
        self,
        function: &mut Function,
        counted: &Counted,
        guard: &mut Guard,
        stop: Word,
        [finished, resume]: [Block; 2],
    ) -> Block {
        let copies: Map<Block, Block> = self.blocks.iter().map(|&(block, _)| (block, function.new_block())).collect();
        let (head, undo) = (copies[&counted.head], function.new_block());
        for variable in self.restored {
            let before = guard.fresh();
            function[head].instructions.push(Instruction::Define(before, Operation::Get(variable)));
            function[undo].instructions.push(Instruction::Set(variable, before));
        }
        (function[undo].terminator, function[undo].frequency) = (Terminator::Jump(resume), Frequency::Cold);
        let mut writer =
            Writer { guard, counts: [counted.index, counted.following], words: Map::default(), instructions: vec![] };
        for (block, mut terminator) in self.blocks {
            writer.instructions = std::mem::take(&mut function[copies[&block]].instructions);
            function[block].instructions.iter().for_each(|instruction| writer.copy(instruction));
            terminator.replace_operand(|word| writer.word(word));
            terminator.redirect(|to| copies.get(&to).copied().unwrap_or(if counted.has(to) { undo } else { to }));
            if block == counted.latch {
                let goes_on = Operation::Compare(Relation::Unequal, writer.word(counted.following), stop);
                terminator = Terminator::Branch { condition: writer.define(goes_on), then: head, otherwise: finished };
            }
            let (instructions, frequency) = (std::mem::take(&mut writer.instructions), function[block].frequency);
            function[copies[&block]] = BasicBlock { instructions, terminator, frequency };
        }
        head
    }
}

/// A block of the copy under construction.
struct Writer<'w, 'a> {
    guard: &'w mut Guard<'a>,
    /// The index, and the one that follows it.
    counts: [Word; 2],
    /// The counterpart of each word of the loop.
    words: Map<Word, Word>,
    instructions: Vec<Instruction>,
}

impl Writer<'_, '_> {
    fn word(&self, word: Word) -> Word {
        self.words.get(&word).copied().unwrap_or(word)
    }

    fn define(&mut self, operation: Operation) -> Word {
        let word = self.guard.fresh();
        self.instructions.push(Instruction::Define(word, operation));
        word
    }

    fn copy(&mut self, instruction: &Instruction) {
        let mut copy = instruction.clone();
        copy.replace_operands(|word| self.word(word));
        let Instruction::Define(word, operation) = copy else { return self.instructions.push(copy) };
        let own = match self.guard.change(word) {
            Change::Invariant => self.guard.first(word),
            Change::Affine if !self.counts.contains(&word) => self.affine(word),
            _ => self.define(operation),
        };
        self.words.insert(word, own);
    }

    /// However many steps the loop takes to compute it, it is a base and a multiple of the index.
    fn affine(&mut self, word: Word) -> Word {
        let (index, first, slope) = (self.word(self.counts[0]), self.guard.first(word), self.guard.slope(word));
        let so_far = self.guard.binary(Binary::Multiply, slope, self.guard.start);
        let base = self.guard.binary(Binary::Subtract, first, so_far);
        let (binary, multiple) = match self.guard.fixed_slope(word) {
            Some(1) => (Binary::Add, index),
            Some(-1) => (Binary::Subtract, index),
            _ => (Binary::Add, self.define(Operation::Binary(Binary::Multiply, index, slope))),
        };
        self.define(Operation::Binary(binary, base, multiple))
    }
}
