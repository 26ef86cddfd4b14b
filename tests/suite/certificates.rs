//! MONA accepts each certificate, and none that has been tampered with. Without MONA, only their writing is tested.

use std::fs;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;

use crate::checkers::output_on;
use crate::runner::{files, run_in};

/// None if MONA is not installed.
pub fn is_valid(text: &str) -> Option<bool> {
    let output = output_on(text, Command::new("mona").arg("-q"), "SPRAGUE_NEEDS_MONA")?;
    // Its status is 0 for a false formula too.
    let verdict = String::from_utf8_lossy(&output.stdout);
    assert!(verdict.contains("Formula is") || verdict.contains("counter-example"), "{verdict}");
    Some(verdict.contains("Formula is valid"))
}

fn certificates(folder: &Path, program: &str) -> Vec<String> {
    run_in(folder, &["--certificates", "new/folder", "-e", program], "").ends_with(0);
    files(folder, "mona").iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

pub fn certificate(program: &str) -> String {
    let mut all = certificates(tempfile::tempdir().unwrap().path(), program);
    assert_eq!(all.len(), 1, "{program}");
    all.remove(0)
}

/// Gives the certificate.
#[track_caller]
pub fn assert_valid(program: &str) -> String {
    let text = certificate(program);
    assert_ne!(is_valid(&text), Some(false), "{program}");
    text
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
        assert_valid(program);
    }
}

/// With the first `from` after a landmark changed.
pub fn changed(text: &str, landmark: &str, from: &str, to: &str) -> String {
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

/// With `false` as the conclusion of a claim of one nest. MONA rejects that just if the hypothesis has a case.
fn concluding_false(text: &str) -> String {
    let (before, claim) = text.split_at(text.find("pred Claim").unwrap());
    let (claim, after) = claim.split_once(";\n").unwrap();
    let (hypothesis, _) = claim.rsplit_once("\n    => ").unwrap();
    let open = hypothesis.matches('(').count() - hypothesis.matches(')').count();
    format!("{before}{hypothesis} => false{};\n{after}", ")".repeat(open))
}

#[track_caller]
fn assert_valid_with_a_case(program: &str) -> String {
    let text = assert_valid(program);
    assert_ne!(is_valid(&concluding_false(&text)), Some(true), "{program}");
    text
}

#[test]
fn a_name_that_is_used_again_is_not_captured() {
    for program in [
        "prove outcome(Nim(n)) == N for n in naturals for n in n + 1..n + 2",
        "prove outcome(Nim(n)) == N for n in naturals with m = n + 1 for n in m..m + 1",
        "prove outcome(Nim(n)) == N for n in naturals with n = n + 1 for n in n..n + 1",
        "prove x > m for (x, y) in positions(Wythoff) with m = x + y for (x, y) in positions(Wythoff) if x > m + y",
        "def f(n, a) = any(n == 2 * a for a in a..n); prove f(2 * a + 2, 1) for a in naturals for a in a + 1..a + 3",
        "prove ⌊a * √2⌋ >= b for b in naturals for a in b..b + 1",
    ] {
        assert_valid_with_a_case(program);
    }
}

/// A claim whose clauses raise a number from 20 on, and that gives the least that it can then be.
fn random_claim(rng: &mut Rng) -> String {
    let names = ["n", "n", "n", "a", "p", "a1", "n_1", "x_0", "n_v2", "End", "empty", "sub", "ξ"];
    let pick = |rng: &mut Rng| rng.choice(names).unwrap();
    let (mut last, mut least) = (pick(rng), 20);
    let mut clauses = format!("for {last} in naturals if {last} >= 20");
    for is_loop in [rng.bool(), rng.bool(), true] {
        let (name, step) = (pick(rng), rng.u32(1..4));
        clauses += &match is_loop {
            true => format!(" for {name} in {last} + {step}..{last} + {}", step + rng.u32(0..3)),
            false => format!(" with {name} = {last} + {step}"),
        };
        (last, least) = (name, least + step);
    }
    let (own, inner) = (pick(rng), pick(rng));
    let claim = match rng.u32(0..5) {
        0 => format!("any({inner} == {least} for {inner} in 0..{last})"),
        1 => format!("all({inner} >= {least} for {inner} in {last}..2 * {last})"),
        2 => format!("f({last} + 1)"),
        3 => format!("outcome(G(max({last} - {}, 0))) == N", least - 1),
        _ => format!("{last} >= {least} + int(any({inner} < 0 for {inner} in 0..{last}))"),
    };
    format!(
        "game G({own}) {{ reduce {own} }}; def f({own}) = any({inner} == {least} for {inner} in 0..{own} - 1)
        prove {claim} {clauses}"
    )
}

#[test]
fn random_claims_have_a_case_and_fail_without_their_hypothesis() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..12 {
        let program = random_claim(&mut rng);
        let text = assert_valid_with_a_case(&program);
        // The first comparison of the claim is that with 20, and the claim is false of every smaller number.
        let from_zero = changed(&text, "pred Claim", "=> (Linear", "=> (true | Linear");
        assert_ne!(is_valid(&from_zero), Some(true), "{program}");
    }
}

