use super::*;
use crate::base::Limits;
use crate::shape::Term;

fn value(term: &Term, position: &[i64]) -> i64 {
    let at = |term: &Term| value(term, position);
    match term {
        Term::Const(value) => *value,
        Term::Var(var) => position[*var],
        Term::Apply(op, pair) => at(&Term::Const(at(&pair[0])).apply(*op, Term::Const(at(&pair[1])))),
        Term::If(parts) => at(&parts[if at(&parts[0]) != 0 { 1 } else { 2 }]),
        Term::In(item, list) => list.contains(&at(item)).into(),
        _ => panic!("no guess has such a term"),
    }
}

/// The shortest formula, once the terms of all are checked against the table.
fn best(arity: u32, bound: i64, mut is_lost: impl FnMut(&[i64]) -> bool) -> Option<String> {
    let side = bound + 1;
    let position = |code: i64| (0..arity).rev().map(|at| code / side.pow(at) % side).collect();
    let positions: Vec<Vec<i64>> = (0..side.pow(arity)).map(position).collect();
    let truths: Vec<_> = positions.iter().map(|position| is_lost(position)).collect();
    let lost: Vec<_> = positions.iter().zip(&truths).filter(|(_, lost)| **lost).map(|(at, _)| at.clone()).collect();
    let names = &["x", "y", "z", "u", "v"][..arity as usize];
    let formulas = guess(names, bound, &positions, &lost, &Budget::new(Limits::default())).unwrap();
    for Formula { text, term, .. } in &formulas {
        assert!(positions.iter().zip(&truths).all(|(at, &lost)| value(term, at) == i64::from(lost)), "{text}");
    }
    formulas.into_iter().next().map(|formula| formula.text)
}

#[track_caller]
fn check(arity: u32, bound: i64, text: &str, is_lost: fn(&[i64]) -> bool) {
    assert_eq!(best(arity, bound, is_lost).as_deref(), Some(text));
}

#[test]
fn nim_sums() {
    check(3, 31, "x xor y xor z == 0", |p| p[0] ^ p[1] ^ p[2] == 0);
    check(3, 31, "(x - 1) xor y xor (z - 1) == 0", |p| (p[0] - 1) ^ p[1] ^ (p[2] - 1) == 0);
    check(3, 31, "(x mod 4) xor (y // 2) xor z == 0", |p| (p[0] % 4) ^ (p[1] / 2) ^ p[2] == 0);
    check(5, 7, "x xor z xor v == 0", |p| p[0] ^ p[2] ^ p[4] == 0);
}

#[test]
fn congruences_and_linear_conditions() {
    check(2, 40, "x mod 4 == y mod 6", |p| p[0] % 4 == p[1] % 6);
    check(2, 40, "x mod 3 == y mod 3", |p| (p[0] + 2 * p[1]) % 3 == 0);
    check(2, 40, "(x + 2 * y) mod 5 == 1", |p| (p[0] + 2 * p[1]) % 5 == 1);
    check(2, 40, "x == 2 * y + 1", |p| p[0] == 2 * p[1] + 1);
    check(2, 40, "x <= y and x mod 2 == 0", |p| p[0] <= p[1] && p[0] % 2 == 0);
    check(2, 40, "x mod 2 == 0 and y mod 2 == 0", |p| p[0] % 2 == 0 && p[1] % 2 == 0);
}

#[test]
fn periodic_and_finite_sets() {
    check(1, 35_000, "x mod 7 in {0, 2}", |p| [0, 2].contains(&(p[0] % 7)));
    check(1, 200, "(x mod 7 in {0, 2} and x != 9) or x == 4", |p| {
        [0, 2].contains(&(p[0] % 7)) != [4, 9].contains(&p[0])
    });
    check(2, 20, "(x, y) in {(0, 3), (2, 1), (5, 5)}", |p| p == [0, 3] || p == [2, 1] || p == [5, 5]);
    check(1, 200, "x == 0", |p| p[0] == 0);
    check(2, 9, "false", |_| false);
    check(0, 9, "true", |_| true);
}

#[test]
fn misere_nim_is_split_into_cases() {
    let text = "(if max(x, y, z) <= 1 then x xor y xor z == 1 else x xor y xor z == 0)";
    check(3, 31, text, |p| p[0] ^ p[1] ^ p[2] == i64::from(p.iter().all(|&heap| heap <= 1)));
}

#[test]
fn noise_has_no_formula() {
    let mut random = fastrand::Rng::with_seed(1);
    assert_eq!(best(3, 31, |_| random.u8(..32) == 0), None);
    assert_eq!(best(1, 300, |_| random.u8(..4) == 0), None);
}

#[test]
fn random_congruences_with_an_exception_are_found() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..20 {
        let (factor, modulus, odd) = (random.i64(0..5), random.i64(2..9), [random.i64(0..8), random.i64(0..8)]);
        assert!(best(2, 40, |p| ((p[0] + factor * p[1]) % modulus == 1) != (p == odd)).is_some());
    }
}
