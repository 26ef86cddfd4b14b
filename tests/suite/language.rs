//! The self-checking `.game` files, and programs too large to keep as files.

use crate::runner::{root, run_in, script};

fn all_claims_hold(folder: &str, engine: &str) {
    let scratch = tempfile::tempdir().unwrap();
    let output =
        run_in(scratch.path(), &["test", "--engine", engine, root().join(folder).to_str().unwrap()], "").output();
    let summary = output.lines().last().unwrap();
    assert!(summary.ends_with(" passed, 0 failed") && !summary.starts_with("0 "), "{output}");
    assert_eq!(scratch.path().read_dir().unwrap().count(), 0, "files were left in the current folder");
}

#[test]
fn the_pictures_example_saves_where_it_is_told() {
    let (scratch, example) = (tempfile::tempdir().unwrap(), root().join("examples/chocolate-pictures.game"));
    run_in(scratch.path(), &[example.to_str().unwrap(), "--set", "folder=\".\"", "--set", "side=7"], "").output();
    assert_eq!(scratch.path().read_dir().unwrap().count(), 7);
}

#[test]
fn examples_hold() {
    all_claims_hold("examples", "auto");
}

#[test]
fn language_files_hold() {
    all_claims_hold("tests/language", "auto");
    all_claims_hold("tests/language", "eager");
}

const BRACKETS: [(&str, &str); 6] =
    [("(", ")"), ("[", "]"), ("{", "}"), ("abs(", ")"), ("⌊", "⌋"), ("[0 for x in [", "]]")];

#[test]
fn a_hundred_levels_of_brackets_parse() {
    for (open, close) in BRACKETS {
        let nested = format!("{}1{}", open.repeat(100), close.repeat(100));
        assert_eq!(script(&format!("print {nested} != none")).output(), "true\n", "{open}");
    }
}

#[test]
fn a_hundred_unclosed_brackets_are_an_error() {
    for (open, close) in BRACKETS {
        script(&format!("print {}1", open.repeat(100))).fails(2, close.split_at(close.ceil_char_boundary(1)).0);
    }
}

#[test]
fn endless_nesting_reaches_a_limit() {
    script(&format!("print {}1{}", "(".repeat(100_000), ")".repeat(100_000))).ends_with(3);
}

#[test]
fn a_sum_may_have_a_hundred_thousand_terms() {
    assert_eq!(script(&format!("print {}", vec!["1"; 100_000].join(" + "))).output(), "100000\n");
}

#[test]
fn notes_name_what_may_be_a_slip() {
    assert_eq!(script("print 3+-1").fails(0, "<stdin>:1:8: `+-` adds a negative").stdout, "2\n");
    assert_eq!(script("print 3 + -1, \"+-\" # +-").stderr, "");
    assert_eq!(script("print period(GrundysGame)").fails(0, "up to the heap 100,000").stdout, "none\n");
    assert_eq!(script("print period(GrundysGame, limit: 100)").stderr, "");
}

#[test]
fn a_failed_assertion_on_games_shows_their_values() {
    script("assert Hackenbush(\"BR\") == 1").fails(1, "has the value 1/2");
    script("assert confused(g, Nim(3)) with g = Nim(1, 2)").fails(1, "Nim(1) + Nim(2) has the value *3");
    script("print max([up, *])").fails(2, "↑ is confused with *");
}
