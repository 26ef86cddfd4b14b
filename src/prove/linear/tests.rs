use fastrand::Rng;

use super::is_contradictory;
use crate::base::{Budget, Limits};
use crate::shape::{Op, Term};

const SIDE: i64 = 5;

fn number(rng: &mut Rng, depth: usize) -> Term {
    let mut inner = || number(&mut rng.fork(), depth.saturating_sub(1));
    let (a, b) = if depth == 0 { (Term::Const(0), Term::Const(0)) } else { (inner(), inner()) };
    match rng.u8(..if depth == 0 { 3 } else { 10 }) {
        0 => Term::Const(rng.i64(-4..5)),
        1 | 2 => Term::Var(rng.usize(..3)),
        3 | 4 => a.times(rng.i64(-3..5)).apply(Op::ADD, b.times(rng.i64(-3..5))),
        5 => a.apply(if rng.bool() { Op::Min } else { Op::Max }, b),
        6 | 7 => a.apply(if rng.bool() { Op::DIVIDE } else { Op::REMAINDER }, Term::Const(rng.i64(1..7))),
        _ => condition(rng, depth - 1).choose(a, b),
    }
}

fn condition(rng: &mut Rng, depth: usize) -> Term {
    match rng.u8(..if depth == 0 { 2 } else { 6 }) {
        0 => number(rng, depth).at_most(number(rng, depth)),
        1 | 2 => number(rng, depth).equals(number(rng, depth)),
        3 => condition(rng, depth - 1).or(condition(rng, depth - 1).not()),
        4 => condition(rng, depth - 1).equals(condition(rng, depth - 1)),
        _ => condition(rng, depth - 1).and(condition(rng, depth - 1)),
    }
}

#[test]
fn it_finds_most_contradictions_and_no_false_one() {
    let (mut rng, budget, mut found, mut missed) = (Rng::with_seed(3), Budget::new(Limits::default()), 0, 0);
    let cells =
        Vec::from_iter((0..SIDE.pow(3)).map(|n| [1, SIDE, SIDE * SIDE].map(|unit| Term::Const(n / unit % SIDE - 2))));
    for _ in 0..1500 {
        let mut conditions = Vec::from_iter((0..rng.usize(2..7)).map(|_| condition(&mut rng, 2)));
        let is_met = cells.iter().any(|cell| conditions.iter().all(|it| it.at(cell) == true.into()));
        conditions
            .extend((0..3).map(|var| Term::Var(var).apply(Op::Max, Term::Var(var).negated()).at_most(Term::Const(2))));
        let is_refuted = is_contradictory(&conditions, &budget).unwrap();
        assert!(!(is_met && is_refuted));
        (found, missed) = (found + usize::from(is_refuted), missed + usize::from(!is_met && !is_refuted));
    }
    assert!(found > 500 && missed * 20 < found, "{found} found, {missed} missed");
}

#[test]
fn parity_counts_without_bounds() {
    let ([a, b, c], budget) = ([0, 1, 2].map(Term::Var), Budget::new(Limits::default()));
    let conditions = |odd: i64| [a.clone().times(6).equals(c.clone()), b.clone().times(10).plus(odd).equals(c.clone())];
    assert!(is_contradictory(&conditions(1), &budget).unwrap());
    assert!(!is_contradictory(&conditions(2), &budget).unwrap());
}
