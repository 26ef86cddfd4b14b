use super::*;
use crate::base::{Limits, Set};

fn cube(tracks: usize, bits: u32) -> impl Iterator<Item = Vec<u64>> {
    (0..1u64 << (tracks as u32 * bits))
        .map(move |code| (0..tracks as u32).map(|track| code >> (track * bits) & ((1 << bits) - 1)).collect())
}

fn learned_in(digits: Digits, tracks: usize, bits: u32, mut has: impl FnMut(&[u64]) -> bool) -> Option<Automaton> {
    let (mut points, budget) = (Points::new(tracks), Budget::new(Limits::default()));
    cube(tracks, bits)
        .filter(|point| has(point))
        .for_each(|point| points.push(point.into_iter().map(|entry| entry as i64)));
    let places = digits.system.weights_to(1 << bits).len() - 1;
    learn(digits, places, &points, &budget).unwrap().learned.map(|learned| learned.minimal(&budget).unwrap())
}

fn learned(tracks: usize, bits: u32, has: impl FnMut(&[u64]) -> bool) -> Option<Automaton> {
    learned_in(Digits::BINARY, tracks, bits, has)
}

fn accepts(automaton: &Automaton, point: &[u64]) -> bool {
    automaton.has(&point.iter().map(|&entry| entry.into()).collect::<Vec<_>>())
}

#[test]
fn what_is_learned_holds_beyond_the_table() {
    let check = |tracks, bits, states, has: fn(&[u64]) -> bool| {
        let automaton = learned(tracks, bits, has).unwrap();
        assert_eq!(automaton.states(), states);
        assert!(cube(tracks, bits + 2).all(|point| accepts(&automaton, &point) == has(&point)));
    };
    check(2, 3, 1, |_| false);
    check(2, 3, 1, |_| true);
    check(3, 3, 2, |p| p[0] ^ p[1] ^ p[2] == 0);
    check(3, 3, 3, |p| p[0] + p[1] == p[2]);
    check(1, 8, 3, |p| p[0].is_power_of_two());
    check(1, 10, 5, |p| p[0].is_multiple_of(5));
}

#[test]
fn noise_and_tiny_tables_give_nothing() {
    let mut random = fastrand::Rng::with_seed(1);
    assert!(learned(1, 12, |_| random.bool()).is_none());
    assert!(learned(2, 7, |_| random.u8(..50) == 0).is_none());
    assert!(learned(1, 1, |_| true).is_none());
    assert!(learned(1, 0, |_| true).is_none());
}

#[test]
fn every_answer_fits_the_table_and_ignores_padding() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut answers = 0;
    for _ in 0..200 {
        let (tracks, states) = (random.usize(1..3), random.u32(1..7));
        let bits = random.u32(4..13) / tracks as u32;
        let next: Vec<_> = (0..states << tracks).map(|_| random.usize(..states as usize)).collect();
        let has = |point: &Vec<u64>| {
            let digits = point.iter().fold(0, |all, entry| all | entry).checked_ilog2().map_or(0, |top| top + 1);
            let letter = |digit| point.iter().fold(0, |letter, entry| letter << 1 | (entry >> digit & 1)) as usize;
            (0..digits).fold(0, |state, digit| next[state << tracks | letter(digit)]) % 2 == 1
        };
        let points: Set<_> = cube(tracks, bits).filter(has).collect();
        let Some(automaton) = learned(tracks, bits, |point| points.contains(point)) else { continue };
        answers += 1;
        assert!(cube(tracks, bits).all(|point| accepts(&automaton, &point) == points.contains(&point)));
        for (state, &accepts) in automaton.accepts.iter().enumerate() {
            assert_eq!(automaton.accepts[automaton.next[state << tracks] as usize], accepts);
        }
    }
    assert!(answers > 50);
}

#[test]
fn an_order_is_learned_in_any_digits() {
    for digits in crate::prove::digits::samples() {
        let automaton = learned_in(digits, 2, 8, |point| point[0] < point[1]).unwrap();
        for [x, y] in (0..2000).map(|n| [n * n % 9973, n * 7919 % 9973]) {
            assert_eq!(accepts(&automaton, &[x, y]), x < y, "{digits:?}");
        }
    }
}
