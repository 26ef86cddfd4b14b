//! The code that works out for how many turns a loop's checks will hold.
//!
//! A word is affine if it changes by the same amount at each turn. While two such words are too small to wrap, their
//! difference tells at which turn their order changes.

use super::counted::Counted;
use crate::base::Map;
use crate::mir::{Binary, Function, Instruction, Operation, Relation, Word};
use crate::passes::fold_constants::{Folded, folded};

/// A word within ±2^61 that changes by at most 2^30 at each of 2^30 turns never wraps, nor does a sum of two.
const WORD_BITS: i64 = 61;
const SLOPE_BITS: i64 = 30;

/// How a word changes from turn to turn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Invariant,
    Affine,
    Other,
}

/// What a check comes to.
#[derive(Clone, Copy, PartialEq)]
pub enum Fact {
    /// The first word is below the second, or at most equal if the gap is 0.
    Signed(Word, Word, i64),
    Unsigned(Word, Word, i64),
    /// It is too small for a sum to overflow.
    Small(Word),
}

/// A block under construction, which runs before the quick turns.
pub struct Guard<'a> {
    operations: &'a Map<Word, Operation>,
    /// Of the words that the loop defines.
    changes: Map<Word, Change>,
    pub instructions: Vec<Instruction>,
    /// How many words the function numbers.
    pub words: u32,
    known: Map<Operation, Word>,
    constants: Map<Word, i64>,
    firsts: Map<Word, Word>,
    slopes: Map<Word, Word>,
    /// The counter at the first of those turns, and their number so far.
    pub start: Word,
    pub turns: Word,
}

