//! The searches on packed keys and compiled moves: for values, for a puzzle's solution, and for the winner alone.

use super::helpers::{MOST_HELPERS, wins_together};
use super::turns::{Patience, take_turns};
use crate::algorithms::packed::{self, Contest, Forming, KeyMemo, Mex, Remoteness, WinnerMemo, with_words};
use crate::algorithms::search::{Attempt, Halt, Verdict};
use crate::base::{Budget, Result};
use crate::shape::Shape;
use crate::shape::packing::Packing;
use crate::solver::keys::Keys;
use crate::solver::positions::KeyGraph;
use crate::solver::puzzles::solution;
use crate::solver::report::on_threads;
use crate::solver::request::{Answer, Request, Want};
use crate::solver::rulesets::Results;
use crate::solver::state::{Engine, Solver};
use crate::theory::Form;
use crate::value::Coords;

/// A search for the winner takes turns with the search for a value, which is far quicker on a board that falls apart,
/// and which alone copes with endless play. For each of that one's steps it gets this many.
const SHARE_BESIDE_BITBOARDS: u64 = 8;
const SHARE: u64 = 256;
/// A turn of this many steps is shared with other threads.
const STEPS_ALONE: u64 = 16_000_000;
/// About what it costs to move a value to a wider key.
const STEPS_TO_REPACK: u64 = 256;

/// Each line of the plan has one of its own, so its memo is for one kind of answer.
#[derive(Default)]
pub struct Packed {
    keys: Keys,
    memo: Option<KeyMemo>,
    /// The layout of the memo's keys, and the steps that its entries have taken.
    layout: Packing,
    steps: u64,
    winners: Option<WinnerMemo>,
    /// How many threads may join the present turn, the most that have shared one, and how many turns were shared.
    helpers: usize,
    threads: usize,
    shared_turns: u64,
    patience: Patience,
    /// Why it has declined for good.
    refusal: Option<&'static str>,
    /// Its work until it last dropped its memo. Answers have come from that, so `--stats` still tells of it.
    earlier_work: Option<(String, usize)>,
    /// The positions of the puzzles that it has searched, and the most bytes that one took.
    states: (usize, usize),
}

impl Results for Packed {
    fn bytes(&self) -> usize {
        self.memo().map_or(self.states.1, KeyMemo::bytes)
    }

    fn work(&self) -> Option<(String, usize)> {
        let name = match self {
            Packed { winners: Some(_), .. } => "search for the winner",
            Packed { states: (1.., _), .. } => "breadth-first search",
            _ => "search",
        };
        let moves = if self.keys.is_native() { "native" } else { "interpreted" };
        let positions = self.memo().map_or(self.states.0, KeyMemo::len);
        (positions > 0)
            .then(|| (format!("{name} on packed keys with {moves} moves{}", on_threads(self.threads)), positions))
            .or_else(|| self.earlier_work.clone())
    }
}

impl Engine for Packed {
    fn solve(&mut self, solver: &mut Solver, request: &Request, shape: &Shape) -> Attempt<Answer> {
        if let Some(reason) = self.refusal {
            return Err(Halt::Declined(reason));
        } else if request.may_search {
            if let Some(reply) = self.patience.wait(solver, request) {
                return reply;
            }
        } else if !Patience::is_over_for(solver, &request.position().ruleset) {
            return Err(Halt::Declined(""));
        }
        let reply = if let Want::Winner(_) = request.want {
            let share = if matches!(shape, Shape::Rewrites(_)) { SHARE_BESIDE_BITBOARDS } else { SHARE };
            let helpers = solver.threads.helpers(&solver.budget).min(MOST_HELPERS);
            take_turns(solver, request, share, |solver, steps| {
                // An eager run shares only its first turns, as each takes a compilation.
                let is_long = steps >= solver.budget.threshold(STEPS_ALONE).max(self.shared_turns.min(4) << 19);
                self.helpers = if is_long { helpers } else { 0 };
                self.search(solver, request, shape)
            })
        } else {
            self.search(solver, request, shape)
        };
        if let Err(Halt::Declined(reason)) = reply {
            self.refusal = Some(reason);
            self.drop_memo();
        }
        reply
    }
}

impl Packed {
    fn memo(&self) -> Option<&KeyMemo> {
        self.memo.as_ref().or(self.winners.as_ref().map(|winners| &winners.keys))
    }

    fn drop_memo(&mut self) {
        (self.earlier_work, self.memo, self.winners) = (self.work(), None, None);
    }

