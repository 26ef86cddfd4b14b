//! MONA accepts each certificate, and none that has been tampered with. Without MONA, only their writing is tested.

use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

use crate::runner::{files, run_in};

/// None if MONA is not installed.
fn is_valid(text: &str) -> Option<bool> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    let Ok(output) = Command::new("mona").arg("-q").arg(file.path()).output() else {
        assert!(env::var_os("SPRAGUE_NEEDS_MONA").is_none(), "mona is missing");
        // The test harness hides what `eprintln!` writes.
        io::stderr().write_all(b"skipped: a certificate was not checked, as `mona` is not installed\n").unwrap();
        return None;
    };
    // Its status is 0 for a false formula too.
    let verdict = String::from_utf8_lossy(&output.stdout);
    assert!(verdict.contains("Formula is") || verdict.contains("counter-example"), "{verdict}");
    Some(verdict.contains("Formula is valid"))
}

fn certificates(folder: &Path, program: &str) -> Vec<String> {
    run_in(folder, &["--certificates", "new/folder", "-e", program], "").ends_with(0);
    files(folder, "mona").iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

fn certificate(program: &str) -> String {
    let mut all = certificates(tempfile::tempdir().unwrap().path(), program);
    assert_eq!(all.len(), 1, "{program}");
    all.remove(0)
}

const BAR: &str =
    "let G = StepChocolate[2]; prove outcome(G(x, y, z)) == P iff x xor y xor z == 0 for (x, y, z) in positions(G)";
const WYTHOFF: &str =
    "prove outcome(Wythoff(x, y)) == P iff min(x, y) == ⌊abs(x - y) · φ⌋ for (x, y) in positions(Wythoff)";
const VALUES: &str = "game G(n) { subtract 1..3 }; prove grundy(G(n)) == n % 4 for n in naturals";

#[test]
fn mona_accepts_every_kind_of_proof() {
    for program in [
        BAR,
        WYTHOFF,
        VALUES,
        "let G = TriangleChocolate[5]; prove outcome(G(x, y, z)) == P iff (x - 1) xor y xor (z - 1) == 0 for (x, y, z) in positions(G)",
        "game G(x, y) { reduce x, y }; prove outcome(misere(G(x, y))) == P iff x xor y == int(max(x, y) < 2) for (x, y) in positions(G)",
        "game G(n) { subtract 1..2 }; prove grundy(misere(G(n))) == [1, 0, 2][n % 3] for n in naturals",
        "game G(n) { draw if n == 3; win if n == 0; subtract 2 }; prove outcome(G(n)) == D iff n % 2 == 1 and n > 1 for n in naturals",
        "game G(x, y) { move (x - 1, y + 2); subtract 1 from y }; prove outcome(G(x, y)) == P iff (x + y) % 2 == 0 for (x, y) in positions(G)",
        "game G(x, y, z) { clamp z <= y; clamp y <= x; reduce x, y, z }; prove outcome(G(x, y, z)) == P iff x == 0 for (x, y, z) in positions(G)",
        "game G(n) { move n - 3^k for k <= n }; prove grundy(G(n)) == n % 2 for n in naturals",
        "game G[k](n) { move n - t for t in k..n }; prove outcome(G[k + 1](n)) == P iff n <= k for k in naturals for n in naturals",
        "prove grundy(Wythoff(1, y)) == 0 iff y == 2 for y in naturals",
        "prove outcome(Nim(x, y)) == P and x > 0 implies outcome(Wythoff(x, y)) == N for x in naturals for y in naturals",
        "prove a + b == (a xor b) + 2 * (a & b) and (a - b) // -3 * -3 + (a - b) % -3 == a - b for a in naturals for b in naturals",
        "prove any(k > x and k % 7 == 0 for k in naturals) for x in naturals",
        "prove ⌊(n + 1) * √2⌋ - ⌊n * √2⌋ in {1, 2} for n in naturals",
        "prove ⌊n * √3⌋ <= 2 * n for n in naturals",
        "save(\"a.mona\", automaton(FibonacciNim))",
    ] {
        assert_ne!(is_valid(&certificate(program)), Some(false), "{program}");
    }
}

/// With the first `from` after a landmark changed.
fn changed(text: &str, landmark: &str, from: &str, to: &str) -> String {
    let (before, rest) = text.split_at(text.find(landmark).unwrap_or_else(|| panic!("no {landmark} in {text}")));
    assert!(rest.contains(from), "no {from} in {rest}");
    format!("{before}{}", rest.replacen(from, to, 1))
}

#[test]
fn mona_rejects_one_changed_transition_state_rule_or_claim() {
    assert_ne!(is_valid(&changed(&certificate(VALUES), "pred AdderStep", "p in X2", "p notin X2")), Some(true));
    for (program, rule, claim) in [
        (BAR, ["Less(n_1, x)", "Less(n_1, z)"], ["<=>", "<=> ~"]),
        (WYTHOFF, ["Less(n_1, x)", "AtMost(n_1, x)"], ["<=>", "<=> ~"]),
        (VALUES, ["Open(n)", "Open(n) & ~Is1(n)"], ["Modulo4(n,", "DividedBy4(n,"]),
    ] {
        let text = certificate(program);
        for tampered in [
            changed(&text, "WitnessStep(var1", "& q notin S0", "& q in S0"),
            changed(&text, "WitnessAccepts(var1", "p notin S0", "p in S0"),
            changed(&text, "pred Move_1", rule[0], rule[1]),
            changed(&text, "pred Claim", claim[0], claim[1]),
        ] {
            assert_ne!(is_valid(&tampered), Some(true), "{tampered}");
        }
    }
}

#[test]
fn names_and_comments_stay_text() {
    let program = "game G(empty, ξ, N2) { # */ ws1s; \u{b}false;\n reduce empty, ξ, N2 }
        prove outcome(G(sub, n_1, End)) == P iff sub xor n_1 == End for (sub, n_1, End) in positions(G)";
    let text = certificate(program);
    assert!(text.contains("#    reduce empty, ξ, N2 }"), "{text}");
    assert_ne!(is_valid(&text), Some(false));
}

#[test]
fn each_proof_has_a_file_or_a_note() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(
        certificates(folder.path(), "prove n >= 0 for n in naturals; prove n + 1 > n for n in naturals").len(),
        2
    );
    let ask = |code: &str| run_in(folder.path(), &["--certificates", "c", "-e", code], "");
    ask("prove grundy(Kayles(n)) < 9 for n in naturals")
        .fails(0, "no certificate, as it rests on the proved period 12");
    ask("save(\"k.mona\", automaton(Kayles))").fails(2, "no certificate");
    assert!(!folder.path().join("c").exists());
}
