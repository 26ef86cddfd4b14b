//! Who wins a partizan or misère sum, or a position that moves can split: the search for the winner, on sums of nodes.

use super::winner::{prepare_turn, with_values, work};
use crate::algorithms::alpha_beta::{Helper, Listing, MoveOrder, Score, Search, Tree};
use crate::algorithms::search::{Attempt, Halt, Refusal, Verdict};
use crate::algorithms::sums::{Parts, SumTree, Value, Values};
use crate::base::{Budget, Set};
use crate::shape::Shape;
use crate::solver::context::Context;
use crate::solver::engine::{Engine, Schedule, only_if};
use crate::solver::positions::is_impartial;
use crate::solver::request::{Answer, Request, Want};
use crate::solver::slots::Results;
use crate::solver::summands::{Impartiality, NodeParts, Summands};
use crate::theory::{Form, Player};
use crate::value::{Atom, Game, Ruleset, Term};

/// Only the later engines cope with endless play. For each of their steps this one gets so many.
const SHARE: f64 = 64.0;

/// One is kept beside the store for each convention, as the parts are its nodes.
#[derive(Default)]
pub struct SumWinner {
    /// By [`Impartiality`].
    searches: [SumSearch; 3],
    /// The rulesets for whose single positions it has declined.
    refused: Set<Ruleset>,
}

#[derive(Default)]
struct SumSearch {
    search: Search,
    summands: Summands,
    values: Values,
    /// The question in hand with its key, which must stay the same from turn to turn.
    root: Option<(Game, Player, Vec<u64>)>,
}

impl Results for SumWinner {
    fn bytes(&self) -> usize {
        self.searches.iter().map(|its| its.search.bytes() + its.summands.bytes() + its.values.bytes()).sum()
    }
}

/// The parts of a sum do not give its winner by their Grundy values, and no table or theorem has the whole.
pub fn needs_a_search_of_sums(game: &Game, shape: &Shape) -> bool {
    let is_whole = matches!(shape, Shape::Naturals(its) if its.is_undivided)
        || matches!(shape, Shape::Rewrites(_) | Shape::Hackenbush);
    !is_whole && (game.is_misere() || (game.has_position() && !is_impartial(game)))
}

impl Engine for SumWinner {
    fn applies(request: &Request, shape: &Shape) -> Result<(), Refusal> {
        only_if(
            request.limit.is_none() && !request.game.has_loopy_form() && needs_a_search_of_sums(request.game, shape),
        )
    }

    fn schedule(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Schedule> {
        only_if(request.game.position().is_none_or(|one| !self.refused.contains(&one.ruleset)))?;
        Ok(Schedule::before_compiling(context, request).unwrap_or(Schedule::Alternate(SHARE)))
    }

    fn step(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Option<Answer>> {
        match self.answer(context, request) {
            Err(Halt::Error(error)) if error.ends_the_run() => Err(error.into()),
            // The general search meets the same error, and shows its place as for any engine.
            Err(_) => {
                self.refused.extend(request.game.position().map(|one| one.ruleset.clone()));
                Err(Refusal::Unsuited.into())
            }
            answer => answer.map(Some),
        }
    }
}

impl SumWinner {
    /// Under normal play, each term whose value is found in time is replaced by that.
    fn answer(&mut self, context: &mut Context, request: &Request) -> Attempt<Answer> {
        let (whole, starter) = (request.game, request.want.starter());
        if whole.is_misere() {
            let impartiality = impartiality(context, whole)?;
            let search = &mut self.searches[impartiality as usize];
            search.summands.impartiality = impartiality;
            return search.verdict(context, whole.clone(), starter).map(Answer::Starter);
        }
        let (mut terms, value) = with_values(context, whole)?;
        let value = Game::from(Atom::Value(value));
        let is_zero = context.form(&value)? == Form::ZERO;
        match &terms[..] {
            [] => context.form(&value).map(Answer::Form),
            // A declared ending means something else in a sum.
            [Term { atom: Atom::Position(only), negated }]
                if is_zero && whole.is_sum() && only.ruleset.rules().endings.is_empty() =>
            {
                let mover = if *negated { starter.other() } else { starter };
                let answer = context.request(Request::new(Want::Winner(mover), &only.clone().into(), None))?;
                Ok(Answer::Starter(context.verdict(&answer, mover)?))
            }
            _ => {
                terms.extend_from_slice(if is_zero { &[] } else { value.terms() });
                self.searches[0].verdict(context, Game::sum(terms), starter).map(Answer::Starter)
            }
        }
    }
}

/// It is proved if each part moves only within its ruleset, or has a misère form that is found in half of the turn.
fn impartiality(context: &mut Context, game: &Game) -> Attempt<Impartiality> {
    if !is_impartial(game) {
        return Ok(Impartiality::None);
    }
    let has_forms = |context: &mut Context| {
        for (term, _) in game.counted_terms() {
            if !term
                .position()
                .map(|its| context.shape(&its.ruleset))
                .transpose()?
                .is_some_and(|its| its.stays_impartial())
            {
                only_if(game.is_sum())?;
                context.genus(&term)?;
            }
        }
        Ok(())
    };
    match context.as_a_sideline(context.turn.length.unwrap_or(0) / 2, has_forms) {
        Some(Err(Halt::Error(error))) if error.ends_the_run() => Err(error.into()),
        Some(Ok(())) => Ok(Impartiality::Proved),
        _ => Ok(Impartiality::Assumed),
    }
}

impl SumSearch {
    fn verdict(&mut self, context: &mut Context, game: Game, starter: Player) -> Attempt<Verdict> {
        let (convention, count) = (game.convention(), prepare_turn(context));
        let root = match self.root.take() {
            Some((its, player, root)) if (&its, player) == (&game, starter) => root,
            _ => {
                let mut source = context.node_parts(&mut self.summands, &game);
                let parts = source.of(&game)?;
                SumTree { values: &mut self.values, convention }.root(&mut source, Value::ZERO, &parts, starter)?
            }
        };
        let count = if context.budget().has_room(8 * count * self.summands.bytes()) { count } else { 0 };
        let mut snapshots = Vec::from_iter((0..count).map(|_| self.summands.snapshot(&self.values, convention)));
        let mut helpers = Vec::from_iter(snapshots.iter_mut().map(|its| its as &mut dyn Helper));
        let verdict = context.with_threads(|context, threads| {
            let sums = SumTree { values: &mut self.values, convention };
            let tree = &mut SumsOfNodes { sums, parts: context.node_parts(&mut self.summands, &game) };
            self.search.verdict(&root, tree, (&mut helpers, threads))
        });
        if let Some(first) = game.positions().next() {
            context.record(&first.ruleset).sums = work(&self.search, "winner", "of sums");
        }
        self.root = Some((game, starter, root));
        verdict
    }
}

struct SumsOfNodes<'a> {
    sums: SumTree<'a>,
    parts: NodeParts<'a>,
}

impl Tree for SumsOfNodes<'_> {
    fn budget(&self) -> &Budget {
        self.parts.budget()
    }

    fn expand(&mut self, key: &[u64], _: Score, listing: &mut Listing) -> Attempt<Score> {
        self.sums.expand(&mut self.parts, key, listing)
    }

    fn order(&self) -> MoveOrder {
        MoveOrder::Replies
    }
}
