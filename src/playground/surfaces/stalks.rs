//! Coloured edges that stand on the ground, where each move cuts one.

use super::surface::{Gesture, Moves, Order, Spot, Surface, common};
use crate::interp::hackenbush::{cut, edges};
use crate::render::export::canvas::along;
use crate::render::export::hackenbush;
use crate::theory::hackenbush::Colour;
use crate::value::{Position, Value};

pub fn surface(position: &Position, moves: Moves) -> Option<Surface> {
    let [picture] = &position.coords[..] else { return None };
    let edges = edges(picture).ok().filter(|edges| !edges.is_empty() || position.ruleset.is_hackenbush())?;
    // A word that only happens to have the letters of colours shows no cut.
    if moves.is_empty() && picture.letters().is_some() && !position.ruleset.is_hackenbush() {
        return None;
    }
    let (drawing, curves) = hackenbush::draw(picture).ok()?;
    let colour = |index: usize| format!("{:?}", edges[index].colour).to_lowercase();
    let name = |index: usize| format!("{} edge {}", colour(index), index + 1);
    let left = Vec::from_iter((0..edges.len()).map(|index| cut(picture, &edges, index)));
    let sorted = |picture: &Value| {
        let mut edges = picture.items().map_or_else(|| vec![picture.clone()], |edges| edges.to_vec());
        edges.sort();
        edges
    };
    let mut cuts = vec![];
    for &(made, result) in moves {
        let [term] = result.terms() else { return None };
        let after = &term.position()?.coords[0];
        let which = |is: &dyn Fn(&Value) -> bool| Vec::from_iter((0..edges.len()).filter(|&index| is(&left[index])));
        // The order of the list tells twin edges apart, if the rules keep it.
        let exact = Some(which(&|rest| rest == after)).filter(|found| !found.is_empty());
        let found =
            exact.or_else(|| Some(which(&|rest| sorted(rest) == sorted(after))).filter(|found| !found.is_empty()))?;
        cuts.extend(found.into_iter().map(|index| (made, index)));
    }
    let spot = |(index, curve): (usize, &Vec<_>)| Spot {
        outline: along(curve, 8),
        is_line: true,
        look: String::new(),
        name: name(index),
    };
    let own = cuts.iter().map(|&(_, index)| index).filter(|&index| edges[index].colour != Colour::Green);
    Some(Surface {
        drawing,
        spots: curves.iter().enumerate().map(spot).collect(),
        gestures: cuts.iter().map(|&(made, index)| Gesture::on(made, vec![index], Order::Any)).collect(),
        names: cuts.iter().map(|&(made, index)| (made, name(index))).collect(),
        own_pieces: common(own.map(colour)),
    })
}
