//! Simple conditions that some P-positions have in common.

use num_integer::Integer;

use super::condition::{Condition, Number};
use super::formula::spread;
use crate::base::{Budget, Result, hash_of};

const SAMPLE: usize = 48;
/// How many nim-sums, and how many linear forms, are tried at most.
const MOST_NIM_SUMS: usize = 1 << 20;
const MOST_FORMS: usize = 1000;
/// So many nim-sums hold only where the positions are too few to tell them apart.
const MOST_FOUND: usize = 256;
const LONGEST_PERIOD: i64 = 512;
const MOST_RESIDUES: usize = 40;
const MOST_BEATTY_STEP: i64 = 6;

/// `lost` is not empty.
pub fn patterns(lost: &[&[i64]], bound: i64, budget: &Budget) -> Result<Vec<Condition>> {
    let arity = lost[0].len();
    let sample = spread(lost, SAMPLE);
    let mut found = Vec::from_iter(
        nim_sums(&sample, &Vec::from_iter(0..arity), 0, bound, budget)?
            .into_iter()
            .filter_map(|parts| constant(parts, sample[0])),
    );
    found.extend(beatty_pairs(&sample, budget)?);
    let wider = spread(lost, 2048);
    for factors in forms(arity) {
        budget.spend(SAMPLE * arity)?;
        found.extend(equation(&factors, &sample, bound));
        let weight: i64 = factors.iter().map(|factor| factor.abs()).sum();
        let used = factors.iter().filter(|&&factor| factor != 0).count() as i64;
        let bounds_one = used == 2 && factors.iter().any(|factor| factor.abs() == 1);
        if (weight <= 4 || bounds_one) && factors.iter().fold(0, |all, factor| factor.gcd(&all)) == 1 {
            budget.spend(wider.len() * arity)?;
            found.extend(inequalities(&factors, &wider, bound));
        }
        if weight == used && (used <= 2 || used == arity as i64) {
            found.extend(periodic(&factors, lost, bound, budget)?);
        }
    }
    Ok(found)
}

/// What a coordinate may contribute to a nim-sum, plainest first.
fn operands(index: usize, bound: i64) -> Vec<Number> {
    let plain = || Number::Coordinate(index);
    let mut operands = vec![Number::Const(0), plain()];
    operands.extend([-1, 1, -2, 2, -3, 3].map(|shift| plain().plus(shift)));
    operands.extend((2..=12.min(bound)).map(|modulus| plain().remainder(modulus)));
    operands.extend((2..=5.min(bound)).map(|divisor| plain().quotient(divisor)));
    operands.extend([plain().plus(1).quotient(2), plain().plus(-1).quotient(2)]);
    operands.extend([(4, 2), (6, 2), (6, 3)].map(|(modulus, divisor)| plain().remainder(modulus).quotient(divisor)));
    operands
}

/// A hash of how a number varies over the sample. That of a nim-sum is the nim-sum of its parts', and a constant's is 0.
pub fn fingerprint(values: impl Iterator<Item = i64>) -> u64 {
    let (mut first, mut print) = (None, 0);
    for (row, value) in values.enumerate() {
        let mut change = value ^ *first.get_or_insert(value);
        while change != 0 {
            print ^= hash_of(&hash_of(&(row, change.trailing_zeros())));
            change &= change.wrapping_sub(1);
        }
    }
    print
}

