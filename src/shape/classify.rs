//! Sorts rulesets into the kinds that have a faster engine than a search.

use super::additions::{entries, lengths};
use super::heaps::{HeapRules, heap_rules};
use super::order::fill_order;
use super::patterns::patterns;
use super::rays::ray;
use super::rules::{Move, Rules};
use super::term::{MAX_TABLE_ARITY, Term};
use crate::base::{Flow, Result};
use crate::interp::{self, Frame, Host, Reached};
use crate::ir::{Coordinate, Kind, Player};
use crate::value::{Rewrite, Ruleset, Value};

/// Constant loops with up to this many turns are unrolled.
const UNROLL: usize = 8;
/// A set of amounts is unrolled in full, to see whether the game is a subtraction game.
const UNROLL_FOR_HEAPS: usize = 1 << 14;
const FEW_ENTRIES: usize = 3;
const SAMPLE_ENTRY: i64 = 2;
const STEPS_FOR_A_SAMPLE: u64 = 200_000;

/// The first that fits. The first three are only for normal play.
pub enum Shape {
    Hackenbush,
    /// Left's patterns and Right's, of a game with no other rules.
    Rewrites([Vec<Rewrite>; 2]),
    Heaps(HeapRules),
    Naturals(Box<Naturals>),
    Other,
}

/// An impartial game on a few natural numbers.
pub struct Naturals {
    /// With its convention, and flattened if it has lists or tuples.
    pub ruleset: Ruleset,
    pub rules: Rules,
    /// [`Rules::increments`] along the rows.
    pub increments: Option<Rules>,
    /// The coordinates, most significant first.
    pub order: Vec<usize>,
    /// Whether every move falls in that order.
    pub ends: bool,
    /// The directions of the rays that fall in it.
    pub rays: Vec<Vec<i64>>,
    /// Which rules are not made of those rays.
    pub other_rules: Vec<bool>,
    /// Whether no move splits a position, and no ending is declared.
    pub is_undivided: bool,
    /// Whether, besides, every move falls and none can fail, so that the first winning move settles a position.
    pub is_plain: bool,
    /// [`Rules::runs`], unless the rules are rays.
    pub runs: Option<Vec<[Term; 2]>>,
    /// [`Rules::has_few_moves`].
    pub has_few_moves: bool,
}

impl Shape {
    pub fn of(host: &mut dyn Host, ruleset: &Ruleset) -> Result<Shape> {
        if !ruleset.lengths().is_empty() {
            return Shape::of_sequences(host, ruleset);
        }
        if !ruleset.is_misere() {
            if ruleset.is_hackenbush() {
                return Ok(Shape::Hackenbush);
            }
            let [left, right] = Player::BOTH.map(|player| patterns(host, ruleset, player));
            if let (Some(left), Some(right)) = (left?, right?) {
                return Ok(Shape::Rewrites([left, right]));
            }
        }
        if let Some(rules) = HeapRules::of(host, ruleset)? {
            return Ok(Shape::Heaps(rules));
        }
        let suits = ruleset.rules().has_only_naturals() && ruleset.arity() <= MAX_TABLE_ARITY;
        let rules = if suits { Rules::of(host, ruleset, UNROLL)? } else { None };
        Ok(rules.map_or(Shape::Other, |rules| Shape::Naturals(Naturals::of(ruleset, rules).into())))
    }

    /// The flattened ruleset, if the position has short lists or tuples of naturals. That may have a shape where the
    /// ruleset has none.
    pub fn flattened(ruleset: &Ruleset, coords: &[Value]) -> Option<Ruleset> {
        let is_flat = |(coordinate, value): (&Coordinate, &Value)| match (coordinate.kind, value) {
            (Kind::Any, Value::Tuple(items)) => items.len() > 1 && items.iter().all(|item| item.small() >= Some(0)),
            (Kind::List, Value::List(_)) | (Kind::Natural, _) => true,
            _ => false,
        };
        let game = ruleset.rules();
        let lengths =
            (game.is_on_sequences() && game.coordinates.iter().zip(coords).all(is_flat)).then(|| lengths(coords))?;
        (1..=MAX_TABLE_ARITY).contains(&lengths.iter().sum()).then(|| ruleset.flattened(lengths))
    }

    /// Lists and tuples that keep their lengths are as many coordinates. With more than a few, a table pays only where
    /// it has rays, or where play reaches most of it.
    fn of_sequences(host: &mut dyn Host, ruleset: &Ruleset) -> Result<Shape> {
        let rules = Rules::with_lengths(host, &ruleset.flattened(vec![]), ruleset.lengths(), UNROLL)?;
        let suits = |rules: &Rules| rules.out_of_reach().is_none() && keeps_tuples_natural(ruleset, rules);
        let naturals = rules.filter(suits).map(|rules| Naturals::of(ruleset, rules));
        Ok(match naturals {
            Some(its) if its.order.len() <= FEW_ENTRIES || its.has_only_rays() || its.lowers_each_alone(host)? => {
                Shape::Naturals(its.into())
            }
            _ => Shape::Other,
        })
    }

