//! Seeded random programs write the same under every engine. The seed also chooses the back end and the passes.
//!
//! | variable | meaning |
//! |---|---|
//! | `SPRAGUE_PROGRAMS` | how many programs to run in all, shared evenly among the families |
//! | `SPRAGUE_SEED` | the seed of each family's first program |
//! | `SPRAGUE_FAMILY` | the one family to run |
//! | `SPRAGUE` | the binary, if not the one just built |

mod grammar;
mod runs;
mod shrink;

use std::sync::Mutex;
use std::{env, fs, thread};

use grammar::{Family, Grammar};
use runs::{Build, Comparison, EAGER_RUNS, HANG, compare};
use shrink::shrink;

const GRAMMAR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/differential/programs.grammar");
const PROGRAMS_A_FAMILY: u64 = 40;
/// Unless a number is asked for, a family stops after so many if they have reached all that it aims at.
const FEW_PROGRAMS: usize = 20;
const PROGRAMS_A_FAMILY_IN_THE_PLAYGROUND: u64 = 8;
const BATCH: usize = 250;
const TIME_TO_SHRINK: &str = "3s";

fn setting(name: &str) -> Option<u64> {
    env::var(name).ok().map(|text| text.parse().expect("the setting is a number"))
}

fn eager_flags(seed: u64) -> &'static str {
    EAGER_RUNS[(seed % EAGER_RUNS.len() as u64) as usize]
}

fn read_grammar() -> Grammar {
    Grammar::read(fs::read_to_string(GRAMMAR).unwrap().leak())
}

