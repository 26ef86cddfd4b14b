//! Explains a misère outcome by the options' outcomes, since the nim-sum does not give it.

use super::lines::{extra, step};
use super::results::explain_results;
use crate::base::Result;
use crate::solver::misere::{as_game, misere_form};
use crate::solver::questions::misere::genus_symbol;
use crate::solver::state::Solver;
use crate::theory::Convention;
use crate::value::{Game, Line, Value};

pub fn explain_misere(solver: &mut Solver, g: &Game, has_lines: bool, lines: &mut Vec<Line>) -> Result<()> {
    lines.push(step!["rule": "Under misère play, a player who has no move wins. The nim-sum does not decide it, so look at the options."]);
    explain_results(solver, g, has_lines, lines)?;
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
