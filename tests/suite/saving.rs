//! A file is written whole or not at all.

use std::fs;

use crate::runner::run_in;

#[test]
fn a_failed_save_leaves_the_old_file() {
    for (name, value) in [
        ("old.csv", "[1 // n for n in [1, 0]]"),
        ("old.png", "period(Kayles)"),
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

#[cfg(unix)]
#[test]
fn a_link_is_written_through_and_a_read_only_file_is_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (path, save) = (
        |name: &str| folder.path().join(name),
        |name: &str| run_in(folder.path(), &["-e", &format!(r#"save("{name}", [5])"#)], ""),
    );
    fs::create_dir(path("sub")).unwrap();
    symlink("../target.txt", path("sub/link.txt")).unwrap();
    save("sub/link.txt").output();
    assert!(path("sub/link.txt").is_symlink());
    assert_eq!(fs::read_to_string(path("target.txt")).unwrap(), "0 5\n");

    symlink("circle.txt", path("circle.txt")).unwrap();
    save("circle.txt").fails(2, "circle");

    fs::write(path("kept.txt"), "old").unwrap();
    fs::set_permissions(path("kept.txt"), fs::Permissions::from_mode(0o444)).unwrap();
    save("kept.txt").fails(2, "read-only");
    assert_eq!(fs::read_to_string(path("kept.txt")).unwrap(), "old");
}

#[test]
fn pairs_are_the_lines_of_a_b_file() {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), &["-e", r#"save("b.txt", [(n, n^2) for n in 3..4])"#], "").output();
    assert_eq!(fs::read_to_string(folder.path().join("b.txt")).unwrap(), "3 9\n4 16\n");
}

#[test]
fn a_b_file_has_each_index_once_and_in_order() {
    let folder = tempfile::tempdir().unwrap();
    for (value, message) in [
        ("[(1, 5), (2, 6), (4, 7)]", "4 follows 2"),
        ("[(1, 5), (1, 6)]", "1 follows 1"),
        ("[(2, 5), (1, 6)]", "1 follows 2"),
        ("table(Kayles, [0, 2, 4])", "2 follows 0"),
    ] {
        run_in(folder.path(), &["-e", &format!(r#"save("b.txt", {value})"#)], "").fails(2, message);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn a_limit_on_the_size_of_files_leaves_only_the_old_one() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("b.txt"), "old").unwrap();
    let line = r#"ulimit -f 1 && exec "$0" -e 'save("b.txt", 0..9999)'"#;
    let mut shell = std::process::Command::new("sh");
    let output = shell.args(["-c", line, env!("CARGO_BIN_EXE_sprague")]).current_dir(&folder).output().unwrap();
    assert!(output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains("ulimit -f"));
    assert_eq!(fs::read_to_string(folder.path().join("b.txt")).unwrap(), "old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn no_separator_makes_a_formula_of_a_text() {
    let folder = tempfile::tempdir().unwrap();
    let texts = "[\"x;=1+1\", \"x; \\\"@a\\\"\", \"x\t+1\", \"x\\n-a\", \"=1;=2\", \"a;b=c\"]";
    run_in(folder.path(), &["-e", &format!("save(\"t.csv\", {texts})")], "").output();
    let saved = fs::read_to_string(folder.path().join("t.csv")).unwrap();
    let mut cells = saved.split([',', ';', '\t', '\n']).map(|cell| cell.trim_start_matches([' ', '"']));
    assert!(!cells.any(|cell| cell.starts_with(['=', '+', '-', '@'])) && saved.ends_with("a;b=c\n"), "{saved}");
}
