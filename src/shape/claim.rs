//! A `prove` statement as terms.

use std::sync::Arc;

use super::partial::{OUT_OF_REACH, Partial};
use super::powers::over_powers;
use super::rules::{Part, part};
use super::specialise::{Scope, Specialiser};
use super::term::{Callee, ENDLESS, Op, Step, Term, Var};
use crate::base::{Name, Result};
use crate::interp::Host;
use crate::ir::{self, Expr, Slot};
use crate::value::{Linked, Value};

const UNROLL: usize = 64;

/// One nest that unrolling leaves of a claim's clauses.
#[derive(Clone)]
pub struct Claim {
    pub steps: Vec<Step>,
    pub holds: Term,
    /// The variables from here on are unused.
    pub free: Var,
    /// The variables that stand for a power of the one that was written, each with its base.
    pub powers: Vec<(Var, u64)>,
    pub names: Vec<(Var, Name)>,
    bound: Vec<(Slot, Partial)>,
}

impl Claim {
    pub fn all(host: &mut dyn Host, owner: &Linked, steps: &[ir::Step], claim: &Expr) -> Result<Part<Vec<Claim>>> {
        let mut claims = vec![];
        let mut specialiser = Specialiser { is_for_proof: true, ..Specialiser::new(host, UNROLL) };
        let done = specialiser.nest(&mut Scope::new(owner), steps, vec![], &mut |this, scope, path| {
            let holds = this.bool(scope, claim)?;
            let loops = steps.iter().filter(|step| !matches!(step, ir::Step::With(..)));
            let bound: Vec<_> = loops.flat_map(ir::Step::binds).map(|slot| (slot, scope.slots[slot].clone())).collect();
            let name = |(slot, partial): &(Slot, Partial)| match partial {
                Partial::Int(Term::Var(var)) => Some((*var, owner.unit.slots[*slot].clone())),
                _ => None,
            };
            let names = bound.iter().filter_map(name).collect();
            let nest = Claim { steps: path, holds, free: this.vars.len(), powers: vec![], names, bound };
            if nest.variables().iter().any(|&var| this.vars[var].low < 0) {
                return Err(OUT_OF_REACH);
            }
            claims.push(nest);
            Ok(())
        });
        part(done.map(|()| claims), claim.span)
    }

    /// The same claim, with loops over powers in place of loops over exponents.
    pub fn over_powers(&self) -> Claim {
        let mut claim = self.clone();
        for var in self.endless_variables() {
            let place = claim.steps.iter().position(|step| step.loop_variable() == Some(var)).unwrap_or(0);
            if let Some(powers) = over_powers(&claim.steps[place..], &claim.holds) {
                claim.steps.splice(place.., powers.steps);
                claim.holds = powers.body;
                claim.powers.push((var, powers.base));
            }
        }
        claim
    }

    /// The variables of its loops.
    pub fn variables(&self) -> Vec<Var> {
        self.steps.iter().filter_map(Step::loop_variable).collect()
    }

    /// Whether one case has a loop without end inside it.
    pub fn has_endless_fold(&self) -> bool {
        self.in_a_case(self.holds.clone()).has_endless_fold()
    }

    pub fn endless_variables(&self) -> Vec<Var> {
        self.steps.iter().filter(|step| step.is_endless()).filter_map(Step::loop_variable).collect()
    }

    /// Holds where the loops' variables are a case, and `heart` holds in it.
    pub fn in_a_case(&self, heart: Term) -> Term {
        heart.in_a_turn_of(&self.steps)
    }

    /// The calls in the claim and its clauses, each once and with its callee.
    pub fn calls(&self) -> Vec<(Callee, Term)> {
        let mut calls: Vec<(Callee, Term)> = vec![];
        self.in_a_case(self.holds.clone()).any(&mut |term| {
            if let Term::Call(call) = term
                && calls.iter().all(|(_, known)| known != term)
            {
                calls.push((call.0.clone(), term.clone()));
            }
            false
        });
        calls
    }

    /// The claim, and each of the parts that `and` joins.
    pub fn conjuncts(&self) -> Vec<&Term> {
        let mut all = vec![&self.holds];
        let mut next = 0;
        while let Some(term) = all.get(next).copied() {
            if let Term::If(parts) = term
                && parts[2] == false.into()
            {
                all.extend(&parts[..2]);
            }
            next += 1;
        }
        all
    }

    /// Holds where `vars`, less the last, are the arguments of the call, and `part` holds with the last as its value.
    pub fn solved_for(&self, part: &Term, call: &Term, vars: &[Var]) -> Term {
        let value = Term::Var(vars[vars.len() - 1]);
        let is_argument = |(argument, &var): (&Term, &Var)| argument.clone().apply(Op::Equal, Term::Var(var));
        let are_arguments = call.children().into_iter().zip(vars).map(is_argument).fold(true.into(), Term::and);
        self.in_a_case(are_arguments.and(part.mapped(&|term| (term == call).then(|| value.clone()))))
    }

    /// Puts a case in a frame's slots.
    pub fn fill(&self, value_of: &dyn Fn(Var) -> Value, slots: &mut [Value]) {
        fn build(partial: &Partial, value_of: &dyn Fn(Var) -> Value) -> Value {
            match partial {
                Partial::Known(value) => value.clone(),
                Partial::Int(Term::Var(var)) => value_of(*var),
                Partial::Sequence(_, items) => Value::tuple(items.iter().map(|item| build(item, value_of)).collect()),
                _ => Value::None,
            }
        }
        self.bound.iter().for_each(|(slot, partial)| slots[*slot] = build(partial, value_of));
    }
}

impl Term {
    pub fn has_endless_fold(&self) -> bool {
        self.any(&mut |term| matches!(term, Term::Fold(_, scope) if scope.0.iter().any(Step::is_endless)))
    }

    /// Holds where the loops' variables, which stay free, are one of their turns and this holds in it.
    pub fn in_a_turn_of(self, steps: &[Step]) -> Term {
        steps.iter().rev().fold(self, |inner, step| match step {
            Step::Range { var, first, last } => {
                let below = if *last == ENDLESS { true.into() } else { Term::Var(*var).at_most(last.clone()) };
                first.clone().at_most(Term::Var(*var)).and(below).and(inner)
            }
            Step::Among(var, items) => {
                let mut items = items.to_vec();
                items.sort_unstable();
                Term::In(Arc::new(Term::Var(*var)), items.into()).and(inner)
            }
            Step::If(condition) => condition.clone().and(inner),
            Step::Let(..) => Term::With(Arc::new((vec![step.clone()], inner))),
        })
    }
}
