//! `--show-code` shows what was compiled, and `--skip-passes` changes only that.

use crate::runner::run;

const SQUARES: &str = "print sum(n * n for n < 100000)";

/// The code of a program, which must print this.
fn code(flags: &[&str], program: &str, printed: u64) -> String {
    let shown = run(&[&["--show-code", "--threads", "1", "-e", program], flags].concat()).ends_with(0);
    assert_eq!(shown.stdout, format!("{printed}\n"));
    shown.stderr
}

fn code_of_squares(flags: &[&str]) -> String {
    code(flags, SQUARES, (0..100_000).map(|n| n * n).sum())
}

#[test]
fn the_code_is_the_same_on_each_run_and_a_small_question_has_none() {
    let shown = code_of_squares(&[]);
    assert!(shown.starts_with("code: function ") && shown.contains("host0(p0, "), "{shown}");
    assert_eq!(shown, code_of_squares(&[]));
    assert_eq!(shown, code_of_squares(&["--evaluate-code"]));
    assert_eq!(code(&[], "print 1", 1), "");
}

#[test]
fn passes_shorten_the_code_and_can_be_skipped() {
    let lines = |flags: &[&str]| code_of_squares(flags).lines().count();
    let (all, some) = (lines(&[]), lines(&["--skip-passes", "dead-code,merge-blocks"]));
    assert!(all < some && all < lines(&["--skip-passes", "all"]));
    run(&["--skip-passes", "inline", "-e", SQUARES]).fails(2, "fold-constants, thread-jumps");
}

/// Each of these 120 games needs code for its moves, and for the loop over its positions.
#[test]
fn a_sweep_compiles_only_a_few_times() {
    let program = "game G[a, b](n) { move n - a; move n // b if n > 0 }
        print sum(count(remoteness(G[a, b](n)) % 2 == 0 for n < 9000) for a in 1..40 for b in [3, 5, 6])";
    let lost = |a: usize, b: usize| {
        let mut is_lost = vec![true; 9000];
        (1..9000).for_each(|n| is_lost[n] = !(is_lost[n / b] || (n >= a && is_lost[n - a])));
        is_lost.iter().filter(|&&is_lost| is_lost).count() as u64
    };
    let shown = code(&[], program, (1..=40).flat_map(|a| [3, 5, 6].map(|b| lost(a, b))).sum());
    let compilations = shown.matches("code: function").count();
    assert!((2..40).contains(&compilations), "{compilations}");
}

/// The P-positions of this game are the multiples of 3.
#[test]
fn a_scan_and_the_loop_that_reads_it_get_quick_copies() {
    let program = "game G(n) { left subtract {1, 2}; right subtract {1, 2} }
        print count(outcome(G(n)) == P for n < 300000)";
    let guarded = |flags: &[&str]| {
        let shown = code(flags, program, 100_000);
        shown.split("code: function").filter(|module| module.contains(", 0x40000000)")).count()
    };
    assert!(guarded(&[]) >= 2 && guarded(&["--skip-passes", "split-loops"]) == 0);
}

/// Each move sets one of ten bits. The stack of options grows by eight bytes times the filter.
#[test]
fn a_short_move_is_listed_without_a_branch() {
    let program = "puzzle Fill(b: list) { move b[i] = 1 for i < 10 if b[i] == 0; goal sum(b) == 10 }
        print solve(Fill([0] * 10)).length";
    let shown = code(&["--engine", "eager"], program, 10);
    let has_no_branch = |module: &str| module.matches(" * 8)").count() >= 10 && !module.contains("& 1) == 0 then");
    assert!(shown.split("code: function").any(has_no_branch), "{shown}");
}
