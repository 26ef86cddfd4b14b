//! Regions that the second player wins by copying each move, turned half round (Tweedledum and Tweedledee).

use super::bits::Bits;
use super::placements::placements;
use super::region::{Piece, Region, with_region};
use super::rules::Rules;

/// Whether copying wins, under impartial rules by which play ends. If not, the value may still be 0.
pub fn copying_wins<const N: usize>(rules: &Rules, piece: &Piece<N>) -> bool {
    rules.erasing
        && piece.is_centrally_symmetric()
        && rules.symmetries.has_half_turn()
        && with_region!(piece, region => no_move_spoils_its_copy(rules, region))
}

/// Erasing makes no new match, so this stays true; and a move and its copy together keep the symmetry.
fn no_move_spoils_its_copy<B: Bits, const N: usize>(rules: &Rules, region: &Region<B, N>) -> bool {
    let (columns, last) = (region.size.columns(), region.size.cells() - 1);
    placements::<B>(rules, region.size).iter().all(|own| {
        let pattern = &own.rule.pattern;
        own.matching(&region.planes, columns).members().all(|corner| {
            pattern.writes.iter().all(|(written, _)| {
                let opposite = last - (corner + written.offset(columns));
                pattern.reads.iter().all(|(read, _)| corner + read.offset(columns) != opposite)
            })
        })
    })
}
