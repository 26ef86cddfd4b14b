//! Data files, as people save them, and the examples that read them.

use std::cell::RefCell;
use std::fs;

use crate::runner::{Run, root, run, run_in, run_on_bytes, script};

const CLEAN: &str = "[[1, 2], [30, -4], [1/2, 1000]]\n";

/// In one session, as a process for each file would take seconds in all.
fn read(builtin: &str, bytes: impl AsRef<[u8]>) -> Run {
    thread_local!(static SESSION: RefCell<sprague::Session> = RefCell::new(sprague::Session::new()));
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    match SESSION.with_borrow_mut(|session| session.run(&format!("print {builtin}({:?})", file.path()))) {
        Ok(stdout) => Run { status: Some(0), stdout, stderr: String::new() },
        Err(error) => Run { status: Some(error.status().into()), stdout: String::new(), stderr: error.to_string() },
    }
}

fn numbers(bytes: impl AsRef<[u8]>) -> Run {
    read("read_numbers", bytes)
}

#[test]
fn other_ways_of_saving_give_the_same_rows() {
    for text in [
        "1 2\n30 -4\n0.5 1000",
        "\u{feff}1,2\r\n30,-4\r\n1/2,1e3\r\n",
        "1;2\r30;−4\r.5;+1000\r",
        "sep=;\nEdges, by length; May 2024\n\nFrom;To\n1;2;;\n;;;\n30; -4;;\n0.50;1.0E+03;;\n",
        "2024 survey of edges\n\"a\",\"b\"\n\"1\",\"2\"\n\"30\", \"-4\"\n\"'1/2\",\"1000\"\n",
        "# a \"comment\n1\t2 # another, 1,5\n\n\"# saved by a spreadsheet\",\n30\t-4\t\n0.5\t1000\n",
        "Report 2024\nx1,x2,\n1,2\n30,-4\n0.5,1000\n",
        "Grundy values\nn value\n-- --\n1 2\n30 –4\n0.5 1000\n",
        "#####\n#A002186\n#TODO mend this\n1\t\t2\n#####\n30\t\t-4\n0.5\t\t1000\n",
        "(1, 2)\n[30, -4], # a note\n (0.5 1000)\n",
        "Edges, by length\nend 1,end 2\n1,2\n30,-4\n0.5,1000\n",
        "1.000;2\n30;-4\n0.5;1000\n",
        ",x,y\n,1,2\n,30,-4\n,0.5,1000\n",
        "  1,  2\t\n 30, -4\n0.5,\u{a0}1000\n",
    ] {
        assert_eq!(numbers(text).output(), CLEAN, "{text}");
    }
    let text = "Größe\tZahl\r\n1\t2\r\n30\t-4\r\n0.5\t1000\r\n";
    assert_eq!(
        numbers(Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes))).output(),
        CLEAN
    );
    assert_eq!(numbers("sep=,\nsize\n5").output(), "[[5]]\n");
    assert_eq!(numbers("").output(), "[]\n");
}

