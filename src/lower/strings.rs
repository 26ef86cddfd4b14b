//! What only strings have: substrings, `split`, `join`, and the numbers of letters.

use super::builder::Builder;
use super::compiler::Compiler;
use super::data::{Datum, Typed};
use super::stop::{UNSUPPORTED, Written};
use crate::jit::representation::STRANGE_LETTERS;
use crate::jit::types::Type;
use crate::shape::{Interval, Op, Term};

const ZERO: Term = Term::Const(0);
/// Not every number after this one is a letter.
const LAST_BEFORE_SURROGATES: Term = Term::Const(0xd7ff);

impl Compiler<'_> {
    pub fn has_substring(&mut self, text: &Typed, part: &Typed) -> Written<Term> {
        let length = self.array(text)?.length;
        let places = self.fix(length.apply(Op::SUBTRACT, part.words[1].clone()).plus(1));
        self.has_item(part, &mut |this, take| {
            this.count(&ZERO, &places, &mut |this, first, next| {
                let end = this.apply(&first, Op::ADD, &part.words[1]);
                let there = this.slice(text, &first, Some(&end))?;
                take(this, there.into(), next)
            })
        })
    }

    /// The pieces between the occurrences of one letter.
    pub fn split(&mut self, text: &Typed, by: &Typed) -> Written<Typed> {
        let (Type::Text | Type::Letter, Type::Letter) = (&text.kind, &by.kind) else { return Err(UNSUPPORTED) };
        let text = Typed { words: self.convert(text, &Type::Text), kind: Type::Text };
        let (mut pieces, first, length) = (self.builder(), self.variable(&ZERO), &text.words[1]);
        let mut cut = |this: &mut Self, end: &Term| {
            let start = this.current(first, Interval::new(0, 1 << 32));
            this.assign(first, &end.clone().plus(1));
            this.slice(&text, &start, Some(end)).and_then(|piece| this.push_shared(&mut pieces, &piece))
        };
        self.count(&ZERO, length, &mut |this, index, next| {
            let letter = this.load(&text.words[0], &index, &Type::Letter).words.remove(0);
            this.demand(&letter.apply(Op::Equal, by.words[0].clone()), next);
            cut(this, &index)
        })?;
        cut(self, length)?;
        Ok(self.finish(pieces))
    }

    /// For items that are strings or natural numbers.
    pub fn joined(&mut self, items: &Datum, by: &Typed) -> Written<Typed> {
        let (mut letters, is_first) = (self.builder(), self.variable(&true.into()));
        matches!(by.kind, Type::Text | Type::Letter).then_some(()).ok_or(UNSUPPORTED)?;
        self.each(items, false, &mut |this, item, _| {
            this.case(|this, after| {
                let is_first = this.current(is_first, Interval::BOOLEAN);
                this.demand(&is_first.not(), after);
                this.push_letters(&mut letters, by)
            })?;
            this.assign(is_first, &false.into());
            let item = this.present(&item)?;
            let text = match item.kind {
                Type::Text | Type::Letter => item,
                Type::Int(_) => this.spelled(&item.words[0])?,
                _ => return Err(UNSUPPORTED),
            };
            this.push_letters(&mut letters, &text)
        })?;
        Ok(Typed { kind: Type::Text, ..self.finish(letters) })
    }

    fn push_letters(&mut self, letters: &mut Builder, text: &Typed) -> Written<()> {
        self.each(&text.clone().into(), true, &mut |this, letter, _| {
            this.typed(&letter).and_then(|letter| this.push(letters, &letter))
        })
    }

    /// The number in Unicode of the letter with this code.
    pub fn ord(&mut self, code: &Term) -> Term {
        let known = self.packing.alphabet.iter().map(|&letter| i64::from(u32::from(letter))).chain([0]).collect();
        let count = Term::Const(self.packing.alphabet.len() as i64);
        let place = self.apply(code, Op::Min, &count);
        let known = self.fix(Term::Item(place.into(), known));
        self.fix(count.at_most(code.clone()).choose(code.clone().plus(-STRANGE_LETTERS), known))
    }

    pub fn chr(&mut self, number: &Term) -> Typed {
        let number = self.within(number, &ZERO, &LAST_BEFORE_SURROGATES, self.emit.give_up);
        let mut code = self.fix(number.clone().plus(STRANGE_LETTERS));
        for (&letter, own) in self.packing.alphabet.iter().zip(0..) {
            let is_it = number.clone().apply(Op::Equal, Term::Const(u32::from(letter).into()));
            code = self.fix(is_it.choose(Term::Const(own), code));
        }
        Typed { kind: Type::Letter, words: vec![code] }
    }
}
