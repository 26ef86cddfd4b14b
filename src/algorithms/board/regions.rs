//! The regions of a board as the parts of a sum. The small ones are given values.

use std::array;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use smallvec::SmallVec;

use super::bands::Cuts;
use super::bits::Bits;
use super::memo::Memo;
use super::moves::each_option;
use super::path::Path;
use super::placements::placements;
use super::region::{Part, Piece, Region, Size, with_region};
use super::rules::Rules;
use super::split::split;
use super::value::ValueSearch;
use crate::algorithms::search::{Attempt, Halt};
use crate::algorithms::sums::{
    Appraisal, BitReader, BitWriter, Estimate, ONE, Parts, Signed, Stops, Value, Values, Visit,
};
use crate::base::{Budget, Fault, Map};
use crate::theory::{Form, Player};

/// At first, a region of up to so many cells is small.
const FIRST_SMALL: u32 = 4;
/// A value may take so many steps, or one for every 64 that the search has taken by then.
const STEPS_FOR_A_VALUE: u64 = 200_000;
/// The bound on small regions rises only while the search has taken so many steps for each of the values'.
const SEARCH_FOR_A_VALUE: u64 = 16;
const LEAST_STEPS_A_RISE: u64 = 2000;

/// What the threads of one search share.
pub struct Shared<const N: usize> {
    pub rules: Rules,
    /// In the store of the catalogue.
    pub forms: Memo<Form, N>,
    cuts: [Option<Cuts>; 2],
    /// The most cells of a small region. It rises as long as values take a small part of the time.
    small: AtomicU32,
}

impl<const N: usize> Shared<N> {
    pub fn new(rules: Rules) -> Shared<N> {
        let cuts = Player::BOTH.map(|player| Cuts::of(&rules, player));
        Shared { rules, forms: Memo::new(), cuts, small: FIRST_SMALL.into() }
    }
}

/// What one thread has found. None stands for a value that is out of reach.
#[derive(Clone, Default)]
pub struct Found<const N: usize> {
    pieces: Map<Piece<N>, Option<Value>>,
    /// By player: the place in `stops` of what a band guarantees. Few of those differ, so they stay in the cache.
    bands: [Map<Region<u64, N>, Option<u32>>; 2],
    stops: Vec<Stops>,
    places: Map<Stops, u32>,
    /// The steps of its search, those of them that went into values, and their count when the bound on small regions may
    /// rise again.
    steps: u64,
    steps_for_values: u64,
    next_rise: u64,
}

impl<const N: usize> Found<N> {
    /// Takes note of the steps of one expansion. The bound on small regions rises once the search has outrun their values.
    pub fn note_steps(&mut self, steps: u64, shared: &Shared<N>, budget: &Budget, may_raise: bool) {
        self.steps += steps;

        if may_raise
            && self.steps >= self.next_rise
            && self.steps > self.steps_for_values * SEARCH_FOR_A_VALUE
            && Values::may_grow(budget)
        {
            shared.small.fetch_add(1, Relaxed);
            self.next_rise = self.steps + self.steps / 2 + LEAST_STEPS_A_RISE;
        }
    }
}

pub struct Regions<'a, const N: usize> {
    pub shared: &'a Shared<N>,
    pub found: &'a mut Found<N>,
    pub budget: &'a Budget,
}

pub fn signed<const N: usize>(parts: &[Part<N>]) -> SmallVec<[Signed<Piece<N>>; 3]> {
    parts.iter().map(|part| (part.piece.clone(), part.negated)).collect()
}

