//! Games of `rewrite` rules, region by region.

use crate::algorithms::board::Boards;
use crate::algorithms::search::{Attempt, Halt};
use crate::shape::Shape;
use crate::solver::report::on_threads;
use crate::solver::request::{Answer, Request, Want};
use crate::solver::rulesets::Results;
use crate::solver::state::{Engine, Solver};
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
    fn solve(&mut self, solver: &mut Solver, request: &Request, shape: &Shape) -> Attempt<Answer> {
        let (Shape::Rewrites([left, right]), Value::Grid(grid)) = (shape, &request.position().coords[0]) else {
            return Err(Halt::Declined(""));
        };
        self.0 = self.0.take().or_else(|| Boards::new(left, right));
        let boards = self.0.as_mut().ok_or(Halt::Declined("as the patterns have too many symbols, or none"))?;
        let cells: Vec<char> = grid.cells().collect();
        let answer = match request.want {
            Want::Form => boards.value(grid.columns, &cells, &mut solver.forms, &solver.budget)?.map(Answer::Form),
            _ => boards
                .grundy(grid.columns, &cells, &solver.threads, &solver.budget)?
                .map(|value| Answer::Grundy(value.into())),
        };
        answer.ok_or(Halt::Declined("as play has a cycle, or a side of the board is too long"))
    }
}
