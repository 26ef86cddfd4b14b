//! The regions that are solved, and those that are being solved.

use hashbrown::HashTable;

use super::Solved;
use super::bits::Bits;
use super::region::{Piece, Region, Size};
use super::wide::Wide;
use crate::base::{Budget, Error, Result, Set, hash_of};

/// Why a search gave no answer.
pub enum Halt {
    /// The board needs another engine.
    Unsuitable,
    Failed(Error),
}

impl Halt {
    pub fn settle<T>(solved: Solved<T>) -> Result<Option<T>> {
        match solved {
            Ok(answer) => Ok(Some(answer)),
            Err(Halt::Unsuitable) => Ok(None),
            Err(Halt::Failed(error)) => Err(error),
        }
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Failed(error)
    }
}

/// A region's fields lie beside the value so that it fills their padding: one narrow plane makes 16 bytes in all.
struct Entry<B, V, const N: usize> {
    planes: [B; N],
    size: Size,
    value: V,
}

impl<B: Bits, V, const N: usize> Entry<B, V, N> {
    /// Plane by plane, since `==` on arrays calls `memcmp`.
    #[inline]
    fn holds(&self, size: Size, planes: &[B; N]) -> bool {
        self.size == size && self.planes.iter().zip(planes).all(|(own, other)| own == other)
    }
}

struct Table<B, V, const N: usize>(HashTable<Entry<B, V, N>>);

impl<B: Bits, V: Copy, const N: usize> Table<B, V, N> {
    #[inline]
    fn hash(size: Size, planes: &[B; N]) -> u64 {
        hash_of(&(size, planes))
    }

    #[inline]
    fn get(&self, Region { size, planes }: &Region<B, N>) -> Option<V> {
        let found = self.0.find(Self::hash(*size, planes), |entry| entry.holds(*size, planes));
        found.map(|entry| entry.value)
    }

    fn set(&mut self, Region { size, planes }: &Region<B, N>, value: V, budget: &Budget) -> Result<()> {
        let hash = Self::hash(*size, planes);
        if let Some(entry) = self.0.find_mut(hash, |entry| entry.holds(*size, planes)) {
            entry.value = value;
            return Ok(());
        }
        budget.count(1);
        if self.0.len() == self.0.capacity() {
            budget.reserve::<u8>(2 * self.0.allocation_size())?;
        }
        let entry = Entry { planes: planes.clone(), size: *size, value };
        self.0.insert_unique(hash, entry, |entry| Self::hash(entry.size, &entry.planes));
        Ok(())
    }
}

pub struct Memo<V, const N: usize> {
    single: Table<u64, V, N>,
    double: Table<u128, V, N>,
    wide: Table<Wide, V, N>,
    /// The regions on the search's path.
    open: Set<Piece<N>>,
}

impl<V: Copy, const N: usize> Memo<V, N> {
    pub fn new() -> Self {
        Memo {
            single: Table(HashTable::new()),
            double: Table(HashTable::new()),
            wide: Table(HashTable::new()),
            open: Set::default(),
        }
    }

    #[inline]
    pub fn get(&self, piece: &Piece<N>) -> Option<V> {
        match piece {
            Piece::Single(region) => self.single.get(region),
            Piece::Double(region) => self.double.get(region),
            Piece::Wide(region) => self.wide.get(region),
        }
    }

    /// Starts work on a region. If that has started already, play can go on for ever.
    pub fn open(&mut self, piece: &Piece<N>) -> Solved<()> {
        if self.open.insert(piece.clone()) { Ok(()) } else { Err(Halt::Unsuitable) }
    }

    /// Ends the work on a region, whether or not a value was found.
    pub fn close(&mut self, piece: &Piece<N>) {
        self.open.remove(piece);
    }

    pub fn set(&mut self, piece: &Piece<N>, value: V, budget: &Budget) -> Result<()> {
        match piece {
            Piece::Single(region) => self.single.set(region, value, budget),
            Piece::Double(region) => self.double.set(region, value, budget),
            Piece::Wide(region) => self.wide.set(region, value, budget),
        }
    }

    pub fn len(&self) -> usize {
        self.single.0.len() + self.double.0.len() + self.wide.0.len()
    }

    pub fn bytes(&self) -> usize {
        let wide_words: usize = self.wide.0.iter().map(|entry| N * entry.size.words()).sum();
        let tables = self.single.0.allocation_size() + self.double.0.allocation_size() + self.wide.0.allocation_size();
        tables + wide_words * size_of::<u64>()
    }
}
