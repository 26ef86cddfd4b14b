//! A query loop as terms: a comprehension, a fold or an assertion, with the frame's other values as constants.

use super::calls::fold;
use super::partial::{OUT_OF_REACH, Partial, Reach, Stop};
use super::rules::{Part, part};
use super::specialise::{Scope, Specialiser};
use super::term::{Step, Term};
use crate::base::{Result, Span};
use crate::interp::{Goal, Host};
use crate::ir::{self, Collection, Slot};
use crate::value::{Linked, Value};

const UNROLL: usize = 8;
const MAX_NESTS: usize = 500;

pub struct Query {
    pub variables: usize,
    pub answer: Answer,
}

pub enum Answer {
    Total {
        term: Term,
        is_bool: bool,
    },
    /// For each nest, its steps and terms, and how those terms make the values of the slots.
    Cases(Vec<(Vec<Step>, Vec<Term>)>, Vec<Template>),
}

pub struct Template(Vec<(Slot, Partial)>);

impl Template {
    pub fn fill(&self, row: &[i64], slots: &mut [Value]) {
        fn build(partial: &Partial, row: &mut impl Iterator<Item = i64>) -> Value {
            match partial {
                Partial::Known(value) => value.clone(),
                Partial::Sequence(Collection::Tuple, items) => {
                    Value::tuple(items.iter().map(|item| build(item, row)).collect())
                }
                Partial::Sequence(_, items) => items.iter().map(|item| build(item, row)).collect(),
                Partial::Bool(_) => row.next().map(|truth| truth != 0).into(),
                _ => row.next().into(),
            }
        }
        let mut row = row.iter().copied();
        self.0.iter().for_each(|(slot, partial)| slots[*slot] = build(partial, &mut row));
    }
}

fn is_plain(partial: &Partial) -> bool {
    match partial {
        Partial::Sequence(kind, items) => *kind != Collection::Set && items.iter().all(is_plain),
        _ => matches!(partial, Partial::Known(_) | Partial::Int(_) | Partial::Bool(_)),
    }
}

impl Query {
    pub fn of(
        host: &mut dyn Host,
        owner: &Linked,
        slots: &[Value],
        steps: &[ir::Step],
        goal: Goal,
        whole: Span,
    ) -> Result<Part<Query>> {
        let mut scope = Scope { owner: owner.clone(), slots: slots.iter().cloned().map(Partial::Known).collect() };
        let mut specialiser = Specialiser::new(host, UNROLL);
        let answer = specialiser.answer(&mut scope, steps, goal);
        part(answer.map(|answer| Query { variables: specialiser.vars.len(), answer }), whole)
    }
}

impl Specialiser<'_> {
    fn answer(&mut self, scope: &mut Scope, steps: &[ir::Step], goal: Goal) -> Reach<Answer> {
        if let Goal::Fold(builtin, item) = goal {
            match self.cases(scope, steps, item).and_then(|cases| fold(builtin, cases)) {
                Ok(Partial::Bool(term)) => return Ok(Answer::Total { term, is_bool: true }),
                Ok(total) => return Ok(Answer::Total { term: total.int()?, is_bool: false }),
                Err(Stop::OutOfReach(_)) => {}
                Err(error) => return Err(error),
            }
        }
        let (mut nests, mut templates) = (vec![], vec![]);
        self.nest(scope, steps, vec![], &mut |this, scope, mut path| {
            if let Goal::Counterexample(claim) = goal {
                path.push(Step::If(this.bool(scope, claim)?.not()));
            }
            let bound: Vec<(Slot, Partial)> =
                steps.iter().flat_map(ir::Step::binds).map(|slot| (slot, scope.slots[slot].clone())).collect();
            // Without a filter, the interpreter would still do all the work.
            let filters = path.iter().any(|step| matches!(step, Step::If(_)));
            if !filters || nests.len() == MAX_NESTS || !bound.iter().all(|(_, partial)| is_plain(partial)) {
                return Err(OUT_OF_REACH);
            }
            nests.push((path, bound.iter().flat_map(|(_, partial)| partial.terms()).cloned().collect()));
            templates.push(Template(bound));
            Ok(())
        })?;
        Ok(Answer::Cases(nests, templates))
    }
}
