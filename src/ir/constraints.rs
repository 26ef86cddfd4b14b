//! What `clamp` and `require` do to a move. The evaluator, the tables and the compilers supply only the single tests.

/// The coordinates that a move has reached: numbers, or code that will compute them.
pub trait Arrival {
    /// Why there is no position, or no answer.
    type Stop;

    /// Lowers a clamp's coordinate to its bound, rounded down. A natural coordinate that falls below 0 leaves no
    /// position. False if nothing can have changed.
    fn clamp(&mut self, index: usize) -> Result<bool, Self::Stop>;

    /// Code cannot loop over the clamps. After enough passes it says no, and gives up where one would still apply.
    fn may_repeat(&mut self, _passes: usize) -> Result<bool, Self::Stop> {
        Ok(true)
    }

    /// Leaves no position unless this `require` holds.
    fn require(&mut self, index: usize) -> Result<(), Self::Stop>;

    /// Applies the clamps in turn until none does, and then tests each `require`. It gives whether a clamp may have
    /// applied, as a move that one undoes is not offered.
    #[inline]
    fn land(&mut self, clamps: usize, requires: usize) -> Result<bool, Self::Stop> {
        let mut passes = 0;
        while (0..clamps).try_fold(false, |has_changed, index| Ok(self.clamp(index)? | has_changed))? {
            passes += 1;
            if !self.may_repeat(passes)? {
                break;
            }
        }
        (0..requires).try_for_each(|index| self.require(index))?;
        Ok(passes > 0)
    }
}
