//! Random terms against a direct evaluator.

use std::sync::Arc;

use fastrand::Rng;
use num_bigint::BigUint;
use num_integer::Integer;

use super::*;
use crate::base::{Budget, Fault, Limits};
use crate::prove::Obstacle;
use crate::prove::digits::{Digits, End, samples};
use crate::value::Value;

const X: Term = Term::Var(0);
const Y: Term = Term::Var(1);

fn callee(is_bool: bool) -> Callee {
    Callee::Function { function: Value::Int(0), is_bool }
}

/// Unlike `Term::apply`, it folds nothing.
fn apply(a: Term, op: Op, b: Term) -> Term {
    Term::Apply(op, Arc::new([a, b]))
}

/// None for a failure. The predicate is `a ≤ b`, and the function halves even naturals.
fn evaluate(term: &Term, vars: [i128; 3]) -> Option<i128> {
    let value = |term| evaluate(term, vars);
    Some(match term {
        Term::Const(value) => (*value).into(),
        Term::Var(var) => vars[*var],
        Term::Apply(op, pair) => {
            let (a, b) = (value(&pair[0])?, value(&pair[1])?);
            match *op {
                Op::ADD => a + b,
                Op::SUBTRACT => a - b,
                Op::MULTIPLY => a * b,
                Op::DIVIDE => (b != 0).then(|| Integer::div_floor(&a, &b))?,
                Op::REMAINDER => (b != 0).then(|| a.mod_floor(&b))?,
                Op::POWER => a.pow(b as u32),
                Op::XOR => a ^ b,
                Op::AND => a & b,
                Op::SHIFT_LEFT => (b >= 0).then(|| a << b)?,
                Op::SHIFT_RIGHT => (b >= 0).then(|| a >> b)?,
                Op::Min => a.min(b),
                Op::Max => a.max(b),
                Op::Equal => (a == b).into(),
                _ => (a <= b).into(),
            }
        }
        Term::If(parts) => value(&parts[if value(&parts[0])? != 0 { 1 } else { 2 }])?,
        Term::In(item, items) => i64::try_from(value(item)?).is_ok_and(|item| items.contains(&item)).into(),
        Term::Item(index, items) => (*items.get(usize::try_from(value(index)?).ok()?)?).into(),
        Term::With(scope) => turns(&scope.0, &scope.1, vars)?[0],
        Term::Fold(_, scope) => turns(&scope.0, &scope.1, vars)?.iter().any(|&item| item != 0).into(),
        Term::Call(call) => match call.1.iter().map(value).collect::<Option<Vec<_>>>()?[..] {
            [a, b] => (0 <= a && a <= b).into(),
            [a] if a >= 0 && a % 2 == 0 => a / 2,
            _ => return None,
        },
        _ => return None,
    })
}

fn turns(steps: &[Step], item: &Term, mut vars: [i128; 3]) -> Option<Vec<i128>> {
    let (var, values) = match steps.first() {
        None => return Some(vec![evaluate(item, vars)?]),
        Some(Step::If(condition)) => (0, Vec::from_iter((evaluate(condition, vars)? != 0).then_some(vars[0]))),
        Some(Step::Let(var, term)) => (*var, vec![evaluate(term, vars)?]),
        Some(Step::Among(var, items)) => (*var, items.iter().map(|&item| item.into()).collect()),
        Some(Step::Range { var, first, last }) => (*var, (evaluate(first, vars)?..=evaluate(last, vars)?).collect()),
    };
    let mut items = vec![];
    for value in values {
        vars[var] = value;
        items.extend(turns(&steps[1..], item, vars)?);
    }
    Some(items)
}

fn list(rng: &mut Rng) -> Arc<[i64]> {
    (0..rng.usize(..14)).map(|_| rng.i64(-6..12)).collect()
}

