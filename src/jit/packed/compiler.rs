//! The compiler's state, and its small moves: words, conversions, branches and loops.

use std::mem::offset_of;

use super::data::{Datum, Typed};
use super::functions::{Instance, Memoised, StackFrame};
use crate::base::{Error, Map, Set, Span};
use crate::interp::Host;
use crate::ir::{Expr, ExprKind};
use crate::jit::callback::Shared;
use crate::jit::emit::Emitter;
use crate::jit::interface::{Exit, Room};
use crate::jit::loops::STRETCH;
use crate::jit::profile::Jit;
use crate::jit::representation::Representation;
use crate::jit::sites::Sites;
use crate::jit::types::Type;
use crate::mir::{Block, Relation, Variable, Word};
use crate::shape::packing::Packing;
use crate::shape::{Interval, Linear, Op, Term, Var};
use crate::theory::Convention;
use crate::value::{Linked, Ruleset, Value};

/// More expressions than this would take longer to compile than most searches.
const FUEL: usize = 40_000;
/// The interpreter's steps that may go into the tables of one program.
const STEPS_FOR_TABLES: u64 = 10_000_000;
const LARGEST_SUM: usize = 16;
const FEW_TURNS: i128 = 16;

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
    /// Room on the stack.
    Depth,
    SetWords,
    /// Knowledge, which the profile now has.
    Profile,
}

impl Shortage {
    pub const ALL: [Shortage; 5] =
        [Shortage::Options, Shortage::Items, Shortage::Depth, Shortage::SetWords, Shortage::Profile];

    /// None if there can be no more.
    pub fn widened(self, room: Room) -> Option<Room> {
        let most = Room::MOST;
        match self {
            Shortage::Items if room.items < most.items => Some(Room { items: 8 * room.items, ..room }),
            Shortage::SetWords if room.set_words < most.set_words => {
                Some(Room { set_words: (2 * room.set_words).min(most.set_words), ..room })
            }
            Shortage::Profile => Some(room),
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

    /// That of a game's rules, with its parameters.
    pub fn of_rules(ruleset: &Ruleset) -> Scope {
        let mut scope = Scope::new(ruleset.definition());
        scope
            .slots
            .iter_mut()
            .zip(ruleset.parameters().iter())
            .for_each(|(slot, value)| *slot = Datum::Known(value.clone()));
        if let Some(slot) = ruleset.rules().own_slot {
            scope.slots[slot] = Datum::Known(Value::Ruleset(ruleset.under(Convention::Normal)));
        }
        scope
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

/// The state of writing one program.
pub struct Compiler<'a> {
    pub jit: &'a Jit,
    pub emit: &'a mut Emitter,
    pub host: &'a mut dyn Host,
    pub packing: &'a Packing,
    pub room: Room,
    pub sites: Sites,
    pub local: Local,
    pub fuel: usize,
    pub steps_for_tables: u64,
    /// The definition and the text that are being compiled.
    pub place: Option<(u64, Span)>,
    /// The addresses of the expressions that have proved to have no machine code, and the text of the first.
    pub refused: Set<usize>,
    pub interpreted_at: Option<Span>,
    /// By address.
    pub constant_texts: Map<i64, Value>,
    pub instances: Vec<Instance>,
    pub memoised: Option<Memoised>,
    /// The address of the frames, once a function needs one.
    pub stack: Option<i64>,
    /// Whether some loop lists the turns that pass its filter.
    pub lists_turns: bool,
}

/// The part of that state which belongs to the present function.
pub struct Local {
    /// None in the entry, whose buffers are the program's own.
    pub frame: Option<StackFrame>,
    /// The function, if it is a recursive one without its memo.
    pub helper: Option<Linked>,
    /// How many functions are being inlined, one inside another.
    pub inlined: usize,
    /// How many copies unrolling has made of the present code.
    pub copies: usize,
    /// How many of the open loops may take many turns.
    pub long_loops: usize,
    /// False among the clauses of a rule itself, whose bodies are too large to unroll.
    pub is_in_expression: bool,
    /// Whether the rules have so few moves that their own loops are unrolled too.
    pub unrolls_rules: bool,
    /// The address and the words of each list that is written item by item. Nothing else writes to its buffer.
    pub written_lists: Vec<(Term, Vec<Term>)>,
    /// The members of the universe that the open loops stand at, each with the number of its bit.
    pub looped_members: Vec<(Typed, Term)>,
    /// By variable: the sum that it holds.
    sums: Map<Var, Term>,
    shortages: [Option<Block>; Shortage::ALL.len()],
}

impl Default for Local {
    fn default() -> Local {
        let (frame, helper, written_lists, looped_members, sums, shortages) = Default::default();
        let (inlined, copies, long_loops, is_in_expression, unrolls_rules) = (0, 1, 0, false, false);
        Local {
            frame,
            helper,
            inlined,
            copies,
            long_loops,
            is_in_expression,
            unrolls_rules,
            written_lists,
            looped_members,
            sums,
            shortages,
        }
    }
}

/// Writes one turn of a loop. It may jump to the block to go on with the next.
pub type Turn<'t, 'a, T> = &'t mut dyn FnMut(&mut Compiler<'a>, T, Block) -> Written<()>;

/// Writes a loop that gives each of its items to the turn.
pub type Source<'s, 'a> = &'s mut dyn FnMut(&mut Compiler<'a>, Turn<'_, 'a, Datum>) -> Written<()>;

impl<'a> Compiler<'a> {
    pub fn new(jit: &'a Jit, emit: &'a mut Emitter, host: &'a mut dyn Host, packing: &'a Packing, room: Room) -> Self {
        let representation = Representation::new(packing, room.set_words);
        Compiler {
            room: Room { set_words: representation.set_words, ..room },
            sites: Sites::new(jit, representation),
            jit,
            emit,
            host,
            packing,
            local: Local::default(),
            fuel: FUEL,
            steps_for_tables: STEPS_FOR_TABLES,
            place: None,
            refused: Set::default(),
            interpreted_at: None,
            constant_texts: Map::default(),
            instances: vec![],
            memoised: None,
            stack: None,
            lists_turns: false,
        }
    }

