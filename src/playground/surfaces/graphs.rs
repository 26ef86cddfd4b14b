//! The vertices and edges of a graph.

use std::cmp::Reverse;

use super::surface::{Gesture, Moves, Order, Spot, Surface, common};
use crate::render::drawing::palette::described;
use crate::render::export::canvas::along;
use crate::render::export::marked::{Mark, Marked};
use crate::render::export::undirected::{Layout, colour};
use crate::value::{Game, Style};

/// What a move does to a graph.
struct Change {
    made: usize,
    /// The vertices whose marks change, each with its new one.
    marks: Vec<(usize, Mark)>,
    lost_edges: Vec<usize>,
}

/// The game is laid out as its start is. Each move comes with what it makes of the whole game.
pub fn surface(start: &Game, game: &Game, moves: Moves) -> Option<Surface> {
    let ([_], Some(whole)) = (start.terms(), Marked::of_parts(start).filter(|whole| !whole.edges.is_empty())) else {
        return None;
    };
    let (layout, now) = (Layout::of(&whole, Style::Unicode).ok()?, Marked::of_parts(game)?);
    if !now.edges.is_subset(&whole.edges) {
        return None;
    }
    let Layout { vertices, edges, names, .. } = &layout;
    let change = |&(made, option): &(usize, &Game)| {
        let next = Marked::of_parts(option)?;
        let marks = vertices.iter().map(|vertex| next.mark(vertex)).enumerate();
        let is_lost = |edge: &usize| {
            let ends = edges[*edge].0.map(|end| vertices[end]);
            now.edges.contains(&ends)
                && !next.edges.contains(&ends)
                && ends.iter().all(|end| now.mark(end) != Mark::Gone)
        };
        let marks = marks.filter(|&(vertex, mark)| mark != now.mark(vertices[vertex])).collect();
        Some(Change { made, marks, lost_edges: (0..edges.len()).filter(is_lost).collect() })
    };
    let changes = moves.iter().map(change).collect::<Option<Vec<_>>>()?;
    // Edges lie under vertices, so their spots come first.
    let line = |([a, b], curve): &([usize; 2], [_; 3])| Spot {
        outline: along(curve, 8),
        is_line: true,
        look: String::new(),
        name: format!("edge {}–{}", names[*a], names[*b]),
    };
    let square = |(place, name): (&_, &String)| Spot::square(*place, 2.0 * layout.radius, format!("vertex {name}"));
    let spots = Vec::from_iter(edges.iter().map(line).chain(layout.places.iter().zip(names).map(square)));
    let spots_of = |change: &Change| {
        Vec::from_iter(
            change.lost_edges.iter().copied().chain(change.marks.iter().map(|(vertex, _)| edges.len() + vertex)),
        )
    };
    let by_edges = changes.iter().map(|change| Some((change, edge_of(&layout, change)?))).collect::<Option<Vec<_>>>();
    let at_vertex = |vertex| Some((move_at(&layout, &changes, vertex)?, edges.len() + vertex));
    let by_vertices = Vec::from_iter((0..vertices.len()).filter_map(at_vertex));
    let clicks = Vec::from_iter(by_edges.iter().flatten().chain(&by_vertices).copied());
    // Where only single edges are left, a game on vertices looks like one on edges.
    let left = vertices.iter().filter(|vertex| now.mark(vertex) != Mark::Gone).count();
    let named = by_edges.filter(|_| by_vertices.len() < left).unwrap_or(by_vertices);
    let unnamed = changes.iter().filter(|change| clicks.iter().all(|(named, _)| named.made != change.made));
    let mut gestures =
        Gesture::by_changes(unnamed.map(|change| (change.made, spots_of(change))).collect(), spots.len());
    gestures.extend(clicks.iter().map(|&(change, spot)| Gesture {
        made: change.made,
        spots: vec![spot],
        changes: Vec::from_iter(spots_of(change).into_iter().filter(|&other| other != spot).chain([spot])),
        order: Order::Enough,
    }));
    let marks =
        clicks.iter().filter_map(|(_, spot)| spot.checked_sub(edges.len())).map(|vertex| now.mark(vertices[vertex]));
    let own_pieces = common(marks.filter(|mark| matches!(mark, Mark::Only(_))));
    let own_pieces = own_pieces.map(|mark| format!("white and {} vertices", described(colour(mark)).0));
    let names = named.iter().map(|&(change, spot)| (change.made, spots[spot].name.clone())).collect();
    Some(Surface { drawing: layout.draw(&now), spots, gestures, names, own_pieces })
}

/// The edge that the move takes away, alone or with its ends.
fn edge_of(layout: &Layout, change: &Change) -> Option<usize> {
    match (&change.lost_edges[..], &change.marks[..]) {
        ([only], marks) if marks.iter().all(|(vertex, _)| layout.edges[*only].0.contains(vertex)) => Some(*only),
        (_, [(a, Mark::Gone), (b, Mark::Gone)]) => layout.edges.iter().position(|(ends, _)| *ends == [*a, *b]),
        _ => None,
    }
}

/// The move that is played on a vertex: it changes that vertex and the most of its neighbours, and no other.
fn move_at<'a>(layout: &Layout, changes: &'a [Change], vertex: usize) -> Option<&'a Change> {
    let near =
        Vec::from_iter(layout.edges.iter().filter(|(ends, _)| ends.contains(&vertex)).flat_map(|(ends, _)| *ends));
    let rank = |change: &Change| {
        let (_, own) = change.marks.iter().find(|(changed, _)| *changed == vertex)?;
        let gone = change.marks.iter().filter(|(_, mark)| *mark == Mark::Gone).count();
        let is_near = change.marks.iter().all(|(changed, _)| *changed == vertex || near.contains(changed));
        is_near.then_some((matches!(own, Mark::Gone | Mark::Token), change.marks.len(), Reverse(gone)))
    };
    let best = changes.iter().filter_map(rank).max()?;
    let mut fitting = changes.iter().filter(|change| rank(change) == Some(best));
    fitting.next().filter(|_| fitting.next().is_none())
}