#[test]
fn the_bound_of_an_exponent_is_checked_in_the_file() {
    let text =
        assert_valid_with_a_case("prove any(n == 2^k for k < n) iff n & (n - 1) == 0 for n in naturals if n > 0");
    assert!(text[..text.find("ws1s;").unwrap()].contains("a loop over an exponent"), "{text}");
    // If larger powers met the condition, the file would no longer say what the source does.
    assert_ne!(is_valid(&changed(&text, "pred SideConditions", "~(", "~(true | ")), Some(true));
    for program in [
        "prove not any(n == 3^k for k < n) or n % 2 == 1 for n in naturals",
        "prove any(n < 2^(k + 1) for k <= ilog(n)) for n in naturals if n > 0",
        "prove 4^k % 3 == 1 for k in naturals",
        "game G(n) { subtract {2^k for k <= n} }; prove grundy(G(n)) == n % 3 for n in naturals",
    ] {
        assert_valid_with_a_case(program);
    }
}

#[test]
fn a_claim_about_positions_that_are_not_covered_is_rejected() {
    // Where nothing is covered, nothing is lost, and the claim alone would hold.
    let text = certificate("prove outcome(Nim(n + 1)) != P for n in naturals");
    assert_ne!(is_valid(&text), Some(false));
    assert_ne!(is_valid(&changed(&text, "pred Covered", "= ", "= false & ")), Some(true));
}

#[test]
fn the_header_names_the_steps_that_were_taken() {
    let steps = ["translation", "induction", "Sprague-Grundy", "the cap", "Ostrowski"];
    for (program, taken) in [
        ("prove n + 1 > n for n in naturals", &steps[..1]),
        (BAR, &steps[..2]),
        (VALUES, &steps[..3]),
        ("prove grundy(Wythoff(1, y)) == 0 iff y == 2 for y in naturals", &steps[..4]),
        (WYTHOFF, &[steps[0], steps[1], steps[4]]),
    ] {
        let text = certificate(program);
        let header = &text[..text.find("ws1s;").unwrap()];
        assert_eq!(Vec::from_iter(steps.into_iter().filter(|step| header.contains(step))), taken, "{program}");
    }
}

const TRUE: &str = "prove n >= 0 for n in naturals\n";

fn names_in(folder: &Path) -> Vec<String> {
    files(folder, "mona").iter().map(|path| path.file_name().unwrap().to_str().unwrap().to_owned()).collect()
}

#[test]
fn no_certificate_outlives_its_proof() {
    let folder = tempfile::tempdir().unwrap();
    let run = |program: &str, status| {
        fs::write(folder.path().join("a.game"), program).unwrap();
        run_in(folder.path(), &["a.game", "--certificates", "c"], "").ends_with(status);
        names_in(folder.path())
    };
    for (program, status) in [
        ("prove n > 0 for n in naturals", 1),
        ("prove n >= 0 for n in naturals for m in -n..0 if n > 1 / n", 2),
        ("prove grundy(Kayles(n)) < 9 for n in naturals", 0),
        ("prove 2^n > n for n in naturals", 3),
        ("assert false\nprove n >= 0 for n in naturals", 1),
        ("prove (", 2),
        ("", 0),
    ] {
        assert_eq!(run(&format!("{TRUE}{}; {TRUE}", TRUE.trim()), 0), ["a-1.mona", "a-2.2.mona", "a-2.mona"]);
        assert_eq!(run(program, status), [""; 0], "{program}");
    }
    run(TRUE, 0);
    assert_eq!(run(&format!("\n{TRUE}"), 0), ["a-2.mona"]);
    run_in(folder.path(), &["--certificates", "c", "-i", "a.game"], ":reload\n").ends_with(0);
    assert_eq!(names_in(folder.path()), ["a-2.mona"]);
}

#[test]
fn other_files_in_the_folder_stay() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("sub")).unwrap();
    for name in ["a.game", "sub/a.game", "a-1.game", "a-1.mona"] {
        fs::write(path(name), TRUE).unwrap();
    }
    run_in(folder.path(), &["-e", "save(\"a-5.mona\", automaton(Nim))"], "").ends_with(0);
    run_in(folder.path(), &["a-1.game", "--certificates", "."], "").ends_with(0);
    for _ in 0..2 {
        run_in(folder.path(), &["a.game", "sub/a.game", "--certificates", "."], "").ends_with(0);
        assert_eq!(names_in(folder.path()), ["a-1-1.mona", "a-1.2.mona", "a-1.3.mona", "a-1.mona", "a-5.mona"]);
    }
    assert_eq!(fs::read_to_string(path("a-1.mona")).unwrap(), TRUE);
}