#[test]
fn what_is_ambiguous_is_refused_with_its_line() {
    for (text, message) in [
        ("1 2\n\n\n3 x\n", "line 4: `x` is not a number"),
        ("1,2x\n3,4\n", "line 1: `2x`"),
        ("1,NA\n3,4\n", "line 1: `NA`"),
        ("NaN 1\n3 4\n", "line 1: `NaN`"),
        ("#REF!,1\n3,4\n", "line 1: `#REF!`"),
        ("size\nn/a\n3\n", "line 2: `n/a`"),
        ("from,to\nabout 5,1\n3,4\n", "line 2: `about`"),
        ("from,to\n０,１\n3,4\n", "line 2: `０`"),
        ("1;2\n3;1.200\n", "line 2: the point in `1.200`"),
        ("A,1\nB,2\n", "line 1: `A`"),
        ("1,2\n3,#N/A\n", "line 2: `#N/A`"),
        ("p,q\nq,r", "no row of numbers"),
        ("A,1\nB,2\n1,2", "line 1: `A`"),
        ("A 1\n1 2", "line 1: `A`"),
        ("ann 1 2\n1 2", "line 1: `ann`"),
        ("from,to\nNew York,1\n1,2", "line 2: `New`"),
        ("from,to\np,q\n1,2", "line 2: `p`"),
        ("$1,$2\n3,4", "line 1: `$1`"),
        ("NaN,NaN\n3,4", "line 1: `NaN`"),
        ("[[0, 1],\n[1, 2]", "line 1"),
        ("(0, 1) (1, 2)", "line 1"),
        ("1\n(5)", "line 2: `(5)`"),
        ("1,2\n#NV,6\n3,4", "line 2: `#NV`"),
        ("#ЗНАЧ!\n3", "line 1: `#ЗНАЧ!`"),
        ("1 2\n3 #BRAK", "line 2: `#BRAK`"),
        ("Err:502\n3", "line 1: `Err:502`"),
        ("1,2\n3,#####", "line 2: `#####`"),
        ("1\n#####\n3", "line 2: `#####`"),
        ("7 2,500\n8 3,000", "line 1: the comma in `2,500`"),
        ("5\n1,000", "line 2: the comma in `1,000`"),
        ("2,1 500", "thousands"),
        ("2;1 500", "the space in `1 500`"),
        ("1 000", "the space in `1 000`"),
        ("1, 2,500", "the comma in `2,500`"),
        ("700\n1,500", "line 2: the comma in `1,500`"),
        ("1,2\n3,1,500", "line 2: the comma in `1,500`"),
        ("size\n1,500\n2,500", "line 2: the comma in `1,500`"),
        ("1,5 2,5", "decimal point"),
        ("1\t\t3\n4\t5\t", "line 1: cell 2 is empty"),
        ("1,2\ntotal,3\n", "line 2: `total`"),
        ("1/0\n", "`1/0`"),
        ("1\n1e99999999999\n", "line 2"),
        ("a;b\n1;2\n1,5;2\n", "line 3: the comma in `1,5` may be a decimal point"),
        ("1,5\t2\n", "decimal point"),
        ("7\n\"1,000\",2\n", "line 2: the comma"),
        ("1;2\n1\u{202f}000;2\n", "without spaces"),
        ("1,2,3\n4,,6\n", "line 2: cell 2 is empty"),
        ("PK\x03\x04", "binary"),
    ] {
        numbers(text).fails(2, message);
    }
}

#[test]
fn three_digits_after_a_plain_separator_are_a_number() {
    for builtin in ["read_numbers", "read_rows"] {
        for text in ["2\n1,500\n2,3", "2\n1 500\n2 3", "2\n1, 500\n2, 3", "2\n1;500\n2;3"] {
            assert_eq!(read(builtin, text).output(), "[[2], [1, 500], [2, 3]]\n", "{text}");
        }
        assert_eq!(read(builtin, "1,500\n2,600").output(), "[[1, 500], [2, 600]]\n");
    }
}

#[test]
fn a_stray_byte_is_harmless_only_where_it_is_skipped() {
    assert_eq!(numbers(b"Gr\xf6\xdfe,\xc7\xed\xe0\xf7\n1,\xe2\x88\x922 # \xe9\n").output(), "[[1, -2]]\n");
    // 0x96 is a dash in Windows-1252, and 0xa0 a space.
    for bytes in [&b"1 2\n\x963 4"[..], b"\n\x963\n4", b"x,y\n1\xa0000,2\n3,4", b"\ncaf\xe9"] {
        for builtin in ["read_numbers", "read_rows", "read"] {
            read(builtin, bytes).fails(2, "line 2").fails(2, "save the file as UTF-8");
        }
    }
}

