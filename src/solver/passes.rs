//! Tells the user where a draw comes from a move of a position to itself.

use super::answers::{prospect, prospects};
use super::positions::{is_impartial, moves, staying_rule};
use super::state::Solver;
use crate::algorithms::search::{Attempt, Halt, Verdict};
use crate::base::{Result, Set};
use crate::theory::Player;
use crate::value::Game;

const STEPS: u64 = 3_000_000;
/// It looks at so many draws of one ruleset.
const MOST_TRIES: u8 = 3;

/// [`prospects`] for the user, who hears of a pass that makes a draw.
pub fn noted_prospects(solver: &mut Solver, game: &Game, limit: Option<usize>) -> Result<[Verdict; 2]> {
    let both = prospects(solver, game, limit)?;
    match Player::BOTH.into_iter().find(|&starter| both[starter as usize] == Verdict::Draw) {
        Some(starter) => note_a_pass(solver, game, starter).map(|()| both),
        None => Ok(both),
    }
}

/// The game is drawn when this player starts.
pub fn note_a_pass(solver: &mut Solver, game: &Game, starter: Player) -> Result<()> {
    let Some(first) = game.positions().next().filter(|_| solver.depth == 0 && !game.is_scoring()) else {
        return Ok(());
    };
    let tries = &mut solver.entry(&first.ruleset).search.draws_followed;
    if *tries == MOST_TRIES {
        return Ok(());
    }
    *tries += 1;
    match solver.within(STEPS, |solver| follow_the_draw(solver, (game.clone(), starter))) {
        Some(Ok(Some(rule))) => {
            solver.entry(&first.ruleset).search.draws_followed = MOST_TRIES;
            solver.notes.insert(format!("a draw comes from a pass: {rule}; is a guard missing?"));
        }
        Some(Err(Halt::Error(error))) if error.ends_the_run() => return Err(error),
        _ => {}
    }
    Ok(())
}

/// Plays moves that keep the draw, until one of them is a pass.
fn follow_the_draw(solver: &mut Solver, mut here: (Game, Player)) -> Attempt<Option<String>> {
    let mut seen = Set::default();
    'line: loop {
        let (game, mover) = here;
        let all = moves(solver, &game, mover)?;
        seen.insert((game.clone(), is_impartial(&game) || mover == Player::Left));
        let (passes, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|made| made.option == game);
        for made in passes.into_iter().chain(others) {
            let (next, is_pass) = (made.gain.next_mover(mover), made.option == game);
            if (is_pass || !seen.contains(&(made.option.clone(), is_impartial(&made.option) || next == Player::Left)))
                && prospect(solver, &made.option, next, None)? == Verdict::Draw
            {
                if is_pass {
                    return Ok(staying_rule(solver, &Game::sum([game.terms()[made.part].clone()]))?);
                }
                here = (made.option, next);
                continue 'line;
            }
        }
        return Ok(None);
    }
}
