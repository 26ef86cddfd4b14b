//! Code for a query loop over any data: its total, or the cases that pass its filters.

#![allow(unsafe_code)]

use std::mem::offset_of;

use super::compiler::{Compiler, STRANGE_LETTERS, Scope, UNSUPPORTED, Written, supported};
use super::types::{Datum, Type, Typed, opposite};
use crate::builtin::Builtin;
use crate::interp::Goal;
use crate::ir::{Slot, Step};
use crate::jit::callback::{EMIT, Shared};
use crate::value::Value;

/// What the code gives.
pub enum Yield {
    Total {
        is_bool: bool,
    },
    /// A row for each case: the number of its template, and then the words of the slots that the loop binds.
    Cases(Vec<Vec<(Slot, Datum)>>),
}

impl Compiler<'_> {
    pub fn query(&mut self, scope: &mut Scope, steps: &[Step], goal: Goal) -> Written<Yield> {
        use Builtin::{All, Any, Count, Max, Min, NimSum, Product, Sum};
        if let Goal::Fold(builtin @ (Sum | Count | NimSum | Product | Min | Max | Any | All), item) = goal {
            let total = self.fold(builtin, None, &mut |this, take| this.cases(scope, steps, item, take))?;
            let Typed { kind, words } = self.typed(&total)?;
            supported(matches!(kind, Type::Int(_) | Type::Bool).then_some(()))?;
            let total = self.emit.term(&words[0]);
            self.emit.put(offset_of!(Shared, result), total);
            return Ok(Yield::Total { is_bool: kind == Type::Bool });
        }
        // Without a filter, the interpreter would still do all the work.
        if !matches!(goal, Goal::Counterexample(_)) && !steps.iter().any(|step| matches!(step, Step::If(_))) {
            return Err(UNSUPPORTED);
        }
        let mut templates = vec![];
        self.clauses(scope, steps, &mut |this, scope, next| {
            if let Goal::Counterexample(claim) = goal {
                let holds = this.bool(scope, claim)?;
                this.demand(&opposite(holds), next);
            }
            let bound: Vec<_> =
                steps.iter().flat_map(Step::binds).map(|slot| (slot, scope.slots[slot].clone())).collect();
            let mut row = vec![this.emit.constant(templates.len() as i64)];
            for (_, datum) in &bound {
                if let Datum::Typed(typed) = datum {
                    supported(is_readable(&typed.kind).then_some(()))?;
                    row.extend(this.emit.terms(&typed.words));
                }
            }
            this.emit.request(EMIT, &row);
            templates.push(bound);
            Ok(())
        })?;
        Ok(Yield::Cases(templates))
    }
}

fn is_readable(kind: &Type) -> bool {
    match kind {
        Type::Tuple(parts) => parts.iter().all(is_readable),
        Type::List(item) => is_readable(item),
        Type::Set(member) => matches!(**member, Type::Int(_) | Type::Never),
        Type::Range | Type::Grid { .. } | Type::Optional(_) => false,
        _ => true,
    }
}

/// Takes a value of a readable type from the front of the words.
///
/// # Safety
/// The words are those that the code has just emitted for that type, and it is still waiting.
pub unsafe fn read(kind: &Type, words: &mut &[i64], set_words: usize) -> Value {
    let mut own = words.split_off(..kind.words(set_words)).unwrap_or_default();
    let letter = |code: &i64| char::from_u32((code - STRANGE_LETTERS) as u32).unwrap_or_default();
    // SAFETY: a list or string is the address and the length of items in one of the code's buffers.
    let items = |own: &[i64], width: usize| unsafe {
        if own[1] == 0 || width == 0 {
            &[]
        } else {
            std::slice::from_raw_parts(own[0] as *const i64, own[1] as usize * width)
        }
    };
    // SAFETY: the parts of a value were emitted with it.
    let part = |kind: &Type, words: &mut &[i64]| unsafe { read(kind, words, set_words) };
    match kind {
        Type::Int(_) => Value::Int(own[0]),
        Type::Bool => Value::Bool(own[0] != 0),
        Type::Letter => Value::text(&own.iter().map(letter).collect::<String>()),
        Type::Text => Value::text(&items(own, 1).iter().map(letter).collect::<String>()),
        Type::Tuple(kinds) => Value::tuple(kinds.iter().map(|kind| part(kind, &mut own)).collect()),
        Type::List(item) => {
            let mut all = items(own, item.words(set_words));
            (0..own[1]).map(|_| part(item, &mut all)).collect()
        }
        Type::Set(_) => Value::set(
            (0..64 * set_words).filter(|bit| own[bit / 64] >> (bit % 64) & 1 == 1).map(Value::from).collect(),
        ),
        _ => Value::None,
    }
}
