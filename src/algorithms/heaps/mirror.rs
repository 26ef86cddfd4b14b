//! The values forwards and backwards in narrow cells, so that both pieces of successive splits lie in rising order.

use std::ops::Range;

use super::kernel::Cell;

#[derive(Default)]
pub struct Mirror<T> {
    pub forward: Vec<T>,
    /// Filled from its end.
    backward: Vec<T>,
}

impl<T: Cell> Mirror<T> {
    /// Takes in those of the values that are new. They must fit.
    pub fn catch_up(&mut self, values: &[u32]) {
        if values.len() > self.backward.len() {
            let mut longer = vec![T::default(); 2 * values.len()];
            longer[2 * values.len() - self.backward.len()..].copy_from_slice(&self.backward);
            self.backward = longer;
        }
        let last = self.backward.len().saturating_sub(1);
        for &value in &values[self.forward.len()..] {
            self.backward[last - self.forward.len()] = T::narrow(value);
            self.forward.push(T::narrow(value));
        }
    }

    /// The values of the heaps a and of the heaps size − a, for a in `pieces`.
    pub fn sides(&self, size: usize, pieces: Range<usize>) -> (&[T], &[T]) {
        let start = self.backward.len() + pieces.start - 1 - size;
        (&self.forward[pieces.clone()], &self.backward[start..start + pieces.len()])
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.forward[..]) + size_of_val(&self.backward[..])
    }
}