    /// None if the work has no machine code. What it has written is then taken back.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Written<T>) -> Written<Option<T>> {
        let Local { copies, long_loops, .. } = self.local;
        let (mark, members, site) = (self.emit.code.mark(), self.local.looped_members.len(), self.interpreted_at);
        let result = work(self);
        (self.local.copies, self.local.long_loops) = (copies, long_loops);
        self.local.looped_members.truncate(members);
        if let Err(Stop::Unsupported(_)) = result {
            self.emit.code.go_back(mark);
            self.interpreted_at = site;
            return Ok(None);
        }
        result.map(Some)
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
        self.name_for(&term, word, Interval::new(range.low.max(i64::MIN.into()), range.high.min(i64::MAX.into())))
    }

    /// A name for the word of a term. That of a sum is remembered, so that differences can cancel.
    fn name_for(&mut self, term: &Term, word: Word, range: Interval) -> Term {
        if let Term::Var(_) | Term::Apply(Op::ADD | Op::SUBTRACT, _) = term {
            let expanded = Some(self.expanded(term)).filter(|sum| !sum.is_larger_than(LARGEST_SUM));
            self.local.sums.extend(expanded.map(|sum| (self.emit.variables.len(), sum)));
        }
        self.name(word, range)
    }

    fn expanded(&self, term: &Term) -> Term {
        term.mapped(&|part| if let Term::Var(var) = part { self.local.sums.get(var).cloned() } else { None })
    }

    /// `a - b`, as a constant if it is one.
    pub fn difference(&mut self, a: &Term, b: &Term) -> Term {
        let constant = Linear::difference(&self.expanded(a), &self.expanded(b)).and_then(|gap| gap.as_constant());
        constant.map_or_else(|| self.apply(a, Op::SUBTRACT, b), Term::Const)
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
        if let (Term::Const(n), Term::Const(least)) = (term, low)
            && least <= n
            && i128::from(*n) <= self.emit.range(high).high
        {
            return term.clone();
        }
        let (range, word) = (self.emit.range(term), self.emit.term(term));
        let low = range.low.max(self.emit.range(low).low);
        self.name_for(term, word, Interval::new(low, range.high.min(self.emit.range(high).high).max(low)))
    }

