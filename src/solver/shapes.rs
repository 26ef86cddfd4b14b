//! Reads a ruleset's rules as terms, and finds their shape.

use crate::base::{Flow, Result};
use crate::interp::{self, Frame, Host, Reached};
use crate::ir::{Kind, Player};
use crate::lower::{self, Purpose};
use crate::shape::{
    Additions, HeapRules, MAX_TABLE_ARITY, Naturals, Repetition, Rules, Shape, entries, heap_rules, lengths, patterns,
    repetition,
};
use crate::value::{Position, Ruleset};

/// A set of amounts is unrolled in full, to see whether the game is a subtraction game.
const FOR_HEAPS: Purpose = Purpose { unroll: 1 << 14, ..Purpose::PLAN };
const FOR_ADDITIONS: Purpose = Purpose { unroll: Additions::MAX_MOVES, ..Purpose::PLAN };
const MAX_ADDED_ENTRIES: usize = 200;
const FEW_ENTRIES: usize = 3;
const SAMPLE_ENTRY: i64 = 2;
const STEPS_FOR_A_SAMPLE: u64 = 200_000;

pub fn shape_of(host: &mut dyn Host, ruleset: &Ruleset) -> Result<Shape> {
    if !ruleset.lengths().is_empty() {
        return of_sequences(host, ruleset);
    }
    if !ruleset.is_misere() && !ruleset.rules().has_gains() {
        if ruleset.is_hackenbush() {
            return Ok(Shape::Hackenbush);
        }
        let [left, right] = Player::BOTH.map(|player| patterns(host, ruleset, player));
        if let (Some(left), Some(right)) = (left?, right?) {
            return Ok(Shape::Rewrites([left, right]));
        }
    }
    if let Some(rules) = heaps_of(host, ruleset)? {
        return Ok(Shape::Heaps(rules));
    }
    let suits = ruleset.rules().has_only_naturals() && ruleset.arity() <= MAX_TABLE_ARITY;
    let rules = if suits { lower::rules(host, ruleset, Purpose::PLAN)? } else { None };
    Ok(rules.map_or(Shape::Other, |rules| Shape::Naturals(Naturals::of(ruleset, rules).into())))
}

/// Lists and tuples that keep their lengths are as many coordinates. With more than a few, a table pays only where
/// it has rays, or where play reaches most of it.
fn of_sequences(host: &mut dyn Host, ruleset: &Ruleset) -> Result<Shape> {
    let rules = lower::rules(host, ruleset, Purpose::PLAN)?;
    let suits = |rules: &Rules| rules.out_of_reach().is_none() && keeps_tuples_natural(ruleset, rules);
    let naturals = rules.filter(suits).map(|rules| Naturals::of(ruleset, rules));
    Ok(match naturals {
        Some(its) if its.order.len() <= FEW_ENTRIES || its.has_only_rays() || lowers_each_alone(host, &its)? => {
            Shape::Naturals(its.into())
        }
        _ => Shape::Other,
    })
}

/// A move that makes an entry of a list negative is not offered. In a tuple it is, and would lead out of the table.
fn keeps_tuples_natural(ruleset: &Ruleset, rules: &Rules) -> bool {
    let coordinates = ruleset.rules().coordinates.iter().zip(ruleset.lengths());
    let kinds = Vec::from_iter(coordinates.flat_map(|(its, &length)| std::iter::repeat_n(its.kind, length)));
    rules.moves.iter().flatten().flatten().all(|one| {
        let mut entries = one.parts.iter().flat_map(|part| part.iter().zip(&kinds));
        entries.all(|(entry, &kind)| kind != Kind::Any || rules.is_kept_natural(one, entry))
    })
}

/// Whether no move raises an entry and, from one small position, each entry can lose 1 while the others stay.
fn lowers_each_alone(host: &mut dyn Host, naturals: &Naturals) -> Result<bool> {
    if !naturals.is_plain {
        return Ok(false);
    }
    let (cell, written) = (vec![SAMPLE_ENTRY; naturals.order.len()], naturals.ruleset.flattened(vec![]));
    let (coords, mut is_lowered) = (naturals.ruleset.coords_at(&cell), vec![false; cell.len()]);
    let listed = Frame::new(host, written.definition()).speculate(STEPS_FOR_A_SAMPLE, |frame| {
        interp::moves(frame.host, &written, &coords, Player::Left, &|_| true, &mut |_, reached, _| {
            if let Reached::Own(coords) = reached
                && let Some(option) = entries(coords)
                && option.iter().map(|entry| SAMPLE_ENTRY - entry).sum::<i64>() == 1
            {
                is_lowered.iter_mut().zip(&option).for_each(|(lowered, &entry)| *lowered |= entry < SAMPLE_ENTRY);
            }
            Ok(Flow::Continue)
        })
    })?;
    Ok(listed.is_ok() && !is_lowered.contains(&false))
}

/// [`Rules::has_few_moves`] of a ruleset that has no shape, as it has an `int` coordinate or gains.
pub fn has_few_moves(host: &mut dyn Host, ruleset: &Ruleset) -> Result<bool> {
    let [left, right] = Player::BOTH.map(|mover| lower::rules_for(host, ruleset, mover, Purpose::PLAN));
    Ok([left?, right?].iter().all(|rules| rules.as_ref().is_some_and(Rules::has_few_moves)))
}

/// None unless it is a subtraction or take-and-break game under normal play.
pub fn heaps_of(host: &mut dyn Host, ruleset: &Ruleset) -> Result<Option<HeapRules>> {
    if !ruleset.rules().is_heap_game() || ruleset.is_misere() || !ruleset.rules().endings.is_empty() {
        return Ok(None);
    }
    Ok(lower::rules(host, ruleset, FOR_HEAPS)?.as_ref().and_then(heap_rules))
}

/// None unless the rules of this heap game repeat from some heap on, with bounded moves that split no heap.
pub fn repetition_of(host: &mut dyn Host, ruleset: &Ruleset) -> Result<Option<Repetition>> {
    let mut sides = vec![];
    for mover in Player::BOTH.into_iter().take(1 + usize::from(ruleset.rules().is_partizan)) {
        let Some(mut rules) = lower::rules_for(host, ruleset, mover, Purpose::PLAN)? else { return Ok(None) };
        // That would renumber the loops under the condition of an `again`.
        if !ruleset.rules().has_again {
            rules.turn_filters_into_bounds();
        }
        sides.push(rules);
    }
    Ok(repetition(&sides))
}

/// None unless every move of the puzzle adds a constant and nothing clamps.
pub fn additions_of(host: &mut dyn Host, Position { ruleset, coords }: &Position) -> Result<Option<Additions>> {
    let start = entries(coords).filter(|all| all.len() <= MAX_ADDED_ENTRIES && ruleset.rules().clamps.is_empty());
    let Some(start) = start else { return Ok(None) };
    let rules = lower::rules(host, &ruleset.flattened(lengths(coords)), FOR_ADDITIONS)?;
    Ok(rules.and_then(|rules| Additions::of(&rules, start)))
}
