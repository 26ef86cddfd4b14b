//! Every method and kernel against the definition.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::kernel::Cell;
use super::*;
use crate::base::Limits;
use crate::shape::Take;

fn take(amount: usize, heaps: usize) -> Take {
    Take { amount, heaps, unequal: false, sizes: amount + heaps..=if heaps == 0 { amount } else { usize::MAX } }
}

/// The digits of a code, from the one before the point.
fn code(digits: &[usize]) -> Vec<Take> {
    let takes = |(amount, &digit): (usize, &usize)| {
        (0..4).filter(move |heaps| digit >> heaps & 1 == 1).map(move |heaps| take(amount, heaps))
    };
    digits.iter().enumerate().flat_map(takes).collect()
}

fn naive(takes: &[Take], length: usize) -> Vec<u32> {
    let mut values: Vec<u32> = vec![];
    for heap in 0..length {
        let mut seen = vec![false; 2 * values.iter().max().map_or(0, |&most| most as usize) + 2];
        let mut see = |value: u32| seen[value as usize] = true;
        for take in takes.iter().filter(|take| take.sizes.contains(&heap)) {
            let rest = heap - take.amount;
            match take.heaps {
                0 => see(0),
                1 => see(values[rest]),
                2 => (1..=rest / 2)
                    .filter(|a| !take.unequal || 2 * a != rest)
                    .for_each(|a| see(values[a] ^ values[rest - a])),
                _ => (1..rest)
                    .for_each(|a| (1..rest - a).for_each(|b| see(values[a] ^ values[b] ^ values[rest - a - b]))),
            }
        }
        values.push(seen.iter().take_while(|&&seen| seen).count() as u32);
    }
    values
}

/// Checks each kernel without periods, and then the whole. Returns the methods used and the largest value.
fn check(takes: &[Take], length: usize) -> (BTreeSet<&'static str>, u32) {
    let (expected, budget) = (naive(takes, length), Budget::new(Limits::default()));
    let mut methods = BTreeSet::new();
    for kernel in Kernel::available() {
        let mut engine = Takes::new(takes, kernel);
        for heap in 0..length {
            assert_eq!(engine.next(&expected[..heap], &budget).unwrap(), expected[heap], "{takes:?} {heap} {kernel:?}");
            methods.insert(engine.method());
        }
    }
    let mut heaps = Heaps::new(HeapRules::Takes(takes.to_vec()));
    heaps.grundy(&(length - 1).into(), &budget).unwrap();
    assert!((0..length).all(|heap| heaps.known(heap) == Some(expected[heap].into())), "{takes:?}");
    methods.insert(heaps.method());
    (methods, expected.into_iter().max().unwrap())
}

#[test]
fn random_rules_match_the_definition() {
    let (mut rng, mut methods) = (Rng::with_seed(1), BTreeSet::new());
    for round in 0..150 {
        let digits: Vec<usize> =
            [4 * usize::from(round % 7 == 0)].into_iter().chain((0..rng.usize(1..5)).map(|_| rng.usize(..8))).collect();
        let mut takes = code(&digits);
        if round % 5 == 0 {
            takes.push(take(rng.usize(20..70), 2));
        }
        for take in takes.iter_mut().filter(|take| round % 2 == 0 && take.heaps > 0) {
            take.unequal = take.heaps == 2 && rng.bool();
            take.sizes = match rng.usize(..6) {
                0 => *take.sizes.start()..=rng.usize(100..1200),
                1 => rng.usize(100..600)..=usize::MAX,
                _ => take.sizes.clone(),
            };
        }
        methods.extend(check(&takes, 1500).0);
    }
    assert_eq!(Vec::from_iter(methods), ["proved period", "sparse space", "vector search", "window"]);
}

#[test]
fn runs_of_amounts_match_the_definition() {
    let (mut rng, budget) = (Rng::with_seed(3), Budget::new(Limits::default()));
    for _ in 0..40 {
        let mut run = || (rng.usize(1..300)..).take(rng.usize(50..140));
        let amounts = Vec::from_iter(run().chain(run()).chain([400]).collect::<BTreeSet<_>>());
        let takes: Vec<Take> = amounts.iter().flat_map(|&amount| [take(amount, 0), take(amount, 1)]).collect();
        let (expected, mut sieve) = (naive(&takes, 1200), Sieve::new(amounts));
        let mut heaps = Heaps::new(HeapRules::Takes(takes));
        assert_eq!(heaps.method(), "sliding window");
        for (heap, &value) in expected.iter().enumerate() {
            assert_eq!(heaps.grundy(&heap.into(), &budget).unwrap(), value.into());
            assert_eq!(sieve.is_won(heap, &budget).unwrap(), value != 0);
        }
    }
}

