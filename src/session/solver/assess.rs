//! Decides who wins, by the first method that applies: Grundy values, canonical forms, or play itself.

use super::Solver;
use super::dense::Question;
use crate::base::{Error, Fault, Result, words};
use crate::prove::Measure;
use crate::solve::arena::Verdict;
use crate::solve::search::{Attempt, Halt};
use crate::theory::{Form, Outcome, Player};
use crate::value::{Atom, Game, Value};

/// How many positions an outcome may take where the rules do not show that play ends.
pub const DEFAULT_LIMIT: usize = 50_000_000;
pub const POSITIONS_BEFORE_AN_AUTOMATON: usize = 50_000;
const FIRST_ALLOWANCE: usize = 2048;
/// While a game may still turn out finite, retrograde analysis gets this fraction of the work.
const RETROGRADE_SHARE: usize = 16;

pub enum Assessment {
    Grundy(Value),
    MisereGrundy(u32),
    /// Whether it is P. It has a Grundy value, which was not needed.
    IsLost(bool),
    /// Of a position beyond any table, from a proved automaton.
    Proved(Verdict),
    Form(Form),
    /// Of an impartial game, by retrograde analysis.
    Verdict(Verdict),
    /// Of a partizan game without a value: when Left starts, and when Right does.
    Verdicts([Verdict; 2]),
}

pub fn limit_reached(limit: usize) -> Error {
    Error::too_large(format!("undecided: the limit of {} was reached", words::plural(limit, "position")))
        .hint("play may have no end here; to search further add an argument such as `limit: 10^8`")
}

impl Solver {
    pub(super) fn assess(&mut self, game: &Game, limit: Option<usize>) -> Result<Assessment> {
        let attempt = match self.is_impartial(game) {
            true => self.assess_impartial(game, limit),
            false => Err(Halt::Partizan),
        };
        let attempt = match attempt {
            Err(Halt::Partizan) if !game.is_misere() => self.try_form(game).map(Assessment::Form),
            attempt => attempt,
        };
        match attempt {
            Err(Halt::Partizan | Halt::Declared(_)) => self.verdicts(game).map(Assessment::Verdicts),
            attempt => attempt,
        }
        .map_err(|halt| self.explain_halt(halt))
    }

    /// A Grundy value, normal or misère, from at most `allowed` new positions.
    pub(super) fn try_grundy(&mut self, game: &Game, allowed: usize) -> Attempt<Assessment> {
        match game.is_misere() {
            true => match self.tabled(game, Question::Grundy, allowed)? {
                Some(value) => Ok(Assessment::MisereGrundy(value as u32)),
                None => self.search_misere_grundy(game, allowed).map(Assessment::MisereGrundy),
            },
            false => self.nim_sum(game, allowed).map(Assessment::Grundy),
        }
    }

