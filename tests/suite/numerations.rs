//! Proofs in other digits than binary: known theorems, and mutated rules and claims against a brute force.

use crate::proofs::{proved, refuted};
use crate::runner::{run, script};

const ALL_PAIRS: &str = "for (x, y) in positions(G)";

/// Fraenkel's generalisation of Wythoff's game: from both heaps, amounts that differ by less than k.
fn wythoff(k: i64, extra: &str) -> String {
    format!(
        "game G(x, y) {{ reduce x, y; move (x - t, y - t + d) for t in 1..x for d in 1 - {k}..<{k} if t > d; {extra} }}"
    )
}

/// Fraenkel (1982): the pairs are (⌊nα⌋, ⌊nα⌋ + kn), with α = (2 − k + √(k² + 4)) / 2.
fn fraenkel(k: i64) -> String {
    format!("(x - y) % {k} == 0 and min(x, y) == ⌊abs(x - y) // {k} * (2 - {k} + sqrt({k}^2 + 4)) / 2⌋")
}

fn is_fraenkel_pair(k: i64, (x, y): (i64, i64)) -> bool {
    let n = (x - y).abs() / k;
    (x - y) % k == 0 && x.min(y) == ((2 - k) * n + ((k * k + 4) * n * n).isqrt()) / 2
}

/// The least position at which a claim about the P-positions is wrong.
fn least_counterexample(options: impl Fn(i64, i64) -> Vec<(i64, i64)>, claim: impl Fn((i64, i64)) -> bool) -> String {
    const SIDE: i64 = 100;
    let (mut is_lost, mut wrong) = ([[false; SIDE as usize]; SIDE as usize], vec![]);
    for (x, y) in (0..SIDE).flat_map(|x| (0..SIDE).map(move |y| (x, y))) {
        let wins = options(x, y).into_iter().any(|(u, v)| u >= 0 && v >= 0 && is_lost[u as usize][v as usize]);
        is_lost[x as usize][y as usize] = !wins;
        wrong.extend((wins == claim((x, y))).then_some((x.max(y), x, y)));
    }
    let (_, x, y) = wrong.into_iter().min().expect("the claim is wrong somewhere");
    format!("x = {x}, y = {y}")
}

fn wythoff_options(k: i64, x: i64, y: i64) -> Vec<(i64, i64)> {
    let both = (1..=x).flat_map(|t| (1 - k..k).filter(move |&d| t > d).map(move |d| (x - t, y - t + d)));
    both.chain((0..x).map(|u| (u, y))).chain((0..y).map(|v| (x, v))).collect()
}

#[test]
fn wythoffs_family() {
    for (k, numeration) in [(1, "fibonacci"), (2, "ostrowski [2]"), (3, "ostrowski [3]")] {
        let game = wythoff(k, "");
        proved(&format!("{game}\nprove outcome(G(x, y)) == P iff {} {ALL_PAIRS}", fraenkel(k)));
        let ask = "let found = automaton(G); print found.proved, found.numeration, found.first_digit";
        assert_eq!(run(&["-e", &game, "-e", ask]).output(), format!("true {numeration} highest\n"));
    }
}

#[test]
fn mutated_rules_are_refuted_in_every_numeration() {
    for k in 1..=3 {
        for (a, b, from) in [(1, 2 * k, 0), (k, 3 * k, 40), (0, 0, 77)] {
            let extra = if a == 0 {
                format!("move (0, 0) if x == {from}")
            } else {
                format!("move (x - {a}, y - {a} - {b}) if x > {from}")
            };
            let options = |x, y| {
                let more =
                    if a == 0 { (x == from).then_some((0, 0)) } else { (x > from).then_some((x - a, y - a - b)) };
                wythoff_options(k, x, y).into_iter().chain(more).collect::<Vec<_>>()
            };
            let program =
                format!("{}\nprove outcome(G(x, y)) == P iff {} {ALL_PAIRS}", wythoff(k, &extra), fraenkel(k));
            let is_harmless = (0..100).all(|x| {
                (0..100).all(|y| {
                    !is_fraenkel_pair(k, (x, y))
                        || options(x, y).iter().all(|&at: &(i64, i64)| at.0.min(at.1) < 0 || !is_fraenkel_pair(k, at))
                })
            });
            if !is_harmless {
                refuted(&program, &least_counterexample(options, |at| is_fraenkel_pair(k, at)));
            }
        }
    }
}