impl<const N: usize> Parts for Regions<'_, N> {
    type Part = Piece<N>;

    fn budget(&self) -> &Budget {
        self.budget
    }

    #[inline]
    fn write(&self, piece: &Piece<N>, key: &mut BitWriter) {
        let (size, planes) = (piece.size(), self.shared.rules.symbols.len());
        key.number(size.rows() as u64 - 1);
        key.number(size.columns() as u64 - 1);
        with_region!(piece, region => region.planes[..planes].iter().for_each(|plane| {
            words_of(size).for_each(|(at, count)| key.bits(plane.word(at), count));
        }));
    }

    fn read(&self, key: &mut BitReader) -> Piece<N> {
        let [rows, columns] = [(); 2].map(|()| key.number() as usize + 1);
        let (size, planes) =
            (Size::new(rows, columns).expect("a region of this size was written"), self.shared.rules.symbols.len());
        match size.words() {
            1 => Piece::Single(read_region(size, planes, key)),
            2 => Piece::Double(read_region(size, planes, key)),
            _ => Piece::Wide(Box::new(read_region(size, planes, key))),
        }
    }

    fn each_option(&mut self, piece: &Piece<N>, player: Player, visit: Visit<Self>) -> Attempt<()> {
        each_option(&self.shared.rules, piece, player, self.budget, &mut |parts| visit(self, &signed(parts)))
    }

    #[inline]
    fn appraise(&mut self, piece: &Piece<N>, values: &mut Values) -> Attempt<Appraisal> {
        let cells = with_region!(piece, region => region.held().count());
        let value = match (cells <= self.shared.small.load(Relaxed)).then(|| self.found.pieces.get(piece)) {
            Some(Some(&known)) => known,
            Some(None) if values.is_ready(self.budget) => self.new_value(piece, values)?,
            _ => None,
        };
        if let Some(value) = value {
            return Ok(Appraisal::Value(value));
        }
        let rules = &self.shared.rules;
        let mut estimate = Estimate { ends: rules.ends, is_impartial: rules.impartial, ..Estimate::default() };
        for (player, cuts) in Player::BOTH.into_iter().zip(self.shared.cuts) {
            let Some(cuts) = cuts else { continue };
            let of_band = |band| self.of_band(band, player, values);
            estimate.guarantees[player as usize] =
                with_region!(piece, region => cuts.guarantee(rules, region, of_band))?;
        }
        let [left, right] = with_region!(piece, region => mobility(rules, region));
        estimate.advantage = (left - right) * ONE / 2;
        match estimate.guarantees {
            // Where guarantees decide, getting ahead shortens the search more than making the region smaller does.
            [Some(left), Some(right)] => estimate.advantage += (left.mean - right.mean) / 4,
            _ => estimate.size = cells as i32 + 2 * (left + right) as i32,
        }
        Ok(Appraisal::Estimate(estimate))
    }
}

impl<const N: usize> Regions<'_, N> {
    #[cold]
    fn new_value(&mut self, piece: &Piece<N>, values: &mut Values) -> Attempt<Option<Value>> {
        let (Shared { rules, forms: memo, .. }, budget) = (self.shared, self.budget);
        let (before, trial) = (budget.steps(), budget.begin_trial(STEPS_FOR_A_VALUE.max(self.found.steps / 64)));
        let value = values.with_catalogue(|catalogue| {
            let form = ValueSearch { rules, memo, forms: &mut catalogue.forms, budget, path: Path::default() }
                .region(piece)?;
            Ok(catalogue.value(form, budget)?)
        });
        self.found.steps_for_values += budget.steps() - before;
        budget.end_trial(trial)?;
        let value = match value {
            Err(Halt::Error(error)) if error.ends_the_run() && error.fault != Fault::Allowance => {
                return Err(error.into());
            }
            value => value.ok().flatten(),
        };
        Ok(*self.found.pieces.entry(piece.clone()).or_insert(value))
    }

    #[inline]
    fn of_band(&mut self, band: Region<u64, N>, player: Player, values: &mut Values) -> Attempt<Option<Stops>> {
        self.budget.spend(4)?;
        let place = match self.found.bands[player as usize].get(&band) {
            Some(&known) => known,
            None if Values::may_grow(self.budget) => self.new_band(band, player, values)?,
            None => None,
        };
        Ok(place.map(|place| self.found.stops[place as usize]))
    }

    #[cold]
    fn new_band(&mut self, band: Region<u64, N>, player: Player, values: &mut Values) -> Attempt<Option<u32>> {
        let (rules, mut parts, mut total) = (&self.shared.rules, SmallVec::new(), Some(Stops::default()));
        split(&band, &placements(rules, band.size), rules, &mut parts, self.budget)?;
        for part in parts {
            let known = self.found.pieces.get(&part.piece).copied();
            let value = known.map_or_else(|| self.new_value(&part.piece, values), Ok)?;
            let value = value.map(|value| value.negated_if(part.negated));
            total = total.zip(value).map(|(total, value)| total + values.stops(value, player));
        }
        let Found { bands, stops, places, .. } = &mut *self.found;
        let place =
            total.map(|total| *places.entry(total).or_insert_with(|| (stops.len() as u32, stops.push(total)).0));
        Ok(*bands[player as usize].entry(band).or_insert(place))
    }
}

/// Where each word of a plane starts, and its number of bits.
fn words_of(size: Size) -> impl Iterator<Item = (usize, u32)> {
    (0..size.words()).map(move |word| (64 * word, (size.cells() - 64 * word).min(64) as u32))
}

fn read_region<B: Bits, const N: usize>(size: Size, planes: usize, key: &mut BitReader) -> Region<B, N> {
    let mut region = Region { size, planes: array::from_fn(|_| B::default()) };
    for plane in &mut region.planes[..planes] {
        words_of(size).for_each(|(at, count)| plane.put(at, key.bits(count)));
    }
    region
}

/// How many moves Left has, and Right.
#[inline]
fn mobility<B: Bits, const N: usize>(rules: &Rules, region: &Region<B, N>) -> [i64; 2] {
    placements::<B>(rules, region.size).iter().fold([0; 2], |counts, own| {
        let count = i64::from(own.matching(&region.planes, region.size.columns()).count());
        Player::BOTH.map(|player| counts[player as usize] + if own.rule.is_for(player) { count } else { 0 })
    })
}
