//! Splitting a board into regions that no play can ever connect.
//!
//! A placement is *possible* if it would match were symbols only ever added to cells, never removed: that covers
//! every placement of every line of play. A cell is *live* if a possible placement reads it; what the others hold
//! cannot matter. Two live cells share a region if one possible placement reads or writes both.
//!
//! On a strip, no placement across one of its [`barriers`](super::barriers) is possible.
//!
//! A region is cut out with every cell outside it made inert, which adds no match, and with the whole of each of its
//! possible placements, `?` cells included, which loses none.

use std::array;

use smallvec::SmallVec;

use super::bits::Bits;
use super::placements::Placements;
use super::region::{Part, Parts, Piece, Region, Size};
use super::rules::Rules;
use super::symmetry::Symmetries;
use crate::base::{Budget, Result};

/// Each of `cells` shares a region with the cell `distance` bits above it.
struct Link<B> {
    distance: usize,
    cells: B,
}

/// Adds to `parts` the regions of a board, on which `all` are the placements that fit.
pub fn split<B: Bits, const N: usize>(
    board: &Region<B, N>,
    all: &[Placements<B>],
    rules: &Rules,
    parts: &mut Parts<N>,
    budget: &Budget,
) -> Result<()> {
    let (size, columns) = (board.size, board.size.columns());
    let mut possible = SmallVec::<[Placements<B>; 8]>::new();
    let barriers = rules.barriers[usize::from(size.rows() > 1)].as_ref().filter(|_| size.rows().min(columns) == 1);
    let within_barriers = barriers.map(|barriers| not_across(all, &barriers.on(board), size));
    let all = within_barriers.as_deref().unwrap_or(all);
    let reach = if rules.erasing { board.planes.clone() } else { reach(board, all, budget)? };
    budget.spend(size.words() * all.len())?;
    let mut read = Region::<B, N>::blank(size).planes;
    for placements in all {
        let corners = placements.matching(&reach, columns);
        if !corners.is_empty() {
            for &(spot, plane) in &placements.rule.pattern.reads {
                read[plane] = read[plane].or(&corners.up(spot.offset(columns)));
            }
            possible.push(Placements { rule: placements.rule, corners });
        }
    }
    let mut live = read.iter().fold(B::default(), |live, plane| live.or(plane));
    let mut links = SmallVec::new();
    link(&possible, &live, columns, &mut links);
    while !live.is_empty() {
        let cells = flood(&live, &links, size, budget)?;
        live = live.without(&cells);
        let mut moves = 0;
        // Two opposite corners of each placement are enough to bound it.
        let extent = possible.iter().fold(B::default(), |extent, Placements { rule, corners }| {
            let own = corners.and(&cells.down(rule.hub.offset(columns)));
            moves += own.count();
            extent.or(&own).or(&own.up(rule.pattern.last.offset(columns)))
        });
        // A symbol that nothing will read where it stands is as good as inert.
        let alone = Region { size, planes: array::from_fn(|p| board.planes[p].and(&read[p]).and(&cells)) };
        parts.push(cut_out(&alone, &extent, moves, &rules.symmetries));
    }
    Ok(())
}

/// The placements on a strip that cover no barrier. A barrier is named by the cell after it.
fn not_across<'r, B: Bits>(all: &[Placements<'r, B>], barriers: &B, size: Size) -> SmallVec<[Placements<'r, B>; 8]> {
    let clear = |&Placements { rule, ref corners }: &Placements<'r, B>| {
        let places = 1..=rule.pattern.last.offset(size.columns());
        Placements {
            rule,
            corners: places.fold(corners.clone(), |corners, place| corners.without(&barriers.down(place))),
        }
    };
    all.iter().map(clear).collect()
}

/// For each symbol, the cells that hold it or could come to.
#[inline]
fn reach<B: Bits, const N: usize>(board: &Region<B, N>, all: &[Placements<B>], budget: &Budget) -> Result<[B; N]> {
    let columns = board.size.columns();
    let mut reach = board.planes.clone();
    loop {
        budget.spend(board.size.words() * all.len())?;
        let mut grew = false;
        for placements in all {
            let corners = placements.matching(&reach, columns);
            for &(spot, to) in &placements.rule.pattern.writes {
                if let Some(plane) = to {
                    let wider = reach[plane].or(&corners.up(spot.offset(columns)));
                    grew |= wider != reach[plane];
                    reach[plane] = wider;
                }
            }
        }
        if !grew {
            return Ok(reach);
        }
    }
}

/// Joins each placement's hub, which is always live, to its live spokes.
#[inline]
fn link<B: Bits>(possible: &[Placements<B>], live: &B, columns: usize, links: &mut SmallVec<[Link<B>; 8]>) {
    for Placements { rule, corners } in possible {
        let hub = rule.hub.offset(columns);
        for spoke in rule.spokes.iter().map(|spoke| spoke.offset(columns)) {
            let (distance, cells) = (hub.abs_diff(spoke), corners.and(&live.down(spoke)).up(hub.min(spoke)));
            match links.iter_mut().find(|link| link.distance == distance) {
                Some(link) => link.cells = link.cells.or(&cells),
                None => links.push(Link { distance, cells }),
            }
        }
    }
}

/// The cells that are linked to the lowest live one.
#[inline]
fn flood<B: Bits>(live: &B, links: &[Link<B>], size: Size, budget: &Budget) -> Result<B> {
    let mut found = B::single(live.lowest());
    loop {
        budget.spend(size.words() * (1 + links.len()))?;
        let before = found.clone();
        for link in links {
            found = found.or(&found.down(link.distance).and(&link.cells));
            // Most of the way is upwards, so go there in strides that double (a Kogge–Stone fill).
            let (mut stride, mut starts) = (link.distance, link.cells.clone());
            while !found.and(&starts).is_empty() {
                found = found.or(&found.and(&starts).up(stride));
                starts = starts.and(&starts.down(stride));
                stride *= 2;
            }
        }
        if found == before || found == *live {
            return Ok(found);
        }
    }
}

#[inline]
pub fn cut_out<B: Bits, const N: usize>(
    board: &Region<B, N>,
    extent: &B,
    moves: u32,
    symmetries: &Symmetries,
) -> Part<N> {
    let (corner, size) = board.size.bounds(extent);
    match size.words() {
        1 => {
            let (region, negated) = symmetries.standard(board.cropped(corner, size));
            Part { piece: Piece::Single(region), negated, moves }
        }
        2 => {
            let (region, negated) = symmetries.standard(board.cropped(corner, size));
            Part { piece: Piece::Double(region), negated, moves }
        }
        _ => {
            let (region, negated) = symmetries.standard(board.cropped(corner, size));
            Part { piece: Piece::Wide(Box::new(region)), negated, moves }
        }
    }
}
