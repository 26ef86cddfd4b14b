//! The score of one position, from those of all the positions below it, on packed keys and compiled moves.

use crate::algorithms::memo::{KeyMemo, with_words};
use crate::algorithms::search::{
    Allowance, Attempt, FLAGS, KeyMoves, Minimax, Options, Refusal, ScoreCodes, Valued, evaluate,
};
use crate::base::Budget;
use crate::ir::{Ending, Player};
use crate::shape::Shape;
use crate::shape::packing::{MAX_KEY_WORDS, MORE_PARTS, Place};
use crate::solver::context::Context;
use crate::solver::engine::{Engine, Schedule, need, only_if};
use crate::solver::keys::Keys;
use crate::solver::positions::KeyGraph;
use crate::solver::request::{Answer, Request};
use crate::solver::slots::Results;
use crate::theory::Gain;

#[derive(Default)]
pub struct PackedScores {
    keys: Keys,
    memo: Option<KeyMemo>,
    codes: ScoreCodes,
    /// The most positions that it has had.
    positions: usize,
}

impl Results for PackedScores {
    fn bytes(&self) -> usize {
        self.memo.as_ref().map_or(0, KeyMemo::bytes) + self.codes.bytes()
    }

    fn work(&self) -> Option<(String, usize)> {
        (self.positions > 0).then(|| (format!("minimax {}", self.keys.method()), self.positions))
    }
}

impl Engine for PackedScores {
    fn takes_gains() -> bool {
        true
    }

    fn applies(request: &Request, _: &Shape) -> Result<(), Refusal> {
        only_if(request.game.is_scoring() && request.limit.is_none())
    }

    fn schedule(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Schedule> {
        Ok(Schedule::before_compiling(context, request).unwrap_or(Schedule::Alone))
    }

    /// A step ends when the layout of the keys widens.
    fn step(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Option<Answer>> {
        let root = self.keys.root(&request.position().coords)?;
        if std::mem::take(&mut self.keys.is_widened) {
            (self.memo, self.codes) = Default::default();
        }
        let code = with_words!(self.keys.packing.words, W => self.search::<W>(context, request, &root));
        self.positions = self.positions.max(self.memo.as_ref().map_or(0, KeyMemo::len));
        if self.keys.is_widened { Ok(None) } else { Ok(Some(Answer::Score(self.codes.score(code?)))) }
    }

    fn retires(&mut self) -> bool {
        (self.memo, self.codes) = Default::default();
        true
    }
}

impl PackedScores {
    fn search<const W: usize>(&mut self, context: &mut Context, request: &Request, root: &[u64]) -> Attempt<u32> {
        let (ruleset, packing, mut turn) = (&request.position().ruleset, &self.keys.packing, [0; W]);
        let is_partizan = ruleset.rules().is_partizan;
        if is_partizan {
            let Place { word, shift } = packing.spare.ok_or(Refusal::Unpackable)?;
            turn[word] = 1 << shift;
        }
        let root = std::array::from_fn(|word| root[word] | (turn[word] * request.want.starter() as u64));
        let memo =
            self.memo.get_or_insert_with(|| KeyMemo::new(W, (packing.bits + u32::from(is_partizan)).min(u64::BITS)));
        let graph = context.key_graph(ruleset, &mut self.keys);
        let graph = &mut ScoredKeys { graph, memo, codes: &mut self.codes, gains: vec![], turn };
        evaluate(graph, Minimax(|graph: &mut ScoredKeys<W>| (&mut graph.gains, graph.codes)), root, Allowance::ANY)
    }
}

struct ScoredKeys<'a, const W: usize> {
    graph: KeyGraph<'a>,
    memo: &'a mut KeyMemo,
    codes: &'a mut ScoreCodes,
    gains: Vec<Gain>,
    /// The bit of a key at which Right is to move, if that matters.
    turn: [u64; W],
}

impl<const W: usize> KeyMoves for ScoredKeys<'_, W> {
    fn budget(&self) -> &Budget {
        self.graph.budget()
    }

    /// It takes the words of the gains out from between the keys.
    #[inline(always)]
    fn push_options(&mut self, key: &[u64], _: Player, options: &mut Options) -> Attempt<Option<Ending>> {
        let (own, mut position): ([u64; W], _) =
            (std::array::from_fn(|word| key[word] & self.turn[word]), [0; MAX_KEY_WORDS]);
        (0..W).for_each(|word| position[word] = key[word] ^ own[word]);
        let (mover, start) = (Player::BOTH[usize::from(own != [0; W])], options.length);
        self.graph.push_options(&position[..W], mover, options)?;
        let end = std::mem::replace(&mut options.length, start);
        for at in (start..end).step_by(W + 1) {
            let (gain, flags) = (Gain::from_word(options.words[at + W]), options.words[at] & FLAGS);
            need(flags & MORE_PARTS == 0, Refusal::Splits)?;
            for (word, &own) in own.iter().enumerate() {
                let next = if gain.again { own } else { own ^ self.turn[word] };
                options.words[options.length + word] = options.words[at + word] | next;
            }
            options.length += W;
            self.gains.push(gain);
        }
        Ok(None)
    }
}

impl<const W: usize> Valued<W> for ScoredKeys<'_, W> {
    type Memo = KeyMemo;

    #[inline(always)]
    fn memo(&mut self) -> (&mut KeyMemo, &Budget) {
        (self.memo, self.graph.budget())
    }
}
