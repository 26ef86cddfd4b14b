//! Bounds on the value of a large region, from the values of narrow bands of it.
//!
//! A player who promises never to play across some lines can only lose by that (the one-hand-tied principle). If no
//! pattern of the other player lies across them either, the region is then a sum of bands.

use super::bits::Bits;
use super::placements::placements;
use super::region::{Region, Size};
use super::rules::Rules;
use crate::algorithms::search::Attempt;
use crate::algorithms::sums::{ONE, Stops};
use crate::theory::Player;

/// A band with more cells is not valued.
const MOST_CELLS: usize = 32;
const WIDEST: usize = 3;

/// How one player may cut a board.
#[derive(Clone, Copy)]
pub struct Cuts {
    player: Player,
    /// Whether the bands are columns, or else rows.
    are_upright: bool,
    /// The most lines in a band. It is enough for each of the player's patterns.
    width: usize,
}

impl Cuts {
    /// None unless all patterns of the other player lie along one axis, and some of this one's do not.
    pub fn of(rules: &Rules, player: Player) -> Option<Cuts> {
        [false, true].into_iter().find_map(|are_upright| {
            let width = |player| {
                let own = rules.list.iter().filter(|rule| rule.is_for(player)).map(|rule| rule.pattern.last);
                own.map(|last| 1 + if are_upright { last.column } else { last.row }).max().unwrap_or(1)
            };
            (width(player.other()) == 1 && (2..=WIDEST).contains(&width(player))).then(|| Cuts {
                player,
                are_upright,
                width: width(player),
            })
        })
    }

    /// The guarantee of the cutting with the best mean. `of_band` gives that of one band, if it has a value.
    #[inline]
    pub fn guarantee<B: Bits, const N: usize>(
        self,
        rules: &Rules,
        region: &Region<B, N>,
        mut of_band: impl FnMut(Region<u64, N>) -> Attempt<Option<Stops>>,
    ) -> Attempt<Option<Stops>> {
        let (rows, columns) = (region.size.rows(), region.size.columns());
        let (lines, length) = if self.are_upright { (columns, rows) } else { (rows, columns) };
        if length * self.width > MOST_CELLS {
            return Ok(None);
        }
        let (rest, reserved) = self.without_safe_moves(rules, region);
        // `best[k]` is the best cutting of the first `end - 1 - k` lines.
        let mut best = [Some(Stops::of_number(reserved * ONE)), None, None];
        for end in 1..=lines {
            let mut found: Option<Stops> = None;
            for width in 1..=end.min(self.width) {
                let (corner, size) = match self.are_upright {
                    true => (end - width, Size::new(length, width)),
                    false => ((end - width) * columns, Size::new(width, length)),
                };
                if let (Some(before), Some(size)) = (best[width - 1], size)
                    && let Some(band) = of_band(rest.cropped(corner, size))?
                    && found.is_none_or(|found| found.mean < before.mean + band.mean)
                {
                    found = Some(before + band);
                }
            }
            best = [found, best[0], best[1]];
        }
        Ok(best[0])
    }

    /// Where moves only erase, a move on cells that the other player cannot touch can be kept for the end. Each is worth
    /// 1, wherever the cuts fall, unless the player's own moves could overwrite it unread. Gives the region without them, and their number.
    fn without_safe_moves<B: Bits, const N: usize>(self, rules: &Rules, region: &Region<B, N>) -> (Region<B, N>, i64) {
        let (mut rest, mut count, columns) = (region.clone(), 0, region.size.columns());
        let writes_blindly =
            rules.list.iter().any(|rule| rule.is_for(self.player) && !rule.pattern.writes_only_what_it_reads());
        if !rules.erasing || !rules.ends || writes_blindly {
            return (rest, count);
        }
        let (all, mut safe) = (placements::<B>(rules, region.size), region.planes.clone());
        for theirs in all.iter().filter(|its| its.rule.is_for(self.player.other())) {
            let corners = theirs.matching(&region.planes, columns);
            for spot in theirs.rule.spokes.iter().chain([&theirs.rule.hub]) {
                safe.iter_mut().for_each(|plane| *plane = plane.without(&corners.up(spot.offset(columns))));
            }
        }
        for own in all.iter().filter(|its| its.rule.is_for(self.player)) {
            while let Some(corner) = own.matching(&safe, columns).members().next() {
                count += 1;
                for &(spot, plane) in &own.rule.pattern.reads {
                    let cell = B::single(corner + spot.offset(columns));
                    (safe[plane], rest.planes[plane]) = (safe[plane].without(&cell), rest.planes[plane].without(&cell));
                }
            }
        }
        (rest, count)
    }
}
