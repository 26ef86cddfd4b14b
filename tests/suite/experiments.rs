//! Tables of functions, named columns, `key:`, and a session through a pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::runner::{run_in, script};

#[test]
fn a_table_of_a_function_names_its_axes() {
    let program = "def wins(k, n) = outcome(Subtraction[1..k](n))\ntable(wins, 1..2, 0..3)";
    let rows = "wins(k, n)\nk \\ n │ 0  1  2  3\n──────┼────────────\n    1 │[P] N [P] N\n    2 │[P] N  N [P]\n[ ] marks a P-position\n";
    assert_eq!(script(program).output(), rows);
    // A function's 0 is no P-position.
    assert!(!script("table(n => n % 2, 0..3)").output().contains('['));
    assert_eq!(
        script("print list(table(gcd, [4, 6], 8)), list(table((a, b) => none, 1, 1..2))").output(),
        "[4, 2] [none, none]\n"
    );
    script("table(n => 1 // n, -1..1)").fails(2, "in the table at n = 0");
    script("table((a, b) => a, 1..3)").fails(2, "takes 2 ranges");
}

#[test]
fn functions_and_rows_plot_as_heat_maps() {
    let map = |value: &str| script(&format!("plot({value}, title: \"t\", axes: (\"a\", \"b\"))")).output();
    assert_eq!(map("table((a, b) => a * b % 3, 0..4, 0..5)"), map("[[a * b % 3 for b <= 5] for a <= 4]"));
    assert_eq!(map("[[P, N], [none, L]]"), map("table((a, b) => [[P, N], [none, L]][a][b], 0..1, 0..1)"));
    assert!(map("table((a, b) => if a == b then none else a < b, 0..3, 0..3)").contains("true"));
}

#[test]
fn columns_have_the_names_given_or_written() {
    let folder = tempfile::tempdir().unwrap();
    let saved = |file: &str, arguments: &str| {
        run_in(folder.path(), &["-e", &format!("save({file:?}, {arguments})")], "").output();
        std::fs::read_to_string(folder.path().join(file)).unwrap()
    };
    assert_eq!(saved("a.csv", r#"[(2, 3)], columns: ["k", "=period"]"#), "k,'=period\n2,3\n");
    assert_eq!(saved("a.csv", r#"[7], columns: ["k", "g"]"#), "k,g\n0,7\n");
    assert_eq!(saved("a.csv", r#"table(n => n^2, 2..3), columns: ["k", "square"]"#), "k,square\n2,4\n3,9\n");
    assert_eq!(saved("a.csv", "[(n, gcd(n, 4), n, n) for n in [6]]"), "n,\"gcd(n, 4)\",n,n\n6,2,6,6\n");
    assert!(saved("a.tex", r#"[(2, 3)], columns: ["k", "a_b & c"]"#).contains(r"$k$ & {a\_b \& c}"));
    script(r#"save("a.csv", [(1, 2, 3)], columns: ["k"])"#).fails(2, "3 names");
    // What is saved can be read back, however its entries were written.
    for entries in ["(n, 2 * n)", "(n, 1)", "(n + 1, -n)", "(1, 2)", "(n, 2^n, n // 2)"] {
        let program = format!(
            "let rows = [{entries} for n < 3]\nsave(\"b.csv\", rows)\nassert read_numbers(\"b.csv\") == [list(row) for row in rows]"
        );
        run_in(folder.path(), &["-e", &program], "").output();
    }
}

#[test]
fn a_key_keeps_the_first_of_equal_items() {
    let claims = r#"
        assert max([1, -3, 3], key: abs) == -3 and min(4, -2, 2, key: abs) == -2
        assert min((n for n in 1..9), key: n => n % 4) == 4 and max([], key: abs, default: 5) == 5
        assert sorted([3, 2, 1, 0], key: n => n % 2 == 1) == [2, 0, 3, 1]
        assert max([Nim(2), Nim(5), Nim(3)], key: grundy) == Nim(5)
        assert sum(min(n, 7 - n, key: m => -m) for n < 8) == 44"#;
    for engine in ["plain", "eager"] {
        crate::runner::run(&["--engine", engine, "-e", claims]).output();
    }
}

#[test]
fn a_pipe_is_answered_before_it_closes() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sprague"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut input, mut lines) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (text, answer) in [
        ("game G(n) {\n\n subtract {1, 2}\n}\nprint grundy(G(5))\n\n", "2"),
        ("print n\n  for n in [7]\nprint (1 +\n", "7"),
        ("\n2)\n\n", "3"),
    ] {
        input.write_all(text.as_bytes()).unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), answer);
    }
    input.write_all(b"1 // 0\n\n").unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(2));
    assert!(String::from_utf8(ended.stderr).unwrap().contains(":13:"));
}
