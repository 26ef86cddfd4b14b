//! Reads a collection of collections from the sequence of numbers that a key has for it, and writes that sequence.

use super::builder::Builder;
use super::compiler::Compiler;
use super::data::Typed;
use super::stop::{UNSUPPORTED, Written};
use crate::jit::types::{INT, Type};
use crate::mir::Variable;
use crate::shape::schema::Schema;
use crate::shape::{Interval, Op, Term};

const ZERO: Term = Term::Const(0);

/// A sequence that was written for the schema by which it is read, so no index needs a check.
pub struct Sequence {
    pub start: Term,
    pub length: Term,
    pub numbers: Interval,
    /// The indices and the lengths.
    pub counts: Interval,
    pub cursor: Variable,
}

impl Sequence {
    /// The type of a value that has the same words in the sequence as at run time.
    fn plain_type(&self, schema: &Schema) -> Option<Type> {
        match schema {
            Schema::Unknown => Some(Type::Never),
            Schema::Number => Some(Type::Int(self.numbers)),
            Schema::Truth => Some(Type::Bool),
            Schema::Tuple(parts) => {
                parts.iter().map(|part| self.plain_type(part)).collect::<Option<_>>().map(Type::Tuple)
            }
            _ => None,
        }
    }

    /// Whether a value that is read has no items in a buffer that the next such value would overwrite.
    fn is_lasting(&self, schema: &Schema) -> bool {
        match schema {
            Schema::Tuple(parts) => parts.iter().all(|part| self.is_lasting(part)),
            Schema::List(item) => self.plain_type(item).is_some(),
            _ => true,
        }
    }
}

impl Compiler<'_> {
    pub fn unflatten(&mut self, sequence: &Sequence, schema: &Schema) -> Written<Typed> {
        match schema {
            Schema::List(item) => self.take_list(sequence, item, &sequence.length),
            _ => self.take(sequence, schema),
        }
    }

    fn take(&mut self, sequence: &Sequence, schema: &Schema) -> Written<Typed> {
        if let Some(kind) = sequence.plain_type(schema) {
            let start = self.pass_over(sequence, &Term::Const(kind.words(0) as i64));
            return Ok(self.load(&start, &ZERO, &kind));
        } else if let Schema::Tuple(parts) = schema {
            return parts.iter().map(|part| self.take(sequence, part)).collect::<Written<_>>().map(Typed::tuple);
        }
        let start = self.pass_over(sequence, &Term::Const(1));
        let length = self.load(&start, &ZERO, &Type::Int(sequence.counts)).words.remove(0);
        match schema {
            Schema::List(item) if let Some(kind) = sequence.plain_type(item) => {
                let words = self.apply(&length, Op::MULTIPLY, &Term::Const(kind.words(0) as i64));
                Ok(Typed { kind: Type::List(kind.into()), words: vec![self.pass_over(sequence, &words), length] })
            }
            Schema::List(item) => self.take_list(sequence, item, &length),
            Schema::Set(member) => self.collect(true, &mut |this, take| match **member {
                Schema::Unknown => Ok(()),
                _ => this.count(&ZERO, &length, &mut |this, _, next| {
                    this.take(sequence, member).and_then(|member| take(this, member.into(), next))
                }),
            }),
            _ => Ok(Typed { kind: Type::Text, words: vec![self.pass_over(sequence, &length), length] }),
        }
    }

    /// So many items, or all that are left.
    fn take_list(&mut self, sequence: &Sequence, item: &Schema, most: &Term) -> Written<Typed> {
        let (mut list, done) = (self.builder(), self.emit.block());
        self.count(&ZERO, most, &mut |this, _, _| {
            let index = this.current(sequence.cursor, sequence.counts);
            this.demand(&index.plus(1).at_most(sequence.length.clone()), done);
            let value = this.take(sequence, item)?;
            if sequence.is_lasting(item) { this.push_shared(&mut list, &value) } else { this.push(&mut list, &value) }
        })?;
        self.emit.enter(done);
        Ok(self.finish(list))
    }

    /// The address of the next so many numbers.
    fn pass_over(&mut self, sequence: &Sequence, count: &Term) -> Term {
        let index = self.current(sequence.cursor, sequence.counts);
        self.assign(sequence.cursor, &index.clone().apply(Op::ADD, count.clone()));
        self.fix(index.apply(Op::MULTIPLY, Term::Const(8)).apply(Op::ADD, sequence.start.clone()))
    }

    /// The sequence as a list. The code gives up on a value that needs a wider schema or a longer alphabet.
    pub fn flatten(&mut self, value: &Typed, schema: &Schema) -> Written<Typed> {
        let mut numbers = self.builder();
        match (schema, &value.kind) {
            (Schema::List(item), Type::List(_)) => self.append_items(&mut numbers, value, item)?,
            _ => self.append(&mut numbers, value, schema)?,
        }
        Ok(self.finish(numbers))
    }

    fn append(&mut self, numbers: &mut Builder, value: &Typed, schema: &Schema) -> Written<()> {
        let mut push = |this: &mut Self, number: Term| {
            let words = vec![this.fix(number)];
            this.push(numbers, &Typed { kind: INT, words })
        };
        match (schema, &value.kind) {
            (Schema::Unknown, _) => Err(self.fail()),
            (_, Type::Optional(_)) => {
                self.present(&value.clone().into()).and_then(|value| self.append(numbers, &value, schema))
            }
            (Schema::Number, Type::Int(_)) | (Schema::Truth, Type::Bool) => push(self, value.words[0].clone()),
            (Schema::Text, Type::Text | Type::Letter) => {
                let (text, last) = (self.array(value)?, Term::Const(self.packing.alphabet.len() as i64 - 1));
                push(self, text.length.clone())?;
                self.count(&ZERO, &text.length, &mut |this, index, _| {
                    let code = this.load(&text.start, &index, &Type::Letter).words.remove(0);
                    this.demand(&code.clone().at_most(last.clone()), this.emit.give_up);
                    push(this, code)
                })
            }
            (Schema::Tuple(schemas), Type::Tuple(kinds)) if schemas.len() == kinds.len() => {
                let parts = value.parts(self.room.set_words).unwrap_or_default();
                parts.iter().zip(schemas).try_for_each(|(part, schema)| self.append(numbers, part, schema))
            }
            (Schema::List(item), Type::List(_)) => {
                push(self, value.words[1].clone())?;
                self.append_items(numbers, value, item)
            }
            (Schema::Set(member), Type::Set(_)) => {
                let size = self.set_size(value);
                push(self, size)?;
                self.append_items(numbers, value, member)
            }
            _ => Err(UNSUPPORTED),
        }
    }

    fn append_items(&mut self, numbers: &mut Builder, collection: &Typed, schema: &Schema) -> Written<()> {
        self.each(&collection.clone().into(), false, &mut |this, item, _| {
            this.typed(&item).and_then(|item| this.append(numbers, &item, schema))
        })
    }
}
