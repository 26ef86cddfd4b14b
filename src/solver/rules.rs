//! Runs the clauses of a rule as native code, where its positions or options have no packed key.

use std::cell::RefCell;

use super::clauses::RuleClauses;
use super::native::Server;
use super::state::Solver;
use crate::backend;
use crate::base::Result;
use crate::interp::{CaseTaker, Goal};
use crate::ir::{Player, Step};
use crate::jit::{Ran, Room};
use crate::lower::{Given, PackedQuery};
use crate::value::{Ruleset, Value};

/// About what compiling costs.
const STEPS_BEFORE_COMPILING: u64 = 200_000;
/// A compilation counts as this many runs that give up, and a good run makes up for one.
const A_COMPILATION: usize = 1 << 12;
const MOST_SETBACKS: usize = 16 * A_COMPILATION;

/// Whether `take` has got all the cases that it wants. The rule comes by its index, and `slots` has the position.
pub fn run_clauses(
    solver: &mut Solver,
    ruleset: &Ruleset,
    rule: (usize, Player),
    slots: &[Value],
    take: CaseTaker,
) -> Result<bool> {
    let (Some(index), steps) = (solver.rulesets.find(ruleset), solver.budget.threshold(STEPS_BEFORE_COMPILING)) else {
        return Ok(false);
    };
    let search = &mut solver.rulesets.entries[index].search;
    let is_due = backend::IS_BUILT && search.interpreted >= steps;
    let Some(kept) = search.clauses.as_mut().filter(|_| is_due).map(|all| all.entry(rule).or_default()) else {
        return Ok(false);
    };
    if kept.is_running || kept.setbacks > MOST_SETBACKS {
        return Ok(false);
    }
    let mut own = std::mem::replace(kept, RuleClauses { is_running: true, ..RuleClauses::default() });
    let is_done = own.run(solver, ruleset, &ruleset.rules().moves[rule.0].steps, slots, take);
    solver.entry(ruleset).search.clauses.get_or_insert_default().insert(rule, own);
    is_done
}

impl RuleClauses {
    fn run(
        &mut self,
        solver: &mut Solver,
        ruleset: &Ruleset,
        steps: &[Step],
        slots: &[Value],
        take: CaseTaker,
    ) -> Result<bool> {
        if self.code.as_mut().and_then(|code| code.give(slots)).is_none() {
            self.compile(solver, ruleset, steps, slots)?;
        }
        let Some(code) = &mut self.code else { return Ok(false) };
        let slots = RefCell::new(slots.to_vec());
        let emit = &mut |solver: &mut Solver, _: &[i64]| take(solver, &mut slots.borrow_mut());
        match code.run(&slots, &mut Server { solver, emit })? {
            Ran::Done(_) => {
                (self.has_run, self.setbacks) = (true, self.setbacks.saturating_sub(1));
                return Ok(true);
            }
            Ran::Needs(room) => (self.room, self.code) = (room, None),
            Ran::GaveUp => self.setbacks += A_COMPILATION / 64,
        }
        Ok(false)
    }

    /// New code has been given this position. There is none where the interpreter would still do all the work.
    fn compile(&mut self, solver: &mut Solver, ruleset: &Ruleset, steps: &[Step], slots: &[Value]) -> Result<()> {
        let (rules, reads) =
            (ruleset.rules(), Vec::from_iter(steps.iter().flat_map(Step::exprs).flat_map(|its| its.reads())));
        let coordinates = (rules.slot_of(0)..rules.slot_of(ruleset.arity())).filter(|slot| reads.contains(slot));
        if coordinates.clone().any(|slot| matches!(slots[slot], Value::Set(_))) {
            self.room.set_words = Room::MOST.set_words;
        }
        let earlier = |slot| self.given.iter().find(|its| its.slot == slot);
        self.given = coordinates.map(|slot| Given::of(slot, &slots[slot], earlier(slot), self.room)).collect();
        let (jit, frame) = (solver.jit.clone(), (ruleset.definition(), slots));
        let code = PackedQuery::compile(&jit, solver, frame, &self.given, (steps, Goal::Cases), self.room)?.ok();
        let has_handle = self.given.iter().any(Given::is_handle);
        self.code = code.filter(|code| !has_handle || code.interpreted_at().is_none());
        self.code.take_if(|code| code.give(slots).is_none());
        self.setbacks += if self.code.is_some() { A_COMPILATION } else { MOST_SETBACKS + 1 };
        Ok(())
    }
}