impl<'a> Guard<'a> {
    pub fn new(function: &Function, counted: &Counted, operations: &'a Map<Word, Operation>) -> Guard<'a> {
        let (changes, instructions, known, constants, firsts, slopes) = Default::default();
        let (words, start, turns) = (function.words, counted.index, counted.end);
        let mut guard =
            Guard { operations, changes, instructions, words, known, constants, firsts, slopes, start, turns };
        for instruction in counted.blocks.iter().flat_map(|&block| &function[block].instructions) {
            if let Instruction::Define(word, operation) = instruction {
                let operands = Vec::from_iter(instruction.operands().into_iter().map(|its| guard.change(its)));
                let change = if *word == counted.index {
                    Change::Affine
                } else {
                    guard.change_by(operation, &operands, counted)
                };
                guard.changes.insert(*word, change);
            }
        }
        let (one, most) = (guard.constant(1), guard.constant(1 << SLOPE_BITS));
        guard.start = guard.define(Operation::Get(counted.counter));
        guard.firsts.insert(counted.index, guard.start);
        guard.slopes.insert(counted.index, one);
        let left = guard.binary(Binary::Subtract, counted.end, guard.start);
        guard.turns = guard.binary(Binary::MinUnsigned, left, most);
        guard
    }

    pub fn change(&self, word: Word) -> Change {
        self.changes.get(&word).copied().unwrap_or(Change::Invariant)
    }

    /// Only what is safe to compute ahead counts as invariant.
    fn change_by(&self, operation: &Operation, operands: &[Change], counted: &Counted) -> Change {
        use Binary::*;
        let most = operands.iter().copied().max().unwrap_or(Change::Invariant);
        match *operation {
            Operation::Get(variable) if counted.changed.contains(&variable) => Change::Other,
            Operation::Load(place) if !place.is_steady => Change::Other,
            Operation::Call(..) | Operation::CallHost(..) => Change::Other,
            Operation::Binary(DivideUnsigned | RemainderUnsigned, _, by) if self.value(by).is_none_or(|n| n == 0) => {
                Change::Other
            }
            Operation::Binary(Add | Subtract, ..) => most,
            Operation::Binary(Multiply, ..) if operands.contains(&Change::Invariant) => most,
            Operation::Binary(ShiftLeft, ..) if operands[1] == Change::Invariant => most,
            _ if most == Change::Invariant => most,
            _ => Change::Other,
        }
    }

    fn value(&self, word: Word) -> Option<i64> {
        match self.operations.get(&word) {
            Some(Operation::Constant(value)) => Some(*value),
            _ => self.constants.get(&word).copied(),
        }
    }

    pub fn fresh(&mut self) -> Word {
        self.words += 1;
        Word(self.words - 1)
    }

    pub fn define(&mut self, operation: Operation) -> Word {
        let operation = match folded(&operation, |word| self.value(word)) {
            Some(Folded::Same(word)) => return word,
            Some(Folded::Constant(value)) => Operation::Constant(value),
            None => operation,
        };
        if let Some(&word) = self.known.get(&operation) {
            return word;
        }
        let word = self.fresh();
        if let Operation::Constant(value) = operation {
            self.constants.insert(word, value);
        }
        self.known.insert(operation.clone(), word);
        self.instructions.push(Instruction::Define(word, operation));
        word
    }

    pub fn constant(&mut self, value: i64) -> Word {
        self.define(Operation::Constant(value))
    }

    pub fn binary(&mut self, binary: Binary, a: Word, b: Word) -> Word {
        self.define(Operation::Binary(binary, a, b))
    }

    fn with(&mut self, binary: Binary, word: Word, value: i64) -> Word {
        let value = self.constant(value);
        self.binary(binary, word, value)
    }

    /// What an invariant or affine word is at the first turn.
    pub fn first(&mut self, word: Word) -> Word {
        if let Some(first) = self.firsts.get(&word).copied().or((!self.changes.contains_key(&word)).then_some(word)) {
            return first;
        }
        let mut copy = Instruction::Define(word, self.operations[&word].clone());
        copy.replace_operands(|operand| self.first(operand));
        let Instruction::Define(_, operation) = copy else { unreachable!("it has just been made") };
        let first = self.define(operation);
        self.firsts.insert(word, first);
        first
    }

    /// By how much it changes at each turn.
    pub fn slope(&mut self, word: Word) -> Word {
        let slope = match self.operations.get(&word) {
            _ if let Some(&slope) = self.slopes.get(&word) => slope,
            Some(&Operation::Binary(binary, a, b)) if self.change(word) == Change::Affine => {
                let is_sum = matches!(binary, Binary::Add | Binary::Subtract);
                let [a, b] = [a, b].map(|its| {
                    if is_sum || self.change(its) == Change::Affine { self.slope(its) } else { self.first(its) }
                });
                self.binary(binary, a, b)
            }
            _ => self.constant(0),
        };
        self.slopes.insert(word, slope);
        slope
    }

    /// The slope, if it is a constant.
    pub fn fixed_slope(&mut self, word: Word) -> Option<i64> {
        let slope = self.slope(word);
        self.value(slope)
    }

    /// Adds facts by which the condition is 1, or else 0. None if there are no such facts.
    pub fn explain(&self, condition: Word, is_true: bool, facts: &mut Vec<Fact>) -> Option<()> {
        use Relation::*;
        let follows = |word: Word| (self.change(word) != Change::Other).then_some(word);
        match *self.operations.get(&condition)? {
            Operation::Compare(relation @ (Equal | Unequal), word, zero) if self.value(zero) == Some(0) => {
                self.explain(word, is_true == (relation == Unequal), facts)
            }
            Operation::Compare(Equal | Unequal, ..) => None,
            Operation::Compare(relation, a, b) => {
                let is_strict = matches!(relation, Less | Greater | Below | Above) == is_true;
                let (low, high) = if matches!(relation, Less | AtMost | Below) == is_true { (a, b) } else { (b, a) };
                if matches!(relation, Below | Above | NotBelow) {
                    facts.push(Fact::Unsigned(follows(low)?, follows(high)?, is_strict.into()));
                    return Some(());
                }
                self.explain_order(low, high, is_strict.into(), facts)
            }
            Operation::Binary(binary @ (Binary::And | Binary::Or), a, b) if is_true == (binary == Binary::And) => {
                self.explain(a, is_true, facts).and_then(|()| self.explain(b, is_true, facts))
            }
            Operation::Overflows(Binary::Add | Binary::Subtract, a, b) if !is_true => {
                facts.extend([follows(a)?, follows(b)?].map(Fact::Small));
                Some(())
            }
            _ => None,
        }
    }

    fn explain_order(&self, low: Word, high: Word, gap: i64, facts: &mut Vec<Fact>) -> Option<()> {
        let parts = |word: Word, extreme: Binary| match self.operations.get(&word) {
            Some(&Operation::Binary(binary, a, b)) if binary == extreme => Some([a, b]),
            _ => None,
        };
        match [low, high].map(|word| self.change(word)) {
            [Change::Other, _] => parts(low, Binary::Max)?.map(|low| (low, high)),
            [_, Change::Other] => parts(high, Binary::Min)?.map(|high| (low, high)),
            _ => {
                facts.push(Fact::Signed(low, high, gap));
                return Some(());
            }
        }
        .into_iter()
        .try_for_each(|(low, high)| self.explain_order(low, high, gap, facts))
    }

    /// Lowers the number of turns to those at which the fact holds.
    pub fn require(&mut self, fact: Fact) {
        let most = (1 << WORD_BITS) - 1;
        match fact {
            Fact::Small(word) => _ = self.line(word, None),
            // A bound that is too large, such as the side of an endless table, may be taken as a nearer one.
            Fact::Signed(low, high, gap) => {
                let lines = [self.line(low, Some((Binary::Max, -most))), self.line(high, Some((Binary::Min, most)))];
                self.keep_apart(lines, gap);
            }
            Fact::Unsigned(low, high, gap) => {
                let (low, high) = (self.line(low, None), self.line(high, Some((Binary::MinUnsigned, most))));
                let zero = self.constant(0);
                self.keep_apart([[zero; 2], low], 0);
                self.keep_apart([low, high], gap);
            }
        }
    }

    /// The first value of a word and its slope, which must both be small. An invariant one is first cut off as given.
    fn line(&mut self, word: Word, cut: Option<(Binary, i64)>) -> [Word; 2] {
        let (mut first, slope) = (self.first(word), self.slope(word));
        if let (Some((extreme, bound)), Change::Invariant) = (cut, self.change(word)) {
            first = self.with(extreme, first, bound);
        }
        for (word, bits) in [(first, WORD_BITS), (slope, SLOPE_BITS)] {
            let raised = self.with(Binary::Add, word, 1 << bits);
            let excess = self.with(Binary::ShiftRightUnsigned, raised, bits + 1);
            self.limit_if(excess, None);
        }
        [first, slope]
    }

    fn keep_apart(&mut self, [[low, low_slope], [high, high_slope]]: [[Word; 2]; 2], gap: i64) {
        let distance = self.binary(Binary::Subtract, high, low);
        let (room, zero) = (self.with(Binary::Subtract, distance, gap), self.constant(0));
        let fails = self.define(Operation::Compare(Relation::Less, room, zero));
        self.limit_if(fails, None);
        let fall = self.binary(Binary::Subtract, low_slope, high_slope);
        let (falls, divisor) =
            (self.define(Operation::Compare(Relation::Greater, fall, zero)), self.with(Binary::Max, fall, 1));
        let later = self.binary(Binary::DivideUnsigned, room, divisor);
        let turns = self.with(Binary::Add, later, 1);
        self.limit_if(falls, Some(turns));
    }

    /// To at most so many turns, or to none.
    fn limit_if(&mut self, condition: Word, most: Option<Word>) {
        let then = match most {
            Some(most) => self.binary(Binary::MinUnsigned, self.turns, most),
            None => self.constant(0),
        };
        self.turns = self.define(Operation::Select { condition, then, otherwise: self.turns });
    }
}
