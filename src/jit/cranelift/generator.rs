//! A program that lists the options of one position, for a search.

use super::bounds::{MAX_NESTS, SMALL};
use super::callback::EMIT;
use super::program::Program;
use crate::base::Result;
use crate::jit::interface::{Exit, Runtime};
use crate::shape::{self, Interval, Rules};

/// Emits each option of a position: the coordinates of its parts, one after another.
pub struct Generator(Program);

impl Generator {
    pub fn compile(rules: &Rules) -> Option<Generator> {
        let moves =
            rules.all_moves().ok().filter(|moves| moves.len() <= MAX_NESTS && rules.out_of_reach().is_none())?;
        let inputs = rules.vars[..rules.arity].iter().map(|var| Interval::new(var.low.max(-SMALL), SMALL)).collect();
        let program = Program::compile(inputs, rules.vars.len(), false, |emitter| {
            emitter.give_up_if_play_has_ended(rules);
            let flat: Vec<_> = moves.iter().map(|&one| (&one.steps[..], one)).collect();
            emitter.nests(&shape::join(&flat), &|emitter, one, skip| {
                let row = emitter.land(rules, one, true, skip).concat();
                emitter.request(EMIT, &row);
            });
        });
        program.map(Generator)
    }

    pub fn run(&self, cell: &[i64], runtime: &mut dyn Runtime) -> Result<Exit> {
        Ok(self.0.run(cell, runtime)?.0)
    }
}
