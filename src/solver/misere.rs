//! The misère canonical forms of games, and the quotients of rulesets.

use super::positions::{require_impartial, search_error};
use super::request::{Answer, Request, Want};
use super::shapes::heaps_of;
use super::state::Solver;
use crate::algorithms::period::{self, Period};
use crate::algorithms::search::Attempt;
use crate::base::{Error, Fault, Flow, Result, stack};
use crate::interp::{self, Constraints, Host};
use crate::shape::HeapRules;
use crate::theory::misere::{MisereForm, MisereForms, Quotient};
use crate::theory::{Convention, Player};
use crate::value::{Atom, Game, Ruleset, Term, Value, Written};

/// The search for an infinite quotient ends here, after some seconds.
const STEPS_FOR_A_HEAP: u64 = 2_000_000_000;

pub fn form_of_term(solver: &mut Solver, term: &Term) -> Attempt<MisereForm> {
    let Answer::MisereForm(form) = solver.request(Request::new(Want::MisereForm, &term.atom.clone().into(), None))?
    else {
        unreachable!("it was wanted")
    };
    Ok(form)
}

/// `question` names what needs it.
pub fn misere_form(solver: &mut Solver, game: &Game, question: &str) -> Result<MisereForm> {
    require_impartial(game, question, "a partizan game under misère play has only an `outcome` and moves")?;
    game.written_out(&solver.budget)?.terms().iter().try_fold(MisereForms::ZERO, |sum, term| {
        let form = form_of_term(solver, term).map_err(|halt| search_error(solver, halt))?;
        solver.misere.add(sum, form, &solver.budget)
    })
}

/// The form as a game under normal play: a nimber, or its options in a standard order.
pub fn as_game(solver: &mut Solver, form: MisereForm) -> Result<Game> {
    if let Some(known) = solver.misere_games.get(&form) {
        return Ok(known.clone());
    }
    solver.budget.spend(64)?;
    let value = solver.forms.nimber(solver.misere.genus(form).normal as u64);
    let value = solver.forms.export(value);
    let game = if solver.misere.is_nim_heap(form) {
        Atom::Value(value).into()
    } else {
        let options =
            solver.misere.options(form).to_vec().into_iter().map(|option| stack::deep(|| as_game(solver, option)));
        let mut options = options.collect::<Result<Vec<_>>>()?;
        options.sort();
        let mut written = Written::new(value, [options.clone(), options], [false; 2], true);
        written.is_simplest = true;
        Game::from(written)
    };
    Ok(solver.misere_games.entry(form).or_insert(game).clone())
}

/// A ruleset's quotient so far.
pub struct HeapQuotient {
    pub quotient: Quotient,
    /// Proved, so that the quotient is that of all heaps.
    pub period: Option<Period>,
    ruleset: Ruleset,
    rules: Option<HeapRules>,
}

impl HeapQuotient {
    pub fn new(host: &mut dyn Host, ruleset: &Ruleset) -> Result<HeapQuotient> {
        let ruleset = ruleset.under(Convention::Normal);
        let rules = ruleset.rules();
        if !rules.is_heap_game()
            || rules.is_partizan
            || rules.is_puzzle
            || !rules.endings.is_empty()
            || rules.has_gains()
        {
            return Err(Error::new(format!("`{}` is no impartial heap game", ruleset.signature())).hint(
                "a quotient needs one natural coordinate, the same moves for both players, and no declared ending, points or `again`",
            ));
        }
        Ok(HeapQuotient { quotient: Quotient::default(), period: None, rules: heaps_of(host, &ruleset)?, ruleset })
    }

    /// Whether it has the element of this heap.
    pub fn reaches(&self, heap: usize) -> bool {
        self.period.is_some() || heap < self.quotient.phi.len()
    }

    /// Goes on to this heap, or until the period is proved.
    pub fn extend_to(&mut self, host: &mut dyn Host, last: usize) -> Result<()> {
        while !self.reaches(last) {
            let options = self.options(host, self.quotient.phi.len())?;
            let trial = host.budget().begin_trial(STEPS_FOR_A_HEAP);
            let pushed = self.quotient.push(options, host.budget());
            host.budget().end_trial(trial)?;
            pushed.map_err(|error| match error.fault {
                Fault::Allowance => {
                    Error::too_large("no finite quotient was found within the limit of steps for one heap")
                }
                _ => error,
            })?;
            host.budget().count(1);
            // Plambeck and Siegel: the periodicity theorem of Guy and Smith holds for the elements of a quotient.
            if let Some(rules @ HeapRules::Takes(_)) = &self.rules {
                host.budget().spend(self.quotient.phi.len())?;
                self.period =
                    period::prove(rules, &Vec::from_iter(self.quotient.phi.iter().map(|&element| element as u32)));
            }
        }
        Ok(())
    }

    /// It must have been reached, or the period proved.
    pub fn element(&self, heap: &Value) -> Result<usize> {
        let (heap, phi) = (heap.as_natural()?, &self.quotient.phi);
        let place = match self.period.filter(|_| heap >= phi.len().into()) {
            Some(Period { period, preperiod, .. }) => (heap - preperiod) % period + preperiod,
            None => heap,
        };
        Ok(phi[Value::from(place).as_count()?])
    }

    fn options(&self, host: &mut dyn Host, heap: usize) -> Result<Vec<Vec<u32>>> {
        let (ruleset, coords, mut options) = (&self.ruleset, [Value::from(heap)], vec![]);
        if !Constraints::of(ruleset).admit(host, &coords)? {
            return Ok(options);
        }
        let smaller = |term: &Term| match &term.atom {
            Atom::Position(part) if part.ruleset == *ruleset && part.coords[0] < coords[0] => {
                part.coords[0].small().map(|part| part as u32)
            }
            _ => None,
        };
        interp::moves(host, ruleset, &coords, Player::Left, &|_| true, &mut |_, reached, _| {
            let option = reached.to_game(ruleset);
            options.push(option.terms().iter().map(smaller).collect::<Option<_>>().ok_or_else(|| {
                let from = ruleset.at(coords.iter().cloned()).brief();
                Error::new(format!(
                    "a quotient needs moves to smaller heaps of the same game, and {from} has a move to {}",
                    option.brief()
                ))
            })?);
            Ok(Flow::Continue)
        })?;
        Ok(options)
    }
}
