//! Which values the splits of a size into two heaps have, without looking at most of the splits.
//!
//! The first splits, and those with a rare piece, are marked one by one. That finds most values. Each one that the
//! mex still asks about is ruled out by the sparse space, or sought among the other splits with vector compares.

use std::ops::Range;

use super::kernel::{Cell, Kernel};
use super::marking::{mark_each, mark_pairs};
use super::mirror::Mirror;
use super::sparse::Sparse;
use crate::base::{Budget, Result};
use crate::shape::Take;

/// Takes whose amounts lie within this span share what is learnt about a size.
const SHARED_SPAN: usize = 32;
/// So many splits are marked for each possible value. Beyond that, seeking the few that are left is cheaper.
const MARKS_A_VALUE: usize = 2;
/// About so many bytes of each side are compared in a step. One figure serves all processors, so that steps do not vary.
const BYTES_A_STEP: usize = 48;
/// The first length at which a sparse space is looked for.
const FIRST_CHOICE: usize = 256;

/// What is known about the splits of one size.
#[derive(Clone, Default)]
struct Cut {
    size: usize,
    /// The smaller pieces that are not yet marked.
    unmarked: Range<usize>,
    /// A flag a value. No split has a value beyond its end.
    present: Vec<bool>,
    /// The values that were sought in vain.
    absent: Vec<u32>,
}

/// A take that leaves two heaps, and the ring of cuts that it shares.
struct Split {
    take: Take,
    ring_start: usize,
    /// A power of two.
    ring_length: usize,
}

pub struct Pairs<T> {
    splits: Vec<Split>,
    cuts: Vec<Cut>,
    /// The cuts that the current heap can reach.
    open: Vec<usize>,
    mirror: Mirror<T>,
    sparse: Option<Sparse>,
    next_choice: usize,
    kernel: Kernel,
}

impl<T: Cell> Pairs<T> {
    pub fn new(takes: &[Take], kernel: Kernel) -> Pairs<T> {
        let mut takes: Vec<&Take> = takes.iter().filter(|take| take.heaps == 2).collect();
        let band = |take: &Take| (take.unequal, take.amount / SHARED_SPAN);
        takes.sort_by_key(|take| (take.unequal, take.amount));
        let (mut splits, mut cuts) = (vec![], vec![]);
        for band in takes.chunk_by(|a, b| band(a) == band(b)) {
            let ring_length = (band[band.len() - 1].amount - band[0].amount + 1).next_power_of_two();
            splits.extend(band.iter().map(|&take| Split { take: take.clone(), ring_start: cuts.len(), ring_length }));
            cuts.resize(cuts.len() + ring_length, Cut::default());
        }
        Pairs { splits, cuts, open: vec![], mirror: Mirror::default(), sparse: None, next_choice: FIRST_CHOICE, kernel }
    }

    pub fn is_sparse(&self) -> bool {
        self.sparse.is_some()
    }

    pub fn bytes(&self) -> usize {
        let cuts: usize = self.cuts.iter().map(|cut| cut.present.len()).sum();
        cuts + self.mirror.bytes() + self.sparse.as_ref().map_or(0, Sparse::bytes)
    }

    /// Turns to the heap after `values`, and flags values that its splits have, though maybe not all. There is a flag
    /// for every number below some power of two that is above all values.
    pub fn open(&mut self, values: &[u32], reached: &mut [bool], budget: &Budget) -> Result<()> {
        let (heap, width) = (values.len(), reached.len());
        self.mirror.catch_up(values);
        if heap >= self.next_choice {
            self.choose_space(values, width);
        }
        if let Some(sparse) = &mut self.sparse {
            sparse.catch_up(values);
        }
        self.open.clear();
        for Split { take, ring_start, ring_length } in &self.splits {
            if take.sizes.contains(&heap) {
                let size = heap - take.amount;
                let index = ring_start + (size & (ring_length - 1));
                let cut = &mut self.cuts[index];
                if cut.size != size {
                    budget.spend(cut.begin(size, take.unequal, width, &self.mirror, self.sparse.as_ref()))?;
                }
                reached.iter_mut().zip(&cut.present).for_each(|(reached, present)| *reached |= present);
                self.open.push(index);
            }
        }
        Ok(())
    }

    fn choose_space(&mut self, values: &[u32], width: usize) {
        self.next_choice = values.len() + values.len() / 2;
        let mut parities = self.splits.iter().map(|split| split.take.amount % 2);
        let shift = parities.next().filter(|&first| parities.all(|parity| parity == first));
        let can_list = u32::try_from(self.next_choice).is_ok();
        // With many values there are many searches to spare, which pays for a longer list.
        let most = values.len() / if width > 512 { 4 } else { 16 };
        self.sparse = Sparse::choose(values, width, shift, most).filter(|_| can_list);
        // Their marks cover the rare heaps of the old mask.
        self.cuts.fill(Cut::default());
    }

    /// Whether a split of the current heap has this value, which `open` did not flag.
    #[inline]
    pub fn reaches(&mut self, value: u32, budget: &Budget) -> Result<bool> {
        for &index in &self.open {
            let cut = &mut self.cuts[index];
            if value as usize >= cut.present.len()
                || self.sparse.as_ref().is_some_and(|sparse| sparse.is_odd(value, cut.size))
                || cut.absent.contains(&value)
            {
                continue;
            }
            let (left, right) = self.mirror.sides(cut.size, cut.unmarked.clone());
            let found = self.kernel.seek(left, right, T::narrow(value));
            budget.spend(12 + found.unwrap_or(left.len()) * size_of::<T>() / BYTES_A_STEP)?;
            if found.is_some() {
                cut.present[value as usize] = true;
                return Ok(true);
            }
            cut.absent.push(value);
        }
        Ok(false)
    }
}

impl Cut {
    /// Marks the first splits of `size` and all those with a rare piece. Returns the steps that it took.
    fn begin<T: Cell>(
        &mut self,
        size: usize,
        unequal: bool,
        width: usize,
        mirror: &Mirror<T>,
        sparse: Option<&Sparse>,
    ) -> usize {
        let count = (size - usize::from(unequal)) / 2;
        let first = count.min(width * MARKS_A_VALUE);
        (self.size, self.unmarked) = (size, first + 1..count + 1);
        self.absent.clear();
        self.present.clear();
        self.present.resize(width, false);
        let (present, (left, right)) = (&mut self.present[..width], mirror.sides(size, 1..first + 1));
        mark_pairs(present, [left, right], |a, b| (a ^ b).into());
        let (rare, earlier) = (sparse.map_or(&[][..], |sparse| sparse.rare_below(size)), &mirror.forward[..size]);
        // An unequal split leaves out the heap of half the size.
        let find = |heap: usize| rare.binary_search_by_key(&heap, |rare| rare.0 as usize).ok();
        let half = if unequal && size.is_multiple_of(2) { find(size / 2) } else { None };
        for part in half.map_or([rare, &[]], |half| [&rare[..half], &rare[half + 1..]]) {
            mark_each(present, part, |(heap, value)| value ^ earlier[size - heap as usize].into());
        }
        16 + (first + rare.len()) * 3 / 4
    }
}
