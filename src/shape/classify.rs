//! Sorts rulesets into the kinds that have a faster engine than a search.

use super::heaps::{HeapRules, heap_rules};
use super::order::fill_order;
use super::rays::ray;
use super::rules::{Move, Rules};
use super::term::Term;
use crate::base::Result;
use crate::interp::{self, Host};
use crate::ir::{Kind, Player};
use crate::value::{Rewrite, Ruleset};

/// Constant loops with up to this many turns are unrolled.
pub const UNROLL: usize = 8;
/// A set of amounts is unrolled in full, to see whether the game is a subtraction game.
const UNROLL_FOR_HEAPS: usize = 1 << 14;
const MAX_TABLE_ARITY: usize = 8;

/// The first that fits. The first three are only for normal play.
pub enum Shape {
    Hackenbush,
    /// Left's patterns and Right's, of a game with no other rules.
    Rewrites([Vec<Rewrite>; 2]),
    Heaps(HeapRules),
    Naturals(Naturals),
    Other,
}

/// An impartial game on a few natural numbers.
pub struct Naturals {
    pub rules: Rules,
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
}

impl Shape {
    pub fn of(host: &mut dyn Host, ruleset: &Ruleset) -> Result<Shape> {
        if !ruleset.is_misere() {
            if ruleset.is_hackenbush() {
                return Ok(Shape::Hackenbush);
            }
            let [left, right] = Player::BOTH.map(|player| interp::boards::rewrites(host, ruleset, player));
            if let (Some(left), Some(right)) = (left?, right?) {
                return Ok(Shape::Rewrites([left, right]));
            }
        }
        if let Some(rules) = HeapRules::of(host, ruleset)? {
            return Ok(Shape::Heaps(rules));
        }
        let are_natural = ruleset.rules().coordinates.iter().all(|coordinate| coordinate.kind == Kind::Natural);
        let rules =
            if are_natural && ruleset.arity() <= MAX_TABLE_ARITY { Rules::of(host, ruleset, UNROLL)? } else { None };
        let Some(mut rules) = rules else { return Ok(Shape::Other) };
        rules.turn_filters_into_bounds();
        if ruleset.rules().required_bound().is_some() {
            rules.turn_requirement_into_clamp();
        }
        Ok(Shape::Naturals(Naturals::of(rules)))
    }

    /// Whether the rules show that play ends.
    pub fn ends(&self) -> bool {
        matches!(self, Shape::Hackenbush | Shape::Heaps(_) | Shape::Naturals(Naturals { ends: true, .. }))
    }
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
    fn of(rules: Rules) -> Naturals {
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
        rays.sort();
        rays.dedup();
        let all_moves = |test: &dyn Fn(&Move) -> bool| rules.all_moves().is_ok_and(|moves| moves.into_iter().all(test));
        let is_undivided = rules.endings.is_empty() && all_moves(&|one| rules.never_splits(one));
        let is_plain =
            is_undivided && all_moves(&|one| !one.is_built && rules.always_falls(one) && !rules.can_fail_in_play(one));
        let runs = rules.runs().filter(|_| other_rules.contains(&true));
        Naturals { rules, order, ends, rays, other_rules, is_undivided, is_plain, runs }
    }

    pub fn has_only_rays(&self) -> bool {
        !self.other_rules.contains(&true) && self.rules.endings.is_empty()
    }

    /// Whether every cell below a position can be reached from it, as each coordinate can be lowered alone.
    pub fn fills_its_box(&self) -> bool {
        let is_unit = |ray: &&Vec<i64>| ray.iter().map(|step| step.abs()).sum::<i64>() == 1;
        self.rays.iter().filter(is_unit).count() == self.order.len()
    }
}
