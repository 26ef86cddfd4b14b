//! Heaps of counters.

use std::collections::HashSet;

use super::surface::{Gesture, Moves, Order, Spot, Surface};
use crate::ir::{self, ExprKind, Kind, Operator, Step, Target};
use crate::render::drawing::palette::{GOLD, INK};
use crate::render::export::canvas::{Canvas, text_width};
use crate::value::{Atom, Game, Position, Value};

const MOST_COUNTERS: i64 = 200;
const MOST_HEAPS: usize = 16;
const COUNTERS_A_ROW: usize = 20;
const PITCH: f64 = 28.0;

/// Whether the rules treat the coordinates as heaps: a move only takes from them. A lone number is always a heap.
fn takes_counters(rules: &ir::Game) -> bool {
    let is_lowered = |coordinate: usize, mut value: &ir::Expr| loop {
        match &value.kind {
            ExprKind::Binary(Operator::Subtract, sides) => value = &sides[0],
            kind => return matches!(kind, ExprKind::Local(slot) if *slot == rules.slot_of(coordinate)),
        }
    };
    let takes = |rule: &ir::Move| {
        match &rule.target {
        Target::Updates(updates) => updates.iter().all(|update| {
            // `reduce` counts up to the heap.
            let is_count = |slot| matches!(rule.steps.last(), Some(Step::Count { slot: own, inclusive: false, .. }) if *own == slot);
            match (update.operator, &update.value.kind) {
                (None, ExprKind::Local(slot)) => is_count(*slot),
                (None, _) => is_lowered(update.coordinate, &update.value),
                (operator, _) => operator == Some(Operator::Subtract),
            }
        }),
        Target::Value(ir::Expr { kind: ExprKind::Collection(_, values), .. }) => {
            values.iter().enumerate().all(|(coordinate, value)| is_lowered(coordinate, value))
        }
        _ => false,
    }
    };
    rules.is_heap_game() || (rules.clamps.is_empty() && rules.moves.iter().all(takes))
}

/// The name and size of each heap, if the coordinates are small natural numbers or lists of them.
fn heaps(position: &Position) -> Option<Vec<(String, usize)>> {
    let size = |heap: &Value| heap.small().filter(|size| (0..=MOST_COUNTERS).contains(size)).map(|size| size as usize);
    let mut heaps = vec![];
    for (coordinate, value) in position.ruleset.rules().coordinates.iter().zip(&position.coords) {
        match coordinate.kind {
            Kind::Natural => heaps.push((coordinate.name.to_string(), size(value)?)),
            Kind::List => {
                for (index, entry) in value.items()?.iter().enumerate() {
                    heaps.push((format!("{}[{index}]", coordinate.name), size(entry)?));
                }
            }
            _ => return None,
        }
    }
    (heaps.len() <= MOST_HEAPS).then_some(heaps)
}

/// A click takes a counter and those after it. Where a heap may split, two clicks take the counters from one to the other.
pub fn surface(position: &Position, moves: Moves) -> Option<Surface> {
    let heaps = heaps(position).filter(|_| takes_counters(position.ruleset.rules()))?;
    let (mut canvas, mut spots, mut starts, mut row) = (Canvas::default(), vec![], vec![], 0);
    for (name, size) in &heaps {
        starts.push(spots.len());
        let label = format!("{name} = {size}");
        canvas.text((-PITCH * 0.8 - text_width(&label, 13.0) / 2.0, row as f64 * PITCH), &label, 13.0, INK);
        for index in 0..*size {
            let centre = ((index % COUNTERS_A_ROW) as f64 * PITCH, (row + index / COUNTERS_A_ROW) as f64 * PITCH);
            canvas.circle(centre, PITCH * 0.38, GOLD);
            spots.push(Spot::square(centre, PITCH, format!("counter {} of {name}", index + 1)));
        }
        row += size.div_ceil(COUNTERS_A_ROW).max(1);
    }
    let sizes = |game: &Game| {
        let own = |term: &crate::value::Term| match &term.atom {
            Atom::Position(its) if its.ruleset == position.ruleset => self::heaps(its),
            _ => None,
        };
        Some(
            game.terms()
                .iter()
                .map(own)
                .collect::<Option<Vec<_>>>()?
                .concat()
                .into_iter()
                .map(|(_, size)| size)
                .collect::<Vec<usize>>(),
        )
    };
    let splits = heaps.len() == 1 && moves.iter().any(|(_, result)| result.terms().len() > 1);
    let (mut gestures, mut takings, mut known_splits) = (vec![], vec![], HashSet::new());
    let takes_some = splits
        && moves.iter().filter_map(|(_, result)| sizes(result)).any(|after| after.iter().sum::<usize>() < heaps[0].1);
    for &(made, result) in moves {
        let Some(after) = sizes(result) else { continue };
        let left = |heap: usize| after.get(heap).copied().unwrap_or(0);
        if splits && after.len() <= 2 && left(0) + left(1) <= heaps[0].1 && heaps[0].1 > left(0).max(left(1)) {
            // What is left of one heap may lie at either end.
            let ways = [(left(0), left(1)), (left(1), left(0))].into_iter().take(if left(1) == 0 { 2 } else { 1 });
            for (before, behind) in ways.filter(|split| known_splits.insert(*split)) {
                let end = heaps[0].1 - behind;
                // A split that takes nothing is known by the counter after it or, if other moves take that, by both its sides.
                let first = if end == before && takes_some { before - 1 } else { before };
                let mut spots = vec![first, (end - 1).max(before)];
                spots.dedup();
                gestures.push(Gesture::on(made, spots, Order::Any));
            }
        } else if !splits
            && result.terms().len() <= 1
            && after.len() <= heaps.len()
            && (0..heaps.len()).all(|heap| left(heap) <= heaps[heap].1)
        {
            let spots = Vec::from_iter(
                (0..heaps.len()).filter(|&heap| left(heap) < heaps[heap].1).map(|heap| starts[heap] + left(heap)),
            );
            takings.push((made, spots));
        }
    }
    gestures.extend(Gesture::by_changes(takings, spots.len()));
    Some(Surface::new(canvas.finish(), spots, gestures))
}
