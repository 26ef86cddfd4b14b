//! Retrograde analysis of positions with their movers. It takes what the other searches cannot: another move for the
//! same player, an ending that depends on who is to move, and the remoteness of a partizan game.

use super::backwards::decided;
use crate::algorithms::search::{Attempt, Halt, Refusal, Verdict};
use crate::shape::Shape;
use crate::solver::context::Context;
use crate::solver::engine::{Engine, only_if};
use crate::solver::positions::is_impartial;
use crate::solver::request::{Answer, Request, Want};
use crate::solver::slots::Results;
use crate::theory::Player;

/// Unless it is the last resort, it takes only the games whose own rules show that the others would decline.
#[derive(Default)]
pub struct Turns<const IS_LAST_RESORT: bool>;

impl<const IS_LAST_RESORT: bool> Results for Turns<IS_LAST_RESORT> {}

impl<const IS_LAST_RESORT: bool> Engine for Turns<IS_LAST_RESORT> {
    fn applies(request: &Request, _: &Shape) -> Result<(), Refusal> {
        let mut rules = request.game.positions().map(|its| its.ruleset.rules());
        only_if(IS_LAST_RESORT || rules.any(|rules| rules.has_again || rules.has_sided_endings))
    }

    fn step(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Option<Answer>> {
        let mut start = |starter| context.nodes().backwards_with_movers(request, starter).map(decided);
        let verdict = |found: Option<(Verdict, u32)>| found.map_or(Verdict::Draw, |(verdict, _)| verdict);
        Ok(Some(match request.want {
            Want::RemotenessFor(starter) => Answer::Decided(start(starter)?),
            Want::Winner(starter) if !is_impartial(request.game) => Answer::Starter(verdict(start(starter)?)),
            // Rules that are the same for both players may still move to a partizan game.
            Want::Remoteness => match [start(Player::Left)?, start(Player::Right)?] {
                [left, right] if left == right => Answer::Remoteness(left.map(|(_, moves)| moves)),
                _ => return Err(Halt::Partizan),
            },
            _ => Answer::Verdicts([verdict(start(Player::Left)?), verdict(start(Player::Right)?)]),
        }))
    }
}
