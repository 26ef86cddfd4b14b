//! Runs statements. It owns the definitions and the tables, and chooses the engines.

mod certificates;
mod claim;
mod dialogue;
mod embedding;
mod event;
mod imports;
mod journal;
pub mod play;
mod proof;
mod report;
mod saves;
mod scope;
mod settings;
mod snapshot;
mod statement;
mod syntax_hints;

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use event::{Console, Event};
use scope::Scope;
pub use scope::nearest_name;
pub use syntax_hints::advise;

use crate::backend::{self, Backend};
use crate::base::files::{self, Decoded, Files, Inputs};
use crate::base::{
    Budget, Error, Fault, Ledger, Limits, Map, Name, Result, Set, SourceId, Sources, Threads, stack, words,
};
use crate::builtin::Builtin;
use crate::solver::{Solver, by_the_plan};
use crate::{prelude, syntax};

/// A survey may have something to note on each of its games.
const MAX_NOTES: usize = 3;

#[derive(Clone, Default)]
pub struct Options {
    /// No shortcuts: interpreted rules, every reachable position.
    pub plain: bool,
    pub limits: Limits,
    pub backend: backend::Settings,
    /// For tests: the last line of the statistics is the count of steps.
    pub counts_steps: bool,
    /// Without them, no file can be run, imported or read.
    pub files: Option<Arc<dyn Files>>,
    /// `--set NAME=EXPR`.
    pub settings: Vec<(String, String)>,
    /// No text follows the next one, so every setting must have a `let` by its end.
    pub is_last_text: bool,
    /// The folder for an [`Event::Certificate`] of each proof.
    pub certificates: Option<std::path::PathBuf>,
    /// Report a failed claim as [`Event::Failed`] and go on.
    pub keep_going: bool,
    /// Note which `let`s hold a definition that has been replaced.
    pub interactive: bool,
    /// An error takes back only its own statement, and not those before it in the text.
    pub keeps_earlier_statements: bool,
}

impl Options {
    fn solver(&self) -> Solver {
        let solver =
            Solver::new(by_the_plan, Budget::new(self.limits.clone()), self.plain, Threads::of(self.limits.threads));
        solver.with_backend(Backend::new(self.backend.clone()))
    }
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
    inputs: Inputs,
    ledger: Ledger,
    solver: Solver,
    /// Whether the solver has used up its time or memory. Freeing it may take long, so that waits for the next input.
    is_spent: bool,
    prelude: Scope,
    state: State,
    /// Which of the settings a `let` has taken.
    settings_used: Vec<bool>,
    /// Those that have not yet been passed on.
    notes: Vec<String>,
    /// See [`dialogue::Dialogue::unread`].
    unread: Option<String>,
    /// The last identity given to a linked definition.
    last_id: u64,
    /// The depth of the deepest expression that it has read.
    deepest: Cell<usize>,
    expressions: embedding::Expressions,
}

/// All that an input can change.
#[derive(Clone, Default)]
struct State {
    scope: Scope,
    /// The scope of each imported file; none while it is being read.
    imported: Map<PathBuf, Option<Scope>>,
    /// The defining statements, in order.
    journal: Vec<Arc<journal::Entry>>,
}

