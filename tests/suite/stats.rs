//! `--stats` and `:time` say what ran.

use crate::runner::{run, script};

const TABLE: &str = "print grundy(Wythoff(30, 40))";

#[test]
fn stats_name_the_engine_on_standard_error() {
    let (quiet, told) = (run(&["-e", TABLE]), run(&["--stats", "-e", TABLE]));
    assert_eq!((quiet.stdout.as_str(), quiet.stderr.as_str()), (told.stdout.as_str(), ""));
    told.fails(0, "stats: Wythoff: table of Grundy values (3 rays)");
    run(&["--stats", "--engine", "plain", "-e", TABLE]).fails(0, "no shortcut under --engine plain");
    run(&["test", "--stats", "examples/wythoff.game"]).fails(0, "stats: ");
}

#[test]
fn stats_outlive_an_error() {
    run(&["--stats", "-e", &format!("{TABLE}; print 1 // 0")]).fails(2, "stats: Wythoff");
    run(&["--stats", "--max-steps", "2000000", "-e", "print grundy(Cram(grid(7, 9)))"]).fails(3, "stats: Cram");
}

/// Otherwise each case of the second loop would stop to fill one more cell.
#[test]
fn a_table_grows_ahead_of_a_loop_past_the_bound_of_an_earlier_one() {
    let code = "game G(n) { require n != 10^9; move G(n - 2) if n >= 2 }
        assert grundy(G(n)) == n // 2 mod 2 for n in positions(G, 99)
        assert grundy(G(n)) == n // 2 mod 2 for m < 300000 with n = m + 1";
    let stats = run(&["--stats", "-e", code]).fails(0, "table of Grundy values").stderr;
    assert!(!stats.contains("300,001 positions"), "{stats}");
}

#[test]
fn time_reports_only_on_its_own_code() {
    let timed = script(&format!("print grundy(Kayles(9))\n:time {TABLE}\nprint grundy(Euclid(9, 7))"));
    let timed = timed.fails(0, "stats: Wythoff");
    assert!(timed.stdout.contains("time: "), "{}", timed.stdout);
    assert_eq!(timed.stderr.lines().count(), 1, "{}", timed.stderr);
}

#[test]
fn stats_have_their_own_json_kind() {
    let line: serde_json::Value = serde_json::from_str(&run(&["--stats", "--json", "-e", TABLE]).stderr).unwrap();
    assert_eq!(line["kind"], "stats");
    assert!(line["text"].as_str().unwrap().starts_with("Wythoff: "));
}

#[test]
fn a_flood_is_cut_short() {
    let flood = run(&["--stats", "-e", "print sum(grundy(Subtraction[{k}](500)) for k in 1..300)"]);
    assert_eq!(flood.fails(0, "lines left out").stderr.lines().count(), 40);
}

#[test]
fn stats_say_why_an_engine_declined() {
    for (code, line) in [
        ("print grundy(Chomp([1] * 9))", "no table, which needs at most eight coordinates"),
        ("game G(n) { move n // 2 if n > 0 }; print grundy(G(9))", "no heap sequence, which needs subtraction"),
        ("print grundy(Euclid(1000, 1618))", "no table, as most of it would be unreachable"),
        ("print grundy(misere(Kayles(5)))", "no table, as under misère play no move may split"),
        ("print outcome(misere(Cram(grid(2, 2))))", "no bitboards, which need normal play"),
        (
            "puzzle Q(n) { move 2 * n; goal n == 8 }; solve(Q(1))",
            "Q: breadth-first search with interpreted moves, 3 positions",
        ),
        ("puzzle Q(n) { move 2 * n; goal n == 8 }; solve(Q(1))", "no counting of moves, which needs moves that add"),
        ("puzzle Q(n) { move n + 2; goal n == 8 }; solve(Q(1))", "Q: invariants and counts of the moves"),
        ("def f(n) = if n == 0 then 0 else f(n - 1); f(9)", "def f: interpreted and memoised, 10 results"),
    ] {
        run(&["--stats", "-e", code]).fails(0, line);
    }
}

/// The rule fails at a heap of 7, which is left to the general search to report.
#[test]
fn an_engine_that_has_answered_is_named_after_it_declines() {
    let code = "game G(b: list) { draw if [1, 2, 3][b[0]] == 0; move b[i] -= 1 for i < len(b) }
        print outcome(G(b), first: L) for b in [[2, 1, 1, 1], [7, 0, 0, 0]]";
    let run = run(&["--stats", "--engine", "eager", "-e", code]).fails(2, "the index 7 is out of range");
    assert!(run.stderr.contains("G: search for the winner"), "{}", run.stderr);
}