    /// The interpreter would raise an error here.
    pub fn fail(&mut self) -> Stop {
        self.demand(&false.into(), self.emit.give_up);
        Stop::Dead
    }

    pub fn short_of(&mut self, shortage: Shortage) -> Block {
        *self.local.shortages[shortage as usize].get_or_insert_with(|| self.emit.cold_block())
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
        for (block, code) in self.local.shortages.into_iter().zip(0..) {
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
        if let Term::Const(index @ 0..=0xffff) = index
            && let Some((_, words)) = self.local.written_lists.iter().rfind(|(own, _)| own == start)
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
        let words = self.emit.terms(words);
        self.emit.store_all(address, &words);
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
                let address = self.emit.buffer(vec![code]);
                if let Datum::Known(text) = self.datum(value.clone()) {
                    self.constant_texts.insert(address, text);
                }
                vec![Term::Const(address), Term::Const(1)]
            }
            (Type::Letter, Type::Text) => {
                let start = self.buffer(1);
                self.store(&start, &Term::Const(0), &value.words);
                vec![start, Term::Const(1)]
            }
            (Type::Int(_), Type::Fraction) => vec![value.words[0].clone(), Term::Const(1)],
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
        let kind = tails.iter().try_fold(Type::Never, |kind, (_, value)| kind.join(&value.kind, true));
        let kind = kind.unwrap_or(Type::Handle);
        let variables: Vec<Variable> =
            (0..kind.words(self.room.set_words)).map(|_| self.emit.code.variable()).collect();
        for (tail, value) in &tails {
            self.emit.code.switch_to(*tail);
            let words = if kind == Type::Handle { self.handle(value)?.words } else { self.convert(value, &kind) };
            words.iter().zip(&variables).for_each(|(word, &variable)| self.assign(variable, word));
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
        let outer = self.local.long_loops;
        self.local.long_loops += usize::from(span >= FEW_TURNS);
        self.case(body)?;
        self.local.long_loops = outer;
        Ok(())
    }

    /// A loop over `first..end`.
    pub fn count(&mut self, first: &Term, end: &Term, turn: Turn<'_, 'a, Term>) -> Written<()> {
        let (low, high) = (self.emit.range(first).low, self.emit.range(end).high - 1);
        let (stretch, again, done) = (self.emit.block(), self.emit.block(), self.emit.block());
        let (counter, [start, stop]) = (self.variable(first), [first, end].map(|term| self.emit.term(term)));
        let is_empty = self.emit.code.compare(Relation::AtLeast, start, stop);
        self.emit.jump_if(is_empty, done);
        // A loop that may be long pays for a stretch of turns at a time, and polls the budget between them.
        let has_stretches = self.emit.polls() && high - low > STRETCH.into();
        self.emit.enter(stretch);
        let (from, most) =
            (self.emit.code.get(counter), self.emit.constant(if has_stretches { STRETCH } else { 1 << 40 }));
        let turns = self.emit.code.subtract(stop, from);
        let turns = self.emit.code.min_unsigned(turns, most);
        let pause = if has_stretches { self.emit.code.add(from, turns) } else { stop };
        self.emit.burn(turns);
        self.emit.enter(again);
        let index = self.current(counter, Interval::new(low, high.max(low)));
        self.turn_of_loop(high - low, |this, next| turn(this, index.clone(), next))?;
        let index = self.emit.term(&index);
        let following = self.emit.plus(index, 1);
        self.emit.code.set(counter, following);
        for (end, back) in [(pause, again), (stop, stretch)].into_iter().take(1 + usize::from(has_stretches)) {
            let goes_on = self.emit.code.compare(Relation::Unequal, following, end);
            self.emit.jump_if(goes_on, back);
        }
        self.emit.enter(done);
        Ok(())
    }
}
