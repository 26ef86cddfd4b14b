//! The vector search: one plain loop, compiled for each instruction set and chosen at run time.

#![allow(unsafe_code)]

use std::ops::BitXor;

/// An unsigned integer that holds a Grundy value.
pub trait Cell: Copy + Default + Eq + BitXor<Output = Self> + Into<u32> {
    /// The value must fit.
    fn narrow(value: u32) -> Self;
}

macro_rules! cells {
    ($($cell:ty),*) => {$(
        impl Cell for $cell {
            fn narrow(value: u32) -> $cell {
                value as $cell
            }
        }
    )*};
}
cells!(u8, u16, u32);

/// An instruction set that this processor has. The field is private so that no other can be named.
#[derive(Clone, Copy, Debug)]
pub struct Kernel(Instructions);

#[derive(Clone, Copy, Debug)]
enum Instructions {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    Portable,
}

impl Kernel {
    /// The fastest comes first.
    pub fn available() -> impl Iterator<Item = Kernel> {
        let all = [
            #[cfg(target_arch = "x86_64")]
            is_x86_feature_detected!("avx512bw").then_some(Instructions::Avx512),
            #[cfg(target_arch = "x86_64")]
            is_x86_feature_detected!("avx2").then_some(Instructions::Avx2),
            Some(Instructions::Portable),
        ];
        all.into_iter().flatten().map(Kernel)
    }

    pub fn best() -> Kernel {
        Kernel::available().next().unwrap_or(Kernel(Instructions::Portable))
    }

    /// If `left[i] ^ right[i] == target` for some i, the start of the first block that has one. The sides must be
    /// equally long.
    #[inline]
    pub fn seek<T: Cell>(self, left: &[T], right: &[T], target: T) -> Option<usize> {
        match self.0 {
            // SAFETY: only `available` makes this variant, after it has detected AVX-512BW.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => unsafe { seek_avx512(left, right, target) },
            // SAFETY: only `available` makes this variant, after it has detected AVX2.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => unsafe { seek_avx2(left, right, target) },
            Instructions::Portable => seek(left, right, target),
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512bw")]
fn seek_avx512<T: Cell>(left: &[T], right: &[T], target: T) -> Option<usize> {
    seek(left, right, target)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn seek_avx2<T: Cell>(left: &[T], right: &[T], target: T) -> Option<usize> {
    seek(left, right, target)
}

/// There is no branch within a block, so the compiler turns it into vector compares.
#[inline(always)]
fn seek<T: Cell>(left: &[T], right: &[T], target: T) -> Option<usize> {
    const BLOCK: usize = 128;
    let ((lefts, left_end), (rights, right_end)) = (left.as_chunks::<BLOCK>(), right.as_chunks::<BLOCK>());
    for (block, (left, right)) in lefts.iter().zip(rights).enumerate() {
        if has(left, right, target) {
            return Some(block * BLOCK);
        }
    }
    has(left_end, right_end, target).then_some(lefts.len() * BLOCK)
}

#[inline(always)]
fn has<T: Cell>(left: &[T], right: &[T], target: T) -> bool {
    let mut found = false;
    for (&a, &b) in left.iter().zip(right) {
        found |= a ^ b == target;
    }
    found
}
