//! A count with a cap, as chains of turns of its loops.

use std::sync::Arc;

use super::text::all;
use super::value::Value;
use super::writer::Writer;
use crate::prove::Proof;
use crate::shape::{FoldKind, Label, Step, Term, precedes};

impl Writer<'_> {
    /// The lesser of the cap and a sum of naturals. At least n turns count if one does, and n − 1 before it do.
    pub(super) fn capped_sum(&mut self, steps: &[Step], item: &Term, cap: i64) -> Proof<Value> {
        let named = |name: String, term: Term| {
            term.labelled(Label { name: name.into(), parameters: vec![], source: None }, vec![])
        };
        let some_turn = |steps: Vec<Step>, body: Term| Term::Fold(FoldKind::Any, Arc::new((steps, body)));
        let unused = some_turn(steps.to_vec(), item.clone()).unused_variable();
        // An item that is a number counts as so many turns.
        let counts = match item.is_condition() {
            true => Step::If(named("Counts".into(), item.clone())),
            false => Step::Range { var: unused, first: Term::Const(1), last: item.clone() },
        };
        let steps = [steps, &[counts]].concat();
        self.demand_side_conditions(&some_turn(steps.clone(), true.into()))?;
        let turn = Vec::from_iter(steps.iter().filter_map(Step::loop_variable).zip(unused + 1..));
        let is_earlier = precedes(turn.iter().map(|&(own, later)| (Term::Var(own), Term::Var(later))), false);
        let before_this = Vec::from_iter(turn.iter().map(|&(own, later)| Step::Let(later, Term::Var(own))));
        let (mut earlier, mut at_least) = (Term::from(true), vec!["true".to_owned()]);
        let was_muted = std::mem::replace(&mut self.is_muted, true);
        for count in 1..=cap {
            at_least.push(self.holds(&named(format!("AtLeast{count}"), some_turn(steps.clone(), earlier.clone())))?);
            let chain = some_turn(steps.clone(), is_earlier.clone().and(earlier));
            earlier = named(format!("AtLeast{count}Before"), chain).after(&before_this);
        }
        self.is_muted = was_muted;
        let case = |(count, reaches): (usize, &String)| {
            let stops = at_least.get(count + 1).map(|more| format!("~{more}"));
            (all([reaches.clone()].into_iter().chain(stops), " "), vec![], Value::constant(count as i64))
        };
        self.one_of(true, at_least.iter().enumerate().map(case).collect())
    }
}
