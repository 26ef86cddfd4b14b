//! Keys as strings of bits. A key reads as if zeros followed it for ever.

use smallvec::SmallVec;

#[derive(Default)]
pub struct BitWriter {
    words: SmallVec<[u64; 8]>,
    /// The word that is being filled, and how many of its bits are.
    last: u64,
    used: u32,
}

impl BitWriter {
    /// `bits` must fit in `count` bits, and `count` is at most 64.
    #[inline]
    pub fn bits(&mut self, bits: u64, count: u32) {
        let both = u128::from(self.last) | u128::from(bits) << self.used;
        (self.last, self.used) = (both as u64, self.used + count);
        if self.used >= u64::BITS {
            self.words.push(self.last);
            (self.last, self.used) = ((both >> u64::BITS) as u64, self.used - u64::BITS);
        }
    }

    /// Elias's gamma code, with ones for its zeros. It takes one bit for 0, and about 2 log n for n.
    #[inline]
    pub fn number(&mut self, number: u64) {
        let length = (number + 1).ilog2();
        self.bits((1 << length) - 1, length + 1);
        self.bits((number + 1) ^ (1 << length), length);
    }

    /// For a number from 1 to 2^32 − 1 that is seldom small: its length in five bits, and then all its bits but the highest.
    #[inline]
    pub fn short_number(&mut self, number: u64) {
        let length = number.ilog2();
        self.bits(u64::from(length) | (number ^ 1 << length) << 5, 5 + length);
    }

    /// The key has at least one word, and no more than it needs.
    #[inline]
    pub fn finish(&mut self) -> &[u64] {
        self.words.push(self.last);
        &self.words[..self.words.iter().rposition(|&word| word != 0).map_or(1, |last| last + 1)]
    }
}

pub struct BitReader<'a> {
    words: &'a [u64],
    at: usize,
}

impl BitReader<'_> {
    pub fn new(words: &[u64]) -> BitReader<'_> {
        BitReader { words, at: 0 }
    }

    #[inline]
    fn peek(&self) -> u64 {
        let word = |index: usize| u128::from(self.words.get(index).copied().unwrap_or(0));
        ((word(self.at / 64 + 1) << 64 | word(self.at / 64)) >> (self.at % 64)) as u64
    }

    #[inline]
    pub fn bits(&mut self, count: u32) -> u64 {
        let bits = self.peek() & !u64::MAX.unbounded_shl(count);
        self.at += count as usize;
        bits
    }

    #[inline]
    pub fn short_number(&mut self) -> u64 {
        let length = self.bits(5) as u32;
        self.bits(length) | 1 << length
    }

    #[inline]
    pub fn number(&mut self) -> u64 {
        let length = self.peek().trailing_ones();
        self.at += length as usize + 1;
        (self.bits(length) | 1 << length) - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_written_reads_back() {
        let mut random = fastrand::Rng::with_seed(1);
        let fields = Vec::from_iter(
            (0..500)
                .map(|_| random.u32(..=64))
                .collect::<Vec<_>>()
                .into_iter()
                .map(|count| (random.u64(..).unbounded_shr(64 - count), count)),
        );
        let mut writer = BitWriter::default();
        for &(bits, count) in fields.iter().chain(&[(0, 64), (0, 64)]) {
            writer.bits(bits, count);
            writer.number(bits / 4);
        }
        let mut reader = BitReader::new(writer.finish());
        for &(bits, count) in fields.iter().chain(&[(0, 64), (0, 64)]) {
            assert_eq!((reader.bits(count), reader.number()), (bits, bits / 4));
        }
    }
}
