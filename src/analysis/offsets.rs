//! Places in a text as it is typed, and in the normalised text that is parsed.

use unicode_normalization::char::is_combining_mark;

use crate::base::files::normalised;

pub struct Offsets {
    /// Pairs of a typed and a normalised byte offset, from each of which the two texts run alike. They ascend.
    anchors: Vec<[usize; 2]>,
}

impl Offsets {
    /// With the normalised text.
    pub fn of(typed: &str) -> (Offsets, String) {
        let (mut anchors, mut text, mut start) = (vec![[0, 0]], String::new(), 0);
        let is_break = |&(at, letter): &(usize, char)| {
            !(is_combining_mark(letter) || (letter == '\n' && typed[..at].ends_with('\r')))
        };
        for end in typed.char_indices().skip(1).filter(is_break).map(|(at, _)| at).chain([typed.len()]) {
            let (piece, before) = (&typed[start..end], text.len());
            match piece.bytes().all(|byte| byte >= b' ' && byte.is_ascii()) {
                true => text += piece,
                false => text += &normalised(piece),
            }
            anchors.extend((text.len() - before != piece.len()).then_some([end, text.len()]));
            start = end;
        }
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
}

/// Editors count in units of UTF-16. A count past the end gives the end.
pub fn byte_offset(text: &str, mut units: usize) -> usize {
    let is_reached =
        |&(_, letter): &(usize, char)| units.checked_sub(letter.len_utf16()).map(|left| units = left).is_none();
    text.char_indices().find(is_reached).map_or(text.len(), |(at, _)| at)
}
