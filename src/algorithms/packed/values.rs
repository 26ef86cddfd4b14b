//! Values every position below a key, depth first.

use smallvec::SmallVec;

use super::memo::KeyMemo;
use super::options::{CYCLE, FLAGS, KeyMoves, MAX_DEPTH, Options, SPLITS, TOO_DEEP};
use crate::algorithms::search::{Attempt, Halt};
use crate::base::Budget;
use crate::ir::{Ending, Player};
use crate::shape::packing::{FINISHED, MORE_PARTS};
use crate::theory::{Convention, Form, Forms};

/// In the memo: 0 is unseen, then this, and the values follow.
const OPEN: u32 = 1;
const FIRST_VALUE: u32 = 2;
/// What is left of those two, and of no value, when `FIRST_VALUE` is taken off.
const UNKNOWN: u32 = 0u32.wrapping_sub(FIRST_VALUE);

/// A value that follows from the values of a position's options.
pub trait Measure<M> {
    const IS_PARTIZAN: bool = false;

    /// Whether sums can be added up. Then a declared loss is just a position without moves.
    fn adds(&self) -> bool;
    fn add(&mut self, moves: &mut M, a: u32, b: u32) -> Attempt<u32>;
    fn combine(&mut self, moves: &mut M, left: &[u32], right: &[u32]) -> Attempt<u32>;
}

/// The Grundy value under this convention, with room to mark values in.
pub struct Mex(pub Convention, pub Vec<bool>);

impl<M> Measure<M> for Mex {
    fn adds(&self) -> bool {
        self.0 == Convention::Normal
    }

    fn add(&mut self, _: &mut M, a: u32, b: u32) -> Attempt<u32> {
        Ok(a ^ b)
    }

    #[inline]
    fn combine(&mut self, _: &mut M, values: &[u32], _: &[u32]) -> Attempt<u32> {
        let Mex(convention, seen) = self;
        let small = values.iter().fold(0u64, |small, &value| small | 1 << value.min(63)).trailing_ones();
        if small < 63 {
            return Ok(if values.is_empty() { (*convention == Convention::Misere).into() } else { small });
        }
        seen.clear();
        seen.resize(values.len() + 2, false);
        values.iter().for_each(|&value| seen[(value as usize).min(values.len() + 1)] = true);
        Ok(seen.iter().take_while(|&&is_seen| is_seen).count() as u32)
    }
}

/// Steinhaus's, under normal play.
pub struct Remoteness;

impl<M> Measure<M> for Remoteness {
    fn adds(&self) -> bool {
        false
    }

    fn add(&mut self, _: &mut M, _: u32, _: u32) -> Attempt<u32> {
        Err(SPLITS)
    }

    #[inline]
    fn combine(&mut self, _: &mut M, values: &[u32], _: &[u32]) -> Attempt<u32> {
        // The least even number is the best, and else the greatest odd one. Complementing the odd ones puts them in that order.
        let rank = |moves: u32| moves ^ (moves & 1).wrapping_neg();
        Ok(values.iter().map(|&moves| rank(moves)).min().map_or(0, |best| best.min(!best) + 1))
    }
}

/// The canonical form, by its number in the store that the function finds.
pub struct Forming<M>(pub fn(&mut M) -> (&mut Forms, &Budget));

impl<M> Measure<M> for Forming<M> {
    const IS_PARTIZAN: bool = true;

    fn adds(&self) -> bool {
        true
    }

    fn add(&mut self, moves: &mut M, a: u32, b: u32) -> Attempt<u32> {
        let (forms, budget) = self.0(moves);
        Ok(forms.add(Form::numbered(a), Form::numbered(b), budget)?.number())
    }

    fn combine(&mut self, moves: &mut M, left: &[u32], right: &[u32]) -> Attempt<u32> {
        let side = |numbers: &[u32]| SmallVec::<[Form; 16]>::from_iter(numbers.iter().copied().map(Form::numbered));
        let ((forms, budget), left, right) = (self.0(moves), side(left), side(right));
        Ok(forms.build(&left, &right, budget)?.number())
    }
}

struct Visit<const W: usize> {
    key: [u64; W],
    /// Left's options start here on the stack, and Right's here.
    starts: [usize; 2],
    /// Those before this one have their values.
    next: usize,
    has_sums: bool,
}

#[derive(Clone, Copy)]
pub struct Allowance {
    /// A search halts once it has met so many new ones.
    pub positions: usize,
    /// If so, it leaves a very long path to retrograde analysis.
    pub may_not_end: bool,
}

