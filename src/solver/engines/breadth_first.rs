//! A shortest solution of any puzzle, by breadth-first search.

use crate::algorithms::search::{Attempt, Halt, MoveGraph, Node, Searched, shortest_path, sums};
use crate::base::Budget;
use crate::interp::Constraints;
use crate::shape::Shape;
use crate::solver::positions::{Part, game_of, node_of, part_of, push_options_of_part, ruleset_of, search_error};
use crate::solver::puzzles::{not_one_position, solution};
use crate::solver::request::{Answer, Request, Solution};
use crate::solver::rulesets::Results;
use crate::solver::state::{Engine, Solver};
use crate::theory::Player;
use crate::value::{Coords, Game, Position};

#[derive(Default)]
pub struct BreadthFirst;

impl Results for BreadthFirst {}

impl Engine for BreadthFirst {
    fn solve(&mut self, solver: &mut Solver, request: &Request, _: &Shape) -> Attempt<Answer> {
        let (start, limit) = (request.position(), request.allowance());
        // No later question needs these positions, so they get a store of their own.
        let outer = std::mem::take(&mut solver.store);
        let solution = solve_in_store(solver, start, limit).map_err(|halt| search_error(solver, halt));
        let bytes = std::mem::replace(&mut solver.store, outer).bytes();
        let own_bytes = &mut solver.entry(&start.ruleset).search.own_bytes;
        *own_bytes = Some(bytes).max(*own_bytes);
        Ok(Answer::Solution(solution?))
    }
}

fn solve_in_store(solver: &mut Solver, start: &Position, limit: usize) -> Attempt<Solution> {
    let root = node_of(solver, start)?;
    let (mut puzzle, mut constraints) =
        (Puzzle { solver, limit, is_cut_short: false }, Constraints::of(&start.ruleset));
    let is_goal = |puzzle: &mut Puzzle, node| {
        let coords = puzzle.coords(node);
        Ok(constraints.is_goal(puzzle.solver, &coords)?)
    };
    let searched = match shortest_path(&mut puzzle, root, limit, is_goal) {
        Ok(Searched::Exhausted(_)) if puzzle.is_cut_short => Searched::Limit,
        Err(Halt::Spent) => Searched::Limit,
        attempt => attempt?,
    };
    Ok(solution(searched, limit, |node| puzzle.coords(node)))
}

struct Puzzle<'a> {
    solver: &'a mut Solver,
    limit: usize,
    /// Whether a position had more moves than the limit. The first ones are still looked at.
    is_cut_short: bool,
}

impl Puzzle<'_> {
    fn coords(&self, node: Node) -> Coords {
        if let Part::Position(position) = part_of(self.solver, node) { position.coords } else { Coords::new() }
    }
}

impl MoveGraph for Puzzle<'_> {
    fn budget(&self) -> &Budget {
        &self.solver.budget
    }

    fn push_options(&mut self, node: Node, player: Player, options: &mut Vec<Node>) -> Attempt<()> {
        let (most, solver) = (self.solver.store.len().saturating_add(self.limit), &mut *self.solver);
        match push_options_of_part(solver, node, player, options, most) {
            _ if self.is_cut_short => return Err(Halt::Spent),
            Err(Halt::Spent) => self.is_cut_short = true,
            attempt => attempt?,
        }
        match sums(options)
            .find(|parts| !matches!(parts, [one] if ruleset_of(solver, *one) == ruleset_of(solver, node)))
        {
            Some(parts) => {
                Err(not_one_position(&parts.iter().fold(Game::sum([]), |sum, &part| sum.plus(&game_of(solver, part))))
                    .into())
            }
            None => Ok(()),
        }
    }
}
