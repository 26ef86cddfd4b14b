//! The command's arguments.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::PossibleValuesParser;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};

use crate::passes::PASSES;

const AFTER_HELP: &str = "\
With no FILE and no -e, sprague opens the REPL, or runs standard input if that is no terminal.

Examples:
  sprague -e 'Nim(3, 4, 5)'
  sprague bar.game --set k=5 -i
  sprague test examples

Exit status: 0 done; 1 a claim failed; 2 any other error; 3 a limit was reached or a proof is undecided; 130 interrupted.";

/// A language, solver and REPL for combinatorial games
#[derive(Parser)]
#[command(name = "sprague", version, after_help = AFTER_HELP, disable_help_subcommand = true, args_override_self = true)]
pub struct Arguments {
    /// Files to run, in one scope
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// Run this code after the files; may be repeated
    #[arg(short = 'e', long = "eval", value_name = "CODE", allow_hyphen_values = true)]
    pub code: Vec<String>,

    /// Open the REPL afterwards
    #[arg(short, long)]
    pub interactive: bool,

    #[command(flatten)]
    settings: Settings,

    #[command(flatten)]
    pub flags: Flags,

    #[command(subcommand)]
    pub mode: Option<Mode>,
}

#[derive(Subcommand)]
pub enum Mode {
    /// Run each .game file in a scope of its own, and count the claims that pass and fail
    #[command(args_override_self = true)]
    Test {
        /// Files, and folders to search recursively
        #[arg(value_name = "PATH", required = true)]
        paths: Vec<PathBuf>,

        #[command(flatten)]
        settings: Settings,
    },
    /// Run a language server for an editor, on standard input and output
    Lsp {
        /// Changes nothing; some editors pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Write the completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Write the manual page, in roff
    Man,
}

/// What `completions` or `man` writes.
pub fn generated(shell: Option<clap_complete::Shell>) -> String {
    let (mut command, mut text) = (Arguments::command(), vec![]);
    match shell {
        Some(shell) => clap_complete::generate(shell, &mut command, "sprague", &mut text),
        None => clap_mangen::Man::new(command).render(&mut text).expect("a vector takes every write"),
    }
    String::from_utf8_lossy(&text).into_owned()
}

// Not a global flag: clap would let those after `test` replace those before it.
#[derive(Args)]
pub struct Settings {
    /// Replace the value of the top-level `let NAME`; may be repeated
    #[arg(long = "set", value_name = "NAME=EXPR", value_parser = setting)]
    pairs: Vec<(String, String)>,
}

impl Arguments {
    /// Every `--set`, in order.
    pub fn settings(&self) -> Vec<(String, String)> {
        let later = if let Some(Mode::Test { settings, .. }) = &self.mode { &settings.pairs[..] } else { &[] };
        self.settings.pairs.iter().chain(later).cloned().collect()
    }
}

#[derive(Args)]
pub struct Flags {
    /// Write one JSON object a line for each result and each error
    #[arg(long, global = true)]
    pub json: bool,

    /// Write and draw in ASCII
    #[arg(long, global = true)]
    pub ascii: bool,

    /// How questions about games are answered
    #[arg(long, global = true, value_enum, default_value_t = Engine::Auto)]
    pub engine: Engine,

    /// Say which engines ran, why, and how many positions and bytes they took
    #[arg(long, global = true)]
    pub stats: bool,

    /// Write each piece of code that is compiled to standard error, as it is after the passes
    #[arg(long, global = true)]
    pub show_code: bool,

    /// Compile without these passes; the answers stay the same
    #[arg(long, value_name = "NAME,...", global = true, value_delimiter = ',', value_parser = pass_names())]
    skip_passes: Vec<String>,

    /// For tests: run compiled code in its evaluator
    #[arg(long, global = true, hide = true)]
    pub evaluate_code: bool,

    /// For tests: end the lines of --stats with the count of steps
    #[arg(long, global = true, hide = true)]
    pub count_steps: bool,

    /// For tests: stop after about this many steps
    #[arg(long, value_name = "N", global = true, hide = true)]
    pub max_steps: Option<u64>,

    /// Write a file for the checker MONA, or for z3, into this folder for each claim that `prove` shows
    #[arg(long, value_name = "DIR", global = true)]
    pub certificates: Option<PathBuf>,

    /// The most threads to use [default: all cores]
    #[arg(long, value_name = "N", global = true, value_parser = threads)]
    pub threads: Option<usize>,

    /// The most memory to use, such as 500M or 4G [default: half of what is available]
    #[arg(long, value_name = "SIZE", global = true, value_parser = size)]
    pub max_memory: Option<usize>,

    /// The most time for a run, a test file or a REPL input, such as 30s or 500ms
    #[arg(long, value_name = "TIME", global = true, value_parser = duration)]
    pub timeout: Option<Duration>,
}

/// The name that stands for every pass.
const ALL: &str = "all";

fn pass_names() -> PossibleValuesParser {
    PossibleValuesParser::new(PASSES.iter().map(|pass| pass.name).chain([ALL]))
}

impl Flags {
    pub fn skipped_passes(&self) -> Vec<&'static str> {
        let is_skipped = |name: &&str| self.skip_passes.iter().any(|given| given == name || given == ALL);
        PASSES.iter().map(|pass| pass.name).filter(is_skipped).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Engine {
    /// The fastest method that the rules allow
    Auto,
    /// No shortcuts: interpreted rules, every reachable position
    Plain,
    /// For tests: every fast path, however small the work
    #[value(hide = true)]
    Eager,
}

type Parsed<T> = Result<T, &'static str>;

fn setting(text: &str) -> Parsed<(String, String)> {
    text.split_once('=')
        .map(|(name, expression)| (name.trim().to_owned(), expression.trim().to_owned()))
        .filter(|(name, expression)| !name.is_empty() && !expression.is_empty())
        .ok_or("expected NAME=EXPR, such as k=3")
}

fn threads(text: &str) -> Parsed<usize> {
    text.parse().ok().filter(|&count| count > 0).ok_or("expected a whole number, 1 or more")
}

fn size(text: &str) -> Parsed<usize> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text).ok().filter(|&bytes| bytes > 0);
    bytes.map(|bytes| usize::try_from(bytes).unwrap_or(usize::MAX)).ok_or("expected a size above 0, such as 500M or 4G")
}

fn duration(text: &str) -> Parsed<Duration> {
    let duration = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a time above 0, such as 30s, 500ms or 2m")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_and_times_read_as_people_write_them() {
        assert_eq!(size("1G"), Ok(1 << 30));
        assert_eq!(size("1.5MB"), Ok(3 << 19));
        for text in ["1.5s", "1.5", "1500ms"] {
            assert_eq!(duration(text), Ok(Duration::from_millis(1500)));
        }
        for text in ["0", "-1", "inf", "soon", ""] {
            assert!(duration(text).is_err() && size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn flags_stand_before_or_after_test() {
        let arguments =
            Arguments::parse_from(["sprague", "--json", "--set=a=1", "test", "a", "--engine=plain", "--set=b=2"]);
        assert_eq!(arguments.settings().len(), 2);
        assert!(arguments.mode.is_some() && arguments.flags.json && arguments.flags.engine == Engine::Plain);
    }
}