#[test]
fn rows_keep_their_words() {
    for (text, rows) in [
        ("a b\n\nb  c\n\n", r#"[["a", "b"], ["b", "c"]]"#),
        ("from,to\n,\nNew York, \"a, \"\"b\"\"\"\n", r#"[["from", "to"], ["New York", "a, \"b\""]]"#),
        ("\"New York\" 1/2\n", r#"[["New York", 1/2]]"#),
        ("a;1,5;;\n;–2;;\nb;;;", r#"[["a", "1,5"], ["", -2], ["b", ""]]"#),
        ("a, b\tc\n\"1\"\t#NV", r##"[["a, b", "c"], [1, "#NV"]]"##),
        ("\"a;b\",\"x\ny\"", r#"[["a;b", "x\ny"]]"#),
        ("# a\n('b', c)\n[0, 1]", r##"[["#", "a"], ["b", "c"], [0, 1]]"##),
        ("sep=;\nNew York, NY;1", r#"[["New York, NY", 1]]"#),
        ("", "[]"),
    ] {
        assert_eq!(read("read_rows", text).output().trim_end(), rows, "{text}");
    }
    for text in ["a,1\nb,1,000", "name,size\na,1,500", "a 7\nb 2,500", "a;1\nb;1.200", "1 2\n7 2,500"] {
        read("read_rows", text).fails(2, "line 2").fails(2, "thousands");
    }
    numbers("a b\nb c").fails(2, "`read_rows`");
}

#[test]
fn what_was_saved_reads_back() {
    let folder = tempfile::tempdir().unwrap();
    let code = r#"let (pairs, terms) = ([[1, -1/3], [2^80, -17/16]], [5, -7, 10^30])
        print save("a.csv", pairs), save("b.txt", terms), save("c.csv", terms)
        assert read_numbers("a.csv") == pairs
        assert read_numbers(file) == [[n, terms[n]] for n < 3] for file in ["b.txt", "c.csv"]
        let named = [["New York", 1000], ["=1", "a, \"b\""], ["1-2", ""]]
        save("a.csv", named)
        assert read_rows("a.csv")[1..] == named
        save("a.csv", table(Wythoff, 0..1, 0..2))
        assert read_numbers("a.csv") == [[0, 0, 1, 2], [1, 1, 2, 0]]
        save("a.csv", [])
        assert read_numbers("a.csv") == []"#;
    run_in(folder.path(), &["-e", code], "").output();
}

#[test]
fn files_are_found_beside_the_program_that_names_them() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("a/b")).unwrap();
    for (name, text) in [
        ("a/main.game", "import \"b/part.game\"\nprint inner, read(\"x.txt\")\nread(\"top.txt\")"),
        ("a/b/part.game", "let inner = read(\"x.txt\")"),
        ("a/x.txt", "outer"),
        ("a/b/x.txt", "inner"),
        ("top.txt", ""),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    assert_eq!(run_in(folder.path(), &["a/main.game"], "").fails(2, "is in the current one").stdout, "inner outer\n");
}

#[test]
fn standard_input_is_the_same_each_time_unless_it_is_the_program() {
    let code = ["-e", "print read_numbers(\"-\")", "-e", "print lines(read(\"-\"))"];
    assert_eq!(run_in(root(), &code, "1 2\r\n3\r\n").output(), "[[1, 2], [3]]\n[\"1 2\", \"3\"]\n");
    run_on_bytes(root(), &code, b"1 # \xe9\n").fails(2, "<stdin>, line 1: a byte").fails(2, "-e #2");
    script("read(\"-\")").fails(2, "holds the program");
}

#[test]
fn a_huge_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    fs::File::create(folder.path().join("a")).unwrap().set_len(129 << 20).unwrap();
    run_in(folder.path(), &["-e", "read(\"a\")"], "").fails(3, "limit of 128 MB");
}

#[test]
fn the_examples_do_their_jobs() {
    // Subtracting 2 or 3 has the values 0 0 1 1 2; {1, 3, 4} has 0 1 0 1 2 3 2, and 10^12 leaves 1 when divided by 7.
    let input = fs::read_to_string(root().join("examples/data/stones.in")).unwrap();
    assert_eq!(run_in(root(), &["examples/contest.game"], &input).output(), "Second\nFirst\nSecond\n");
    // The path on three vertices has the value 2, and the triangle 1.
    let survey =
        run_in(root(), &["examples/graph-survey.game", "--set", "file=\"-\""], ">>graph6<<BW\r\n\r\nBw\r\n").output();
    assert!(survey.contains("value 1 - 1 graphs, the first Bw") && survey.contains("value 2 - 1 graphs"), "{survey}");
    assert_eq!(run(&["examples/b-file.game"]).output(), "301 terms agree\n");
    run(&["examples/b-file.game", "--set", "G=Nim"]).fails(1, "n = 4");
}

#[test]
fn bad_arguments_are_named() {
    for (code, cause) in [
        ("dict([(1, 2)])[3]", "no key 3"),
        ("dict([(1, 2), (1, 3)])", "twice"),
        ("group([(1, 2)])[\"1\"]", "kind"),
        ("dict([1])", "a pair"),
        ("from_graph6(\"D@\")", "5 vertices need 2 more"),
        ("from_graph6(\":Fa@x^\")", "sparse6"),
        ("from_graph6(\">>sparse6<<:Fa@x^\")", "it is sparse6"),
        ("from_graph6(\">>digraph6<<&DI?AO?\")", "it is digraph6"),
        ("from_graph6(\"&DI?AO?\")", "it is digraph6"),
        ("from_graph6(\"~~~~~~~~\")", "need"),
        ("from_graph6(\"\")", "graph6"),
        ("join(\",\", [1])", "items come first"),
        ("split(\"a\", \"\")", "empty"),
        ("chr(55296)", "Unicode"),
        ("ord(\"ab\")", "one letter"),
        ("positions(Wythoff, (1, 2, 3))", "2 bounds"),
    ] {
        run(&["-e", code]).fails(2, cause);
    }
}
