//! A `prove` statement as terms.

use std::sync::Arc;

use super::partial::{OUT_OF_REACH, Partial};
use super::rules::{Part, part};
use super::specialise::{Scope, Specialiser};
use super::term::{ENDLESS, Op, Step, Term, Var};
use crate::base::Result;
use crate::interp::Host;
use crate::ir::{self, Expr, Slot};
use crate::value::{Linked, Value};

const UNROLL: usize = 64;

/// One nest that unrolling leaves of a claim's clauses.
pub struct Claim {
    steps: Vec<Step>,
    pub holds: Term,
    /// The variables from here on are unused.
    pub free: Var,
    bound: Vec<(Slot, Partial)>,
}

impl Claim {
    pub fn all(host: &mut dyn Host, owner: &Linked, steps: &[ir::Step], claim: &Expr) -> Result<Part<Vec<Claim>>> {
        let mut claims = vec![];
        let done =
            Specialiser::new(host, UNROLL).nest(&mut Scope::new(owner), steps, vec![], &mut |this, scope, path| {
                let loops = steps.iter().filter(|step| !matches!(step, ir::Step::With(..))).flat_map(ir::Step::binds);
                let (holds, bound) =
                    (this.bool(scope, claim)?, loops.map(|slot| (slot, scope.slots[slot].clone())).collect());
                claims.push(Claim { steps: path, holds, free: this.vars.len(), bound });
                let is_natural = claims[claims.len() - 1].variables(false).iter().all(|&var| this.vars[var].low >= 0);
                if is_natural { Ok(()) } else { Err(OUT_OF_REACH) }
            });
        part(done.map(|()| claims), claim.span)
    }

    /// The variables of its loops, or only of those without end.
    pub fn variables(&self, only_endless: bool) -> Vec<Var> {
        let variable = |step: &Step| match step {
            Step::Range { var, last, .. } if !only_endless || *last == ENDLESS => Some(*var),
            Step::Among(var, _) if !only_endless => Some(*var),
            _ => None,
        };
        self.steps.iter().filter_map(variable).collect()
    }

    /// Holds where the loops' variables are a case, and `heart` holds in it.
    pub fn in_a_case(&self, heart: Term) -> Term {
        self.steps.iter().rev().fold(heart, |inner, step| match step {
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
        let arguments = call
            .children()
            .into_iter()
            .zip(vars)
            .map(|(argument, &var)| argument.clone().apply(Op::Equal, Term::Var(var)));
        self.in_a_case(
            arguments.fold(Term::from(true), Term::and).and(part.mapped(&|term| (term == call).then(|| value.clone()))),
        )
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
