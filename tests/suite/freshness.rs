//! No result outlives the data that it was computed from.
//!
//! Taking 1 to k from a heap of n has the Grundy value n mod (k + 1). Here k comes from a file.

use std::fs;

use crate::runner::run_in;

const GAME: &str = "game G(n) { subtract 1..most() }";

#[test]
fn every_kind_of_result_follows_a_save() {
    let claims = r#"
        assert grundy(G(n)) == n mod (k + 1) for n < 300
        assert grundy(G(10^15)) == 10^15 mod (k + 1)
        assert period(G).period == k + 1
        assert grundy(held) == 11 mod (k + 1)
        assert grundy(Pile([11])) == 11 mod (k + 1)
        assert total(300) == 300 * k
        assert value(Lead(1)) == k
        assert outcome(misere(G(k + 2))) == P
    "#;
    let definitions = "let held = G(11)
        game Pile(xs: list) { move [xs[0] - t] for t in 1..most() if t <= xs[0] }
        game Lead(n) { left move n + 1 if n <= most() }
        def total(n) = if n == 0 then 0 else most() + total(n - 1)";
    let rounds = [2, 4].map(|k| format!("let k = {k}; save(\"k.txt\", [k]){claims}")).concat();
    for (engine, most) in [
        ("auto", r#"read_numbers("k.txt")[0][1]"#),
        ("eager", r#"read_rows("k.txt")[0][1]"#),
        ("auto", r#"int(split(read("./k.txt"))[1])"#),
    ] {
        let (folder, code) =
            (tempfile::tempdir().unwrap(), format!("def most() = {most}\n{GAME}\n{definitions}\n{rounds}"));
        run_in(folder.path(), &["--engine", engine], &code).output();
    }
}

#[test]
fn a_proof_follows_a_save() {
    let proof = "prove outcome(G(n)) == P iff n mod 2 == 0 for n in naturals";
    let code = format!(
        r#"def most() = read_numbers("k.txt")[0][1]; {GAME}; save("k.txt", [1]); {proof}; save("k.txt", [2]); {proof}"#
    );
    let run = run_in(tempfile::tempdir().unwrap().path(), &[], &code).fails(1, "n = 2");
    assert!(run.stdout.contains("proved"), "{}", run.stdout);
}

#[test]
fn an_item_of_print_sees_the_saves_before_it() {
    let code = format!(
        r#"def most() = read_numbers("k.txt")[0][1]; {GAME}; def keep(k) = save("k.txt", [k])
        print keep(k), most(), grundy(G(11)), grundy(Subtraction[{{k}}](k)) for k in 2..4"#
    );
    for engine in ["auto", "eager", "plain"] {
        let folder = tempfile::tempdir().unwrap();
        let output = run_in(folder.path(), &["--engine", engine], &code).output();
        assert_eq!(output.replace("saved k.txt\n", ""), "2 2 1\n3 3 1\n4 1 1\n");
    }
}

#[test]
fn a_change_from_outside_counts_from_the_next_input() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut session) = (folder.path().join("k.txt"), sprague::Session::new());
    session.run(&format!("def most() = read_numbers({path:?})[0][0]; {GAME}")).unwrap();
    assert!(session.run("print grundy(G(11))").is_err());
    for k in 2..6 {
        fs::write(&path, k.to_string()).unwrap();
        assert_eq!(session.run("print grundy(G(11))").unwrap(), format!("{}\n", 11 % (k + 1)));
    }
    fs::remove_file(&path).unwrap();
    assert!(session.run("print grundy(G(11))").unwrap_err().to_string().contains("there is no file"));
}

#[test]
fn a_program_in_a_subfolder_reads_what_it_has_saved() {
    let folder = tempfile::tempdir().unwrap();
    let code = format!(
        r#"def most() = read_numbers("d.csv")[0][1]; {GAME}
        print grundy(G(11)); save("./d.csv", [3]); print grundy(G(11))"#
    );
    fs::create_dir(folder.path().join("sub")).unwrap();
    for (name, text) in [("sub/a.game", &*code), ("sub/d.csv", "0,2"), ("d.csv", "0,4")] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    assert_eq!(run_in(folder.path(), &["sub/a.game"], "").output(), "2\nsaved ./d.csv\n3\n");
    let files = ["sub/d.csv", "d.csv"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
    assert_eq!(files, ["0,2", "n,value\n0,3\n"]);
}
