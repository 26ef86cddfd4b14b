//! Recognises subtraction and take-and-break games, however their rules are spelled.

use std::ops::RangeInclusive;

use super::linear::{Fact, Linear, facts};
use super::rules::{Move, Rules};
use super::term::{Step, Term, Var};

/// With larger amounts a period is too far off, and a search is the better engine.
const MAX_AMOUNT: i64 = 1 << 20;
const HEAP: Var = 0;
/// The pieces of a split are variables from here on.
const PIECES: Var = Var::MAX / 2;

/// In both kinds, the empty heap has no move.
#[derive(Clone)]
pub enum HeapRules {
    Takes(Vec<Take>),
    /// Take any positive amount but these, which ascend.
    AllBut(Vec<usize>),
}

/// Take `amount` counters from a heap, and leave the rest as `heaps` heaps, none of them empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Take {
    pub amount: usize,
    pub heaps: usize,
    /// The two heaps must differ.
    pub unequal: bool,
    /// The heaps that allow it. It ends at `usize::MAX` if there is no largest.
    pub sizes: RangeInclusive<usize>,
}

impl Take {
    /// The amount, if the two say that every heap which holds it may lose it.
    pub fn subtraction(pair: &[Take]) -> Option<usize> {
        let amount = pair[0].amount;
        let take = |heaps, sizes| Take { amount, heaps, unequal: false, sizes };
        (pair == [take(0, amount..=amount), take(1, amount + 1..=usize::MAX)]).then_some(amount)
    }
}

impl HeapRules {
    /// The amounts in ascending order, if each can be taken from every heap that holds it, and nothing else can be done.
    pub fn subtraction_set(&self) -> Option<Vec<usize>> {
        let HeapRules::Takes(takes) = self else { return None };
        takes.chunks(2).map(Take::subtraction).collect()
    }
}

pub fn heap_rules(rules: &Rules) -> Option<HeapRules> {
    let moves = rules.all_moves().ok()?;
    if rules.arity != 1
        || rules.vars[HEAP].low < 0
        || rules.has_constraints()
        || moves.iter().any(|one| rules.can_fail(one))
    {
        return None;
    }
    let mut takes = vec![];
    for one in &moves {
        let loops: Vec<Var> = one.steps.iter().filter_map(Step::loop_variable).collect();
        let parts = one.parts.iter().map(|part| Linear::of(&part[0])).collect::<Option<Vec<_>>>()?;
        let parts: Vec<Linear> = parts.into_iter().filter(|part| part.as_constant() != Some(0)).collect();
        match (&parts[..], &loops[..]) {
            ([], []) => whole_heaps(one, &mut takes)?,
            ([rest], [var]) => match varying_amount(one, rest, *var)? {
                HeapRules::Takes(more) => takes.extend(more),
                all_but => return (moves.len() == 1).then_some(all_but),
            },
            _ if parts.len() == loops.len() + 1 && parts.len() <= 3 => fixed_amount(one, &parts, &loops, &mut takes)?,
            _ => return None,
        }
    }
    takes.sort_by_key(|take| (take.amount, take.heaps, take.unequal));
    takes.dedup();
    Some(HeapRules::Takes(takes))
}

/// Bounds on one integer.
#[derive(Clone, Copy)]
struct Bounds(i64, i64);

impl Bounds {
    const NONE: Bounds = Bounds(i64::MIN, i64::MAX);

    /// Adds the fact `factor·x + constant ≥ 0`, where the factor is not 0.
    fn meet(&mut self, factor: i64, constant: i64) -> Option<()> {
        let limit = constant.div_euclid(factor.checked_abs()?);
        (limit.unsigned_abs() <= MAX_AMOUNT as u64).then_some(())?;
        if factor > 0 {
            self.0 = self.0.max(-limit)
        } else {
            self.1 = self.1.min(limit)
        }
        Some(())
    }
}

