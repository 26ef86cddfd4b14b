//! The searches on packed keys and compiled moves: for values, for a puzzle's solution, and for the winner alone.

use std::collections::BTreeMap;

use crate::algorithms::packed::{self, Forming, History, KeyMemo, Mex, Remoteness};
use crate::algorithms::search::{Attempt, Halt, Verdict};
use crate::base::Fault;
use crate::shape::Shape;
use crate::solver::positions::{KeyGraph, Keys};
use crate::solver::puzzles::solution;
use crate::solver::request::{Answer, Request, Want};
use crate::solver::rulesets::Results;
use crate::solver::state::{Engine, Solver};
use crate::theory::Form;

/// The later engines get this many steps first, which is about what compiling costs.
const STEPS_BEFORE_COMPILING: u64 = 60_000;
/// A search for the winner takes turns with the search for a value, which is far quicker on a board that falls apart,
/// and which alone copes with endless play. For each of that one's steps it gets this many.
const SHARE_BESIDE_BITBOARDS: u64 = 8;
const SHARE: u64 = 256;

#[derive(Default)]
pub struct Packed {
    keys: Keys,
    /// By what is wanted.
    memos: BTreeMap<u8, KeyMemo>,
    history: Option<History>,
    /// The steps that the later engines have had.
    waited: u64,
    /// The requests that it has declined for good, with the reasons.
    refused: BTreeMap<u8, &'static str>,
    /// The positions of the puzzles that it has searched.
    states: usize,
}

impl Results for Packed {
    fn bytes(&self) -> usize {
        self.memos.values().map(KeyMemo::bytes).sum()
    }

    fn work(&self) -> Option<(String, usize)> {
        let name = if self.history.is_some() {
            "search for the winner"
        } else if self.states > 0 {
            "breadth-first search"
        } else {
            "search"
        };
        let moves = if self.keys.is_native() { "native" } else { "interpreted" };
        let positions = self.states + self.memos.values().map(KeyMemo::len).sum::<usize>();
        (positions > 0).then(|| (format!("{name} on packed keys with {moves} moves"), positions))
    }
}

/// None if the work took more steps.
fn within(
    solver: &mut Solver,
    steps: u64,
    work: impl FnOnce(&mut Solver) -> Attempt<Answer>,
) -> Option<Attempt<Answer>> {
    let trial = solver.budget.begin_trial(steps);
    let reply = work(solver);
    match (solver.budget.end_trial(trial), reply) {
        (Err(error), _) => Some(Err(error.into())),
        (_, Err(Halt::Error(error))) if error.fault == Fault::Allowance => None,
        (_, reply) => Some(reply),
    }
}

impl Engine for Packed {
    /// While it runs it is out of the plan, so the same request goes to the later engines.
    fn solve(&mut self, solver: &mut Solver, request: &Request, shape: &Shape) -> Attempt<Answer> {
        if let Some(reason) = self.refused.get(&kind(request.want)) {
            return Err(Halt::Declined(reason));
        }
        let (patience, before) = (solver.budget.threshold(STEPS_BEFORE_COMPILING), solver.budget.steps());
        if self.waited < patience && request.may_search {
            let reply = within(solver, patience - self.waited, |solver| solver.request(*request));
            self.waited += solver.budget.steps() - before + 16;
            if let Some(reply) = reply {
                return reply;
            }
        }
        let share = if matches!(shape, Shape::Rewrites(_)) { SHARE_BESIDE_BITBOARDS } else { SHARE };
        let mut steps = 16 * STEPS_BEFORE_COMPILING;
        let reply = loop {
            if !matches!(request.want, Want::Winner(_)) {
                break self.search(solver, request);
            } else if let Some(reply) = within(solver, steps, |solver| self.search(solver, request)) {
                break reply;
            } else if let Some(reply) = within(solver, steps / share, |solver| solver.request(*request)) {
                return reply;
            }
            steps = steps.saturating_mul(2);
        };
        if let Err(Halt::Declined(reason)) = reply {
            self.refused.insert(kind(request.want), reason);
            self.memos.remove(&kind(request.want));
            if request.want == Want::Grundy {
                solver.entry(&request.position().ruleset).search.is_packed = false;
            }
        }
        reply
    }
}

/// Both players share the memo of a search for the winner.
fn kind(want: Want) -> u8 {
    [Want::Grundy, Want::Form, Want::Remoteness, Want::Solution].iter().take_while(|&&other| other != want).count()
        as u8
}

impl Packed {
    /// Starts again whenever the layout of the keys widens.
    fn search(&mut self, solver: &mut Solver, request: &Request) -> Attempt<Answer> {
        loop {
            let root = self.keys.root(&request.position().coords)?;
            if std::mem::take(&mut self.keys.is_widened) {
                self.memos.clear();
            }
            let reply = match self.keys.packing.words {
                1 => self.search_from::<1>(solver, request, &root),
                2 => self.search_from::<2>(solver, request, &root),
                4 => self.search_from::<4>(solver, request, &root),
                _ => self.search_from::<8>(solver, request, &root),
            };
            if !self.keys.is_widened {
                return reply;
            }
        }
    }

    fn search_from<const W: usize>(&mut self, solver: &mut Solver, request: &Request, root: &[u64]) -> Attempt<Answer> {
        let (root, bits): ([u64; W], _) = (std::array::from_fn(|word| root[word]), self.keys.packing.bits);
        let memo = self.memos.entry(kind(request.want)).or_insert_with(|| KeyMemo::new(W, bits));
        let (ruleset, convention, allowed) =
            (&request.position().ruleset, request.game.convention(), request.allowance());
        let graph = &mut KeyGraph {
            solver,
            ruleset,
            keys: &mut self.keys,
            may_interpret: matches!(request.want, Want::Winner(_)),
        };
        Ok(match request.want {
            Want::Winner(player) => {
                let (history, player) =
                    (self.history.get_or_insert_default(), ruleset.rules().is_partizan.then_some(player));
                let wins = packed::wins(graph, memo, history, root, player, convention)?;
                Answer::Starter(if wins { Verdict::Win } else { Verdict::Loss })
            }
            Want::Grundy => {
                Answer::Grundy(packed::evaluate(graph, memo, Mex(convention, vec![]), root, allowed)?.into())
            }
            Want::Remoteness => Answer::Remoteness(Some(packed::evaluate(graph, memo, Remoteness, root, allowed)?)),
            Want::Form => {
                let forming = Forming(|graph: &mut KeyGraph| (&mut graph.solver.forms, &graph.solver.budget));
                Answer::Form(Form::numbered(packed::evaluate(graph, memo, forming, root, allowed)?))
            }
            _ => {
                let searched = packed::shortest_path(graph, memo, root, allowed);
                self.states += self.memos.remove(&kind(request.want)).map_or(0, |seen| seen.len());
                Answer::Solution(solution(searched?, allowed, |key| self.keys.packing.unpack(&key)))
            }
        })
    }
}