pub fn evaluate<const W: usize, M: KeyMoves, V: Measure<M>>(
    moves: &mut M,
    memo: &mut KeyMemo,
    measure: V,
    root: [u64; W],
    allowed: Allowance,
) -> Attempt<u32> {
    if let Some(known) = memo.get(&root).checked_sub(FIRST_VALUE) {
        return Ok(known);
    }
    let mut path = vec![];
    let result = descend(moves, memo, measure, root, allowed, &mut path);
    // Only finished work stays in the memo.
    path.iter().for_each(|visit| memo.set(&visit.key, 0));
    result
}

fn descend<const W: usize, M: KeyMoves, V: Measure<M>>(
    moves: &mut M,
    memo: &mut KeyMemo,
    mut measure: V,
    root: [u64; W],
    mut allowed: Allowance,
    path: &mut Vec<Visit<W>>,
) -> Attempt<u32> {
    let (mut options, mut values, mut wanted) = (Options::default(), Vec::<u32>::new(), root);
    let finished = measure.combine(moves, &[], &[])?;
    while memo.get(&root) < FIRST_VALUE {
        if allowed.may_not_end && path.len() == MAX_DEPTH {
            return Err(TOO_DEEP);
        }
        allowed.positions = allowed.positions.checked_sub(1).ok_or(Halt::Spent)?;
        memo.make_room::<W>(moves.budget())?;
        let start = options.length / W;
        let mut starts = [start; 2];
        for player in Player::BOTH.into_iter().take(1 + usize::from(V::IS_PARTIZAN)) {
            match moves.push_options(&wanted, player, &mut options)? {
                Some(ending) if ending != Ending::Lose || !measure.adds() => {
                    return Err(Halt::Declined("as the rules declare an ending"));
                }
                _ if player == Player::Left => starts[1] = options.length / W,
                _ => {}
            }
        }
        let keys = &mut options.keys::<W>()[start..];
        let has_sums = keys.iter().fold(0, |flags, key| flags | key[0]) & FLAGS != 0;
        memo.fetch(keys);
        moves.budget().spend(4 + keys.len())?;
        values.truncate(start);
        if has_sums {
            values.resize(start + keys.len(), UNKNOWN);
        } else {
            memo.get_all(keys, FIRST_VALUE, &mut values);
        }
        let is_ready = values[start..].iter().fold(true, |all, &value| all & (value < UNKNOWN));
        // Keys mostly fall along play, so the path stays shorter if the least comes first.
        if !is_ready && !has_sums && !V::IS_PARTIZAN && keys.first() > keys.last() {
            keys.reverse();
            values[start..].reverse();
        }
        memo.set(&wanted, OPEN);
        path.push(Visit { key: wanted, starts, next: if is_ready { values.len() } else { start }, has_sums });
        while let Some(visit) = path.last_mut() {
            let keys = options.keys::<W>();
            values.truncate(keys.len());
            let is_missing = |(key, value): (&[u64; W], &mut u32)| {
                if *value >= UNKNOWN {
                    wanted = *key;
                    wanted[0] &= !FLAGS;
                    *value =
                        if key[0] & FINISHED != 0 { finished } else { memo.get(&wanted).wrapping_sub(FIRST_VALUE) };
                }
                *value >= UNKNOWN
            };
            if let Some(place) = keys[visit.next..].iter().zip(&mut values[visit.next..]).position(is_missing) {
                visit.next += place;
                if memo.get(&wanted) == OPEN { return Err(CYCLE) } else { break }
            }
            let [start, middle] = visit.starts;
            let (left, right) = values[start..].split_at_mut(middle - start);
            let mut lengths = [left.len(), right.len()];
            if visit.has_sums {
                lengths = [
                    add_up(moves, &mut measure, &keys[start..], left)?,
                    add_up(moves, &mut measure, &keys[middle..], right)?,
                ];
            }
            let value = measure.combine(moves, &left[..lengths[0]], &right[..lengths[1]])?;
            memo.set(&visit.key, value + FIRST_VALUE);
            moves.budget().count(1);
            options.length = start * W;
            path.pop();
        }
    }
    Ok(memo.get(&root) - FIRST_VALUE)
}

/// Replaces the values of the parts by those of the options, and gives their number.
fn add_up<const W: usize, M, V: Measure<M>>(
    moves: &mut M,
    measure: &mut V,
    keys: &[[u64; W]],
    values: &mut [u32],
) -> Attempt<usize> {
    let (mut count, mut before) = (0, None);
    for index in 0..values.len() {
        let sum = match before.take() {
            Some(_) if !measure.adds() => return Err(SPLITS),
            Some(before) => measure.add(moves, before, values[index])?,
            None => values[index],
        };
        if keys[index][0] & MORE_PARTS != 0 {
            before = Some(sum);
        } else {
            (values[count], count) = (sum, count + 1);
        }
    }
    Ok(count)
}
