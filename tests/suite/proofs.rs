//! `prove`, `guess` and `automaton`: known theorems, false claims against a brute force, and random rulesets.

use std::collections::HashSet;

use fastrand::Rng;

use crate::runner::{Run, run, script};

const HEAPS: &str = "game G(x, y, z) { reduce x, y, z }";
const ALL_TRIPLES: &str = "for (x, y, z) in positions(G)";

#[track_caller]
pub fn proved(program: &str) {
    let run = script(program);
    assert_eq!(run.status, Some(0), "{program}\n{}", run.stderr);
    assert!(run.stdout.starts_with("proved:") && run.stdout.lines().count() == 1, "{program}\n{}", run.stdout);
}

#[track_caller]
pub fn refuted(program: &str, case: &str) {
    let run = script(program);
    assert_eq!((run.status, run.stdout.as_str()), (Some(1), ""), "{program}\n{}", run.stderr);
    let message = format!("the claim is refuted for {case}\n");
    assert!(run.stderr.contains(&message), "{program}\nexpected {case}\n{}", run.stderr);
}

#[track_caller]
pub fn undecided(program: &str) -> Run {
    let run = script(program).fails(3, "undecided:").fails(3, "checked");
    assert_eq!(run.stdout, "", "{program}");
    run
}

#[test]
fn nim_in_normal_and_misere_play() {
    for claim in [
        "outcome(G(x, y, z)) == P iff x xor y xor z == 0",
        "outcome(G(x, y, z)) == N iff x xor y != z",
        "x == y and z == 0 implies outcome(G(x, y, z)) == P",
        "grundy(G(x, y, z)) == x xor y xor z",
        "outcome(misere(G(x, y, z))) == P iff x xor y xor z == (if max(x, y, z) > 1 then 0 else 1)",
    ] {
        proved(&format!("{HEAPS}\nprove {claim} {ALL_TRIPLES}"));
    }
}

#[test]
fn chocolate_bars() {
    for (ruleset, claim) in [
        ("StepChocolate[2]", "outcome(G(x, y, z)) == P iff x xor y xor z == 0"),
        ("StepChocolate[4]", "grundy(G(x, y, z)) == x xor y xor z"),
        ("TriangleChocolate[3]", "outcome(G(x, y, z)) == P iff x xor y xor z == 0"),
        ("TriangleChocolate[5]", "outcome(G(x, y, z)) == P iff (x - 1) xor y xor (z - 1) == 0"),
    ] {
        proved(&format!("let G = {ruleset}\nprove {claim} {ALL_TRIPLES}"));
    }
}

#[test]
fn rules_of_every_kind() {
    for (rules, claim) in [
        ("subtract 1..3", "grundy(G(n)) == n mod 4"),
        ("win if n == 0; subtract 1..3", "outcome(G(n)) == P iff n mod 4 == 1"),
        ("lose if n == 5; subtract 1..2", "outcome(G(n)) == P iff (if n < 5 then n mod 3 == 0 else n mod 3 == 2)"),
        ("draw if n == 0; subtract 1", "outcome(G(n)) == D"),
        ("draw if n == 3; subtract 2", "outcome(G(n)) == P iff n == 1 or n mod 4 == 0"),
        ("require n % 3 != 2; subtract 1..2", "outcome(G(n)) == P iff n mod 3 == 0"),
        ("move n - t for t in 1..n if t % 2 == 1", "grundy(G(n)) == n mod 2"),
        ("move n // 2 if n > 0", "outcome(G(2 * n + 1)) != outcome(G(n))"),
    ] {
        proved(&format!("game G(n) {{ {rules} }}\nprove {claim} for n in positions(G)"));
    }
}

#[test]
fn several_clamps() {
    // Lowering x to 0 takes everything, and nothing else ends play at once.
    proved(&format!(
        "game G(x, y, z) {{ clamp z <= y; clamp y <= x; reduce x, y, z }}
         prove outcome(G(x, y, z)) == P iff x == 0 {ALL_TRIPLES}"
    ));
}

