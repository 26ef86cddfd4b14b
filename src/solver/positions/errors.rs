//! Why a search gave no answer, in the user's words.

use super::nodes::{ending_of, game_of};
use crate::algorithms::search::Halt;
use crate::base::{Error, words};
use crate::ir::Ending;
use crate::solver::state::Solver;

pub fn search_error(solver: &mut Solver, halt: Halt) -> Error {
    match halt {
        Halt::Error(error) => error,
        Halt::Cycle(nodes) if nodes.is_empty() => Error::new("this question needs a short game, and this one is loopy"),
        Halt::Cycle(nodes) => {
            let mut shown: Vec<String> = nodes.iter().take(6).map(|&node| game_of(solver, node).brief()).collect();
            shown.extend((nodes.len() > 6).then(|| format!("({} more)", words::grouped(nodes.len() as u64 - 6))));
            Error::new("this question has no answer here: the moves have a cycle, so play can go on for ever")
                .note(format!("{} -> {}", shown.join(" -> "), shown[0]))
                .hint("a game with a cycle has an `outcome`, `winning_moves` and a loopy `value`; is a guard missing?")
        }
        Halt::Circular(node) => {
            Error::new(format!("the answer for {} depends on itself", game_of(solver, node).brief()))
                .hint("a rule may ask only about positions whose play does not need that rule's answer")
        }
        Halt::Declared(node) => {
            let what = match ending_of(solver, node) {
                Ok(Some(Ending::Draw)) => "a draw",
                Ok(Some(Ending::Lose)) => "a loss",
                _ => "a win",
            };
            Error::new(format!("this game has no value: its rules declare {what} at {}", game_of(solver, node).brief()))
                .hint("ask for its `outcome`, `winning_moves` or `remoteness`")
        }
        Halt::Partizan => Error::new("this question needs an impartial game, and play reaches a partizan position"),
        Halt::Spent => Error::too_large("the limit on positions was reached"),
        Halt::Declined(_) => Error::new("no engine answers this question"),
    }
}
