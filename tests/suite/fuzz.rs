//! Seeded mutation fuzzing through the library: any input may be refused, and none may panic.
//! `SPRAGUE_FUZZ=100000 cargo test fuzz` runs more rounds, and with other seeds.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use fastrand::Rng;

use crate::runner::{files, root};

const PIECES: &str = "( ) [ ] { } | || , .. ..< * *2 ↑ ⇓ ± - + / // % ^ ** << >> & == < = => 0 1 -1 2 64 1/2 10^30 \
    9223372036854775807 -9223372036854775808 n x none true zero naturals for in if then else with not and xor mod \
    move reduce subtract left clamp require rewrite -> \"\" \"..|..\" ⌊ ⌋ ² ½ \\ ; \n Nim(3) Kayles misere( value( \
    grundy( outcome( options( period( table( graph( explain( len( sum( str( max( digits( subsets( plot( cool(";

fn mutated(rng: &mut Rng, seed: &str, pieces: &[&str]) -> String {
    let mut parts: Vec<&str> = seed.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
    for _ in 0..rng.usize(1..4) {
        let at = rng.usize(..=parts.len());
        let end = (at + rng.usize(..2)).min(parts.len());
        parts.splice(at..end, (rng.u8(..4) > 0).then(|| pieces[rng.usize(..pieces.len())]));
    }
    parts.concat()
}

/// Keeps the brackets and words, so that the text still parses and reaches the evaluator.
fn with_other_numbers(rng: &mut Rng, seed: &str) -> String {
    let others = [
        "0",
        "1",
        "(-1)",
        "2",
        "64",
        "(1/2)",
        "(10^30)",
        "9223372036854775807",
        "none",
        "[]",
        "\"\"",
        "(*)",
        "Nim(2)",
        "(1..0)",
    ];
    let parts = seed.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').map(|part| {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_digit());
        if rest.len() < part.len() && rng.u8(..4) == 0 {
            format!("{}{rest}", others[rng.usize(..others.len())])
        } else {
            part.to_owned()
        }
    });
    parts.collect()
}

fn fuzz(mut input: impl FnMut(&mut Rng) -> String) {
    let rounds = std::env::var("SPRAGUE_FUZZ").ok().and_then(|rounds| rounds.parse().ok()).unwrap_or(300);
    let (mut rng, mut session) = (Rng::with_seed(rounds), sprague::Session::with_timeout(Duration::from_millis(20)));
    let mut panics = vec![];
    for _ in 0..rounds {
        let text = input(&mut rng);
        if catch_unwind(AssertUnwindSafe(|| session.run(&text).is_ok())).is_err() {
            panics.push(text);
            session = sprague::Session::with_timeout(Duration::from_millis(20));
        }
    }
    assert!(panics.is_empty(), "these inputs panic:\n{}", panics.join("\n----\n"));
}

/// The paragraphs of the examples, each after its file's first, and the example of each built-in.
fn programs() -> Vec<String> {
    let mut all = vec![];
    for path in [files(&root().join("examples"), "game"), files(&root().join("tests/language"), "game")].concat() {
        let text = std::fs::read_to_string(path).unwrap();
        let paragraphs: Vec<&str> = text.split("\n\n").filter(|_| !text.contains("save(")).collect();
        all.extend(paragraphs.iter().map(|paragraph| format!("{}\n{paragraph}", paragraphs[0])));
    }
    let reference = std::fs::read_to_string(root().join("docs/builtins.md")).unwrap();
    let examples = reference
        .lines()
        .filter(|line| !line.contains("save("))
        .filter_map(|line| line.strip_suffix("` |")?.rsplit_once("| `"));
    all.extend(examples.map(|(_, example)| example.replace("\\|", "|")));
    all
}

#[test]
fn the_parser() {
    let (programs, pieces) = (programs(), PIECES.split(' ').collect::<Vec<_>>());
    fuzz(|rng| {
        let program = &programs[rng.usize(..programs.len())];
        mutated(rng, program, &pieces)
    });
}

#[test]
fn the_evaluator() {
    let programs = programs();
    fuzz(|rng| {
        let program = &programs[rng.usize(..programs.len())];
        with_other_numbers(rng, program)
    });
}

#[test]
fn cgsuite_texts() {
    let pieces: Vec<&str> =
        "{ } | || , ^ v * +- Tiny( Miny( ( ) [ ] < > 0 -1 1/2 /3 /0 99999999999999999999 é".split(' ').collect();
    fuzz(|rng| format!("from_cgsuite(\"{}\")", mutated(rng, "+-{{2|*},2Tiny(2)||^[2]|v<2>,^3*2}", &pieces)));
}

#[test]
fn octal_codes() {
    let pieces: Vec<&str> = "0 1 4 7 8 C F f . .. - x é 000".split(' ').collect();
    fuzz(|rng| format!("Octal[\"{}\"]({})", mutated(rng, "0.137", &pieces), rng.usize(..40)));
}
