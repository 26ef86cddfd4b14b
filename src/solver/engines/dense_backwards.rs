//! Decides a whole graph with cycles at once, where its keys are few enough to be indices.

use crate::algorithms::search::{Attempt, DenseRetrograde, Halt, Refusal, Verdict};
use crate::algorithms::table::{Answers, Quantity};
use crate::base::{Budget, Result};
use crate::interp::Constraints;
use crate::shape::packing::{Column, Packing};
use crate::solver::context::Context;
use crate::solver::keys::Keys;
use crate::solver::native::{cell_coords, tolerated};
use crate::solver::positions::KeyGraph;
use crate::solver::request::Request;
use crate::value::Value;

const MOST_BITS: u32 = 30;
/// For a box, there may be so many keys for each of its cells.
const KEYS_A_CELL: usize = 32;

pub struct DenseGraph {
    packing: Packing,
    pub analysis: DenseRetrograde,
    /// Of the box that it was made for, if any.
    sides: Vec<usize>,
}

impl DenseGraph {
    /// Whether the layout has at most so many keys, and there is room for them.
    pub fn suits(context: &Context, packing: &Packing, most_keys: usize) -> bool {
        let is_small = packing.words == 1 && packing.bits <= MOST_BITS && 1 << packing.bits <= most_keys;
        is_small && context.budget().has_room(16usize.saturating_mul(1 << packing.bits))
    }

    /// All that lies below the position, if that keeps within the layout and the limit of positions.
    pub fn below(
        context: &mut Context,
        request: &Request,
        packing: &Packing,
        limit: usize,
    ) -> Attempt<Option<DenseGraph>> {
        let root = packing.pack(&request.position().coords).ok_or(Refusal::Unpackable)?[0];
        let mut keys = Keys { packing: packing.clone(), ..Keys::default() };
        DenseGraph::of(context, request, &mut keys, limit, |analysis, graph| analysis.expand(graph, root as u32))
    }

    /// All that lies below the cells of a box, unless play leads far out of it.
    pub fn of_box(
        context: &mut Context,
        request: &Request,
        sides: &[usize],
        limit: usize,
    ) -> Attempt<Option<DenseGraph>> {
        let (ruleset, count, mut keys) =
            (&request.position().ruleset, sides.iter().product::<usize>(), Keys::default());
        let (is_free, mut constraints) = (!ruleset.rules().has_constraints(), Constraints::of(ruleset));
        keys.root(&cell_coords(&Vec::from_iter(sides.iter().map(|&side| side as i64 - 1))))?;
        while std::mem::take(&mut keys.is_widened)
            && DenseGraph::suits(context, &keys.packing, count.saturating_mul(KEYS_A_CELL))
        {
            // From the far corner, where a move that needs a wider layout is met soonest.
            let explored = DenseGraph::of(context, request, &mut keys, limit, |analysis, graph| {
                for key in BoxKeys::new(&graph.keys.packing, sides) {
                    let is_position = is_free || {
                        let coords = graph.keys.packing.unpack(&[key.into()]);
                        tolerated(constraints.admit(graph.host(), &coords))? == Some(true)
                    };
                    if is_position {
                        analysis.expand(graph, key)?;
                    }
                }
                Ok(())
            })?;
            if let Some(dense) = explored {
                return Ok(Some(DenseGraph { sides: sides.to_vec(), ..dense }));
            }
        }
        Ok(None)
    }

    /// None if the exploration halts, as it does where the layout must widen.
    fn of(
        context: &mut Context,
        request: &Request,
        keys: &mut Keys,
        limit: usize,
        start: impl FnOnce(&mut DenseRetrograde, &mut KeyGraph) -> Attempt<()>,
    ) -> Attempt<Option<DenseGraph>> {
        let (packing, ruleset) = (keys.packing.clone(), &request.position().ruleset);
        let mut analysis = DenseRetrograde::new(packing.bits, request.game.convention(), limit);
        let graph = &mut context.key_graph(ruleset, keys);
        match start(&mut analysis, graph).and_then(|()| analysis.finish(graph)) {
            Ok(()) => Ok(Some(DenseGraph { packing, analysis, sides: vec![] })),
            Err(Halt::Error(error)) => Err(error.into()),
            Err(_) => Ok(None),
        }
    }

    pub fn found(&self, coords: &[Value]) -> Option<(Verdict, u32)> {
        self.analysis.found(self.packing.pack(coords)?[0])
    }

    /// The cells of the box that it was made for, or none if it was made for one position.
    pub fn cells(&self) -> Option<usize> {
        self.sides.iter().copied().reduce(|count, side| count * side)
    }

    /// A table of that box.
    pub fn answers(&self, quantity: Quantity, budget: &Budget) -> Result<Option<Answers>> {
        let Some(count) = self.cells() else { return Ok(None) };
        let Some(mut answers) = Answers::new(&self.sides, quantity) else { return Ok(None) };
        budget.reserve::<u32>(count)?;
        answers.cells.resize(count);
        for (index, key) in (0..count).rev().zip(BoxKeys::new(&self.packing, &self.sides)) {
            if let Some(found) = self.analysis.found(key.into()) {
                answers.set_found(index, found);
            }
            budget.tick()?;
        }
        Ok(Some(answers))
    }
}

/// The keys of a box of naturals, from its last cell back to its first.
struct BoxKeys {
    /// For each coordinate from the last on: its bits, the lowest of them, and those of its greatest value.
    fields: Vec<[u32; 3]>,
    next: Option<u32>,
}

impl BoxKeys {
    /// The layout must hold the box.
    fn new(packing: &Packing, sides: &[usize]) -> BoxKeys {
        let field = |(column, &side): (&Column, &usize)| {
            [column.item.mask() as u32, 1, side as u32 - 1].map(|bits| bits << column.items_at.shift)
        };
        let fields: Vec<[u32; 3]> = packing.columns.iter().zip(sides).map(field).rev().collect();
        BoxKeys { next: Some(fields.iter().map(|[.., last]| last).sum()), fields }
    }
}

impl Iterator for BoxKeys {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        let key = self.next.take()?;
        let mut before = key;
        for &[mask, one, last] in &self.fields {
            if key & mask != 0 {
                self.next = Some(before - one);
                break;
            }
            before += last;
        }
        Some(key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_keys_of_a_box_come_backwards() {
        let packing = Packing::default().widened(&cell_coords(&[9, 1, 4])).unwrap();
        let cells = (0..3).flat_map(|x| (0..5).map(move |z| cell_coords(&[x, 0, z])));
        let keys: Vec<u32> = cells.rev().map(|coords| packing.pack(&coords).unwrap()[0] as u32).collect();
        assert_eq!(Vec::from_iter(BoxKeys::new(&packing, &[3, 1, 5])), keys);
    }
}
