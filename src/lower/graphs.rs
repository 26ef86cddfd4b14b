//! The components of a set of vertices, by flood fill on bit masks.

#![allow(unsafe_code)]

use super::compiler::Compiler;
use super::data::Typed;
use super::stop::{Written, supported};
use crate::interp::graphs;
use crate::jit::interface::Room;
use crate::jit::types::Type;
use crate::shape::{Interval, Term};
use crate::value::Value;

impl Compiler<'_> {
    pub fn components(&mut self, edges: &Value, vertices: &Typed) -> Written<Typed> {
        let (Type::Set(member), words) = (&vertices.kind, self.room.set_words) else { return supported(None) };
        supported((!self.sites.representation.is_in_universe(member)).then_some(()))?;
        let (bits, mut near) = (64 * words, vec![0i64; 64 * words * words]);
        let is_alike = |vertex: &Value| matches!(vertex, Value::Tuple(_)) == matches!(**member, Type::Tuple(_));
        for ends in supported(graphs::ends(edges).ok())? {
            if let [Some(a), Some(b)] =
                ends.map(|end| self.sites.representation.bit_of(end).filter(|&bit| bit < bits && is_alike(end)))
            {
                near[a * words + b / 64] |= 1 << (b % 64);
                near[b * words + a / 64] |= 1 << (a % 64);
            }
        }
        let (near, given, parts) = (Term::Const(self.emit.buffer(near)), self.buffer(words), self.buffer(bits * words));
        self.store(&given, &Term::Const(0), &vertices.words);
        let arguments = [near, given, parts.clone(), Term::Const(words as i64)].map(|term| self.emit.term(&term));
        let count = self.emit.call_host(flood, arguments);
        let count = self.name(count, Interval::new(0, bits as i128));
        Ok(Typed { kind: Type::List(vertices.kind.clone().into()), words: vec![parts, count] })
    }
}

/// Writes the components in the order of their least vertices, and gives their number.
///
/// # Safety
/// `given` holds one set of so many words, and `near` and `parts` one for each of its bits. None of them overlap.
unsafe extern "C" fn flood(near: i64, given: i64, parts: i64, words: i64) -> i64 {
    use std::slice::{from_raw_parts, from_raw_parts_mut};
    let (near, given, parts, words) = (near as *const u64, given as *mut u64, parts as *mut u64, words as usize);
    let all = 64 * words * words;
    // SAFETY: `components` made the three buffers with these lengths.
    let (near, rest, parts) =
        unsafe { (from_raw_parts(near, all), from_raw_parts_mut(given, words), from_raw_parts_mut(parts, all)) };
    // Constant lengths let the loops over the words be unrolled.
    match words {
        1 => split(near, &mut rest[..1], parts),
        2 => split(near, &mut rest[..2], parts),
        _ => split(near, rest, parts),
    }
}

#[inline(always)]
fn split(near: &[u64], rest: &mut [u64], parts: &mut [u64]) -> i64 {
    let (words, mut count) = (rest.len(), 0);
    let mut waiting = [0; Room::MOST.set_words];
    while let Some(first) = rest.iter().position(|&word| word != 0) {
        let (part, waiting) = (&mut parts[count * words..][..words], &mut waiting[..words]);
        part.copy_from_slice(rest);
        waiting.fill(0);
        waiting[first] = rest[first] & rest[first].wrapping_neg();
        rest[first] ^= waiting[first];
        while let Some(word) = waiting.iter().position(|&word| word != 0).filter(|_| rest.iter().any(|&word| word != 0))
        {
            let vertex = 64 * word + waiting[word].trailing_zeros() as usize;
            waiting[word] &= waiting[word] - 1;
            for ((waiting, rest), near) in waiting.iter_mut().zip(&mut *rest).zip(&near[vertex * words..]) {
                (*waiting, *rest) = (*waiting | *rest & near, *rest & !near);
            }
        }
        part.iter_mut().zip(&*rest).for_each(|(part, rest)| *part ^= rest);
        count += 1;
    }
    count as i64
}
