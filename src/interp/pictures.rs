//! Evaluates `picture`.

use super::Host;
use super::recursion::nested_rule;
use super::rule_frame::rule_frame;
use crate::base::{Error, Fault, Result};
use crate::ir::Player;
use crate::value::{Game, Picture, Position};

/// A picture of a large position could fill the memory before its pieces are counted.
const MOST_STEPS: u64 = 20_000_000;

/// None if its ruleset has no `picture`.
fn picture_of(host: &mut dyn Host, position: &Position) -> Result<Option<Picture>> {
    let Some(expr) = &position.ruleset.rules().picture else { return Ok(None) };
    let trial = host.budget().begin_trial(MOST_STEPS);
    let picture = nested_rule(&mut rule_frame(host, &position.ruleset, &position.coords, Player::Left), |frame| {
        let value = frame.eval(expr)?;
        Picture::of(&value).map_err(|error| frame.locate(error, expr))
    });
    host.budget().end_trial(trial)?;
    picture.map(Some).map_err(|error| match error.fault {
        Fault::Allowance => Error::too_large(format!("{} is too large to draw", position.brief())),
        _ => error.in_rule_at(|| position.brief()),
    })
}

/// That of a position, or of a sum whose parts all have one.
pub fn picture(host: &mut dyn Host, game: &Game) -> Result<Option<Picture>> {
    let mut parts = vec![];
    for term in game.terms() {
        let Some(part) = term.position().map(|position| picture_of(host, position)).transpose()?.flatten() else {
            return Ok(None);
        };
        parts.push(part);
    }
    Ok(Picture::side_by_side(parts))
}

/// The same where a picture is only an ornament, so that one which is too large is left out.
pub fn picture_if_small(host: &mut dyn Host, game: &Game) -> Result<Option<Picture>> {
    picture(host, game).or_else(|error| if error.fault == Fault::Size { Ok(None) } else { Err(error) })
}
