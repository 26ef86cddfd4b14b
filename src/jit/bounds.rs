//! Code for what bounds a move: natural coordinates, clamps, `require` and declared endings.

use super::emit::Emitter;
use crate::mir::{Block, Word};
use crate::shape::{Interval, Landing, Move, Op, Rules, Step, Term};

/// Code for more nests would take longer to compile than it saves.
pub const MAX_NESTS: usize = 2000;
/// Coordinates are assumed to be below this, which removes most overflow checks. Beyond it the code gives up.
pub const SMALL: i128 = 1 << 31;
/// Clamps that go on lowering each other after this many passes are left to the interpreter.
const PASSES: usize = 2;

/// The steps from a move's target to the positions where it lands, and those positions.
pub fn landing(rules: &Rules, one: &Move, tests_require: bool) -> (Landing, Vec<Vec<Term>>) {
    let passes = if rules.clamps_at_once() { 1 } else { PASSES };
    let mut landing = Landing { steps: vec![], free: rules.vars.len(), passes };
    let parts = rules.land(one, tests_require, &mut landing);
    (landing, parts)
}

/// The constraints and endings must be within reach.
impl Emitter {
    pub fn give_up_if_play_has_ended(&mut self, rules: &Rules) {
        for ending in rules.endings.iter().flatten() {
            let has_ended = self.condition(ending);
            self.jump_if(has_ended, self.give_up);
        }
    }

    /// Computes where a move lands, and jumps to `skip` if it is not offered.
    pub fn land(&mut self, rules: &Rules, one: &Move, tests_require: bool, skip: Block) -> Vec<Vec<Word>> {
        let (landing, parts) = landing(rules, one, tests_require);
        for step in &landing.steps {
            match step {
                Step::Let(var, term) => {
                    let value = self.term(term);
                    self.define(*var, value, self.range(term));
                }
                // What follows may rely on the sign of a coordinate that has been tested.
                Step::If(test @ Term::Apply(Op::AtMost, pair))
                    if let [Term::Const(0), Term::Var(var)] = **pair
                        && var >= rules.vars.len() =>
                {
                    if self.ranges[var].low < 0 {
                        self.skip_unless(test, skip);
                        self.ranges[var] = Interval::new(0, self.ranges[var].high.max(0));
                    }
                }
                _ => step.terms().into_iter().for_each(|condition| self.skip_unless(condition, skip)),
            }
        }
        parts.iter().map(|part| self.terms(part)).collect()
    }
}
