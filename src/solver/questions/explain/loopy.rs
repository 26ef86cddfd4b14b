//! Explains a loopy game by its sides, and a comparison by theirs.

use std::cmp::Ordering;

use super::lines::{MOST, and_more, step};
use crate::base::Result;
use crate::solver::answers::{in_words, prospects};
use crate::solver::sides::sides;
use crate::solver::state::Solver;
use crate::theory::{Player, Sides};
use crate::value::{Game, Line, Value};

fn value(solver: &mut Solver, sides: Sides) -> Value {
    solver.forms.export_sides(sides).into()
}

pub fn explain_loopy(solver: &mut Solver, g: &Game, lines: &mut Vec<Line>) -> Result<()> {
    lines.push(step!["loopy": "Play in ", ("game", g), " can go on for ever, which is a draw. So it is valued twice."]);
    for term in g.terms().iter().take(MOST).filter(|_| g.terms().len() > 1) {
        let part = Game::sum([term.clone()]);
        lines.push(step!["part": "  ", ("game", &part), " = ", ("value", sides(solver, &part).map(|sides| value(solver, sides))?)]);
    }
    and_more(lines, g.terms().len());
    let whole = sides(solver, g)?;
    for (winner, name) in [(Player::Left, "onside"), (Player::Right, "offside")] {
        let lead = format!("If endless play counted for {winner}, ");
        lines.push(match whole.side(winner) {
            Some(side) => step!["side": lead, "it would equal ", ("value", value(solver, side)), ": that is its ", ("side", name), "."],
            None => step!["side": lead, "it would equal no stopper that could be found as its ", ("side", name), "."],
        });
    }
    if whole.is_stopper() == Some(true) {
        lines.push(
            step!["value": "The sides are equal, so it equals the stopper ", ("value", value(solver, whole)), "."],
        );
    }
    let starts = in_words(prospects(solver, g, None)?);
    lines.push(
        step!["outcome": format!("A player wins by winning both sides, and draws by winning only one. So {starts}.")],
    );
    Ok(())
}

pub fn relation(order: Option<Ordering>) -> (&'static str, &'static str) {
    ("relation", order.map_or("is confused with", |order| ["<", "=", ">"][(order as isize + 1) as usize]))
}

pub fn explain_loopy_order(solver: &mut Solver, g: &Game, h: &Game, lines: &mut Vec<Line>) -> Result<()> {
    let (a, b) = (sides(solver, g)?, sides(solver, h)?);
    lines.push(step!["rule": "One loopy game is at least another if both its onside and its offside are."]);
    for (winner, name) in [(Player::Left, "  onsides: "), (Player::Right, "  offsides: ")] {
        if let Some((a, b)) = a.side(winner).zip(b.side(winner)) {
            lines.push(step!["sides": name, value(solver, a), " ", relation(solver.forms.order_of(a, b, &solver.budget)?), " ", value(solver, b)]);
        }
    }
    lines.push(step!["order": "So ", g, " ", relation(solver.forms.order_of(a, b, &solver.budget)?), " ", h, "."]);
    Ok(())
}