/// The parts of each nim-sum that has this fingerprint.
pub fn nim_sums(
    sample: &[&[i64]],
    axes: &[usize],
    print: u64,
    bound: i64,
    budget: &Budget,
) -> Result<Vec<Vec<Number>>> {
    let arity = axes.len();
    let operands: Vec<_> = axes.iter().map(|&index| operands(index, bound)).collect();
    let prints: Vec<Vec<_>> = operands
        .iter()
        .map(|all| all.iter().map(|x| fingerprint(sample.iter().map(|at| x.at(at)))).collect())
        .collect();
    let kinds = operands[0].len();
    // Many coordinates leave room for fewer kinds of operand, unless all have the same kind.
    let mixed = (1..=kinds).rfind(|kinds| kinds.saturating_pow(arity as u32) <= MOST_NIM_SUMS).unwrap_or(1);
    let mut choices: Vec<_> = (1..kinds).map(|kind| vec![kind; arity]).collect();
    choices.retain(|choice| prints.iter().fold(0, |sum, prints| sum ^ prints[choice[0]]) == print);
    budget.spend(mixed.pow(arity as u32) / 8)?;
    cancel(&prints, mixed, print, &mut vec![], &mut choices);
    let parts = |choice: Vec<usize>| {
        choice.into_iter().zip(&operands).filter(|(kind, _)| *kind != 0).map(|(kind, all)| all[kind].clone()).collect()
    };
    Ok(choices.into_iter().map(parts).collect())
}

/// That a nim-sum is what it is at one position.
fn constant(parts: Vec<Number>, position: &[i64]) -> Option<Condition> {
    let value = parts.iter().fold(0, |sum, part| sum ^ part.at(position));
    match &parts[..] {
        [] => None,
        [only] => Some(Condition::Equal(only.clone(), Number::Const(value))),
        [left, right] if value == 0 => Some(Condition::Equal(left.clone(), right.clone())),
        _ => Some(Condition::Equal(Number::NimSum(parts), Number::Const(value))),
    }
}

/// As in Wythoff's game: the lesser of two coordinates is ⌊n·α⌋ + c, where they are about k·n apart.
fn beatty_pairs(sample: &[&[i64]], budget: &Budget) -> Result<Vec<Condition>> {
    let mut found = vec![];
    // The pairs and their mirror images take each number once, so 1/α + 1/(α + k) = 1.
    for k in (1..=MOST_BEATTY_STEP).filter(|_| sample[0].len() == 2) {
        let alpha = if k % 2 == 0 { [1 - k / 2, k * k / 4 + 1, 1] } else { [2 - k, k * k + 4, 2] };
        for shift in 0..=2 {
            budget.spend(sample.len())?;
            let steps = Number::Distance(0, 1).quotient(k);
            let floor = Number::Beatty(steps.clone().plus(shift).into(), alpha);
            let excess = |at: &[i64]| Number::Least.at(at) - floor.at(at);
            if sample.iter().all(|at| excess(at) == excess(sample[0])) && sample.iter().any(|at| steps.at(at) > 4) {
                let pairs = Condition::Equal(Number::Least, floor.clone().plus(excess(sample[0])));
                let residue = Number::Distance(0, 1).remainder(k);
                let in_step = Condition::Equal(residue.clone(), Number::Const(residue.at(sample[0])));
                found.push(if k == 1 { pairs } else { in_step.and(pairs) });
            }
        }
    }
    Ok(found)
}

/// Finds the ways to go on from `choice`, by one of the first `kinds` of each row, that bring `sum` to 0.
fn cancel(prints: &[Vec<u64>], kinds: usize, sum: u64, choice: &mut Vec<usize>, found: &mut Vec<Vec<usize>>) {
    let Some((row, rest)) = prints.split_first() else { return found.push(choice.clone()) };
    for (kind, print) in row[..kinds].iter().enumerate() {
        if (!rest.is_empty() || sum == *print) && found.len() < MOST_FOUND {
            choice.push(kind);
            cancel(rest, kinds, sum ^ print, choice, found);
            choice.pop();
        }
    }
}

/// Small factors for the coordinates. The first that is not 0 is positive.
pub fn forms(arity: usize) -> Vec<Vec<i64>> {
    let count = |reach: usize| (2 * reach + 1).saturating_pow(arity as u32);
    let Some(reach) = (1..=6).rfind(|&reach| count(reach) <= MOST_FORMS) else {
        let alone = (0..arity).map(|index| (0..arity).map(|other| i64::from(other == index)).collect());
        return alone.chain([vec![1; arity]]).collect();
    };
    let base = 2 * reach + 1;
    let form = |code: usize| (0..arity as u32).rev().map(move |at| (code / base.pow(at) % base) as i64 - reach as i64);
    (count(reach) / 2 + 1..count(reach)).map(|code| form(code).collect()).collect()
}

