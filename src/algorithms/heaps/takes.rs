//! The mex over the moves of a take-and-break game: flag the values that come cheaply, then ask about each gap.

use super::kernel::Kernel;
use super::marking::mark_each;
use super::pairs::Pairs;
use super::triples::Triples;
use crate::base::{Budget, Result};
use crate::shape::Take;

/// The flags are searched this many at a time.
const GROUP: usize = 16;

pub struct Takes {
    /// The amounts that any heap which holds them may lose, in ascending order. A set may have thousands.
    subtractions: Vec<usize>,
    /// All other moves.
    takes: Vec<Take>,
    /// A flag a value. Its length is a power of two above all values, and so above their nim-sums.
    reached: Vec<bool>,
    pairs: Option<Narrowest>,
    triples: Triples,
    kernel: Kernel,
}

/// The splits into two, over the narrowest cell that holds the values so far.
enum Narrowest {
    U8(Pairs<u8>),
    U16(Pairs<u16>),
    U32(Pairs<u32>),
}

macro_rules! with_pairs {
    ($narrowest:expr, $pairs:ident => $body:expr, else $otherwise:expr) => {
        match $narrowest {
            Some(Narrowest::U8($pairs)) => $body,
            Some(Narrowest::U16($pairs)) => $body,
            Some(Narrowest::U32($pairs)) => $body,
            None => $otherwise,
        }
    };
}

impl Takes {
    pub fn new(takes: &[Take], kernel: Kernel) -> Takes {
        let (mut subtractions, mut others, mut rest) = (vec![], vec![], takes);
        while let [first, after @ ..] = rest {
            if let Some(amount) = rest.get(..2).and_then(Take::subtraction) {
                subtractions.push(amount);
                rest = &after[1..];
            } else {
                others.push(first.clone());
                rest = after;
            }
        }
        subtractions.sort_unstable();
        Takes {
            subtractions,
            takes: others,
            reached: vec![false; GROUP],
            pairs: takes.iter().any(|take| take.heaps == 2).then(|| Narrowest::U8(Pairs::new(takes, kernel))),
            triples: Triples::default(),
            kernel,
        }
    }

    pub fn method(&self) -> &'static str {
        if self.takes.iter().any(|take| take.heaps == 3) {
            return "three-way splits";
        }
        with_pairs!(&self.pairs, pairs => if pairs.is_sparse() { "sparse space" } else { "vector search" }, else "window")
    }

    pub fn bytes(&self) -> usize {
        self.reached.len() + self.triples.bytes() + with_pairs!(&self.pairs, pairs => pairs.bytes(), else 0)
    }

    /// The value of the heap after `values`, which earlier calls gave. After an error it can be called again.
    pub fn next(&mut self, values: &[u32], budget: &Budget) -> Result<u32> {
        let (heap, width) = (values.len(), self.reached.len());
        budget.spend(8 + self.subtractions.len() + self.takes.len() + width / GROUP)?;
        self.reached.fill(false);
        let held = self.subtractions.partition_point(|&amount| amount <= heap);
        mark_each(&mut self.reached, &self.subtractions[..held], |amount| values[heap - amount]);
        for take in self.takes.iter().filter(|take| take.sizes.contains(&heap)) {
            match take.heaps {
                0 => self.reached[0] = true,
                1 => self.reached[values[heap - take.amount] as usize] = true,
                2 => {}
                _ => self.triples.mark(heap - take.amount, values, &mut self.reached, budget)?,
            }
        }
        with_pairs!(&mut self.pairs, pairs => pairs.open(values, &mut self.reached, budget)?, else ());
        for start in (0..width).step_by(GROUP) {
            let flags: [bool; GROUP] = std::array::from_fn(|offset| self.reached[start..start + GROUP][offset]);
            let mut gaps = u128::from_le_bytes(flags.map(|flag| u8::from(!flag)));
            while gaps != 0 {
                let value = start as u32 + gaps.trailing_zeros() / 8;
                if !with_pairs!(&mut self.pairs, pairs => pairs.reaches(value, budget)?, else false) {
                    return Ok(value);
                }
                gaps &= gaps - 1;
            }
        }
        self.widen();
        Ok(width as u32)
    }

    /// Makes room for values of one more bit.
    fn widen(&mut self) {
        let width = self.reached.len();
        self.reached.resize(2 * width, false);
        match (&mut self.pairs, width.ilog2()) {
            (Some(pairs), u8::BITS) => *pairs = Narrowest::U16(Pairs::new(&self.takes, self.kernel)),
            (Some(pairs), u16::BITS) => *pairs = Narrowest::U32(Pairs::new(&self.takes, self.kernel)),
            _ => {}
        }
    }
}
