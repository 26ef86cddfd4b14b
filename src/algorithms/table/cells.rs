//! A table's storage, in the narrowest integers that hold its codes.

use crate::base::{Budget, Result};
use crate::jit::Codes;
pub use crate::jit::FIRST_VALUE;

/// The code of a cell that is no position.
pub const ABSENT: u32 = 0;
/// The code of a cell whose value the table could not find.
pub const UNKNOWN: u32 = 1;

pub enum Storage {
    Bytes(Vec<u8>),
    Halves(Vec<u16>),
    Words(Vec<u32>),
}

macro_rules! with_codes {
    ($codes:expr, $name:ident => $work:expr) => {
        match $codes {
            Storage::Bytes($name) => $work,
            Storage::Halves($name) => $work,
            Storage::Words($name) => $work,
        }
    };
}

pub struct Cells {
    codes: Storage,
    largest: u32,
}

impl Default for Cells {
    fn default() -> Cells {
        Cells { codes: Storage::Bytes(vec![]), largest: 0 }
    }
}

impl Cells {
    #[inline]
    pub fn len(&self) -> usize {
        with_codes!(&self.codes, codes => codes.len())
    }

    pub fn bytes(&self) -> usize {
        with_codes!(&self.codes, codes => size_of_val(&codes[..]))
    }

    #[inline]
    pub fn codes(&self) -> Codes<'_> {
        match &self.codes {
            Storage::Bytes(codes) => Codes::Bytes(codes),
            Storage::Halves(codes) => Codes::Halves(codes),
            Storage::Words(codes) => Codes::Words(codes),
        }
    }

    pub fn storage(&mut self) -> &mut Storage {
        &mut self.codes
    }

    /// The largest code for which room has been made.
    #[inline]
    pub fn largest(&self) -> u32 {
        self.largest
    }

    #[inline]
    pub fn get(&self, index: usize) -> u32 {
        match &self.codes {
            Storage::Bytes(codes) => codes[index].into(),
            Storage::Halves(codes) => codes[index].into(),
            Storage::Words(codes) => codes[index],
        }
    }

    #[inline]
    pub fn set(&mut self, index: usize, code: u32) {
        with_codes!(&mut self.codes, codes => codes[index] = code as _);
    }

    /// New cells are absent.
    pub fn resize(&mut self, length: usize) {
        with_codes!(&mut self.codes, codes => codes.resize(length, 0));
    }

    /// For each flag that is 1, sets the stamp of the code of that cell, counted from `start`. Others set that of
    /// an absent cell, so that there is no branch to mispredict.
    pub fn stamp(&self, start: usize, flags: &[u8], stamps: &mut [u8]) {
        with_codes!(&self.codes, codes => {
            let ((blocks, last_flags), codes) = (flags.as_chunks::<8>(), &codes[start..start + flags.len()]);
            let (neighbours, last_codes) = codes.as_chunks::<8>();
            for (&flags, codes) in blocks.iter().zip(neighbours).filter(|(flags, _)| **flags != [0; 8]) {
                (0..8).for_each(|lane| stamps[codes[lane] as usize * usize::from(flags[lane])] = 1);
            }
            last_flags.iter().zip(last_codes).for_each(|(&flag, &code)| stamps[code as usize * usize::from(flag)] = 1);
        });
    }

    pub fn make_room_for(&mut self, code: u32, budget: &Budget) -> Result<()> {
        self.largest = code;
        self.widen_for(code, budget)
    }

    pub fn widen_for(&mut self, code: u32, budget: &Budget) -> Result<()> {
        // Codes grow by little more than a doubling, so one step wider is enough.
        match &self.codes {
            Storage::Bytes(codes) if code > u8::MAX.into() => {
                budget.reserve::<u16>(codes.len())?;
                self.codes = Storage::Halves(codes.iter().map(|&code| code.into()).collect());
            }
            Storage::Halves(codes) if code > u16::MAX.into() => {
                budget.reserve::<u32>(codes.len())?;
                self.codes = Storage::Words(codes.iter().map(|&code| code.into()).collect());
            }
            _ => {}
        }
        Ok(())
    }
}
