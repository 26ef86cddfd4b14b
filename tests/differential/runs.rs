//! Runs a batch of programs under each engine, and compares what they write.

use std::collections::BTreeMap;
use std::io::{Read, Seek};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

const START: &str = "start of program";

/// The flags of the eager runs: each back end, with the passes and without. A program gets one of them.
pub const EAGER_RUNS: [&str; 4] = [
    "--engine eager",
    "--engine eager --evaluate-code",
    "--engine eager --skip-passes all",
    "--engine eager --evaluate-code --skip-passes all",
];

/// Steps, not seconds, choose the programs that are compared, so that a busy machine compares the same ones.
const PLAIN: &str = "--engine plain --max-steps 4000000";
/// The evaluator is many times slower than machine code, so it is judged by what it gets done in these steps.
const EVALUATOR_STEPS: &str = "10000000";
/// A run that reaches this limit hangs.
pub const HANG: &str = "100s";

/// Whose fast engines run. The plain engine is always the command's.
#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    Command,
    /// The WebAssembly that `web/build` has made, under Node.js.
    Playground,
}

/// What one program wrote.
#[derive(Default)]
pub struct Transcript {
    /// Results and errors, in order.
    pub lines: Vec<String>,
    pub stats: String,
    /// It ran out of steps, time, memory or room.
    pub reached_a_limit: bool,
    pub has_error: bool,
}

impl Transcript {
    fn take(&mut self, line: &str) {
        let json: Value = serde_json::from_str(line).unwrap_or_default();
        match json["kind"].as_str() {
            Some("stats") => self.stats += line,
            Some("note" | "totals") => {}
            Some("error") => {
                self.reached_a_limit |= json["status"] == 3;
                self.has_error |= json["status"] == 2;
                // The line, the message and the status are the answer. Notes may show any one cycle or position.
                self.lines.push(format!("line {}: {} (status {})", json["line"], json["message"], json["status"]));
            }
            _ => self.lines.push(line.to_owned()),
        }
    }
}

/// What runs a folder of programs.
fn runner(build: Build, flags: &str) -> Command {
    let mut command;
    if build == Build::Playground {
        command = Command::new("node");
        // The depth of a recursion is a limit of the page, and no wrong answer. This is nearly all of a usual stack.
        command.args(["--stack-size=7000", "--import", "tsx", "scripts/transcripts.ts"]);
        command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/web"));
    } else {
        command = Command::new(env::var_os("SPRAGUE").unwrap_or(env!("CARGO_BIN_EXE_sprague").into()));
        command.args(["test", "--json", "--stats", "--max-memory", "1G"]);
        if flags.contains("--evaluate-code") {
            command.args(["--max-steps", EVALUATOR_STEPS]);
        }
    }
    command.args(flags.split(' '));
    command
}

/// One process runs them all, each in a session of its own. After a crash, another goes on with the rest.
fn transcripts(build: Build, programs: &[String], flags: &str, timeout: &str) -> Vec<Transcript> {
    let folder = tempfile::tempdir().unwrap();
    for (index, program) in programs.iter().enumerate() {
        fs::write(folder.path().join(format!("{index:06}.game")), format!("print \"{START}\"; {program}")).unwrap();
    }
    let (mut log, mut text) = (tempfile::tempfile().unwrap(), String::new());
    let status = runner(build, flags)
        .args(["--timeout", timeout])
        .arg(folder.path())
        .stdout(log.try_clone().unwrap())
        .stderr(log.try_clone().unwrap())
        .status()
        .unwrap();
    log.rewind().and_then(|()| log.read_to_string(&mut text)).unwrap();
    let mut all: Vec<Transcript> = vec![];
    for line in text.lines() {
        match all.last_mut() {
            _ if line.contains("\"kind\":\"print\"") && line.contains(START) => all.push(Transcript::default()),
            last => last.unwrap_or_else(|| panic!("{line}\n{}", programs[0])).take(line),
        }
    }
    if !matches!(status.code(), Some(0 | 1)) {
        all.last_mut().expect("a program has started").lines.push(format!("crashed: {status}"));
        all.extend(
            programs
                .get(all.len()..)
                .filter(|rest| !rest.is_empty())
                .into_iter()
                .flat_map(|rest| transcripts(build, rest, flags, timeout)),
        );
    }
    let unparsed = || text.lines().find(|line| line.contains("\"kind\":\"error\"") && line.contains(", found `"));
    assert_eq!(all.len(), programs.len(), "the grammar wrote a program that does not parse: {:?}", unparsed());
    all
}

