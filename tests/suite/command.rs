//! The command as a process: flags, streams and statuses.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::runner::{run, run_in, script};

fn folder_of(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

#[test]
fn files_then_code_run_in_one_scope() {
    let folder = folder_of(&[("a.game", "let a = 1; print a"), ("b.game", "let b = a + 1; print b")]);
    let run = run_in(folder.path(), &["a.game", "-e", "let c = b + 1", "b.game", "-e", "print c"], "");
    assert_eq!(run.output(), "1\n2\n3\n");
}

#[test]
fn piped_input_is_a_script() {
    assert_eq!(script("game G(n) {\n  subtract 1\n}\nprint n, outcome(G(n))\n  for n < 2").output(), "0 P\n1 N\n");
    script("game G(n) {\n").fails(2, "}");
}

#[test]
fn interactive_goes_on_in_the_same_scope() {
    let folder = folder_of(&[("a.game", "let a = 20")]);
    assert_eq!(run_in(folder.path(), &["a.game", "-i"], "a + 1\n").output(), "21\n");
}

#[test]
fn a_failure_stops_the_run_and_keeps_earlier_output() {
    assert_eq!(script("print 1; assert false; print 2").fails(1, "assert").stdout, "1\n");
    assert_eq!(script("print 1; print 1 // 0; print 2").fails(2, "zero").stdout, "1\n");
}

#[test]
fn an_error_names_its_file_and_line() {
    let folder = folder_of(&[("wrong.game", "let a = 1\n\nprint b\n")]);
    run_in(folder.path(), &["wrong.game"], "").fails(2, "wrong.game:3");
    run_in(folder.path(), &["absent.game"], "").fails(2, "absent.game");
}

#[test]
fn imports_are_relative_silent_and_keep_their_own_names() {
    let folder = folder_of(&[
        ("main.game", "import \"lib/take.game\"; import \"lib/take.game\"; let step = 1; print grundy(Take(2))"),
        ("lib/take.game", "import \"step.game\"; game Take(n) { subtract step }; print 99; assert false"),
        ("lib/step.game", "let step = 2"),
    ]);
    assert_eq!(run_in(folder.path(), &["main.game"], "").output(), "1\n");
}

#[test]
fn set_replaces_a_let() {
    assert_eq!(run(&["--set", "n=2^5", "-e", "let n = 1; let m = n + 1; print m"]).output(), "33\n");
    run(&["--set", "sise=2", "-e", "let size = 1"]).fails(2, "sise");
}

#[test]
fn test_counts_claims_and_isolates_files() {
    let folder = folder_of(&[
        ("a.game", "let a = 1; assert n < 9 for n < 5; assert false; assert true"),
        ("deep/b.game", "assert true; print a; assert true"),
        ("notes.txt", "not a program"),
    ]);
    let run = run_in(folder.path(), &["test", "."], "").ends_with(1);
    assert_eq!(run.stdout.lines().last(), Some("3 passed, 2 failed"));
}

#[test]
fn results_as_text() {
    let program = "Wythoff(3, 4); Wythoff(1, 2); Nim(3) + Kayles(4); table(StepChocolate[2], 0, 0..2, 0..5); graph(Nim(2)); period(Kayles)";
    insta::assert_snapshot!(run(&["-e", program]).output());
    assert!(run(&["--ascii", "-e", program]).output().is_ascii());
    assert!(run(&["--ascii", "-e", "print 1 // 0"]).ends_with(2).stderr.is_ascii());
}

#[test]
fn results_and_errors_as_json() {
    let program = "1 + 1; 2^70; 3/4; [(1, true), none]; print \"a\", 1; Wythoff(2, 3); Nim(1, 2); period(Kayles); table(Nim, 0..2); graph(Nim(1)); grundey(1)";
    let run = run(&["--json", "-e", program]).ends_with(2);
    for line in run.stdout.lines().chain(run.stderr.lines()) {
        assert!(serde_json::from_str::<Value>(line).is_ok(), "not JSON: {line}");
    }
    insta::assert_snapshot!(format!("stdout:\n{}stderr:\n{}", run.stdout, run.stderr));
}

#[test]
fn output_does_not_depend_on_threads() {
    let with = |threads| run(&["--threads", threads, "-e", "p_positions(TriangleChocolate[2], 20)"]).output();
    assert_eq!(with("1"), with("4"));
}

#[test]
fn timeout_stops_loops_and_searches() {
    for program in
        ["print count(n < 0 for n in 0..10^18)", "grundy(GrundysGame(5_000_000))", "grundy(Chomp([30] * 30))"]
    {
        run(&["--timeout", "200ms", "-e", program]).fails(3, "time");
    }
}

#[test]
fn max_memory_stops_lists_tables_and_searches() {
    let search = "game Up(n: int) { move n + 1 }; grundy(Up(0))";
    for program in ["len([0] * 10^13)", "len([[n] for n in 0..10^12])", "table(Wythoff, 0..10^6, 0..10^6)", search] {
        run(&["--max-memory", "64M", "-e", program]).fails(3, "memory");
    }
}

#[test]
fn wrong_flags_are_refused() {
    for (flag, value) in
        [("--engine", "turbo"), ("--timeout", "soon"), ("--max-memory", "lots"), ("--threads", "many"), ("--set", "n")]
    {
        run(&[flag, value, "-e", "1"]).fails(2, flag);
    }
}

#[test]
fn help_and_version() {
    assert!(run(&["--help"]).output().contains("--max-memory"));
    assert!(run(&["--version"]).output().contains(env!("CARGO_PKG_VERSION")));
}

#[test]
fn a_setting_without_a_let_is_refused_before_the_run() {
    let refused = run(&["--set", "sizes=3", "-e", "let size = 1; print size"]).fails(2, "did you mean `size`?");
    assert_eq!(refused.stdout, "");
    assert_eq!(run(&["--set", "b=3", "-e", "print 0", "-e", "let (a, b) = (1, 2); print a + b"]).output(), "0\n4\n");
}

/// Pipes in a script that must succeed, and gives the file that it has saved.
fn saved(folder: &TempDir, arguments: &[&str], script: &str, file: &str) -> String {
    run_in(folder.path(), arguments, &format!("{script}\n:save {file}")).output();
    fs::read_to_string(folder.path().join(file)).unwrap()
}

#[test]
fn save_replaces_a_text_only_when_it_is_told_to() {
    let mine = "# Mine.\nlet k = 1\nassert k == 1\n";
    let folder = folder_of(&[("mine.game", mine)]);
    let text = || fs::read_to_string(folder.path().join("mine.game")).unwrap();
    run_in(folder.path(), &[], ":load mine.game\n:save mine.game\ny").fails(2, ":save! mine.game");
    run_in(folder.path(), &[], "import \"mine.game\"\n:save! mine.game").fails(2, "import");
    assert_eq!(text(), mine);
    run_in(folder.path(), &[], ":load mine.game\n:sa! mine.game").output();
    assert_eq!(text(), "# Mine.\nlet k = 1\n");
    // What the REPL has just saved is its own.
    assert_eq!(saved(&folder, &[], "let a = 1\n:save new.game\nlet a = 2", "new.game"), "let a = 2\n");
}

#[test]
fn save_writes_the_settings() {
    let folder = folder_of(&[]);
    let script = "# Size.\nlet k = 1\nlet m = k + 1\nlet b = 10\nlet (b, c) = (20, 30)\nlet (d, e) = (1, 2)";
    let text = saved(&folder, &["--set", "k=2+3", "--set", "c=b+1", "--set", "e=m"], script, "out.game");
    assert!(text.starts_with("# Size.\nlet k = 2+3\nlet m = k + 1\n"), "{text}");
    assert_eq!(run_in(folder.path(), &["out.game", "-e", "print k, m, b, c, d, e"], "").output(), "5 6 20 11 1 6\n");
}

#[test]
fn save_keeps_the_replaced_definitions_that_a_let_has_frozen() {
    let kept = "let k = 2\ngame G(n) { subtract k }\nlet g = G(2)\nlet k = 3\n";
    assert_eq!(saved(&folder_of(&[]), &[], &format!("let k = 1\ngame G(n) {{ reduce n }}\n{kept}"), "out.game"), kept);
}

#[test]
fn saved_paths_lead_to_the_same_files_from_any_folder() {
    let folder = folder_of(&[
        ("in/main.game", "import \"lib.game\"\nlet d = read_numbers(\"d.txt\")\nlet e = read(\"d\" + \".txt\")"),
        ("in/lib.game", "let k = 1"),
        ("in/d.txt", "2"),
        ("d.txt", "3"),
        ("out/d.txt", "4"),
    ]);
    let text = saved(&folder, &[], ":load in/main.game\n:reload\ndef f(n) = read(\"d.txt\")", "out/all.game");
    let start = "import \"../in/lib.game\"\nlet d = read_numbers(\"../in/d.txt\")\nlet e = \"2\"\n";
    assert!(text.starts_with(start), "{text}");
    let again = run_in(&folder.path().join("out"), &["all.game", "-e", "print k, d, e, f(0)"], "");
    assert_eq!(again.output(), "1 [[2]] 2 3\n");
}

#[test]
fn a_saved_let_keeps_its_value_when_its_files_have_changed() {
    let folder = folder_of(&[("d.csv", "1,2"), ("e.csv", "1,2"), ("lib.game", "let k = 1")]);
    let script = "let a = read_numbers(\"d.csv\")\nlet b = a[0][1]\nlet a = 0\nsave(\"d.csv\", [(3, 4)])";
    assert_eq!(saved(&folder, &[], script, "data.game"), "let b = 2\nlet a = 0\n");
    let script = "game G(n) { reduce n }\nlet n = read_numbers(\"e.csv\")[0][0]; let g = G(n); let n = 0\nsave(\"e.csv\", [(3, 4)])\n:save g.game";
    run_in(folder.path(), &[], script).fails(2, "cannot save `g`");
    let script = "let k = 7\n:save seven.game\nimport \"seven.game\"\nlet old = k\nlet k = 0\n:save! seven.game";
    run_in(folder.path(), &[], script).output();
    assert_eq!(fs::read_to_string(folder.path().join("seven.game")).unwrap(), "let old = 7\nlet k = 0\n");
}
