//! Runs statements. It owns the definitions and the tables, and chooses the engines.

mod claim;
mod codec;
mod event;
mod files;
mod habits;
mod imports;
mod play;
mod proof;
mod report;
mod scope;
mod settings;
mod solver;
mod statement;

use std::path::{Path, PathBuf};

pub use event::{Console, Event, Summary, Winning, Worth};
use scope::Scope;
use solver::Solver;

use crate::base::{Budget, Crew, Fault, Limits, Map, Name, Result, Set, SourceId, Sources, Span, stack};
use crate::builtin::Builtin;
use crate::{prelude, syntax};

#[derive(Clone, Default)]
pub struct Options {
    /// No shortcuts: interpreted rules, every reachable position.
    pub plain: bool,
    /// The most threads to use; none for all cores.
    pub threads: Option<usize>,
    pub limits: Limits,
    /// `--set NAME=EXPR`.
    pub settings: Vec<(String, String)>,
    /// No text follows the next one, so every setting must have a `let` by its end.
    pub is_last_text: bool,
    /// Report a failed claim as [`Event::Failed`] and go on.
    pub keep_going: bool,
    /// Note which `let`s hold a definition that has been replaced.
    pub interactive: bool,
}

/// A defined name, for `:list`, `:show` and `:help`.
pub struct Described {
    pub name: Name,
    /// `game Nim(n)`, `def f(a, b)` or `let x = 3`, on one short line.
    pub heading: String,
    /// The comment lines just above the definition, without their `#`.
    pub comment: String,
    pub source: String,
    pub in_prelude: bool,
}

pub struct Session {
    pub options: Options,
    sources: Sources,
    solver: Solver,
    prelude: Scope,
    state: State,
    /// Which of the settings a `let` has taken.
    settings_used: Vec<bool>,
    /// Notes on the files that have been read, not yet passed on.
    notes: Vec<String>,
    /// The last identity given to a linked definition.
    last_id: u64,
}

/// All that an input can change.
#[derive(Clone, Default)]
struct State {
    scope: Scope,
    /// The scope of each imported file; none while it is being read.
    imported: Map<PathBuf, Option<Scope>>,
    /// The defining statements, in order.
    journal: Vec<Entry>,
}

#[derive(Clone)]
enum Entry {
    Source(Span),
    Rewritten(String),
}

impl Session {
    pub fn new(options: Options) -> Session {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let mut session = Session {
            solver: Solver::new(
                Budget::new(options.limits.clone()),
                options.plain,
                Crew::of(options.threads.map_or(cores, |most| most.min(cores))),
            ),
            settings_used: vec![false; options.settings.len()],
            options,
            sources: Sources::default(),
            prelude: Scope::default(),
            state: State::default(),
            notes: vec![],
            last_id: 0,
        };
        let source = session.sources.add("prelude", prelude::TEXT.to_owned());
        session.prelude =
            stack::roomy(|| session.module(source, Path::new(""), Scope::default())).expect("the prelude is valid");
        session.state.scope = session.prelude.clone();
        session
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Starts `--timeout` and the progress delay anew, and forgets an earlier Ctrl-C.
    pub fn restart_clock(&mut self) {
        self.solver.budget.restart();
    }

    /// Like [`Session::run_text`], with imports relative to the file.
    pub fn run_file(&mut self, path: &Path, console: &mut dyn Console) -> Result<()> {
        let source = self.read(path)?;
        self.run(source, Some(path), console)
    }

    /// Runs the statements in order. On an error, the definitions stay as they were before the text.
    pub fn run_text(&mut self, name: &str, text: &str, console: &mut dyn Console) -> Result<()> {
        let source = self.sources.add(name, files::normalised(text));
        self.run(source, None, console)
    }

    /// The text in some bytes, in whatever encoding they are.
    pub fn decode(&mut self, name: &str, bytes: &[u8]) -> Result<String> {
        let (text, note) = files::decode(name, bytes)?;
        self.notes.extend(note);
        Ok(files::normalised(&text))
    }

    fn read(&mut self, path: &Path) -> Result<SourceId> {
        let name = path.display().to_string();
        let text = self.decode(&name, &files::read(path)?)?;
        Ok(self.sources.add(&name, text))
    }

    fn pass_on_notes(&mut self, console: &mut dyn Console) -> Result<()> {
        self.notes.drain(..).try_for_each(|note| console.emit(Event::Note(note), &self.sources))
    }

    fn run(&mut self, source: SourceId, path: Option<&Path>, console: &mut dyn Console) -> Result<()> {
        self.pass_on_notes(console)?;
        let before = self.state.clone();
        let result =
            stack::roomy(|| self.script(source, path, console)).map_err(|error| habits::advise(error, &self.sources));
        if let Err(error) = &result {
            self.state = before;
            self.solver.recover_from(error);
        }
        result
    }

    /// Whether the text stops in the middle of a statement.
    pub fn is_incomplete(text: &str) -> bool {
        stack::roomy(|| syntax::parse(SourceId::PRELUDE, text)).is_err_and(|error| error.fault == Fault::Incomplete)
    }

    /// A line for each engine and each long loop that has run since the last call.
    pub fn take_stats(&mut self) -> Vec<String> {
        let (reports, mut seen) = (self.solver.take_reports(), Set::default());
        reports.iter().map(|report| report.text(&self.sources)).filter(|line| seen.insert(line.clone())).collect()
    }

    /// Makes the next `import` of each file read it again.
    pub fn forget_imports(&mut self) {
        self.state.imported.clear();
    }

    /// Every name that is defined or built in, sorted.
    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<String> =
            self.state.scope.names().chain(Builtin::ALL.iter().map(|b| b.name())).map(str::to_owned).collect();
        names.retain(|name| !name.starts_with('_'));
        names.sort();
        names.dedup();
        names
    }

    /// The definitions in force, the prelude's too, in the order of their making.
    pub fn definitions(&self) -> Vec<Described> {
        let mut all = self.state.scope.describe(&self.sources);
        all.retain(|one| !(one.in_prelude && one.name.starts_with('_')));
        all
    }

    /// A program that makes the definitions so far.
    pub fn saved_text(&self) -> String {
        let line = |entry: &Entry| match entry {
            Entry::Source(span) => format!("{}\n", self.sources.text(*span)),
            Entry::Rewritten(text) => format!("{text}\n"),
        };
        self.state.journal.iter().map(line).collect()
    }
}