    /// Whether the rules show that play ends.
    pub fn ends(&self) -> bool {
        matches!(self, Shape::Hackenbush | Shape::Heaps(_)) || matches!(self, Shape::Naturals(its) if its.ends)
    }
}

impl Rules {
    /// Those of an impartial game on natural numbers, if it [is plain](Naturals::is_plain).
    pub fn plain(host: &mut dyn Host, ruleset: &Ruleset) -> Result<Option<Rules>> {
        let rules = if ruleset.rules().has_only_naturals() { Rules::of(host, ruleset, UNROLL)? } else { None };
        let naturals = rules.filter(|rules| rules.out_of_reach().is_none()).map(|rules| Naturals::of(ruleset, rules));
        Ok(naturals.filter(|its| its.is_plain).map(|its| its.rules))
    }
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

/// [`Rules::has_few_moves`] of a ruleset that has no shape, as it has an `int` coordinate.
pub fn has_few_signed_moves(host: &mut dyn Host, ruleset: &Ruleset) -> Result<bool> {
    Ok(Rules::of(host, ruleset, UNROLL)?.is_some_and(|rules| rules.has_few_moves()))
}

impl HeapRules {
    pub fn of(host: &mut dyn Host, ruleset: &Ruleset) -> Result<Option<HeapRules>> {
        if !ruleset.rules().is_heap_game() || ruleset.is_misere() || !ruleset.rules().endings.is_empty() {
            return Ok(None);
        }
        Ok(Rules::of(host, ruleset, UNROLL_FOR_HEAPS)?.as_ref().and_then(heap_rules))
    }
}

impl Naturals {
    fn of(ruleset: &Ruleset, mut rules: Rules) -> Naturals {
        rules.turn_filters_into_bounds();
        if ruleset.rules().required_bound().is_some() {
            rules.turn_requirement_into_clamp();
        }
        let (order, ends) = fill_order(&rules);
        let falls = |direction: &Vec<i64>| order.iter().map(|&axis| direction[axis]).find(|&step| step != 0) > Some(0);
        let (mut rays, mut other_rules) = (vec![], vec![]);
        for rule in &rules.moves {
            // A ray would run on from a position where play has ended.
            let moves = rule.as_ref().ok().filter(|_| rules.endings.is_empty());
            let own: Option<Vec<_>> =
                moves.and_then(|moves| moves.iter().map(|one| ray(&rules, one).filter(falls)).collect());
            other_rules.push(own.is_none());
            rays.extend(own.into_iter().flatten());
        }
        rays.sort_unstable();
        rays.dedup();
        let all_moves = |test: &dyn Fn(&Move) -> bool| rules.all_moves().is_ok_and(|moves| moves.into_iter().all(test));
        let is_undivided = rules.endings.is_empty() && all_moves(&|one| rules.never_splits(one));
        let is_plain =
            is_undivided && all_moves(&|one| !one.is_built && rules.always_falls(one) && !rules.can_fail_in_play(one));
        let runs = rules.runs().filter(|_| other_rules.contains(&true));
        let increments = rules.increments(order[order.len() - 1], &other_rules);
        let has_few_moves = rules.has_few_moves();
        Naturals {
            ruleset: ruleset.clone(),
            increments,
            rules,
            order,
            ends,
            rays,
            other_rules,
            is_undivided,
            is_plain,
            runs,
            has_few_moves,
        }
    }

    pub fn has_only_rays(&self) -> bool {
        !self.other_rules.contains(&true) && self.rules.endings.is_empty()
    }

    /// Whether no move raises an entry and, from one small position, each entry can lose 1 while the others stay.
    fn lowers_each_alone(&self, host: &mut dyn Host) -> Result<bool> {
        if !self.is_plain {
            return Ok(false);
        }
        let (cell, written) = (vec![SAMPLE_ENTRY; self.order.len()], self.ruleset.flattened(vec![]));
        let (coords, mut is_lowered) = (self.ruleset.coords_at(&cell), vec![false; cell.len()]);
        let listed = Frame::new(host, written.definition()).speculate(STEPS_FOR_A_SAMPLE, |frame| {
            interp::moves(frame.host, &written, &coords, Player::Left, &|_| true, &mut |_, reached| {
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

    /// Whether every cell below a position can be reached from it, as each coordinate can be lowered alone.
    pub fn fills_its_box(&self) -> bool {
        let is_unit = |ray: &&Vec<i64>| ray.iter().map(|step| step.abs()).sum::<i64>() == 1;
        self.rays.iter().filter(is_unit).count() == self.order.len()
    }
}
