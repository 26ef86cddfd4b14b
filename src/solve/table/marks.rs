//! A set of values that empties in constant time, for taking the mex.

/// A value is in the set if its entry is the current stamp.
pub struct Marks {
    stamps: Vec<u32>,
    stamp: u32,
}

impl Default for Marks {
    fn default() -> Marks {
        Marks { stamps: vec![0; 256], stamp: 1 }
    }
}

impl Marks {
    /// After this, any xor of numbers up to `value` can be marked.
    pub fn make_room_for(&mut self, value: u32) {
        self.stamps.resize(self.stamps.len().max((value as usize + 1).next_power_of_two()), 0);
    }

    /// The entries and the stamp, for native code to mark with.
    #[inline]
    pub fn raw(&mut self) -> (&mut [u32], u32) {
        (&mut self.stamps, self.stamp)
    }

    #[inline]
    pub fn clear(&mut self) {
        if self.stamp == u32::MAX {
            self.stamps.fill(0);
            self.stamp = 0;
        }
        self.stamp += 1;
    }

    #[inline]
    pub fn mark(&mut self, value: u32) {
        self.stamps[value as usize] = self.stamp;
    }

    #[inline]
    pub fn has(&self, value: u32) -> bool {
        self.stamps.get(value as usize) == Some(&self.stamp)
    }

    #[inline]
    pub fn first_free(&self, from: u32) -> u32 {
        let rest = self.stamps.get(from as usize..).unwrap_or(&[]);
        // Whole blocks are compared at once, which vectorises.
        let full = rest
            .chunks_exact(16)
            .take_while(|block| block.iter().fold(true, |all, &stamp| all & (stamp == self.stamp)))
            .count();
        let (from, rest) = (from + 16 * full as u32, &rest[16 * full..]);
        from + rest.iter().position(|&stamp| stamp != self.stamp).unwrap_or(rest.len()) as u32
    }
}
