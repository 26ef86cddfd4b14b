//! Games of `rewrite` rules, region by region.

use crate::algorithms::board::Boards;
use crate::algorithms::search::{Attempt, Halt, Refusal};
use crate::shape::Shape;
use crate::solver::context::Context;
use crate::solver::engine::{Engine, need, only_if};
use crate::solver::report::on_threads;
use crate::solver::request::{Answer, Request, Want};
use crate::solver::slots::Results;
use crate::value::Value;

#[derive(Default)]
pub struct Bitboards(Option<Boards>);

impl Results for Bitboards {
    fn bytes(&self) -> usize {
        self.0.as_ref().map_or(0, Boards::bytes)
    }

    fn work(&self) -> Option<(String, usize)> {
        let boards = self.0.as_ref()?;
        Some((format!("bitboards with regions and symmetries{}", on_threads(boards.threads())), boards.len()))
    }
}

impl Engine for Bitboards {
    fn applies(request: &Request, shape: &Shape) -> Result<(), Refusal> {
        only_if(request.position().ruleset.rules().has_board())?;
        need(matches!(shape, Shape::Rewrites(_)), Refusal::NotPatterns)
    }

    fn step(&mut self, context: &mut Context, request: &Request, shape: &Shape) -> Attempt<Option<Answer>> {
        let (Shape::Rewrites([left, right]), Value::Grid(grid)) = (shape, &request.position().coords[0]) else {
            return Err(Halt::Declined(Refusal::Unsuited));
        };
        self.0 = self.0.take().or_else(|| Boards::new(left, right));
        let boards = self.0.as_mut().ok_or(Refusal::TooManySymbols)?;
        let cells: Vec<char> = grid.cells().collect();
        let answer = match request.want {
            Want::Form => {
                let (forms, budget) = context.forms();
                boards.value(grid.columns, &cells, forms, budget)?.map(Answer::Form)
            }
            _ => boards
                .grundy(grid.columns, &cells, context.threads(), context.budget())?
                .map(|value| Answer::Grundy(value.into())),
        };
        Ok(Some(answer.ok_or(Refusal::CycleOrLongSide)?))
    }
}
