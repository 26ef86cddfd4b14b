//! Runs the statements of a script or an imported file.

use std::path::Path;
use std::sync::Arc;

use super::play::Match;
use super::scope::Scope;
use super::{Console, Entry, Event, Session, claim, files, proof};
use crate::base::{Error, Fault, Name, Result, SourceId, Span, stack, words};
use crate::interp::{self, Frame, Host};
use crate::ir::{self, Body, Pattern, Unit};
use crate::syntax::{self, tree::Statement, tree::StatementKind};
use crate::value::{Detail, Global, Linked, Value};

const MAX_IMPORT_DEPTH: usize = 200;

impl Session {
    fn parse(&self, source: SourceId) -> Result<Vec<Statement>> {
        syntax::parse(source, &self.sources.get(source).text)
    }

    fn lower(&self, statement: &Statement) -> Result<Arc<Unit>> {
        ir::lower(statement, &self.sources.get(statement.span.source).text).map(Arc::new)
    }

    pub(super) fn script(&mut self, source: SourceId, path: Option<&Path>, console: &mut dyn Console) -> Result<()> {
        let folder = path.and_then(Path::parent).unwrap_or(Path::new(""));
        let own = path.and_then(|path| path.canonicalize().ok());
        let earlier = own.clone().and_then(|own| self.state.imported.insert(own, None));
        let mut scope = std::mem::take(&mut self.state.scope);
        for statement in self.parse(source)? {
            self.statement(&mut scope, &statement, folder, console).map_err(|error| error.at(statement.span))?;
        }
        self.state.scope = scope;
        match (own, earlier) {
            (Some(own), Some(module)) => self.state.imported.insert(own, module),
            (Some(own), None) => self.state.imported.remove(&own),
            (None, _) => None,
        };
        Ok(())
    }

    /// Runs only the definitions of a source, on top of `scope`.
    pub(super) fn module(&mut self, source: SourceId, folder: &Path, mut scope: Scope) -> Result<Scope> {
        for statement in self.parse(source)? {
            match &statement.kind {
                StatementKind::Import(name) => self.import(&mut scope, &files::resolve(folder, name)),
                StatementKind::Def { .. } | StatementKind::Game(_) => {
                    self.lower(&statement).map(|unit| scope.define(unit))
                }
                StatementKind::Let { .. } => self.lower(&statement).and_then(|unit| {
                    let bound = self.evaluate_let(&mut scope, unit)?;
                    bound.into_iter().for_each(|(name, value)| scope.set(name, value, statement.span, vec![]));
                    Ok(())
                }),
                _ => Ok(()),
            }
            .map_err(|error| error.at(statement.span))?;
        }
        Ok(scope.close(&mut self.last_id))
    }