#[test]
fn play_may_end_by_a_lexicographic_order() {
    // Every play from (x, y) lasts 3x + y moves.
    proved(
        "game G(x, y) { move (x - 1, y + 2); subtract 1 from y }
         prove outcome(G(x, y)) == P iff (x + y) mod 2 == 0 for (x, y) in positions(G)",
    );
}

#[test]
fn kayles_by_its_period() {
    proved("prove outcome(Kayles(n)) == P iff n == 0 for n in naturals");
    proved("prove n >= 71 implies grundy(Kayles(n + 12)) == grundy(Kayles(n)) for n in naturals");
    // The last exception to the period is at 70.
    refuted("prove n >= 60 implies grundy(Kayles(n + 12)) == grundy(Kayles(n)) for n in naturals", "n = 70");
}

#[test]
fn arithmetic() {
    for claim in [
        "a + b == (a xor b) + 2 * (a & b)",
        "min(a, b) + max(a, b) == a + b",
        "(a - b) // 3 * 3 + (a - b) % 3 == a - b",
        "(a << 3) >> 2 == 2 * a",
        "distance(a, b) == distance(b, a)",
    ] {
        proved(&format!("def distance(a, b) = max(a - b, b - a)\nprove {claim} for a in naturals for b in naturals"));
    }
    refuted("prove 3 * a + 5 * b != 22 for a in naturals for b in naturals", "a = 4, b = 2");
    refuted("prove a + b != 9 for a in naturals for b in naturals", "a = 4, b = 5");
}

type Triple = (i64, i64, i64);
type Height = fn(i64, i64) -> i64;
type Formula = fn(Triple) -> bool;

/// The least position of a chocolate bar at which a formula for the P-positions is wrong.
fn least_counterexample(height: Height, formula: Formula) -> Triple {
    const SIDE: i64 = 40;
    let mut losing = HashSet::new();
    let mut wrong = Vec::new();
    let cube = (0..SIDE.pow(3)).map(|i| (i / SIDE / SIDE, i / SIDE % SIDE, i % SIDE));
    for (x, y, z) in cube.filter(|&(x, y, z)| y <= height(x, z)) {
        let mut cuts = (0..x).map(|u| (u, y, z)).chain((0..y).map(|v| (x, v, z))).chain((0..z).map(|w| (x, y, w)));
        let loses = !cuts.any(|(x, y, z)| losing.contains(&(x, y.min(height(x, z)), z)));
        if loses {
            losing.insert((x, y, z));
        }
        if loses != formula((x, y, z)) {
            wrong.push((x, y, z));
        }
    }
    wrong.into_iter().min_by_key(|&(x, y, z)| (x.max(y).max(z), x, y, z)).expect("the formula is wrong somewhere")
}

#[track_caller]
fn refuted_as_by_brute_force(height: (&str, Height), formula: (&str, Formula)) {
    let (x, y, z) = least_counterexample(height.1, formula.1);
    let program = format!(
        "game G(x, y, z) {{ clamp y <= {}; reduce x, y, z }}\nprove outcome(G(x, y, z)) == P iff {} {ALL_TRIPLES}",
        height.0, formula.0
    );
    refuted(&program, &format!("x = {x}, y = {y}, z = {z}"));
}

#[test]
fn mutated_formulas_are_refuted() {
    let formulas: [(&str, Formula); 6] = [
        ("x xor y xor z == 1", |(x, y, z)| x ^ y ^ z == 1),
        ("x xor z == 0", |(x, _, z)| x ^ z == 0),
        ("x + y == z or y + z == x", |(x, y, z)| x + y == z || y + z == x),
        ("(x - 1) xor y xor (z - 1) == 0", |(x, y, z)| (x - 1) ^ y ^ (z - 1) == 0),
        ("(x xor y xor z) % 32 == 0", |(x, y, z)| (x ^ y ^ z) % 32 == 0),
        ("x xor y xor z == 0 and y != 11", |(x, y, z)| x ^ y ^ z == 0 && y != 11),
    ];
    for formula in formulas {
        refuted_as_by_brute_force(("(x + z) // 3", |x, z| (x + z) / 3), formula);
    }
}

