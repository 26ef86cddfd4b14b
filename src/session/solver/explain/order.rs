//! Explains how two games compare, by play in their difference.

use std::cmp::Ordering;

use super::{MOST, ONE, Solver, and_more};
use crate::base::{Flow, Result};
use crate::theory::{Form, Player};
use crate::value::{Game, Line, Piece};

impl Solver {
    pub(super) fn explain_order(&mut self, g: &Game, h: &Game, lines: &mut Vec<Line>) -> Result<()> {
        let difference = g.clone().plus(&h.negated());
        lines.push(line!["To compare ", g, " with ", h, ", play their difference, ", &difference, "."]);
        for starter in Player::BOTH {
            let second = starter.other();
            if let Some(best) = self.winning_moves(&difference, starter, ONE)?.moves.pop() {
                lines.push(line![format!("{second} loses going second: {starter} wins by moving to "), best, "."]);
                continue;
            }
            let options = self.options(&difference, starter)?;
            let how = if options.is_empty() { format!(" {starter} has no move.") } else { String::new() };
            lines.push(line![format!("{second} wins going second:{how}")]);
            for option in options.iter().take(MOST) {
                let reply = self.first_reply(option, second)?;
                lines.push(line![
                    format!("  if {starter} moves to "),
                    option,
                    format!(", {second} replies with "),
                    &reply
                ]);
            }
            and_more(lines, options.len());
        }
        let relation = match self.order(g, h)? {
            Some(Ordering::Equal) => " = ",
            Some(Ordering::Less) => " < ",
            Some(Ordering::Greater) => " > ",
            None => " is confused with ",
        };
        lines.push(line!["So ", g, relation, h, "."]);
        Ok(())
    }

    /// A winning move of a player who has one, as the sum that it leaves rather than its value.
    fn first_reply(&mut self, game: &Game, player: Player) -> Result<Game> {
        let mut reply = None;
        for (index, term) in game.terms().iter().enumerate() {
            let flow = self.each_option(term, player, &mut |this, option| {
                let form = this.form(reply.insert(game.replacing(index, &option)))?;
                this.is_as_good(player, form, Form::ZERO).map(Flow::stop_if)
            })?;
            if flow == Flow::Stop {
                break;
            }
        }
        Ok(reply.expect("a player who wins moving first has a move"))
    }
}
