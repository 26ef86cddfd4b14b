//! Explains a game that has no value by the result of each option, and by the best line of play.

use std::cmp::Reverse;

use super::lines::{MOST, and_more, has_options, pieces, step};
use crate::algorithms::search::{Halt, Verdict};
use crate::base::{Fault, Result};
use crate::solver::answers::{decided, lead, plays_impartially, prospect};
use crate::solver::native::tolerated;
use crate::solver::positions::{Move, distinct_moves};
use crate::solver::questions::best::best_line;
use crate::solver::questions::scoring::lead_by;
use crate::solver::state::Solver;
use crate::theory::Player;
use crate::value::{Game, Line, Piece, Value};

/// An option's result, its length or the best line is left out if it takes more.
const STEPS_FOR_A_RESULT: u64 = 200_000_000;
const STEPS_FOR_A_LENGTH: u64 = 10_000_000;
const LONGEST_LINE: usize = 50;

/// Each player who may start, unless it does not matter which does.
fn starters(solver: &mut Solver, g: &Game) -> Result<impl Iterator<Item = (Player, Line)> + use<>> {
    let is_impartial = plays_impartially(solver, g)?;
    Ok(Player::BOTH.into_iter().take(if is_impartial { 1 } else { 2 }).map(move |player| match is_impartial {
        true => (player, step!["options": "The player to move"]),
        false => (player, step!["options": "Going first, ", player]),
    }))
}

/// None if it takes more steps, or more positions than the limit.
fn if_in_reach<T>(
    solver: &mut Solver,
    steps: u64,
    mut work: impl FnMut(&mut Solver) -> Result<T>,
) -> Result<Option<T>> {
    match solver.within_half_the_memory(steps, |solver| Ok(work(solver)?)) {
        Some(Err(Halt::Error(error))) if error.fault != Fault::Size => Err(error),
        found => Ok(found.and_then(std::result::Result::ok)),
    }
}

/// `has_lines` adds how long each option lasts, and the best line.
pub fn explain_results(solver: &mut Solver, g: &Game, has_lines: bool, lines: &mut Vec<Line>) -> Result<()> {
    for (player, who) in starters(solver, g)? {
        let (own, mut judged) = (prospect(solver, g, player, None)?, vec![]);
        for made in distinct_moves(solver, g, player)? {
            let next = made.gain.next_mover(player);
            let verdict = if_in_reach(solver, STEPS_FOR_A_RESULT, |solver| prospect(solver, &made.option, next, None))?;
            let length = match verdict.filter(|&verdict| has_lines && verdict != Verdict::Draw) {
                Some(_) => {
                    if_in_reach(solver, STEPS_FOR_A_LENGTH, |solver| decided(solver, &made.option, next, (None, None)))?
                }
                None => None,
            };
            judged.push((
                verdict.map(|verdict| verdict.before(made.gain.again)),
                length.flatten().map(|(_, moves)| moves),
                made,
            ));
        }
        judged.sort_by_key(|(verdict, moves, _)| {
            (
                Reverse(*verdict),
                moves.map_or(
                    i64::MAX,
                    |moves| if *verdict == Some(Verdict::Win) { moves.into() } else { -i64::from(moves) },
                ),
            )
        });
        lines.push([who, has_options(judged.len())].concat());
        lines.extend(judged.iter().take(MOST).map(|(verdict, moves, made)| result_of(made, *verdict, *moves)));
        and_more(lines, judged.len());
        lines.push(step!["outcome": match (own, judged.is_empty()) {
            (Verdict::Win, true) if g.is_misere() => "With no move, that player wins.",
            (Verdict::Win, true) => "The rules declare that player the winner.",
            (Verdict::Win, false) if judged[0].0 == Some(Verdict::Win) => "So that player wins, by the first of these.",
            (Verdict::Win, false) => "That player wins.",
            (Verdict::Draw, true) => "The rules declare a draw.",
            (Verdict::Draw, false) => "So that player can draw, but not win.",
            (Verdict::Loss, true) if g.is_misere() => "The rules declare that player the loser.",
            (Verdict::Loss, true) => "Play has ended, and that player has lost.",
            (Verdict::Loss, false) => "Every move lets the opponent win, so that player loses.",
        }]);
        if has_lines && !judged.is_empty() {
            explain_line(solver, g, player, lines)?;
        }
    }
    Ok(())
}

