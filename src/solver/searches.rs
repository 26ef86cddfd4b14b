//! The searches on numbered nodes: which values they take from other engines, and where they keep their own.

use std::sync::Arc;

use super::positions::{
    Alternating, GameGraph, Part, Sums, endings_of, is_impartial_part, list_below, node_of, part_of, ruleset_of,
    search_error, shortest_solution,
};
use super::request::{Answer, DEFAULT_LIMIT, Request, Want, limit_reached};
use super::scores;
use super::smith::smith_value;
use super::state::Solver;
use super::store::Kind;
use crate::algorithms::alpha_beta::Search;
use crate::algorithms::search::{
    Allowance, Attempt, CanonicalForm, Given, Halt, KeyMoves, Mex, MisereCanonicalForm, MoveGraph, Node, NodeMemo,
    Options, Remoteness, Retrograde, Searched, Valuation, Valued, Verdict, Verdicts, evaluate, partizan_verdicts,
};
use crate::base::Budget;
use crate::ir::Ending;
use crate::theory::misere::MisereForm;
use crate::theory::{Convention, Form, Player, SmithValue};
use crate::value::{Atom, Coords, Game, Position, Term, Value};

/// The searches that take any game.
pub struct NodeSearches<'a>(&'a mut Solver);

impl<'a> NodeSearches<'a> {
    pub fn new(solver: &'a mut Solver) -> NodeSearches<'a> {
        NodeSearches(solver)
    }

    /// The Grundy value under the game's own convention. Under normal play the game must be one position. The search
    /// halts once it has met `allowed` new positions.
    pub fn grundy(self, game: &Game, allowed: usize) -> Attempt<u32> {
        let convention = game.convention();
        search(self.0, game, Kind::Grundy(convention), Mex(convention, vec![]), allowed)
    }

    /// The game must be one position.
    pub fn form(self, game: &Game) -> Attempt<Form> {
        let valuation = CanonicalForm(|nodes: &mut Nodes| (&mut nodes.graph.solver.forms, &nodes.graph.solver.budget));
        search(self.0, game, Kind::Form, valuation, usize::MAX).map(Form::numbered)
    }

    /// The game must be one term.
    pub fn misere_form(self, game: &Game) -> Attempt<MisereForm> {
        let valuation =
            MisereCanonicalForm(|nodes: &mut Nodes| (&mut nodes.graph.solver.misere, &nodes.graph.solver.budget));
        search(self.0, game, Kind::MisereForm, valuation, usize::MAX).map(MisereForm::numbered)
    }

    pub fn remoteness(self, game: &Game) -> Attempt<u32> {
        search(self.0, game, Kind::Remoteness, Remoteness, usize::MAX)
    }

    pub fn verdicts(self, game: &Game) -> Attempt<[Verdict; 2]> {
        let convention = game.convention();
        search(self.0, game, Kind::Verdicts(convention), Verdicts(convention), usize::MAX).map(Verdicts::numbered)
    }

    /// The same where play has cycles. All that lies below the game is decided at once.
    pub fn loopy_verdicts(self, game: &Game) -> Attempt<[Verdict; 2]> {
        let convention = game.convention();
        let known = |solver: &mut Solver, node, ending: Option<Verdict>| {
            let kept = || solver.store.loopy_verdicts[convention as usize].get(&node).copied();
            Ok(ending.map(|verdict| [verdict; 2]).or_else(kept))
        };
        Ok(list_below(self.0, game, Sums::Partizan, known)?.map_or_else(
            |known| known,
            |listing| {
                let verdicts = partizan_verdicts(&listing.options, convention);
                let found = listing.nodes.into_iter().zip(verdicts.iter().copied());
                self.0.store.loopy_verdicts[convention as usize].extend(found);
                verdicts[0]
            },
        ))
    }

    /// The verdict of an impartial game by retrograde analysis, and its remoteness, which is only a bound unless the
    /// [exactness](Request::exactness) asks for more. None if `limit` positions do not decide it.
    pub fn backwards(self, game: &Game, exactness: (bool, u32), limit: usize) -> Attempt<Option<(Verdict, u32)>> {
        with_retrograde(self.0, game, |analysis, graph, root| analysis.decide_within(graph, root, exactness, limit))
    }

    /// The same for any game, when this player starts.
    pub fn backwards_with_movers(self, request: &Request, starter: Player) -> Attempt<(Verdict, u32)> {
        let limit = request.limit.unwrap_or(DEFAULT_LIMIT);
        with_movers(self.0, request.game, starter, |analysis, graph, root| {
            Ok(analysis.decide_within(graph, root, request.exactness(), limit)?.ok_or_else(|| limit_reached(limit))?)
        })
    }

    /// The score or the winner of a scoring game.
    pub fn score(self, request: &Request) -> Attempt<Answer> {
        scores::exhaustively(self.0, request)
    }

    /// The same by alpha-beta, with the bounds that this search keeps.
    pub fn bounded_score(self, request: &Request, search: &mut Search) -> Attempt<Answer> {
        scores::by_bounds(self.0, request, search)
    }

    /// Of an impartial game under normal play.
    pub fn smith_value(self, game: &Game) -> Attempt<SmithValue> {
        smith_value(self.0, game)
    }

    /// No later question needs the positions of a puzzle, so they get a store of their own. The engines for sums know
    /// the nodes by their numbers, and so stay with the outer store.
    pub fn solution(self, start: &Position, limit: usize) -> Attempt<Searched<Coords>> {
        let (outer, solver) = (std::mem::take(&mut self.0.store), self.0);
        let engines = std::mem::take(&mut solver.sum_engines);
        let searched = shortest_solution(solver, start, limit).map_err(|halt| search_error(solver, halt));
        solver.sum_engines = engines;
        let bytes = std::mem::replace(&mut solver.store, outer).bytes();
        let own_bytes = &mut solver.entry(&start.ruleset).search.own_bytes;
        *own_bytes = Some(bytes).max(*own_bytes);
        Ok(searched?)
    }
}

fn search<'a>(
    solver: &'a mut Solver,
    game: &Game,
    kind: Kind,
    valuation: impl Valuation<Nodes<'a>>,
    allowed: usize,
) -> Attempt<u32> {
    let sums = match kind {
        Kind::Grundy(Convention::Normal) | Kind::Form | Kind::MisereForm => Sums::Apart,
        Kind::Grundy(Convention::Misere) | Kind::Remoteness => Sums::Impartial,
        Kind::Verdicts(_) | Kind::Score { .. } => Sums::Partizan,
    };
    let own = game.position().map(|position| solver.index_of(&position.ruleset));
    let (graph, root) = GameGraph::below(solver, game, sums, allowed)?;
    evaluate(&mut Nodes { graph, kind, own, listed: vec![] }, valuation, [root.into()], Allowance::ANY)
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

/// As [`with_retrograde`], on positions with their movers.
pub fn with_movers<T>(
    solver: &mut Solver,
    game: &Game,
    mover: Player,
    work: impl FnOnce(&mut Retrograde, &mut Alternating, Node) -> Attempt<T>,
) -> Attempt<T> {
    let mut analysis = std::mem::take(&mut solver.store.alternating[game.convention() as usize]);
    let result = solver.open(|solver| {
        let mut graph = Alternating(GameGraph::below(solver, game, Sums::Partizan, usize::MAX)?.0);
        let root = graph.node(game, mover)?;
        work(&mut analysis, &mut graph, root)
    });
    solver.store.alternating[game.convention() as usize] = analysis;
    result
}

/// Nodes as keys of one word.
struct Nodes<'a> {
    graph: GameGraph<'a>,
    kind: Kind,
    /// The index of the root's ruleset.
    own: Option<usize>,
    /// Room to list options in.
    listed: Vec<Node>,
}

