//! Turns an equation for a Grundy value into an outcome, so that a modulus can split that value like any coordinate.
//!
//! By the Sprague–Grundy theorem, g has the value v just if g + Nim(v) is a P-position.

use std::sync::Arc;

use super::encoding::Encoding;
use super::problem::{Problem, Rewriting};
use crate::interp::Host;
use crate::prove::obstacle::{Proof, attempted};
use crate::shape::{Callee, Claim, Interval, Move, Op, Step, Term, Var};
use crate::theory::Outcome;

impl Problem {
    /// The claims about the sum of a game and a Nim heap, as claims about one game. None if they have no such sum.
    pub fn of_sum_with_nim(host: &mut dyn Host, claims: &[Claim]) -> Proof<Option<Problem>> {
        let mut heaps = vec![];
        for (callee, _) in claims.iter().flat_map(Claim::calls) {
            if let Callee::Grundy(ruleset) = &callee
                && attempted(Encoding::of(host, ruleset))?.is_some_and(|game| game.is_plain() && game.rules.is_nim())
            {
                heaps.push(callee);
            }
        }
        if heaps.is_empty() {
            return Ok(None);
        }
        let with_sizes = |claim: &Claim| {
            let size = |part: &Term| match part {
                Term::Call(call) if heaps.contains(&call.0) => {
                    Some(call.1[0].clone().only_if(is_natural(&call.1[0], &claim.variables())))
                }
                _ => None,
            };
            claim.mapped(&|term| term.mapped(&size))
        };
        Ok(Problem::of(host, &Vec::from_iter(claims.iter().map(with_sizes)))?.with_nim_heap())
    }

    /// None unless the claims ask for the Grundy values of one rewritten game, and only in equations.
    pub fn with_nim_heap(&self) -> Option<Problem> {
        let [game] = &self.games[..] else { return None };
        game.is_plain().then_some(())?;
        let claims =
            Vec::from_iter(self.claims.iter().map(|claim| claim.mapped(&|term| as_outcomes(term, &claim.variables()))));
        let is_changed = |callee: &Callee, cell: &Term| {
            !matches!(callee, Callee::Rewritten { .. }) || cell.children().len() > game.rules.arity
        };
        claims.iter().flat_map(|claim| claim.calls()).all(|(callee, call)| is_changed(&callee, &call)).then(|| {
            Problem {
                claims,
                games: vec![Arc::new(beside_a_heap(game))],
                rewritings: [&self.rewritings[..], &[Rewriting::NimHeap]].concat(),
                is_partial: self.is_partial,
            }
        })
    }
}

/// That a number can be the size of a heap. The variables of the claim's loops are natural.
fn is_natural(number: &Term, loops: &[Var]) -> Term {
    match number {
        Term::Var(var) if loops.contains(var) => true.into(),
        _ => Term::Const(0).at_most(number.clone()),
    }
}

fn as_outcomes(term: &Term, loops: &[Var]) -> Term {
    term.mapped(&|part| {
        let Term::Apply(Op::Equal, pair) = part else { return None };
        [(&pair[0], &pair[1]), (&pair[1], &pair[0])].into_iter().find_map(|(call, value)| {
            let Term::Call(call) = call else { return None };
            let Callee::Rewritten { game, is_outcome: false } = call.0 else { return None };
            let cell = [std::slice::from_ref(value), &call.1].concat();
            let is_lost =
                Term::call(Callee::Rewritten { game, is_outcome: true }, cell).equals(Term::Const(Outcome::P as i64));
            Some(is_lost.only_if(is_natural(value, loops)))
        })
    })
}

/// The heap is the first entry of the cell.
fn beside_a_heap(game: &Encoding) -> Encoding {
    let heap = Term::Var(0);
    let keeping_heap = |one: &Move| {
        let mut one = one.renamed(&|var| var + 1);
        one.parts[0].insert(0, heap.clone());
        one
    };
    let mut rules = game.rules.changed(&keeping_heap, &|term| term.renumbered(1));
    rules.constraints.iter_mut().flat_map(|constraint| &mut constraint.clamps).for_each(|axis| *axis += 1);
    (rules.arity, rules.vars) =
        (rules.arity + 1, [&[Interval::NATURAL], &rules.vars[..], &[Interval::NATURAL]].concat());
    let smaller = rules.vars.len() - 1;
    rules.moves.push(Ok(vec![Move {
        steps: vec![Step::Range { var: smaller, first: Term::Const(0), last: heap.plus(-1) }],
        parts: vec![[smaller].into_iter().chain(1..rules.arity).map(Term::Var).collect()],
        is_built: false,
        again: None,
        listed: None,
    }]));
    Encoding {
        names: ["heap".into()].into_iter().chain(game.names.iter().cloned()).collect(),
        places: [&game.places[..], &[None]].concat(),
        invariant: game.invariant.renumbered(1),
        written: vec![],
        rules,
        ..game.clone()
    }
}