fn random(rng: &mut Rng, depth: u32) -> Term {
    if depth == 0 {
        return match rng.u8(..60) {
            0 => Term::Fail,
            1 => Term::Const([i64::MIN, i64::MAX, 1 << 40, -987_654_321_987][rng.usize(..4)]),
            2..20 => Term::Const(rng.i64(-9..10)),
            _ => Term::Var(rng.usize(..3)),
        };
    }
    let [a, b, c] = [depth - 1, rng.u32(..depth), rng.u32(..depth)].map(|depth| random(rng, depth));
    let var = rng.usize(..3);
    match rng.u8(..26) {
        n @ 0..10 => {
            let ops = [Op::ADD, Op::SUBTRACT, Op::XOR, Op::AND, Op::Min, Op::Max, Op::Equal, Op::AtMost];
            apply(a, ops[usize::from(n) % 8], b)
        }
        n @ 10..14 => {
            apply(a, [Op::MULTIPLY, Op::DIVIDE, Op::REMAINDER, Op::DIVIDE][usize::from(n - 10)], small(rng, -4..6))
        }
        14 => apply(a, if rng.bool() { Op::SHIFT_LEFT } else { Op::SHIFT_RIGHT }, small(rng, -1..3)),
        15 => apply(a, Op::POWER, small(rng, 0..2)),
        16 => apply(apply(a, Op::AtMost, b), [Op::MULTIPLY, Op::ADD][var % 2], c),
        17 => Term::If(Arc::new([a, b, c])),
        18 => Term::In(a.into(), list(rng)),
        19 => Term::Item(a.into(), list(rng)),
        20 => Term::With(Arc::new((vec![Step::Let(var, a)], b))),
        21 => {
            let (first, last) = (apply(b, Op::Max, Term::Const(-4)), apply(c, Op::Min, Term::Const(6)));
            Term::Fold(FoldKind::Any, Arc::new((vec![Step::Range { var, first, last }], a)))
        }
        22 => Term::Fold(FoldKind::Any, Arc::new((vec![Step::Among(var, list(rng)), Step::If(b)], a))),
        23 => Term::call(callee(true), vec![a, b]),
        24 => Term::call(callee(false), vec![a]),
        _ => apply(apply(a, Op::DIVIDE, small(rng, 2..5)), Op::ADD, small(rng, -2..3)),
    }
}

fn small(rng: &mut Rng, range: std::ops::Range<i64>) -> Term {
    Term::Const(rng.i64(range))
}

fn holds(term: &Term, logic: &Logic) -> Result<Relation> {
    Ok(meaning(term, &[], logic).expect("the term is in reach").holds)
}

#[test]
fn random_terms_mean_what_they_evaluate_to() -> Result<()> {
    for digits in samples() {
        // Outside binary, terms with `xor` or `&` are out of reach, and large constants are dear.
        let (terms, least) = if digits.system == System::BINARY { (1000, 850) } else { (150, 40) };
        let checked = check_random_terms(terms, &Logic::new(digits, &Budget::new(Limits::default())))?;
        assert!(checked > least, "only {checked} terms were small enough in {digits:?}");
    }
    Ok(())
}

fn check_random_terms(terms: u64, logic: &Logic) -> Result<usize> {
    let known = [
        (callee(true), holds(&X.at_most(Y), logic)?.over(&[0, 1], logic)?),
        (callee(false), holds(&apply(X, Op::Equal, apply(Y, Op::ADD, Y)), logic)?.over(&[0, 1], logic)?),
    ];
    let mut checked = 0;
    for seed in 0..terms {
        let rng = &mut Rng::with_seed(seed);
        let [a, b] = [rng.u32(1..4), rng.u32(..2)].map(|depth| random(rng, depth));
        let term = match rng.u8(..4) {
            0 => a,
            1 => apply(a, Op::Equal, b),
            2 => apply(a, Op::AtMost, b),
            _ => apply(b, Op::AtMost, a),
        };
        let trial = logic.begin_trial(3_000_000);
        let result = meaning(&term, &known, logic);
        logic.end_trial(trial)?;
        let Ok(Meaning { holds, fails }) = result else { continue };
        let (holds, fails) = (holds.over(&[0, 1, 2], logic)?, fails.over(&[0, 1, 2], logic)?);
        for _ in 0..150 {
            let vars = [(); 3].map(|()| if rng.u8(..8) == 0 { rng.u64(..) >> rng.u32(..64) } else { rng.u64(..10) });
            let (value, tuple) = (evaluate(&term, vars.map(i128::from)), vars.map(BigUint::from));
            assert_eq!(fails.has(&tuple), value.is_none(), "seed {seed} at {vars:?}");
            assert_eq!(holds.has(&tuple), value.is_some_and(|value| value != 0), "seed {seed} at {vars:?}");
        }
        checked += 1;
    }
    Ok(checked)
}

