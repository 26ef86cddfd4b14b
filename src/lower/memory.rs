//! Loads and stores of values, and their words under a wider type.

use super::compiler::Compiler;
use super::data::{Datum, Typed};
use crate::jit::types::Type;
use crate::mir::Word;
use crate::shape::Term;

impl Compiler<'_> {
    fn address(&mut self, start: &Term, index: &Term, width: usize) -> Word {
        let (start, index) = (self.emit.term(start), self.emit.term(index));
        let offset = self.emit.times(index, 8 * width as i64);
        self.emit.code.add(start, offset)
    }

    /// The index must have been checked.
    pub fn load(&mut self, start: &Term, index: &Term, kind: &Type) -> Typed {
        let ranges = kind.ranges(self.room.set_words);
        let address = self.address(start, index, ranges.len());
        let word = |(place, range)| {
            let word = self.emit.load(address, 8 * place);
            self.name(word, range)
        };
        Typed { kind: kind.clone(), words: ranges.into_iter().enumerate().map(word).collect() }
    }

    pub fn store(&mut self, start: &Term, index: &Term, words: &[Term]) {
        let address = self.address(start, index, words.len());
        let words = self.emit.terms(words);
        self.emit.store_all(address, &words);
    }

    /// The words of a value of a narrower type, as those of `kind`.
    pub fn convert(&mut self, value: &Typed, kind: &Type) -> Vec<Term> {
        let set_words = self.room.set_words;
        match (&value.kind, kind) {
            (Type::Never, _) => kind
                .ranges(set_words)
                .iter()
                .map(|range| Term::Const(range.low.clamp(0, range.high.max(0)) as i64))
                .collect(),
            (Type::Letter, Type::Text) if let Term::Const(code) = value.words[0] => {
                let address = self.emit.buffer(vec![code]);
                if let Datum::Known(text) = self.datum(value.clone()) {
                    self.constant_texts.insert(address, text);
                }
                vec![Term::Const(address), Term::Const(1)]
            }
            (Type::Letter, Type::Text) => {
                let start = self.buffer(1);
                self.store(&start, &Term::Const(0), &value.words);
                vec![start, Term::Const(1)]
            }
            (Type::Int(_), Type::Fraction) => vec![value.words[0].clone(), Term::Const(1)],
            (Type::Optional(inner), Type::Optional(wider)) => {
                let inner = Typed { kind: (**inner).clone(), words: value.words[1..].to_vec() };
                [&value.words[..1], &self.convert(&inner, wider)].concat()
            }
            (_, Type::Optional(wider)) => [vec![true.into()], self.convert(value, wider)].concat(),
            (_, Type::Tuple(kinds)) => value
                .parts(set_words)
                .iter()
                .flatten()
                .zip(kinds)
                .flat_map(|(part, kind)| self.convert(part, kind))
                .collect(),
            _ => value.words.clone(),
        }
    }
}