#[test]
fn mutated_rules_are_refuted() {
    let heights: [(&str, Height); 5] = [
        ("(x + z) // 2", |x, z| (x + z) / 2),
        ("(x + z) // 5", |x, z| (x + z) / 5),
        ("(x + z) // 8", |x, z| (x + z) / 8),
        ("z", |_, z| z),
        ("z // 3", |_, z| z / 3),
    ];
    for height in heights {
        refuted_as_by_brute_force(height, ("x xor y xor z == 0", |(x, y, z)| x ^ y ^ z == 0));
    }
}

#[test]
fn counterexamples_beyond_any_table() {
    // 2^40 leaves 1 when divided by 3, so the extra move, of 3, first joins two P-positions at 2^40 + 2.
    let far = 1_u64 << 40;
    refuted("prove grundy(Subtraction[{1, 2}](n)) == n mod 3 and n != 2^40 for n in naturals", &format!("n = {far}"));
    refuted(
        "game G(n) { subtract 1..2; move n - 3 if n >= 2^40 }
         prove outcome(G(n)) == P iff n mod 3 == 0 for n in naturals",
        &format!("n = {}", far + 2),
    );
    refuted(
        &format!("{HEAPS}\nprove outcome(G(x, y, z)) == P iff x xor y xor z == 0 and z < 2^40 {ALL_TRIPLES}"),
        &format!("x = 0, y = {far}, z = {far}"),
    );
}

#[test]
fn splitting_without_a_period_is_undecided() {
    undecided("prove grundy(GrundysGame(n)) < 1000 for n in naturals");
}

#[test]
fn play_without_end_proves_nothing() {
    // The even numbers satisfy the equations of the P-positions, but nobody ever loses.
    undecided("game Up(n) { move n + 1 }; prove outcome(Up(n)) == P iff n mod 2 == 0 for n in naturals")
        .fails(3, "end");
}

#[test]
fn a_term_out_of_reach_is_checked_but_never_proved() {
    undecided("prove n * n >= n for n in naturals");
    refuted("prove is_prime(n * n + n + 41) for n in naturals", "n = 40");
}

#[test]
fn finitely_many_cases_are_left_to_assert() {
    script("prove n < 5 for n in 1..3").fails(2, "assert");
    script("prove 1 < 2").fails(2, "assert");
}

/// What a random ruleset has besides a rule that lowers x and one that lowers y.
#[derive(Clone, Copy)]
enum Twist {
    Clamp(i64),
    Require(i64),
    Win(i64),
    Lose(i64),
    Diagonal(i64),
    Hop(i64),
}

/// A ruleset on (x, y) whose moves lower one coordinate and raise none.
struct Random {
    /// What may be taken from x and from y; none for any amount.
    amounts: [Option<Vec<i64>>; 2],
    twist: Twist,
}

impl Random {
    fn new(seed: u64) -> Random {
        let mut rng = Rng::with_seed(seed);
        let amounts = [(); 2].map(|()| match rng.u8(..3) {
            0 => None,
            1 => Some((1..=rng.u8(1..4).into()).collect()),
            _ => Some(vec![1, rng.u8(2..5).into()]),
        });
        let twist = match rng.u8(..6) {
            0 => Twist::Clamp(rng.u8(1..4).into()),
            1 => Twist::Require(rng.u8(..4).into()),
            2 => Twist::Win(rng.u8(..4).into()),
            3 => Twist::Lose(rng.u8(1..5).into()),
            4 => Twist::Diagonal(rng.u8(1..3).into()),
            _ => Twist::Hop(rng.u8(2..4).into()),
        };
        Random { amounts, twist }
    }

    fn text(&self) -> String {
        let [x, y] = [0, 1].map(|axis| match (&self.amounts[axis], ["x", "y"][axis]) {
            (None, name) => format!("reduce {name}"),
            (Some(all), name) if all.last() == Some(&(all.len() as i64)) => {
                format!("subtract 1..{} from {name}", all.len())
            }
            (Some(all), name) => format!("subtract {all:?} from {name}"),
        });
        let twist = match self.twist {
            Twist::Clamp(k) => format!("clamp y <= x // {k}"),
            Twist::Require(k) => format!("require y <= x + {k}"),
            Twist::Win(k) => format!("win if x + y == {k}"),
            Twist::Lose(k) => format!("lose if x == {k}"),
            Twist::Diagonal(k) => format!("move (x - {k}, y - 1)"),
            Twist::Hop(k) => format!("move (x - 2, y) if y % {k} == 0"),
        };
        format!("game G(x, y) {{ {x}; {y}; {twist} }}")
    }

