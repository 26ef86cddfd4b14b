//! Claims about Grundy values, guessed formulas for them, and the phrasings that `prove` takes.

use crate::proofs::{proved, refuted, undecided};
use crate::runner::{run, script};

/// The Grundy values of the bar with y ≤ ⌊max(z − shift, 0) / k⌋, by z and then by y.
fn step_bar(k: usize, shift: isize, most: usize) -> Vec<Vec<usize>> {
    let mut values: Vec<Vec<usize>> = vec![];
    for z in 0..=most {
        let mut row = vec![];
        for y in 0..=z.saturating_add_signed(-shift) / k {
            let mut is_taken = vec![false; 2 * most + 4];
            values
                .iter()
                .map(|lower| lower[y.min(lower.len() - 1)])
                .chain(row.iter().copied())
                .for_each(|value| is_taken[value] = true);
            row.push(is_taken.iter().position(|is_taken| !is_taken).unwrap());
        }
        values.push(row);
    }
    values
}

#[test]
fn formulas_for_odd_step_bars_agree_with_brute_force() {
    for k in [1, 3, 5, 7, 9] {
        let game = format!("game G(y, z) {{ clamp y <= z // {k}; reduce y, z }}");
        let formula =
            run(&["-e", &game, "-e", "let found = guess_grundy(G); assert found.proved; print found.formula"]).output();
        let listing = script(&format!("print {} for z <= 300 for y <= z // {k}", formula.trim())).output();
        assert!(
            listing == step_bar(k, 0, 300).concat().iter().map(|value| format!("{value}\n")).collect::<String>(),
            "{formula}"
        );
        proved(&format!("{game}\nprove grundy(G(y, z)) == {} for (y, z) in positions(G)", formula.trim()));
    }
}

#[test]
fn a_free_nim_heap_is_learned_from_the_values_of_the_rest() {
    let (game, values) = ("game G(x, y, z) { clamp y <= (z + 4) // 2; reduce x, y, z }", step_bar(2, -4, 600));
    // The claim gives no formula.
    let cases = [100, 277, 302]
        .map(|y| format!("(y == {y} and z == 600 implies (outcome(G(x, y, z)) == P iff x == {}))", values[600][y]));
    let line = script(&format!("{game}\nprove {} for (x, y, z) in positions(G)", cases.join(" and "))).output();
    assert!(line.contains("learned from a table"), "{line}");
}

#[test]
fn other_kinds_of_formula() {
    for (game, formula) in [
        // Miyadera and others, arXiv:1711.01411.
        ("game G(x, y) { reduce x, y; move (x - 1, y - 1) }", "(x + y) mod 3 + 3 * ((x // 3) xor (y // 3))"),
        ("game G(x, y, z) { clamp y <= z // 4; reduce x, y, z }", "x xor (y xor z)"),
        ("game G(n) { subtract 1..4 }", "n mod 5"),
        ("game G(n) { move n - t for t in 3..n }", "n // 3"),
    ] {
        assert_eq!(
            run(&["-e", game, "-e", "let found = guess_grundy(G); print found.formula, found.proved"]).output(),
            format!("{formula} true\n")
        );
    }
    script(
        "assert guess_grundy(Wythoff) == none and not guess_grundy(LaskersNim).proved and guess_grundy(Kayles).proved",
    )
    .output();
    script("assert guess(Wythoff).formula == \"min(x, y) == floor(abs(x - y) * phi)\"").output();
}

#[test]
fn a_claim_may_need_only_small_values_or_a_few_rows() {
    // Two heaps with a pass, arXiv:2501.15786.
    let game = "game G(x, y, p) { require p <= 1; reduce x, y; move (x, y, 0) if p == 1 and x + y > 0 }";
    let claim = "prove grundy(G(x, y, 1)) == 1 iff (x, y) in {(0, 2), (2, 0)} or (x == y and x != 0 and x != 2";
    proved(&format!("{game}\n{claim}) for x in naturals for y in naturals"));
    refuted(
        &format!("{game}\n{claim} and x != 10^9) for x in naturals for y in naturals"),
        "x = 1000000000, y = 1000000000",
    );
    proved("prove grundy(Wythoff(2, y + 3)) == grundy(Wythoff(2, y)) + 3 for y in naturals");
    refuted("prove grundy(Wythoff(2, y)) != 10^12 for y in naturals", "y = 1000000000001");
}

#[test]
fn a_bound_on_a_coordinate_that_moves_raise_hides_nothing() {
    // Every play from (x, y) lasts 3x + y moves.
    let game = "game G(x, y) { move (x - 1, y + 2); subtract 1 from y }";
    proved(&format!("{game}; prove outcome(G(x, 0)) == P iff x % 2 == 0 for x in naturals"));
}

#[test]
fn a_parameter_may_range_over_the_naturals() {
    let game = "game G[k](n) { move n - t for t in k..n }";
    proved(&format!("{game}; prove outcome(G[k + 1](n)) == P iff n <= k for k in naturals for n in naturals"));
    proved(&format!(
        "{game}; prove outcome(G[k](n)) == P iff n < k for k in naturals if k > 0 for n in positions(G[k])"
    ));
    refuted(
        &format!("{game}; prove outcome(G[k + 1](n)) == P iff n <= min(k, 10^9) for k in naturals for n in naturals"),
        "k = 1000000001, n = 1000000001",
    );
    let game = "game G[k](n) { subtract 1..k }";
    proved(&format!(
        "{game}; prove outcome(G[k](n)) == P iff n == 0 or n == k + 1 for k in naturals if k > 0 for n <= 2 * k + 1"
    ));
}

#[test]
fn claims_may_relate_games_in_different_digits() {
    proved(
        "prove outcome(Nim(x, y)) == P and x > 0 implies outcome(Wythoff(x, y)) == N for x in naturals for y in naturals",
    );
    let heap = "def g(n) = grundy(Subtraction[{1, 2}](n))";
    proved(&format!("{heap}; prove g(n + 2) == mex([g(n), g(n + 1)]) for n in naturals"));
    proved("prove all(outcome(Wythoff(x, y)) == N for y in 2 * x + 1..3 * x) for x in naturals");
}

#[test]
fn an_answer_does_not_depend_on_what_was_asked_before() {
    let question = "print outcome(StepChocolate[3](5, 10^20, 10^21)), grundy(StepChocolate[5](1, 0, 10^20))";
    for before in ["", "let a = automaton(StepChocolate[3], limit: 4)", "let a = automaton(StepChocolate[3])"] {
        assert_eq!(script(&format!("{before}\n{question}")).output(), "N 100000000000000000001\n");
    }
}

#[test]
fn what_has_no_automaton_ends_undecided() {
    undecided("prove grundy(Wythoff(x, y)) <= x + y for (x, y) in positions(Wythoff)").fails(3, "no automaton");
}