impl KeyMoves for Nodes<'_> {
    fn budget(&self) -> &Budget {
        self.graph.budget()
    }

    fn push_options(&mut self, key: &[u64], player: Player, options: &mut Options) -> Attempt<Option<Ending>> {
        self.listed.clear();
        self.graph.push_options(key[0] as Node, player, &mut self.listed)?;
        options.push_nodes(&self.listed, self.graph.budget()).map(|()| None)
    }
}

impl Valued<1> for Nodes<'_> {
    type Memo = NodeMemo;

    fn memo(&mut self) -> (&mut NodeMemo, &Budget) {
        let Solver { store, budget, .. } = &mut *self.graph.solver;
        (&mut store.found(self.kind).values, budget)
    }

    fn given(&mut self, &[node]: &[u64; 1]) -> Attempt<Given<1>> {
        let node = node as Node;
        if let Some(cycle) = self.graph.solver.store.found(self.kind).cycles.get(&node) {
            return Err(Halt::Cycle(cycle.clone()));
        }
        let is_own = self.own.is_some() && self.own == ruleset_of(self.graph.solver, node);
        match self.kind {
            Kind::Verdicts(_) => {
                let declared = self.graph.ending(node)?;
                Ok(declared.map_or(Given::Nothing, |verdict| Given::Value(Verdicts::number([verdict; 2]))))
            }
            Kind::MisereForm if !is_impartial_part(self.graph.solver, node) => Err(Halt::Partizan),
            Kind::Grundy(Convention::Normal) if !is_own => self.grundy_of_other(node),
            Kind::Form if !is_own => self.form_of_other(node),
            _ => self.refuse_endings(node).map(|()| Given::Nothing),
        }
    }

    fn at_a_cycle(&mut self, path: &mut dyn Iterator<Item = [u64; 1]>, open: [u64; 1]) -> Halt {
        let cycle: Arc<[Node]> = path.skip_while(|&key| key != open).map(|[node]| node as Node).collect();
        // A position that is open but not on this path is on that of a search whose rule has asked this question.
        if cycle.is_empty() { Halt::Circular(open[0] as Node) } else { Halt::Cycle(cycle) }
    }

    /// Each position of the path leads to the cycle, so no later question needs to walk there again.
    fn halted(&mut self, path: &mut dyn Iterator<Item = [u64; 1]>, halt: &Halt) {
        if let Halt::Cycle(cycle) = halt {
            self.graph.solver.store.found(self.kind).cycles.extend(path.map(|[node]| (node as Node, cycle.clone())));
        }
    }
}