    /// Moves the values to the wider keys, where that costs less than finding them again.
    fn follow_layout(&mut self, budget: &Budget) -> Result<()> {
        self.earlier_work = self.work();
        let (old, new) = (std::mem::replace(&mut self.layout, self.keys.packing.clone()), &self.keys.packing);
        let (memo, steps) = (self.memo.take(), std::mem::take(&mut self.steps));
        self.winners = None;
        let Some(memo) = memo.filter(|memo| steps >= budget.threshold(STEPS_TO_REPACK) * memo.len() as u64) else {
            return Ok(());
        };
        let mut wider = KeyMemo::new(new.words, new.bits);
        let mut keep = |coords: Coords, number| {
            // A layout that has started afresh need not hold the old positions.
            let Some(key) = new.pack(&coords) else { return Ok(()) };
            with_words!(new.words, W => wider.make_room::<W>(budget).map(|()| wider.set::<W>(&std::array::from_fn(|word| key[word]), number)))
                .and_then(|()| budget.spend(STEPS_TO_REPACK as usize / 8))
        };
        with_words!(old.words, W => memo.entries::<W>().try_for_each(|(key, number)| keep(old.unpack(&key), number)))?;
        (self.memo, self.steps) = (Some(wider), steps);
        Ok(())
    }

    /// Starts again whenever the layout of the keys widens.
    fn search(&mut self, solver: &mut Solver, request: &Request, shape: &Shape) -> Attempt<Answer> {
        loop {
            let root = self.keys.root(&request.position().coords)?;
            if std::mem::take(&mut self.keys.is_widened) {
                self.follow_layout(&solver.budget)?;
            }
            let before = solver.budget.steps();
            let reply = with_words!(self.keys.packing.words, W => self.search_from::<W>(solver, request, shape, &root));
            self.steps += solver.budget.steps() - before;
            if !self.keys.is_widened {
                return reply;
            }
        }
    }

    fn search_from<const W: usize>(
        &mut self,
        solver: &mut Solver,
        request: &Request,
        shape: &Shape,
        root: &[u64],
    ) -> Attempt<Answer> {
        let (root, bits): ([u64; W], _) = (std::array::from_fn(|word| root[word]), self.keys.packing.bits);
        let (ruleset, convention) = (&request.position().ruleset, request.game.convention());
        let allowed = packed::Allowance {
            positions: request.allowance(),
            may_not_end: request.allowance() < usize::MAX && !shape.ends(),
        };
        let may_interpret = matches!(request.want, Want::Winner(_));
        let graph = &mut KeyGraph { solver, ruleset, keys: &mut self.keys, may_interpret };
        if let Want::Winner(player) = request.want {
            let winners = self.winners.get_or_insert_with(|| WinnerMemo::new(KeyMemo::new(W, bits)));
            let player = ruleset.rules().is_partizan.then_some(player);
            self.shared_turns += u64::from(self.helpers > 0);
            let mut wins = |is_draw_enough| {
                let contest = Contest { root, player, convention, is_draw_enough };
                if self.helpers == 0 {
                    return winners.wins(graph, contest, None);
                }
                let (wins, threads) = wins_together(graph, winners, contest, self.helpers);
                self.threads = self.threads.max(threads);
                wins
            };
            let has_draws = ruleset.rules().declares_a_draw();
            return Ok(Answer::Starter(match wins(has_draws.then_some(false))? {
                true => Verdict::Win,
                false if has_draws && wins(Some(true))? => Verdict::Draw,
                false => Verdict::Loss,
            }));
        } else if request.want == Want::Solution {
            let searched = packed::shortest_path(graph, (root, bits), allowed.positions, &mut self.states);
            return Ok(Answer::Solution(solution(searched?, allowed.positions, |key| self.keys.packing.unpack(&key))));
        }
        let memo = self.memo.get_or_insert_with(|| KeyMemo::new(W, bits));
        Ok(match request.want {
            Want::Grundy => {
                Answer::Grundy(packed::evaluate(graph, memo, Mex(convention, vec![]), root, allowed)?.into())
            }
            Want::Remoteness => Answer::Remoteness(Some(packed::evaluate(graph, memo, Remoteness, root, allowed)?)),
            _ => {
                let forming = Forming(|graph: &mut KeyGraph| (&mut graph.solver.forms, &graph.solver.budget));
                Answer::Form(Form::numbered(packed::evaluate(graph, memo, forming, root, allowed)?))
            }
        })
    }
}
