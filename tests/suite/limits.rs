//! Limits on time, memory and address space end a run with status 3, and what is no longer needed is freed.

use crate::runner::run;

/// A search of positions without end.
const GROWING: &str = "game G(s: set) { move s + {max(s) + k} for k in 1..9 }; print outcome(G({0}), limit: 10^10)";

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_address_space_is_heeded() {
    let limited = |kilobytes: u32, code: &str| {
        let line = format!("ulimit -v {kilobytes} && exec \"$0\" --timeout 100s -e \"$1\"");
        let output =
            std::process::Command::new("sh").args(["-c", &line, env!("CARGO_BIN_EXE_sprague"), code]).output().unwrap();
        (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    assert_eq!(limited(200_000, "print grundy(Nim(3, 4))"), (Some(0), "7\n".to_owned()));
    let deep = "def f(n) = if n == 0 then [0] else [1 + f(n - 1)[0]]; print f(240_000)";
    for (kilobytes, code) in
        [(200_000, deep), (200_000, GROWING), (500_000, GROWING), (500_000, "print len([x for x < 10^10])")]
    {
        let (status, text) = limited(kilobytes, code);
        assert!(status == Some(3) && text.contains("ulimit -v"), "{kilobytes}: {code}: {status:?}\n{text}");
    }
}

/// Sorting never looks at the clock, and here it would take minutes: each comparison reads two long lists.
#[test]
fn a_timeout_ends_a_step_that_does_not_poll() {
    let code = "let rows = [[0] * 100_000 + [k] for k < 2]; print 1; print len(sorted(rows * 500_000))";
    assert_eq!(run(&["--timeout", "1s", "-e", code]).fails(3, "time limit").stdout, "1\n");
}

#[test]
fn the_results_of_replaced_definitions_are_freed() {
    // Each round takes about 20 MB.
    let round = "def f(n) = if n < 0 then f(0) else [n] * 1000; print sum(len(f(n)) for n < 1200)\n";
    assert_eq!(run(&["--max-memory", "150M", "-e", &round.repeat(12)]).output(), "1200000\n".repeat(12));
}
