//! Code for a target that updates some coordinates, or entries of them.

use super::arrival::Destination;
use super::compiler::Compiler;
use super::data::{Datum, Typed};
use super::scope::Scope;
use super::stop::{UNSUPPORTED, Written, supported};
use crate::ir::{self, Kind, Update};
use crate::jit::types::Type;
use crate::mir::Block;
use crate::shape::packing::Content;
use crate::shape::{Op, Term};
use crate::value::Grid;

const ZERO: Term = Term::Const(0);

/// An update with its expressions evaluated.
struct Change<'u> {
    update: &'u Update,
    /// The place of the entry at each depth. It is empty for the whole coordinate.
    path: Vec<Term>,
    value: Datum,
}

impl Change<'_> {
    /// Whether the two places are the same, or one lies within the other.
    fn overlaps(&self, other: &Change) -> Term {
        let steps = self.path.iter().zip(&other.path).filter(|(a, b)| a != b);
        steps.fold(true.into(), |all, (a, b)| all.and(a.clone().apply(Op::Equal, b.clone())))
    }
}

impl Compiler<'_> {
    pub fn updates(
        &mut self,
        rules: &ir::Game,
        scope: &mut Scope,
        updates: &[Update],
        to: &mut Destination,
        skip: Block,
    ) -> Written<()> {
        let changes = self.changes(scope, updates, &to.coords)?;
        // An entry of numbers or letters has its own bits in the key. Any other change makes a new coordinate.
        let (packing, mut results) = (self.packing, vec![]);
        for (index, column) in packing.columns.iter().enumerate() {
            let own: Vec<&Change> = changes.iter().filter(|change| change.update.coordinate == index).collect();
            if own.is_empty() {
                continue;
            }
            let has_bits = !matches!(column.content, Content::Nested(_) | Content::Tuple);
            if has_bits && own.iter().all(|change| change.path.len() == 1) {
                for change in &own {
                    results.push((
                        index,
                        change.path.first(),
                        self.entry_after(&to.coords[index], change, &own)?.into(),
                    ));
                }
            } else {
                results.push((index, None, self.after(to.coords[index].clone(), &own)?));
            }
        }
        // Whether the move is offered comes before whether its numbers fit.
        for (index, place, result) in &mut results {
            let kind = rules.coordinates[*index].kind;
            let kind = if place.is_some() && kind == Kind::List { Kind::Natural } else { kind };
            *result = self.natural(kind, result.clone(), skip)?;
        }
        for (index, place, result) in results {
            if let Some(place) = place {
                let result = self.typed(&result)?;
                self.write_entry(&mut to.key, &packing.columns[index], place, &result.words, true);
                to.patched.extend((!to.patched.contains(&index)).then_some(index));
            } else {
                to.unpacked.push(index);
                to.coords[index] = result;
            }
        }
        Ok(())
    }

    /// The coordinates after the updates, whether or not that is a position.
    pub fn updated(&mut self, scope: &mut Scope, updates: &[Update], coords: &[Datum]) -> Written<Vec<Datum>> {
        let changes = self.changes(scope, updates, coords)?;
        let after = |(index, coord): (usize, &Datum)| {
            self.after(
                coord.clone(),
                &Vec::from_iter(changes.iter().filter(|change| change.update.coordinate == index)),
            )
        };
        coords.iter().enumerate().map(after).collect()
    }

    /// The code gives up where two of them conflict.
    fn changes<'u>(&mut self, scope: &mut Scope, updates: &'u [Update], coords: &[Datum]) -> Written<Vec<Change<'u>>> {
        let mut changes: Vec<Change> = vec![];
        for update in updates {
            let change =
                self.change(scope, update, coords[update.coordinate].clone()).map_err(|stop| stop.at(update.span))?;
            for earlier in changes.iter().filter(|earlier| earlier.update.coordinate == update.coordinate) {
                if !earlier.update.adds_up_with(update) {
                    self.demand(&earlier.overlaps(&change).not(), self.emit.give_up);
                }
            }
            changes.push(change);
        }
        Ok(changes)
    }

    fn change<'u>(&mut self, scope: &mut Scope, update: &'u Update, mut whole: Datum) -> Written<Change<'u>> {
        let mut path = vec![];
        for (indices, depth) in update.indices.iter().zip(1..) {
            let indices = self.operands(scope, indices)?;
            path.push(match (&whole, &indices[..]) {
                (Datum::Listed(listed), [Typed { kind: Type::Int(_), words }])
                    if let Some(place) = self.place(&words[0]).filter(|&place| place < listed.items.len()) =>
                {
                    Term::Const(place as i64)
                }
                _ => self.outline(&whole).and_then(|whole| self.offset(&whole, &indices))?,
            });
            if depth < update.indices.len() {
                whole = self.entry(&whole, &indices)?;
            }
        }
        Ok(Change { update, path, value: self.expr(scope, &update.value)? })
    }

    fn after(&mut self, coord: Datum, changes: &[&Change]) -> Written<Datum> {
        changes.iter().try_fold(coord, |whole, change| self.changed_item(whole, &change.path, change))
    }

    /// [`Compiler::changed`], which keeps the items of a list at hand where it can.
    fn changed_item(&mut self, whole: Datum, path: &[Term], change: &Change) -> Written<Datum> {
        match (&whole, path) {
            (_, []) if change.update.operator.is_none() => Ok(change.value.clone()),
            (Datum::Listed(listed), [Term::Const(place), deeper @ ..]) => {
                let (mut items, place) = (listed.items.clone(), *place as usize);
                items[place] = self.changed_item(supported(items.get(place).cloned())?, deeper, change)?;
                if whole.is_list() { self.list(items) } else { self.tuple(items) }
            }
            _ => self.typed(&whole).and_then(|whole| self.changed(whole, path, change)).map(Datum::from),
        }
    }

    /// What one entry of a list, string or grid is after all the changes.
    fn entry_after(&mut self, coord: &Datum, change: &Change, all: &[&Change]) -> Written<Typed> {
        let whole = self.outline(coord)?;
        let entry = if let Type::List(item) = &whole.kind { &**item } else { &Type::Letter };
        if *entry == Type::Never {
            return Err(self.fail());
        }
        let mut result = self.present(&change.value)?;
        if change.update.operator.is_some() {
            result = match coord {
                Datum::Packed(packed) => self.item_of(packed, &change.path[0]),
                _ => self.load(&whole.words[0], &change.path[0], entry),
            };
            for other in all {
                let Some(operator) = other.update.operator else { continue };
                let Type::Int(_) = result.kind else { return Err(UNSUPPORTED) };
                let amount = change.overlaps(other).choose(self.integer(&other.value)?, ZERO);
                let after = self.number(result.words[0].clone().apply(Op::Arithmetic(operator), amount));
                result = self.typed(&after)?;
            }
        }
        supported(entry.join(&result.kind, false))?;
        for (&letter, code) in self.packing.alphabet.iter().zip(0..) {
            if matches!(whole.kind, Type::Grid { .. }) && !Grid::can_hold(letter) {
                self.demand(&result.words[0].clone().apply(Op::Equal, Term::Const(code)).not(), self.emit.give_up);
            }
        }
        Ok(result)
    }

    /// A copy of the whole, with the change made at the end of the path. It shares all that stays.
    fn changed(&mut self, whole: Typed, path: &[Term], change: &Change) -> Written<Typed> {
        let Some((place, deeper)) = path.split_first() else {
            let value = self.present(&change.value)?;
            let Some(operator) = change.update.operator else { return Ok(value) };
            return self.operate(&whole, operator, &value).and_then(|after| self.typed(&after));
        };
        if let Some(parts) = whole.parts(self.room.set_words) {
            let after = |(part, index): (Typed, i64)| match place.clone().apply(Op::Equal, Term::Const(index)) {
                Term::Const(0) => Ok(part),
                Term::Const(_) => self.changed(part, deeper, change),
                is_it => self.choose(&is_it, &mut |this, is_it| match is_it {
                    true => this.changed(part.clone(), deeper, change),
                    false => Ok(part.clone()),
                }),
            };
            return parts.into_iter().zip(0..).map(after).collect::<Written<_>>().map(Typed::tuple);
        }
        let mut array = self.array(&whole)?;
        if array.item == Type::Never {
            return Err(self.fail());
        }
        let old = self.load(&array.start, place, &array.item);
        let new = self.changed(old, deeper, change)?;
        let kind = supported(array.item.join(&new.kind, true).filter(|kind| kind.join(&array.item, false).is_some()))?;
        let words = self.convert(&new, &kind);
        supported((matches!(whole.kind, Type::List(_)) || kind == Type::Letter).then_some(()))?;
        array.item = kind;
        let copy = self.concatenate(&[array], false, &whole.kind)?;
        self.store(&copy.words[0], place, &words);
        Ok(copy)
    }
}
