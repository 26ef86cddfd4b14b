//! Programs that have no machine code as a whole still run natively, against theorems and published results.

use crate::runner::run;

const VALUES: &str = "search on packed keys with native moves";

#[track_caller]
fn holds(code: &str, lines: &[&str]) {
    let run = run(&["--stats", "--timeout", "100s", "-e", code]).ends_with(0);
    lines.iter().for_each(|line| assert!(run.stderr.contains(line), "{line:?} is not in:\n{}", run.stderr));
}

/// A power of ten leaves 1 modulo 9, so this takes 1 to 3 counters.
#[test]
fn only_the_operation_without_machine_code_is_interpreted() {
    let code = "game G(n, s: set) { move n -= (10^30 * t + 9 * n) % 9 for t in s }
        assert grundy(G(n, {1, 2, 3})) == n % 4 for n in [9000, 9003]";
    holds(code, &[VALUES, "the interpreter does `10^30 * t`"]);
}

/// The kind of the result changes twice, long after the loop has been compiled.
#[test]
fn a_loop_outlives_a_change_in_what_the_interpreter_gives() {
    let code = r#"let items = [1, 1/2, "a", 10^20]
        assert [n for n < 200000 if len(str(items[n // 50000])) == 1 and n % 25000 == 7] == [7, 25007, 100007, 125007]"#;
    holds(code, &["native code"]);
}

/// Sorting by halves leaves Nim as it is.
#[test]
fn a_helper_may_recurse_in_two_branches() {
    let code = "def merged(a, b) = if len(a) == 0 or len(b) == 0 then a + b
            else if a[0] <= b[0] then [a[0]] + merged(a[1..], b) else [b[0]] + merged(a, b[1..])
        def in_order(l) = if len(l) < 2 then l else merged(in_order(l[0..<h]), in_order(l[h..])) with h = len(l) // 2
        game G(b: list) { move in_order(b[0..<i] + [k] + b[i + 1..]) for i < len(b) for k < b[i] }
        assert grundy(G([9, 14, 7, 11, 12])) == 9 xor 14 xor 7 xor 11 xor 12";
    holds(code, &[VALUES]);
}

/// Without its memo this would make 2^60 calls. C(60, 30) is in every table of binomial coefficients.
#[test]
fn a_helper_that_needs_its_memo_gets_it() {
    let code = "def paths(l) = if min(l) == 0 then 1 else paths([l[0] - 1, l[1]]) + paths([l[0], l[1] - 1])
        assert max(paths([k % 31, 30]) for k < 50000) == 118264581564861424";
    holds(code, &["native code"]);
}

/// Hofstadter's married sequences differ just where n + 1 is a Fibonacci number.
#[test]
fn functions_that_call_each_other_share_a_memo() {
    let code = "def f(n) = if n == 0 then 1 else n - m(f(n - 1))
        def m(n) = if n == 0 then 0 else n - f(m(n - 1))
        assert f(200000) > 0 and [n + 1 for n < 200000 if f(n) != m(n)] == [fibonacci(k) for k in 2..27]";
    holds(code, &["native code and memoised"]);
}

/// The sum of 1 / (k (k + 1)) telescopes.
#[test]
fn a_function_may_give_fractions_and_tuples() {
    let code = "def s(n) = if n == 0 then (0, true) else (s(n - 1)[0] + 1 / (n * (n + 1)), not s(n - 1)[1])
        assert s(9001) == (9001 / 9002, false)";
    holds(code, &["def s: native code and memoised"]);
}

#[test]
fn positions_may_hold_dicts_fractions_and_outcomes() {
    let nim = r#"game G(heaps: any) { move dict((h, if h == own then k else n) for (h, n) in heaps) for (own, most) in heaps for k < most }
        assert grundy(G(dict([("a", 19), ("bb", 24), ("c", 13)]))) == 19 xor 24 xor 13"#;
    holds(nim, &[VALUES]);
    let thirds =
        "game G(x: any, last: any) { move (x - t / 3, if last == L then R else L) for t in 1..4 if t <= 3 * x }
        assert grundy(G(3001, L)) == 9003 % 5";
    holds(thirds, &[VALUES]);
}

/// In Nim there is a winning move in each heap that has the highest bit of the sum.
#[test]
fn winning_moves_are_a_loop() {
    let code = "game G(x, y, z) { reduce x, y, z }
        def expected(x, y, z) = [p for p in [(y xor z, y, z), (x, x xor z, z), (x, y, x xor y)] if sum(p) < x + y + z]
        assert count([coords(p) for p in winning_moves(G(x, y, z))] == expected(x, y, z) for (x, y, z) in positions(G, 20)) == 21^3";
    let run = run(&["--stats", "-e", code]).fails(0, ": native code");
    assert!(!run.stderr.contains("the interpreter does"), "{}", run.stderr);
}

/// A scan also fills cells that no question needs, here those with n > 9.
#[test]
fn a_list_is_compared_with_a_huge_range_by_its_length() {
    let code = "game G(n) { subtract {1}; move n - 2 if n > 9 and partitions(n % 5) == (n..10^20) }
        assert grundy(G(n)) == n % 2 for n < 12
        assert [3, 4] == (3..4) and (3..4) != [3] and [] == (5..4) and [1] != (1..10^20)";
    run(&["--engine", "eager", "--max-memory", "200M", "-e", code]).ends_with(0);
}

/// Three hundred large numbers fit no key. Only the first twelve can be taken, in any pairs, which lasts six moves.
#[test]
fn the_loops_of_a_rule_are_native_where_positions_have_no_key() {
    let code =
        "game G(b: list) { move b[i] = 0, b[j] = 0 for j < len(b) if b[j] > 0 for i < j if b[i] + b[j] == 100000 }
        assert remoteness(G([if i < 12 then 50000 else 1000 + i for i < 300])) == 6";
    holds(code, &["with native loops and filters"]);
}

/// A Nim heap of 0 adds nothing, so this takes 1 to 3 counters.
#[test]
fn so_are_those_of_a_move_to_another_game() {
    let code = "game G(n) { move self(n - t) + Nim(0) for t in 1..n if t * t < 10 }
        assert grundy(G(3001)) == 3001 % 4";
    holds(code, &["with native loops and filters", "the interpreter does `move self(n - t) + Nim(0)"]);
}

/// Both count the partitions of 200, as MacMahon did.
#[test]
fn functions_that_call_each_other_may_differ_in_their_parameters() {
    let relay = "def p(n, most) = if n == 0 then 1 else sum(after(k, n) for k in 1..min(n, most))
        def after(k, n) = p(n - k, k)";
    let both = "def p(n, most) = if n == 0 then 1 else sum(q(k, k, n) for k in 1..min(n, most))
        def q(least, most, n) = sum(p(n - k, k) for k in least..most)";
    for (code, line) in [(relay, "def p: native code"), (both, "def p, q: native code")] {
        holds(&format!("{code}; assert p(200, 200) == 3972999029388"), &[line]);
    }
}

/// The list of all would take about 250 GB.
#[test]
fn a_loop_makes_its_choices_one_by_one() {
    let code = "assert first(t for t in tuples(0..9, 9) if sum(t) == 19) == [0, 0, 0, 0, 0, 0, 1, 9, 9]";
    run(&["--engine", "plain", "--max-memory", "100M", "-e", code]).ends_with(0);
}
