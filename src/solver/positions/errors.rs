//! Why a search gave no answer, in the user's words.

use super::nodes::{endings_of, game_of};
use super::staying::staying_rule;
use crate::algorithms::search::{Halt, Node};
use crate::base::{Error, words};
use crate::ir::Ending;
use crate::solver::state::Solver;

pub fn search_error(solver: &mut Solver, halt: Halt) -> Error {
    match halt {
        Halt::Error(error) => error,
        Halt::Cycle(nodes) if nodes.is_empty() => Error::new("this question needs a short game, and this one is loopy"),
        Halt::Cycle(nodes) => {
            let error =
                Error::new("this question has no answer here: the moves have a cycle, so play can go on for ever");
            with_cycle(solver, error, &nodes)
                .hint("a game with a cycle has an `outcome`, `winning_moves` and a loopy `value`; is a guard missing?")
        }
        Halt::Circular(node) => {
            Error::new(format!("the answer for {} depends on itself", game_of(solver, node).brief()))
                .hint("a rule may ask only about positions whose play does not need that rule's answer")
        }
        Halt::Declared(node) if game_of(solver, node).has_gains() => {
            let game = game_of(solver, node).brief();
            Error::new(format!("this game has no value: the rules of {game} let a player move `again`"))
                .hint("ask for its `outcome`, `winning_moves`, `remoteness` or `best_line`")
        }
        Halt::Declared(node) => {
            let parts = solver.store.parts(node).into_iter();
            let mut endings = parts.flat_map(|part| endings_of(solver, part).unwrap_or_default()).flatten();
            let what = match endings.next() {
                Some(Ending::Draw) => "a draw",
                Some(Ending::Lose) => "a loss",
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

/// Shows the cycle, and the rule that makes it if that moves a position to itself.
pub fn with_cycle(solver: &mut Solver, error: Error, cycle: &[Node]) -> Error {
    let mut shown: Vec<String> = cycle.iter().take(6).map(|&node| game_of(solver, node).brief()).collect();
    shown.extend((cycle.len() > 6).then(|| format!("({} more)", words::grouped(cycle.len() as u64 - 6))));
    let error = error.note(format!("{} -> {}", shown.join(" -> "), shown[0]));
    let game = game_of(solver, cycle[0]);
    match cycle.iter().all(|&node| node == cycle[0]).then(|| staying_rule(solver, &game)) {
        Some(Ok(Some(rule))) => error.note(rule),
        _ => error,
    }
}
