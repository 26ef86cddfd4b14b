//! The cells of a board.

use super::surface::{Gesture, Moves, Order, Painter, Spot, Surface, common};
use crate::base::Result;
use crate::render::drawing::palette::SLATE;
use crate::render::export::board::{self, SIDE, centre};
use crate::value::cells::{Cell, CellMove, column_name};
use crate::value::{Grid, Picture};

const MOST_CELLS: usize = 900;
/// A move on more cells is known by fewer clicks.
const MOST_CLICKS: usize = 3;

pub fn surface(grid: &Grid, moves: Moves, after: Painter) -> Result<Option<Surface>> {
    let (rows, columns) = (grid.rows(), grid.columns);
    if rows * columns > MOST_CELLS {
        return Ok(None);
    }
    let mut canvas = board::draw(grid)?;
    for row in 0..rows {
        canvas.text((-SIDE * 0.8, centre((row, 0)).1), &(rows - row).to_string(), 13.0, SLATE);
    }
    for column in 0..columns {
        canvas.text((centre((0, column)).0, (rows as f64 - 0.2) * SIDE), &column_name(column), 13.0, SLATE);
    }
    let numbers = |cells: &[Cell]| Vec::from_iter(cells.iter().map(|(row, column)| row * columns + column));
    let (mut steps, mut others, mut pieces, mut is_simple) = (vec![], vec![], vec![], true);
    for &(made, result) in moves {
        let Some(parts) = after(result)? else { continue };
        let boards =
            Vec::from_iter(parts.iter().filter_map(|part| if let Picture::Board(it) = part { Some(it) } else { None }));
        match boards[..] {
            [next] if let Some(cells) = grid.move_to(next) => {
                pieces.push(piece(grid, next, &cells));
                is_simple &= cells.others.len() <= MOST_CLICKS;
                match cells.path {
                    Some(path) if cells.others.len() <= MOST_CLICKS => {
                        steps.push(Gesture::on(made, numbers(&[&path[..], &cells.others].concat()), Order::Fixed))
                    }
                    _ => others.push((made, numbers(&cells.others))),
                }
            }
            _ => {
                is_simple = false;
                others.push((made, numbers(&lost(grid, &boards))));
            }
        }
    }
    match is_simple {
        true => steps.extend(others.into_iter().map(|(made, cells)| Gesture::on(made, cells, Order::Any))),
        false => steps.extend(Gesture::by_changes(others, rows * columns)),
    }
    let spots = all_cells(grid)
        .map(|cell| Spot { look: grid.at(cell).into(), ..Spot::square(centre(cell), SIDE, grid.name(cell)) })
        .collect();
    Ok(Some(Surface { own_pieces: common(pieces).flatten(), ..Surface::new(canvas.finish(), spots, steps) }))
}

fn all_cells(grid: &Grid) -> impl Iterator<Item = Cell> {
    (0..grid.rows()).flat_map(|row| (0..grid.columns).map(move |column| (row, column)))
}

/// The cells that are not found again on boards of other sizes. Each of those is laid in the corner where it fits best.
fn lost(grid: &Grid, boards: &[&Grid]) -> Vec<Cell> {
    boards.iter().fold(all_cells(grid).collect(), |lost: Vec<Cell>, part| {
        let (down, right) =
            (grid.rows() as isize - part.rows() as isize, grid.columns as isize - part.columns as isize);
        let rest = |(top, left): (isize, isize)| {
            let stays = |&(row, column): &Cell| {
                let inside = row.checked_add_signed(-top).zip(column.checked_add_signed(-left));
                inside.is_some_and(|at| {
                    at.0 < part.rows() && at.1 < part.columns && part.at(at) == grid.at((row, column))
                })
            };
            Vec::from_iter(lost.iter().copied().filter(|cell| !stays(cell)))
        };
        [(0, 0), (down, 0), (0, right), (down, right)].map(rest).into_iter().min_by_key(Vec::len).unwrap_or_default()
    })
}

/// What a move places or moves, in words.
fn piece(before: &Grid, after: &Grid, made: &CellMove) -> Option<String> {
    let symbol = made
        .path
        .map(|[from, _]| before.at(from))
        .or_else(|| common(made.others.iter().map(|&cell| after.at(cell))))?;
    Some(match (symbol, &made.others[..]) {
        ('x', _) => "black".to_owned(),
        ('o', _) => "white".to_owned(),
        ('#' | '.', [first, .., last]) if first.1 == last.1 => "upright".to_owned(),
        ('#' | '.', [first, .., last]) if first.0 == last.0 => "across".to_owned(),
        ('#' | '.', _) => return None,
        _ => symbol.into(),
    })
}