#[test]
fn multiples_of_roots_are_rounded_exactly() -> Result<()> {
    let budget = Budget::new(Limits::default());
    for (d, first) in [
        (2, End::Lowest),
        (2, End::Highest),
        (3, End::Highest),
        (5, End::Lowest),
        (8, End::Highest),
        (13, End::Highest),
        (20, End::Highest),
    ] {
        let logic = Logic::new(System::for_root_of(d).unwrap().from(first), &budget);
        let root = Term::Isqrt(Term::Const(d).apply(Op::MULTIPLY, X.apply(Op::MULTIPLY, X)).into());
        let graph = holds(&root.apply(Op::Equal, Y), &logic)?.over(&[0, 1], &logic)?;
        for n in (0..300u32).map(BigUint::from).chain((1..40).map(|power| BigUint::from(7u8).pow(power))) {
            let root = (&n * &n * d as u32).sqrt();
            assert!(
                graph.has(&[n.clone(), root.clone()]) && !graph.has(&[n.clone(), root + 1u8]),
                "{n} times the root of {d}"
            );
        }
    }
    Ok(())
}

#[test]
fn a_witness_may_be_far_away() -> Result<()> {
    let limits = Budget::new(Limits::default());
    let logic = &Logic::new(Digits::BINARY, &limits);
    let far = apply(apply(X, Op::DIVIDE, Term::Const(1_000_000_000_000)), Op::Equal, Term::Const(3));
    assert_eq!(holds(&far, logic)?.least(&[0], logic)?, Some(vec![3_000_000_000_000u64.into()]));
    let endless = vec![Step::Range { var: 1, first: X, last: ENDLESS }];
    let exceeded = Term::Fold(FoldKind::Any, Arc::new((endless, X.plus(i64::MAX).at_most(Y))));
    assert!(holds(&exceeded, logic)?.not().is_empty());
    Ok(())
}

#[test]
fn long_lists_and_sums_of_many_cases_are_in_reach() -> Result<()> {
    let limits = Budget::new(Limits::default());
    let (logic, mut rng) = (&Logic::new(Digits::BINARY, &limits), Rng::with_seed(3));
    let mut item = |index: Term, length| Term::Item(index.into(), (0..length).map(|_| rng.i64(-1..4)).collect());
    let bits = (0..12).map(|n| apply(X, Op::AND, Term::Const(n)).at_most(Y).choose(Term::Const(n), Y.negated()));
    let sum = bits.fold(Term::Const(0), |sum, term| apply(sum, Op::ADD, term));
    for term in [item(X, 3000), item(apply(X, Op::REMAINDER, Term::Const(34)), 34), sum] {
        let term = term.at_most(Y);
        let automaton = holds(&term, logic)?.over(&[0, 1], logic)?;
        for [x, y] in (0..3100u32).map(|x| [x, x % 5]) {
            assert_eq!(automaton.has(&[x.into(), y.into()]), evaluate(&term, [x.into(), y.into(), 0]) == Some(1));
        }
    }
    Ok(())
}

#[test]
fn what_cannot_be_decided_is_named() -> Result<()> {
    let limits = Budget::new(Limits::default());
    let logic = &Logic::new(Digits::BINARY, &limits);
    for (term, what) in [(apply(X, Op::MULTIPLY, Y), "a product of two variables"), (Term::Isqrt(X.into()), "`isqrt`")]
    {
        assert!(matches!(meaning(&term, &[], logic), Err(Obstacle::OutOfReach(found, _)) if found == what));
    }
    let wide = apply(X, Op::SHIFT_LEFT, Term::Const(40)).at_most(Y);
    assert!(matches!(meaning(&wide, &[], logic), Err(Obstacle::Error(error)) if error.fault == Fault::Size));
    Ok(())
}