    /// The P-positions up to `most`, in lexicographic order, by brute force.
    fn lost(&self, most: i64) -> Vec<(i64, i64)> {
        let mut is_lost = vec![vec![false; most as usize + 1]; most as usize + 1];
        let mut lost = vec![];
        for (x, y) in (0..=most).flat_map(|x| (0..=most).map(move |y| (x, y))) {
            let amounts = |axis: usize, all: i64| self.amounts[axis].clone().unwrap_or_else(|| (1..=all).collect());
            let mut options: Vec<_> = amounts(0, x).into_iter().map(|t| (x - t, y)).collect();
            options.extend(amounts(1, y).into_iter().map(|t| (x, y - t)));
            match self.twist {
                Twist::Clamp(k) if y > x / k => continue,
                Twist::Require(k) if y > x + k => continue,
                Twist::Win(k) if x + y == k => continue,
                Twist::Clamp(k) => options.iter_mut().for_each(|(x, y)| *y = (*x / k).min(*y)),
                Twist::Lose(k) if x == k => options.clear(),
                Twist::Diagonal(k) => options.push((x - k, y - 1)),
                Twist::Hop(k) if y % k == 0 => options.push((x - 2, y)),
                _ => {}
            }
            if !options.into_iter().any(|(x, y)| x >= 0 && y >= 0 && is_lost[x as usize][y as usize]) {
                is_lost[x as usize][y as usize] = true;
                lost.push((x, y));
            }
        }
        lost
    }
}

#[test]
fn guessed_formulas_agree_with_brute_force_and_can_be_pasted() {
    // Twice the side of the table that a formula is guessed from.
    const MOST: i64 = 255;
    let mut found = 0;
    for random in (0..16).map(Random::new) {
        let ruleset = random.text();
        let ask = "let found = guess(G); print if found != none and found.proved then found.formula else \"\"";
        let answer = run(&["-e", &ruleset, "-e", ask]).output();
        let formula = answer.trim();
        if formula.is_empty() {
            continue;
        }
        let listing =
            script(&format!("{ruleset}\nprint x, y for (x, y) in positions(G, {MOST}) if {formula}")).output();
        let expected: String = random.lost(MOST).iter().map(|(x, y)| format!("{x} {y}\n")).collect();
        assert!(listing == expected, "{ruleset}\n{formula}");
        proved(&format!("{ruleset}\nprove outcome(G(x, y)) == P iff {formula} for (x, y) in positions(G)"));
        found += 1;
    }
    assert!(found >= 4, "only {found} formulas were proved");
}

#[test]
fn learned_automata_agree_with_brute_force() {
    let mut found = 0;
    for random in (100..112).map(Random::new) {
        let ruleset = random.text();
        let ask = "let found = automaton(G, limit: 64); print found != none and found.proved";
        if run(&["-e", &ruleset, "-e", ask]).output() != "true\n" {
            continue;
        }
        // These rows lie beyond the table. The claim gives no formula, so its proof needs the automaton.
        let lost = random.lost(70);
        let rows = [67, 70].map(|row| {
            let ys: String = lost.iter().filter(|(x, _)| *x == row).map(|(_, y)| format!(" or y == {y}")).collect();
            format!("(x == {row} and y <= 70 implies (outcome(G(x, y)) == P iff false{ys}))")
        });
        proved(&format!("{ruleset}\nprove {} for (x, y) in positions(G)", rows.join(" and ")));
        found += 1;
    }
    assert!(found >= 4, "only {found} automata were proved");
}

#[test]
fn a_formula_that_fits_only_the_table_is_not_offered() {
    // The nim-sum fits this bar up to 31; `mutated_rules_are_refuted` finds where it fails.
    script("assert guess(TriangleChocolate[8]) == none").output();
}

