//! The outcomes of a subtraction game. Each P-position strikes out the heaps that can move to it, and the others cost nothing.

use crate::base::{Budget, Result};

pub struct Sieve {
    /// They ascend.
    amounts: Vec<usize>,
    is_won: Vec<bool>,
}

impl Sieve {
    pub fn new(amounts: Vec<usize>) -> Sieve {
        Sieve { amounts, is_won: vec![] }
    }

    /// How many heaps it has settled.
    pub fn len(&self) -> usize {
        self.is_won.len()
    }

    #[inline]
    pub fn known(&self, heap: usize) -> Option<bool> {
        self.is_won.get(heap).copied()
    }

    /// The sieve starts again at twice its length or more, so all of the passes cost a constant factor.
    pub fn is_won(&mut self, heap: usize, budget: &Budget) -> Result<bool> {
        if heap >= self.len() {
            let length = (heap + 1).max(2 * self.len());
            budget.reserve::<bool>(length)?;
            let mut is_won = vec![false; length];
            for lost in 0..length {
                if !is_won[lost] {
                    let above = &mut is_won[lost..];
                    let amounts = &self.amounts[..self.amounts.partition_point(|&amount| amount < above.len())];
                    budget.spend(8 + amounts.len())?;
                    amounts.iter().for_each(|&amount| above[amount] = true);
                }
            }
            self.is_won = is_won;
        }
        Ok(self.is_won[heap])
    }
}
