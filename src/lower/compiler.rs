//! The compiler's state, and the names that it gives to terms.

use std::mem::offset_of;

use super::data::{Datum, Typed};
use super::functions::{Instance, Memoised, StackFrame};
use super::path::Reading;
use super::stop::{Shortage, Stop, UNSUPPORTED, Written};
use crate::base::{Map, Set, Span};
use crate::interp::Host;
use crate::jit::callback::Shared;
use crate::jit::emit::Emitter;
use crate::jit::interface::{Exit, Room};
use crate::jit::profile::Jit;
use crate::jit::representation::Representation;
use crate::jit::sites::Sites;
use crate::jit::types::Type;
use crate::mir::{Block, Variable, Word};
use crate::shape::packing::Packing;
use crate::shape::{Interval, Linear, Op, Term, Var};
use crate::value::{Linked, Value};

/// More expressions than this would take longer to compile than most searches.
const FUEL: usize = 40_000;
/// The interpreter's steps that may go into the tables of one program.
const STEPS_FOR_TABLES: u64 = 10_000_000;
const LARGEST_SUM: usize = 16;

/// The state of writing one program.
pub struct Compiler<'a> {
    pub jit: &'a Jit,
    pub emit: &'a mut Emitter,
    pub host: &'a mut dyn Host,
    pub packing: &'a Packing,
    pub room: Room,
    pub sites: Sites,
    pub local: Local,
    /// None where it writes code.
    pub reading: Option<Reading>,
    pub fuel: usize,
    pub steps_for_tables: u64,
    /// The definition and the text that are being compiled.
    pub place: Option<(u64, Span)>,
    /// The addresses of the expressions that have proved to have no machine code, and the text of the first.
    pub refused: Set<usize>,
    pub interpreted_at: Option<Span>,
    /// The addresses of the filters that need their branch.
    pub branching: Set<usize>,
    /// By address.
    pub constant_texts: Map<i64, Value>,
    pub instances: Vec<Instance>,
    pub memoised: Option<Memoised>,
    /// The address of the frames, once a function needs one.
    pub stack: Option<i64>,
    /// Whether some loop lists the turns that pass its filter.
    pub lists_turns: bool,
    /// Whether a position tests its own `require` lines, and not those of its options.
    pub defers_requirements: bool,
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
    /// While the loops of a hot rule are unrolled: the size at which that is given up.
    pub most_words: Option<usize>,
    /// Whether the options go on a stack, and the rules have run so long that it pays to try them without branches.
    pub may_predicate: bool,
    /// The condition under which the next option counts.
    pub predicate: Option<Term>,
    /// The numbers that are known to stand in a word of a key, each at its lowest bit.
    pub fields: Vec<(Word, u32, Term)>,
    /// Whether the innermost fold or rule may leave its loops early, and so miss an error in a later turn.
    pub may_stop: bool,
    /// Whether the clauses are those of a list that is never built.
    pub is_in_list: bool,
    /// The members of the universe that the open loops stand at, each with the number of its bit.
    pub looped_members: Vec<(Typed, Term)>,
    /// By variable: the sum that it holds.
    sums: Map<Var, Term>,
    shortages: [Option<Block>; Shortage::ALL.len()],
}

impl Default for Local {
    fn default() -> Local {
        let (frame, helper, most_words, fields, may_stop, is_in_list, looped_members, sums, shortages) =
            Default::default();
        let (inlined, long_loops, is_in_expression, unrolls_rules, may_predicate, predicate) = Default::default();
        Local {
            frame,
            helper,
            inlined,
            copies: 1,
            long_loops,
            is_in_expression,
            unrolls_rules,
            most_words,
            may_predicate,
            predicate,
            fields,
            may_stop,
            is_in_list,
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
            reading: None,
            fuel: FUEL,
            steps_for_tables: STEPS_FOR_TABLES,
            place: None,
            refused: Set::default(),
            interpreted_at: None,
            branching: Set::default(),
            constant_texts: Map::default(),
            instances: vec![],
            memoised: None,
            stack: None,
            lists_turns: false,
            defers_requirements: false,
        }
    }

    /// None if the work has no machine code. What it has written is then taken back.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Written<T>) -> Written<Option<T>> {
        let Local { copies, long_loops, may_stop, is_in_list, .. } = self.local;
        let (mark, members, site) = (self.emit.code.mark(), self.local.looped_members.len(), self.interpreted_at);
        let reached = self.reading.as_ref().map(Reading::mark);
        let result = match work(self) {
            Ok(_) | Err(Stop::Dead) if self.has_lost_path() => Err(UNSUPPORTED),
            Err(Stop::Needs(_)) if self.reading.is_some() => Err(UNSUPPORTED),
            result => result,
        };
        let local = &mut self.local;
        (local.copies, local.long_loops, local.may_stop, local.is_in_list) = (copies, long_loops, may_stop, is_in_list);
        local.looped_members.truncate(members);
        if let Err(Stop::Unsupported(place)) = result {
            self.emit.code.go_back(mark);
            self.reading.iter_mut().zip(reached).for_each(|(reading, reached)| reading.go_back(reached, place));
            self.interpreted_at = site;
            return Ok(None);
        }
        result.map(Some)
    }

    /// What the term can be. A conclusion about the game must also hold where the interpreter leaves the integers.
    pub fn range(&self, term: &Term) -> Interval {
        if self.reading.is_some() { term.proved_interval(&self.emit.ranges) } else { self.emit.range(term) }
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
        } else if self.reading.is_some() {
            return self.owe(term);
        }
        let (word, range) = (self.emit.term(&term), self.range(&term));
        self.name_for(&term, word, Interval::new(range.low.max(i64::MIN.into()), range.high.min(i64::MAX.into())))
    }

    /// The term, where the code has checked that it is within the bounds.
    pub fn narrowed_to(&mut self, term: &Term, bounds: Interval) -> Term {
        if self.reading.is_some() || matches!(term, Term::Const(n) if bounds.has((*n).into())) {
            return self.fix(term.clone());
        }
        let (range, word) = (self.range(term), self.emit.term(term));
        let low = range.low.max(bounds.low);
        self.name_for(term, word, Interval::new(low, range.high.min(bounds.high).max(low)))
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

    /// `a + b`, as a constant if it is one. Neither can be negative.
    pub fn sum_of_lengths(&mut self, a: &Term, b: &Term) -> Term {
        let sum = a.clone().apply(Op::ADD, b.clone());
        let constant = Linear::of(&self.expanded(&sum)).and_then(|sum| sum.as_constant());
        constant.map_or_else(|| self.fix(sum), Term::Const)
    }

    pub fn apply(&mut self, a: &Term, op: Op, b: &Term) -> Term {
        self.fix(a.clone().apply(op, b.clone()))
    }

    pub fn number(&mut self, term: Term) -> Datum {
        let term = self.fix(term);
        Datum::of(Type::Int(self.range(&term)), vec![term])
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
}
