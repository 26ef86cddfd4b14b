//! The compiler's state, and its small moves: words, conversions, branches and loops.

use std::mem::offset_of;

use super::types::{Datum, Type, Typed};
use crate::base::{Error, Map, Span};
use crate::interp::Host;
use crate::ir::{Expr, ExprKind};
use crate::jit::callback::Shared;
use crate::jit::emit::Emitter;
use crate::jit::interface::{Exit, Recursion, Room};
use crate::mir::{Block, Relation, Variable, Width, Word};
use crate::shape::packing::Packing;
use crate::shape::{Interval, Op, Term};
use crate::value::{Linked, Value};

/// More expressions than this would take longer to compile than most searches.
const FUEL: usize = 40_000;
/// The interpreter's steps that may go into the tables of one program.
const STEPS_FOR_TABLES: u64 = 10_000_000;
const FEW_TURNS: i128 = 16;
/// A letter that no position has so far gets a code from here on, which fits in no key.
pub const STRANGE_LETTERS: i64 = 1 << 24;

pub enum Stop {
    /// The code written last always gives up, so it has no value.
    Dead,
    Unsupported(Option<Span>),
    /// A constant set needs this wider layout.
    Needs(Box<Packing>),
    Error(Error),
}

impl Stop {
    /// Sets the place, unless a narrower one is known.
    pub fn at(self, span: Span) -> Stop {
        if matches!(self, Stop::Unsupported(None)) { Stop::Unsupported(Some(span)) } else { self }
    }
}

pub const UNSUPPORTED: Stop = Stop::Unsupported(None);
pub type Written<T> = Result<T, Stop>;

pub fn supported<T>(option: Option<T>) -> Written<T> {
    option.ok_or(UNSUPPORTED)
}

/// What the code can run out of.
#[derive(Clone, Copy)]
pub enum Shortage {
    Options,
    Items,
    Depth,
    SetWords,
}

impl Shortage {
    pub const ALL: [Shortage; 4] = [Shortage::Options, Shortage::Items, Shortage::Depth, Shortage::SetWords];

    /// None if there can be no more.
    pub fn widened(self, room: Room) -> Option<Room> {
        let most = Room::MOST;
        match self {
            Shortage::Items if room.items < most.items => Some(Room { items: 8 * room.items, ..room }),
            Shortage::Depth if room.depth < most.depth => Some(Room { depth: 2 * room.depth, ..room }),
            Shortage::SetWords if room.set_words < most.set_words => {
                Some(Room { set_words: (2 * room.set_words).min(most.set_words), ..room })
            }
            _ => None,
        }
    }
}

/// The counterpart of the interpreter's frame.
#[derive(Clone)]
pub struct Scope {
    pub owner: Linked,
    pub slots: Vec<Datum>,
}

impl Scope {
    pub fn new(owner: &Linked) -> Scope {
        Scope { owner: owner.clone(), slots: vec![Datum::Known(Value::None); owner.unit.slots.len()] }
    }

    /// The slots as the interpreter has them, with `none` for what is not known.
    pub fn values(&self) -> Vec<Value> {
        self.slots.iter().map(|slot| if let Datum::Known(value) = slot { value.clone() } else { Value::None }).collect()
    }

    /// Whether the expression reads only what is known.
    pub fn knows(&self, expr: &Expr) -> bool {
        expr.reads().iter().all(|&slot| matches!(self.slots[slot], Datum::Known(_)))
    }

    /// What a name stands for, if that is known.
    pub fn known(&self, expr: &Expr) -> Option<Value> {
        match expr.kind {
            ExprKind::Local(slot) if let Datum::Known(value) = &self.slots[slot] => Some(value.clone()),
            ExprKind::Global(index) => self.owner.global(index),
            _ => None,
        }
    }
}

