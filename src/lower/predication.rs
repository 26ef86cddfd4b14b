//! A move whose last filter needs no branch. Its option is always written, and counts only if the filter holds.
//!
//! Which moves a position has is hard to predict, so this is quicker where the option takes little work.

use super::clauses::{Heart, conjuncts};
use super::compiler::Compiler;
use super::scope::Scope;
use super::stop::{Stop, UNSUPPORTED, Written, supported};
use crate::ir::Expr;
use crate::mir::Block;
use crate::shape::{Op, Term};

/// The words of code for the option, most of which are constants.
const MOST_WORDS: usize = 80;

impl<'a> Compiler<'a> {
    /// False if nothing has been written. Code without a branch cannot fail, so it may run where the filter is false.
    pub fn predicated(&mut self, scope: &mut Scope, filter: &Expr, next: Block, heart: Heart<'_, 'a>) -> Written<bool> {
        let (address, local) = (std::ptr::from_ref(filter) as usize, &self.local);
        if !local.may_predicate
            || local.is_in_expression
            || local.predicate.is_some()
            || self.branching.contains(&address)
        {
            return Ok(false);
        }
        let (fuel, branches, mut is_decided) = (self.fuel, self.emit.code.branches(), false);
        let mut write = |this: &mut Self| {
            let mut holds = Term::from(true);
            for part in conjuncts(filter) {
                let own = this.bool(scope, part)?;
                is_decided = own == false.into();
                supported((!is_decided && this.emit.code.branches() == branches).then_some(()))?;
                holds = if holds == true.into() { this.fix(own) } else { this.apply(&holds, Op::AND, &own) };
            }
            let size = this.emit.code.size();
            this.local.predicate = Some(holds);
            heart(this, scope, next)?;
            // The one branch is the test for room on the stack.
            let is_straight = this.local.predicate.is_none() && this.emit.code.branches() == branches + 1;
            supported((is_straight && this.emit.code.size() <= size + MOST_WORDS).then_some(()))
        };
        let written =
            self.attempt(|this| write(this).map_err(|stop| if let Stop::Dead = stop { UNSUPPORTED } else { stop }))?;
        if written.is_none() {
            (self.fuel, self.local.predicate) = (fuel, None);
            self.branching.extend((!is_decided).then_some(address));
        }
        Ok(written.is_some())
    }
}
