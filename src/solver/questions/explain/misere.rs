//! Explains a misère outcome by the options' outcomes, since the nim-sum does not give it.

use super::lines::{MOST, and_more, extra, has_options, step};
use crate::algorithms::search::Verdict;
use crate::base::Result;
use crate::solver::answers::prospect;
use crate::solver::misere::{as_game, misere_form};
use crate::solver::positions::{is_impartial, options};
use crate::solver::questions::misere::genus_symbol;
use crate::solver::state::Solver;
use crate::theory::{Convention, Player};
use crate::value::{Game, Line, Value};

pub fn explain_misere(solver: &mut Solver, g: &Game, lines: &mut Vec<Line>) -> Result<()> {
    lines.push(step!["rule": "Under misère play, a player who has no move wins. The nim-sum does not decide it, so look at the options."]);
    let is_impartial = is_impartial(g);
    for player in Player::BOTH.into_iter().take(if is_impartial { 1 } else { 2 }) {
        let who = if is_impartial {
            step!["options": "The player to move"]
        } else {
            step!["options": "Going first, ", player]
        };
        let mut judged = vec![];
        for option in options(solver, g, player)? {
            judged.push((prospect(solver, &option, player.other(), None)?, option));
        }
        judged.sort_by_key(|(verdict, _)| *verdict);
        lines.push([who, has_options(judged.len())].concat());
        for (verdict, option) in judged.iter().take(MOST) {
            let what = ["loses", "draws", "wins"][*verdict as usize];
            lines.push(step!["option": "  ", ("game", Value::from(option.clone())), ", where the opponent ", ("opponent", what)]);
        }
        and_more(lines, judged.len());
        lines.push(step!["outcome": match (prospect(solver, g, player, None)?, judged.is_empty()) {
            (Verdict::Win, true) => "With no move, that player wins.",
            (Verdict::Win, false) => "So that player wins, by the first of these.",
            (Verdict::Draw, _) => "So that player can draw, but not win.",
            (Verdict::Loss, true) => "The rules declare that player the loser.",
            (Verdict::Loss, false) => "Every move lets the opponent win, so that player loses.",
        }]);
    }
    extra(solver, lines, |solver| {
        let form = misere_form(solver, g, "explain")?;
        let (simplest, genus) =
            (Value::from(as_game(solver, form)?.under(Convention::Misere)), solver.misere.genus(form));
        let kind = if genus.is_tame {
            ". It is tame: it adds like a position of Nim."
        } else {
            ". It is wild: no position of Nim stands for it in sums."
        };
        Ok(vec![
            step!["value": "In every misère sum it plays as ", ("value", simplest), "."],
            step!["genus": "Its genus is ", genus_symbol(genus), kind],
        ])
    })
}
