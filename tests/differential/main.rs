//! Seeded random programs write the same under every engine. The seed also chooses the back end and the passes.
//!
//! | variable | meaning |
//! |---|---|
//! | `SPRAGUE_PROGRAMS` | how many programs to run in all, shared evenly among the families |
//! | `SPRAGUE_SEED` | the seed of each family's first program |
//! | `SPRAGUE_FAMILY` | the one family to run |
//! | `SPRAGUE` | the binary, if not the one just built |
//! | `SPRAGUE_WASM` | if it is set, Node.js runs the fast engines in the WebAssembly of `web/build` |

mod grammar;
mod runs;
mod shrink;

use std::sync::Mutex;
use std::{env, fs, thread};

use grammar::{Family, Grammar};
use runs::{EAGER_RUNS, compare, tests_webassembly};
use shrink::shrink;

const GRAMMAR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/differential/programs.grammar");
const PROGRAMS_A_FAMILY: u64 = 40;
/// Unless a number is asked for, a family stops after so many if they have reached all that it aims at.
const FEW_PROGRAMS: usize = 20;
const BATCH: usize = 200;

fn setting(name: &str) -> Option<u64> {
    env::var(name).ok().map(|text| text.parse().expect("the setting is a number"))
}

fn eager_flags(seed: u64) -> &'static str {
    EAGER_RUNS[(seed % EAGER_RUNS.len() as u64) as usize]
}

/// Gives a line on what ran, or what is wrong.
fn run_family(grammar: &Grammar, family: &Family, aims: &[&str], seeds: &[u64]) -> Result<String, String> {
    let (mut hits, mut count, mut errors, mut limits) = (vec![0; aims.len()], 0, 0, 0);
    let may_stop = setting("SPRAGUE_PROGRAMS").is_none();
    for seeds in seeds.chunks(if may_stop { FEW_PROGRAMS } else { BATCH }) {
        if may_stop && !hits.contains(&0) && 2 * (errors + limits) <= count {
            break;
        }
        count += seeds.len();
        let (programs, choices): (Vec<_>, Vec<_>) = seeds.iter().map(|&seed| grammar.random(family, seed)).unzip();
        let flags: Vec<&str> = seeds.iter().copied().map(eager_flags).collect();
        for ((found, choices), &seed) in compare(&programs, &flags, "60s").into_iter().zip(choices).zip(seeds) {
            if let Some(difference) = found.difference {
                println!("{}, seed {seed}: {difference}\n{}", family.name, grammar.replay(family, &choices).0);
                let first_bad = |programs: &[String]| {
                    let found = compare(programs, &vec![eager_flags(seed); programs.len()], "3s");
                    found.iter().position(|one| one.difference.is_some())
                };
                let small = shrink(choices, |choices| grammar.replay(family, choices), first_bad);
                // The runs that differ tell whether a pass, a back end or the code before them is at fault.
                let under_each = compare(&vec![small.clone(); EAGER_RUNS.len()], &EAGER_RUNS, "3s");
                let mut differences: Vec<String> = under_each.into_iter().filter_map(|one| one.difference).collect();
                differences.dedup();
                let differences = if differences.is_empty() { difference } else { differences.join("\n") };
                return Err(format!("the engines differ at seed {seed}, shrunk to\n{small}\n{differences}"));
            }
            hits.iter_mut().zip(aims).for_each(|(count, aim)| *count += usize::from(found.stats.contains(aim)));
            errors += usize::from(found.plain.has_error);
            limits += usize::from(found.plain.reached_a_limit);
        }
    }
    let paths: Vec<String> = aims.iter().zip(&hits).map(|(aim, count)| format!("`{aim}` in {count}")).collect();
    let line = format!("{count} programs, {errors} with an error, {limits} too large; {}", paths.join(", "));
    // The page has one thread. Its few programs in CI need not reach every path, as the command's have done so.
    let is_due =
        |aim: &str| !tests_webassembly() || (seeds.len() as u64 >= PROGRAMS_A_FAMILY && !aim.contains("threads"));
    match aims.iter().zip(&hits).any(|(aim, &count)| count == 0 && is_due(aim)) || 2 * (errors + limits) > count {
        true => Err(format!("a fast path never ran, or most programs gave no answer: {line}")),
        false => Ok(line),
    }
}

#[test]
fn the_engines_agree() {
    let grammar = Grammar::read(fs::read_to_string(GRAMMAR).unwrap().leak());
    let is_wanted = |name: &str| env::var("SPRAGUE_FAMILY").ok().is_none_or(|wanted| wanted == name);
    let families: Vec<_> = grammar.families().filter(|(family, _)| is_wanted(family.name)).collect();
    let count = setting("SPRAGUE_PROGRAMS").map_or(PROGRAMS_A_FAMILY, |all| all.div_ceil(families.len() as u64));
    let seeds: Vec<u64> = (setting("SPRAGUE_SEED").unwrap_or(0)..).take(count as usize).collect();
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
