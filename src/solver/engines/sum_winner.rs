//! Who wins a partizan or misère sum, or a position that moves can split: a search with cut-offs over whole sums.
//!
//! Under normal play, each part whose value is found in time is replaced by that.

use super::turns::{Patience, take_turns, within};
use crate::algorithms::packed::{Contest, KeyMemo, PartMoves, PartNumber, SumGraph, SumKeys, WinnerMemo, with_words};
use crate::algorithms::search::{Attempt, Halt, Node, Verdict, sums};
use crate::base::{Budget, Map, Set};
use crate::ir::Ending;
use crate::shape::Shape;
use crate::solver::answers::{try_form, verdict};
use crate::solver::positions::{
    Part, ending_of, is_impartial, is_impartial_part, node_of, part_of, push_options_of_part, push_parts,
};
use crate::solver::request::{Answer, Request, Want};
use crate::solver::rulesets::Results;
use crate::solver::state::{Engine, Solver};
use crate::theory::{Convention, Form, Player};
use crate::value::{Atom, Game, Ruleset, Term};

/// The later engines alone cope with endless play. For each of their steps this one gets so many.
const SHARE: u64 = 64;

/// One is kept in the store for each convention, as the parts are its nodes.
#[derive(Default)]
pub struct SumWinner {
    keys: SumKeys,
    parts: Parts,
    memo: Option<WinnerMemo>,
    patience: Patience,
    /// The rulesets for whose single positions it has declined.
    refused: Set<Ruleset>,
}

/// A node, and whether its negative is meant.
#[derive(Default)]
struct Parts {
    all: Vec<(Node, bool)>,
    numbers: Map<(Node, bool), PartNumber>,
}

impl Results for SumWinner {
    fn bytes(&self) -> usize {
        self.memo.as_ref().map_or(0, |memo| memo.keys.bytes()) + 64 * self.parts.all.len()
    }
}

impl Engine for SumWinner {
    fn solve(&mut self, solver: &mut Solver, request: &Request, _: &Shape) -> Attempt<Answer> {
        let (Want::Winner(player), own) = (request.want, request.game.position().map(|one| &one.ruleset)) else {
            return Err(Halt::Declined(""));
        };
        if own.is_some_and(|own| self.refused.contains(own)) {
            return Err(Halt::Declined(""));
        } else if let Some(reply) = self.patience.wait(solver, request) {
            return reply;
        }
        let reply = take_turns(solver, request, SHARE, |solver, steps| {
            let game =
                if request.game.is_misere() { request.game.clone() } else { with_values(solver, request.game, steps)? };
            match game.terms() {
                _ if !game.has_position() && !game.is_misere() => try_form(solver, &game).map(Answer::Form),
                // A declared ending means something else in a sum.
                [Term { atom: Atom::Position(only), negated }]
                    if request.game.terms().len() > 1 && only.ruleset.rules().endings.is_empty() =>
                {
                    let mover = if *negated { player.other() } else { player };
                    let answer = solver.request(Request::new(Want::Winner(mover), &only.clone().into(), None))?;
                    Ok(Answer::Starter(verdict(solver, &answer, mover)?))
                }
                _ => self.search(solver, &game, player),
            }
        });
        match reply {
            // The general search meets the same error, and shows its place as for any engine.
            Err(Halt::Error(error)) if error.ends_the_run() => Err(error.into()),
            Err(_) => {
                self.refused.extend(own.cloned());
                Err(Halt::Declined(""))
            }
            answer => answer,
        }
    }
}

/// The game with one canonical form for all the terms whose values take less than their share of the steps.
fn with_values(solver: &mut Solver, game: &Game, steps: u64) -> Attempt<Game> {
    let (mut rest, mut total, mut left) = (vec![], Form::ZERO, steps * 3 / 4);
    for (done, term) in game.terms().iter().enumerate() {
        let (before, share) = (solver.budget.steps(), left / (game.terms().len() - done) as u64);
        let add = |solver: &mut Solver| {
            let form = try_form(solver, &Game::sum([term.clone()]))?;
            Ok(solver.forms.add(total, form, &solver.budget)?)
        };
        // An eager run values only every other term at first, so that it reaches the search.
        let is_skipped = !solver.budget.threshold(true) && done % 2 == 0 && term.atom.value().is_none();
        match (!is_skipped).then(|| within(solver, share, add)).flatten() {
            Some(sum) => total = sum?,
            None => rest.push(term.clone()),
        }
        left = left.saturating_sub(solver.budget.steps() - before);
    }
    rest.extend((total != Form::ZERO).then(|| Term { atom: Atom::Value(solver.forms.export(total)), negated: false }));
    Ok(Game::sum(rest))
}