impl Session {
    pub fn new(options: Options) -> Session {
        let mut session = Session {
            solver: options.solver(),
            is_spent: false,
            settings_used: vec![false; options.settings.len()],
            inputs: Inputs::new(options.files.clone()),
            ledger: Ledger::default(),
            options,
            sources: Sources::default(),
            prelude: Scope::default(),
            state: State::default(),
            notes: vec![],
            unread: None,
            last_id: 0,
            deepest: Cell::new(0),
            expressions: Default::default(),
        };
        let source = session.sources.add("prelude", prelude::TEXT.to_owned());
        session.prelude = stack::with_stack(|| session.module(source, Path::new(""), Scope::default()))
            .expect("the prelude is valid");
        session.state.scope = session.prelude.clone();
        session
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Starts `--timeout` and the progress delay anew, and forgets an earlier Ctrl-C.
    pub fn restart_clock(&mut self) {
        if std::mem::take(&mut self.is_spent) {
            self.solver.clear();
        }
        self.unread = None;
        self.solver.budget.restart();
    }

    /// Like [`Session::run_text`], with imports relative to the file.
    pub fn run_file(&mut self, path: &Path, console: &mut dyn Console) -> Result<()> {
        let source = self.read(path)?;
        self.run(source, Some(path), console)
    }

    /// Runs the statements in order. On an error, the definitions stay as they were before the text.
    pub fn run_text(&mut self, name: &str, text: &str, console: &mut dyn Console) -> Result<()> {
        self.run_part(name, text, 0, console)
    }

    /// The same for a text that follows so many lines of its input.
    pub fn run_part(&mut self, name: &str, text: &str, lines_before: usize, console: &mut dyn Console) -> Result<()> {
        let source = self.sources.add_part(name, files::normalised(text), lines_before);
        self.run(source, None, console)
    }

    /// Standard input holds the program, which therefore cannot read it as data.
    pub fn take_standard_input(&mut self) {
        self.inputs.take_standard_input();
    }

    fn read(&mut self, path: &Path) -> Result<SourceId> {
        let Decoded { name, text, .. } = self.inputs.read(path, syntax::MAX_SOURCE_BYTES).and_then(syntax::checked)?;
        Ok(self.sources.add(&name, text))
    }

    /// Readies the solver for a statement of a file in this folder.
    fn begin_statement(&mut self, folder: &Path) {
        folder.clone_into(&mut self.inputs.folder);
        self.solver.sources.catch_up(&self.sources);
        (self.solver.inputs, self.solver.ledger) = (self.inputs.clone(), self.ledger.clone());
        self.solver.catch_up_with_files();
    }

    fn pass_on_notes(&mut self, console: &mut dyn Console) -> Result<()> {
        let (found, count) = (std::mem::take(&mut self.solver.notes), self.notes.len());
        self.notes.extend(found);
        if self.notes.len() > count + MAX_NOTES + 1 {
            let left_out = self.notes.split_off(count + MAX_NOTES).len();
            self.notes.push(format!("and {} like these", words::plural(left_out, "more note")));
        }
        self.notes.drain(..).try_for_each(|note| console.emit(Event::Note(note), &self.sources))
    }

    fn run(&mut self, source: SourceId, path: Option<&Path>, console: &mut dyn Console) -> Result<()> {
        let before = self.state.clone();
        let result = self.guarded(|session| session.script(source, path, console));
        // After a panic the scope may be missing.
        if result.is_err() && !(self.options.keeps_earlier_statements && self.state.scope.names().next().is_some()) {
            self.state = before;
        }
        result
    }

    /// Does work on an input, so that a panic or a limit leaves the session usable.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Session) -> Result<T>) -> Result<T> {
        let result = catch_unwind(AssertUnwindSafe(|| stack::with_stack(|| work(self))));
        let result = result.unwrap_or_else(|panic| {
            // The panic may have left any table half written.
            self.solver = self.options.solver();
            Err(Error::of_panic(&*panic))
        });
        result.map_err(|error| {
            self.is_spent = error.fault == Fault::Resources;
            syntax_hints::advise(error, &self.sources)
        })
    }

    /// For a match that the console runs itself.
    #[cfg(feature = "playground")]
    pub fn solver(&mut self) -> &mut Solver {
        self.solver.catch_up_with_files();
        &mut self.solver
    }

    /// Whether the text stops in the middle of a statement.
    pub fn is_incomplete(text: &str) -> bool {
        let parsed = catch_unwind(|| stack::with_stack(|| syntax::parse(SourceId::PRELUDE, text)));
        matches!(parsed, Ok(Err(error)) if error.fault == Fault::Incomplete)
    }

    /// A line for each engine and each long loop that has run since the last call.
    pub fn take_stats(&mut self) -> Vec<String> {
        let (reports, mut seen) = (self.solver.take_reports(), Set::default());
        let lines = reports.iter().map(|report| report.text(&self.sources)).filter(|line| seen.insert(line.clone()));
        lines.chain(self.options.counts_steps.then(|| format!("{} steps", self.solver.budget.steps()))).collect()
    }

    /// The text of each module that has been compiled since the last call, if the options ask for it.
    pub fn take_code(&mut self) -> Vec<String> {
        self.solver.jit.backend.take_listings()
    }

    /// For a page, where the user may edit standard input between two inputs.
    #[cfg(feature = "playground")]
    pub fn forget_standard_input(&mut self) {
        self.inputs.forget_standard_input();
        self.solver.inputs = self.inputs.clone();
        self.solver.clear();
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
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The definitions in force, the prelude's too, in the order of their making.
    pub fn definitions(&self) -> Vec<Described> {
        let mut all = self.state.scope.describe(&self.sources);
        all.retain(|one| !(one.in_prelude && one.name.starts_with('_')));
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Value;

    /// Keeps what is printed, and panics at the number 13.
    struct Fragile(Vec<Value>);

    impl Console for Fragile {
        fn emit(&mut self, event: Event, _: &Sources) -> Result<()> {
            if let Event::Print(items) = event {
                assert!(items != [Value::Int(13)], "unlucky");
                self.0.extend(items);
            }
            Ok(())
        }
    }

    #[test]
    fn a_panic_is_an_error_and_keeps_the_definitions() {
        // The second panic passes through compiled code.
        for text in ["let a = 2; print 13", "let a = 2; print n - 99_987 for n < 200_000 if n == 100_000"] {
            let (mut session, mut console) = (Session::new(Options::default()), Fragile(vec![]));
            session.run_text("", "let a = 5; game G(n) { subtract {1, 2} }", &mut console).unwrap();
            let error = session.run_text("", text, &mut console).unwrap_err();
            assert!(error.message.contains("unlucky"), "{error:?}");
            session.run_text("", "print grundy(G(a)), a", &mut console).unwrap();
            assert!(console.0 == [Value::Int(2), Value::Int(5)]);
        }
    }
}
