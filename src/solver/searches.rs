//! What the searches compute: Grundy values, canonical forms, remoteness and verdicts.

use super::positions::{GameGraph, Part, Sums, ending_of, node_of, part_of, ruleset_of};
use super::request::{Answer, Request, Want};
use super::state::Solver;
use crate::algorithms::search::nodes::FIRST_MARK;
use crate::algorithms::search::{
    Attempt, BAR, Halt, Memo, MoveGraph, Node, Retrograde, Valuation, Verdict, evaluate, sums,
};
use crate::ir::Ending;
use crate::theory::{Convention, Form, Player, nimber};
use crate::value::{Atom, Game, Position, Term, Value};

/// Stands after the node of a position to say that its negative is meant.
const NEGATIVE: Node = FIRST_MARK + 2;

/// Values a game depth first. It halts once it has met `allowed` new positions.
pub fn search<T, V>(solver: &mut Solver, game: &Game, valuation: V, sums: Sums, allowed: usize) -> Attempt<T>
where
    V: for<'a> Valuation<GameGraph<'a>, Value = T>,
{
    let (mut graph, root) = GameGraph::below(solver, game, sums, allowed)?;
    evaluate(&mut graph, &valuation, root)
}

/// The Grundy value under the game's own convention. Under normal play the game must be one position.
pub fn search_grundy(solver: &mut Solver, game: &Game, allowed: usize) -> Attempt<u32> {
    let own = game.position().filter(|_| !game.is_misere()).map(|position| solver.index_of(&position.ruleset));
    search(solver, game, Mex(own), if game.is_misere() { Sums::Impartial } else { Sums::Apart }, allowed)
}

/// A rule that asks a question while the analysis is out gets a fresh one.
pub fn with_retrograde<T>(
    solver: &mut Solver,
    game: &Game,
    work: impl FnOnce(&mut Retrograde, &mut GameGraph, Node) -> Attempt<T>,
) -> Attempt<T> {
    let mut analysis = std::mem::take(&mut solver.store.retrograde[game.convention() as usize]);
    let result = solver.open(|solver| {
        let (mut graph, root) = GameGraph::below(solver, game, Sums::Impartial, usize::MAX)?;
        work(&mut analysis, &mut graph, root)
    });
    solver.store.retrograde[game.convention() as usize] = analysis;
    result
}

/// A declared win or draw has no value. A loss is just a position without moves, unless sums are taken whole.
fn refuse_endings(graph: &mut GameGraph, node: Node) -> Attempt<()> {
    for part in graph.parts(node)? {
        if ending_of(graph.solver, part)?.is_some_and(|ending| ending != Ending::Lose || graph.sums != Sums::Apart) {
            return Err(Halt::Declared(part));
        }
    }
    Ok(())
}

/// A position of another ruleset goes to that one's shortcuts.
fn by_shortcut(graph: &mut GameGraph, want: Want, position: Position) -> Attempt<Option<Answer>> {
    let (game, limit) =
        (position.into(), (graph.most < usize::MAX).then(|| graph.most.saturating_sub(graph.solver.store.len())));
    match graph.solver.request(Request { may_search: false, ..Request::new(want, &game, limit) }) {
        Err(Halt::Declined(_)) => Ok(None),
        reply => reply.map(Some),
    }
}

/// The mex of the options, or under misère play 1 where there is none. Under normal play it has the root's ruleset.
struct Mex(Option<usize>);

impl<'a> Valuation<GameGraph<'a>> for Mex {
    type Value = u32;

    fn memo<'g>(&self, graph: &'g mut GameGraph) -> &'g mut Memo<u32> {
        &mut graph.solver.store.grundy[graph.convention as usize]
    }

    fn given(&self, graph: &mut GameGraph, node: Node, options: &mut Vec<Node>) -> Attempt<Option<u32>> {
        if self.0.is_none() || self.0 == ruleset_of(graph.solver, node) {
            return refuse_endings(graph, node).map(|()| None);
        }
        let position = match part_of(graph.solver, node) {
            Part::Position(position) | Part::Other(Term { atom: Atom::Position(position), .. })
                if !position.ruleset.rules().is_partizan =>
            {
                position
            }
            _ => return Err(Halt::Partizan),
        };
        // An impartial game is its own negative.
        if ruleset_of(graph.solver, node).is_none() {
            options.extend([node_of(graph.solver, &position)?, NEGATIVE]);
            return Ok(None);
        }
        refuse_endings(graph, node)?;
        Ok(match by_shortcut(graph, Want::Grundy, position)? {
            Some(Answer::Grundy(Value::Int(value))) => u32::try_from(value).ok(),
            _ => None,
        })
    }

    fn combine(&self, graph: &mut GameGraph, options: &[Node]) -> Attempt<u32> {
        let (is_misere, memo) = (graph.convention == Convention::Misere, self.memo(graph));
        let values = sums(options).map(|parts| parts.iter().fold(0, |sum, &part| sum ^ memo.value(part)) as usize);
        Ok(match options {
            [] => is_misere.into(),
            [positive, NEGATIVE] => memo.value(*positive),
            _ => nimber::mex(values, options.len()) as u32,
        })
    }
}

