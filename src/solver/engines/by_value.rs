//! A winner from the outcome, and an outcome from the canonical form. Of an impartial game: the canonical form from the
//! Grundy value, and one starter's remoteness from either's.

use crate::algorithms::search::{Attempt, Halt, Refusal, Verdict};
use crate::shape::Shape;
use crate::solver::context::Context;
use crate::solver::engine::{Engine, only_if};
use crate::solver::positions::is_impartial;
use crate::solver::request::{Answer, Request, Want};
use crate::solver::slots::Results;
use crate::theory::Player;

#[derive(Default)]
pub struct ByValue;

impl Results for ByValue {}

impl Engine for ByValue {
    fn applies(request: &Request, _: &Shape) -> Result<(), Refusal> {
        only_if(match request.want {
            Want::Form => request.rules().is_some_and(|rules| !rules.is_partizan),
            Want::Outcome => !request.game.is_misere(),
            // A line on a heap is about as long as its graph is large, and retrograde analysis would start anew at each move.
            Want::RemotenessFor(_)
                if request.horizon.is_some()
                    && request.rules().is_some_and(|its| its.is_heap_game() && its.declares_a_result()) =>
            {
                false
            }
            Want::RemotenessFor(_) => is_impartial(request.game) && !request.game.has_gains(),
            _ => true,
        })
    }

    fn step(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Option<Answer>> {
        let (want, limit) = match request.want {
            Want::Winner(_) => return context.request(Request { want: Want::Outcome, ..*request }).map(Some),
            Want::RemotenessFor(starter) => return decided(context, request, starter).map(Some),
            Want::Outcome => (Want::Form, None),
            _ => (Want::Grundy, request.limit),
        };
        match context.request(Request { want, limit, ..*request }) {
            Ok(Answer::Grundy(size)) => Ok(Some(Answer::Form(context.nimber(&size)?))),
            Err(Halt::Partizan) => Err(Refusal::Partizan.into()),
            Err(Halt::Declared(_)) if want == Want::Form => Err(Refusal::DeclaredEnding.into()),
            Err(Halt::Cycle(_)) if want == Want::Form => Err(Refusal::Cycle.into()),
            reply => reply.map(Some),
        }
    }
}

fn decided(context: &mut Context, request: &Request, starter: Player) -> Attempt<Answer> {
    let moves = match context.request(Request { want: Want::Remoteness, ..*request }) {
        Ok(Answer::Remoteness(Some(moves))) => moves,
        Ok(_) => return Ok(Answer::Decided(None)),
        Err(Halt::Partizan) => return Err(Refusal::Partizan.into()),
        Err(halt) => return Err(halt),
    };
    // Where the rules stay in their game and declare nothing, the last player to move wins under normal play.
    let mut is_plain = !request.game.is_misere();
    for position in request.game.positions() {
        is_plain &= position.ruleset.rules().endings.is_empty() && context.shape(&position.ruleset)?.stays_impartial();
    }
    let verdict = if is_plain {
        Verdict::Loss.before(moves % 2 == 0)
    } else {
        let answer = context.request(Request::new(Want::Winner(starter), request.game, request.limit))?;
        context.verdict(&answer, starter)?
    };
    Ok(Answer::Decided(Some((verdict, moves))))
}
