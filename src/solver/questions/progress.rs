//! Which moves bring a win nearer, in a game whose play may go round.

use crate::algorithms::search::{Attempt, Halt, MoveGraph, Node, Retrograde, Verdict};
use crate::base::Result;
use crate::solver::positions::{Move, search_error, whole_node};
use crate::solver::request::limit_reached;
use crate::solver::searches::{with_movers, with_retrograde};
use crate::solver::state::Solver;
use crate::theory::Player;
use crate::value::Game;

/// Whether a move that keeps a win brings the end nearer, or at least can never be undone. The players
/// to move in the two are none in an impartial game. An error if `limit` positions do not tell.
pub fn makes_progress(
    solver: &mut Solver,
    [game, option]: [&Game; 2],
    movers: Option<[Player; 2]>,
    limit: usize,
) -> Result<bool> {
    let attempt = match movers {
        None => with_retrograde(solver, game, |analysis, graph, from| {
            let to = whole_node(graph.solver, option)?;
            is_progress(analysis, graph, [from, to], limit)
        }),
        Some([mover, next]) => with_movers(solver, game, mover, |analysis, graph, from| {
            let to = graph.node(option, next)?;
            is_progress(analysis, graph, [from, to], limit)
        }),
    };
    attempt.map_err(|halt| search_error(solver, halt))
}

/// The index of the first move that wins in the fewest moves, if the game is won.
pub fn quickest(solver: &mut Solver, game: &Game, mover: Player, all: &[Move], limit: usize) -> Result<Option<usize>> {
    let attempt = with_movers(solver, game, mover, |analysis, graph, from| {
        let moves = remoteness(analysis, graph, from, limit)?;
        for (index, made) in all.iter().enumerate() {
            let to = graph.node(&made.option, made.gain.next_mover(mover))?;
            if analysis.found(to, false).is_some_and(|(verdict, _)| verdict.before(made.gain.again) == Verdict::Win)
                && remoteness(analysis, graph, to, limit)? < moves
            {
                return Ok(Some(index));
            }
        }
        Ok(None)
    });
    attempt.map_err(|halt| search_error(solver, halt))
}

fn is_progress(
    analysis: &mut Retrograde,
    graph: &mut impl MoveGraph,
    [from, to]: [Node; 2],
    limit: usize,
) -> Attempt<bool> {
    Ok(remoteness(analysis, graph, to, limit)? < remoteness(analysis, graph, from, limit)?
        || !analysis.can_return(graph, to, from, limit)?.ok_or_else(|| limit_reached(limit))?)
}

fn remoteness(analysis: &mut Retrograde, graph: &mut impl MoveGraph, node: Node, limit: usize) -> Attempt<u32> {
    analysis.decide(graph, node, true, limit)?.map(|(_, moves)| moves).ok_or_else(|| Halt::from(limit_reached(limit)))
}