pub struct Comparison {
    pub plain: Transcript,
    /// The `--stats` of the eager run.
    pub stats: String,
    pub difference: Option<String>,
}

fn difference(plain: &Transcript, fast: &Transcript, flags: &str) -> Option<String> {
    let is_bug = |line: &&String| ["internal error", "crashed: ", "broken law"].iter().any(|sign| line.contains(sign));
    if let Some(line) = plain.lines.iter().chain(&fast.lines).find(is_bug) {
        return Some(format!("{flags}: {line}"));
    }
    let compared = if plain.reached_a_limit {
        0
    } else if fast.lines.last().is_some_and(|line| line.contains(&format!("the step limit of {EVALUATOR_STEPS}"))) {
        (fast.lines.len() - 1).min(plain.lines.iter().take_while(|line| !line.starts_with("line ")).count())
    } else if plain.has_error
        && ["search for the winner", "scan of outcomes"].iter().any(|its| fast.stats.contains(its))
    {
        // These stop at a winning move, so they need not meet the position at which a rule fails.
        plain.lines.iter().take_while(|line| !line.starts_with("line ")).count()
    } else {
        plain.lines.len().max(fast.lines.len())
    };
    let at = (0..compared).find(|&at| plain.lines.get(at) != fast.lines.get(at))?;
    Some(format!("plain: {:?}\n{flags}: {:?}", plain.lines.get(at), fast.lines.get(at)))
}

/// One process for each of the flags, which are given by program.
fn transcripts_under(build: Build, programs: &[String], flags: &[&str], timeout: &str) -> Vec<Transcript> {
    let mut groups = BTreeMap::<&str, Vec<String>>::new();
    programs.iter().zip(flags).for_each(|(program, flags)| groups.entry(flags).or_default().push(program.clone()));
    let run = |(flags, programs): (_, Vec<_>)| (flags, transcripts(build, &programs, flags, timeout).into_iter());
    let mut written: BTreeMap<_, _> = groups.into_iter().map(run).collect();
    flags.iter().map(|flags| written.get_mut(flags).and_then(Iterator::next).unwrap()).collect()
}

/// The eager engine takes every fast path at once, under each program's flags. The default one changes to them in the
/// middle of its work.
pub fn compare(build: Build, programs: &[String], eager_flags: &[&str], timeout: &str) -> Vec<Comparison> {
    let plain = transcripts(Build::Command, programs, PLAIN, timeout);
    // What the plain engine cannot finish is left out.
    let finished =
        |(program, plain): (&String, &Transcript)| if plain.reached_a_limit { String::new() } else { program.clone() };
    let programs: Vec<String> = programs.iter().zip(&plain).map(finished).collect();
    let eager = transcripts_under(build, &programs, eager_flags, timeout).into_iter().zip(eager_flags);
    let auto = transcripts(build, &programs, "--engine auto", timeout);
    let compared = |((plain, auto), (eager, flags)): ((Transcript, Transcript), (Transcript, &&str))| Comparison {
        difference: difference(&plain, &eager, flags).or_else(|| difference(&plain, &auto, "--engine auto")),
        stats: eager.stats,
        plain,
    };
    plain.into_iter().zip(auto).zip(eager).map(compared).collect()
}
