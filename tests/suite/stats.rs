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
    run(&["--stats", "--timeout", "200ms", "-e", "print grundy(Cram(grid(7, 9)))"]).fails(3, "stats: Cram");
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
