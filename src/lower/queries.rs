//! Code for a query loop: its total, or the cases that pass its filters.

use super::compiler::Compiler;
use super::scope::Scope;
use super::stop::{UNSUPPORTED, Written, supported};
use crate::builtin::Builtin;
use crate::interp::Goal;
use crate::ir::Step;
use crate::jit::callback::EMIT;
use crate::jit::sites::Inputs;
use crate::jit::types::Type;

/// What the code gives. Each row that it emits is the number of a template, and then the words for that.
pub struct Rows {
    /// Whether the one row is the goal's total. Otherwise each is a case, for the slots that the loop binds.
    pub is_total: bool,
    pub templates: Vec<Inputs>,
}

impl Compiler<'_> {
    pub fn query(&mut self, scope: &mut Scope, steps: &[Step], goal: Goal) -> Written<Rows> {
        use Builtin::{All, Any, Count, Max, Min, NimSum, Product, Sum};
        let mut templates = vec![];
        let mut emit = |this: &mut Self, values| {
            let ((template, words), number) = (this.inputs(values)?, this.emit.constant(templates.len() as i64));
            this.emit.request(EMIT, &[vec![number], words].concat());
            templates.push(template);
            Ok(())
        };
        if let Goal::Fold(builtin @ (Sum | Count | NimSum | Product | Min | Max | Any | All), item) = goal
            && let Some(total) = self.attempt(|this| {
                let total = this.fold(builtin, None, &mut |this, take| this.cases(scope, steps, item, take))?;
                let is_number = matches!(this.typed(&total)?.kind, Type::Int(_) | Type::Fraction | Type::Bool);
                supported(is_number.then_some(total))
            })?
        {
            emit(self, vec![(0, total)])?;
            return Ok(Rows { is_total: true, templates });
        }
        // Without a filter, the interpreter would still do all the work.
        if !matches!(goal, Goal::Counterexample(_)) && !steps.iter().any(|step| matches!(step, Step::If(_))) {
            return Err(UNSUPPORTED);
        }
        self.local.may_stop = true;
        self.clauses(scope, steps, &mut |this, scope, next| {
            if let Goal::Counterexample(claim) = goal {
                let holds = this.bool(scope, claim)?;
                this.demand(&holds.not(), next);
            }
            emit(this, steps.iter().flat_map(Step::binds).map(|slot| (slot, scope.slots[slot].clone())).collect())
        })?;
        Ok(Rows { is_total: false, templates })
    }
}
