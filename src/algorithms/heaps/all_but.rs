//! Games in which a move takes any amount but a few.

use crate::base::{Budget, Result};

pub struct AllBut {
    /// The largest excluded amount. Every heap further back is in reach.
    largest: usize,
    /// The amounts below it that may be taken.
    allowed: Vec<usize>,
    /// For each value, the first heap from which it is not known to be in reach.
    reached_until: Vec<usize>,
    /// The mex of the heaps that are in reach for good.
    floor: usize,
}

impl AllBut {
    pub fn new(excluded: &[usize]) -> AllBut {
        let largest = excluded.last().copied().unwrap_or(0);
        let allowed = (1..largest).filter(|amount| excluded.binary_search(amount).is_err()).collect();
        AllBut { largest, allowed, reached_until: vec![], floor: 0 }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.allowed[..]) + size_of_val(&self.reached_until[..])
    }

    /// The value of the heap after these.
    pub fn next(&mut self, values: &[u32], budget: &Budget) -> Result<u32> {
        budget.spend(8 + self.largest)?;
        let (heap, until) = (values.len(), &mut self.reached_until);
        // No value exceeds its heap.
        until.resize(heap + 1, 0);
        if let Some(far) = heap.checked_sub(self.largest + 1) {
            until[values[far] as usize] = usize::MAX;
        }
        while until[self.floor] == usize::MAX {
            self.floor += 1;
        }
        for near in self.allowed.iter().map_while(|&amount| heap.checked_sub(amount)) {
            let until = &mut until[values[near] as usize];
            *until = (*until).max(heap + 1);
        }
        Ok((self.floor + until[self.floor..].iter().take_while(|&&until| until > heap).count()) as u32)
    }
}
