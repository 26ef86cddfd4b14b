//! The scores of any scoring game, by a search of whole sums with their movers.

use super::positions::{
    check_listed, each_whole_move, finals_of_part, is_impartial, is_impartial_part, whole_node, with_cycle, with_mover,
    without_mover,
};
use super::request::{Answer, Request, Want, limit_reached};
use super::state::Solver;
use super::store::Kind;
use crate::algorithms::alpha_beta::{Listing, MoveOrder, Score, Search, Tree, cost_of_gain, small_gain};
use crate::algorithms::search::{
    Allowance, Attempt, Halt, KeyMoves, Minimax, Node, NodeMemo, Options, Refusal, Settled, Valued, Verdict, evaluate,
    settle,
};
use crate::base::{Budget, Error, Map, Threads};
use crate::ir::Ending;
use crate::shape::packing::FINISHED;
use crate::theory::{Gain, Player, Points};

/// A score or a winner, from those of all the positions below the game.
pub fn exhaustively(solver: &mut Solver, request: &Request) -> Attempt<Answer> {
    let (node, is_impartial) = (whole_node(solver, request.game)?, is_impartial(request.game));
    let start = |solver: &mut Solver, starter, is_impartial| {
        let root = with_mover(node, starter);
        let mut graph = Scored { solver, is_impartial, gains: vec![] };
        let allowed = Allowance { positions: request.allowance(), may_not_end: false };
        let valuation = Minimax(|graph: &mut Scored| (&mut graph.gains, &mut graph.solver.store.scores));
        match evaluate(&mut graph, valuation, [root.into()], allowed) {
            Ok(code) => Ok(Answer::Score(graph.solver.store.scores.score(code))),
            Err(Halt::Declined(Refusal::Cycle)) => graph.despite_cycles(root, matches!(request.want, Want::Score(_))),
            Err(Halt::Spent) => Err(limit_reached(request.allowance()).into()),
            Err(halt) => Err(halt),
        }
    };
    if !is_impartial {
        return start(solver, request.want.starter(), false);
    }
    match start(solver, Player::Left, true) {
        // Rules that are the same for both players may still move to a partizan game.
        Err(Halt::Partizan) => Ok(match [start(solver, Player::Left, false)?, start(solver, Player::Right, false)?] {
            [Answer::Score(left), Answer::Score(right)] => Answer::Scores([left, right]),
            both => Answer::Verdicts(both.map(|answer| match answer {
                Answer::Score(lead) => Verdict::of_lead(&lead),
                Answer::Starter(verdict) => verdict,
                _ => unreachable!("a start has a score or a verdict"),
            })),
        }),
        answer => answer,
    }
}

/// The same from those that matter, where the points are small integers. It halts where an impartial game turns partizan.
pub fn by_bounds(solver: &mut Solver, request: &Request, search: &mut Search) -> Attempt<Answer> {
    let is_impartial = is_impartial(request.game);
    let root =
        with_mover(whole_node(solver, request.game)?, if is_impartial { Player::Left } else { request.want.starter() });
    let tree = &mut Scored { solver, is_impartial, gains: vec![] };
    let (root, team) = ([tree.key(root)], (&mut [][..], &Threads::default()));
    match request.want {
        Want::Score(_) => search.score(&root, 0, tree, team).map(|lead| Answer::Score(Points::Small(lead.into()))),
        _ => search.verdict(&root, tree, team).map(Answer::Starter),
    }
}

/// Nodes with their movers, as keys of one word.
struct Scored<'a> {
    solver: &'a mut Solver,
    /// If so, Left makes every move, and the search halts at a partizan part.
    is_impartial: bool,
    gains: Vec<Gain>,
}