/// The verdict is for the player who makes the move.
fn result_of(made: &Move, verdict: Option<Verdict>, moves: Option<u32>) -> Line {
    let mut line = step!["option": "  ", ("game", Value::from(made.option.clone()))];
    let word = |verdict: Verdict| ["loses", "draws", "wins"][verdict as usize];
    line.extend(match verdict {
        None => pieces![", whose result was not found"],
        Some(verdict) if made.gain.again => pieces![", where that player moves again, and ", ("mover", word(verdict))],
        Some(verdict) => pieces![", where the opponent ", ("opponent", word(verdict.opposite()))],
    });
    line.extend(match moves {
        Some(0) => pieces![" at once"],
        Some(moves) => pieces![" in ", ("moves", Value::from(moves)), if moves == 1 { " move" } else { " moves" }],
        None => vec![],
    });
    line
}

pub fn explain_score(solver: &mut Solver, g: &Game, lines: &mut Vec<Line>) -> Result<()> {
    lines.push(step!["rule": "Each player wants the greatest lead. A move is worth its points, less the lead that the opponent then gains."]);
    for (player, who) in starters(solver, g)? {
        let mut judged = vec![];
        for made in distinct_moves(solver, g, player)? {
            judged.push((tolerated(lead_by(solver, &made, player))?, made));
        }
        judged.sort_by(|a, b| b.0.cmp(&a.0));
        lines.push([who, has_options(judged.len())].concat());
        for (total, Move { option, gain, .. }) in judged.iter().take(MOST) {
            let mut line = step!["option": "  ", ("game", Value::from(option.clone())), " scores ", ("points", Value::from(gain.points.clone()))];
            let next = if gain.again { "; that player moves again and gains " } else { "; the opponent then gains " };
            line.extend(total.as_ref().map_or(pieces![", and leads to no score"], |total| {
                let more = total + &-&gain.points;
                let rest = Value::from(if gain.again { more } else { -&more });
                pieces![next, ("rest", rest), ", so it is worth ", ("lead", Value::from(total.clone()))]
            }));
            lines.push(line);
        }
        and_more(lines, judged.len());
        let best = lead(solver, g, player)?;
        let how = if judged.is_empty() {
            "Play stops here. With the final points, that player's lead is "
        } else {
            "So that player's lead is "
        };
        let result = [": a loss.", ": a tie.", ": a win."][Verdict::of_lead(&best) as usize];
        lines.push(step!["score": how, ("lead", Value::from(best)), result]);
        if !judged.is_empty() {
            explain_line(solver, g, player, lines)?;
        }
    }
    Ok(())
}

pub fn explain_line(solver: &mut Solver, g: &Game, starter: Player, lines: &mut Vec<Line>) -> Result<()> {
    let Some(line) = if_in_reach(solver, STEPS_FOR_A_RESULT, |solver| best_line(solver, g, starter, LONGEST_LINE + 1))?
    else {
        lines.push(step!["line": "The best line would take long to find; `best_line` looks for it."]);
        return Ok(());
    };
    lines.push(step!["line": "The best line:"]);
    let is_impartial = plays_impartially(solver, g)?;
    for ((player, made), number) in line.iter().take(LONGEST_LINE).zip(1u32..) {
        let who = if is_impartial {
            Piece::from(("player", if *player == starter { "first" } else { "second" }))
        } else {
            (*player).into()
        };
        let gain = made.gain.spelled().map_or(String::new(), |gain| format!(" ({gain})"));
        let (number, to) = (("number", Value::from(number)), ("to", Value::from(made.option.clone())));
        lines.push(step!["move": "  ", number, ". ", who, if is_impartial { " player: " } else { ": " }, to, gain]);
    }
    if line.len() > LONGEST_LINE {
        lines.push(step!["more": "  and so on; `best_line` gives all of it"]);
    } else if let Some((player, last)) = line.last()
        && !distinct_moves(solver, &last.option, last.gain.next_mover(*player))?.is_empty()
    {
        lines.push(step!["cycle": "  and play has come round"]);
    }
    Ok(())
}
