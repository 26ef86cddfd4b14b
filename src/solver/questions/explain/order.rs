//! Explains how two games compare, by play in their difference.

use super::lines::{MOST, ONE, and_more, step};
use super::loopy::relation;
use crate::base::{Flow, Result};
use crate::solver::answers::is_as_good;
use crate::solver::positions::{each_option, options};
use crate::solver::questions::winning::winning_moves;
use crate::solver::sides::{form, order};
use crate::solver::state::Solver;
use crate::theory::{Form, Player};
use crate::value::{Game, Line};

pub fn explain_order(solver: &mut Solver, g: &Game, h: &Game, lines: &mut Vec<Line>) -> Result<()> {
    let difference = g.clone().plus(&h.negated());
    lines.push(
        step!["difference": "To compare ", g, " with ", h, ", play their difference, ", ("game", &difference), "."],
    );
    for starter in Player::BOTH {
        let second = starter.other();
        if let Some(best) = winning_moves(solver, &difference, starter, ONE)?.moves.pop() {
            lines.push(step!["winning move": format!("{second} loses going second: "), starter, " wins by moving to ", ("to", best), "."]);
            continue;
        }
        let options = options(solver, &difference, starter)?;
        let how = if options.is_empty() { format!(" {starter} has no move.") } else { String::new() };
        lines.push(step!["wins second": second, format!(" wins going second:{how}")]);
        for option in options.iter().take(MOST) {
            let reply = first_reply(solver, option, second)?;
            lines.push(step!["reply": format!("  if {starter} moves to "), ("after", option), ", ", second, " replies with ", ("to", &reply)]);
        }
        and_more(lines, options.len());
    }
    lines.push(step!["order": "So ", g, " ", relation(order(solver, g, h)?), " ", h, "."]);
    Ok(())
}

/// A winning move of a player who has one, as the sum that it leaves rather than its value.
fn first_reply(solver: &mut Solver, game: &Game, player: Player) -> Result<Game> {
    let mut reply = None;
    for (index, term) in game.terms().iter().enumerate() {
        let flow = each_option(solver, term, player, &mut |solver, option, _| {
            let form = form(solver, reply.insert(game.replacing(index, &option)))?;
            is_as_good(solver, player, form, Form::ZERO).map(Flow::stop_if)
        })?;
        if flow == Flow::Stop {
            break;
        }
    }
    Ok(reply.expect("a player who wins moving first has a move"))
}
