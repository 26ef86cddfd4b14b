//! Pins the engines and the steps of small versions of the benchmark's workloads, so that a refactoring shows that it
//! changed nothing. A change that is meant to save steps shows here too.

#[path = "../../benches/speed/programs.rs"]
mod programs;

use programs::*;

use crate::runner::run;

/// The program with a smaller size.
#[track_caller]
fn smaller(program: &str, from: &str, to: &str) -> String {
    assert!(program.contains(from), "{from} is not in {program}");
    program.replace(from, to)
}

/// A line of `--stats` without its bytes, which depend on the machine.
fn without_bytes(line: &str) -> String {
    let is_size = |part: &&str| [" byte", " bytes", " kB", " MB"].iter().any(|unit| part.ends_with(unit));
    let clause = |clause: &str| clause.split(", ").filter(|part| !is_size(part)).collect::<Vec<_>>().join(", ");
    line.trim_start_matches("stats: ").split("; ").map(clause).collect::<Vec<_>>().join("; ")
}

#[test]
fn engines_and_steps() {
    let workloads = [
        ("chocolate", smaller(CHOCOLATE, "300", "40")),
        ("wythoff", smaller(WYTHOFF, "1500", "150")),
        ("squares", smaller(SQUARES, "2_000_000", "20_000")),
        ("irregular", smaller(IRREGULAR, "1200", "100")),
        ("octal-sparse", smaller(OFFICERS, "500000", "5000")),
        ("cram", smaller(CRAM, "5, 8", "4, 5")),
        ("domineering", smaller(DOMINEERING, "2, 16", "2, 8")),
        ("divisors", smaller(DIVISORS, "32", "18")),
        ("stairs", smaller(STAIRS, "20", "5")),
        ("clobber", smaller(CLOBBER, "xoxox|oxoxo|xoxox|oxoxo", "xoxox|oxoxo|xoxox")),
        ("letters", smaller(LETTERS, "abbabaabbaababbabaababbaabba", "abbabaabbaababba")),
        ("pancakes", smaller(PANCAKES, "9", "7")),
        ("knights", smaller(KNIGHTS, "6", "4")),
        ("halving", smaller(HALVING, "4000", "200")),
        ("wrapping", smaller(WRAPPING, "3_000_000", "30_000")),
        ("dawson", smaller(DAWSON, "70", "30")),
        ("coins", smaller(COINS, "26", "16")),
        ("search", search(20)),
        ("retrograde", retrograde(20)),
        ("sweep", smaller(&smaller(SWEEP, "400", "40"), "49", "6")),
        ("table", smaller(DEAR_TABLE, "100_000", "1000")),
        ("winner", smaller(WINNER, "7, 7", "6, 6")),
        ("elephants", smaller(ELEPHANTS, "6", "3")),
        ("four", smaller(CONNECT_FOUR, "5, 6", "4, 4")),
        (
            "fox-and-geese",
            smaller(FOX, "........|........|.x.x.x.x|........|........|o.......", ".x.x|....|....|o...")
                .replace("assert", "print"),
        ),
        ("step-bar", smaller(STEP_BAR, "31", "3")),
        ("wythoff-pass", smaller(PASS, "assert automaton(G, limit: 600_000).proved", "print len(p_positions(G, 60))")),
    ];
    let mut text = String::new();
    for (name, program) in workloads {
        let told = run(&["--stats", "--count-steps", "--threads", "1", "-e", &program]).ends_with(0).stderr;
        text += &format!("{name}\n");
        text.extend(told.lines().map(|line| format!("  {}\n", without_bytes(line))));
    }
    insta::assert_snapshot!(text);
}