impl SumWinner {
    fn search(&mut self, solver: &mut Solver, game: &Game, player: Player) -> Attempt<Answer> {
        let (convention, is_partizan, mut nodes) = (game.convention(), !is_impartial(game), vec![]);
        push_parts(solver, game, &mut nodes)?;
        let mut moves = Moves { solver, parts: &mut self.parts, convention, is_partizan };
        let mut root = nodes.into_iter().map(|node| moves.number(node, false)).collect::<Attempt<Vec<_>>>()?;
        root.sort_unstable_by(|a, b| b.cmp(a));
        loop {
            let before = self.memo.as_ref().map_or(0, |memo| memo.keys.len());
            let wins = self.keys.pack(&root).and_then(|key| {
                with_words!(self.keys.words, W => {
                    let memo = self.memo.get_or_insert_with(|| WinnerMemo::new(KeyMemo::new(W, u64::BITS)));
                    let graph = &mut SumGraph { keys: &mut self.keys, moves: &mut moves };
                    let root: [u64; W] = std::array::from_fn(|word| key[word]);
                    let player = is_partizan.then_some(player);
                    memo.wins(graph, Contest { root, player, convention, is_draw_enough: None }, None)
                })
            });
            let searched = self.memo.as_ref().map_or(0, |memo| memo.keys.len()) - before;
            if let Some(Atom::Position(first)) =
                game.terms().iter().map(|term| &term.atom).find(|atom| atom.value().is_none())
            {
                moves.solver.entry(&first.ruleset).search.sums += searched;
            }
            if !std::mem::take(&mut self.keys.is_widened) {
                return Ok(Answer::Starter(if wins? { Verdict::Win } else { Verdict::Loss }));
            }
            self.memo = None;
        }
    }
}

struct Moves<'a> {
    solver: &'a mut Solver,
    parts: &'a mut Parts,
    convention: Convention,
    is_partizan: bool,
}

impl Moves<'_> {
    fn number(&mut self, node: Node, is_negated: bool) -> Attempt<PartNumber> {
        if let Some(&number) = self.parts.numbers.get(&(node, is_negated)) {
            return Ok(number);
        }
        let number = match part_of(self.solver, node) {
            Part::Other(Term { atom: Atom::Position(position), .. }) => {
                let positive = node_of(self.solver, &position)?;
                self.number(positive, !is_negated)?
            }
            _ => {
                self.parts.all.push((node, is_negated));
                self.parts.all.len() as PartNumber
            }
        };
        self.parts.numbers.insert((node, is_negated), number);
        Ok(number)
    }
}

impl PartMoves for &mut Moves<'_> {
    fn budget(&self) -> &Budget {
        &self.solver.budget
    }

    fn options(&mut self, part: PartNumber, player: Player) -> Attempt<Vec<Vec<PartNumber>>> {
        let ((node, is_negated), mut options) = (self.parts.all[part as usize - 1], vec![]);
        let is_finished = |ending| ending == Ending::Lose && self.convention == Convention::Normal;
        if ending_of(self.solver, node)?.is_some_and(|ending| !is_finished(ending)) {
            return Err(Halt::Declared(node));
        } else if !self.is_partizan && !is_impartial_part(self.solver, node) {
            return Err(Halt::Partizan);
        }
        push_options_of_part(
            self.solver,
            node,
            if is_negated { player.other() } else { player },
            &mut options,
            usize::MAX,
        )?;
        sums(&options).map(|option| option.iter().map(|&node| self.number(node, is_negated)).collect()).collect()
    }
}