pub struct Compiler<'a> {
    pub emit: &'a mut Emitter,
    pub host: &'a mut dyn Host,
    pub packing: &'a Packing,
    pub room: Room,
    /// As [`Packing::pair_columns`]. Where no key holds a pair, the masks are about square.
    pub pair_columns: i64,
    pub fuel: usize,
    pub steps_for_tables: u64,
    /// The function that is being compiled.
    pub recursion: Option<Recursion>,
    /// The identities of the functions that are being inlined.
    pub open: Vec<u64>,
    /// How many copies unrolling has made of the present code.
    pub copies: usize,
    /// How many of the open loops may take many turns.
    pub long_loops: usize,
    /// Whether some loop lists the turns that pass its filter.
    pub lists_turns: bool,
    /// False among the clauses of a rule itself, whose bodies are too large to unroll.
    pub is_in_expression: bool,
    /// Set where they are small after all.
    pub unrolls_rules: bool,
    /// By address, the words of the lists that are written item by item. Nothing else writes to their buffers.
    pub written_lists: Map<i64, Vec<Term>>,
    /// The members of the universe that the open loops stand at, each with the number of its bit.
    pub looped_members: Vec<(Typed, Term)>,
    shortages: [Option<Block>; 4],
}

/// Writes one turn of a loop. It may jump to the block to go on with the next.
pub type Turn<'t, 'a, T> = &'t mut dyn FnMut(&mut Compiler<'a>, T, Block) -> Written<()>;

/// Writes a loop that gives each of its items to the turn.
pub type Source<'s, 'a> = &'s mut dyn FnMut(&mut Compiler<'a>, Turn<'_, 'a, Datum>) -> Written<()>;

impl<'a> Compiler<'a> {
    pub fn new(emit: &'a mut Emitter, host: &'a mut dyn Host, packing: &'a Packing, mut room: Room) -> Self {
        for column in &packing.columns {
            let cells = column.grid_size().map(|(rows, _)| rows * packing.pair_columns);
            let bits = cells.or(column.content.is_set().then_some(column.longest)).unwrap_or(0);
            room.set_words = room.set_words.max(bits.div_ceil(64).min(Room::MOST.set_words));
        }
        room.set_words = room.set_words.max(packing.universe.len().div_ceil(64));
        let bits = 64 * room.set_words;
        let columns = if packing.pair_columns > 0 { packing.pair_columns } else { bits.isqrt() };
        Compiler {
            steps_for_tables: STEPS_FOR_TABLES,
            recursion: None,
            emit,
            host,
            packing,
            room,
            pair_columns: columns as i64,
            fuel: FUEL,
            open: vec![],
            copies: 1,
            long_loops: 0,
            lists_turns: false,
            is_in_expression: false,
            unrolls_rules: false,
            written_lists: Map::default(),
            looped_members: vec![],
            shortages: [None; 4],
        }
    }

    pub fn name(&mut self, word: Word, range: Interval) -> Term {
        let var = self.emit.variables.len();
        self.emit.define(var, word, range);
        Term::Var(var)
    }

    /// Computes a term here, so that it fails here or not at all.
    pub fn fix(&mut self, term: Term) -> Term {
        if matches!(term, Term::Const(_) | Term::Var(_)) {
            return term;
        }
        let (word, range) = (self.emit.term(&term), self.emit.range(&term));
        self.name(word, Interval::new(range.low.max(i64::MIN.into()), range.high.min(i64::MAX.into())))
    }

    pub fn apply(&mut self, a: &Term, op: Op, b: &Term) -> Term {
        self.fix(a.clone().apply(op, b.clone()))
    }

    pub fn number(&mut self, term: Term) -> Datum {
        let term = self.fix(term);
        Datum::of(Type::Int(self.emit.range(&term)), vec![term])
    }

    pub fn variable(&mut self, start: &Term) -> Variable {
        let variable = self.emit.code.variable();
        self.assign(variable, start);
        variable
    }

    pub fn assign(&mut self, variable: Variable, term: &Term) {
        let word = self.emit.term(term);
        self.emit.code.set(variable, word);
    }

    pub fn current(&mut self, variable: Variable, range: Interval) -> Term {
        let word = self.emit.code.get(variable);
        self.name(word, range)
    }

    /// A value from the variables that hold its words.
    pub fn gather(&mut self, kind: Type, variables: &[Variable]) -> Typed {
        let ranges = kind.ranges(self.room.set_words);
        Typed {
            words: variables.iter().zip(ranges).map(|(&variable, range)| self.current(variable, range)).collect(),
            kind,
        }
    }

    /// Jumps to `otherwise` unless the condition holds. None is written if the ranges show that it does.
    pub fn demand(&mut self, condition: &Term, otherwise: Block) {
        match condition {
            Term::Const(1) => {}
            Term::Apply(Op::AtMost, pair) if self.emit.range(&pair[0]).high <= self.emit.range(&pair[1]).low => {}
            _ => self.emit.skip_unless(condition, otherwise),
        }
    }

