//! The searches on packed keys and compiled moves: for values, and for a puzzle's solution.

use super::depth_first::suits_remoteness;
use crate::algorithms::memo::{KeyMemo, with_words};
use crate::algorithms::search::{
    Allowance, Attempt, CanonicalForm, KeyMoves, Mex, Options, Refusal, Remoteness, Valued, evaluate, shortest_path,
};
use crate::base::forecast::STEPS_TO_COMPILE;
use crate::base::{self, Budget};
use crate::ir::{Ending, Player};
use crate::shape::Shape;
use crate::shape::packing::Packing;
use crate::solver::context::Context;
use crate::solver::engine::{Engine, Schedule, only_if};
use crate::solver::keys::Keys;
use crate::solver::positions::KeyGraph;
use crate::solver::puzzles::solution;
use crate::solver::request::{Answer, Request, Want};
use crate::solver::slots::Results;
use crate::theory::Form;
use crate::value::Coords;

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
    /// Its work until it last dropped its memo. Answers have come from that, so `--stats` still tells of it.
    earlier_work: Option<(String, usize)>,
    /// The positions of the puzzles that it has searched, and the most bytes that one took.
    states: (usize, usize),
}

impl Results for Packed {
    fn bytes(&self) -> usize {
        self.memo.as_ref().map_or(self.states.1, KeyMemo::bytes)
    }

    fn work(&self) -> Option<(String, usize)> {
        let name = if self.states.0 > 0 { "breadth-first search" } else { "search" };
        let positions = self.memo.as_ref().map_or(self.states.0, KeyMemo::len);
        let work =
            (positions > 0 && self.keys.is_native()).then(|| (format!("{name} {}", self.keys.method()), positions));
        work.or_else(|| self.earlier_work.clone())
    }
}

impl Engine for Packed {
    fn applies(request: &Request, shape: &Shape) -> Result<(), Refusal> {
        only_if(request.want != Want::Remoteness || suits_remoteness(request, shape))
    }

    fn schedule(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Schedule> {
        if request.may_search {
            return Ok(Schedule::before_compiling(context, request).unwrap_or(Schedule::Alone));
        }
        // The search of another game, whose moves lead to this ruleset, has done the waiting.
        let (steps, record) =
            (context.budget().threshold(STEPS_TO_COMPILE), context.record(&request.position().ruleset));
        only_if(record.is_native || record.starts_compiled == Some(true) || record.interpreted >= steps)?;
        Ok(Schedule::Alone)
    }

    /// A step ends when the layout of the keys widens.
    fn step(&mut self, context: &mut Context, request: &Request, shape: &Shape) -> Attempt<Option<Answer>> {
        let root = self.keys.root(&request.position().coords)?;
        if std::mem::take(&mut self.keys.is_widened) {
            self.follow_layout(context.budget())?;
        }
        let before = context.budget().steps();
        let reply = with_words!(self.keys.packing.words, W => self.search::<W>(context, request, shape, &root));
        self.steps += context.budget().steps() - before;
        if self.keys.is_widened { Ok(None) } else { reply.map(Some) }
    }

    fn retires(&mut self) -> bool {
        (self.earlier_work, self.memo) = (self.work(), None);
        true
    }
}

impl Packed {
    /// Moves the values to the wider keys, where that costs less than finding them again.
    fn follow_layout(&mut self, budget: &Budget) -> base::Result<()> {
        self.earlier_work = self.work();
        let (old, new) = (std::mem::replace(&mut self.layout, self.keys.packing.clone()), &self.keys.packing);
        let (memo, steps) = (self.memo.take(), std::mem::take(&mut self.steps));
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

    fn search<const W: usize>(
        &mut self,
        context: &mut Context,
        request: &Request,
        shape: &Shape,
        root: &[u64],
    ) -> Attempt<Answer> {
        let (root, bits): ([u64; W], _) = (std::array::from_fn(|word| root[word]), self.keys.packing.bits);
        let positions = request.allowance();
        let allowed = Allowance { positions, may_not_end: positions < usize::MAX && !shape.ends() };
        let mut graph = context.key_graph(&request.position().ruleset, &mut self.keys);
        if request.want == Want::Solution {
            let searched = shortest_path(&mut graph, (root, bits), positions, &mut self.states)?;
            return Ok(Answer::Solution(solution(searched.map(|key| self.keys.packing.unpack(&key)), positions)));
        }
        let graph = &mut ValuedKeys(graph, self.memo.get_or_insert_with(|| KeyMemo::new(W, bits)));
        Ok(match request.want {
            Want::Grundy => {
                Answer::Grundy(evaluate(graph, Mex(request.game.convention(), vec![]), root, allowed)?.into())
            }
            Want::Remoteness => Answer::Remoteness(Some(evaluate(graph, Remoteness, root, allowed)?)),
            _ => {
                let valuation = CanonicalForm(|graph: &mut ValuedKeys| graph.0.forms());
                Answer::Form(Form::numbered(evaluate(graph, valuation, root, allowed)?))
            }
        })
    }
}

struct ValuedKeys<'a>(KeyGraph<'a>, &'a mut KeyMemo);

impl KeyMoves for ValuedKeys<'_> {
    fn budget(&self) -> &Budget {
        self.0.budget()
    }

    #[inline(always)]
    fn push_options(&mut self, key: &[u64], player: Player, options: &mut Options) -> Attempt<Option<Ending>> {
        self.0.push_options(key, player, options)
    }
}

impl<const W: usize> Valued<W> for ValuedKeys<'_> {
    type Memo = KeyMemo;
    const KEYS_FALL: bool = true;

    #[inline(always)]
    fn memo(&mut self) -> (&mut KeyMemo, &Budget) {
        (self.1, self.0.budget())
    }
}
