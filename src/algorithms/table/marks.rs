//! A set of codes that empties in constant time, for taking the mex.

/// A code is in the set if its entry is the current stamp.
pub struct Marks {
    stamps: Vec<u8>,
    stamp: u8,
}

impl Default for Marks {
    fn default() -> Marks {
        Marks { stamps: vec![0; 256], stamp: 1 }
    }
}

impl Marks {
    /// After this, any xor of numbers up to `code` can be marked.
    pub fn make_room_for(&mut self, code: u32) {
        self.stamps.resize(self.stamps.len().max((code as usize + 1).next_power_of_two()), 0);
    }

    /// The entries and the stamp, for native code to mark with.
    #[inline]
    pub fn raw(&mut self) -> (&mut [u8], u8) {
        (&mut self.stamps, self.stamp)
    }

    #[inline]
    pub fn clear(&mut self) {
        if self.stamp == u8::MAX {
            self.stamps.fill(0);
            self.stamp = 0;
        }
        self.stamp += 1;
    }

    #[inline]
    pub fn mark(&mut self, code: u32) {
        self.stamps[code as usize] = self.stamp;
    }

    #[inline]
    pub fn marked(&self) -> Marked<'_> {
        Marked { stamps: &self.stamps, stamp: self.stamp }
    }
}

#[derive(Clone, Copy)]
pub struct Marked<'a> {
    pub stamps: &'a [u8],
    pub stamp: u8,
}

impl Marked<'_> {
    #[inline]
    pub fn has(self, code: u32) -> bool {
        self.stamps.get(code as usize) == Some(&self.stamp)
    }

    #[inline]
    pub fn first_free(self, from: u32) -> u32 {
        let (blocks, tail) = self.stamps.get(from as usize..).unwrap_or(&[]).as_chunks::<16>();
        let full = u128::from_le_bytes([self.stamp; 16]);
        let marked = match blocks.iter().position(|&block| u128::from_le_bytes(block) != full) {
            Some(place) => 16 * place + (u128::from_le_bytes(blocks[place]) ^ full).trailing_zeros() as usize / 8,
            None => 16 * blocks.len() + tail.iter().take_while(|&&stamp| stamp == self.stamp).count(),
        };
        from + marked as u32
    }
}
