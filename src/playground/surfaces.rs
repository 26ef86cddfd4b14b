//! A position as a picture to click on. Which clicks make a move follows from comparing the position with that option.

use std::collections::HashSet;

use crate::interp::hackenbush::{cut, edges};
use crate::ir::Kind;
use crate::render::drawing::Drawing;
use crate::render::drawing::palette::{GOLD, INK, SLATE};
use crate::render::export::canvas::{Canvas, Point, between, text_width};
use crate::render::export::{board, hackenbush};
use crate::value::cells::column_name;
use crate::value::{Atom, Game, Grid, Position, Value};

const MOST_CELLS: usize = 900;
const MOST_COUNTERS: i64 = 200;
const MOST_HEAPS: usize = 16;
const COUNTERS_A_ROW: usize = 20;
const PITCH: f64 = 28.0;

pub struct Surface {
    pub drawing: Drawing,
    pub spots: Vec<Spot>,
    pub gestures: Vec<Gesture>,
    /// Whether the spots are edges, each of which names the move that cuts it.
    pub has_edges: bool,
}

/// A rectangle that can be clicked.
pub struct Spot {
    pub centre: Point,
    pub size: Point,
    /// In degrees.
    pub angle: f64,
    pub name: String,
}

/// The clicks that make a move.
pub struct Gesture {
    pub made: usize,
    pub spots: Vec<usize>,
    pub order: Order,
}

#[derive(Clone, Copy, Debug)]
pub enum Order {
    /// A piece, and then where it goes.
    Fixed,
    Any,
    /// In any order, and only as many as tell the move from the others.
    Enough,
}

