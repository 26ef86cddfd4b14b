//! The sparse space (Winning Ways, chapter 4): in many games nearly every value has an odd number of bits under some
//! mask. Two such common values add up to an even one, so only a split with a rare piece can give an odd one.
//!
//! Any mask gives right answers. A good one only makes the list of rare heaps short.

pub struct Sparse {
    mask: u32,
    /// 1 if the parity of the heap counts as one more bit, else 0.
    by_parity: usize,
    /// The parity of the amounts taken before a split, if the heap's counts.
    shift: usize,
    /// The rare heaps, ascending, with their values. The empty heap is no piece and is left out.
    rare: Vec<(u32, u32)>,
    /// The heaps below this are sorted into rare and common.
    sorted: usize,
}

impl Sparse {
    /// The mask that leaves the fewest rare heaps, if they are at most `most`. `width` is a power of two above every
    /// value. The heap's parity can help only if all splits take amounts of one parity, `shift`.
    pub fn choose(values: &[u32], width: usize, shift: Option<usize>, most: usize) -> Option<Sparse> {
        // The Walsh–Hadamard transform of the histogram gives rare minus common for every mask at once.
        let mut excess = vec![0i64; 2 * width];
        for (heap, &value) in values.iter().enumerate() {
            excess[2 * value as usize + shift.map_or(0, |shift| (heap + shift) % 2)] += 1;
        }
        for half in (0..=width.ilog2()).map(|bit| 1 << bit) {
            for block in excess.chunks_exact_mut(2 * half) {
                let (low, high) = block.split_at_mut(half);
                low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
            }
        }
        // Of equals the first wins, so the parity bit is set only where there is a shift.
        let best = (0..excess.len()).min_by_key(|&mask| excess[mask])?;
        let rare = (values.len() as i64 + excess[best]) as usize / 2;
        let (mask, by_parity) = ((best / 2) as u32, best % 2);
        (rare <= most).then(|| Sparse { mask, by_parity, shift: shift.unwrap_or(0), rare: vec![], sorted: 1 })
    }

    /// Sorts the heaps that are new. There must be fewer than 2³² in all.
    pub fn catch_up(&mut self, values: &[u32]) {
        for (heap, &value) in values.iter().enumerate().skip(self.sorted) {
            if !self.is_odd(value, heap + self.shift) {
                self.rare.push((heap as u32, value));
            }
        }
        self.sorted = values.len();
    }

    /// Whether a split of `size` into two common heaps cannot have this value. Their two shifts cancel.
    #[inline]
    pub fn is_odd(&self, value: u32, size: usize) -> bool {
        ((value & self.mask).count_ones() as usize + (size & self.by_parity)) % 2 == 1
    }

    /// The rare heaps below `size`, with their values.
    pub fn rare_below(&self, size: usize) -> &[(u32, u32)] {
        let too_large = self.rare.iter().rev().take_while(|(heap, _)| *heap as usize >= size).count();
        &self.rare[..self.rare.len() - too_large]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.rare[..])
    }
}