/// The families to run, with the fast paths that each aims at.
fn wanted_families(grammar: &Grammar) -> Vec<(&Family, &[&'static str])> {
    let is_wanted = |name: &str| env::var("SPRAGUE_FAMILY").ok().is_none_or(|wanted| wanted == name);
    grammar.families().filter(|(family, _)| is_wanted(family.name)).collect()
}

/// The seeds of each of so many families.
fn seeds(families: usize, usual: u64) -> Vec<u64> {
    let count = setting("SPRAGUE_PROGRAMS").map_or(usual, |all| all.div_ceil(families as u64));
    (setting("SPRAGUE_SEED").unwrap_or(0)..).take(count as usize).collect()
}

/// Compares the engines on one program for each family and seed. The first program that differs is shrunk.
fn run_batch(build: Build, grammar: &Grammar, batch: &[(&Family, u64)]) -> Result<Vec<Comparison>, String> {
    let (programs, mut choices): (Vec<_>, Vec<_>) =
        batch.iter().map(|&(family, seed)| grammar.random(family, seed)).unzip();
    let flags: Vec<&str> = batch.iter().map(|&(_, seed)| eager_flags(seed)).collect();
    let found = compare(build, &programs, &flags, HANG);
    let Some((at, difference)) = found.iter().enumerate().find_map(|(at, one)| Some((at, one.difference.clone()?)))
    else {
        return Ok(found);
    };
    let (family, seed) = batch[at];
    println!("{}, seed {seed}: {difference}\n{}", family.name, programs[at]);
    let first_bad = |programs: &[String]| {
        let found = compare(build, programs, &vec![flags[at]; programs.len()], TIME_TO_SHRINK);
        found.iter().position(|one| one.difference.is_some())
    };
    let small = shrink(choices.swap_remove(at), |choices| grammar.replay(family, choices), first_bad);
    // The runs that differ tell whether a pass, a back end or the code before them is at fault.
    let under_each = compare(build, &vec![small.clone(); EAGER_RUNS.len()], &EAGER_RUNS, TIME_TO_SHRINK);
    let mut differences: Vec<String> = under_each.into_iter().filter_map(|one| one.difference).collect();
    differences.dedup();
    let differences = if differences.is_empty() { difference } else { differences.join("\n") };
    Err(format!("the engines differ at seed {seed}, shrunk to\n{small}\n{differences}"))
}

/// Gives a line on what ran, or what is wrong.
fn run_family(grammar: &Grammar, family: &Family, aims: &[&str], seeds: &[u64]) -> Result<String, String> {
    let (mut hits, mut count, mut errors, mut limits) = (vec![0; aims.len()], 0, 0, 0);
    let may_stop = setting("SPRAGUE_PROGRAMS").is_none();
    let mut has_enough = false;
    for seeds in seeds.chunks(if may_stop { FEW_PROGRAMS } else { BATCH }) {
        count += seeds.len();
        let batch: Vec<_> = seeds.iter().map(|&seed| (family, seed)).collect();
        for found in run_batch(Build::Command, grammar, &batch)? {
            hits.iter_mut().zip(aims).for_each(|(count, aim)| *count += usize::from(found.stats.contains(aim)));
            errors += usize::from(found.plain.has_error);
            limits += usize::from(found.plain.reached_a_limit);
        }
        has_enough = !hits.contains(&0) && 2 * (errors + limits) <= count;
        if may_stop && has_enough {
            break;
        }
    }
    let paths: Vec<String> = aims.iter().zip(&hits).map(|(aim, count)| format!("`{aim}` in {count}")).collect();
    let line = format!("{count} programs, {errors} with an error, {limits} too large; {}", paths.join(", "));
    if has_enough { Ok(line) } else { Err(format!("a fast path never ran, or most programs gave no answer: {line}")) }
}

#[test]
fn the_engines_agree() {
    let grammar = read_grammar();
    let families = wanted_families(&grammar);
    let seeds = seeds(families.len(), PROGRAMS_A_FAMILY);
    let (waiting, failed) = (Mutex::new(families.iter()), Mutex::new(vec![]));
    let work = || {
        while let Some((family, aims)) = { waiting.lock().map(|mut waiting| waiting.next()).unwrap() } {
            let result = run_family(&grammar, family, aims, &seeds);
            println!("{}: {}", family.name, result.as_ref().unwrap_or_else(|fault| fault));
            failed.lock().unwrap().extend(result.is_err().then_some(family.name));
        }
    };
    thread::scope(|scope| {
        (0..thread::available_parallelism().map_or(1, usize::from)).for_each(|_| drop(scope.spawn(work)))
    });
    assert_eq!(failed.into_inner().unwrap(), [""; 0], "these families failed");
}

/// Node.js takes seconds to start the engine, so the families share their batches.
#[test]
#[ignore = "needs Node.js and `web/build`"]
fn the_playgrounds_engines_agree() {
    let grammar = read_grammar();
    let families = wanted_families(&grammar);
    let seeds = seeds(families.len(), PROGRAMS_A_FAMILY_IN_THE_PLAYGROUND);
    let (programs, aims): (Vec<_>, Vec<&[&str]>) =
        families.iter().flat_map(|(family, aims)| seeds.iter().map(move |&seed| ((*family, seed), *aims))).unzip();
    let run = |batch| run_batch(Build::Playground, &grammar, batch).unwrap_or_else(|fault| panic!("{fault}"));
    let found = programs.chunks(BATCH).flat_map(run);
    let hits = found.zip(aims).filter(|(found, aims)| aims.iter().any(|aim| found.stats.contains(aim))).count();
    println!("{hits} of {} programs reached a fast path that their family aims at", programs.len());
    assert!(2 * hits > programs.len());
}

#[test]
fn shrinking_keeps_only_what_matters() {
    let grammar = Grammar::read("[only]\naims: none\nprogram: $n $n $n $n\nn: 1 ¦ 22 ¦ ($n + $n) ¦ 333");
    let (family, _) = grammar.families().next().unwrap();
    let (_, choices) = grammar.replay(family, &[1, 2, 1, 3, 1, 1]);
    let small = shrink(
        choices,
        |choices| grammar.replay(family, choices),
        |all| all.iter().position(|one| one.contains("333")),
    );
    assert_eq!(small.replace("333", "1"), "1 1 1 1");
}
