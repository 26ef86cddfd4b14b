//! The program that `:save` writes. Run from its own file, it makes the definitions that are in force.
//!
//! It repeats the statements that still matter. A `let` that would now come out otherwise is written as its value.

mod history;
mod paths;
mod replay;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use history::History;
use paths::DataPaths;
use replay::Replay;

use super::Session;
use super::journal::{Entry, Import, Let, Reading, quoted};
use crate::base::{Error, Name, Result, SourceId, Span, hash_of, stack, words};
use crate::ir::{Body, Unit};
use crate::syntax::MAX_SOURCE_BYTES;
use crate::syntax::tokens::{Token, tokens};
use crate::value::{Style, Value};

pub struct Snapshot {
    pub text: String,
    pub notes: Vec<String>,
}

/// What an entry of the journal becomes.
#[derive(Default)]
struct Draft {
    /// None if it cannot be written.
    text: Option<String>,
    /// The earlier entries that the text needs.
    needs: BTreeSet<usize>,
    /// Whether the text gives all that the entry gave, so that a later `let` can be computed from it.
    is_whole: bool,
    /// Whether a use of its names may read data.
    reads: bool,
    note: Option<String>,
}

struct Writer<'a> {
    session: &'a mut Session,
    history: History<'a>,
    /// Of the file to write, from the root.
    folder: PathBuf,
    /// The file to write, if it exists.
    replaced: Option<PathBuf>,
    is_regular: fn(&Path) -> bool,
    drafts: Vec<Draft>,
}

impl Session {
    /// The program for this file. Only a file that `is_regular` is read again, since a pipe could wait for ever.
    pub fn snapshot(&mut self, file: &Path, is_regular: fn(&Path) -> bool) -> Result<Snapshot> {
        let folder = paths::whole(&self.inputs, file).and_then(|whole| Some(whole.parent()?.to_owned()));
        // Where there is no such folder, the writing fails and says so.
        let folder = folder.unwrap_or_default();
        let (journal, replaced) = (self.state.journal.clone(), self.inputs.identity(file));
        let history = History::of(&journal);
        stack::with_stack(|| Writer { session: self, history, folder, replaced, is_regular, drafts: vec![] }.write())
    }
}

