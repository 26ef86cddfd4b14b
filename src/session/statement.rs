//! Runs the statements of a script, and carries out those that define something.

use std::path::Path;
use std::sync::Arc;

use super::journal::{Entry, Import};
use super::scope::Scope;
use super::{Console, Event, Session, saves, syntax_hints};
use crate::base::{Error, Name, Result, SourceId, words};
use crate::interp::Frame;
use crate::ir::{self, Body, Unit};
use crate::syntax;
use crate::syntax::tree::{Statement, StatementKind};
use crate::value::{Global, Linked, Value};

impl Session {
    pub(super) fn parse(&self, source: SourceId) -> Result<Vec<Statement>> {
        syntax::parse(source, &self.sources.get(source).text)
    }

    pub(super) fn lower(&self, statement: &Statement) -> Result<Arc<Unit>> {
        let unit = ir::lower(statement, &self.sources.get(statement.span.source).text)?;
        self.deepest.set(self.deepest.get().max(unit.depth));
        Ok(Arc::new(unit))
    }

    pub(super) fn script(&mut self, source: SourceId, path: Option<&Path>, console: &mut dyn Console) -> Result<()> {
        let folder = path.and_then(Path::parent).unwrap_or(Path::new(""));
        let own = path.and_then(|path| self.inputs.identity(path));
        self.withdraw_certificates(source, own.as_deref(), console)?;
        let earlier = own.clone().and_then(|own| self.state.imported.insert(own, None));
        let statements = self.parse(source)?;
        self.foresee_settings(&statements)?;
        self.notes.extend(syntax_hints::plus_minus(self.sources.get(source)));
        self.pass_on_notes(console)?;
        let mut scope = std::mem::take(&mut self.state.scope);
        let done = statements.iter().try_for_each(|statement| -> Result<()> {
            let entries = self.state.journal.len();
            let done = self.statement(&mut scope, statement, folder, console);
            if self.state.journal.len() > entries {
                console.note_definition(&|| self.typed_since(entries));
            }
            let noted = self.pass_on_notes(console);
            done.and(noted).map_err(|error| error.at(statement.span))?;
            if !scope.replaced.is_empty() {
                self.solver.forget(&std::mem::take(&mut scope.replaced));
            }
            Ok(())
        });
        self.state.scope = scope;
        done?;
        match (own, earlier) {
            (Some(own), Some(module)) => self.state.imported.insert(own, module),
            (Some(own), None) => self.state.imported.remove(&own),
            (None, _) => None,
        };
        Ok(())
    }

    fn statement(
        &mut self,
        scope: &mut Scope,
        statement: &Statement,
        folder: &Path,
        console: &mut dyn Console,
    ) -> Result<()> {
        self.solver.budget.spend(64)?;
        self.begin_statement(folder);
        if let StatementKind::Import(name) = &statement.kind {
            let path = self.inputs.resolve(name);
            let merged = self.import(scope, &path)?;
            self.record(Entry::Import(Import { name: name.clone(), path, merged }));
            return Ok(());
        }
        let unit = self.lower(statement)?;
        match &unit.body {
            Body::Function(_) | Body::Game(_) => {
                self.note_holders(scope, &unit.name, console)?;
                self.record(Entry::Definition(unit.clone()));
                scope.define(unit);
            }
            Body::Let(..) => {
                for (name, value) in self.evaluate_let_or_setting(scope, unit.clone())? {
                    self.note_holders(scope, &name, console)?;
                    let holds = if self.options.interactive && holds_definition(&value, 4) {
                        scope.reach(&unit)
                    } else {
                        vec![]
                    };
                    scope.set(name, value, statement.span, holds);
                }
            }
            _ => return self.link(scope, unit).and_then(|linked| self.report(&linked, console)),
        }
        Ok(())
    }

    fn note_holders(&self, scope: &Scope, name: &Name, console: &mut dyn Console) -> Result<()> {
        let holders = if self.options.interactive { scope.holders(name) } else { vec![] };
        if holders.is_empty() {
            return Ok(());
        }
        let (verb, pronoun) = if holders.len() == 1 { ("holds", "its") } else { ("hold", "each") };
        let holders = words::list(holders.iter().map(|holder| format!("`{holder}`")), "and");
        let note = format!("{holders} still {verb} the earlier `{name}`; run {pronoun} `let` again to use the new one");
        console.emit(Event::Note(note), &self.sources)
    }

    /// A statement's own names must be defined, even in a branch that is not taken.
    pub(super) fn link(&mut self, scope: &mut Scope, unit: Arc<Unit>) -> Result<Linked> {
        let linked = scope.link(unit, &[], &mut self.last_id);
        self.checked(linked)
    }

    pub(super) fn checked(&mut self, linked: Linked) -> Result<Linked> {
        match linked.globals.iter().position(|global| matches!(global, Global::Missing { .. })) {
            Some(index) => Err(Frame::new(&mut self.solver, &linked).unknown_name(index)),
            None => Ok(linked),
        }
    }

    pub(super) fn evaluate_let(&mut self, scope: &mut Scope, unit: Arc<Unit>) -> Result<Vec<(Name, Value)>> {
        let linked = self.link(scope, unit)?;
        let Body::Let(pattern, value) = &linked.unit.body else { unreachable!("only a `let` comes here") };
        let mut frame = Frame::new(&mut self.solver, &linked);
        let value = frame.eval(value)?;
        if saves::requests(&value).is_some() {
            return Err(
                Error::new("a `save` that is only named writes nothing").hint("let it stand as a statement of its own")
            );
        }
        frame.bind(pattern, value)?;
        Ok(pattern
            .slots()
            .into_iter()
            .map(|slot| (linked.unit.slots[slot].clone(), frame.slots[slot].clone()))
            .collect())
    }
}

/// Whether a ruleset, function or position is among the first items, a few levels down.
fn holds_definition(value: &Value, levels: usize) -> bool {
    match value {
        Value::Game(_) | Value::Ruleset(_) | Value::Definition(_) | Value::Closure(_) | Value::Positions(_) => true,
        _ => {
            levels > 0
                && value
                    .items()
                    .is_some_and(|items| items.iter().take(20).any(|item| holds_definition(item, levels - 1)))
        }
    }
}
