//! The cycles through the parts of a partizan game. They are sought part by part, as the whole sum may be far larger.

use crate::algorithms::search::{END, Node};
use crate::base::{Map, Result, Set};
use crate::solver::answers::try_form;
use crate::solver::native::tolerated;
use crate::solver::positions::{Part, distinct_terms, game_of, part_of, push_moves_of_part, push_parts, search_error};
use crate::solver::request::Answer;
use crate::solver::state::Solver;
use crate::theory::Player;
use crate::value::{Atom, Game, Term};

/// A game whose winner came without its whole graph may be too large to list, so only this many positions are looked at.
const NEAREST_POSITIONS: usize = 2000;

#[derive(Default)]
pub struct Cycles {
    /// A part of the game, and a part of one of its options from which some moves lead back to it.
    undone: Set<(Term, Term)>,
    /// Whether each player has a move on one of the cycles.
    movers: [bool; 2],
    has_again: bool,
}

impl Cycles {
    /// `total` is the answer about the game's outcome. After a search for the winner it looks only near the game, and not
    /// at all if the caller `sees_all` cycles in another way.
    pub fn of(solver: &mut Solver, game: &Game, total: &Answer, sees_all: bool) -> Result<Cycles> {
        let mut cycles = Cycles::default();
        for (_, term) in distinct_terms(game) {
            let part = Game::sum([Term { atom: term.counted().0.clone(), negated: term.negated }]);
            let most = match (term.counted().0, total) {
                (Atom::Written(form), _) => usize::from(form.passes.contains(&true)),
                (Atom::Value(value), _) if !value.is_loopy() => 0,
                (Atom::Position(position), _) if solver.shape(&position.ruleset)?.ends() => 0,
                (_, Answer::Starter(_)) if !sees_all => NEAREST_POSITIONS,
                (_, Answer::Verdicts(_)) if game.is_misere() || !has_form(solver, &part)? => usize::MAX,
                _ => 0,
            };
            if most > 0 {
                solver.open(|solver| cycles.add(solver, term, &part, most))?;
            }
        }
        Ok(cycles)
    }

    /// False if play cannot come back after the term has become `result`. For that, both players must move on cycles,
    /// unless one may move again.
    pub fn may_undo(&self, term: &Term, result: &Game) -> bool {
        (self.movers == [true; 2] || self.has_again)
            && result.terms().iter().any(|part| self.undone.contains(&(term.clone(), part.clone())))
    }

    /// Takes in the cycles through one copy of a term, among the `most` positions nearest to it.
    fn add(&mut self, solver: &mut Solver, term: &Term, part: &Game, most: usize) -> Result<()> {
        let mut nodes = vec![];
        push_parts(solver, part, &mut nodes)?;
        let (root, mut done) = (nodes[0], 0);
        let mut sources: Map<Node, Vec<(Node, Player)>> = Map::from_iter([(root, vec![])]);
        while let Some(&node) = nodes.get(done).filter(|_| done < most) {
            done += 1;
            if node != root && !may_lead_back(solver, node) {
                continue;
            }
            for player in Player::BOTH {
                let (mut options, mut gains) = (vec![], vec![]);
                // A rule may fail at a position that no winning play meets.
                let pushed = push_moves_of_part(solver, node, player, (&mut options, &mut gains), usize::MAX);
                tolerated(pushed.map_err(|halt| search_error(solver, halt)))?;
                self.has_again |= gains.iter().any(|gain| gain.again);
                solver.budget.spend(4 * options.len() + 1)?;
                for option in options.into_iter().filter(|&option| option != END) {
                    sources.entry(option).or_insert_with(|| (vec![], nodes.push(option)).0).push((node, player));
                }
            }
        }
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            for (source, player) in sources.remove(&node).unwrap_or_default() {
                self.movers[player as usize] = true;
                if source == root {
                    self.undone.insert((term.clone(), game_of(solver, node).terms()[0].clone()));
                }
                pending.push(source);
            }
        }
        Ok(())
    }
}

/// A form has been built from its options, so none of them leads back to what has a move to it.
fn may_lead_back(solver: &Solver, node: Node) -> bool {
    match part_of(solver, node) {
        Part::Other(Term { atom: Atom::Written(_), .. }) => false,
        Part::Other(Term { atom: Atom::Value(value), .. }) => value.is_loopy(),
        _ => true,
    }
}

/// The search for a position's canonical form meets every cycle below it.
fn has_form(solver: &mut Solver, part: &Game) -> Result<bool> {
    Ok(tolerated(try_form(solver, part).map_err(|halt| search_error(solver, halt)))?.is_some())
}