/// It has the index of the root's ruleset.
pub struct CanonicalForm(pub usize);

impl<'a> Valuation<GameGraph<'a>> for CanonicalForm {
    type Value = Form;
    const IS_PARTIZAN: bool = true;

    fn memo<'g>(&self, graph: &'g mut GameGraph) -> &'g mut Memo<Form> {
        &mut graph.solver.store.forms
    }

    fn given(&self, graph: &mut GameGraph, node: Node, options: &mut Vec<Node>) -> Attempt<Option<Form>> {
        refuse_endings(graph, node)?;
        let solver = &mut *graph.solver;
        if ruleset_of(solver, node) == Some(self.0) {
            return Ok(None);
        }
        let answer = match part_of(solver, node) {
            Part::Position(position) => by_shortcut(graph, Want::Form, position)?,
            Part::Other(Term { atom: Atom::Position(position), .. }) => {
                options.extend([node_of(solver, &position)?, NEGATIVE]);
                None
            }
            Part::Other(term) => Some(solver.request(Request::new(Want::Form, &Game::sum([term]), None))?),
        };
        Ok(if let Some(Answer::Form(form)) = answer { Some(form) } else { None })
    }

    fn combine(&self, graph: &mut GameGraph, options: &[Node]) -> Attempt<Form> {
        let Solver { forms, store, budget, .. } = &mut *graph.solver;
        if let [positive, NEGATIVE] = options {
            return Ok(forms.negate(store.forms.value(*positive), budget)?);
        }
        let mut sides = [vec![], vec![]];
        for (side, listed) in sides.iter_mut().zip(options.split(|&node| node == BAR)) {
            for parts in sums(listed) {
                side.push(
                    parts.iter().try_fold(Form::ZERO, |sum, &part| forms.add(sum, store.forms.value(part), budget))?,
                );
            }
        }
        Ok(forms.build(&sides[0], &sides[1], budget)?)
    }
}

/// Steinhaus's remoteness under normal play: even for a loss, odd for a win.
pub struct Remoteness;

impl<'a> Valuation<GameGraph<'a>> for Remoteness {
    type Value = u32;

    fn memo<'g>(&self, graph: &'g mut GameGraph) -> &'g mut Memo<u32> {
        &mut graph.solver.store.remoteness
    }

    fn given(&self, graph: &mut GameGraph, node: Node, _: &mut Vec<Node>) -> Attempt<Option<u32>> {
        refuse_endings(graph, node).map(|()| None)
    }

    fn combine(&self, graph: &mut GameGraph, options: &[Node]) -> Attempt<u32> {
        let after = || sums(options).map(|option| graph.solver.store.remoteness.value(option[0]));
        Ok(after().filter(|moves| moves % 2 == 0).min().or_else(|| after().max()).map_or(0, |moves| moves + 1))
    }
}

/// How a partizan game goes when Left starts, and when Right does.
pub struct Verdicts;

impl<'a> Valuation<GameGraph<'a>> for Verdicts {
    type Value = [Verdict; 2];
    const IS_PARTIZAN: bool = true;

    fn memo<'g>(&self, graph: &'g mut GameGraph) -> &'g mut Memo<[Verdict; 2]> {
        &mut graph.solver.store.verdicts[graph.convention as usize]
    }

    fn given(&self, graph: &mut GameGraph, node: Node, _: &mut Vec<Node>) -> Attempt<Option<[Verdict; 2]>> {
        Ok(graph.ending(node)?.map(|verdict| [verdict; 2]))
    }

    fn combine(&self, graph: &mut GameGraph, options: &[Node]) -> Attempt<[Verdict; 2]> {
        let (mut verdicts, memo) = ([Verdict::without_a_move(graph.convention); 2], self.memo(graph));
        for (player, side) in Player::BOTH.into_iter().zip(options.split(|&node| node == BAR)) {
            if let Some(worst) = sums(side).map(|option| memo.value(option[0])[player.other() as usize]).min() {
                verdicts[player as usize] = [Verdict::Win, Verdict::Draw, Verdict::Loss][worst as usize];
            }
        }
        Ok(verdicts)
    }
}
