//! The solver as the evaluator's host.

use std::cmp::Ordering;

use num_bigint::BigInt;

use super::loops::run_query;
use super::misere::misere_form;
use super::questions::stream_p_positions;
use super::request::Want;
use super::rules::run_clauses;
use super::sides::{order, sides, written};
use super::state::Solver;
use super::sweeps::run_jobs;
use super::{functions, questions};
use crate::base::{self, Budget, Flow, Result, Sources};
use crate::builtin::Builtin;
use crate::interp::{Arguments, Calls, CaseTaker, Goal, Host, Job, JobTaker, Stream};
use crate::ir::{Notation, Player, Step};
use crate::theory::{Canonical, Outcome};
use crate::value::{Game, Linked, Ruleset, Value};

impl Host for Solver {
    fn budget(&self) -> &Budget {
        &self.budget
    }

    fn sources(&self) -> &Sources {
        &self.sources
    }

    fn calls(&mut self) -> &mut Calls {
        &mut self.calls
    }

    fn ask(&mut self, question: Builtin, arguments: &Arguments) -> Result<Value> {
        questions::ask(self, question, arguments)
    }

    fn look_up(&mut self, question: Builtin, ruleset: &Ruleset, cell: &[i64]) -> Option<Value> {
        let index = self.rulesets.find(ruleset)?;
        let known = |want| self.rulesets.entries[index].known(want, cell);
        match question {
            Builtin::Outcome => known(Want::Outcome).map(|number| Value::Outcome(Outcome::ALL[number as usize])),
            Builtin::Grundy => known(Want::Grundy).map(Value::from),
            Builtin::Score if ruleset.rules().is_partizan => None,
            Builtin::Score => known(Want::Score(Player::Left)).map(|bits| Value::Int(bits as i64)),
            _ => known(Want::Remoteness).map(Value::from),
        }
    }

    fn stream(&mut self, arguments: &Arguments) -> Result<Option<Stream>> {
        stream_p_positions(self, arguments)
    }

    fn expect(&mut self, ruleset: &Ruleset, bounds: &[Option<i64>]) {
        for (hint, bound) in self.entry(ruleset).hints.iter_mut().zip(bounds) {
            *hint = bound.filter(|&bound| bound >= 0).map(base::index).or(*hint);
        }
    }

    fn compare(&mut self, g: &Game, h: &Game) -> Result<Option<Ordering>> {
        order(self, g, h)
    }

    fn canonical(&mut self, times: &BigInt, game: &Game) -> Result<Canonical> {
        let sides = sides(self, game)?;
        let multiple = self.forms.copies(times, sides, &self.budget)?;
        Ok(self.forms.export_sides(multiple))
    }

    fn build(&mut self, options: [Vec<Game>; 2], passes: [bool; 2]) -> Result<Game> {
        written(self, options, passes).map(Into::into)
    }

    fn are_equal_in_misere_play(&mut self, g: &Game, h: &Game) -> Result<bool> {
        Ok(misere_form(self, g, "==")? == misere_form(self, h, "==")?)
    }

    fn run_natively(
        &mut self,
        owner: &Linked,
        slots: &[Value],
        steps: &[Step],
        goal: Goal,
        take: CaseTaker,
    ) -> Result<Option<Value>> {
        run_query(self, owner, slots, steps, goal, take)
    }

    fn run_clauses(
        &mut self,
        ruleset: &Ruleset,
        rule: (usize, Player),
        slots: &[Value],
        take: CaseTaker,
    ) -> Result<bool> {
        run_clauses(self, ruleset, rule, slots, take)
    }

    fn call_natively(&mut self, function: &Linked, arguments: &[Value]) -> Result<Option<Value>> {
        functions::call(self, function, arguments)
    }

    fn compilations(&self) -> u64 {
        self.jit.backend.compilations()
    }

    fn has_idle_threads(&self) -> bool {
        self.threads.size() > 1 && self.depth == 0
    }

    fn sweep(&mut self, owner: &Linked, cases: &[Vec<Value>], job: Job, take: JobTaker) -> Result<Flow> {
        run_jobs(self, owner, cases, job, take)
    }

    fn atom(&mut self, Notation { number, ups, nimber }: &Notation) -> Canonical {
        let form = self.forms.nus(number, ups, nimber);
        self.forms.export(form)
    }
}
