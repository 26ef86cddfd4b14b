//! Comparisons, equality and membership.

use super::compiler::{Compiler, Source};
use super::data::{Datum, Typed};
use super::families::has_member;
use super::lookup::LEAST_INDEXED;
use super::scope::Scope;
use super::sources::is_written_set;
use super::stop::{UNSUPPORTED, Written, supported};
use crate::builtin::Builtin;
use crate::ir::{Comparison, Expr, ExprKind};
use crate::jit::types::Type;
use crate::shape::{Interval, Op, Term};
use crate::value::Value;

const ZERO: Term = Term::Const(0);

impl<'a> Compiler<'a> {
    pub fn comparisons(&mut self, scope: &mut Scope, left: &Datum, links: &[(Comparison, Expr)]) -> Written<Term> {
        let Some(((comparison, right), rest)) = links.split_first() else { return Ok(true.into()) };
        if let (Comparison::In | Comparison::NotIn, []) = (comparison, rest)
            && matches!(right.kind, ExprKind::Collection(..))
            && is_written_set(right)
            && !scope.knows(right)
        {
            let members = right.children().into_iter().map(|member| self.expr(scope, member));
            let members = members.collect::<Written<_>>().and_then(|members| self.list(members))?;
            return self.compare(*comparison, left, &members);
        }
        let right = self.expr(scope, right)?;
        let holds = self.compare(*comparison, left, &right)?;
        if rest.is_empty() {
            Ok(holds)
        } else {
            self.short_circuit(&holds, false, &mut |this| this.comparisons(scope, &right, rest))
        }
    }

    fn compare(&mut self, comparison: Comparison, a: &Datum, b: &Datum) -> Written<Term> {
        Ok(match comparison {
            Comparison::Equal if let Some((grid, text)) = grid_and_text(a, b).or(grid_and_text(b, a)) => {
                // A grid equals the string that spells it.
                match text.as_grid().map(Value::Grid).ok().filter(|spelled| spelled == text) {
                    Some(spelled) => {
                        let other = self.typed(&Datum::Known(spelled))?;
                        if other.kind == grid.kind { self.equal(grid, &other)? } else { false.into() }
                    }
                    None => false.into(),
                }
            }
            Comparison::Equal
                if let (Datum::Packed(packed), other) | (other, Datum::Packed(packed)) = (a, b)
                    && let Some(is_same) = self.same_items(packed, other)? =>
            {
                is_same
            }
            Comparison::Equal if let Some((packed, known)) = packed_and_known(a, b) => {
                self.typed(packed).and_then(|stored| self.compare(comparison, &stored.into(), known))?
            }
            Comparison::Equal if let Some(pairs) = self.paired(a, b) => {
                let mut same = |all: Term, (a, b): &(Datum, Datum)| Ok(all.and(self.compare(comparison, a, b)?));
                pairs.iter().try_fold(true.into(), &mut same)?
            }
            Comparison::Equal => {
                let (a, b) = (self.typed(a)?, self.typed(b)?);
                self.equal(&a, &b)?
            }
            Comparison::In => self.contains(b, a)?,
            Comparison::LessEqual => {
                let (a, b) = (self.present(a)?, self.present(b)?);
                self.at_most(&a, &b)?
            }
            Comparison::GreaterEqual => self.compare(Comparison::LessEqual, b, a)?,
            Comparison::Unequal => self.compare(Comparison::Equal, a, b)?.not(),
            Comparison::NotIn => self.compare(Comparison::In, a, b)?.not(),
            Comparison::Less => self.compare(Comparison::LessEqual, b, a)?.not(),
            Comparison::Greater => self.compare(Comparison::LessEqual, a, b)?.not(),
        })
    }

    fn contains(&mut self, collection: &Datum, item: &Datum) -> Written<Term> {
        if let Datum::Known(Value::Dict(dict)) = collection {
            return self.contains(&Datum::Known(Value::Set(dict.keys.clone())), item);
        } else if let Datum::Typed(Typed { kind: Type::Dict { keys, .. }, .. }) = collection {
            return self.contains(&Datum::Known(Value::set(keys.clone())), item);
        }
        if let Datum::Members(members) = collection {
            return self.integer(item).map(|number| self.fix(has_member(members, &number)));
        }
        let item = self.typed(item)?;
        supported((!item.kind.any(|kind| matches!(kind, Type::Handle | Type::Position(_)))).then_some(()))?;
        if let (Some(mut numbers), Type::Int(_)) = (collection.integers(), &item.kind) {
            numbers.sort_unstable();
            return Ok(self.fix(Term::In(item.words[0].clone().into(), numbers.into())));
        }
        if let Datum::Known(Value::Set(items) | Value::List(items)) = collection
            && self.reading.is_none()
            && items.len() >= LEAST_INDEXED
        {
            return Ok(self.place_among(items, &item)?.at_most(Term::Const(items.len() as i64 - 1)));
        }
        // A constant set whose members fit no mask is read as a list.
        let is_packed_list = matches!(collection, Datum::Packed(_)) && collection.is_list();
        if !is_packed_list && !matches!(collection, Datum::Known(Value::Set(_)) | Datum::Listed(_)) {
            let whole = self.present(collection)?;
            match (&whole.kind, &item.kind) {
                (Type::Set(_), _) => return self.has_member(&whole, &item),
                (Type::Range, Type::Int(_)) => {
                    let (n, [first, last]) = (&item.words[0], [0, 1].map(|end| whole.words[end].clone()));
                    return Ok(first.at_most(n.clone()).and(n.clone().at_most(last)));
                }
                (Type::Text | Type::Letter, Type::Text) => return self.has_substring(&whole, &item),
                (Type::List(_) | Type::Tuple(_), _) | (Type::Text | Type::Letter, Type::Letter) => {}
                _ => return Err(UNSUPPORTED),
            }
        }
        self.has_item(&item, &mut |this, take| this.each(collection, true, take))
    }

