//! A file is written whole or not at all.

use std::fs;

use crate::runner::run_in;

#[test]
fn a_failed_save_leaves_the_old_file() {
    for (name, value) in [
        ("old.csv", "[1 // n for n in [1, 0]]"),
        ("old.png", "graph(Nim(2))"),
        ("old.dot", "[1, 2, 3]"),
        ("old.svg", "graph(Wythoff(60, 60))"),
        ("old.doc", "[1, 2, 3]"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), "old").unwrap();
        let run = run_in(folder.path(), &["-e", &format!(r#"save("{name}", {value})"#)], "");
        assert!(matches!(run.status, Some(2 | 3)) && run.stdout.is_empty(), "{name}:\n{}{}", run.stdout, run.stderr);
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), "old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1, "{name}");
    }
}

#[test]
fn a_path_that_cannot_be_written_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("taken.csv")).unwrap();
    run_in(folder.path(), &["-e", r#"save("taken.csv", [1, 2])"#], "").fails(2, "taken.csv");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_save_replaces_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("b.txt"), "old\n".repeat(100)).unwrap();
    assert_eq!(run_in(folder.path(), &["-e", r#"save("b.txt", [5, 7])"#], "").output(), "saved b.txt\n");
    assert_eq!(fs::read_to_string(folder.path().join("b.txt")).unwrap(), "0 5\n1 7\n");
}