    /// A search for the Grundy value could follow an endless path, so it takes turns with a widening analysis.
    fn assess_impartial(&mut self, game: &Game, limit: Option<usize>) -> Attempt<Assessment> {
        if let Some(value) = self.tabled(game, Question::Outcome, usize::MAX)? {
            return Ok(Assessment::IsLost(value == 0));
        }
        if let Some(position) = game.position().filter(|position| self.is_beyond_tables(position)) {
            // Few of the positions below it may be reachable.
            match self.try_grundy(game, self.budget.threshold(POSITIONS_BEFORE_AN_AUTOMATON)) {
                Err(Halt::Spent) => {}
                Err(Halt::Error(error)) if error.fault != Fault::Size => return Err(error.into()),
                Ok(assessment) => return Ok(assessment),
                Err(_) => {}
            }
            if let Some(value) =
                self.by_automaton(&position.ruleset.with_misere(game.is_misere()), Measure::Outcome, &position.coords)?
            {
                let is = |outcome: Outcome| value == (outcome as u8).into();
                return Ok(Assessment::Proved(if is(Outcome::P) {
                    Verdict::Loss
                } else if is(Outcome::N) {
                    Verdict::Win
                } else {
                    Verdict::Draw
                }));
            }
        }
        let (mut ends, mut is_loopy) = (true, false);
        for term in game.terms() {
            if let Atom::Position(position) = &term.atom {
                let index = self.examined(&position.ruleset)?;
                ends &= self.engines[index].ends;
                is_loopy |= self.engines[index].is_loopy;
            }
        }
        let limit = limit.unwrap_or(if ends { usize::MAX } else { DEFAULT_LIMIT });
        let (mut allowed, mut spent) = (if ends { limit } else { FIRST_ALLOWANCE.min(limit) }, 0usize);
        while !is_loopy {
            match self.try_grundy(game, allowed) {
                Err(Halt::Cycle(_) | Halt::Declared(_)) => self.note_loopy(game),
                // Numbers that grow without end down one path need not matter to the outcome.
                Err(Halt::Error(error)) if error.fault == Fault::Size && !ends => {}
                Err(Halt::Spent) if ends => return Err(limit_reached(limit).into()),
                Err(Halt::Spent) => {
                    if let Some((verdict, _)) = self.decide(game, false, allowed / RETROGRADE_SHARE)? {
                        return Ok(Assessment::Verdict(verdict));
                    }
                    spent += allowed;
                    allowed = allowed.saturating_mul(4).min(limit - spent);
                    if allowed > 0 {
                        continue;
                    }
                }
                attempt => return attempt,
            }
            is_loopy = true;
        }
        let (verdict, _) = self.decide(game, false, limit)?.ok_or_else(|| limit_reached(limit))?;
        Ok(Assessment::Verdict(verdict))
    }

    /// Later questions about the same ruleset go straight to the retrograde analysis.
    fn note_loopy(&mut self, game: &Game) {
        if let Some(position) = game.position() {
            let index = self.index_of(&position.ruleset);
            self.engines[index].is_loopy = true;
        }
    }

    /// How the game goes for a player who starts.
    pub(super) fn verdict(&mut self, assessment: &Assessment, player: Player) -> Result<Verdict> {
        let wins = match assessment {
            Assessment::Grundy(value) => *value != Value::Int(0),
            Assessment::MisereGrundy(value) => *value != 0,
            Assessment::IsLost(is_lost) => !is_lost,
            Assessment::Form(form) => !self.is_as_good(player, Form::ZERO, *form)?,
            Assessment::Verdict(verdict) | Assessment::Proved(verdict) => return Ok(*verdict),
            Assessment::Verdicts(verdicts) => return Ok(verdicts[player as usize]),
        };
        Ok(if wins { Verdict::Win } else { Verdict::Loss })
    }

    pub(super) fn outcome(&mut self, game: &Game, limit: Option<usize>) -> Result<Outcome> {
        let assessment = self.assess(game, limit)?;
        if let Assessment::Form(form) = assessment {
            return self.forms.outcome(form, &self.budget);
        }
        match [self.verdict(&assessment, Player::Left)?, self.verdict(&assessment, Player::Right)?] {
            [Verdict::Loss, Verdict::Loss] => Ok(Outcome::P),
            [Verdict::Win, Verdict::Win] => Ok(Outcome::N),
            [Verdict::Win, Verdict::Loss] => Ok(Outcome::L),
            [Verdict::Loss, Verdict::Win] => Ok(Outcome::R),
            [Verdict::Draw, Verdict::Draw] => Ok(Outcome::D),
            verdicts => {
                let [left, right] = verdicts.map(|verdict| ["loses", "draws", "wins"][verdict as usize]);
                let message =
                    format!("{} has no single outcome: going first, Left {left} and Right {right}", game.brief());
                Err(Error::new(message).hint("ask for `left_winning_moves(g)` and `right_winning_moves(g)`"))
            }
        }
    }
}