    /// The term, which is within the bounds wherever the code goes on.
    pub fn within(&mut self, term: &Term, low: &Term, high: &Term, otherwise: Block) -> Term {
        self.demand(&low.clone().at_most(term.clone()), otherwise);
        self.demand(&term.clone().at_most(high.clone()), otherwise);
        let (range, word) = (self.emit.range(term), self.emit.term(term));
        let low = range.low.max(self.emit.range(low).low);
        self.name(word, Interval::new(low, range.high.min(self.emit.range(high).high).max(low)))
    }

    /// The interpreter would raise an error here.
    pub fn fail(&mut self) -> Stop {
        self.demand(&false.into(), self.emit.give_up);
        Stop::Dead
    }

    pub fn short_of(&mut self, shortage: Shortage) -> Block {
        *self.shortages[shortage as usize].get_or_insert_with(|| self.emit.cold_block())
    }

    /// Ends the function with `exit` and a result. The present block must have ended.
    pub fn write_exit(&mut self, block: Block, exit: Exit, result: i64) {
        self.emit.code.switch_to(block);
        let result = self.emit.constant(result);
        self.emit.put(offset_of!(Shared, result), result);
        self.emit.end_with(exit);
    }

    /// The code goes on where it stood.
    pub fn write_shortages(&mut self) {
        let rest = self.emit.block();
        self.emit.jump(rest);
        for (block, code) in self.shortages.into_iter().zip(0..) {
            block.into_iter().for_each(|block| self.write_exit(block, Exit::Escaped, code));
        }
        self.emit.code.switch_to(rest);
    }

    fn address(&mut self, start: &Term, index: &Term, width: usize) -> Word {
        let (start, index) = (self.emit.term(start), self.emit.term(index));
        let offset = self.emit.times(index, 8 * width as i64);
        self.emit.code.add(start, offset)
    }

    /// The index must have been checked.
    pub fn load(&mut self, start: &Term, index: &Term, kind: &Type) -> Typed {
        let ranges = kind.ranges(self.room.set_words);
        if let (Term::Const(start), Term::Const(index @ 0..=0xffff)) = (start, index)
            && let Some(words) = self.written_lists.get(start)
            && let Some(own) = words.get(*index as usize * ranges.len()..(*index as usize + 1) * ranges.len())
        {
            return Typed { kind: kind.clone(), words: own.to_vec() };
        }
        let address = self.address(start, index, ranges.len());
        let word = |(place, range)| {
            let word = self.emit.load(address, 8 * place);
            self.name(word, range)
        };
        Typed { kind: kind.clone(), words: ranges.into_iter().enumerate().map(word).collect() }
    }

    pub fn store(&mut self, start: &Term, index: &Term, words: &[Term]) {
        let address = self.address(start, index, words.len());
        for (word, offset) in self.emit.terms(words).into_iter().zip((0..).step_by(8)) {
            self.emit.code.store(Width::Bits64, word, address, offset);
        }
    }

    pub fn buffer(&mut self, words: usize) -> Term {
        Term::Const(self.emit.buffer(vec![0; words.max(1)]))
    }

    pub fn letter(&self, letter: char) -> i64 {
        self.packing.code_of(letter).unwrap_or(STRANGE_LETTERS + i64::from(u32::from(letter)))
    }

    /// The words of a value of a narrower type, as those of `kind`.
    pub fn convert(&mut self, value: &Typed, kind: &Type) -> Vec<Term> {
        let set_words = self.room.set_words;
        match (&value.kind, kind) {
            (Type::Never, _) => kind
                .ranges(set_words)
                .iter()
                .map(|range| Term::Const(range.low.clamp(0, range.high.max(0)) as i64))
                .collect(),
            (Type::Letter, Type::Text) if let Term::Const(code) = value.words[0] => {
                vec![Term::Const(self.emit.buffer(vec![code])), Term::Const(1)]
            }
            (Type::Letter, Type::Text) => {
                let start = self.buffer(1);
                self.store(&start, &Term::Const(0), &value.words);
                vec![start, Term::Const(1)]
            }
            (Type::Optional(inner), Type::Optional(wider)) => {
                let inner = Typed { kind: (**inner).clone(), words: value.words[1..].to_vec() };
                [&value.words[..1], &self.convert(&inner, wider)].concat()
            }
            (_, Type::Optional(wider)) => [vec![true.into()], self.convert(value, wider)].concat(),
            (_, Type::Tuple(kinds)) => value
                .parts(set_words)
                .iter()
                .flatten()
                .zip(kinds)
                .flat_map(|(part, kind)| self.convert(part, kind))
                .collect(),
            _ => value.words.clone(),
        }
    }