impl Nodes<'_> {
    /// A declared win or draw has no value. Under normal play a loss is just a part without moves.
    fn refuse_endings(&mut self, node: Node) -> Attempt<()> {
        let allows_a_loss = matches!(self.kind, Kind::Grundy(Convention::Normal) | Kind::Form);
        for part in self.graph.parts(node)? {
            if endings_of(self.graph.solver, part)?
                .into_iter()
                .flatten()
                .any(|ending| ending != Ending::Lose || !allows_a_loss)
            {
                return Err(Halt::Declared(part));
            }
        }
        Ok(())
    }

    /// A position of another ruleset goes to that one's shortcuts.
    fn by_shortcut(&mut self, want: Want, position: Position) -> Attempt<Option<Answer>> {
        let GameGraph { solver, most, .. } = &mut self.graph;
        let (game, limit) = (position.into(), (*most < usize::MAX).then(|| most.saturating_sub(solver.store.len())));
        match solver.request(Request { may_search: false, ..Request::new(want, &game, limit) }) {
            Err(Halt::Declined(_)) => Ok(None),
            reply => reply.map(Some),
        }
    }

    fn grundy_of_other(&mut self, node: Node) -> Attempt<Given<1>> {
        match part_of(self.graph.solver, node) {
            Part::Position(position) if !position.ruleset.rules().is_partizan => {
                self.refuse_endings(node)?;
                Ok(match self.by_shortcut(Want::Grundy, position)? {
                    Some(Answer::Grundy(Value::Int(value))) => Given::value(value as u64),
                    _ => Given::Nothing,
                })
            }
            Part::Other(Term { atom: Atom::Position(position), .. }) if !position.ruleset.rules().is_partizan => {
                Ok(Given::Negative([node_of(self.graph.solver, &position)?.into()]))
            }
            _ => Err(Halt::Partizan),
        }
    }

    fn form_of_other(&mut self, node: Node) -> Attempt<Given<1>> {
        self.refuse_endings(node)?;
        let answer = match part_of(self.graph.solver, node) {
            Part::Position(position) => self.by_shortcut(Want::Form, position)?,
            Part::Other(Term { atom: Atom::Position(position), .. }) => {
                return Ok(Given::Negative([node_of(self.graph.solver, &position)?.into()]));
            }
            Part::Other(term) => Some(self.graph.solver.request(Request::new(Want::Form, &Game::sum([term]), None))?),
        };
        Ok(if let Some(Answer::Form(form)) = answer { Given::Value(form.number()) } else { Given::Nothing })
    }
}
