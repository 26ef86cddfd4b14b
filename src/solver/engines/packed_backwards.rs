//! Retrograde analysis on packed keys. Under a loop over positions it decides a whole box of them at once.
//!
//! One analysis gives both outcomes and remoteness.

use super::backwards::answer;
use super::dense_backwards::DenseGraph;
use crate::algorithms::search::{Attempt, Node, Refusal, Retrograde};
use crate::algorithms::table::{Answers, Cell};
use crate::base;
use crate::interp::Constraints;
use crate::jit::View;
use crate::shape::Shape;
use crate::solver::context::Context;
use crate::solver::engine::{Engine, Schedule, only_if};
use crate::solver::native::tolerated;
use crate::solver::positions::NumberedKeys;
use crate::solver::request::{Answer, DEFAULT_LIMIT, Request, Want, limit_reached};
use crate::solver::slots::Results;

/// A box pays once a question has come for this many of its new cells.
const CELLS_A_QUESTION: usize = 256;
const BYTES_A_CELL: usize = 64;
/// So many cells are decided together, which keeps the reversed moves in the cache.
const CELLS_A_ROUND: usize = 1 << 15;
/// Play from a box may reach this many times its positions.
const REACH: usize = 8;
/// The whole graph is tried once the work so far has met this fraction of its keys, or of the cells of a loop's box.
const SHARE_BEFORE_DENSE: usize = 64;
const FIRST_PROBE: usize = 4096;

#[derive(Default)]
pub struct PackedBackwards {
    numbered: NumberedKeys,
    analysis: Retrograde,
    /// For outcomes and for remoteness.
    tables: [Table; 2],
    dense: Option<DenseGraph>,
    /// The most keys below a position, and the most cells of a box, for which a dense analysis has been tried.
    tried_keys: usize,
    tried_cells: usize,
}

/// The answers of one kind for a box, which loops read.
#[derive(Default)]
struct Table {
    answers: Option<Answers>,
    /// Whether they are those of the present dense analysis.
    is_dense: bool,
    /// Those since the box was last filled.
    questions: usize,
}

fn place_of(want: Want) -> usize {
    usize::from(want == Want::Remoteness)
}

impl Results for PackedBackwards {
    fn known(&self, want: Want, cell: &[i64]) -> Option<u64> {
        want.among(&self.tables[place_of(want)].answers)?.get(cell).map(u64::from)
    }

    fn view(&self, want: Want) -> Option<View<'_>> {
        want.among(&self.tables[place_of(want)].answers).map(|answers| answers.view(want.starter()))
    }

    fn bytes(&self) -> usize {
        let dense = self.dense.as_ref().map_or(0, |dense| dense.analysis.bytes());
        dense
            + self.numbered.bytes()
            + self.analysis.bytes()
            + self.tables.iter().flat_map(|table| &table.answers).map(|answers| answers.cells.bytes()).sum::<usize>()
    }

    fn work(&self) -> Option<(String, usize)> {
        if let Some(dense) = &self.dense {
            return Some(("dense retrograde analysis with native moves".to_owned(), dense.analysis.len()));
        }
        let boxes = if self.tables.iter().any(|table| table.answers.is_some()) { ", box by box" } else { "" };
        (self.numbered.len() > 0)
            .then(|| (format!("retrograde analysis on packed keys with native moves{boxes}"), self.numbered.len()))
    }
}

impl Engine for PackedBackwards {
    fn applies(request: &Request, _: &Shape) -> Result<(), Refusal> {
        only_if(!request.position().ruleset.rules().is_partizan)
    }

