//! Turns an equation for a Grundy value into an outcome, so that a modulus can split that value like any coordinate.
//!
//! By the Sprague–Grundy theorem, g has the value v just if g + Nim(v) is a P-position.

use std::sync::Arc;

use super::encoding::Encoding;
use super::problem::{Problem, Rewriting};
use crate::shape::{Callee, Interval, Move, Op, Step, Term};
use crate::theory::Outcome;

impl Problem {
    /// None unless the claims ask for the Grundy values of one rewritten game, and only in equations.
    pub fn with_nim_heap(&self) -> Option<Problem> {
        let [game] = &self.games[..] else { return None };
        game.is_plain().then_some(())?;
        let claims = Vec::from_iter(self.claims.iter().map(|claim| claim.mapped(&as_outcomes)));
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

fn as_outcomes(term: &Term) -> Term {
    term.mapped(&|part| {
        let Term::Apply(Op::Equal, pair) = part else { return None };
        [(&pair[0], &pair[1]), (&pair[1], &pair[0])].into_iter().find_map(|(call, value)| {
            let Term::Call(call) = call else { return None };
            let Callee::Rewritten { game, is_outcome: false } = call.0 else { return None };
            let cell = [std::slice::from_ref(value), &call.1].concat();
            let is_lost =
                Term::call(Callee::Rewritten { game, is_outcome: true }, cell).equals(Term::Const(Outcome::P as i64));
            Some(is_lost.only_if(Term::Const(0).at_most(value.clone())))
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
