//! The pieces of a `picture`.

use super::surface::{Gesture, Moves, Painter, Spot, Surface, common};
use crate::base::{Map, Result, Set};
use crate::render::drawing::palette::described;
use crate::render::export::pieces::Scale;
use crate::value::Picture;
use crate::value::picture::{Bounds, Colour, Polygon, usual_size};

/// With more pairs of a move and a piece, the picture only shows the position.
const MOST_COMPARISONS: usize = 400_000;

/// The corners of a piece, rounded so that shifting it there and back changes nothing.
type Place = Vec<[i64; 2]>;

/// `start` keeps the frame and the scale as they were at first.
pub fn surface(pieces: &[Polygon], start: Option<&Picture>, moves: Moves, after: Painter) -> Result<Option<Surface>> {
    let grain = usual_size(pieces) / 4096.0;
    let place = |piece: &Polygon| -> Place {
        piece.corners.iter().map(|at| at.map(|along| (along / grain).round() as i64)).collect()
    };
    let (own, bounds) =
        (Vec::from_iter(pieces.iter().map(|piece| (place(piece), piece.colour))), Bounds::round(pieces));
    let (known, mut new_places, mut added) = (Set::from_iter(own.iter().cloned()), Map::default(), vec![]);
    let (mut plain, mut mirrored, mut colours) = (vec![], vec![], vec![]);
    // A row that may split may as well lose pieces at its other end.
    let splits = moves.iter().any(|(_, result)| result.terms().len() == 2);
    for &(made, result) in moves.iter().filter(|_| moves.len() * pieces.len() <= MOST_COMPARISONS) {
        let as_pieces = |part| if let Picture::Pieces(pieces) = part { Some(pieces) } else { None };
        let parts = after(result)?.and_then(|parts| parts.into_iter().map(as_pieces).collect::<Option<Vec<_>>>());
        for (index, next) in parts.map(|parts| arrangements(bounds, parts, splits)).into_iter().flatten().enumerate() {
            let painted: Set<(Place, Colour)> = next.iter().map(|piece| (place(piece), piece.colour)).collect();
            let places = Set::from_iter(painted.iter().map(|(place, _)| place));
            let which =
                |is: &dyn Fn(&(Place, Colour)) -> bool| Vec::from_iter((0..own.len()).filter(|&index| is(&own[index])));
            let new = Vec::from_iter(next.iter().filter(|piece| !known.contains(&(place(piece), piece.colour))));
            // What a move takes away tells more of it than what it paints anew, and that more than what it adds.
            let mut changed = which(&|piece| !places.contains(&piece.0));
            if changed.is_empty() {
                changed = which(&|piece| !painted.contains(piece));
            }
            if changed.is_empty() {
                changed.extend(new.iter().map(|&piece| {
                    *new_places.entry(place(piece)).or_insert_with(|| {
                        added.push(piece.clone());
                        own.len() + added.len() - 1
                    })
                }));
            }
            let removed = changed.iter().filter_map(|&spot| pieces.get(spot)).filter(|_| new.is_empty());
            colours.push(common(new.iter().copied().chain(removed).map(|piece| piece.colour)));
            if index == 0 { &mut plain } else { &mut mirrored }.push((made, changed));
        }
    }
    // A mirror image counts only where no rule gives that move itself.
    let mut seen = Set::from_iter(plain.iter().map(|(_, changed)| changed.clone()));
    plain.extend(mirrored.into_iter().filter(|(_, changed)| seen.insert(changed.clone())));
    let start = if let Some(Picture::Pieces(start)) = start { &start[..] } else { &[] };
    let scale = Scale::of(&[start, pieces, &added].concat());
    let spot = |(index, piece)| Spot {
        outline: scale.outline(piece),
        is_line: false,
        name: format!("piece {}", index + 1_usize),
    };
    let spots = Vec::from_iter(pieces.iter().chain(&added).enumerate().map(spot));
    let (gestures, colour) = (Gesture::by_changes(plain, spots.len()), common(colours).flatten());
    let own_pieces = colour.map(|colour| described(colour).0.to_owned());
    Ok(Some(Surface { own_pieces, ..Surface::new(scale.draw(pieces).finish(), spots, gestures) }))
}

/// Where the parts of an option lie in the picture that they came from. If there are two, one stays where it is drawn and the
/// other lies at the far end; the mirror image comes second.
fn arrangements(whole: Bounds, parts: Vec<Vec<Polygon>>, splits: bool) -> Vec<Vec<Polygon>> {
    let at_far_end = |part: &[Polygon]| {
        let high = Bounds::round(part).high;
        Vec::from_iter(part.iter().map(|piece| piece.moved([0, 1].map(|axis| whole.high[axis] - high[axis]))))
    };
    match &parts[..] {
        [first, second] => {
            vec![[first.clone(), at_far_end(second)].concat(), [second.clone(), at_far_end(first)].concat()]
        }
        [only] if splits => vec![only.clone(), at_far_end(only)],
        _ => vec![parts.concat()],
    }
}
