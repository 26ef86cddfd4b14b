//! A `prove` statement as terms.

use std::sync::Arc;

use super::powers::over_powers;
use super::term::{Callee, ENDLESS, Op, Step, Term, Var};
use crate::base::Name;
use crate::ir::Slot;
use crate::value::Value;

/// What a loop of a claim gives a name.
#[derive(Clone)]
pub enum Binding {
    Known(Value),
    Var(Var),
    /// An item of a written list or set.
    Number(Term),
    Tuple(Vec<Binding>),
}

impl Binding {
    fn value(&self, value_of: &dyn Fn(Var) -> Value) -> Value {
        match self {
            Binding::Known(value) => value.clone(),
            Binding::Var(var) => value_of(*var),
            Binding::Number(term) => {
                let known = |part: &Term| {
                    if let Term::Var(var) = part { value_of(*var).small().map(Term::Const) } else { None }
                };
                if let Term::Const(number) = term.mapped(&known) { Value::Int(number) } else { Value::None }
            }
            Binding::Tuple(parts) => Value::tuple(parts.iter().map(|part| part.value(value_of)).collect()),
        }
    }
}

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
    pub bound: Vec<(Slot, Binding)>,
}

impl Claim {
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

    /// With `map` of each of its terms.
    pub fn mapped(&self, map: &dyn Fn(&Term) -> Term) -> Claim {
        Claim {
            steps: self.steps.iter().map(|step| step.mapped(map)).collect(),
            holds: map(&self.holds),
            ..self.clone()
        }
    }

    /// With only the clauses before the first that may fail.
    pub fn before_failure(&self) -> Claim {
        let steps = self.steps.iter().flat_map(Step::conjuncts);
        Claim {
            steps: steps.take_while(|step| !step.terms().into_iter().any(Term::may_fail)).collect(),
            ..self.clone()
        }
    }

    /// Those of its clauses, then the claim.
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.steps.iter().flat_map(Step::terms).chain([&self.holds])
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
        self.bound.iter().for_each(|(slot, binding)| slots[*slot] = binding.value(value_of));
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
