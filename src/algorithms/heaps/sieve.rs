//! The outcomes of a subtraction game. Each P-position strikes out the heaps that can move to it, and the others cost nothing.

use std::ops::Range;

use crate::base::{Budget, Result};

/// Where at least one in so many numbers is an amount, a row of bits strikes them all out faster than a loop does.
const DENSE: usize = 200;

pub struct Sieve {
    /// They ascend.
    amounts: Vec<usize>,
    /// A bit for each heap.
    won: Vec<u8>,
    /// The bytes before this one are final.
    settled: usize,
}

impl Sieve {
    pub fn new(amounts: Vec<usize>) -> Sieve {
        Sieve { amounts, won: vec![], settled: 0 }
    }

    /// How many heaps it has settled.
    pub fn len(&self) -> usize {
        8 * self.settled
    }

    pub fn bytes(&self) -> usize {
        self.won.len()
    }

    #[inline]
    pub fn known(&self, heap: usize) -> Option<bool> {
        (heap < self.len()).then(|| self.is_struck(heap))
    }

    /// The sieve grows by a quarter or more, as each growth goes through all of its P-positions.
    pub fn is_won(&mut self, heap: usize, budget: &Budget) -> Result<bool> {
        if heap >= self.len() {
            self.settle((heap / 8 + 1).max(self.settled + self.settled / 4), budget)?;
        }
        Ok(self.is_struck(heap))
    }

    #[inline]
    fn is_struck(&self, heap: usize) -> bool {
        self.won[heap / 8] >> (heap % 8) & 1 == 1
    }

    fn settle(&mut self, bytes: usize, budget: &Budget) -> Result<()> {
        budget.reserve::<u8>(bytes)?;
        self.won.resize(bytes, 0);
        let (heaps, rows) = (self.len()..8 * bytes, self.rows(8 * bytes, budget)?);
        for byte in 0..bytes {
            budget.tick()?;
            for lost in 8 * byte..8 * (byte + 1) {
                if self.is_struck(lost) {
                    continue;
                }
                let work = match &rows {
                    Some(rows) => self.strike_row(byte, &rows[lost % 8]),
                    None => self.strike_each(lost, &heaps),
                };
                budget.spend(8 + work)?;
            }
        }
        self.settled = bytes;
        Ok(())
    }

    /// The amounts below the end as bits, shifted by each of 0 to 7. None if they are sparse.
    fn rows(&self, end: usize, budget: &Budget) -> Result<Option<[Vec<u8>; 8]>> {
        let amounts = &self.amounts[..self.amounts.partition_point(|&amount| amount < end)];
        let Some(&largest) = amounts.last().filter(|&largest| largest / DENSE < amounts.len()) else { return Ok(None) };
        budget.reserve::<u8>(largest)?;
        Ok(Some(std::array::from_fn(|shift| {
            let mut row = vec![0; largest / 8 + 2];
            amounts.iter().map(|amount| amount + shift).for_each(|bit| row[bit / 8] |= 1 << (bit % 8));
            row
        })))
    }

    /// Lays the row over the bytes from this one on, and gives the work done.
    fn strike_row(&mut self, byte: usize, row: &[u8]) -> usize {
        let first = byte.max(self.settled);
        let pairs = self.won[first..].iter_mut().zip(row.get(first - byte..).unwrap_or_default());
        let work = pairs.len() / 16;
        pairs.for_each(|(won, bits)| *won |= bits);
        work
    }

    /// Strikes out those of the heaps that can move to the lost one, and gives the work done.
    fn strike_each(&mut self, lost: usize, heaps: &Range<usize>) -> usize {
        let [first, end] = [heaps.start, heaps.end]
            .map(|heap| self.amounts.partition_point(|&amount| amount < heap.saturating_sub(lost)));
        for heap in self.amounts[first..end].iter().map(|amount| lost + amount) {
            self.won[heap / 8] |= 1 << (heap % 8);
        }
        end - first
    }
}
