//! What a theorem is about: some values of some positions of a game.

use std::sync::{Arc, OnceLock};

use super::automaton::Automaton;
use super::digits::System;
use super::meaning::system_for;
use super::obstacle::{Proof, out_of_reach};
use super::rewrite::Encoding;
use crate::base::words;
use crate::interp::Host;
use crate::shape::{Linear, Op, Rules, Term, Var, all};
use crate::value::Ruleset;

const MAX_ARITY: usize = 9;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    /// Numbered as the outcomes are declared.
    Outcome,
    /// With a cap, the lesser of that and the Grundy value. Small values may have an automaton where all have none.
    Grundy(Option<i64>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    /// Only on an entry that no move changes.
    AtLeast(Var, i64),
    AtMost(Var, i64),
    /// A coordinate is at most a multiple of such an entry, and a constant.
    Scaled {
        axis: Var,
        parameter: Var,
        factor: i64,
        constant: i64,
    },
}

impl Bound {
    /// As a condition on these coordinates.
    pub fn at(self, cell: &[Term]) -> Term {
        match self {
            Bound::AtLeast(axis, least) => Term::Const(least).at_most(cell[axis].clone()),
            Bound::AtMost(axis, most) => cell[axis].clone().at_most(Term::Const(most)),
            Bound::Scaled { axis, parameter, factor, constant } => cell[axis]
                .clone()
                .at_most(Term::Const(factor).apply(Op::MULTIPLY, cell[parameter].clone()).plus(constant)),
        }
    }
}

#[derive(Clone)]
pub struct Topic {
    pub ruleset: Ruleset,
    /// Without one, a cell is the coordinates of a position, and the game must be impartial.
    pub encoding: Option<Arc<Encoding>>,
    pub measure: Measure,
    /// Only the positions within these bounds.
    pub region: Vec<Bound>,
}

/// What is proved of a topic, and how it was found.
pub struct Theorem {
    pub topic: Topic,
    /// For the pairs (position, value).
    pub values: Automaton,
    pub source: String,
}

/// Natural numbers that every move lowers, lexicographically, with the most significant first.
pub type Rank = Vec<Linear>;

/// A topic whose rules are in reach. No move leaves its region.
pub struct Subject {
    pub topic: Topic,
    pub encoding: Arc<Encoding>,
    /// Those of the encoding, without labels.
    pub rules: Rules,
    /// Once it has been proved to fall.
    pub(super) rank: OnceLock<Rank>,
}

impl Topic {
    pub fn whole(ruleset: &Ruleset, measure: Measure) -> Topic {
        Topic { ruleset: ruleset.clone(), encoding: None, measure, region: vec![] }
    }

    /// Those of the entries of a cell.
    pub fn names(&self) -> Vec<&str> {
        match &self.encoding {
            Some(encoding) => encoding.names.iter().map(String::as_str).collect(),
            None => self.ruleset.rules().coordinates.iter().map(|coordinate| &*coordinate.name).collect(),
        }
    }

    pub fn arity(&self) -> usize {
        self.names().len()
    }

    /// Whether a theorem on this topic says all that one on the other would.
    pub fn covers(&self, other: &Topic) -> bool {
        let is_as_fine = self.measure == other.measure
            || matches!((self.measure, other.measure), (Measure::Grundy(None), Measure::Grundy(_)));
        let is_same_game = self.ruleset == other.ruleset && self.encoding.is_none() && other.encoding.is_none();
        is_same_game && is_as_fine && self.region.iter().all(|bound| other.region.contains(bound))
    }

    /// That a cell is within the bounds, and meets the invariant.
    pub fn in_region(&self) -> Term {
        let cell = Vec::from_iter((0..self.arity()).map(Term::Var));
        let invariant = self.encoding.iter().map(|encoding| encoding.invariant.unlabelled());
        all(self.region.iter().map(|bound| bound.at(&cell)).chain(invariant))
    }
}

impl Subject {
    pub fn of(host: &mut dyn Host, topic: &Topic) -> Proof<Subject> {
        let encoding = match &topic.encoding {
            Some(encoding) => encoding.clone(),
            None if topic.ruleset.rules().is_partizan => return out_of_reach("the values of a partizan game"),
            None => Arc::new(Encoding::of(host, &topic.ruleset)?),
        };
        if topic.arity() > MAX_ARITY {
            return out_of_reach(format!("a game that needs more than {}", words::plural(MAX_ARITY, "variable")));
        }
        let (mut topic, rules) = (topic.clone(), encoding.rules.mapped(&Term::unlabelled));
        topic.region.retain(
            |bound| !matches!(*bound, Bound::AtMost(axis, _) | Bound::Scaled { axis, .. } if !rules.never_raises(axis)),
        );
        Ok(Subject { topic, encoding, rules, rank: OnceLock::new() })
    }

    /// The only digits in which the rules are in reach, if they need some.
    pub fn system(&self) -> Option<System> {
        self.rules.terms().chain([&self.topic.in_region()]).find_map(system_for)
    }
}