    fn import(&mut self, scope: &mut Scope, path: &Path) -> Result<()> {
        let key = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let module = match self.state.imported.get(&key) {
            Some(Some(module)) => module.clone(),
            Some(None) => {
                return Err(Error::new(format!("{} imports itself: the imports form a cycle", path.display()))
                    .hint("move what the files share into a third one"));
            }
            None if self.state.imported.values().filter(|module| module.is_none()).count() > MAX_IMPORT_DEPTH => {
                return Err(Error::too_large(format!(
                    "imports are nested deeper than the limit of {MAX_IMPORT_DEPTH}"
                )));
            }
            None => {
                let source = self.read(path)?;
                self.state.imported.insert(key.clone(), None);
                let folder = path.parent().unwrap_or(Path::new(""));
                let module = stack::roomy(|| self.module(source, folder, self.prelude.clone()))?;
                self.state.imported.insert(key, Some(module.clone()));
                module
            }
        };
        scope.merge(&module);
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
        if let StatementKind::Import(name) = &statement.kind {
            let path = files::resolve(folder, name);
            self.import(scope, &path)?;
            self.pass_on_notes(console)?;
            let whole = Value::text(&std::path::absolute(&path).unwrap_or(path).to_string_lossy());
            self.state
                .journal
                .push(Entry::Rewritten(format!("import {}", whole.spelled(Default::default(), usize::MAX).0)));
            return Ok(());
        }
        let unit = self.lower(statement)?;
        match &unit.body {
            Body::Function(_) | Body::Game(_) => {
                self.note_holders(scope, &unit.name, console)?;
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
        self.state.journal.push(Entry::Source(statement.span));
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
    fn link(&mut self, scope: &mut Scope, unit: Arc<Unit>) -> Result<Linked> {
        let linked = scope.link(unit, &mut self.last_id);
        match linked.globals.iter().position(|global| matches!(global, Global::Missing { .. })) {
            Some(index) => Err(Frame::new(&mut self.solver, &linked).unknown_name(index)),
            None => Ok(linked),
        }
    }

    fn evaluate_let(&mut self, scope: &mut Scope, unit: Arc<Unit>) -> Result<Vec<(Name, Value)>> {
        let linked = self.link(scope, unit)?;
        let Body::Let(pattern, value) = &linked.unit.body else { unreachable!("only a `let` comes here") };
        let mut frame = Frame::new(&mut self.solver, &linked);
        let value = frame.eval(value)?;
        if saves(&value).is_some() {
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

    fn evaluate_let_or_setting(&mut self, scope: &mut Scope, unit: Arc<Unit>) -> Result<Vec<(Name, Value)>> {
        let is_set = |name: &Name| self.options.settings.iter().any(|(set, _)| **set == **name);
        let mut bound = match &unit.body {
            Body::Let(Pattern::Slot(slot), _) if is_set(&unit.slots[*slot]) => {
                vec![(unit.slots[*slot].clone(), Value::None)]
            }
            _ => self.evaluate_let(scope, unit)?,
        };
        for (index, (set, text)) in self.options.settings.clone().into_iter().enumerate() {
            if let Some((_, value)) = bound.iter_mut().find(|(name, _)| **name == *set) {
                self.settings_used[index] = true;
                *value = self.evaluate_setting(scope, &set, text)?;
            }
        }
        Ok(bound)
    }

    fn evaluate_setting(&mut self, scope: &mut Scope, name: &str, text: String) -> Result<Value> {
        let length = text.len();
        let source = self.sources.add(&format!("--set {name}"), text);
        if let [statement @ Statement { kind: StatementKind::Show(_), .. }] = &self.parse(source)?[..] {
            let linked = self.lower(statement).and_then(|unit| self.link(scope, unit)).map_err(|error| {
                if error.hint.is_some() {
                    error
                } else {
                    error.hint(format!("a string needs its quotes: --set '{name}=\"text\"'"))
                }
            })?;
            if let Body::Show(value) = &linked.unit.body {
                return Frame::new(&mut self.solver, &linked).eval(value);
            }
        }
        Err(Error::new(format!("--set {name} needs one expression")).at(Span::new(source, 0, length)))
    }

    /// Runs a statement that defines nothing.
    fn report(&mut self, linked: &Linked, console: &mut dyn Console) -> Result<()> {
        let sources = &self.sources;
        let goes_on = |error: &Error| self.options.keep_going && matches!(error.fault, Fault::Claim | Fault::Undecided);
        let mut frame = Frame::new(&mut self.solver, linked);
        let event = match &linked.unit.body {
            Body::Assert(steps, claim) => match claim::check(&mut frame, steps, claim, sources) {
                Ok(()) => Event::Passed,
                Err(error) if goes_on(&error) => Event::Failed(error),
                Err(error) => return Err(error),
            },
            Body::Prove(steps, claim) => match proof::prove(&mut self.solver, linked, steps, claim, sources) {
                Ok(_) if self.options.keep_going => Event::Passed,
                Ok(line) => Event::Proved(line),
                Err(error) if goes_on(&error) => Event::Failed(error.at(claim.span)),
                Err(error) => return Err(error),
            },
            Body::Print(steps, items) => {
                return frame.items(steps, items, &mut |host, values| {
                    let mut rest = vec![];
                    for value in values {
                        match saves(&value) {
                            Some(all) => all.into_iter().try_for_each(|event| console.emit(event, sources))?,
                            None => rest.push(shown(host, value)?),
                        }
                    }
                    if rest.is_empty() { Ok(()) } else { console.emit(Event::Print(rest), sources) }
                });
            }
            Body::Show(value) => match frame.eval(value).and_then(|value| shown(frame.host, value))? {
                Value::Game(game) if game.value().is_none() && game.puzzle().is_none() => {
                    Event::Summary(self.solver.summary(&game)?)
                }
                Value::Record(ref record) if let Detail::Play(game) = &record.detail => {
                    return Match { solver: &mut self.solver, console, sources }.play(game);
                }
                ref value if let Some(all) = saves(value) => {
                    return all.into_iter().try_for_each(|event| console.emit(event, sources));
                }
                value => Event::Value(value),
            },
            _ => unreachable!("definitions are not reported"),
        };
        console.emit(event, sources)
    }
}

/// The requests, if the value is a `save` or a list of them.
fn saves(value: &Value) -> Option<Vec<Event>> {
    let request = |value: &Value| match value {
        Value::Record(record) if let Detail::Save(path, content) = &record.detail => {
            Some(Event::Save(path.clone(), content.clone()))
        }
        _ => None,
    };
    value
        .items()
        .filter(|items| !items.is_empty())
        .map_or(std::slice::from_ref(value), |items| items)
        .iter()
        .map(request)
        .collect()
}

/// A value for output, for which a finite stream is listed.
fn shown(host: &mut dyn Host, value: Value) -> Result<Value> {
    match &value {
        Value::Positions(stream) if stream.1.is_some() => interp::to_vec(host, &value).map(Value::list),
        _ => Ok(value),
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
