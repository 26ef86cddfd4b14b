//! `picture`: how positions look.

use std::fs;

use crate::runner::{run, run_in, script};

/// The file that `save` writes for a value.
fn saved(program: &str, value: &str, name: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), &["-e", &format!("{program}\nsave({name:?}, {value})")], "").output();
    fs::read(folder.path().join(name)).unwrap()
}

fn svg(program: &str, value: &str) -> String {
    String::from_utf8(saved(program, value, "a.svg")).unwrap()
}

#[test]
fn a_bar_has_its_squares_and_one_bitter_part() {
    // A triangle of side 4 has 4 triangles and 6 squares, of which the groove at the height of 3 halves one.
    for (bar, parts) in
        [("StepChocolate[2](2, 1, 5)", 12), ("Chomp([4, 2, 1])", 7), ("TriangleChocolate[3](1, 1, 2)", 11)]
    {
        let picture = svg("", bar);
        assert_eq!((picture.matches("<polygon").count(), picture.matches("#1c120b").count()), (parts, 1), "{bar}");
        assert_eq!(picture, svg("", &format!("plot({bar})")));
    }
}

#[test]
fn every_format_takes_a_picture() {
    let rules = r##"game G(n) { reduce n; picture [([(i, 0), (i + 1, 0), (i, 1/2)], "#102030") for i < n] }"##;
    assert_eq!(svg(rules, "G(2) + G(3)").matches("#102030").count(), 5);
    assert_eq!(String::from_utf8(saved(rules, "G(2)", "a.tex")).unwrap().matches("-- cycle").count(), 2);
    assert!(saved(rules, "G(2)", "a.png").starts_with(b"\x89PNG"));
    assert!(!svg(rules, "G(0)").contains("<polygon"));
    assert!(String::from_utf8(saved(rules, "G(2)", "a.json")).unwrap().contains("G(2)"));
}

#[test]
fn the_terminal_draws_pictures_and_grids() {
    assert_eq!(script("plot(Chomp([3, 1]))").output(), "# o o\no\n");
    let grid = script("game G(n) { reduce n; picture grid(2, n) }\nplot(G(3))").output();
    assert_eq!(grid, script("grid(2, 3)").output());
    let game = run_in(&std::env::temp_dir(), &["-e", "play(Chomp([3, 1]))"], "1\nquit\n").output();
    assert!(game.contains("# o o\no\n"), "{game}");
}

#[test]
fn a_bad_picture_is_an_error_at_its_rule() {
    let square = "[(0, 0), (1, 0), (1, 1)]";
    for (picture, message) in [
        (format!(r#"[({square}, "red\"/><script>")]"#), "expected a colour"),
        (format!(r#"[({square}, "chocolat")]"#), "did you mean `chocolate`"),
        (format!("[({square}, 3)]"), "expected a colour"),
        (r#"[([(0, 0), (1, 1)], "red")]"#.to_owned(), "three or more corners"),
        (r#"[([(0, 0), (1, 1), ("a", 2)], "red")]"#.to_owned(), "a pair of numbers"),
        (r#"[([(1, 1), (1, 1), (1, 1)], "red")]"#.to_owned(), "all one point"),
        (format!("[{square}]"), "a piece of a picture"),
        ("7".to_owned(), "a grid, or a list of pieces"),
    ] {
        let program = format!("game G(n) {{\n reduce n\n picture {picture} }}\nprint grundy(G(4))\nplot(G(1))");
        let run = script(&program).fails(2, message).fails(2, ":3:");
        assert_eq!(run.stdout, "4\n");
    }
    script("game G(n) { picture []; picture [] }").fails(2, "only one `picture`");
    run(&["--timeout", "20s", "-e", "plot(Kayles(10^9))"]).fails(3, "too large to draw");
}

#[test]
fn the_word_is_free_and_the_rule_changes_no_answer() {
    let program = "let picture = 2
        game G(n) { subtract {1, picture}; picture [(disc(0, 0, grundy(self(n)) + 1), \"red\")] }
        print [grundy(G(n)) for n < 4], period(G).proved";
    assert_eq!(script(program).output(), "[0, 1, 2, 0] true\n");
}

#[test]
fn a_position_on_a_graph_shows_what_is_left() {
    let picture = svg("", "NodeKaylesOn[path_graph(4)]({0, 3})");
    assert_eq!((picture.matches("<circle").count(), picture.matches("fill=\"#c8c8c8\"").count()), (4, 2));
}
