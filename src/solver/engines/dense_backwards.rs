//! Decides a whole graph with cycles at once, where its keys are few enough to be indices.

use crate::algorithms::packed::DenseRetrograde;
use crate::algorithms::search::{Attempt, Halt, Verdict};
use crate::algorithms::table::Answers;
use crate::interp::Constraints;
use crate::shape::packing::{MAX_KEY_WORDS, Packing};
use crate::solver::keys::{Keys, UNPACKABLE};
use crate::solver::native::{cell_coords, tolerated};
use crate::solver::positions::KeyGraph;
use crate::solver::request::Request;
use crate::solver::state::Solver;
use crate::value::Value;

const MOST_BITS: u32 = 30;
/// For a box, there may be so many keys for each of its cells.
const KEYS_A_CELL: usize = 16;

pub struct DenseGraph {
    packing: Packing,
    pub analysis: DenseRetrograde,
}

impl DenseGraph {
    /// Whether the layout has at most so many keys, and there is room for them.
    pub fn suits(solver: &Solver, packing: &Packing, most_keys: usize) -> bool {
        let is_small = packing.words == 1 && packing.bits <= MOST_BITS && 1 << packing.bits <= most_keys;
        is_small && solver.budget.has_room(16usize.saturating_mul(1 << packing.bits))
    }

    /// All that lies below the position, if that keeps within the layout and the limit of positions.
    pub fn below(
        solver: &mut Solver,
        request: &Request,
        packing: &Packing,
        limit: usize,
    ) -> Attempt<Option<DenseGraph>> {
        let root = packing.pack(&request.position().coords).ok_or(UNPACKABLE)?[0];
        let mut keys = Keys { packing: packing.clone(), ..Keys::default() };
        DenseGraph::of(solver, request, &mut keys, |analysis, graph| analysis.explore(graph, root, limit))
    }

    /// The answers for every cell of a box, unless play leads far out of it.
    pub fn of_box(
        solver: &mut Solver,
        request: &Request,
        sides: &[usize],
        limit: usize,
    ) -> Attempt<Option<(DenseGraph, Answers)>> {
        let (ruleset, count, mut keys) =
            (&request.position().ruleset, sides.iter().product::<usize>(), Keys::default());
        let corner = Vec::from_iter(sides.iter().map(|&side| side as i64 - 1));
        let (is_free, mut constraints) = (!ruleset.rules().has_constraints(), Constraints::of(ruleset));
        keys.root(&cell_coords(&corner))?;
        let dense = loop {
            if !std::mem::take(&mut keys.is_widened)
                || !DenseGraph::suits(solver, &keys.packing, count.saturating_mul(KEYS_A_CELL))
            {
                return Ok(None);
            }
            // From the far corner, where a move that needs a wider layout is met soonest.
            let explored = DenseGraph::of(solver, request, &mut keys, |analysis, graph| {
                let mut cell = corner.clone();
                for _ in 0..count {
                    if is_free || tolerated(constraints.admit(graph.solver, &cell_coords(&cell)))? == Some(true) {
                        let key = key_of(&graph.keys.packing, &cell).ok_or(UNPACKABLE)?;
                        analysis.explore(graph, key, limit)?;
                    }
                    step_back(&mut cell, &corner);
                }
                Ok(())
            })?;
            if let Some(dense) = explored {
                break dense;
            }
        };
        let Some(mut answers) = Answers::new(sides, request.want.quantity()) else { return Ok(None) };
        answers.cells.resize(count);
        let mut cell = corner.clone();
        for index in (0..count).rev() {
            if let Some(found) = key_of(&dense.packing, &cell).and_then(|key| dense.analysis.found(key)) {
                answers.set_found(index, found);
            }
            step_back(&mut cell, &corner);
            solver.budget.tick()?;
        }
        Ok(Some((dense, answers)))
    }

    /// None if the exploration halts, as it does where the layout must widen.
    fn of(
        solver: &mut Solver,
        request: &Request,
        keys: &mut Keys,
        explore: impl FnOnce(&mut DenseRetrograde, &mut KeyGraph) -> Attempt<()>,
    ) -> Attempt<Option<DenseGraph>> {
        let (packing, ruleset) = (keys.packing.clone(), &request.position().ruleset);
        let mut analysis = DenseRetrograde::new(packing.bits, request.game.convention());
        match explore(&mut analysis, &mut KeyGraph { solver, ruleset, keys, may_interpret: false }) {
            Ok(()) => analysis.work_backwards(&solver.budget)?,
            Err(Halt::Error(error)) => return Err(error.into()),
            Err(_) => return Ok(None),
        }
        Ok(Some(DenseGraph { packing, analysis }))
    }

    pub fn found(&self, coords: &[Value]) -> Option<(Verdict, u32)> {
        self.analysis.found(self.packing.pack(coords)?[0])
    }
}

#[inline]
fn key_of(packing: &Packing, cell: &[i64]) -> Option<u64> {
    let mut key = [0; MAX_KEY_WORDS];
    packing.pack_cell(cell.iter().copied(), &mut key).map(|()| key[0])
}

/// The cell before, in the lexicographic order of the box with this last cell.
#[inline]
fn step_back(cell: &mut [i64], corner: &[i64]) {
    for (coord, &last) in cell.iter_mut().zip(corner).rev() {
        if *coord > 0 {
            *coord -= 1;
            return;
        }
        *coord = last;
    }
}
