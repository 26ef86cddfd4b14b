//! Questions about positions of numbers, which read a finished table directly.

use super::compiler::{Compiler, Turn};
use super::data::{Datum, Typed};
use super::path::Purpose;
use super::positions::parts_of;
use super::reading;
use super::scope::Scope;
use super::stop::{Stop, UNSUPPORTED, Written, supported};
use crate::builtin::Builtin;
use crate::ir::{Expr, Player};
use crate::jit::bounds::landing;
use crate::jit::types::{INT, Type};
use crate::mir::Block;
use crate::shape::{self, Callee, Interval, Naturals, Nest, Op, Step, Term};
use crate::theory::Outcome;
use crate::value::{Ruleset, Value};

const ZERO: Term = Term::Const(0);
/// The interpreter has quicker ways for a position with a longer run of moves.
const LONGEST_RUN: i64 = 1 << 16;

impl<'a> Compiler<'a> {
    /// `grundy`, `outcome` or `remoteness`. A position that is written there needs no check, as no table would have it.
    pub fn question(&mut self, scope: &mut Scope, question: Builtin, game: &Expr) -> Written<Datum> {
        self.asked_parts(scope, game).and_then(|parts| self.answer(question, &parts))
    }

    fn answer(&mut self, question: Builtin, parts: &[(Ruleset, Vec<Term>)]) -> Written<Datum> {
        let ask = |callee: fn(Ruleset) -> Callee, (ruleset, cell): &(Ruleset, Vec<Term>)| {
            Term::call(callee(ruleset.clone()), cell.clone())
        };
        let nim_sum = || parts.iter().fold(ZERO, |sum, part| sum.apply(Op::XOR, ask(Callee::Grundy, part)));
        let outcome = match (question, parts) {
            (Builtin::Grundy, _) => return Ok(self.number(nim_sum())),
            (Builtin::Remoteness, [only]) => return Ok(self.number(ask(Callee::Remoteness, only))),
            (Builtin::Remoteness, _) => return Err(UNSUPPORTED),
            (_, [only]) => ask(Callee::Outcome, only),
            _ if parts.iter().any(|(ruleset, _)| ruleset.rules().has_gains()) => return Err(UNSUPPORTED),
            // This needs no `xor`, which only binary digits show.
            (_, [a, b]) => ask(Callee::Grundy, a).apply(Op::Equal, ask(Callee::Grundy, b)).not(),
            _ => nim_sum().apply(Op::Min, Term::Const(1)),
        };
        Ok(Datum::of(Type::Outcome, vec![self.fix(outcome)]))
    }

    /// `outcome` with `first:`, for the prover.
    pub fn winner(&mut self, scope: &mut Scope, game: &Expr, first: &Expr) -> Written<Datum> {
        let first = self.expr(scope, first)?;
        let is_named = |player: &Player| matches!(first, Datum::Known(Value::Outcome(its)) if its == player.outcome());
        let (starter, parts) = (supported(Player::BOTH.into_iter().find(is_named))?, self.asked_parts(scope, game)?);
        let own = match &parts[..] {
            [(ruleset, cell)] if ruleset.rules().is_partizan => {
                Term::call(Callee::Starter(ruleset.clone(), starter), cell.clone())
            }
            _ => self.answer(Builtin::Outcome, &parts).and_then(|outcome| self.typed(&outcome))?.words.remove(0),
        };
        let (number, may_draw) = (
            |outcome: Outcome| Term::Const(outcome as i64),
            parts.iter().any(|(its, _)| its.rules().declares_a_draw()),
        );
        let is = |outcome: Outcome| own.clone().equals(number(outcome));
        let not_lost = match may_draw {
            true => is(Outcome::D).choose(number(Outcome::D), number(starter.outcome())),
            false => number(starter.outcome()),
        };
        Ok(Datum::of(Type::Outcome, vec![self.fix(is(Outcome::P).choose(number(starter.other().outcome()), not_lost))]))
    }

    /// `score` of one position. Without `first:` the game must be impartial, so Left may start.
    pub fn score(&mut self, scope: &mut Scope, game: &Expr, first: Option<Datum>) -> Written<Datum> {
        let [(ruleset, cell)] = supported(self.asked_parts(scope, game)?.try_into().ok())?;
        let starter = Player::BOTH.into_iter().find(|player| match &first {
            Some(first) => matches!(first, Datum::Known(Value::Outcome(its)) if *its == player.outcome()),
            None => !ruleset.rules().is_partizan,
        });
        let starter = supported(starter.filter(|_| ruleset.rules().is_scoring))?;
        Ok(self.number(Term::call(Callee::Score(ruleset, starter), cell)))
    }

