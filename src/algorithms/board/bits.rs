//! Sets of cells as bits, in any width.

use std::hash::Hash;

/// A set of small numbers. Every index and every shift must be less than the type's width.
pub trait Bits: Clone + Default + Ord + Hash {
    fn is_empty(&self) -> bool;
    fn count(&self) -> u32;
    fn and(&self, other: &Self) -> Self;
    fn or(&self, other: &Self) -> Self;
    fn without(&self, other: &Self) -> Self;
    /// Adds `by` to every member.
    fn up(&self, by: usize) -> Self;
    /// Takes `by` from every member, and drops those that fall below 0.
    fn down(&self, by: usize) -> Self;
    /// The least member of a set that is not empty.
    fn lowest(&self) -> usize;
    /// The greatest member of a set that is not empty.
    fn highest(&self) -> usize;
    /// The 64 bits from `at` upwards.
    fn word(&self, at: usize) -> u64;
    /// Adds the bits of `word`, from `at` upwards.
    fn put(&mut self, at: usize, word: u64);
    /// The lowest `count` bits, which hold every member, in reverse order.
    fn reversed(&self, count: usize) -> Self;

    #[inline]
    fn single(at: usize) -> Self {
        let mut bits = Self::default();
        bits.put(at, 1);
        bits
    }

    /// Adds `count` consecutive members, from `at` upwards.
    #[inline]
    fn fill(&mut self, at: usize, count: usize) {
        by_words(count, |done, mask| self.put(at + done, mask));
    }

    /// Adds, from `at` upwards, the `count` bits of `source` that start at `from`.
    #[inline]
    fn paste(&mut self, at: usize, source: &impl Bits, from: usize, count: usize) {
        by_words(count, |done, mask| self.put(at + done, source.word(from + done) & mask));
    }

    #[inline]
    fn members(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let member = (!self.is_empty()).then(|| self.lowest())?;
            self = self.without(&Self::single(member));
            Some(member)
        })
    }
}

/// Covers a run of at least one bit with words, giving each one's offset and its mask.
#[inline]
fn by_words(count: usize, mut visit: impl FnMut(usize, u64)) {
    let mut done = 0;
    while count - done > 64 {
        visit(done, u64::MAX);
        done += 64;
    }
    visit(done, u64::MAX >> (64 - (count - done)));
}

macro_rules! machine_bits {
    ($type:ty) => {
        impl Bits for $type {
            #[inline]
            fn is_empty(&self) -> bool {
                *self == 0
            }

            #[inline]
            fn count(&self) -> u32 {
                self.count_ones()
            }

            #[inline]
            fn and(&self, other: &Self) -> Self {
                self & other
            }

            #[inline]
            fn or(&self, other: &Self) -> Self {
                self | other
            }

            #[inline]
            fn without(&self, other: &Self) -> Self {
                self & !other
            }

            #[inline]
            fn up(&self, by: usize) -> Self {
                self << by
            }

            #[inline]
            fn down(&self, by: usize) -> Self {
                self >> by
            }

            #[inline]
            fn lowest(&self) -> usize {
                self.trailing_zeros() as usize
            }

            #[inline]
            fn highest(&self) -> usize {
                self.ilog2() as usize
            }

            #[inline]
            fn word(&self, at: usize) -> u64 {
                (self >> at) as u64
            }

            #[inline]
            fn put(&mut self, at: usize, word: u64) {
                *self |= Self::from(word) << at;
            }

            #[inline]
            fn reversed(&self, count: usize) -> Self {
                self.reverse_bits() >> (Self::BITS as usize - count)
            }
        }
    };
}

machine_bits!(u64);
machine_bits!(u128);
