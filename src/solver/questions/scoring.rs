//! What the questions make of scores.

use crate::algorithms::search::Verdict;
use crate::base::Result;
use crate::solver::answers::{lead, leads, prospect};
use crate::solver::positions::{Move, is_impartial};
use crate::solver::state::Solver;
use crate::theory::{Player, Points};
use crate::value::{Game, Value};

/// The mover's lead from now on, if this move is followed by best play.
pub fn lead_by(solver: &mut Solver, made: &Move, mover: Player) -> Result<Points> {
    lead(solver, &made.option, made.gain.next_mover(mover)).map(|rest| made.gain.lead(&rest))
}

/// Whether that lead is positive. After a move without points, the winner is enough to tell.
pub fn ends_ahead(solver: &mut Solver, made: &Move, mover: Player) -> Result<bool> {
    if made.gain.points == Points::ZERO && made.option.is_scoring() {
        return Ok(
            prospect(solver, &made.option, made.gain.next_mover(mover), None)?.before(made.gain.again) == Verdict::Win
        );
    }
    Ok(lead_by(solver, made, mover)? > Points::ZERO)
}

/// The starter's lead. Of a partizan game, or if `has_sides`, it is the pair of Left's leads when she starts and when Right does.
pub fn shown_score(solver: &mut Solver, game: &Game, has_sides: bool) -> Result<Value> {
    let [left, right] = leads(solver, game)?;
    Ok(match !has_sides && is_impartial(game) && left == right {
        true => left.into(),
        false => Value::tuple(vec![left.into(), right.for_left(Player::Right).into()]),
    })
}
