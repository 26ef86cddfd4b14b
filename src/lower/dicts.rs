//! Dicts whose keys are known while compiling, as the tuples of their values.

use super::compiler::{Compiler, Turn};
use super::data::{Datum, Typed};
use super::stop::{UNSUPPORTED, Written, supported};
use crate::jit::types::Type;
use crate::shape::packing::MAX_DICT_KEYS;
use crate::value::Value;

impl<'a> Compiler<'a> {
    /// `dict(pairs)`, for a list whose items have been written one by one.
    pub fn dict(&mut self, pairs: &Datum) -> Written<Typed> {
        let pairs = supported(self.items(pairs).filter(|pairs| (1..=MAX_DICT_KEYS).contains(&pairs.len())))?;
        let mut entries = vec![];
        for pair in &pairs {
            let Some([Datum::Known(key), value]) =
                self.items(pair).and_then(|parts| <[Datum; 2]>::try_from(parts).ok())
            else {
                return Err(UNSUPPORTED);
            };
            entries.push((key, self.typed(&value)?));
        }
        entries.sort_by(|(a, _), (b, _)| a.cmp(b));
        let (keys, values): (Vec<Value>, Vec<Typed>) = entries.into_iter().unzip();
        let item = values.iter().try_fold(Type::Never, |kind, value| kind.join(&value.kind, true));
        let item = supported(item.filter(|item| keys.is_sorted_by(|a, b| a < b) && item.is_flat()))?;
        let words = values.iter().flat_map(|value| self.convert(value, &item)).collect();
        Ok(Typed { kind: Type::Dict { keys, values: item.into() }, words })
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
