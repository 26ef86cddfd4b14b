//! `cargo bench [-- WORKLOAD...]` times sprague, alone and beside other solvers. See docs/performance.md.

mod measure;
mod peers;
mod programs;
mod workloads;

use std::process::{Command, ExitCode};

use measure::{Measurement, measure};
use peers::Peer;
use workloads::Workload;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const RUNS: usize = 3;

fn main() -> ExitCode {
    let (flags, names): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|argument| argument.starts_with('-'));
    // `cargo test --all-targets` runs this too, without the flag.
    if !flags.iter().any(|flag| flag == "--bench") {
        return ExitCode::SUCCESS;
    }
    let all = workloads::all();
    let known: Vec<&str> = all.iter().map(|work| work.name).collect();
    if let Some(name) = names.iter().find(|name| !all.iter().any(|work| work.answers_to(name))) {
        eprintln!("there is no workload `{name}`; choose from survey, {}", known.join(", "));
        return ExitCode::FAILURE;
    }
    let (mut status, mut survey) = (ExitCode::SUCCESS, vec![]);
    for work in all.iter().filter(|work| names.is_empty() || names.iter().any(|name| work.answers_to(name))) {
        let line = work
            .peer
            .as_ref()
            .map_or_else(|| alone(work), |(peer, arguments)| beside(work, *peer, arguments, &mut survey));
        let line = line.unwrap_or_else(|error| {
            status = ExitCode::FAILURE;
            format!("FAILED: {error}")
        });
        println!("{:16}{line}", work.name);
    }
    if survey.len() > 1 {
        let mean = (survey.iter().map(|ratio| ratio.ln()).sum::<f64>() / survey.len() as f64).exp();
        let worst = survey.iter().copied().fold(f64::INFINITY, f64::min);
        println!("{:16}{} ordinary games: geometric mean {mean:.2}, worst {worst:.2}", "survey", survey.len());
    }
    status
}

fn sprague(work: &Workload) -> Result<Measurement> {
    let threads = work.threads.to_string();
    // Some workloads save files.
    let folder = tempfile::tempdir()?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_sprague"));
    measure(command.current_dir(folder.path()).args(["--threads", &threads, "-e", &work.code]))
}

fn alone(work: &Workload) -> Result<String> {
    let (mut seconds, mut bytes) = (f64::INFINITY, u64::MAX);
    for _ in 0..RUNS {
        let run = sprague(work)?;
        (seconds, bytes) = (seconds.min(run.clock_seconds), bytes.min(run.peak_bytes));
    }
    Ok(format!("{seconds:7.3} s on the clock, {} MiB at the peak", bytes >> 20))
}

fn beside(work: &Workload, peer: Peer, arguments: &str, survey: &mut Vec<f64>) -> Result<String> {
    let (program, name) = (peer.program()?, peer.name());
    let (mut ours, mut theirs) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..RUNS {
        let (own, other) = (sprague(work)?, measure(Command::new(&program).args(arguments.split(' ')))?);
        let answer = peer.answer(&other.output).ok_or_else(|| format!("{name} gave no answer"))?;
        if own.output.trim() != answer {
            return Err(format!("sprague says {}, {name} says {answer}", own.output.trim()).into());
        }
        (ours, theirs) = (ours.min(own.processor_seconds), theirs.min(other.processor_seconds));
    }
    survey.extend(work.is_ordinary.then_some(theirs / ours));
    Ok(format!("{ours:7.3} s of processor time, {name} {theirs:.3} s: ratio {:.2}", theirs / ours))
}