    /// The value of the branch that the condition takes. `branch` writes each, the true one first.
    pub fn choose(
        &mut self,
        condition: &Term,
        branch: &mut dyn FnMut(&mut Self, bool) -> Written<Typed>,
    ) -> Written<Typed> {
        let (otherwise, done, mut tails) = (self.emit.block(), self.emit.block(), vec![]);
        self.emit.skip_unless(condition, otherwise);
        for is_true in [true, false] {
            // A branch's words are converted in a block of their own, once the types of both are known.
            match branch(self, is_true) {
                Ok(value) => {
                    let tail = self.emit.block();
                    self.emit.jump(tail);
                    tails.push((tail, value));
                }
                Err(Stop::Dead) => self.emit.jump(self.emit.give_up),
                Err(stop) => return Err(stop),
            }
            if is_true {
                self.emit.code.switch_to(otherwise);
            }
        }
        let kind = supported(tails.iter().try_fold(Type::Never, |kind, (_, value)| kind.join(&value.kind, true)))?;
        let variables: Vec<Variable> =
            (0..kind.words(self.room.set_words)).map(|_| self.emit.code.variable()).collect();
        for (tail, value) in &tails {
            self.emit.code.switch_to(*tail);
            self.convert(value, &kind).iter().zip(&variables).for_each(|(word, &variable)| self.assign(variable, word));
            self.emit.jump(done);
        }
        self.emit.code.switch_to(done);
        if tails.is_empty() { Err(Stop::Dead) } else { Ok(self.gather(kind, &variables)) }
    }

    /// Writes code that may jump to its own end. Where it always gives up, what follows is still written.
    pub fn case(&mut self, body: impl FnOnce(&mut Self, Block) -> Written<()>) -> Written<()> {
        let next = self.emit.block();
        match body(self, next) {
            Ok(()) | Err(Stop::Dead) => self.emit.enter(next),
            stop => return stop,
        }
        Ok(())
    }

    /// [`Compiler::case`] in a loop whose last turn can be so far from its first.
    pub fn turn_of_loop(&mut self, span: i128, body: impl FnOnce(&mut Self, Block) -> Written<()>) -> Written<()> {
        let outer = self.long_loops;
        self.long_loops += usize::from(span >= FEW_TURNS);
        self.case(body)?;
        self.long_loops = outer;
        Ok(())
    }

    /// A loop over `first..end`.
    pub fn count(&mut self, first: &Term, end: &Term, turn: Turn<'_, 'a, Term>) -> Written<()> {
        let (low, high) = (self.emit.range(first).low, self.emit.range(end).high - 1);
        let (again, done) = (self.emit.block(), self.emit.block());
        let (counter, [start, stop]) = (self.variable(first), [first, end].map(|term| self.emit.term(term)));
        let is_empty = self.emit.code.compare(Relation::AtLeast, start, stop);
        self.emit.jump_if(is_empty, done);
        let (turns, most) = (self.emit.code.subtract(stop, start), self.emit.constant(1 << 40));
        let turns = self.emit.code.min_unsigned(turns, most);
        // A query may take long over one loop, and polls the budget on the way.
        if !self.emit.is_query {
            self.emit.burn(turns);
        }
        self.emit.enter(again);
        if self.emit.is_query {
            let one = self.emit.constant(1);
            self.emit.burn(one);
        }
        let index = self.current(counter, Interval::new(low, high.max(low)));
        self.turn_of_loop(high - low, |this, next| turn(this, index.clone(), next))?;
        let index = self.emit.term(&index);
        let following = self.emit.plus(index, 1);
        self.emit.code.set(counter, following);
        let goes_on = self.emit.code.compare(Relation::Unequal, following, stop);
        self.emit.jump_if(goes_on, again);
        self.emit.enter(done);
        Ok(())
    }
}
