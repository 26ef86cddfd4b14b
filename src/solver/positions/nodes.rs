//! Turns positions into nodes, and back.

use crate::algorithms::search::Node;
use crate::algorithms::search::nodes::{read_number, write_number};
use crate::base::Result;
use crate::interp::Constraints;
use crate::ir::{self, Ending, Player};
use crate::solver::state::Solver;
use crate::solver::store::{FIRST_RULESET, OTHER, Store};
use crate::value::{Atom, Game, Position, Term, Value};

/// What a node that is no sum stands for.
pub enum Part {
    Position(Position),
    Other(Term),
}

pub fn intern(solver: &mut Solver, head: u64, coords: &[Value]) -> Result<Node> {
    let Store { nodes, codec, key, .. } = &mut solver.store;
    key.clear();
    write_number(key, head);
    codec.write(key, coords);
    nodes.intern(key, &solver.budget)
}

pub fn node_of(solver: &mut Solver, position: &Position) -> Result<Node> {
    let ruleset = solver.index_of(&position.ruleset);
    intern(solver, ruleset as u64 + FIRST_RULESET, &position.coords)
}

/// The node must be no sum.
pub fn part_of(solver: &Solver, node: Node) -> Part {
    let mut key = solver.store.nodes.key(node);
    let (head, coords) = (read_number(&mut key), solver.store.codec.read_all(key));
    match (head, &coords[..]) {
        (OTHER, [Value::Game(game)]) => Part::Other(game.terms()[0].clone()),
        _ => Part::Position(Position {
            ruleset: solver.rulesets.entries[(head - FIRST_RULESET) as usize].ruleset.clone(),
            coords,
        }),
    }
}

/// The index of the ruleset of a node that is a plain position, without decoding it.
pub fn ruleset_of(solver: &Solver, part: Node) -> Option<usize> {
    read_number(&mut solver.store.nodes.key(part)).checked_sub(FIRST_RULESET).map(|index| index as usize)
}

pub fn rules_of(solver: &Solver, part: Node) -> Option<&ir::Game> {
    Some(solver.rulesets.entries[ruleset_of(solver, part)?].ruleset.rules())
}

/// Whether a move of the part may bring points or another move.
pub fn has_gains(solver: &Solver, part: Node) -> bool {
    rules_of(solver, part).map_or_else(|| game_of(solver, part).has_gains(), ir::Game::has_gains)
}

/// How play ends at a part with this player to move. In a negative the players change places.
pub fn ending_of(solver: &mut Solver, part: Node, mover: Player) -> Result<Option<Ending>> {
    if rules_of(solver, part).is_some_and(|rules| rules.endings.is_empty()) {
        return Ok(None);
    }
    match part_of(solver, part) {
        Part::Position(position) => Constraints::of(&position.ruleset).ending(solver, &position.coords, mover),
        Part::Other(Term { atom: Atom::Position(position), .. }) => {
            let ending = Constraints::of(&position.ruleset).ending(solver, &position.coords, mover.other())?;
            Ok(ending.map(
                |ending| if let Ending::Winner(winner) = ending { Ending::Winner(winner.other()) } else { ending },
            ))
        }
        Part::Other(_) => Ok(None),
    }
}

/// The same when Left is to move, and when Right is.
pub fn endings_of(solver: &mut Solver, part: Node) -> Result<[Option<Ending>; 2]> {
    let left = ending_of(solver, part, Player::Left)?;
    let is_alike = rules_of(solver, part).is_some_and(|rules| !rules.has_sided_endings);
    Ok([left, if is_alike { left } else { ending_of(solver, part, Player::Right)? }])
}

pub fn game_of(solver: &Solver, node: Node) -> Game {
    let term = |part| match part_of(solver, part) {
        Part::Position(position) => position.into(),
        Part::Other(term) => term,
    };
    // The order of the nodes depends on what was asked before.
    let mut terms: Vec<Term> = solver.store.parts(node).into_iter().map(term).collect();
    terms.sort();
    Game::sum(terms)
}

pub fn push_parts(solver: &mut Solver, game: &Game, parts: &mut impl Extend<Node>) -> Result<()> {
    for term in game.written_out(&solver.budget)?.terms() {
        parts.extend([match term {
            Term { atom: Atom::Position(position), negated: false } => node_of(solver, position)?,
            _ => intern(solver, OTHER, &[Game::sum([term.clone()]).into()])?,
        }]);
    }
    Ok(())
}
