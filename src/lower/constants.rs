//! Constants as words, and their lists as read-only arrays.

use std::sync::Arc;

use super::compiler::Compiler;
use super::data::{Datum, Typed};
use super::stop::{Shortage, Stop, UNSUPPORTED, Written};
use crate::base::stack;
use crate::jit::profile::Constant;
use crate::jit::types::Type;
use crate::shape::Term;
use crate::shape::packing::Member;
use crate::value::Value;

/// The words of a list that is longer than this are kept for the next compilation.
const LONG_LIST: usize = 1000;

impl Compiler<'_> {
    /// A constant without a machine type is a handle.
    pub fn typed(&mut self, datum: &Datum) -> Written<Typed> {
        let value = match datum {
            Datum::Typed(typed) => return Ok(typed.clone()),
            Datum::Known(value) => value,
            Datum::Listed(listed) => return self.stored(listed),
            Datum::Packed(packed) => return self.unpacked(packed),
            Datum::Positions(parts) if let [(ruleset, cell)] = &parts[..] => return self.existing(ruleset, cell),
            Datum::Positions(_) | Datum::Member(..) | Datum::Stream(..) | Datum::Members(_) => return Err(UNSUPPORTED),
        };
        let long_list =
            if let Value::List(items) = value { Some(items).filter(|its| its.len() > LONG_LIST) } else { None };
        let kept =
            long_list.and_then(|items| self.jit.profile().constants.get(&(Arc::as_ptr(items) as usize)).cloned());
        if let Some(Constant { kind, words, .. }) = kept {
            return Ok(self.constant_in(kind, words));
        }
        self.make_room_for_sets(value)?;
        let representation = &self.sites.representation;
        let Some(kind) = representation.type_of(value) else { return Ok(self.constant_handle(value)) };
        let size = representation.size(value, &kind);
        self.host.budget().reserve::<i64>(size).map_err(Stop::Error)?;
        let mut words: Arc<[i64]> = std::iter::repeat_n(0, size).collect();
        if Arc::get_mut(&mut words).and_then(|words| representation.write(value, &kind, words)).is_none() {
            return Ok(self.constant_handle(value));
        }
        let goes_by_layout = |kind: &Type| matches!(kind, Type::Letter | Type::Text | Type::Grid { .. } | Type::Set(_));
        if let Some(items) = long_list.filter(|_| !kind.any(goes_by_layout)) {
            let constant = Constant { _list: items.clone(), kind: kind.clone(), words: words.clone() };
            self.jit.profile().constants.insert(Arc::as_ptr(items) as usize, constant);
        }
        self.host.budget().spend(size).map_err(Stop::Error)?;
        let typed = self.constant_in(kind, words);
        if let (Type::Text, Term::Const(address)) = (&typed.kind, typed.words.first().unwrap_or(&Term::Fail)) {
            self.constant_texts.insert(*address, value.clone());
        }
        Ok(typed)
    }

    fn constant_in(&mut self, kind: Type, words: Arc<[i64]>) -> Typed {
        let own = words[..kind.words(self.room.set_words)].iter().copied().map(Term::Const).collect();
        if !kind.is_flat() {
            self.emit.keep(words);
        }
        Typed { kind, words: own }
    }

    /// The reverse of [`Compiler::typed`], for letters, strings and numbers.
    pub fn datum(&self, value: Typed) -> Datum {
        let text = match (&value.kind, &value.words[..]) {
            (Type::Letter, &[Term::Const(code)]) => {
                Some(Value::text(self.sites.representation.letter_of(code).encode_utf8(&mut [0; 4])))
            }
            (Type::Text, &[Term::Const(address), Term::Const(length)]) => {
                let is_whole = |text: &&Value| text.letters().is_some_and(|letters| letters.len() as i64 == length);
                self.constant_texts.get(&address).filter(is_whole).cloned()
            }
            _ => None,
        };
        text.map_or_else(|| value.into(), Datum::Known)
    }

    /// Asks for a wider layout or for longer masks, where that would give each member of each set its bit.
    fn make_room_for_sets(&mut self, value: &Value) -> Written<()> {
        let Some(items) = value.items() else { return Ok(()) };
        let mut collections = items.iter().filter(|item| item.items().is_some());
        collections.try_for_each(|item| stack::deep(|| self.make_room_for_sets(item)))?;
        if !matches!(value, Value::Set(_)) {
            return Ok(());
        }
        let bits: Option<Vec<usize>> = items.iter().map(|member| self.sites.representation.bit_of(member)).collect();
        match bits {
            Some(bits) if bits.iter().all(|&bit| bit < 64 * self.room.set_words) => Ok(()),
            Some(_) => {
                let short = self.short_of(Shortage::SetWords);
                self.demand(&false.into(), short);
                Err(Stop::Dead)
            }
            // A query has no keys, and so nobody to widen their layout.
            None if self.emit.runs_once() || items.iter().any(|member| Member::of(member).is_none()) => Ok(()),
            None => self.packing.with_members(items).map_or(Ok(()), |wider| Err(Stop::Needs(wider.into()))),
        }
    }
}
