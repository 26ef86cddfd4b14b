//! Sets of cells for boards that fit no machine word.

use smallvec::SmallVec;

use super::bits::Bits;

/// Bit `i` is bit `i % 64` of word `i / 64`. The last word is never 0, so that equal sets are equal words.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wide(SmallVec<[u64; 4]>);

impl Wide {
    fn from_fn(words: usize, word: impl Fn(usize) -> u64) -> Wide {
        let mut words: SmallVec<_> = (0..words).map(word).collect();
        while words.last() == Some(&0) {
            words.pop();
        }
        Wide(words)
    }

    fn get(&self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }

    fn add(&mut self, index: usize, word: u64) {
        if word != 0 {
            self.0.resize(self.0.len().max(index + 1), 0);
            self.0[index] |= word;
        }
    }
}

impl Bits for Wide {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn count(&self) -> u32 {
        self.0.iter().map(Bits::count).sum()
    }

    fn and(&self, other: &Wide) -> Wide {
        Wide::from_fn(self.0.len().min(other.0.len()), |i| self.0[i] & other.0[i])
    }

    fn or(&self, other: &Wide) -> Wide {
        Wide::from_fn(self.0.len().max(other.0.len()), |i| self.get(i) | other.get(i))
    }

    fn without(&self, other: &Wide) -> Wide {
        Wide::from_fn(self.0.len(), |i| self.0[i] & !other.get(i))
    }

    fn up(&self, by: usize) -> Wide {
        let mut moved = Wide::default();
        for (index, &word) in self.0.iter().enumerate().rev() {
            moved.put(64 * index + by, word);
        }
        moved
    }

    fn down(&self, by: usize) -> Wide {
        Wide::from_fn(self.0.len().saturating_sub(by / 64), |i| self.word(64 * i + by))
    }

    fn lowest(&self) -> usize {
        let index = self.0.iter().take_while(|&&word| word == 0).count();
        64 * index + self.0[index].lowest()
    }

    fn highest(&self) -> usize {
        let index = self.0.len() - 1;
        64 * index + self.0[index].highest()
    }

    fn word(&self, at: usize) -> u64 {
        (u128::from(self.get(at / 64 + 1)) << 64 | u128::from(self.get(at / 64))).word(at % 64)
    }

    fn put(&mut self, at: usize, word: u64) {
        let pair = u128::from(word) << (at % 64);
        self.add(at / 64 + 1, pair.word(64));
        self.add(at / 64, pair.word(0));
    }

    fn reversed(&self, count: usize) -> Wide {
        let words = count.div_ceil(64);
        Wide::from_fn(words, |i| self.get(words - 1 - i).reverse_bits()).down(64 * words - count)
    }
}