fn push(takes: &mut Vec<Take>, amount: i64, heaps: usize, unequal: bool, sizes: Bounds) -> Option<()> {
    let least = sizes.0.max(amount + heaps as i64);
    let most = if heaps == 0 { sizes.1.min(amount) } else { sizes.1 };
    if least <= most {
        // Anything else would let play go on for ever.
        ((1..=MAX_AMOUNT).contains(&amount) || (amount == 0 && heaps > 1)).then_some(())?;
        let most = if most == i64::MAX { usize::MAX } else { most as usize };
        takes.push(Take { amount: amount as usize, heaps, unequal, sizes: least as usize..=most });
    }
    Some(())
}

/// `move [] if n == 2`.
fn whole_heaps(one: &Move, takes: &mut Vec<Take>) -> Option<()> {
    let mut sizes = Bounds(0, i64::MAX);
    for (form, fact) in facts(&one.steps)? {
        let factor = form.over(&[HEAP])?[0];
        (matches!(fact, Fact::AtLeastZero) && factor != 0).then_some(())?;
        sizes.meet(factor, form.constant)?;
    }
    (sizes.1 <= MAX_AMOUNT).then_some(())?;
    (sizes.0..=sizes.1).try_for_each(|size| push(takes, size, 0, false, sizes))
}

/// `move n - t for t in 1..n if t not in S`: the facts are restated in the heap and the amount.
fn varying_amount(one: &Move, rest: &Linear, var: Var) -> Option<HeapRules> {
    const AMOUNT: Var = PIECES;
    let sign = Some(rest.coefficient(var)).filter(|sign| sign.unsigned_abs() == 1)?;
    let others = rest.replacing(&Term::Var(var), &Linear::default())?;
    let turn = Linear::var(HEAP).plus(-1, &Linear::var(AMOUNT))?.plus(-1, &others)?.times(sign)?;
    let (mut amounts, mut sizes, mut left) = (Bounds::NONE, Bounds(0, i64::MAX), Bounds::NONE);
    let (mut only, mut never) = (vec![], vec![]);
    for (form, fact) in facts(&one.steps)? {
        let form = form.replacing(&Term::Var(var), &turn)?;
        match (fact, &form.over(&[HEAP, AMOUNT])?[..], form.constant) {
            (Fact::AtLeastZero, [0, 0], 0..) => {}
            (_, [0, 0], _) => return None,
            (Fact::AtLeastZero, [0, factor], constant) => amounts.meet(*factor, constant)?,
            (Fact::AtLeastZero, [factor, 0], constant) => sizes.meet(*factor, constant)?,
            (Fact::AtLeastZero, [factor @ (1..), other], constant) if -factor == *other => {
                left.meet(*factor, constant)?
            }
            (Fact::Among(items), [0, 1], 0) => only.push(items),
            (Fact::Outside(items), [0, 1], 0) => never.extend_from_slice(&items),
            (Fact::NonZero, [0, 1], constant) => never.push(constant.checked_neg()?),
            _ => return None,
        }
    }
    (!one.is_built || left.0 >= 0).then_some(())?;
    never.sort_unstable();
    let candidates: Vec<i64> = match only.first() {
        Some(items) => items.to_vec(),
        None if amounts.0 < 1 => return None,
        None if amounts.1 <= MAX_AMOUNT => (amounts.0..=amounts.1).collect(),
        None => {
            let mut never: Vec<i64> =
                (1..amounts.0).chain(never.into_iter().filter(|&amount| amount >= amounts.0)).collect();
            never.dedup();
            let is_uniform = left.0 <= 0 && sizes.0 <= 1 && sizes.1 == i64::MAX && never.last() <= Some(&MAX_AMOUNT);
            return is_uniform.then(|| HeapRules::AllBut(never.into_iter().map(|amount| amount as usize).collect()));
        }
    };
    let mut takes = vec![];
    for amount in candidates {
        let is_allowed = (amounts.0..=amounts.1).contains(&amount) && never.binary_search(&amount).is_err();
        if is_allowed && only.iter().skip(1).all(|items| items.contains(&amount)) {
            (1..=MAX_AMOUNT).contains(&amount).then_some(())?;
            let sizes = Bounds(sizes.0.max(amount + left.0.max(0)), sizes.1);
            (0..=1).try_for_each(|heaps| push(&mut takes, amount, heaps, false, sizes))?;
        }
    }
    Some(HeapRules::Takes(takes))
}

