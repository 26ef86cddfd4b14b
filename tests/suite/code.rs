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
