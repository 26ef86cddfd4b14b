//! Files as people save them, habits from other languages, and input of great size.

use crate::runner::{Run, files, root, run, run_in, run_on_bytes, script};

const PROGRAM: &str = "#!/usr/bin/env sprague\n# café\ngame Café(n, m,)\n{\n\tsubtract {1, 3, 4,} from n\n}\nprint \"é\", grundy(Café(5, 0))";
const ANSWER: &str = "é 3\n";

fn run_bytes(name: &str, bytes: &[u8]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    run_in(folder.path(), &[name], "")
}

#[test]
fn every_way_of_saving_gives_the_same_answer() {
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    let marked = format!("\u{feff}{PROGRAM}");
    let texts = [
        PROGRAM.to_owned(),
        PROGRAM.replace('\n', "\r\n"),
        PROGRAM.replace('\n', "\r"),
        marked.clone(),
        PROGRAM.replace(' ', "\u{a0}"),
        PROGRAM.replace(' ', " \u{200b}"),
        PROGRAM.replacen("Café", "Cafe\u{301}", 1),
        PROGRAM.replace("\"é\"", "“é”"),
    ];
    let wide = [utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes)];
    for bytes in texts.map(String::into_bytes).into_iter().chain(wide) {
        assert_eq!(run_bytes("моя игра 1.game", &bytes).output(), ANSWER, "{bytes:?}");
    }
}

#[test]
fn a_stray_byte_is_harmless_only_in_a_comment() {
    // The bytes are `é` in Windows-1252, and then in UTF-8.
    let (harmless, harmful) =
        (b"# caf\xe9\nlet s = \"\xc3\xa9\" # \x85 \xff\nprint s", b"# \xe9\n\nlet s = \"# \xe9\"");
    let folder = tempfile::tempdir().unwrap();
    let ways = |bytes: &[u8]| {
        std::fs::write(folder.path().join("a.game"), bytes).unwrap();
        let import = run_in(folder.path(), &["-e", "import \"a.game\"; print s"], "");
        [run_in(folder.path(), &["a.game"], ""), import, run_on_bytes(folder.path(), &[], bytes)]
    };
    for run in ways(harmless) {
        assert_eq!((&*run.stdout, &*run.stderr), ("é\n", ""));
    }
    for run in ways(harmful).into_iter().chain(ways(b"\n\nlet caf\xe9 = 1")) {
        run.fails(2, "line 3").fails(2, "save the file as UTF-8");
    }
    assert_eq!(script("print ord(\"\u{fffd}\")").output(), "65533\n");
}

#[test]
fn utf_16_without_its_mark_is_refused() {
    let bytes = Vec::from_iter(PROGRAM.encode_utf16().flat_map(u16::to_le_bytes));
    run_bytes("wide.game", &bytes).fails(2, "line 1").fails(2, "save the file as UTF-8");
}