    fn schedule(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Schedule> {
        Ok(Schedule::before_compiling(context, request).unwrap_or(Schedule::Alone))
    }

    fn step(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Option<Answer>> {
        self.fill_box(context, request)?;
        self.decide(context, request).map(Some)
    }

    fn retires(&mut self) -> bool {
        *self = PackedBackwards::default();
        true
    }
}

impl PackedBackwards {
    /// Looks ever further round the position. Once that widens the keys no more, the graph may end within them.
    fn decide(&mut self, context: &mut Context, request: &Request) -> Attempt<Answer> {
        let (coords, limit) = (&request.position().coords, request.limit.unwrap_or(DEFAULT_LIMIT));
        let (mut probe, mut bits_before) = (context.budget().threshold(FIRST_PROBE).max(1), 0);
        loop {
            self.decide_loop(context, request, self.numbered.len())?;
            if let Some(found) = self.dense.as_ref().and_then(|dense| dense.found(coords)) {
                return Ok(answer(request, found));
            }
            let may_be_dense = DenseGraph::suits(context, self.numbered.packing(), usize::MAX);
            let mut graph = context.key_nodes(request, &mut self.numbered);
            let root = graph.node(coords)?;
            if probe >= limit || (bits_before > 0 && !may_be_dense) {
                let found = self.analysis.decide_within(&mut graph, root, request.exactness(), limit)?;
                return Ok(answer(request, found.ok_or_else(|| limit_reached(limit))?));
            } else if let Some(found) = self.analysis.decide_within(&mut graph, root, request.exactness(), probe)? {
                return Ok(answer(request, found));
            }
            let packing = self.numbered.packing();
            if packing.bits == bits_before
                && DenseGraph::suits(context, packing, probe.saturating_mul(SHARE_BEFORE_DENSE))
                && 1 << packing.bits > self.tried_keys
            {
                self.tried_keys = 1 << packing.bits;
                self.dense = DenseGraph::below(context, request, packing, limit)?.or(self.dense.take());
            }
            (probe, bits_before) = (probe.saturating_mul(4), packing.bits);
        }
    }

    /// Decides all that the running loop will ask about, once the work on so many positions has been a good part of
    /// that. Gives whether it has just made a table of it.
    fn decide_loop(&mut self, context: &mut Context, request: &Request, positions: usize) -> Attempt<bool> {
        if let Some(sides) = box_of_loop(context, request)
            && let Some(count) = sides.iter().try_fold(1usize, |count, &side| count.checked_mul(side))
            && count / SHARE_BEFORE_DENSE <= positions
            && count / 2 >= self.tried_cells
        {
            self.tried_cells = count;
            if let Some(dense) = DenseGraph::of_box(context, request, &sides, count.saturating_mul(REACH))? {
                self.dense = Some(dense);
                self.tables.iter_mut().for_each(|table| table.is_dense = false);
            }
        }
        let table = &mut self.tables[place_of(request.want)];
        let filled = table.answers.as_ref().map_or(0, |answers| answers.cells.len());
        let Some(dense) = self.dense.as_ref().filter(|dense| !table.is_dense && dense.cells() >= Some(filled)) else {
            return Ok(false);
        };
        *table =
            Table { answers: dense.answers(request.want.quantity(), context.budget())?, is_dense: true, questions: 0 };
        Ok(true)
    }

    /// The sides of a larger box round the position, if it is time for one.
    fn next_box(&mut self, context: &mut Context, request: &Request) -> Option<Vec<usize>> {
        let position = request.position();
        let (cell, table) = (cell_in_a_box(request)?, &mut self.tables[place_of(request.want)]);
        let old = table.answers.as_ref().map(|old| (&old.layout, old.cells.len()));
        let hints = context.hints(&position.ruleset.under(request.game.convention()));
        let side = |axis: usize| {
            let needed = base::index(cell[axis]) + 1;
            let hint = hints[axis].map(|bound| bound + 1).filter(|&hint| hint >= needed).unwrap_or(usize::MAX);
            let old = old
                .map_or(0, |(layout, length)| if axis == 0 { length / layout.strides[0] } else { layout.sides[axis] });
            if needed <= old { old } else { needed.saturating_mul(if axis == 0 { 4 } else { 2 }).min(hint) }
        };
        let sides: Vec<usize> = (0..cell.len()).map(side).collect();
        let more = sides.iter().try_fold(1usize, |count, &side| count.checked_mul(side))?
            - old.map_or(0, |(_, length)| length);
        table.questions += 1;
        let is_due = more > 0 && (more / CELLS_A_QUESTION).max(context.budget().threshold(8)) <= table.questions;
        (is_due && context.budget().has_room(more * BYTES_A_CELL)).then_some(sides)
    }

    fn fill_box(&mut self, context: &mut Context, request: &Request) -> Attempt<()> {
        let (ruleset, is_exact) = (&request.position().ruleset, request.want == Want::Remoteness);
        let Some(sides) = self.next_box(context, request) else { return Ok(()) };
        if self.decide_loop(context, request, sides.iter().product())? {
            return Ok(());
        }
        let Some(mut answers) = Answers::new(&sides, request.want.quantity()) else { return Ok(()) };
        let table = &mut self.tables[place_of(request.want)];
        let (count, mut constraints) = (sides.iter().product::<usize>(), Constraints::of(ruleset));
        answers.cells.resize(count);
        let (mut graph, mut cell) = (context.key_nodes(request, &mut self.numbered), vec![0; sides.len()]);
        graph.node(&ruleset.coords_at(&sides.iter().map(|&side| side as i64 - 1).collect::<Vec<_>>()))?;
        let (mut roots, is_free) = (Vec::<(usize, Node)>::new(), !ruleset.rules().has_constraints());
        for start in (0..count).step_by(CELLS_A_ROUND) {
            for index in start..count.min(start + CELLS_A_ROUND) {
                if let Some(known) = table.answers.as_ref().and_then(|old| old.get(&cell)) {
                    answers.set(index, known);
                } else if is_free
                    || tolerated(constraints.admit(graph.host(), &ruleset.coords_at(&cell)))? == Some(true)
                {
                    roots.push((index, graph.node_at(&cell)?));
                }
                advance(&mut cell, &sides);
            }
            let is_whole =
                self.analysis.decide_all(&mut graph, roots.iter().map(|root| root.1), is_exact, REACH * count)?;
            for (index, root) in roots.drain(..) {
                if let Some(found) = self.analysis.found(root, is_exact) {
                    answers.set_found(index, found);
                }
            }
            if !is_whole {
                break;
            }
        }
        (table.answers, table.questions) = (Some(answers), 0);
        Ok(())
    }
}

/// That of the position, if the question is one that a table may answer.
fn cell_in_a_box(request: &Request) -> Option<Cell> {
    let (position, has_no_limit) = (request.position(), request.limit.is_none_or(|limit| limit == usize::MAX));
    position.cell().filter(|_| has_no_limit && position.ruleset.rules().has_only_naturals())
}

/// The sides of the box that the running loop asks about. A coordinate that it does not count goes as far as the cell's.
fn box_of_loop(context: &mut Context, request: &Request) -> Option<Vec<usize>> {
    let cell = cell_in_a_box(request)?;
    let hints = context.hints(&request.position().ruleset.under(request.game.convention()));
    let side = |(&coord, hint): (&i64, &Option<usize>)| base::index(coord).max(hint.unwrap_or(0)) + 1;
    hints.iter().any(Option::is_some).then(|| cell.iter().zip(hints).map(side).collect())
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
