//! Large tables, whose cells are marked several at a time and on several threads, against a direct Rust program.

use fastrand::Rng;

use crate::engines::pick;
use crate::runner::run;

/// A rule, and the target of its turn `t` from (x, y), where `c` is a small constant.
type Rule = (&'static str, fn(i64, i64, i64, i64) -> Option<(i64, i64)>);

/// Between them they take every form of code: shared and ragged loops, neighbouring and scattered targets.
const RULES: &[Rule] = &[
    ("move y -= t for t in 1..y if (t * y + x) % 7 < C", |x, y, t, c| ((t * y + x) % 7 < c).then_some((x, y - t))),
    ("move y -= t for t in 1..y if (9000 - y + t) % 5 != 0", |x, y, t, _| {
        ((9000 - y + t) % 5 != 0).then_some((x, y - t))
    }),
    ("move y -= t for t in 1..300 if (t xor y) % C != 0", |x, y, t, c| {
        (t <= 300 && (t ^ y) % c != 0).then_some((x, y - t))
    }),
    ("move y -= t^2 for t in 1..isqrt(y)", |x, y, t, _| Some((x, y - t * t))),
    ("move y -= t for t in {k * k + C for k in 1..40}", |x, y, t, c| (t <= 40).then_some((x, y - t * t - c))),
    ("move y -= t for t in y // 2 + 1..y if t % C == 0", |x, y, t, c| (t > y / 2 && t % c == 0).then_some((x, y - t))),
    ("move (x - 1, y - min(y, t % 13)) for t in 1..99 if (t + y) % C == 1", |x, y, t, c| {
        (t <= 99 && (t + y) % c == 1).then_some((x - 1, y - y.min(t % 13)))
    }),
    ("move (x - s, y - t) for s in 1..x for t in 1..y if s == 1 and t % 9 == C", |x, y, t, c| {
        (t % 9 == c).then_some((x - 1, y - t))
    }),
    ("move (x - 1, y // t) for t in 1..200", |x, y, t, _| (t <= 200).then_some((x - 1, y / t))),
    ("move (x - 1, t - 1) for t in 1..y + C if t <= 500", |x, y, t, c| {
        (t <= y + c && t <= 500).then_some((x - 1, t - 1))
    }),
    ("move y -= u if y % 2 == 0 for t in 1..y with u = t + y % C", |x, y, t, c| {
        (y % 2 == 0).then_some((x, y - t - y % c))
    }),
    ("move (x - t, y - t) for t in 1..x", |x, y, t, _| Some((x - t, y - t))),
    ("reduce y", |x, y, t, _| Some((x, y - t))),
];

/// The text of a constraint, and where it sends a target, if anywhere.
type Constraint = (&'static str, fn(i64, i64) -> Option<i64>);

const CONSTRAINTS: &[Constraint] = &[
    ("", |_, y| Some(y)),
    ("require (x + y) % 11 != 4", |x, y| ((x + y) % 11 != 4).then_some(y)),
    ("clamp y <= 600 + 90 * x", |x, y| Some(y.min(600 + 90 * x))),
];

/// The Grundy values of the positions, in order.
fn by_definition(rules: &[(Rule, i64)], constraint: Constraint, rows: i64, columns: i64) -> Vec<usize> {
    let mut values = vec![vec![0; columns as usize + 1]; rows as usize + 1];
    let mut listed = vec![];
    for (x, y) in
        (0..=rows).flat_map(|x| (0..=columns).map(move |y| (x, y))).filter(|&(x, y)| constraint.1(x, y) == Some(y))
    {
        let mut seen = vec![false; listed.len() + 1];
        for (((_, target), c), t) in rules.iter().flat_map(|rule| (1..=y.max(600)).map(move |t| (rule, t))) {
            if let Some((u @ 0.., v @ 0..)) = target(x, y, t, *c)
                && let Some(v) = constraint.1(u, v)
            {
                seen[values[u as usize][v as usize]] = true;
            }
        }
        values[x as usize][y as usize] = seen.iter().take_while(|&&seen| seen).count();
        listed.push(values[x as usize][y as usize]);
    }
    listed
}

#[track_caller]
fn check(rules: &[(Rule, i64)], constraint: Constraint, [rows, columns]: [i64; 2], threads: &str, path: &str) {
    let text: Vec<String> = rules.iter().map(|((text, _), c)| text.replace('C', &c.to_string())).collect();
    let program = format!(
        "game G(x, y) {{ {}; {} }}
         print [grundy(G(x, y)) for x <= {rows} for y <= {columns} if (x, y) in positions(G)]",
        text.join("; "),
        constraint.0
    );
    let run = run(&["--stats", "--threads", threads, "-e", &program]).fails(0, path);
    let expected = format!("{:?}\n", by_definition(rules, constraint, rows, columns));
    assert!(run.stdout == expected, "wrong values on {threads} threads from\n{program}");
}

#[test]
fn every_rule_in_lanes() {
    let mut rng = Rng::with_seed(1);
    for (round, &rule) in RULES.iter().enumerate() {
        let rules =
            [rule, *pick(&mut rng, &[&RULES[0], &RULES[1]]), pick(&mut rng, RULES)].map(|rule| (rule, rng.i64(2..6)));
        // A clamp leaves only the plainest code, so it comes up least.
        let constraint = CONSTRAINTS[[0, 1, 0, 0, 2][round % 5]];
        check(&rules, constraint, [13, rng.i64(1000..1016)], "1", "in lanes");
    }
}

#[test]
fn threads_share_a_table() {
    let mut rng = Rng::with_seed(2);
    let has_cores = std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1);
    for (constraint, other) in [(0, 3), (1, 6), (0, 12)] {
        let rules = [RULES[0], RULES[1], RULES[other]].map(|rule| (rule, rng.i64(2..6)));
        let path = if has_cores { "on 2 threads" } else { "in lanes" };
        check(&rules, CONSTRAINTS[constraint], [2, rng.i64(3000..3016)], "2", path);
    }
}