    fn asked_parts(&mut self, scope: &mut Scope, game: &Expr) -> Written<Vec<(Ruleset, Vec<Term>)>> {
        let game = match self.unchecked(scope, game)? {
            optional @ Datum::Typed(_) => self.present(&optional)?.into(),
            game => game,
        };
        supported(parts_of(&game))
    }

    /// Where every move falls and none can fail, they are the options that are P-positions.
    pub fn winning_moves(&mut self, position: &Typed) -> Written<Typed> {
        let Type::Position(ruleset) = &position.kind else { return Err(UNSUPPORTED) };
        supported((self.reading.is_none() && ruleset.rules().has_only_naturals()).then_some(()))?;
        let rules = reading::rules(self.host, ruleset, Purpose::PLAN).map_err(Stop::Error)?;
        let naturals = rules.filter(|rules| rules.out_of_reach().is_none()).map(|rules| Naturals::of(ruleset, rules));
        let rules = supported(naturals.filter(|its| its.is_plain))?.rules;
        let is_won = self.fix(Term::call(Callee::Outcome(ruleset.clone()), position.words.clone()));
        let (mut found, first_var) = (self.builder(), self.emit.variables.len());
        let moves = supported(rules.all_moves().ok())?.into_iter().map(|one| {
            let (landing, mut cells) = landing(&rules, one, true);
            let steps = one.steps.iter().chain(&landing.steps).map(|step| step.renumbered(first_var)).collect();
            (steps, Vec::from_iter(cells.remove(0).iter().map(|term| term.renumbered(first_var))), landing.free)
        });
        let moves: Vec<(Vec<Step>, Vec<Term>, usize)> = moves.collect();
        // The variables of the rules come after those of this code, and the coordinates are the first of them.
        for var in 0..moves.iter().map(|(.., free)| *free).max().unwrap_or(0) {
            let word = self.emit.term(position.words.get(var).unwrap_or(&ZERO));
            self.name(word, Interval::new(0, i64::MAX.into()));
        }
        let nests = shape::join(&Vec::from_iter(moves.iter().map(|(steps, cell, _)| (&steps[..], &cell[..]))));
        self.case(|this, next| {
            this.demand(&is_won, next);
            this.nests(&nests, &mut |this, cell, next| {
                let words = Vec::from_iter(cell.iter().map(|term| this.fix(term.clone())));
                this.demand(&Term::call(Callee::Outcome(ruleset.clone()), words.clone()).not(), next);
                let winning = this.emit.cold_block();
                this.emit.enter(winning);
                let (option, kind) = (Typed { kind: position.kind.clone(), words }, Type::Tuple(vec![INT; cell.len()]));
                let known = this.so_far(&mut found, &option);
                let numbers = Datum::of(Type::List(kind.clone().into()), vec![known.start, known.length]);
                let is_known = this
                    .has_item(&Typed { kind, ..option.clone() }, &mut |this, take| this.each(&numbers, false, take))?;
                this.demand(&is_known.not(), next);
                this.push(&mut found, &option)
            })
        })?;
        Ok(self.finish(found))
    }

    fn nests<'t>(&mut self, nests: &[Nest<&'t [Term]>], turn: Turn<'_, 'a, &'t [Term]>) -> Written<()> {
        nests.iter().try_for_each(|nest| {
            self.case(|this, next| match nest {
                Nest::Heart(cell) => turn(this, cell, next),
                Nest::Steps(steps, inner) => this.steps(steps, next, &mut |this| this.nests(inner, turn)),
            })
        })
    }

    fn steps(&mut self, steps: &[Step], next: Block, body: &mut dyn FnMut(&mut Self) -> Written<()>) -> Written<()> {
        let Some((step, inner)) = steps.split_first() else { return body(self) };
        let mut with = |this: &mut Self, var: usize, value: &Term, next: Block| {
            let (word, range) = (this.emit.term(value), this.range(value));
            this.emit.define(var, word, range);
            this.steps(inner, next, body)
        };
        match step {
            Step::Let(var, term) => with(self, *var, term, next),
            Step::Range { var, first, last } => {
                let (first, end) = (self.fix(first.clone()), self.fix(last.clone().plus(1)));
                let is_short = end.clone().apply(Op::SUBTRACT, first.clone()).at_most(Term::Const(LONGEST_RUN));
                self.demand(&is_short, self.emit.give_up);
                self.count(&first, &end, &mut |this, turn, next| with(this, *var, &turn, next))
            }
            Step::Among(var, items) => self.among(items.clone(), &mut |this, item, next| with(this, *var, &item, next)),
            Step::If(condition) => {
                self.demand(condition, next);
                self.steps(inner, next, body)
            }
        }
    }
}
