//! What can be clicked, and which clicks make which move.

use crate::base::Result;
use crate::render::drawing::Drawing;
use crate::render::export::canvas::Point;
use crate::value::{Game, Picture};

/// Each move by its number, with what it makes of the part.
pub type Moves<'a> = &'a [(usize, &'a Game)];
/// Gives the picture of each part of a game, if all have one.
pub type Painter<'a> = &'a mut dyn FnMut(&Game) -> Result<Option<Vec<Picture>>>;

pub struct Surface {
    pub drawing: Drawing,
    pub spots: Vec<Spot>,
    pub gestures: Vec<Gesture>,
    /// For the moves that are best named by what is clicked.
    pub names: Vec<(usize, String)>,
    /// What all the moves place, move or cut, in words.
    pub own_pieces: Option<String>,
}

pub struct Spot {
    pub outline: Vec<Point>,
    /// Whether it is the line through those points, and not what they enclose.
    pub is_line: bool,
    pub name: String,
    /// Its colour or symbol, by which the page sees what the last move has changed.
    pub look: String,
}

/// The clicks that make a move.
pub struct Gesture {
    pub made: usize,
    pub spots: Vec<usize>,
    /// The spots that the move changes.
    pub changes: Vec<usize>,
    pub order: Order,
}

#[derive(Clone, Copy, Debug)]
pub enum Order {
    /// A piece, and then where it goes.
    Fixed,
    Any,
    /// One of its spots, and then as many of its changes as tell it from the other moves.
    Enough,
}

impl Surface {
    pub fn new(drawing: Drawing, spots: Vec<Spot>, gestures: Vec<Gesture>) -> Surface {
        Surface { drawing, spots, gestures, names: vec![], own_pieces: None }
    }
}

impl Spot {
    pub fn square((x, y): Point, side: f64, name: String) -> Spot {
        let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
        Spot {
            outline: corners.map(|(right, down)| (x + right * side, y + down * side)).to_vec(),
            is_line: false,
            look: String::new(),
            name,
        }
    }
}

impl Gesture {
    pub fn on(made: usize, spots: Vec<usize>, order: Order) -> Gesture {
        Gesture { made, changes: spots.clone(), spots, order }
    }

    /// A click on a spot means the least move that changes it, as a bite of Chomp is known by its corner. A move that is
    /// nowhere the least shares those of its spots where it comes nearest to that.
    pub fn by_changes(moves: Vec<(usize, Vec<usize>)>, spots: usize) -> Vec<Gesture> {
        let mut least = vec![usize::MAX; spots];
        for (_, changes) in &moves {
            changes.iter().for_each(|&spot| least[spot] = least[spot].min(changes.len()));
        }
        let gesture = |(made, changes): (usize, Vec<usize>)| {
            let nearest = changes.iter().map(|&spot| least[spot]).max()?;
            let spots = changes.iter().copied().filter(|&spot| least[spot] == nearest).collect();
            Some(Gesture { made, spots, changes, order: Order::Enough })
        };
        moves.into_iter().filter_map(gesture).collect()
    }
}

/// The one item that all of them are.
pub fn common<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    items.next().filter(|first| items.all(|item| item == *first))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spot_belongs_to_the_least_move_that_changes_it() {
        // The bites of a 2 by 2 bar without its corner; and a move that changes nothing.
        let bites = vec![(0, vec![0, 2]), (1, vec![1, 2]), (2, vec![2]), (3, vec![])];
        let spots = |moves| Vec::from_iter(Gesture::by_changes(moves, 3).into_iter().map(|its| its.spots));
        assert_eq!(spots(bites), [[0], [1], [2]]);
        // One pin, its neighbour, or both.
        assert_eq!(spots(vec![(0, vec![0]), (1, vec![1]), (2, vec![0, 1])]), [vec![0], vec![1], vec![0, 1]]);
    }
}
