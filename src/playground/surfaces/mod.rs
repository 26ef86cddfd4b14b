//! A position as a picture to click on. Which clicks make a move follows from comparing the position with that option.

mod cells;
mod counters;
mod graphs;
mod pieces;
mod stalks;
mod surface;

pub use surface::{Spot, Surface, common};

use crate::base::Result;
use crate::interp;
use crate::solver::{Move, Solver};
use crate::value::{Game, Picture};

/// The parts of a game that has come from this start, each with its surface if it has one.
pub fn of(solver: &mut Solver, start: &Game, game: &Game, moves: &[Move]) -> Result<Vec<(Game, Option<Surface>)>> {
    let start_picture = interp::picture_if_small(solver, start)?;
    // The parts into which a graph falls stay in one picture.
    let options = Vec::from_iter(moves.iter().map(|made| &made.option).enumerate());
    if let Some(whole) = graphs::surface(start, game, &options).filter(|_| start_picture.is_none()) {
        return Ok(vec![(game.clone(), Some(whole))]);
    }
    let start_picture = start_picture.filter(|_| start.terms().len() == 1 && game.terms().len() == 1);
    let mut parts = vec![];
    for (index, term) in game.terms().iter().enumerate() {
        let part = Game::sum([term.clone()]);
        let own = moves.iter().enumerate().filter(|(_, made)| made.part == index);
        let own = Vec::from_iter(own.map(|(number, made)| (number, &made.result)));
        let surface = of_part(solver, &part, &own, start_picture.as_ref())?;
        parts.push((part, surface));
    }
    Ok(parts)
}

fn of_part(
    solver: &mut Solver,
    part: &Game,
    moves: surface::Moves,
    start: Option<&Picture>,
) -> Result<Option<Surface>> {
    let Some(position) = part.terms()[0].position() else { return Ok(None) };
    let mut after = |result: &Game| {
        let parts = result.terms().iter().map(|term| interp::picture_if_small(solver, &Game::sum([term.clone()])));
        parts.collect::<Result<Option<Vec<Picture>>>>()
    };
    Ok(match (after(part)?.and_then(|mut only| only.pop()), part.board()) {
        (Some(Picture::Pieces(own)), _) => pieces::surface(&own, start, moves, &mut after)?,
        (Some(Picture::Board(board)), _) => cells::surface(&board, moves, &mut after)?,
        (None, Some(board)) => {
            let mut boards = |result: &Game| {
                let board = |term: &crate::value::Term| Game::sum([term.clone()]).board().cloned().map(Picture::Board);
                Ok(result.terms().iter().map(board).collect())
            };
            cells::surface(board, moves, &mut boards)?
        }
        (None, None) => stalks::surface(position, moves)
            .or_else(|| graphs::surface(part, part, moves))
            .or_else(|| counters::surface(position, moves)),
    })
}
