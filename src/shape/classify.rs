//! The kinds of ruleset that have a faster engine than a search.

use super::additions::lengths;
use super::heaps::HeapRules;
use super::order::fill_order;
use super::rays::ray;
use super::rules::{Move, Rules};
use super::term::{MAX_TABLE_ARITY, Step, Term};
use crate::ir::{Coordinate, Kind};
use crate::value::{Rewrite, Ruleset, Value};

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
    /// The flattened ruleset, if the position has short lists or tuples of naturals. That may have a shape where the
    /// ruleset has none.
    pub fn flattened(ruleset: &Ruleset, coords: &[Value]) -> Option<Ruleset> {
        let is_flat = |(coordinate, value): (&Coordinate, &Value)| match (coordinate.kind, value) {
            (Kind::Any, Value::Tuple(items)) => items.len() > 1 && items.iter().all(|item| item.small() >= Some(0)),
            (Kind::List, Value::List(_)) | (Kind::Natural, _) => true,
            _ => false,
        };
        let game = ruleset.rules();
        (game.is_on_sequences() && game.coordinates.iter().zip(coords).all(is_flat)).then_some(())?;
        let entries = coords.iter().map(|coord| coord.items().map_or(1, |items| items.len())).sum();
        (1..=MAX_TABLE_ARITY).contains(&entries).then(|| ruleset.flattened(lengths(coords)))
    }

    /// Whether the rules show that play reaches only sums of impartial positions of this ruleset. Rules that are the same
    /// for both players may still move to a partizan game.
    pub fn stays_impartial(&self) -> bool {
        matches!(self, Shape::Heaps(_)) || matches!(self, Shape::Naturals(its) if its.rules.all_moves().is_ok())
    }

    /// Whether the rules show that play ends.
    pub fn ends(&self) -> bool {
        matches!(self, Shape::Hackenbush | Shape::Heaps(_)) || matches!(self, Shape::Naturals(its) if its.ends)
    }
}

impl Naturals {
    pub fn of(ruleset: &Ruleset, mut rules: Rules) -> Naturals {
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

    /// A coordinate along which each row holds at most one P-position, if all the moves that are on no ray are few.
    pub fn row_axis(&self) -> Option<usize> {
        let Naturals { ruleset, rules, .. } = self;
        let others = rules.moves.iter().zip(&self.other_rules).filter(|(_, is_other)| **is_other);
        let has_loop = others
            .flat_map(|(rule, _)| rule.iter().flatten())
            .flat_map(|one| &one.steps)
            .any(|step| matches!(step, Step::Range { .. }));
        let is_unit = |ray: &&Vec<i64>| ray.iter().sum::<i64>() == 1;
        let mut axes = self.rays.iter().filter(is_unit).filter_map(|ray| ray.iter().position(|&step| step == 1));
        let axis = axes.find(|&axis| !rules.conditions().any(|condition| condition.reads(axis)));
        axis.filter(|_| self.is_plain && !has_loop && ruleset.rules().clamps.is_empty())
    }

    /// Whether every cell below a position can be reached from it, as each coordinate can be lowered alone.
    pub fn fills_its_box(&self) -> bool {
        let is_unit = |ray: &&Vec<i64>| ray.iter().map(|step| step.abs()).sum::<i64>() == 1;
        self.rays.iter().filter(is_unit).count() == self.order.len()
    }
}
