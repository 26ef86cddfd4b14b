//! Induction on the last binary digit: bars whose divisor is a parameter, and z3 on their certificates.

use std::fs;
use std::process::Command;

use crate::checkers::output_on;
use crate::families::counterexample;
use crate::runner::{files, run_in, script};

const STEP: &str = "game Bar[k](y, z) { clamp y ≤ ⌊z / k⌋; reduce y, z }
    prove grundy(Bar[2 * h](y, z)) == y xor z for h in naturals if h >= 1 for z in naturals for y <= z // (2 * h)";

/// Whether z3 finds each check unsatisfiable. None if it is not installed.
fn is_accepted(text: &str) -> Option<bool> {
    let output = output_on(text, Command::new("z3").arg("-smt2"), "SPRAGUE_NEEDS_Z3")?;
    let verdicts = String::from_utf8(output.stdout).unwrap();
    assert!(verdicts.lines().all(|line| line == "sat" || line == "unsat"), "{verdicts}");
    assert_eq!(verdicts.lines().count(), text.matches("(check-sat)").count());
    Some(verdicts.lines().all(|line| line == "unsat"))
}

fn certificate(program: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let line = run_in(folder.path(), &["--certificates", ".", "-e", program], "").output();
    assert!(line.contains("by induction on the last binary digit"), "{program}");
    fs::read_to_string(&files(folder.path(), "smt2")[0]).unwrap()
}

#[test]
fn bars_are_proved_for_every_parameter() {
    for program in [
        STEP,
        "game B[k](y, z) { require y <= z // k; move (y - t, z) for t in 1..y; move (min(y, w // k), w) for w < z }
         prove y xor z == grundy(B[k](y, z)) for k in naturals if k > 0 and k mod 2 == 0 for (y, z) in positions(B[k])",
        "game B[k](y, z) { require k * y <= z; move (v, z) for v < y; move (min(y, w // k), w) for w < z }
         prove outcome(B[2 * h](y, z) + Nim(x)) == P iff x xor y xor z == 0
           for h in naturals if h > 0 for (y, z) in positions(B[2 * h]) for x in naturals",
        "prove outcome(TriangleChocolate[4 * m + 3](x, y, z)) == P iff x xor y xor z == 0
           for m in naturals for (x, y, z) in positions(TriangleChocolate[4 * m + 3])",
    ] {
        assert_ne!(is_accepted(&certificate(program)), Some(false), "{program}");
    }
}

#[test]
fn z3_rejects_a_changed_parameter_or_candidate() {
    let text = certificate(STEP);
    for (from, to) in [("(* 2 h_)", "(* 3 h_)"), ("(nim_sum y_ z_)", "(+ y_ z_)")] {
        assert!(text.contains(from), "{text}");
        assert_ne!(is_accepted(&text.replace(from, to)), Some(true), "{from}");
    }
}

#[test]
fn a_certificate_is_replaced_by_the_next_run() {
    let folder = tempfile::tempdir().unwrap();
    for (program, count) in [(STEP, 1), (STEP, 1), ("prove n + 1 > n for n in naturals", 0)] {
        run_in(folder.path(), &["--certificates", ".", "-e", program], "").output();
        assert_eq!(files(folder.path(), "smt2").len(), count);
    }
}

#[test]
fn a_spoilt_bar_is_never_proved() {
    let spoilt = |from: &str, to: &str| {
        assert!(STEP.contains(from));
        script(&STEP.replace(from, to))
    };
    for (from, to) in [
        ("Bar[2 * h]", "Bar[2 * h - int(h == 10^6)]"),
        ("reduce y, z", "reduce y, z; move (0, z + 1) if k == 10^6 and z == 10^9 and y == 1"),
        ("== y xor z", "== y xor z xor int(h == 10^6 and z == 10^9)"),
        ("y <= z // (2 * h)", "y <= z // (2 * h) + int(h == 10^6)"),
    ] {
        let run = spoilt(from, to);
        assert!(matches!(run.status, Some(1 | 3)) && run.stdout.is_empty(), "{to}\n{}", run.stderr);
    }
    assert_eq!(counterexample(&spoilt("== y xor z", "== y xor z and z != 2^40")), [1, 1 << 40, 0]);
    // With y = 0 the bar is a Nim heap, and 6 is the first that misses its move to 5.
    let gap = "reduce y; move z = w for w < z if k < 10^6 or w != 5";
    assert_eq!(counterexample(&spoilt("reduce y, z", gap)), [500_000, 6, 0]);
}

#[test]
fn a_heap_that_is_not_quite_nim_is_not_taken_for_one() {
    let sum =
        STEP.replace("grundy(Bar[2 * h](y, z)) == y xor z", "outcome(Bar[2 * h](y, z) + H(x)) == P iff x == y xor z");
    for rules in ["reduce n; lose if n == 10^9", "move m for m < n if m != 10^9", "reduce n; require n != 10^9"] {
        let run = script(&format!("game H(n) {{ {rules} }}\n{sum} for x in naturals"));
        assert!(matches!(run.status, Some(1 | 3)) && run.stdout.is_empty(), "{rules}\n{}", run.stderr);
    }
}
