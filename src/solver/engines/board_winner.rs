//! Who wins a partizan board of `rewrite` rules, or a sum of boards of one such game and of values.

use super::winner::{prepare_turn, work};
use crate::algorithms::board::{Board, BoardSearch};
use crate::algorithms::search::{Attempt, Halt, Refusal};
use crate::base::Map;
use crate::shape::Shape;
use crate::solver::context::Context;
use crate::solver::engine::{Engine, Schedule, only_if};
use crate::solver::request::{Answer, Request};
use crate::solver::slots::Results;
use crate::value::{Game, Position, Ruleset, Value};

/// The value of a board that falls apart may be quicker. For each step of that search this one gets so many.
const SHARE: f64 = 32.0;

/// None for a ruleset that it has given up.
#[derive(Default)]
pub struct BoardWinner(Map<Ruleset, Option<BoardSearch>>);

impl Results for BoardWinner {
    fn bytes(&self) -> usize {
        self.0.values().flatten().map(BoardSearch::bytes).sum()
    }
}

/// That of all the game's positions, if it is partizan and has a board.
fn ruleset(game: &Game) -> Result<&Ruleset, Refusal> {
    let ruleset = &game.positions().next().ok_or(Refusal::Unsuited)?.ruleset;
    let has_board = ruleset.rules().is_partizan && ruleset.rules().has_board();
    only_if(has_board && game.positions().all(|its| its.ruleset == *ruleset)).map(|()| ruleset)
}

impl Engine for BoardWinner {
    fn applies(request: &Request, _: &Shape) -> Result<(), Refusal> {
        let game = request.game;
        let has_each_board_once =
            game.counted_terms().all(|(term, copies)| copies.is_none() || term.position().is_none());
        only_if(request.limit.is_none() && !game.is_misere() && !game.has_loopy_form() && has_each_board_once)?;
        ruleset(game).map(drop)
    }

    fn schedule(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Schedule> {
        let ruleset = ruleset(request.game)?;
        let Shape::Rewrites([left, right]) = &*context.shape(ruleset)? else { return Err(Refusal::Unsuited.into()) };
        if let Some(wait) = Schedule::before_compiling(context, request) {
            return Ok(wait);
        }
        only_if(self.0.entry(ruleset.clone()).or_insert_with(|| BoardSearch::new(left, right)).is_some())?;
        Ok(Schedule::Alternate(SHARE))
    }

    fn step(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Option<Answer>> {
        let (ruleset, terms) = (ruleset(request.game)?, request.game.terms());
        let Some(Some(search)) = self.0.get_mut(ruleset) else { return Err(Refusal::Unsuited.into()) };
        let board = |position: &Position, is_negated| match &position.coords[0] {
            Value::Grid(grid) => Some(Board { columns: grid.columns, cells: grid.cells().collect(), is_negated }),
            _ => None,
        };
        let boards = terms.iter().filter_map(|term| board(term.position()?, term.negated)).collect();
        let value = context.form(&Game::sum(terms.iter().filter(|term| term.position().is_none()).cloned()))?;
        let (value, helpers) = (context.forms().0.export(value), prepare_turn(context));
        let verdict =
            search.verdict((boards, value, request.want.starter()), (helpers, context.threads()), context.budget());
        context.record(ruleset).sums = work(&search.search, "winner", "of sums of regions");
        if matches!(verdict, Err(Halt::Declined(Refusal::Cycle | Refusal::TooDeep))) {
            self.0.insert(ruleset.clone(), None);
        }
        Ok(Some(Answer::Starter(verdict?)))
    }
}
