//! The moves of a region, each given as the sum of regions that it leaves.

use super::bits::Bits;
use super::graph::Graph;
use super::placements::{Placements, placements};
use super::region::{Part, Parts, Piece, Region, Size};
use super::rules::{Rule, Rules};
use super::split::split;
use super::wide::Wide;
use crate::algorithms::search::{Attempt, Refusal};
use crate::base::{Budget, Result};
use crate::theory::Player;

/// The regions of a board that is given row by row.
pub fn parts_of_board<const N: usize>(
    rules: &Rules,
    columns: usize,
    cells: &[char],
    budget: &Budget,
) -> Attempt<Parts<N>> {
    let size = Size::new(cells.len().checked_div(columns).unwrap_or(0), columns).ok_or(Refusal::CycleOrLongSide)?;
    let mut board = Region::<Wide, N>::blank(size);
    for (index, symbol) in cells.iter().enumerate() {
        if let Ok(plane) = rules.symbols.binary_search(symbol) {
            board.planes[plane].put(index, 1);
        }
    }
    let mut parts = Parts::new();
    split(&board, &placements(rules, size), rules, &mut parts, budget)?;
    Ok(parts)
}

/// Calls `visit` with what each of the player's moves leaves, for as long as it answers true.
pub fn each_option<const N: usize>(
    rules: &Rules,
    piece: &Piece<N>,
    player: Player,
    budget: &Budget,
    visit: &mut impl FnMut(&[Part<N>]) -> Attempt<bool>,
) -> Attempt<()> {
    match piece {
        Piece::Single(region) => {
            let all = placements(rules, region.size);
            match Graph::new(rules, &all, region.size.columns()) {
                Some(graph) => each_move(region, &all, player, visit, |after, parts| {
                    graph.split(after, rules, parts);
                    budget.spend(region.size.cells())
                }),
                None => each_option_in(rules, region, &all, player, budget, visit),
            }
        }
        Piece::Double(region) => each_option_in(rules, region, &placements(rules, region.size), player, budget, visit),
        Piece::Wide(region) => each_option_in(rules, region, &placements(rules, region.size), player, budget, visit),
    }
}

fn each_option_in<B: Bits, const N: usize>(
    rules: &Rules,
    region: &Region<B, N>,
    all: &[Placements<B>],
    player: Player,
    budget: &Budget,
    visit: &mut impl FnMut(&[Part<N>]) -> Attempt<bool>,
) -> Attempt<()> {
    each_move(region, all, player, visit, |after, parts| split(after, all, rules, parts, budget))
}

#[inline]
fn each_move<B: Bits, const N: usize>(
    region: &Region<B, N>,
    all: &[Placements<B>],
    player: Player,
    visit: &mut impl FnMut(&[Part<N>]) -> Attempt<bool>,
    split: impl Fn(&Region<B, N>, &mut Parts<N>) -> Result<()>,
) -> Attempt<()> {
    let mut parts = Parts::new();
    for own in all.iter().filter(|placements| placements.rule.is_for(player)) {
        for corner in own.matching(&region.planes, region.size.columns()).members() {
            parts.clear();
            split(&played(region, own.rule, corner), &mut parts)?;
            if !visit(&parts)? {
                return Ok(());
            }
        }
    }
    Ok(())
}

#[inline]
fn played<B: Bits, const N: usize>(region: &Region<B, N>, rule: &Rule, corner: usize) -> Region<B, N> {
    let mut after = region.clone();
    for &(spot, to) in &rule.pattern.writes {
        let cell = B::single(corner + spot.offset(region.size.columns()));
        for (index, plane) in after.planes.iter_mut().enumerate() {
            *plane = if to == Some(index) { plane.or(&cell) } else { plane.without(&cell) };
        }
    }
    after
}
