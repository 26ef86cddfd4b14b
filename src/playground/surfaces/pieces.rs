//! The pieces of a `picture`.

use super::surface::{Gesture, Moves, Painter, Spot, Surface, common};
use crate::base::{Map, Result, Set};
use crate::render::drawing::palette::{described, hex};
use crate::render::export::pieces::Scale;
use crate::value::Picture;
use crate::value::picture::{Bounds, Colour, Polygon, usual_size};

/// With more pairs of a move and a piece, the picture only shows the position.
const MOST_COMPARISONS: usize = 400_000;

/// The corners of a piece, rounded so that shifting it there and back changes nothing.
type Place = Vec<[i64; 2]>;

/// A picture, ready to be compared with those of its options.
struct Before<'a> {
    pieces: &'a [Polygon],
    grain: f64,
    painted: Vec<(Place, Colour)>,
}

/// What a move does to a picture.
struct Change {
    made: usize,
    /// The pieces that it takes away or, if there are none, those that it paints anew.
    changed: Vec<usize>,
    /// The pieces that it puts where there was no such piece.
    added: Vec<Polygon>,
    /// That of all that it paints or adds, or else of all that it takes.
    colour: Option<Colour>,
}

impl Before<'_> {
    fn of(pieces: &[Polygon]) -> Before<'_> {
        let mut before = Before { pieces, grain: usual_size(pieces) / 4096.0, painted: vec![] };
        before.painted = pieces.iter().map(|piece| (before.place(piece), piece.colour)).collect();
        before
    }

    fn place(&self, piece: &Polygon) -> Place {
        piece.corners.iter().map(|at| at.map(|along| (along / self.grain).round() as i64)).collect()
    }

    fn change(&self, made: usize, next: Vec<Polygon>) -> Change {
        let after = Vec::from_iter(next.iter().map(|piece| (self.place(piece), piece.colour)));
        let missing = |these: &[(Place, Colour)], those: &[(Place, Colour)], minds_colour: bool| {
            let there = Set::from_iter(those.iter().map(|(place, colour)| (place, minds_colour.then_some(colour))));
            let is_missing =
                |index: &usize| !there.contains(&(&these[*index].0, minds_colour.then_some(&these[*index].1)));
            Vec::from_iter((0..these.len()).filter(is_missing))
        };
        let (taken, new) = (missing(&self.painted, &after, false), missing(&after, &self.painted, true));
        let colour = match new.is_empty() {
            true => common(taken.iter().map(|&index| self.pieces[index].colour)),
            false => common(new.iter().map(|&index| next[index].colour)),
        };
        let added = missing(&after, &self.painted, false).into_iter().map(|index| next[index].clone()).collect();
        Change {
            made,
            changed: if taken.is_empty() { missing(&self.painted, &after, true) } else { taken },
            added,
            colour,
        }
    }
}

/// `start` keeps the frame and the scale as they were at first.
pub fn surface(pieces: &[Polygon], start: Option<&Picture>, moves: Moves, after: Painter) -> Result<Option<Surface>> {
    let (before, bounds, mut changes) = (Before::of(pieces), Bounds::round(pieces), vec![]);
    let splits = moves.iter().any(|(_, result)| result.terms().len() == 2);
    for &(made, result) in moves.iter().filter(|_| moves.len() * pieces.len() <= MOST_COMPARISONS) {
        let as_pieces = |part| if let Picture::Pieces(pieces) = part { Some(pieces) } else { None };
        let parts = after(result)?.and_then(|parts| parts.into_iter().map(as_pieces).collect::<Option<Vec<_>>>());
        let ways = parts.map(|parts| arrangements(bounds, parts, splits)).unwrap_or_default();
        changes.extend(ways.into_iter().map(|next| before.change(made, next)));
    }
    // What a move adds is clicked only where what it changes does not tell it from the others, as when a token moves.
    let mut namesakes: Map<Vec<usize>, usize> = Map::default();
    changes.iter().for_each(|change| *namesakes.entry(change.changed.clone()).or_default() += 1);
    for change in changes.iter_mut().filter(|change| !change.changed.is_empty() && namesakes[&change.changed] == 1) {
        change.added.clear();
    }
    let (mut added, mut numbers) =
        (Vec::from_iter(changes.iter().flat_map(|change| change.added.clone())), Map::default());
    // A larger one must not hide a smaller.
    added.sort_by(|a, b| Bounds::round([b]).longer_side().total_cmp(&Bounds::round([a]).longer_side()));
    added.retain(|piece| {
        let number = pieces.len() + numbers.len();
        *numbers.entry(before.place(piece)).or_insert(number) == number
    });
    let spots_of = |change: &Change| {
        (
            change.made,
            change
                .changed
                .iter()
                .copied()
                .chain(change.added.iter().map(|piece| numbers[&before.place(piece)]))
                .collect(),
        )
    };
    let start = if let Some(Picture::Pieces(start)) = start { &start[..] } else { &[] };
    let scale = Scale::of(&[start, pieces, &added].concat());
    let spot = |(index, piece): (usize, &Polygon)| {
        let look = if index < pieces.len() { hex(piece.colour) } else { String::new() };
        Spot { outline: scale.outline(piece), is_line: false, name: format!("piece {}", index + 1), look }
    };
    let spots = Vec::from_iter(pieces.iter().chain(&added).enumerate().map(spot));
    let gestures = Gesture::by_changes(changes.iter().map(spots_of).collect(), spots.len());
    let own_pieces =
        common(changes.iter().map(|change| change.colour)).flatten().map(|colour| described(colour).0.to_owned());
    Ok(Some(Surface { own_pieces, ..Surface::new(scale.draw(pieces).finish(), spots, gestures) }))
}

/// Where the parts of an option may lie in the picture that they came from. Of two, the second lies at the far end; and so may
/// one alone, in a game whose rows split.
fn arrangements(whole: Bounds, parts: Vec<Vec<Polygon>>, splits: bool) -> Vec<Vec<Polygon>> {
    let at_far_end = |part: &[Polygon]| {
        let high = Bounds::round(part).high;
        Vec::from_iter(part.iter().map(|piece| piece.moved([0, 1].map(|axis| whole.high[axis] - high[axis]))))
    };
    match &parts[..] {
        [first, second] => vec![[first.clone(), at_far_end(second)].concat()],
        [only] if splits => vec![only.clone(), at_far_end(only)],
        _ => vec![parts.concat()],
    }
}