impl Writer<'_> {
    fn write(mut self) -> Result<Snapshot> {
        let entries = self.history.entries;
        for (index, entry) in entries.iter().enumerate() {
            let draft = match &**entry {
                Entry::Definition(unit) => self.definition(unit),
                Entry::Let(its) => self.binding(its, index),
                Entry::Import(import) => self.import(import),
            };
            self.session.solver.budget.spend(64)?;
            self.drafts.push(draft);
        }
        let (mut kept, mut waiting) = (vec![], self.history.in_force());
        while let Some(index) = waiting.pop_last() {
            waiting.extend(&self.drafts[index].needs);
            kept.push(index);
        }
        let (mut snapshot, mut replay) = (Snapshot { text: String::new(), notes: vec![] }, Replay::default());
        for index in kept.into_iter().rev() {
            let Some(text) = self.drafts[index].text.take() else { return Err(self.refusal(index)) };
            if replay.follow(&entries[index], |source| self.identity(source))? {
                snapshot.text += &(text + "\n");
                snapshot.notes.extend(self.drafts[index].note.take());
            }
        }
        Ok(snapshot)
    }

    fn refusal(&mut self, index: usize) -> Error {
        let entry = &*self.history.entries[index];
        let Entry::Import(Import { path, merged, .. }) = entry else {
            let names = words::list(self.held(entry.names(), index).iter().map(|name| format!("`{name}`")), "and");
            return Error::new(format!(
                "cannot save {names}: a program would compute another value, and cannot spell this one"
            ))
            .hint("run its `let` again, with the files as they are now and with their paths written out");
        };
        if merged.files.iter().any(|&source| self.is_replaced(self.path(source))) {
            return Error::new("cannot save over a file that the definitions import").hint("choose another name");
        }
        // Otherwise the `import` of the hint would do nothing.
        self.session.forget_imports();
        Error::new(format!("cannot save: {}, or a file that it imports, has changed since it was read", path.display()))
            .hint("import it again; a name that it has lost needs a definition of its own")
    }

    fn definition(&self, unit: &Unit) -> Draft {
        let paths = DataPaths::of(unit, |name| self.history.last_binder(name).is_some());
        let note = (paths.has_computed && self.is_elsewhere()).then(|| {
            format!("`{}` computes the path that it reads, and the saved program's folder is another one", unit.name)
        });
        let text = Some(self.comment(unit.span) + &self.statement(unit, &paths, &[]));
        Draft { text, is_whole: true, reads: !paths.is_empty(), note, ..Draft::default() }
    }

    fn import(&self, Import { name, path, merged }: &Import) -> Draft {
        let source = |id: &SourceId| &self.session.sources.get(*id).text;
        let is_same = |id: &SourceId| {
            let path = self.path(*id);
            self.can_read(path)
                && self.session.inputs.read(path, MAX_SOURCE_BYTES).is_ok_and(|now| now.text == *source(id))
        };
        let reads = |text: &String| tokens(text).any(|(token, at)| token == Token::Word && paths::is_reader(&text[at]));
        let is_whole = merged.files.iter().all(is_same);
        let text = is_whole.then(|| format!("import {}", quoted(&self.way_to(path, name))));
        Draft { text, is_whole, reads: merged.files.iter().map(source).any(reads), ..Draft::default() }
    }

    fn binding(&mut self, its: &Let, index: usize) -> Draft {
        let needs = self.history.reached(&its.unit, index);
        let paths = DataPaths::of(&its.unit, |name| self.history.binder(name, index).is_some());
        let can_repeat = needs.iter().all(|&other| other < its.sees && self.drafts[other].is_whole)
            && its.readings.iter().all(|reading| self.can_repeat(reading, &paths, &needs));
        // A memo or another thread may have done the reading, and then it is not among the readings.
        let is_seen = |name: &String| its.readings.iter().any(|reading| reading.name == *name);
        let reads = paths.has_computed
            || !paths.literal.iter().all(|(_, name)| is_seen(name))
            || needs.iter().any(|&other| self.drafts[other].reads);
        if (reads || !can_repeat)
            && let Some(draft) = self.values(its, index)
        {
            return draft;
        } else if !can_repeat {
            return Draft::default();
        }
        let mut text = self.statement(&its.unit, &paths, &its.readings);
        if let Body::Show(_) = its.unit.body {
            text = format!("let {} = {text}", its.names[0]);
        }
        Draft { text: Some(self.comment(its.statement) + &text), needs, is_whole: true, reads, note: None }
    }

    /// Those of an entry's names that it still binds.
    fn held<'n>(&self, names: impl IntoIterator<Item = &'n Name>, index: usize) -> Vec<&'n Name> {
        names.into_iter().filter(|name| self.history.last_binder(name) == Some(index)).collect()
    }

    /// A `let` for each value that is still held, if all can be spelled.
    fn values(&mut self, its: &Let, index: usize) -> Option<Draft> {
        let held = Some(self.held(&its.names, index)).filter(|held| !held.is_empty())?;
        let mut lines = vec![];
        for name in &held {
            let value = self.session.state.scope.value(name)?.clone();
            let (text, is_complete) = value.spelled(Style::Unicode, MAX_SOURCE_BYTES / 8);
            lines.push(format!("let {name} = {text}"));
            let (again, unit) = is_complete.then(|| self.evaluate(text))??;
            if again != value
                || unit.globals.iter().any(|global| self.history.binder(&global.name, index + 1).is_some())
            {
                return None;
            }
        }
        let names = words::list(held.iter().map(|name| format!("`{name}`")), "and");
        Some(Draft {
            text: Some(self.comment(its.statement) + &lines.join("\n")),
            is_whole: held.len() == its.names.len(),
            note: Some(format!("the value of {names} is written out, since its `let` might now give another")),
            ..Draft::default()
        })
    }

    /// An expression with only the prelude's names, in the current folder.
    fn evaluate(&mut self, text: String) -> Option<(Value, Arc<Unit>)> {
        self.session.begin_statement(Path::new(""));
        self.session.evaluate_setting(&mut self.session.prelude.clone(), "", text).ok()
    }

    /// Whether the saved program would find this file, and the same data in it.
    fn can_repeat(&mut self, reading: &Reading, paths: &DataPaths, needs: &BTreeSet<usize>) -> bool {
        let Reading { reader, name, path, hash } = reading;
        let is_in = |paths: &DataPaths| paths.literal.iter().any(|(_, literal)| literal == name);
        let is_in_definition = |&other: &usize| matches!(&*self.history.entries[other], Entry::Definition(unit) if is_in(&DataPaths::of(unit, |_| false)));
        let inputs = &self.session.inputs;
        let is_found_from = |folder: &Path| inputs.identity(&folder.join(name)) == inputs.identity(path);
        let is_found = match needs.iter().any(is_in_definition) {
            true => is_found_from(Path::new("")),
            false => is_in(paths) || is_found_from(&self.folder),
        };
        let call = format!("{}({})", reader.name(), quoted(&path.to_string_lossy()));
        is_found && self.can_read(path) && self.evaluate(call).is_some_and(|(now, _)| hash_of(&now) == *hash)
    }

    /// The source with paths that lead to the same files.
    fn statement(&self, unit: &Unit, paths: &DataPaths, readings: &[Reading]) -> String {
        let (mut text, start) = (self.session.sources.text(unit.span).to_owned(), unit.span.start());
        for (span, name) in paths.literal.iter().rev() {
            let path = match readings.iter().find(|reading| reading.name == *name) {
                Some(reading) => self.way_to(&reading.path, name),
                None => self.anchored(name).unwrap_or_else(|| name.clone()),
            };
            if path != *name {
                text.replace_range(span.start() - start..span.end() - start, &quoted(&path));
            }
        }
        text
    }

    fn comment(&self, statement: Span) -> String {
        let comment = self.session.sources.get(statement.source).comment_above(statement.start());
        comment.lines().map(|line| format!("# {line}").trim_end().to_owned() + "\n").collect()
    }

    /// A definition reads from the folder of the statement that calls it, so elsewhere only a whole path is sure.
    fn anchored(&self, name: &str) -> Option<String> {
        let mut inputs = self.session.inputs.clone();
        inputs.folder.clear();
        let file = inputs.identity(&inputs.resolve(name)).filter(|_| name != "-" && self.is_elsewhere())?;
        Path::new(name).is_relative().then(|| file.display().to_string())
    }

    /// The saved program's spelling of a file that was found by this name. A whole path stays as it is.
    fn way_to(&self, path: &Path, name: &str) -> String {
        let whole = paths::whole(&self.session.inputs, path).filter(|_| Path::new(name).is_relative());
        whole.map_or_else(|| name.to_owned(), |whole| paths::relative(&self.folder, &whole))
    }

    fn is_elsewhere(&self) -> bool {
        self.session.inputs.identity(Path::new(".")).as_ref() != Some(&self.folder)
    }

    fn is_replaced(&self, path: &Path) -> bool {
        self.replaced.is_some() && self.session.inputs.identity(path) == self.replaced
    }

    fn can_read(&self, path: &Path) -> bool {
        (self.is_regular)(path) && !self.is_replaced(path)
    }

    fn path(&self, source: SourceId) -> &Path {
        Path::new(&self.session.sources.get(source).name)
    }

    fn identity(&self, source: SourceId) -> Option<PathBuf> {
        self.session.inputs.identity(self.path(source))
    }
}