#[test]
fn the_sieve_matches_the_definition_for_sparse_and_dense_amounts() {
    let (mut rng, budget) = (Rng::with_seed(4), Budget::new(Limits::default()));
    for count in [1, 2, 3, 5, 8, 30, 300].repeat(4) {
        let amounts = Vec::from_iter(BTreeSet::from_iter((0..count).map(|_| rng.usize(1..2000))));
        let takes: Vec<Take> = amounts.iter().flat_map(|&amount| [take(amount, 0), take(amount, 1)]).collect();
        let (expected, mut sieve) = (naive(&takes, 5000), Sieve::new(amounts));
        let leaps = Vec::from_iter((0..5).map(|_| rng.usize(..5000)));
        for heap in (0..700).chain(leaps).chain(0..5000) {
            assert_eq!(sieve.is_won(heap, &budget).unwrap(), expected[heap] != 0);
        }
    }
}

#[test]
fn three_way_splits_match_the_definition() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..30 {
        check(&code(&[4 * rng.usize(..4), rng.usize(..16), rng.usize(8..16)]), 120);
    }
    assert!(check(&code(&[0, 0, 15]), 300).1 > 128);
}

#[test]
fn sparse_games_match_the_definition() {
    let grundys_game = [Take { unequal: true, ..take(0, 2) }];
    assert!(check(&grundys_game, 24_000).0.contains("sparse space"));
    for takes in [code(&[0, 1, 6]), code(&[0, 1, 0, 6]), code(&[0, 5, 6])] {
        assert!(check(&takes, 12_000).0.contains("sparse space"), "{takes:?}");
    }
}

#[test]
fn values_outgrow_a_byte() {
    let takes: Vec<Take> = (1..300).map(|amount| take(amount, 1)).chain([take(1, 2), take(3, 2)]).collect();
    assert!(check(&takes, 3000).1 > 255);
}

#[test]
fn kernels_find_a_lone_match_anywhere() {
    fn check<T: Cell>(target: u32) {
        for (kernel, length) in Kernel::available().flat_map(|kernel| [0, 1, 127, 128, 300].map(|n| (kernel, n))) {
            let left = vec![T::narrow(5); length];
            assert_eq!(kernel.seek(&left, &left, T::narrow(target)), None);
            for place in 0..length {
                let mut right = left.clone();
                right[place] = T::narrow(5 ^ target);
                assert!(kernel.seek(&left, &right, T::narrow(target)).is_some());
            }
        }
    }
    check::<u8>(1 << 7);
    check::<u16>(1 << 15);
    check::<u32>(1 << 31);
}

#[test]
fn all_but_games_match_the_definition() {
    let (mut rng, budget) = (Rng::with_seed(3), Budget::new(Limits::default()));
    for _ in 0..40 {
        let excluded: Vec<usize> = (1..15).filter(|_| rng.usize(..5) == 0).collect();
        let allowed = (1..300).filter(|amount| !excluded.contains(amount));
        let takes: Vec<Take> = allowed.flat_map(|amount| [take(amount, 0), take(amount, 1)]).collect();
        let mut heaps = Heaps::new(HeapRules::AllBut(excluded));
        for (heap, value) in naive(&takes, 300).into_iter().enumerate() {
            assert_eq!(heaps.grundy(&heap.into(), &budget).unwrap(), value.into());
        }
    }
}

#[test]
fn work_that_was_cut_short_goes_on_rightly() {
    let (takes, budget) = (code(&[0, 6, 4, 4]), Budget::new(Limits::default()));
    let mut heaps = Heaps::new(HeapRules::Takes(takes.clone()));
    while heaps.len() < 4000 && heaps.period.is_none() {
        let trial = budget.begin_trial(1);
        let result = heaps.extend_to(3999, &budget);
        budget.end_trial(trial).unwrap();
        assert!(result.err().is_none_or(|error| error.fault == Fault::Allowance));
    }
    assert_eq!(heaps.values, naive(&takes, heaps.len()));
}
