//! Code for a target that updates some coordinates, or entries of them.

use cranelift_codegen::ir::Block;

use super::arrival::Destination;
use super::compiler::{Compiler, Scope, UNSUPPORTED, Written, supported};
use super::types::{Type, Typed, opposite};
use crate::ir::{self, Kind, Operator, Update};
use crate::shape::{Op, Term};

const ZERO: Term = Term::Const(0);

impl Compiler<'_, '_> {
    pub fn updates(
        &mut self,
        rules: &ir::Game,
        scope: &mut Scope,
        updates: &[Update],
        to: &mut Destination,
        skip: Block,
    ) -> Written<()> {
        let Destination { key, coords, unpacked, patched } = to;
        // Each with its place among the coordinate's items, or none for the whole of it.
        let mut changes: Vec<(&Update, Option<Term>, Typed)> = vec![];
        for update in updates {
            let whole = self.typed(&coords[update.coordinate])?;
            let place = match &update.indices[..] {
                [] => None,
                [indices] => Some(self.operands(scope, indices).and_then(|indices| self.offset(&whole, &indices))?),
                _ => return Err(UNSUPPORTED.at(update.span)),
            };
            for (earlier, its_place, _) in
                changes.iter().filter(|(earlier, ..)| earlier.coordinate == update.coordinate)
            {
                if let (Some(a), Some(b), false) = (its_place, &place, earlier.adds_up_with(update)) {
                    self.demand(&opposite(a.clone().apply(Op::Equal, b.clone())), self.emit.give_up);
                }
            }
            changes.push((update, place, self.expr(scope, &update.value).and_then(|value| self.present(&value))?));
        }
        let mut results = vec![];
        for (update, place, value) in &changes {
            let whole = self.typed(&coords[update.coordinate])?;
            let entry = if let Type::List(item) = &whole.kind { &**item } else { &Type::Letter };
            if place.is_some() && *entry == Type::Never {
                return Err(self.fail());
            }
            let mut result = value.clone();
            if update.operator.is_some() {
                result = place.as_ref().map_or(whole.clone(), |place| self.load(&whole.words[0], place, entry));
                for (other, its_place, amount) in
                    changes.iter().filter(|(other, ..)| other.coordinate == update.coordinate)
                {
                    let is_same = place
                        .clone()
                        .zip(its_place.clone())
                        .filter(|(a, b)| a != b)
                        .map_or(true.into(), |(a, b)| a.apply(Op::Equal, b));
                    result = other
                        .operator
                        .map_or(Ok(result.clone()), |operator| self.changed(&result, operator, amount, is_same))?;
                }
            }
            supported(place.as_ref().map_or(Some(Type::Never), |_| entry.join(&result.kind, false)))?;
            results.push(result);
        }
        // Whether the move is offered comes before whether its numbers fit.
        for ((update, place, _), result) in changes.iter().zip(&mut results) {
            let kind = rules.coordinates[update.coordinate].kind;
            *result = self.natural(
                if place.is_some() && kind == Kind::List { Kind::Natural } else { kind },
                result.clone(),
                skip,
            )?;
        }
        let packing = self.packing;
        for ((update, place, _), result) in changes.iter().zip(results) {
            let column = &packing.columns[update.coordinate];
            if let Some(place) = place {
                self.write_entry(key, column, place, &result.words, true);
                patched.extend((!patched.contains(&update.coordinate)).then_some(update.coordinate));
            } else {
                unpacked.push(update.coordinate);
                coords[update.coordinate] = result.into();
            }
        }
        Ok(())
    }

    /// `old += amount` or `old -= amount`, where the condition holds.
    fn changed(&mut self, old: &Typed, operator: Operator, amount: &Typed, is_same: Term) -> Written<Typed> {
        match (&old.kind, &amount.kind) {
            (Type::Int(_), Type::Int(_)) => {
                let new = self.number(
                    old.words[0].clone().apply(Op::Arithmetic(operator), is_same.choose(amount.words[0].clone(), ZERO)),
                );
                self.typed(&new)
            }
            (Type::Set(_), Type::Set(_)) => self.combine_sets(old, operator, amount),
            _ => Err(UNSUPPORTED),
        }
    }
}
