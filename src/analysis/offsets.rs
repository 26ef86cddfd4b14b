//! Places in a text as it is typed, and in the normalised text that is parsed.

use std::iter::once;
use std::ops::Range;

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use crate::base::files::normalised;

#[derive(Clone)]
pub struct Offsets {
    /// Pairs of a typed and a normalised byte offset, from each of which the two texts run alike. They ascend.
    anchors: Vec<[usize; 2]>,
}

impl Offsets {
    /// With the normalised text.
    pub fn of(typed: &str) -> (Offsets, String) {
        let (mut anchors, mut text, mut start) = (vec![[0, 0]], String::new(), 0);
        let is_break = |&(at, letter): &(usize, char)| match letter {
            '\n' => !typed[..at].ends_with('\r'),
            _ => typed[..at].ends_with(['\n', '\r']) || stands_alone(letter),
        };
        for end in typed.char_indices().skip(1).filter(is_break).map(|(at, _)| at).chain([typed.len()]) {
            // What is dropped after a letter is no part of it.
            let seen = start + typed[start..end].trim_end_matches(is_dropped).len();
            for part in [start..seen, seen..end] {
                let (piece, before) = (&typed[part.clone()], text.len());
                match piece.bytes().all(|byte| byte >= b' ' && byte.is_ascii()) {
                    true => text += piece,
                    false => text += &normalised(piece),
                }
                if text.len() - before != piece.len() {
                    anchors.extend([[part.start, before], [part.end, text.len()]]);
                }
            }
            start = end;
        }
        anchors.dedup();
        (Offsets { anchors }, text)
    }

    fn convert(&self, offset: usize, from: usize) -> usize {
        let next = self.anchors.partition_point(|anchor| anchor[from] <= offset);
        let anchor = self.anchors[next - 1];
        (anchor[1 - from] + (offset - anchor[from]))
            .min(self.anchors.get(next).map_or(usize::MAX, |next| next[1 - from]))
    }

    pub fn normalised(&self, typed: usize) -> usize {
        self.convert(typed, 0)
    }

    pub fn typed(&self, normalised: usize) -> usize {
        self.convert(normalised, 1)
    }

    /// It leaves out what is dropped at either end.
    pub fn typed_range(&self, Range { start, end }: Range<usize>) -> Range<usize> {
        let first = self.anchors.get(self.anchors.partition_point(|anchor| anchor[1] < end));
        let end = first.filter(|anchor| anchor[1] == end).map_or_else(|| self.typed(end), |anchor| anchor[0]);
        let start = self.typed(start);
        start..end.max(start)
    }
}

fn is_dropped(letter: char) -> bool {
    !(' '..='~').contains(&letter) && normalised(letter.encode_utf8(&mut [0; 4])).is_empty()
}

/// Whether the text from this letter on is normalised without regard to what is before it.
/// A mark is not, nor is a Hangul vowel or final, nor what is dropped, since a mark may follow it.
fn stands_alone(letter: char) -> bool {
    let is_base = |first: char| canonical_combining_class(first) == 0 && is_nfc_quick(once(first)) == IsNormalized::Yes;
    !is_dropped(letter) && (letter.is_ascii() || once(letter).nfd().next().is_some_and(is_base))
}

/// The place after so many units, of which each letter takes its `width`. A count past the end gives the end.
pub fn byte_offset(text: &str, mut units: usize, width: impl Fn(char) -> usize) -> usize {
    let is_reached = |&(_, letter): &(usize, char)| units.checked_sub(width(letter)).map(|left| units = left).is_none();
    text.char_indices().find(is_reached).map_or(text.len(), |(at, _)| at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pieces_are_normalised_as_the_whole_is() {
        let letters = Vec::from_iter(
            "e= \r\n\x1a\u{301}\u{323}\u{338}\u{344}\u{1112}\u{1161}\u{11ab}하\u{200b}\u{ad}\u{2028}\u{212b}\u{958}\u{b47}\u{b3e}\u{f73}𝒢"
                .chars(),
        );
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let [before, after] =
                [0; 2].map(|_| String::from_iter((0..5).map(|_| letters[random.usize(..letters.len())])));
            let typed = format!("{before}@!{after}");
            let (offsets, text) = Offsets::of(&typed);
            assert_eq!(text, normalised(&typed), "{typed:?}");
            let mark = text.find('@').unwrap();
            assert_eq!(offsets.typed_range(mark..mark + 1), before.len()..before.len() + 1, "{typed:?}");
            assert_eq!(offsets.normalised(before.len()), mark, "{typed:?}");
        }
    }
}
