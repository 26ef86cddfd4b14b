//! The stores in which the depth-first search can keep its values.

use crate::algorithms::memo::KeyMemo;
use crate::base::{Budget, Result};

/// A code for each key, which is 0 until it is set.
pub trait Memo<const W: usize> {
    fn get(&self, key: &[u64; W]) -> u32;
    fn set(&mut self, key: &[u64; W], code: u32);
    /// To be called before a new key is set.
    fn make_room(&mut self, key: &[u64; W], budget: &Budget) -> Result<()>;

    /// Appends the code of each key, less `base`.
    fn get_all(&self, keys: &[[u64; W]], base: u32, codes: &mut Vec<u32>) {
        codes.extend(keys.iter().map(|key| self.get(key).wrapping_sub(base)));
    }

    /// Starts to load the codes of these keys.
    fn fetch(&self, _: &[[u64; W]]) {}
}

impl<const W: usize> Memo<W> for KeyMemo {
    #[inline]
    fn get(&self, key: &[u64; W]) -> u32 {
        self.get(key)
    }

    #[inline]
    fn set(&mut self, key: &[u64; W], code: u32) {
        self.set(key, code);
    }

    #[inline]
    fn make_room(&mut self, _: &[u64; W], budget: &Budget) -> Result<()> {
        self.make_room::<W>(budget)
    }

    #[inline]
    fn get_all(&self, keys: &[[u64; W]], base: u32, codes: &mut Vec<u32>) {
        self.get_all(keys, base, codes);
    }

    #[inline]
    fn fetch(&self, keys: &[[u64; W]]) {
        self.fetch(keys);
    }
}

/// The memo for nodes, whose numbers have no gaps.
#[derive(Default)]
pub struct NodeMemo(Vec<u32>);

impl Memo<1> for NodeMemo {
    fn get(&self, &[node]: &[u64; 1]) -> u32 {
        self.0.get(node as usize).copied().unwrap_or(0)
    }

    fn set(&mut self, &[node]: &[u64; 1], code: u32) {
        self.0[node as usize] = code;
    }

    fn make_room(&mut self, &[node]: &[u64; 1], _: &Budget) -> Result<()> {
        self.0.resize(self.0.len().max(node as usize + 1), 0);
        Ok(())
    }
}
