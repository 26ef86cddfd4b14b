//! The positions of any puzzle, as keys of one word.

use super::expand::push_options_of_part;
use super::nodes::{Part, game_of, node_of, part_of, ruleset_of};
use crate::algorithms::search::{Attempt, Halt, KeyMoves, Node, Options, Puzzle, Searched, shortest_path, sums};
use crate::base::{Budget, Error};
use crate::interp::Constraints;
use crate::ir::Ending;
use crate::solver::state::Solver;
use crate::theory::Player;
use crate::value::{Coords, Game, Position};

pub fn not_one_position(reached: &Game) -> Error {
    Error::new(format!("a move of a puzzle must lead to one position of that puzzle, not to {}", reached.brief()))
        .hint("to hold several heaps, use a coordinate of the kind `list`")
}

/// Looks at no more than `limit` positions.
pub fn shortest_solution(solver: &mut Solver, start: &Position, limit: usize) -> Attempt<Searched<Coords>> {
    let (root, constraints) = (node_of(solver, start)?, Constraints::of(&start.ruleset));
    let mut puzzle = PuzzleNodes { solver, constraints, limit, is_cut_short: false };
    Ok(match shortest_path(&mut puzzle, ([root.into()], Node::BITS), limit, &mut (0, 0)) {
        Ok(Searched::Exhausted(_)) if puzzle.is_cut_short => Searched::Limit,
        Err(Halt::Spent) => Searched::Limit,
        searched => searched?.map(|key| puzzle.coords(&key)),
    })
}

struct PuzzleNodes<'a> {
    solver: &'a mut Solver,
    constraints: Constraints<'a>,
    limit: usize,
    /// Whether a position had more moves than the limit. The first ones are still looked at.
    is_cut_short: bool,
}

impl PuzzleNodes<'_> {
    fn coords(&self, key: &[u64]) -> Coords {
        if let Part::Position(position) = part_of(self.solver, key[0] as Node) {
            position.coords
        } else {
            Coords::new()
        }
    }
}

impl Puzzle for PuzzleNodes<'_> {
    const TESTS_ON_ARRIVAL: bool = true;

    fn is_goal(&mut self, key: &[u64]) -> Attempt<bool> {
        let coords = self.coords(key);
        Ok(self.constraints.is_goal(self.solver, &coords)?)
    }
}

impl KeyMoves for PuzzleNodes<'_> {
    fn budget(&self) -> &Budget {
        &self.solver.budget
    }

    fn push_options(&mut self, key: &[u64], player: Player, options: &mut Options) -> Attempt<Option<Ending>> {
        let (most, solver) = (self.solver.store.len().saturating_add(self.limit), &mut *self.solver);
        let (node, mut listed) = (key[0] as Node, vec![]);
        match push_options_of_part(solver, node, player, &mut listed, most) {
            _ if self.is_cut_short => return Err(Halt::Spent),
            Err(Halt::Spent) => self.is_cut_short = true,
            attempt => attempt?,
        }
        let is_one = |parts: &[Node]| matches!(parts, [one] if ruleset_of(solver, *one) == ruleset_of(solver, node));
        if let Some(parts) = sums(&listed).find(|parts| !is_one(parts)) {
            let reached = parts.iter().fold(Game::sum([]), |sum, &part| sum.plus(&game_of(solver, part)));
            return Err(not_one_position(&reached).into());
        }
        options.push_nodes(&listed, &solver.budget).map(|()| None)
    }
}
