//! What the engines that search for the winner have in common.

use crate::algorithms::alpha_beta::Search;
use crate::algorithms::search::Attempt;
use crate::solver::context::Context;
use crate::solver::report::{Work, on_threads};
use crate::theory::{Canonical, Form};
use crate::value::{Game, Term};

/// From a turn of so many steps on, a search counts as long.
const LONG_TURN: u64 = 8_000_000;

/// How many threads join the present turn. A long search also claims the memory of idle engines.
pub fn prepare_turn(context: &mut Context) -> usize {
    let length = context.turn.length.unwrap_or(0);
    if length >= LONG_TURN {
        context.claim_memory();
    }
    if length >= context.budget().threshold(LONG_TURN) { context.turn.helpers } else { 0 }
}

/// For `--stats`. None if it has done nothing.
pub fn work(search: &Search, sought: &str, method: &str) -> Option<Work> {
    let method = format!("search for the {sought} {method}{}", on_threads(search.threads()));
    (search.positions() > 0).then(|| Work { method, positions: search.positions(), bytes: search.bytes() })
}

/// The terms of a sum whose canonical forms take more than their share of the turn, and the sum of the other forms.
pub fn with_values(context: &mut Context, game: &Game) -> Attempt<(Vec<Term>, Canonical)> {
    let (mut rest, mut total, mut left) = (vec![], Form::ZERO, context.turn.length.unwrap_or(0) * 3 / 4);
    for (done, term) in game.terms().iter().enumerate() {
        let (before, share) = (context.budget().steps(), left / (game.terms().len() - done) as u64);
        let add = |context: &mut Context| {
            let form = context.form(&Game::sum([term.clone()]))?;
            let (forms, budget) = context.forms();
            Ok(forms.add(total, form, budget)?)
        };
        // An eager run values only every other term, so that it reaches the search.
        let is_skipped = !game.is_sum() || (!context.budget().threshold(true) && done % 2 == 0);
        match (!is_skipped || term.position().is_none()).then(|| context.as_a_sideline(share, add)).flatten() {
            Some(sum) => total = sum?,
            None => rest.push(term.clone()),
        }
        left = left.saturating_sub(context.budget().steps() - before);
    }
    Ok((rest, context.forms().0.export(total)))
}
