//! The outcome of a misère sum without a search of the whole: from the quotient of its heaps, or as a sum of tame games.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::sum_winner::needs_a_search_of_sums;
use crate::algorithms::search::{Attempt, Halt, Refusal, Verdict};
use crate::base::{Fault, Map, Set};
use crate::shape::{HeapRules, Shape};
use crate::solver::context::Context;
use crate::solver::engine::{Engine, Schedule, only_if};
use crate::solver::misere::HeapQuotient;
use crate::solver::positions::is_impartial;
use crate::solver::request::{Answer, Request, Want};
use crate::solver::slots::Results;
use crate::theory::misere::tame_sum;
use crate::value::{Atom, Game, Ruleset, Term, Value};

/// A search is quick on fewer counters in all, and has no hope on more.
const COUNTERS: [i64; 2] = [24, 400];
/// On so many counters the search and the quotient get the same time. The quotient's share goes with their cube.
const EVEN_COUNTERS: f64 = 100.0;

#[derive(Default)]
pub struct MisereTheory {
    /// None where it grows too large.
    quotients: Map<Ruleset, Option<HeapQuotient>>,
    wild: Set<Term>,
}

impl Results for MisereTheory {}

/// A sum of heaps of one take-and-break game.
struct Heaps<'g> {
    ruleset: &'g Ruleset,
    is_nim: bool,
    counters: i64,
    largest: usize,
}

impl<'g> Heaps<'g> {
    fn of(context: &mut Context, game: &'g Game) -> Attempt<Option<Heaps<'g>>> {
        let Some(ruleset) = game.positions().next().map(|first| &first.ruleset) else { return Ok(None) };
        let Shape::Heaps(rules) = &*context.shape(ruleset)? else { return Ok(None) };
        let mut heaps = Heaps { ruleset, is_nim: is_nim(rules), counters: 0, largest: 0 };
        for (term, copies) in game.counted_terms() {
            let size = match &term.atom {
                Atom::Position(heap) if heap.ruleset == *ruleset => &heap.coords[0],
                _ => return Ok(None),
            };
            let copies = copies.map_or(1, |copies| copies.to_i64().unwrap_or(i64::MAX));
            heaps.counters = heaps.counters.saturating_add(size.small().unwrap_or(i64::MAX).saturating_mul(copies));
            heaps.largest = heaps.largest.max(size.as_count().unwrap_or(usize::MAX));
        }
        Ok(Some(heaps))
    }
}

fn is_nim(rules: &HeapRules) -> bool {
    matches!(rules, HeapRules::AllBut(excluded) if excluded.is_empty())
}

impl Engine for MisereTheory {
    /// It takes a sum, or a heap that moves split into one.
    fn applies(request: &Request, shape: &Shape) -> Result<(), Refusal> {
        let game = request.game;
        only_if(
            request.limit.is_none() && game.is_misere() && is_impartial(game) && needs_a_search_of_sums(game, shape),
        )
    }

    fn schedule(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Schedule> {
        let game = request.game;
        match Heaps::of(context, game)? {
            Some(heaps) if heaps.counters < context.budget().threshold(COUNTERS[0]) => Err(Refusal::Unsuited.into()),
            Some(heaps) if heaps.is_nim => Ok(Schedule::Alone),
            Some(heaps) if request.want != Want::Grundy => Ok(match self.quotients.get(heaps.ruleset) {
                Some(None) => return Err(Refusal::Unsuited.into()),
                Some(Some(known)) if known.reaches(heaps.largest) => Schedule::Alone,
                _ if heaps.counters > COUNTERS[1] => Schedule::Alone,
                _ if !context.budget().threshold(true) => Schedule::Alternate(1.0),
                _ => Schedule::Alternate((heaps.counters as f64 / EVEN_COUNTERS).powi(3)),
            }),
            _ => {
                only_if(game.is_sum() && !game.counted_terms().any(|(term, _)| self.wild.contains(&term)))?;
                Ok(Schedule::Alternate(1.0))
            }
        }
    }

    fn step(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Option<Answer>> {
        match Heaps::of(context, request.game)? {
            Some(heaps) if !heaps.is_nim && request.want != Want::Grundy => {
                self.by_quotient(context, request.game, &heaps)
            }
            _ => self.by_tameness(context, request.game),
        }
        .map(Some)
    }
}

impl MisereTheory {
    fn by_quotient(&mut self, context: &mut Context, game: &Game, heaps: &Heaps) -> Attempt<Answer> {
        let ruleset = heaps.ruleset;
        if !self.quotients.contains_key(ruleset) {
            self.quotients.insert(ruleset.clone(), Some(HeapQuotient::new(context.host(), ruleset)?));
        }
        let Some(Some(known)) = self.quotients.get_mut(ruleset) else { return Err(Refusal::Unsuited.into()) };
        match known.extend_to(context.host(), heaps.largest) {
            Err(error) if error.fault == Fault::Size => {
                self.quotients.insert(ruleset.clone(), None);
                return Err(Refusal::Unsuited.into());
            }
            extended => extended?,
        }
        let (monoid, mut product) = (&known.quotient.monoid, 0);
        for (heap, (_, copies)) in game.positions().zip(game.counted_terms()) {
            let element = known.element(&heap.coords[0])?;
            let squared = |power, bit| monoid.times(monoid.times(power, power), if bit { element } else { 0 });
            let power = |copies: &BigUint| (0..copies.bits()).rev().map(|place| copies.bit(place)).fold(0, squared);
            product = monoid.times(product, copies.map_or(element, power));
        }
        context.record(ruleset).theory = Some(("misère quotient", known.quotient.phi.len()));
        Ok(Answer::Verdict(if monoid.is_lost[product] { Verdict::Loss } else { Verdict::Win }))
    }

    fn by_tameness(&mut self, context: &mut Context, game: &Game) -> Attempt<Answer> {
        let mut parts = vec![];
        for (term, copies) in game.counted_terms() {
            let size = match &term.atom {
                Atom::Position(heap) if matches!(&*context.shape(&heap.ruleset)?, Shape::Heaps(its) if is_nim(its)) => {
                    Some(heap.coords[0].as_natural()?)
                }
                Atom::Value(value) => value.as_nimber(),
                _ => None,
            };
            let (size, is_fickle) = match size {
                Some(size) => (size.clone(), size.bits() <= 1),
                None => match context.genus(&term) {
                    Ok(genus) if genus.is_tame => (genus.normal.into(), genus.is_fickle()),
                    Err(Halt::Error(error)) if error.ends_the_run() => return Err(error.into()),
                    _ => {
                        self.wild.insert(term);
                        return Err(Refusal::Unsuited.into());
                    }
                },
            };
            parts.push((if copies.is_none_or(Integer::is_odd) { size } else { BigUint::ZERO }, is_fickle));
        }
        if let Some(first) = game.positions().next() {
            context.record(&first.ruleset).theory = Some(("tame sum", parts.len()));
        }
        Ok(Answer::Grundy(Value::from(tame_sum(&parts))))
    }
}