#[test]
fn what_is_no_source_is_named() {
    run_bytes("picture.game", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01").fails(2, "binary");
    run_bytes("loop.game", b"import \"loop.game\"").fails(2, "cycle");
    run(&["examples"]).fails(2, "folder");
}

#[test]
fn habits_get_our_spelling() {
    for (code, ours) in [
        ("print true && false", "`and`"),
        ("print true || false", "`or`"),
        ("print !true", "`not`"),
        ("// a comment", "`#`"),
        ("let x = 3 // the heap", "`#`"),
        ("let x = 3 // stones", "`#`"),
        ("print [n for n in range(5)]", "`0..<n`"),
        ("let xs = (n for n in 1..5)", "a comprehension stands in"),
        ("print sum((n for n in 1..5), 10)", "only unnamed argument"),
        ("x = 3", "`let x"),
        ("Game G(n) { reduce n }", "`game`"),
        ("game G(n) { MOVE n - 1 }", "`move`"),
        ("Print(3)", "`print`"),
        (r"print 1 \oplus 2", "`xor`"),
        (r"print 1 \le 2", "`<=`"),
        ("print 'a'", "double quotes"),
        ("let g' = 3", "no prime"),
        ("f(n) = n + 1", "`def f(n) = …`"),
        ("def f(n): return n", "one expression"),
        ("for n in 1..5: print n", "no loops"),
        ("print 1\nfor n in 1..5: print n", "no loops"),
        ("print {n | n in 1..5}", "a set is built"),
        ("print {n : n in 1..5}", "a set is built"),
        ("print [n for n in 1..5 where n > 2]", "write `if`"),
        ("print 1..9 step 2", "for steps"),
        ("print [1, 3, ..., 9]", "for steps"),
        ("print 1...5", "two dots"),
        ("print [1, 2][0:1]", "a slice"),
        ("print .5", "`0.5`"),
        ("print 0xff", "decimal"),
        ("print 2n", "`… * n`"),
        ("print 3 =< 4", "`<=`"),
        ("print 7 ≡ 1 (mod 3)", "congruence"),
        ("Nim 3 4", "`Nim(…)`"),
    ] {
        run(&["-e", code]).fails(2, ours);
    }
}

#[test]
fn slips_in_rules_get_our_spelling() {
    for (rule, ours) in [
        ("subtract 1, 2", "`subtract {1, 2, 3}`"),
        ("subtract 1 from x or y", "one rule for each"),
        ("move x - 1, y", "`move (x, y)`"),
        ("move x -> x - 1", "only where it goes"),
        ("move to (x - 1, y)", "without `to`"),
        ("move x *= 2", "the updates are"),
        ("reduce x or y", "`reduce x, y`"),
        ("left: reduce x", "without a colon"),
        ("if x > 3 then reduce x", "a clause follows"),
        ("let k = 2", "`move n - k with k = 2`"),
    ] {
        run(&["-e", &format!("game G(x, y) {{ {rule} }}; G(1, 1)")]).fails(2, ours);
    }
}

#[test]
fn a_comma_between_thousands_is_refused() {
    run(&["-e", "Nim(10,000)"]).fails(2, "`1_000`");
    assert_eq!(script("print 1,0, 1, 000,0.5, (1,100)").output(), "1 0 1 0 1/2 (1, 100)\n");
}

#[test]
fn large_inputs_are_read() {
    let list = format!("print len([{}])", vec!["7"; 200_000].join(", "));
    assert_eq!(script(&list).output(), "200000\n");
    let chain: String = (1..=10_000).map(|n| format!("def f{n}(x) = f{}(x) + 1\n", n - 1)).collect();
    assert_eq!(script(&format!("def f0(x) = x\n{chain}print f10000(0)")).output(), "10000\n");
    assert_eq!(script(&format!("print grundy({})", vec!["Nim(1)"; 100_001].join(" + "))).output(), "1\n");
}

#[test]
fn an_error_on_a_long_line_is_clipped() {
    let run = script(&format!("print {} + oops", vec!["1"; 50_000].join(" + "))).fails(2, "oops");
    assert!(run.stderr.len() < 2000, "{} bytes", run.stderr.len());
}

#[test]
fn completions_and_the_manual_page_name_the_flags() {
    for arguments in [&["completions", "bash"][..], &["completions", "zsh"], &["completions", "fish"], &["man"]] {
        assert!(run(arguments).output().contains("timeout"), "{arguments:?}");
    }
}

#[test]
fn the_textmate_grammar_has_every_keyword() {
    let read = |path: &str| std::fs::read_to_string(root().join(path)).unwrap();
    let textmate = read("editors/sprague.tmLanguage.json");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&textmate).unwrap()["fileTypes"][0], "game");
    let words: Vec<&str> = textmate.split(['(', '|', ')']).collect();
    let grammar = read("grammar/sprague.pest");
    let keywords: Vec<&str> = grammar
        .lines()
        .filter_map(|line| line.split_once("_word "))
        .map(|(word, _)| word)
        .filter(|word| !word.contains(' '))
        .collect();
    assert!(keywords.len() > 20);
    for keyword in keywords {
        assert!(words.contains(&keyword), "{keyword}");
    }
}

/// With a second one, `cargo install --git URL` refuses to choose.
#[test]
fn the_tree_has_one_package() {
    for folder in ["benches", "docs", "editors", "examples", "src", "tests"] {
        let manifests = files(&root().join(folder), "toml");
        assert!(manifests.iter().all(|path| !path.ends_with("Cargo.toml")), "{manifests:?}");
    }
}
