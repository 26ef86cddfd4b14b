//! What a theorem is about: some values of some positions of a game.

use super::automaton::Automaton;
use super::digits::System;
use super::meaning::system_for;
use super::obstacle::{Obstacle, Proof, out_of_reach};
use crate::interp::Host;
use crate::lower::{self, Purpose};
use crate::shape::{Move, Op, Rules, Step, Term, Var};
use crate::value::Ruleset;

const MAX_ARITY: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    /// Numbered as the outcomes are declared.
    Outcome,
    /// With a cap, the lesser of that and the Grundy value. Small values may have an automaton where all have none.
    Grundy(Option<i64>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    /// Only on a free parameter.
    AtLeast(Var, i64),
    AtMost(Var, i64),
    /// A coordinate is at most a multiple of a free parameter, and a constant.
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

#[derive(Clone, PartialEq, Eq)]
pub struct Topic {
    pub ruleset: Ruleset,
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

/// A topic whose rules are in reach. No move leaves its region.
pub struct Subject {
    pub topic: Topic,
    pub rules: Rules,
}

impl Topic {
    pub fn whole(ruleset: &Ruleset, measure: Measure) -> Topic {
        Topic { ruleset: ruleset.clone(), measure, region: vec![] }
    }

    /// The coordinates, then the free parameters.
    pub fn names(&self) -> Vec<&str> {
        let coordinates = self.ruleset.rules().coordinates.iter().map(|coordinate| &*coordinate.name);
        coordinates
            .chain(self.ruleset.free().iter().map(|&slot| &*self.ruleset.definition().unit.slots[slot]))
            .collect()
    }

    pub fn arity(&self) -> usize {
        self.ruleset.arity() + self.ruleset.free().len()
    }

    /// Whether a theorem on this topic says all that one on the other would.
    pub fn covers(&self, other: &Topic) -> bool {
        let is_as_fine = self.measure == other.measure
            || matches!((self.measure, other.measure), (Measure::Grundy(None), Measure::Grundy(_)));
        self.ruleset == other.ruleset && is_as_fine && self.region.iter().all(|bound| other.region.contains(bound))
    }

    /// That the coordinates are within the bounds.
    pub fn in_region(&self) -> Term {
        let cell = Vec::from_iter((0..self.arity()).map(Term::Var));
        self.region.iter().map(|bound| bound.at(&cell)).fold(true.into(), Term::and)
    }
}

impl Subject {
    pub fn of(host: &mut dyn Host, topic: &Topic) -> Proof<Subject> {
        let rules = lower::rules(host, &topic.ruleset, Purpose::PROOF)?.filter(|_| !topic.ruleset.rules().is_puzzle);
        let Some(rules) = rules else {
            return out_of_reach(if topic.ruleset.rules().has_gains() {
                "a game with points or `again`"
            } else {
                "a game that is partizan, or has a coordinate that is no number"
            });
        };
        if let Some(span) = rules.out_of_reach() {
            return Err(Obstacle::OutOfReach("a part of the rules that is not linear arithmetic".into(), Some(span)));
        }
        let mut subject = Subject { topic: topic.clone(), rules };
        if subject.moves().any(|one| one.parts.len() != 1 || one.is_built) {
            return out_of_reach("a move that splits a position or builds a sum");
        }
        if topic.arity() > MAX_ARITY || subject.rules.vars[..topic.arity()].iter().any(|var| var.low < 0) {
            return out_of_reach("a game with `int` coordinates, or with more than six");
        }
        if subject.moves().any(|one| one.steps.iter().any(Step::is_endless)) {
            return out_of_reach("a position with infinitely many moves");
        }
        let Subject { topic, rules } = &mut subject;
        topic.region.retain(
            |bound| !matches!(*bound, Bound::AtMost(axis, _) | Bound::Scaled { axis, .. } if !rules.never_raises(axis)),
        );
        Ok(subject)
    }

    pub fn moves(&self) -> impl Iterator<Item = &Move> {
        self.rules.moves.iter().flatten().flatten()
    }

    /// Those of the moves, the constraints and the endings.
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        let moves = self.moves().flat_map(|one| one.steps.iter().flat_map(Step::terms).chain(&one.parts[0]));
        let constraints = self.rules.constraints.iter().map(|constraint| &constraint.term);
        moves.chain(constraints.chain(&self.rules.endings).flatten())
    }

    /// The only digits in which the rules are in reach, if they need some.
    pub fn system(&self) -> Option<System> {
        self.terms().find_map(system_for)
    }
}
