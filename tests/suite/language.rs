//! The self-checking `.game` files, and programs too large to keep as files.

use crate::runner::{root, run_in, script};

fn all_claims_hold(folder: &str) {
    // Examples save pictures into the current folder.
    let scratch = tempfile::tempdir().unwrap();
    let output = run_in(scratch.path(), &["test", root().join(folder).to_str().unwrap()], "").output();
    let summary = output.lines().last().unwrap();
    assert!(summary.ends_with(" passed, 0 failed") && !summary.starts_with("0 "), "{output}");
}

#[test]
fn examples_hold() {
    all_claims_hold("examples");
}

#[test]
fn language_files_hold() {
    all_claims_hold("tests/language");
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
