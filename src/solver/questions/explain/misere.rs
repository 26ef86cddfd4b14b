//! Explains a misère outcome by the options' outcomes, since the nim-sum does not give it.

use super::lines::{MOST, and_more, pieces};
use crate::algorithms::search::Verdict;
use crate::base::{Fault, Result, words};
use crate::solver::answers::prospect;
use crate::solver::misere::{as_game, misere_form};
use crate::solver::positions::{is_impartial, options};
use crate::solver::questions::misere::genus_symbol;
use crate::solver::state::Solver;
use crate::theory::{Convention, Player};
use crate::value::{Game, Line, Value};

/// The canonical form is left out if it takes more.
const STEPS_FOR_A_FORM: u64 = 5_000_000;

pub fn explain_misere(solver: &mut Solver, g: &Game, lines: &mut Vec<Line>) -> Result<()> {
    lines.push(pieces!["Under misère play, a player who has no move wins."]);
    let is_impartial = is_impartial(g);
    for player in Player::BOTH.into_iter().take(if is_impartial { 1 } else { 2 }) {
        let who = if is_impartial { "The player to move".into() } else { format!("Going first, {player}") };
        let mut judged = vec![];
        for option in options(solver, g, player)? {
            judged.push((prospect(solver, &option, player.other(), None)?, option));
        }
        judged.sort_by_key(|(verdict, _)| *verdict);
        lines.push(pieces![format!(
            "{who} has {}{}",
            words::plural(judged.len(), "option"),
            if judged.is_empty() { "." } else { ":" }
        )]);
        for (verdict, option) in judged.iter().take(MOST) {
            let what =
                [", where the opponent loses", ", which is drawn", ", where the opponent wins"][*verdict as usize];
            lines.push(pieces!["  ", Value::from(option.clone()), what]);
        }
        and_more(lines, judged.len());
        lines.push(pieces![match (prospect(solver, g, player, None)?, judged.is_empty()) {
            (Verdict::Win, true) => "With no move, that player wins.",
            (Verdict::Win, false) => "So that player wins, by the first of these.",
            (Verdict::Draw, _) => "So that player can draw, but not win.",
            (Verdict::Loss, true) => "The rules declare that player the loser.",
            (Verdict::Loss, false) => "Every move lets the opponent win, so that player loses.",
        }]);
    }
    let trial = solver.budget.begin_trial(STEPS_FOR_A_FORM);
    let form = misere_form(solver, g, "explain").and_then(|form| Ok((form, as_game(solver, form)?)));
    solver.budget.end_trial(trial)?;
    match form {
        Ok((form, simplest)) => {
            let (genus, simplest) = (solver.misere.genus(form), Value::from(simplest.under(Convention::Misere)));
            let kind = if genus.is_tame {
                ". It is tame: it adds like a position of Nim."
            } else {
                ". It is wild: no position of Nim stands for it in sums."
            };
            lines.extend([
                pieces!["In every misère sum it plays as ", simplest, "."],
                pieces!["Its genus is ", genus_symbol(genus), kind],
            ]);
            Ok(())
        }
        Err(error) if error.ends_the_run() && error.fault != Fault::Allowance => Err(error),
        Err(_) => Ok(()),
    }
}
