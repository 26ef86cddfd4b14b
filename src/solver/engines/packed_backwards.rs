//! Retrograde analysis on packed keys. Under a loop over positions it decides a whole box of them at once.

use super::backwards::decide;
use super::turns::Patience;
use crate::algorithms::search::{Attempt, Halt, Node, Retrograde, Verdict};
use crate::algorithms::table::Answers;
use crate::base;
use crate::interp::Constraints;
use crate::jit::View;
use crate::shape::Shape;
use crate::solver::native::tolerated;
use crate::solver::positions::{KeyNodes, NumberedKeys};
use crate::solver::request::{Answer, Request, Want};
use crate::solver::rulesets::Results;
use crate::solver::state::{Engine, Solver};
use crate::theory::Outcome;

/// A box pays once a question has come for this many of its new cells.
const CELLS_A_QUESTION: usize = 256;
const BYTES_A_CELL: usize = 64;
/// So many cells are decided together, which keeps the reversed moves in the cache.
const CELLS_A_ROUND: usize = 1 << 15;
/// Play from a box may reach this many times its positions.
const REACH: usize = 8;

#[derive(Default)]
pub struct PackedBackwards {
    numbered: NumberedKeys,
    analysis: Retrograde,
    answers: Option<Answers>,
    /// Those since the box was last filled.
    questions: usize,
    patience: Patience,
    /// Why it has declined for good.
    refusal: Option<&'static str>,
}

impl Results for PackedBackwards {
    fn known(&self, want: Want, cell: &[i64]) -> Option<u64> {
        want.among(&self.answers)?.get(cell).map(u64::from)
    }

    fn view(&self, want: Want) -> Option<View<'_>> {
        want.among(&self.answers).map(Answers::view)
    }

    fn bytes(&self) -> usize {
        self.numbered.bytes() + self.analysis.bytes() + self.answers.as_ref().map_or(0, |answers| answers.cells.bytes())
    }

    fn work(&self) -> Option<(String, usize)> {
        let boxes = if self.answers.is_some() { ", box by box" } else { "" };
        (self.numbered.len() > 0)
            .then(|| (format!("retrograde analysis on packed keys with native moves{boxes}"), self.numbered.len()))
    }
}

impl Engine for PackedBackwards {
    fn solve(&mut self, solver: &mut Solver, request: &Request, _: &Shape) -> Attempt<Answer> {
        if let Some(reason) = self.refusal {
            return Err(Halt::Declined(reason));
        } else if let Some(reply) = self.patience.wait(solver, request) {
            return reply;
        }
        let reply = self.fill_box(solver, request).and_then(|()| {
            let mut graph = KeyNodes::new(solver, request, &mut self.numbered);
            let root = graph.node(&request.position().coords)?;
            decide(&mut self.analysis, &mut graph, root, request)
        });
        if let Err(Halt::Declined(reason)) = reply {
            *self = PackedBackwards { refusal: Some(reason), ..PackedBackwards::default() };
        }
        reply
    }
}

impl PackedBackwards {
    /// The sides of a larger box round the position, if it is time for one.
    fn next_box(&mut self, solver: &mut Solver, request: &Request) -> Option<Vec<usize>> {
        let position = request.position();
        let cell = position.cell().filter(|_| {
            position.ruleset.rules().has_only_naturals() && request.limit.is_none_or(|limit| limit == usize::MAX)
        })?;
        let old = self.answers.as_ref().map(|old| (&old.layout, old.cells.len()));
        let hints = &solver.entry(&position.ruleset.under(request.game.convention())).hints;
        let side = |axis: usize| {
            let (needed, hint) = (base::index(cell[axis]) + 1, hints[axis].map_or(usize::MAX, |bound| bound + 1));
            let old = old
                .map_or(0, |(layout, length)| if axis == 0 { length / layout.strides[0] } else { layout.sides[axis] });
            if needed <= old { old } else { needed.saturating_mul(if axis == 0 { 4 } else { 2 }).min(hint).max(needed) }
        };
        let sides: Vec<usize> = (0..cell.len()).map(side).collect();
        let more = sides.iter().try_fold(1usize, |count, &side| count.checked_mul(side))?
            - old.map_or(0, |(_, length)| length);
        self.questions += 1;
        let is_due = more > 0 && (more / CELLS_A_QUESTION).max(solver.budget.threshold(8)) <= self.questions;
        (is_due && solver.budget.has_room(more * BYTES_A_CELL)).then_some(sides)
    }

    fn fill_box(&mut self, solver: &mut Solver, request: &Request) -> Attempt<()> {
        let (ruleset, is_exact) = (&request.position().ruleset, request.want == Want::Remoteness);
        let Some(sides) = self.next_box(solver, request) else { return Ok(()) };
        let Some(mut answers) = Answers::new(&sides, !is_exact) else { return Ok(()) };
        let (count, mut constraints) = (sides.iter().product::<usize>(), Constraints::of(ruleset));
        answers.cells.resize(count);
        let (mut graph, mut cell) = (KeyNodes::new(solver, request, &mut self.numbered), vec![0; sides.len()]);
        graph.node(&ruleset.coords_at(&sides.iter().map(|&side| side as i64 - 1).collect::<Vec<_>>()))?;
        for start in (0..count).step_by(CELLS_A_ROUND) {
            let mut roots: Vec<(usize, Node)> = vec![];
            for index in start..count.min(start + CELLS_A_ROUND) {
                if let Some(known) = self.answers.as_ref().and_then(|old| old.get(&cell)) {
                    answers.set(index, known);
                } else if !ruleset.rules().has_constraints()
                    || tolerated(constraints.admit(graph.solver(), &ruleset.coords_at(&cell)))? == Some(true)
                {
                    roots.push((index, graph.node_at(&cell)?));
                }
                advance(&mut cell, &sides);
            }
            let is_whole =
                self.analysis.decide_all(&mut graph, roots.iter().map(|root| root.1), is_exact, REACH * count)?;
            for (index, root) in roots {
                match self.analysis.found(root, is_exact) {
                    Some((verdict, _)) if !is_exact => {
                        answers.set(index, [Outcome::P, Outcome::D, Outcome::N][verdict as usize] as u32)
                    }
                    Some((Verdict::Win | Verdict::Loss, moves)) => answers.set(index, moves),
                    _ => {}
                }
            }
            if !is_whole {
                break;
            }
        }
        (self.answers, self.questions) = (Some(answers), 0);
        Ok(())
    }
}

/// The next cell of a box, in lexicographic order.
fn advance(cell: &mut [i64], sides: &[usize]) {
    for (coord, &side) in cell.iter_mut().zip(sides).rev() {
        *coord += 1;
        if *coord < side as i64 {
            return;
        }
        *coord = 0;
    }
}