impl Scored<'_> {
    /// Visits each move, or else the end of play as a move to no position.
    fn each_move(&mut self, position: Node, mut visit: impl FnMut(Option<Node>, Gain)) -> Attempt<()> {
        let ((node, mover), is_impartial, mut has_move) = (without_mover(position), self.is_impartial, false);
        let parts = self.solver.store.parts(node);
        if is_impartial && !parts.iter().all(|&part| is_impartial_part(self.solver, part)) {
            return Err(Halt::Partizan);
        }
        each_whole_move(self.solver, node, mover, |option, gain| {
            let gain = gain.cloned().unwrap_or_default();
            has_move = true;
            visit(Some(with_mover(option, if is_impartial { mover } else { gain.next_mover(mover) })), gain);
        })?;
        if !has_move {
            let mut lead = Points::ZERO;
            for part in parts {
                lead = &lead + &finals_of_part(self.solver, part)?[mover as usize];
            }
            visit(None, Gain::at_the_end(lead));
        }
        Ok(())
    }

    /// For the table of bounds, which both kinds of search share.
    fn key(&self, position: Node) -> u64 {
        u64::from(position) | u64::from(self.is_impartial) << Node::BITS
    }

    /// Lists all that lies below the root.
    fn despite_cycles(&mut self, root: Node, is_exact: bool) -> Attempt<Answer> {
        let (mut nodes, mut indices, mut graph) = (vec![root], Map::from_iter([(root, 0)]), vec![]);
        while let Some(&node) = nodes.get(graph.len()) {
            let moves = graph.push_mut(vec![]);
            self.each_move(node, |option, gain| {
                let index = |option| *indices.entry(option).or_insert_with(|| (nodes.len(), nodes.push(option)).0);
                moves.push((gain, option.map(index)));
            })?;
            self.solver.budget.spend(16)?;
            check_listed(nodes.len())?;
        }
        match settle(&graph, is_exact, &self.solver.budget)? {
            Settled::Score(lead) => Ok(Answer::Score(lead)),
            Settled::Verdict(verdict) => Ok(Answer::Starter(verdict)),
            Settled::Cycle(cycle) => {
                let error =
                    Error::new("this game has no score: that depends on a cycle, round which play can go on for ever")
                        .hint("bound the play, as by a coordinate that counts the moves or the passes, and `end if`");
                let cycle = Vec::from_iter(cycle.into_iter().map(|index| without_mover(nodes[index]).0));
                Err(with_cycle(self.solver, error, &cycle).into())
            }
        }
    }
}

impl Tree for Scored<'_> {
    fn budget(&self) -> &Budget {
        &self.solver.budget
    }

    fn expand(&mut self, key: &[u64], target: Score, listing: &mut Listing) -> Attempt<Score> {
        let mut moves = vec![];
        self.each_move(key[0] as Node, |option, gain| moves.push((option, gain)))?;
        for (option, gain) in moves {
            let ((points, again), start) = (small_gain(&gain, target)?, listing.keys.length);
            let Some(option) = option else { return Ok(points) };
            listing.keys.push(&[self.key(option)], &self.solver.budget)?;
            listing.push_with_gain(start..start + 1, 0, cost_of_gain(points, again), (points as i16, again));
        }
        Ok(-Score::MAX)
    }

    fn order(&self) -> MoveOrder {
        MoveOrder::Gains
    }
}

impl KeyMoves for Scored<'_> {
    fn budget(&self) -> &Budget {
        &self.solver.budget
    }

    fn push_options(&mut self, key: &[u64], _: Player, options: &mut Options) -> Attempt<Option<Ending>> {
        let (mut keys, mut gains) = (vec![], std::mem::take(&mut self.gains));
        self.each_move(key[0] as Node, |option, gain| {
            keys.push(option.map_or(FINISHED, u64::from));
            gains.push(gain);
        })?;
        self.gains = gains;
        keys.into_iter().try_for_each(|key| options.push(&[key], &self.solver.budget).map(drop)).map(|()| None)
    }
}

impl Valued<1> for Scored<'_> {
    type Memo = NodeMemo;

    fn memo(&mut self) -> (&mut NodeMemo, &Budget) {
        let Solver { store, budget, .. } = &mut *self.solver;
        (&mut store.found(Kind::Score { is_impartial: self.is_impartial }).values, budget)
    }

    /// A position that is open but not on this path is on that of a search whose rule has asked this question.
    fn at_a_cycle(&mut self, path: &mut dyn Iterator<Item = [u64; 1]>, open: [u64; 1]) -> Halt {
        if path.filter(|&key| key == open).count() > 0 {
            Refusal::Cycle.into()
        } else {
            Halt::Circular(without_mover(open[0] as Node).0)
        }
    }
}
