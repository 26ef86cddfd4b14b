//! The statements that have defined something, with all that is needed to run them again.

use std::path::PathBuf;
use std::sync::Arc;

use super::Session;
use super::scope::Merged;
use crate::base::{Name, Span, hash_of};
use crate::builtin::Builtin;
use crate::ir::Unit;
use crate::value::{Style, Value};

pub enum Entry {
    /// A `game` or `def`.
    Definition(Arc<Unit>),
    Let(Let),
    Import(Import),
}

pub struct Let {
    /// The statement, or the expression of a `--set`.
    pub unit: Arc<Unit>,
    /// Of the `let` in the source.
    pub statement: Span,
    pub names: Vec<Name>,
    /// How many entries were in force. A `--set` does not see the `let` that it amends.
    pub sees: usize,
    pub readings: Vec<Reading>,
}

pub struct Import {
    /// As it was written.
    pub name: String,
    pub path: PathBuf,
    pub merged: Merged,
}

/// Data that a `let` was computed from.
pub struct Reading {
    pub reader: Builtin,
    /// As it was written.
    pub name: String,
    /// Empty for standard input.
    pub path: PathBuf,
    /// Of the value that the reader gave.
    pub hash: u64,
}

impl Entry {
    pub fn names(&self) -> Vec<&Name> {
        match self {
            Entry::Definition(unit) => vec![&unit.name],
            Entry::Let(its) => its.names.iter().collect(),
            Entry::Import(its) => its.merged.names.iter().filter(|one| one.is_taken).map(|one| &one.name).collect(),
        }
    }
}

/// A string as a program spells it.
pub fn quoted(text: &str) -> String {
    Value::text(text).spelled(Style::Unicode, usize::MAX).0
}

impl Session {
    pub(super) fn record(&mut self, entry: Entry) {
        self.state.journal.push(Arc::new(entry));
    }

    /// Call it when the unit has just been evaluated.
    pub(super) fn record_let(&mut self, unit: Arc<Unit>, statement: Span, names: Vec<Name>, sees: usize) {
        let reading = |((reader, name), value): (&(Builtin, String), &Value)| Reading {
            reader: *reader,
            name: name.clone(),
            path: if name == "-" { PathBuf::new() } else { self.solver.ledger.path_of(&self.inputs, name) },
            hash: hash_of(value),
        };
        let readings = self.solver.data.iter().map(reading).collect();
        self.record(Entry::Let(Let { unit, statement, names, sees, readings }));
    }

    /// The entries from this one on as they were typed, for a session with the same files and no settings.
    pub(super) fn typed_since(&self, first: usize) -> String {
        let line = |entry: &Arc<Entry>| match &**entry {
            Entry::Definition(unit) | Entry::Let(Let { unit, .. }) => format!("{}\n", self.sources.text(unit.span)),
            Entry::Import(import) => format!("import {}\n", quoted(&import.name)),
        };
        self.state.journal[first..].iter().map(line).collect()
    }
}
