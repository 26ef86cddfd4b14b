//! Dicts whose keys are known while compiling, as the tuples of their values.

use super::compiler::{Compiler, Turn, UNSUPPORTED, Written, supported};
use super::data::{Datum, Typed};
use crate::jit::types::Type;
use crate::shape::Term;
use crate::shape::packing::MAX_DICT_KEYS;
use crate::value::Value;

impl<'a> Compiler<'a> {
    /// `dict(pairs)`, for a list whose items have been written one by one.
    pub fn dict(&mut self, pairs: &Typed) -> Written<Typed> {
        let (Type::List(pair), [start, Term::Const(count)]) = (&pairs.kind, &pairs.words[..]) else {
            return Err(UNSUPPORTED);
        };
        supported((1..=MAX_DICT_KEYS as i64).contains(count).then_some(()))?;
        let mut entries = vec![];
        for index in 0..*count {
            let parts = supported(self.load(start, &Term::Const(index), pair).parts(self.room.set_words))?;
            let [key, value] = supported(<[Typed; 2]>::try_from(parts).ok())?;
            let Datum::Known(key) = self.datum(key) else { return Err(UNSUPPORTED) };
            entries.push((key, value));
        }
        entries.sort_by(|(a, _), (b, _)| a.cmp(b));
        let (keys, values): (Vec<Value>, Vec<Typed>) = entries.into_iter().unzip();
        supported((keys.is_sorted_by(|a, b| a < b) && values[0].kind.is_flat()).then_some(()))?;
        let kind = Type::Dict { keys, values: values[0].kind.clone().into() };
        Ok(Typed { kind, words: values.into_iter().flat_map(|value| value.words).collect() })
    }

    fn entries(&self, dict: &Typed) -> Written<Vec<(Value, Typed)>> {
        let Type::Dict { keys, values } = &dict.kind else { return Err(UNSUPPORTED) };
        let tuple = Typed { kind: Type::Tuple(vec![(**values).clone(); keys.len()]), words: dict.words.clone() };
        Ok(keys.iter().cloned().zip(supported(tuple.parts(self.room.set_words))?).collect())
    }

    /// Its pairs of a key and a value.
    pub fn pairs(&mut self, dict: &Typed) -> Written<Vec<Datum>> {
        let entries = self.entries(dict)?;
        let pair = |(key, value)| Ok(Typed::tuple(vec![self.typed(&Datum::Known(key))?, value]).into());
        entries.into_iter().map(pair).collect()
    }

    pub fn each_pair(&mut self, dict: &Typed, turn: Turn<'_, 'a, Datum>) -> Written<()> {
        let pairs = self.pairs(dict)?;
        self.unroll(pairs, turn)
    }

    pub fn value_at(&mut self, dict: &Typed, key: &Typed) -> Written<Typed> {
        let (keys, mut values): (Vec<Value>, Vec<Typed>) = self.entries(dict)?.into_iter().unzip();
        if let Datum::Known(key) = self.datum(key.clone())
            && let Ok(place) = keys.binary_search(&key)
        {
            return Ok(values.swap_remove(place));
        }
        let place = self.place_among(&keys, key)?;
        let (place, values) = (self.number(place), self.list_of(values)?);
        self.typed(&place).and_then(|place| self.index(&values.into(), &[place]))
    }
}