/// Each move by its number, with what it makes of the part.
type Moves<'a> = &'a [(usize, &'a Game)];

fn position(game: &Game) -> Option<&Position> {
    if let [term] = game.terms()
        && let Atom::Position(position) = &term.atom
    {
        Some(position)
    } else {
        None
    }
}

impl Surface {
    pub fn of(part: &Game, moves: Moves) -> Option<Surface> {
        match part.board() {
            Some(grid) => cells(grid, moves),
            None => position(part).and_then(|position| stalks(position, moves).or_else(|| counters(position, moves))),
        }
    }
}

fn cells(grid: &Grid, moves: Moves) -> Option<Surface> {
    let (rows, columns) = (grid.rows(), grid.columns);
    let mut canvas = Some(grid).filter(|_| rows * columns <= MOST_CELLS).and_then(|grid| board::draw(grid).ok())?;
    for row in 0..rows {
        canvas.text((-board::SIDE * 0.8, board::centre((row, 0)).1), &(rows - row).to_string(), 13.0, SLATE);
    }
    for column in 0..columns {
        canvas.text(
            (board::centre((0, column)).0, (rows as f64 - 0.2) * board::SIDE),
            &column_name(column),
            13.0,
            SLATE,
        );
    }
    let spot = |cell| Spot {
        centre: board::centre(cell),
        size: (board::SIDE, board::SIDE),
        angle: 0.0,
        name: grid.name(cell),
    };
    let gesture = |&(made, result): &(usize, &Game)| {
        let cells = grid.move_to(result.board()?)?;
        let others = if let [first, _, _, .., last] = cells.others[..] { vec![first, last] } else { cells.others };
        let spots =
            cells.path.into_iter().flatten().chain(others).map(|(row, column)| row * columns + column).collect();
        Some(Gesture { made, spots, order: if cells.path.is_some() { Order::Fixed } else { Order::Any } })
    };
    let spots = (0..rows * columns).map(|index| spot((index / columns, index % columns))).collect();
    Some(Surface {
        drawing: canvas.finish(),
        spots,
        gestures: moves.iter().filter_map(gesture).collect(),
        has_edges: false,
    })
}

/// For coloured edges that stand on the ground, where each move cuts one.
fn stalks(position: &Position, moves: Moves) -> Option<Surface> {
    let [picture] = &position.coords[..] else { return None };
    let edges = edges(picture).ok().filter(|edges| !edges.is_empty() || position.ruleset.is_hackenbush())?;
    let (drawing, curves) = hackenbush::draw(picture).ok()?;
    let unordered =
        |picture: &Value| picture.items().map_or_else(|| picture.clone(), |edges| Value::set(edges.to_vec()));
    let left = Vec::from_iter((0..edges.len()).map(|index| unordered(&cut(picture, &edges, index))));
    let mut gestures = vec![];
    for &(made, result) in moves {
        let after = unordered(&self::position(result)?.coords[0]);
        let cuts = Vec::from_iter((0..edges.len()).filter(|&index| left[index] == after));
        cuts.first()?;
        gestures.extend(cuts.into_iter().map(|index| Gesture { made, spots: vec![index], order: Order::Any }));
    }
    // A word that only happens to have the letters of colours shows no cut.
    if moves.is_empty() && picture.letters().is_some() && !position.ruleset.is_hackenbush() {
        return None;
    }
    let spot = |(index, curve): (usize, &Vec<Point>)| {
        let (from, to, name) =
            (curve[0], curve[curve.len() - 1], format!("{:?} edge {}", edges[index].colour, index + 1).to_lowercase());
        let pull = between(curve[1], curve[curve.len() - 2], 0.5);
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        match from == to {
            true => Spot { centre: between(from, pull, 0.7), size: (30.0, 30.0), angle: 0.0, name },
            false => Spot {
                centre: between(between(from, to, 0.5), pull, 0.5),
                size: (dx.hypot(dy) - 16.0, 18.0),
                angle: dy.atan2(dx).to_degrees(),
                name,
            },
        }
    };
    Some(Surface { drawing, spots: curves.iter().enumerate().map(spot).collect(), gestures, has_edges: true })
}

/// The name and size of each heap, if the coordinates are small natural numbers or lists of them.
fn heaps(position: &Position) -> Option<Vec<(String, usize)>> {
    let size = |heap: &Value| heap.small().filter(|size| (0..=MOST_COUNTERS).contains(size)).map(|size| size as usize);
    let mut heaps = vec![];
    for (coordinate, value) in position.ruleset.rules().coordinates.iter().zip(&position.coords) {
        match coordinate.kind {
            Kind::Natural => heaps.push((coordinate.name.to_string(), size(value)?)),
            Kind::List => {
                for (index, entry) in value.items()?.iter().enumerate() {
                    heaps.push((format!("{}[{index}]", coordinate.name), size(entry)?));
                }
            }
            _ => return None,
        }
    }
    (heaps.len() <= MOST_HEAPS).then_some(heaps)
}

/// A click takes a counter and those after it. Where a heap may split, two clicks take the counters from one to the other.
fn counters(position: &Position, moves: Moves) -> Option<Surface> {
    let heaps = heaps(position)?;
    let (mut canvas, mut spots, mut starts, mut row) = (Canvas::default(), vec![], vec![], 0);
    for (name, size) in &heaps {
        starts.push(spots.len());
        let label = format!("{name} = {size}");
        canvas.text((-PITCH * 0.8 - text_width(&label, 13.0) / 2.0, row as f64 * PITCH), &label, 13.0, INK);
        for index in 0..*size {
            let centre = ((index % COUNTERS_A_ROW) as f64 * PITCH, (row + index / COUNTERS_A_ROW) as f64 * PITCH);
            canvas.circle(centre, PITCH * 0.38, GOLD);
            spots.push(Spot {
                centre,
                size: (PITCH, PITCH),
                angle: 0.0,
                name: format!("counter {} of {name}", index + 1),
            });
        }
        row += size.div_ceil(COUNTERS_A_ROW).max(1);
    }
    let sizes = |game: &Game| {
        let own = |term: &crate::value::Term| match &term.atom {
            Atom::Position(its) if its.ruleset == position.ruleset => self::heaps(its),
            _ => None,
        };
        Some(
            game.terms()
                .iter()
                .map(own)
                .collect::<Option<Vec<_>>>()?
                .concat()
                .into_iter()
                .map(|(_, size)| size)
                .collect::<Vec<usize>>(),
        )
    };
    let splits = heaps.len() == 1 && moves.iter().any(|(_, result)| result.terms().len() > 1);
    let (mut gestures, mut known_splits) = (vec![], HashSet::new());
    for &(made, result) in moves {
        let Some(after) = sizes(result) else { continue };
        let left = |heap: usize| after.get(heap).copied().unwrap_or(0);
        if splits && after.len() <= 2 && left(0) + left(1) <= heaps[0].1 && heaps[0].1 > left(0).max(left(1)) {
            // Rules often give a split and its mirror image, which are one move to the player.
            let both_ways = [(left(0), left(1)), (left(1), left(0))];
            for (before, behind) in both_ways.into_iter().filter(|split| known_splits.insert(*split)) {
                let mut spots = vec![before, (heaps[0].1 - behind - 1).max(before)];
                spots.dedup();
                gestures.push(Gesture { made, spots, order: Order::Any });
            }
        } else if !splits
            && result.terms().len() <= 1
            && after.len() <= heaps.len()
            && (0..heaps.len()).all(|heap| left(heap) <= heaps[heap].1)
        {
            let spots = Vec::from_iter(
                (0..heaps.len()).filter(|&heap| left(heap) < heaps[heap].1).map(|heap| starts[heap] + left(heap)),
            );
            gestures.extend((!spots.is_empty()).then_some(Gesture { made, spots, order: Order::Enough }));
        }
    }
    Some(Surface { drawing: canvas.finish(), spots, gestures, has_edges: false })
}
