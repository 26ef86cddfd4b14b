//! The program's move on a page, where nobody should wait long for it.

use std::time::Duration;

use crate::algorithms::search::{Halt, Verdict};
use crate::base::{Fault, Result};
use crate::session::play::Turn;
use crate::solver::{self, Move, Solver};
use crate::theory::{Player, Points};

/// No new attempt starts after this time. Each has twice the steps of the one before, and goes on from its tables.
const PATIENCE: Duration = Duration::from_millis(1200);
const FIRST_STEPS: u64 = 1 << 21;
const ATTEMPTS: u32 = 10;
const STEPS_FOR_A_GUESS: u64 = 3_000_000;

/// None if the work is out of reach.
pub fn promptly<T>(solver: &mut Solver, mut work: impl FnMut(&mut Solver) -> Result<T>) -> Result<Option<T>> {
    let start = solver.budget.now();
    for attempt in 0..ATTEMPTS {
        match solver.within_half_the_memory(FIRST_STEPS << attempt, |solver| Ok(work(solver)?)) {
            Some(Ok(found)) => return Ok(Some(found)),
            Some(Err(Halt::Error(error))) if !matches!(error.fault, Fault::Size | Fault::Resources) => {
                return Err(error);
            }
            None if solver.budget.now() < start + PATIENCE => {}
            _ => break,
        }
    }
    Ok(None)
}

/// How a move turns out for its player, if it ends the game.
fn ending(solver: &mut Solver, made: &Move, mover: Player, replies: &[Move]) -> Result<Option<Verdict>> {
    if !replies.is_empty() || made.option.is_scoring() {
        return Ok(None);
    }
    Ok(Some(solver::prospect(solver, &made.option, made.gain.next_mover(mover), None)?.before(made.gain.again)))
}

/// A plausible move. It wins at once, or else lets the other not do so, and gains the most points and the most moves.
pub fn guess(solver: &mut Solver, turn: &Turn) -> usize {
    let (mut ranked, mut best, mover) = (vec![], None, turn.mover);
    // What is found before the steps run out still counts.
    solver.within(STEPS_FOR_A_GUESS, |solver| {
        for (index, made) in turn.moves.iter().enumerate() {
            let replies = solver::moves(solver, &made.option, made.gain.next_mover(mover))?;
            let next_gain = replies.iter().map(|reply| &reply.gain.points).max().unwrap_or(&Points::ZERO);
            let room = solver::moves(solver, &made.option, mover)?.len() as i64 - replies.len() as i64;
            let room = if turn.game.is_misere() { -room } else { room };
            // Of equal moves it takes one from the middle of the list, which is often the middle of the board.
            let nearness = -(index.abs_diff(turn.moves.len() / 2) as i64);
            let verdict = ending(solver, made, mover, &replies)?.unwrap_or(Verdict::Draw);
            ranked.push(((verdict, made.gain.lead(next_gain), room, nearness), index, replies));
        }
        ranked.sort_by(|a, b| b.0.cmp(&a.0));
        'moves: for (_, index, replies) in &ranked {
            for reply in replies.iter().filter(|_| !turn.moves[*index].gain.again) {
                let answers = solver::moves(solver, &reply.option, reply.gain.next_mover(mover.other()))?;
                if ending(solver, reply, mover.other(), &answers)? == Some(Verdict::Win) {
                    continue 'moves;
                }
            }
            best = Some(*index);
            break;
        }
        Ok(())
    });
    best.or(ranked.iter().max_by(|a, b| a.0.cmp(&b.0)).map(|(_, index, _)| *index)).unwrap_or(0)
}
