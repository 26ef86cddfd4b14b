//! Each operation against brute force.

use fastrand::Rng;

use super::*;
use crate::base::{Budget, Fault, Limits};
use crate::prove::End;
use crate::prove::digits::samples;

fn big(tuple: &[u64]) -> Vec<BigUint> {
    tuple.iter().map(|&entry| entry.into()).collect()
}

fn cube(side: u64) -> impl Iterator<Item = [u64; 3]> {
    (0..side.pow(3)).map(move |n| [n / side / side, n / side % side, n % side])
}

/// A random automaton on two tracks. It is closed under padding, as a zero keeps the verdict or the first state.
fn random(rng: &mut Rng, digits: Digits) -> Automaton {
    let (states, none) = (rng.u32(1..=4), Automaton::without_states(digits, 2).unwrap());
    let accepts: Vec<_> = (0..states).map(|_| rng.u8(..3) == 0).collect();
    let target = |cell: usize| loop {
        let target = rng.u32(..states);
        let is_closed = match digits.first {
            End::Lowest => {
                !cell.is_multiple_of(none.letters) || accepts[target as usize] == accepts[cell / none.letters]
            }
            End::Highest => cell > 0 || target == 0,
        };
        if is_closed {
            return target;
        }
    };
    Automaton { next: (0..accepts.len() * none.letters).map(target).collect(), accepts, ..none }
}

#[test]
fn connectives_and_quantifiers_agree_with_brute_force() -> Result<()> {
    let (budget, mut rng) = (&Budget::new(Limits::default()), Rng::with_seed(1));
    for digits in samples().into_iter().cycle().take(120) {
        let logic = &Logic::new(digits, budget);
        let (a, b) = (random(&mut rng, digits), random(&mut rng, digits));
        let [i, j, k, l] = [(); 4].map(|()| rng.usize(..3));
        let (p, q) = (Relation::of(&a, &[i, j], logic)?, Relation::of(&b, &[k, l], logic)?);
        let some = Relation::of(&a, &[2, 0], logic)?.exists(&[0], logic)?;
        let mut automata = vec![];
        for relation in [p.not(), p.and(&q, logic)?, p.or(&q, logic)?, p.differs(&q, logic)?, some] {
            automata.push(relation.over(&[2, 0, 1], logic)?);
        }
        // With four states, a witness needs few digits more than the tuple has.
        let has_witness: Vec<_> = (0..8).map(|z| (0..3000).any(|x| a.has(&big(&[z, x])))).collect();
        for at in cube(8) {
            let (p, q) = (a.has(&big(&[at[i], at[j]])), b.has(&big(&[at[k], at[l]])));
            let found = Vec::from_iter(automata.iter().map(|automaton| automaton.has(&big(&[at[2], at[0], at[1]]))));
            assert_eq!(found, [!p, p && q, p || q, p != q, has_witness[at[2] as usize]]);
        }
        assert_eq!(q.not().and(&p.not(), logic)?.not().over(&[2, 0, 1], logic)?, automata[2]);
        assert!(p.differs(&p, logic)?.is_empty());
    }
    Ok(())
}

#[test]
fn witnesses_agree_with_brute_force() -> Result<()> {
    let (budget, mut rng, vars) = (&Budget::new(Limits::default()), Rng::with_seed(2), [5, 1, 3]);
    for digits in samples().into_iter().cycle().take(200) {
        let logic = &Logic::new(digits, budget);
        let mut points = Vec::from_iter((0..rng.usize(..12)).map(|_| big(&[(); 3].map(|()| rng.u64(..12)))));
        let mut set = Relation::constant(false);
        for point in &points {
            set = set.or(&Relation::point(&vars, point, logic)?, logic)?;
        }
        points.sort();
        points.dedup();
        assert_eq!(set.least(&vars, logic)?.as_ref(), points.iter().min_by_key(|point| point.iter().max()));
        assert_eq!(set.least(&[1], logic)?, points.iter().map(|point| vec![point[1].clone()]).min());
        assert_eq!(set.members(&vars, points.len(), logic)?.as_ref(), Some(&points));
        assert_eq!(set.not().members(&vars, 50, logic)?, None);
        if let Some(fewer) = points.len().checked_sub(1) {
            assert_eq!(set.members(&vars, fewer, logic)?, None);
        }
        let (a, b) = (random(&mut rng, digits), random(&mut rng, digits));
        let both = Relation::of(&a, &[0, 1], logic)?.and(&Relation::of(&b, &[2, 1], logic)?, logic)?;
        let members = cube(8).filter(|&[x, y, z]| a.has(&big(&[x, y])) && b.has(&big(&[z, y])));
        if let Some(least) = members.min_by_key(|&at| at.into_iter().max()) {
            assert_eq!(both.least(&[0, 1, 2], logic)?, Some(big(&least)));
        }
    }
    Ok(())
}

#[test]
fn a_point_may_have_hundreds_of_digits() -> Result<()> {
    let budget = &Budget::new(Limits::default());
    let values = vec![BigUint::from(10u8).pow(200), BigUint::from(7u8).pow(100)];
    for logic in &Vec::from_iter(samples().into_iter().map(|digits| Logic::new(digits, budget))) {
        let point = Relation::point(&[1, 0], &values, logic)?;
        assert_eq!(point.least(&[1, 0], logic)?.as_ref(), Some(&values));
        assert_eq!(point.members(&[1, 0], 1, logic)?, Some(vec![values.clone()]));
    }
    Ok(())
}

#[test]
fn too_many_tracks_are_a_size_error() {
    let result = Relation::constant(true)
        .over(&Vec::from_iter(0..70), &Logic::new(Digits::BINARY, &Budget::new(Limits::default())));
    assert_eq!(result.unwrap_err().fault, Fault::Size);
}
