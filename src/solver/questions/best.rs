//! The best moves, the best line of play, and the program's move in `play`.

use super::progress::quickest;
use super::scoring::lead_by;
use super::winning::{Extent, winning_moves};
use crate::algorithms::search::{Halt, Verdict};
use crate::base::{Result, Set};
use crate::solver::answers::{answer, decided, lead, prospect, verdict};
use crate::solver::native::tolerated;
use crate::solver::positions::{Move, distinct_moves, is_impartial};
use crate::solver::request::{Answer, DEFAULT_LIMIT, Want};
use crate::solver::state::Solver;
use crate::theory::{Player, Points};
use crate::value::Game;

/// In `play`, this many positions go into looking for the quickest win where play may go round.
const POSITIONS_FOR_HASTE: usize = 100_000;
/// So many steps go into the quickest win or the slowest loss where the rules declare a winner.
const STEPS_FOR_HASTE: u64 = 30_000_000;

/// What best play gives the player to move.
#[derive(Clone)]
enum Worth {
    Lead(Points),
    Draw,
    /// A win or a loss, after so many moves.
    Decided(Verdict, u32),
}

impl Worth {
    fn of(solver: &mut Solver, game: &Game, mover: Player) -> Result<Worth> {
        if game.is_scoring() {
            return lead(solver, game, mover).map(Worth::Lead);
        }
        Ok(decided(solver, game, mover, (None, None))?
            .map_or(Worth::Draw, |(verdict, moves)| Worth::Decided(verdict, moves)))
    }

    /// That of the option, if the move is a best one. No option needs to be followed further than the game lasts.
    fn after(&self, solver: &mut Solver, made: &Move, mover: Player) -> Result<Option<Worth>> {
        let (next, again) = (made.gain.next_mover(mover), made.gain.again);
        let mut within = |horizon| decided(solver, &made.option, next, (Some(horizon), None));
        Ok(match *self {
            Worth::Lead(ref best) => {
                Some(lead(solver, &made.option, next)?).filter(|rest| made.gain.lead(rest) == *best).map(Worth::Lead)
            }
            Worth::Draw => (prospect(solver, &made.option, next, None)? == Verdict::Draw).then_some(Worth::Draw),
            Worth::Decided(verdict, moves) => {
                let is_best = match verdict {
                    Verdict::Win => within(moves - 1)?.is_some_and(|(its, _)| its.before(again) == Verdict::Win),
                    _ => moves == 1 || within(moves - 2)?.is_none(),
                };
                is_best.then_some(Worth::Decided(verdict.before(again), moves - 1))
            }
        })
    }
}

/// In the order of the rules. One option may come twice, if the mover may or may not go on after it.
pub fn best_moves(solver: &mut Solver, game: &Game, mover: Player) -> Result<Vec<Move>> {
    // An only winning move is the quickest, and a Grundy value shows it long before the remoteness is known.
    if !game.has_gains() && matches!(answer(solver, Want::Winner(mover), game, None)?, Answer::Grundy(_)) {
        let winning = winning_moves(solver, game, mover, Extent { moves: 1, ..Extent::ALL })?;
        if let ([only], true) = (&winning.moves[..], winning.complete) {
            let (only, mut moves) = (only.as_two_player()?, distinct_moves(solver, game, mover)?);
            moves.retain(|made| made.option == only);
            if !moves.is_empty() {
                return Ok(moves);
            }
        }
    }
    let (worth, mut best) = (Worth::of(solver, game, mover)?, vec![]);
    for made in distinct_moves(solver, game, mover)? {
        if worth.after(solver, &made, mover)?.is_some() {
            best.push(made);
        }
    }
    Ok(best)
}

/// At most so many moves, each with its player. It stops where play ends, or after the first that leads back into the line.
pub fn best_line(solver: &mut Solver, game: &Game, starter: Player, most: usize) -> Result<Vec<(Player, Move)>> {
    let (mut worth, mut game, mut mover) = (Worth::of(solver, game, starter)?, game.clone(), starter);
    let (mut line, mut seen) = (vec![], Set::default());
    'line: while line.len() < most && seen.insert((game.clone(), (!is_impartial(&game)).then_some(mover))) {
        for made in distinct_moves(solver, &game, mover)? {
            if let Some(rest) = worth.after(solver, &made, mover)? {
                solver.budget.reserve::<(Player, Move)>(line.len())?;
                let player = mover;
                (worth, game, mover) = (rest, made.option.clone(), made.gain.next_mover(player));
                line.push((player, made));
                continue 'line;
            }
        }
        break;
    }
    Ok(line)
}

/// The index of a best move among all of them. A winning one makes progress, so the game ends even where it has cycles.
/// `has_recurred` tells that play has been here before, which shows a cycle however long it is.
pub fn best_move(
    solver: &mut Solver,
    game: &Game,
    player: Player,
    moves: &[Move],
    has_recurred: bool,
) -> Result<usize> {
    if game.is_scoring() {
        let leads = moves.iter().map(|made| lead_by(solver, made, player)).collect::<Result<Vec<_>>>()?;
        return Ok((0..moves.len()).rev().max_by_key(|&index| &leads[index]).unwrap_or(0));
    }
    if game.has_gains() || game.positions().any(|its| its.ruleset.rules().declares_a_result()) {
        match solver.within(STEPS_FOR_HASTE, |solver| Ok(best_line(solver, game, player, 1)?)) {
            Some(Ok(line))
                if let Some(index) =
                    line.first().and_then(|(_, best)| moves.iter().position(|made| made.is_like(best))) =>
            {
                return Ok(index);
            }
            Some(Err(Halt::Error(error))) if error.ends_the_run() => return Err(error),
            _ => {}
        }
    }
    let total = answer(solver, Want::Winner(player), game, None)?;
    let may_cycle = has_recurred || matches!(total, Answer::Verdict(_) | Answer::Verdicts(_));
    if may_cycle && verdict(solver, &total, player)? == Verdict::Win {
        let limit = if has_recurred { DEFAULT_LIMIT } else { POSITIONS_FOR_HASTE };
        if let Some(index) = tolerated(quickest(solver, game, player, moves, limit))?.flatten() {
            return Ok(index);
        }
    }
    let winning = winning_moves(solver, game, player, Extent { moves: 1, ..Extent::ALL })?.moves.pop();
    let winning = winning.map(|option| option.as_two_player()).transpose()?;
    let is_candidate = |made: &Move| winning.as_ref().is_none_or(|best| made.option == *best);
    let (is_among_them, mut best) = (moves.iter().any(is_candidate), None);
    for (index, made) in moves.iter().enumerate().filter(|(_, made)| !is_among_them || is_candidate(made)) {
        let verdict = prospect(solver, &made.option, made.gain.next_mover(player), None)?.before(made.gain.again);
        best = best.max(Some((verdict, std::cmp::Reverse(index))));
    }
    Ok(best.map_or(0, |(_, index)| index.0))
}