    /// Whether the source gives an item equal to this one. It stops at the first.
    pub fn has_item(&mut self, item: &Typed, source: Source<'_, 'a>) -> Written<Term> {
        let found = self.fold(Builtin::Any, None, &mut |this, take| {
            source(this, &mut |this, other, next| {
                let is_same = this.typed(&other).and_then(|other| this.equal(item, &other))?;
                take(this, Datum::bool(is_same), next)
            })
        })?;
        self.truth(&found)
    }

    /// Values of unlike kinds are refused, as the interpreter would raise an error.
    pub fn equal(&mut self, a: &Typed, b: &Typed) -> Written<Term> {
        if let Some(excess) = self.excess(a, b)? {
            return Ok(self.fix(excess.is_zero()));
        }
        // Games compare by value, and not at all inside a collection.
        let is_game = |kind: &Type| matches!(kind, Type::Position(_));
        let kind = supported(a.kind.join(&b.kind, true).filter(|kind| !kind.any(is_game)))?;
        let [a, b] = [a, b].map(|value| Typed { words: self.convert(value, &kind), kind: kind.clone() });
        let all = |terms: Vec<Term>| terms.into_iter().reduce(Term::and).unwrap_or(true.into());
        match &kind {
            Type::Range => Err(UNSUPPORTED),
            Type::Fraction => self.numerators(&a, &b).map(|[a, b]| a.apply(Op::Equal, b)),
            Type::Dict { keys, values } => {
                let tuple = |dict: Typed| Typed { kind: Type::Tuple(vec![(**values).clone(); keys.len()]), ..dict };
                self.equal(&tuple(a), &tuple(b))
            }
            Type::Grid { rows, columns } => {
                let cells = |grid: &Typed| Typed {
                    kind: Type::Text,
                    words: vec![grid.words[0].clone(), Term::Const(rows * columns)],
                };
                self.equal(&cells(&a), &cells(&b))
            }
            Type::Tuple(_) => {
                let [a, b] = [a, b].map(|tuple| tuple.parts(self.room.set_words).unwrap_or_default());
                a.iter().zip(&b).map(|(a, b)| self.equal(a, b)).collect::<Written<_>>().map(all)
            }
            Type::Optional(inner) => {
                let both = self.apply(&a.words[0], Op::AND, &b.words[0]);
                let inside = |value: &Typed| Typed { kind: (**inner).clone(), words: value.words[1..].to_vec() };
                let same = self.choose(&both, &mut |this, is_true| {
                    let word = if is_true {
                        this.equal(&inside(&a), &inside(&b))?
                    } else {
                        a.words[0].clone().apply(Op::Equal, b.words[0].clone())
                    };
                    Ok(Typed { kind: Type::Bool, words: vec![word] })
                })?;
                Ok(same.words[0].clone())
            }
            Type::List(_) | Type::Text => {
                let ((a, b), same, done) =
                    ((self.array(&a)?, self.array(&b)?), self.variable(&false.into()), self.emit.block());
                self.demand(&a.length.clone().apply(Op::Equal, b.length), done);
                self.count(&ZERO, &a.length, &mut |this, index, _| {
                    let [x, y] = [&a.start, &b.start].map(|start| this.load(start, &index, &a.item));
                    let is_same = this.equal(&x, &y)?;
                    this.demand(&is_same, done);
                    Ok(())
                })?;
                self.assign(same, &true.into());
                self.emit.enter(done);
                Ok(self.current(same, Interval::BOOLEAN))
            }
            _ => Ok(all(a.words.into_iter().zip(b.words).map(|(a, b)| a.apply(Op::Equal, b)).collect())),
        }
    }
}

fn grid_and_text<'d>(a: &'d Datum, b: &'d Datum) -> Option<(&'d Typed, &'d Value)> {
    match (a, b) {
        (Datum::Typed(grid @ Typed { kind: Type::Grid { .. }, .. }), Datum::Known(text)) => {
            text.letters().map(|_| (grid, text))
        }
        _ => None,
    }
}

fn packed_and_known<'d>(a: &'d Datum, b: &'d Datum) -> Option<(&'d Datum, &'d Datum)> {
    let is_such = |pair: &(&Datum, &Datum)| matches!(pair, (Datum::Packed(_), Datum::Known(_)));
    [(a, b), (b, a)].into_iter().find(is_such)
}
