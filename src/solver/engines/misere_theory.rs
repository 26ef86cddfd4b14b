//! The outcome of a misère sum without a search of the whole: from the quotient of its heaps, or as a sum of tame games.

use super::turns::{take_turns, within};
use crate::algorithms::search::{Attempt, Halt, Verdict};
use crate::base::{Fault, Map, Set};
use crate::shape::{HeapRules, Shape};
use crate::solver::misere::{HeapQuotient, form_of_term};
use crate::solver::request::{Answer, Request, Want};
use crate::solver::rulesets::Results;
use crate::solver::state::{Engine, Solver};
use crate::theory::misere::tame_sum;
use crate::value::{Atom, Game, Ruleset, Term, Value};

/// A search is quick on fewer counters in all, and has no hope on more.
const COUNTERS: [i64; 2] = [24, 400];
/// On so many counters the search and the quotient get the same time. The quotient's share goes with their cube.
const EVEN_COUNTERS: f64 = 100.0;
const FIRST_TURN: u64 = 250_000;

#[derive(Default)]
pub struct MisereTheory {
    /// None where it grows too large.
    quotients: Map<Ruleset, Option<HeapQuotient>>,
    wild: Set<Term>,
    /// The steps that the searches have earned for the next try at a quotient, and those that the last one had.
    earned: u64,
    last_try: u64,
}

impl Results for MisereTheory {}

/// Its ruleset and size, if it is a heap of a take-and-break game.
fn heap<'t>(solver: &mut Solver, term: &'t Term) -> Attempt<Option<(&'t Ruleset, &'t Value, bool)>> {
    let Atom::Position(position) = &term.atom else { return Ok(None) };
    let Shape::Heaps(rules) = &*solver.shape(&position.ruleset)? else { return Ok(None) };
    Ok(Some((
        &position.ruleset,
        &position.coords[0],
        matches!(rules, HeapRules::AllBut(excluded) if excluded.is_empty()),
    )))
}

impl Engine for MisereTheory {
    fn solve(&mut self, solver: &mut Solver, request: &Request, _: &Shape) -> Attempt<Answer> {
        let game = request.game;
        let heaps = game.terms().iter().map(|term| heap(solver, term)).collect::<Attempt<Option<Vec<_>>>>()?;
        let heaps = heaps.filter(|heaps| heaps.iter().all(|heap| heap.0 == heaps[0].0) && !heaps.is_empty());
        let sizes = Vec::from_iter(heaps.iter().flatten().map(|heap| heap.1));
        let counters = sizes.iter().fold(0i64, |sum, size| sum.saturating_add(size.small().unwrap_or(i64::MAX)));
        match heaps.map(|heaps| heaps[0]) {
            Some(_) if counters < solver.budget.threshold(COUNTERS[0]) => Err(Halt::Declined("")),
            Some((_, _, true)) => self.by_tameness(solver, game),
            Some((ruleset, ..)) if request.want != Want::Grundy && counters > COUNTERS[1] => {
                self.by_quotient(solver, ruleset, &sizes)
            }
            Some((ruleset, ..)) if request.want != Want::Grundy => {
                self.beside_search(solver, request, counters, |this, solver| this.by_quotient(solver, ruleset, &sizes))
            }
            _ if game.terms().len() > 1 && !game.terms().iter().any(|term| self.wild.contains(term)) => {
                take_turns(solver, request, 1, |solver, _| self.by_tameness(solver, game))
            }
            _ => Err(Halt::Declined("")),
        }
    }
}

impl MisereTheory {
    /// The search goes first. A try at the quotient loses its work if it runs out, so each is twice as long as the last.
    fn beside_search(
        &mut self,
        solver: &mut Solver,
        request: &Request,
        counters: i64,
        by_quotient: impl Fn(&mut Self, &mut Solver) -> Attempt<Answer>,
    ) -> Attempt<Answer> {
        let share = (counters as f64 / EVEN_COUNTERS).powi(3);
        let mut turn = FIRST_TURN;
        loop {
            // Even a short try finds the answer in a quotient that is there already.
            let is_due = self.earned >= solver.budget.threshold(2 * self.last_try.max(FIRST_TURN));
            if is_due {
                self.last_try = std::mem::take(&mut self.earned).max(2 * FIRST_TURN);
            }
            let steps = if is_due { self.last_try } else { 1000 };
            if let Some(reply) = within(solver, steps, |solver| by_quotient(self, solver)) {
                return reply;
            }
            let before = solver.budget.steps();
            let reply = within(solver, turn, |solver| solver.request(*request));
            self.earned += ((solver.budget.steps() - before) as f64 * share) as u64;
            if let Some(reply) = reply {
                return reply;
            }
            turn = turn.saturating_mul(2);
        }
    }

    fn by_quotient(&mut self, solver: &mut Solver, ruleset: &Ruleset, heaps: &[&Value]) -> Attempt<Answer> {
        if !self.quotients.contains_key(ruleset) {
            self.quotients.insert(ruleset.clone(), Some(HeapQuotient::new(solver, ruleset)?));
        }
        let Some(Some(known)) = self.quotients.get_mut(ruleset) else { return Err(Halt::Declined("")) };
        let largest = heaps.iter().max().and_then(|heap| heap.as_count().ok()).unwrap_or(usize::MAX);
        match known.extend_to(solver, largest) {
            Err(error) if error.fault == Fault::Size => {
                self.quotients.insert(ruleset.clone(), None);
                return Err(Halt::Declined(""));
            }
            extended => extended?,
        }
        let monoid = &known.quotient.monoid;
        let product = heaps
            .iter()
            .try_fold(0, |product, heap| known.element(heap).map(|element| monoid.times(product, element)))?;
        solver.entry(ruleset).search.theory = Some(("misère quotient", known.quotient.phi.len()));
        Ok(Answer::Verdict(if monoid.is_lost[product] { Verdict::Loss } else { Verdict::Win }))
    }

    fn by_tameness(&mut self, solver: &mut Solver, game: &Game) -> Attempt<Answer> {
        let mut parts = vec![];
        for term in game.terms() {
            let size = match (heap(solver, term)?, &term.atom) {
                (Some((_, size, true)), _) => Some(size.as_natural()?),
                (_, Atom::Value(value)) => value.as_nimber(),
                _ => None,
            };
            parts.push(match size {
                Some(size) => (size.clone(), size.bits() <= 1),
                None => match form_of_term(solver, term).map(|form| solver.misere.genus(form)) {
                    Ok(genus) if genus.is_tame => (genus.normal.into(), genus.is_fickle()),
                    Err(Halt::Error(error)) if error.ends_the_run() => return Err(error.into()),
                    _ => {
                        self.wild.insert(term.clone());
                        return Err(Halt::Declined(""));
                    }
                },
            });
        }
        if let Some(Atom::Position(first)) = game.terms().first().map(|term| &term.atom) {
            solver.entry(&first.ruleset).search.theory = Some(("tame sum", parts.len()));
        }
        Ok(Answer::Grundy(tame_sum(&parts).into()))
    }
}