#[test]
fn mutated_claims_are_refuted_in_every_numeration() {
    for k in 1..=3 {
        let claim = format!("{}\nprove outcome(G(x, y)) == P iff {}", wythoff(k, ""), fraenkel(k));
        let case = least_counterexample(
            |x, y| wythoff_options(k, x, y),
            |(x, y)| is_fraenkel_pair(k, (x, y)) && (x < 60 || y % 3 != 0),
        );
        refuted(&format!("{claim} and (x < 60 or y % 3 != 0) {ALL_PAIRS}"), &case);
        // The pair with n = 10^9 lies beyond any table.
        let n: i128 = 1_000_000_000;
        let (k, x) = (i128::from(k), ((2 - i128::from(k)) * n + ((i128::from(k * k) + 4) * n * n).isqrt()) / 2);
        refuted(&format!("{claim} and y - x != {} {ALL_PAIRS}", k * n), &format!("x = {x}, y = {}", x + k * n));
    }
}

#[test]
fn a_fraction_close_to_the_golden_ratio_is_refuted() {
    let n = (1i64..).find(|&n| (n + (5 * n * n).isqrt()) / 2 != 377 * n / 233).unwrap();
    let x = 377 * n / 233;
    let claim = "let G = Wythoff; prove outcome(G(x, y)) == P iff min(x, y) == 377 * abs(x - y) // 233";
    refuted(&format!("{claim} {ALL_PAIRS}"), &format!("x = {x}, y = {}", x + n));
}

#[test]
fn powers_of_a_constant_as_amounts() {
    // Every power of b leaves 1 or −1 when divided by b + 1.
    for (rule, claim) in [
        ("move n - 2^k for k <= n if 2^k <= n", "grundy(G(n)) == n % 3"),
        ("move n - 2^k if n > 0 for k in 0..ilog(n)", "grundy(G(n)) == n % 3"),
        ("move n - 3^k for k <= n", "grundy(G(n)) == n % 2"),
        ("subtract {4^k for k <= n if 4^k <= n}", "outcome(G(n)) == P iff n % 5 in {0, 2}"),
    ] {
        proved(&format!("game G(n) {{ {rule} }}\nprove {claim} for n in naturals"));
    }
    // 3^30 − 1 is even, and so is the first heap from which it can be taken.
    let game = "game G(n) { move n - 3^k for k <= n; move n - 3^k + 1 for k in 30..n }";
    refuted(&format!("{game}; prove grundy(G(n)) == n % 2 for n in naturals"), &format!("n = {}", 3u64.pow(30) - 1));
    refuted("prove 2^k % 1000 != 376 or 2^k < 2^60 for k in naturals", "k = 100");
    // The end of this loop does matter.
    script("game G(n) { move n - 2^k for k <= n // 8 }; prove grundy(G(n)) <= 50 for n in naturals")
        .fails(3, "undecided");
}

#[test]
fn the_table_picks_the_digits() {
    let ask = |game: &str| {
        run(&["-e", game, "-e", "let found = automaton(G); print found.proved, found.numeration"]).output()
    };
    assert_eq!(ask("game G(n) { move n // 3 if n > 0 }"), "true base 3\n");
    assert_eq!(ask("game G(n) { subtract 1..2 }"), "true binary\n");
    assert_eq!(ask("let G = FibonacciNim"), "true fibonacci\n");
    assert_eq!(ask("let G = misere(Wythoff)"), "true fibonacci\n");
}

/// Whinihan (1963): a position is lost just if the least Zeckendorf summand cannot be taken.
#[test]
fn huge_positions_in_fibonacci_digits() {
    script(
        "assert outcome(FibonacciNim(n, most)) == P iff most < last(zeckendorf(n))
           for n in [10^30, 3^70, fibonacci(200)] for most in [1, 12, 10^9, n - 1]
         let k = 10^40
         assert [coords(p) for p in winning_moves(Wythoff(⌊k * phi⌋, 10 * k))] == [(⌊k * phi⌋, ⌊k * phi^2⌋)]",
    )
    .output();
}

#[test]
fn identities_of_beatty_sequences() {
    proved("prove ⌊⌊n * phi⌋ * phi⌋ == ⌊n * phi⌋ + n - 1 for n in naturals if n > 0");
    proved("prove ⌊n / phi⌋ + n == ⌊n * phi⌋ and ceil(-n * phi) == -⌊n * phi⌋ for n in naturals");
    proved("prove ⌊(n + 1) * √3⌋ - ⌊n * √3⌋ in {1, 2} for n in naturals");
    refuted(
        "prove b < 10^6 or b > 2 * 10^6 or a != 1607521 or a < b * √2 for a in naturals for b in naturals",
        "a = 1607521, b = 1000000",
    );
}

#[test]
fn json_names_the_digits_unless_they_are_the_usual_ones() {
    let json = |code: &str| run(&["--json", "-e", code]).output();
    assert!(
        json("automaton(Wythoff)")
            .contains(r#""proved":true,"numeration":"fibonacci","first_digit":"highest","automaton""#)
    );
    assert!(json("automaton(StepChocolate[2])").contains(r#""proved":true,"automaton""#));
}