#[test]
fn an_automaton_accepts_only_positions() {
    // The P-positions are the even numbers below 2^20. That takes a state before each digit, one after, and one to reject.
    script("game G(n) { require n < 2^20; subtract 1 }\nassert automaton(G).states == 22").output();
}

#[test]
fn a_misere_sum_is_undecided() {
    undecided("prove outcome(misere(Kayles(n, n))) != D for n in naturals").fails(3, "cannot reach");
}

#[test]
fn positions_with_hundreds_of_digits() {
    script(&format!(
        "{HEAPS}
         let (y, z) = (7^200, 10^300)
         let x = y xor z
         assert outcome(StepChocolate[2](x, y, z)) == P and outcome(StepChocolate[2](x + 1, y, z)) == N
         assert len(winning_moves(G(x, y, z))) == 0
         assert [coords(p) for p in winning_moves(G(2^2000, y, z))] == [(x, y, z)]
         assert [coords(p) for p in winning_moves(G(z + 3, z + 2, z))] == [(2, z + 2, z), (z + 3, 3, z), (z + 3, z + 2, 1)]"
    ))
    .output();
}

#[test]
fn unrolled_loops_do_not_change_which_counterexample_is_least() {
    let claim = "prove (if k == 0 then a != 2^40 else b != 2^40) for a in naturals for b in naturals for k in [0, 1]";
    run(&["-e", claim]).fails(1, "a = 0, b = 1099511627776, k = 1");
}

#[test]
fn a_claim_without_a_case_is_not_proved() {
    run(&["-e", "prove false for n in naturals if n < 0"]).fails(2, "no case");
}

#[test]
fn a_range_that_ends_at_the_largest_word_is_not_endless() {
    for cases in ["0..2^63 - 1", "positions(Nim, 2^63 - 1)"] {
        script(&format!("prove n <= 2^63 - 1 for m in naturals for n in {cases}")).fails(3, "undecided");
    }
}

#[test]
fn a_claim_may_ask_about_a_game_inside_a_fold() {
    let game = "game G(a, b) { reduce a, b }";
    script(&format!("{game}; prove any(outcome(G(x, z)) == P for z <= x) for x in naturals")).output();
    script(&format!("{game}; prove any(outcome(G(x, z)) == P for z < x) for x in naturals")).fails(1, "x = 0");
}

#[test]
fn an_endless_loop_inside_a_clause_is_not_cut_short() {
    script("prove x < 0 for x in naturals if not any(k > x for k in naturals)").fails(2, "no case");
}

#[test]
fn an_int_coordinate_is_not_taken_for_a_natural() {
    let games = "game H(x, y: int) { reduce x }; game Z(y: int) {}; game F[k](x, y: int) { reduce x }";
    for claim in [
        "prove y >= 0 for (x, y) in positions(H)",
        "prove y > 0 for (x, y) in positions(misere(H))",
        "let every = positions(Z); prove y >= 0 for y in every",
        "prove y >= 0 for k in naturals for (x, y) in positions(F[k])",
        "prove y >= 0 for n in naturals if n > 2^40 for (x, y) in positions(H)",
        "prove n < 2^40 or all(y + n >= 0 for y in positions(Z)) for n in naturals",
    ] {
        script(&format!("{games}\n{claim}")).fails(2, "`y` is an `int`");
    }
    refuted("prove y >= 0 for a in naturals for y in [a, -a]", "a = 1, y = -1");
}

#[test]
fn a_guess_that_fails_below_zero_is_not_returned() {
    // From -1 there is no move, so it is lost, and odd. From 0 on, the even numbers are lost.
    let game = "game G(n: int) { move n - 1 if n > 0 }";
    assert_eq!(script(&format!("{game}\nprint guess(G), guess_grundy(G), automaton(G)")).output(), "none none none\n");
    let game = "game G(x, y: int) { reduce x }";
    assert_eq!(script(&format!("{game}\nprint guess(G).formula, guess(G).proved")).output(), "x == 0 false\n");
}