/// `move (a, n - 2 - a) for a in 0..n - 2`: the facts are restated in the pieces.
fn fixed_amount(one: &Move, parts: &[Linear], loops: &[Var], takes: &mut Vec<Take>) -> Option<()> {
    let pieces: Vec<Var> = (PIECES..).take(parts.len()).collect();
    let amount = parts.iter().try_fold(Linear::var(HEAP), |rest, part| rest.plus(-1, part))?.as_constant()?;
    (0..=MAX_AMOUNT).contains(&amount).then_some(())?;
    let heap = pieces.iter().try_fold(Linear::constant(amount), |sum, &piece| sum.plus(1, &Linear::var(piece)))?;
    let mut meanings = vec![(HEAP, heap)];
    for &var in loops {
        let piece = parts.iter().position(|part| part.over(&[var]) == Some(vec![1]))?;
        meanings.push((var, Linear::var(pieces[piece]).shifted(parts[piece].constant.checked_neg()?)?));
    }
    let (mut least, mut sizes) = (vec![Bounds::NONE; parts.len()], Bounds(0, i64::MAX));
    let (mut ordered, mut unequal) = (vec![], false);
    for (form, fact) in facts(&one.steps)? {
        let form = meanings.iter().try_fold(form, |form, (var, meaning)| form.replacing(&Term::Var(*var), meaning))?;
        let factors = form.over(&pieces)?;
        let used: Vec<(usize, i64)> = factors.iter().copied().enumerate().filter(|(_, factor)| *factor != 0).collect();
        match (fact, &used[..], form.constant) {
            (Fact::AtLeastZero, [], 0..) => {}
            (Fact::AtLeastZero, [(piece, factor @ 1..)], constant) if parts.len() > 1 => {
                least[*piece].meet(*factor, constant)?
            }
            (Fact::AtLeastZero, [(_, factor), ..], constant) if factors.iter().all(|other| other == factor) => {
                sizes.meet(*factor, constant.checked_sub(factor.checked_mul(amount)?)?)?;
            }
            (Fact::AtLeastZero, [(a, sign @ (1 | -1)), (b, other)], gap @ (0 | -1))
                if -sign == *other && (gap == 0 || parts.len() == 2) =>
            {
                ordered.push(if *sign < 0 { (*a, *b) } else { (*b, *a) });
                unequal |= gap < 0;
            }
            // 3a ≤ a + b + c follows once a is the least piece.
            (Fact::AtLeastZero, [(0, -2), (1, 1), (2, 1)], 0) => ordered.push((0, 0)),
            (Fact::NonZero, [(_, 1), (_, -1)] | [(_, -1), (_, 1)], 0) if parts.len() == 2 => unequal = true,
            _ => return None,
        }
    }
    let is_sorted = ordered.contains(&(0, 1)) && ordered.contains(&(1, 2));
    let is_chain = ordered.iter().all(|(a, b)| a < b || (a == b && is_sorted)) || ordered.iter().all(|(a, b)| a > b);
    // Pieces can be listed in any such order, so it only spreads the lower bounds.
    for (a, b) in ordered.repeat(2) {
        least[b].0 = least[b].0.max(least[a].0);
    }
    let exists = if parts.len() == 1 { sizes.0 >= amount } else { least.iter().all(|bounds| bounds.0 >= 0) };
    (is_chain && least.iter().all(|bounds| bounds.0 <= 1) && (exists || !one.is_built)).then_some(())?;
    let fewest = least.iter().filter(|bounds| bounds.0 == 1).count().max(unequal.into());
    (fewest..=parts.len()).try_for_each(|heaps| push(takes, amount, heaps, unequal && heaps == 2, sizes))
}