fn value(factors: &[i64], position: &[i64]) -> i64 {
    factors.iter().zip(position).map(|(factor, entry)| factor * entry).sum()
}

/// The sides of a comparison of the form with a constant, written without negative factors.
fn sides(factors: &[i64], constant: i64) -> (Number, Number) {
    (Number::sum(factors.iter().copied()), Number::sum(factors.iter().map(|factor| -factor)).plus(constant))
}

fn residue(factors: &[i64], modulus: i64) -> Number {
    Number::sum(factors.iter().map(|factor| factor.rem_euclid(modulus))).remainder(modulus)
}

/// That the form is constant, or else constant modulo something.
fn equation(factors: &[i64], sample: &[&[i64]], bound: i64) -> Option<Condition> {
    let first = value(factors, sample[0]);
    let mut modulus: i64 = 0;
    for position in sample {
        modulus = modulus.gcd(&(value(factors, position) - first));
        if modulus == 1 {
            return None;
        }
    }
    let (left, right) = sides(factors, first);
    if factors.iter().fold(modulus, |all, factor| all.gcd(factor)) != 1 || modulus > bound {
        None
    } else if modulus == 0 {
        Some(Condition::Equal(left, right))
    } else if first % modulus == 0 && factors.iter().any(|&factor| factor < 0) {
        Some(Condition::Equal(left.remainder(modulus), sides(factors, 0).1.remainder(modulus)))
    } else {
        Some(Condition::Equal(residue(factors, modulus), Number::Const(first.rem_euclid(modulus))))
    }
}

fn inequalities(factors: &[i64], lost: &[&[i64]], bound: i64) -> Vec<Condition> {
    let values = lost.iter().map(|position| value(factors, position));
    let (least, most) = values.fold((i64::MAX, i64::MIN), |(least, most), value| (least.min(value), most.max(value)));
    // A constant form is told by an equation, and a large constant only describes the edge of the table.
    let is_telling = |constant: i64| least < most && constant.abs() <= bound / 3;
    let mut found = vec![];
    if is_telling(most) {
        let (form, most) = sides(factors, most);
        found.push(Condition::AtMost(form, most));
    }
    if is_telling(least) {
        let (form, least) = sides(factors, least);
        found.push(Condition::AtMost(least, form));
    }
    found
}

/// The modulus that leaves the form the smallest share of its residues, each of which must recur.
fn periodic(factors: &[i64], lost: &[&[i64]], bound: i64, budget: &Budget) -> Result<Option<Condition>> {
    budget.spend(lost.len())?;
    let mut values: Vec<_> = lost.iter().map(|position| value(factors, position)).collect();
    values.sort_unstable();
    values.dedup();
    let mut best: (Vec<i64>, i64) = (vec![0], 1);
    for modulus in 2..=LONGEST_PERIOD.min(bound / 2) {
        let mut counts = vec![0; modulus as usize];
        let mut residues = vec![];
        let is_better = values.iter().all(|value| {
            let residue = value.rem_euclid(modulus);
            counts[residue as usize] += 1;
            if counts[residue as usize] == 1 {
                residues.push(residue);
            }
            residues.len() <= MOST_RESIDUES && residues.len() as i64 * best.1 < best.0.len() as i64 * modulus
        });
        budget.spend(counts.iter().sum())?;
        if is_better && !counts.contains(&1) {
            residues.sort_unstable();
            best = (residues, modulus);
        }
    }
    let (residues, modulus) = best;
    Ok(match residues[..] {
        _ if modulus == 1 => None,
        [only] => Some(Condition::Equal(residue(factors, modulus), Number::Const(only))),
        _ => Some(Condition::Among(residue(factors, modulus), residues)),
    })
}
