//! Puzzles: random ones against an independent search, the proofs in words, and bad input.

use std::collections::{HashSet, VecDeque};

use fastrand::Rng;

use crate::runner::{root, run_in, script};

type State = [i64; 3];
type Goal = Box<dyn Fn(State) -> bool>;

const MARBLES: &str = "puzzle Marbles[M](b: list) {
  move A: b[0] += 1, b[1] += 1
  move B: b[0] += 1, b[M - 1] += 1
  move C: b[k - 1] -= 2, b[k] += 1 for k in 1..<len(b)
  goal sum(b) == 1
}
def start(M) = Marbles[M]([0] * (M + 3))
";

fn random_goal(rng: &mut Rng) -> (String, Goal) {
    let [p, q, r] = [(); 3].map(|()| rng.i64(0..6));
    let m = rng.i64(2..5);
    match rng.u8(0..9) {
        0 => (format!("b == [{p}, {q}, {r}]"), Box::new(move |s| s == [p, q, r])),
        1 => (format!("sum(b) == {p}"), Box::new(move |[a, b, c]| a + b + c == p)),
        2 => (
            format!("(b[0] - b[1]) % {m} == 1 and b[2] > {r}"),
            Box::new(move |[a, b, c]| (a - b).rem_euclid(m) == 1 && c > r),
        ),
        3 => ("max(b) == sum(b)".to_owned(), Box::new(|[a, b, c]| a.max(b).max(c) == a + b + c)),
        4 => (format!("b[0] * b[1] == {p} and b[2] != {r}"), Box::new(move |[a, b, c]| a * b == p && c != r)),
        5 => (format!("b in [[{p}, {q}, 0], [1, {r}, {q}]]"), Box::new(move |s| s == [p, q, 0] || s == [1, r, q])),
        6 => {
            (format!("not (b[0] < {p} or min(b[1], b[2]) != {q})"), Box::new(move |[a, b, c]| a >= p && b.min(c) == q))
        }
        7 => (
            format!("b[0] in [{p}, {q}] and abs(b[1] - b[2]) == {r}"),
            Box::new(move |[a, b, c]| (a == p || a == q) && (b - c).abs() == r),
        ),
        _ => (
            format!("{m} * b[0] - 2 * b[1] == {p} or sum(b) == 0"),
            Box::new(move |[a, b, c]| m * a - 2 * b == p || a + b + c == 0),
        ),
    }
}

fn distance(start: State, moves: &[State], exists: impl Fn(State) -> bool, goal: &Goal) -> Option<usize> {
    let (mut seen, mut queue) = (HashSet::from([start]), VecDeque::from([(start, 0)]));
    while let Some((state, length)) = queue.pop_front() {
        if goal(state) {
            return Some(length);
        }
        let reached = moves.iter().map(|added| [0, 1, 2].map(|i| state[i] + added[i]));
        queue.extend(reached.filter(|&next| exists(next) && seen.insert(next)).map(|next| (next, length + 1)));
    }
    None
}

#[test]
fn random_puzzles_agree_with_brute_force() {
    let (mut rng, mut text) = (Rng::with_seed(4), String::new());
    for case in 0..600 {
        let moves: Vec<State> = (0..rng.usize(1..6)).map(|_| [(); 3].map(|()| rng.i64(-2..=2))).collect();
        let (start, most, (condition, goal)) = ([(); 3].map(|()| rng.i64(0..5)), rng.i64(4..12), random_goal(&mut rng));
        text += &format!("puzzle Q{case}(b: list) {{\n  require max(b) <= {most}\n  goal {condition}\n");
        for (index, [x, y, z]) in moves.iter().enumerate() {
            let label = if case % 2 == 0 { format!("M{index}: ") } else { String::new() };
            text += &format!("  move {label}b[0] += {x}, b[1] += {y}, b[2] += {z}\n");
        }
        let wanted = match distance(start, &moves, |state| state.iter().all(|n| (0..=most).contains(n)), &goal) {
            Some(length) => format!("length == {length}"),
            None => "status == \"impossible\"".to_owned(),
        };
        text += &format!("}}\nassert solve(Q{case}({start:?})).{wanted}\n");
    }
    script(&text).output();
    run_in(root(), &["--engine", "plain"], &text).output();
}

#[test]
fn the_marbles_are_settled_without_search() {
    let claim = "assert [solve(start(M)).length for M in [1, 3, 5, 7, 9]] == [2, 5, 17, 65, 257]\nsolve(start(4))";
    let proof =
        "weighted 1, 2, 1, 2, 1, 2, 1 sum to 0 modulo 3 at the start and after every move, and to 1 or 2 at every goal";
    let output = script(&format!("{MARBLES}{claim}")).output();
    assert!(output.contains(proof), "{output}");
}

#[test]
fn a_limit_proves_nothing() {
    script("puzzle Q(n) { move 2 * n; goal n == 3 }\nassert solve(Q(1), limit: 20).status == \"unknown\"").output();
}

#[test]
fn a_label_with_two_meanings_gives_way_to_coordinates() {
    script("puzzle Q(n) { move A: n += 1; move A: n += 3; goal n == 3 }\nassert solve(Q(0)).moves == [3]").output();
}

#[test]
fn bad_input_is_named() {
    script("puzzle Q(n) { move n + 1 }\nsolve(Q(0))").fails(2, "no `goal`");
    script("puzzle Q(n) { move 2 * n }\ninvariants(Q(1))").fails(2, "add constants");
    script("puzzle Q(n) { move (1, 1); goal n == 0 }\nsolve(Q(2))").fails(2, "one position");
    script("solve(Nim(3))").fails(2, "puzzle");
    script(&format!("{MARBLES}replay(start(1), [\"A\", \"C(1)\"])")).fails(2, "move 2, \"C(1)\", is not legal at");
}
