//! `--set NAME=EXPR`, which replaces the value of a top-level `let`.

use std::sync::Arc;

use super::Session;
use super::scope::Scope;
use crate::base::{Error, Name, Result, Span, words};
use crate::interp::Frame;
use crate::ir::{Body, Pattern, Unit};
use crate::syntax::tree::{Statement, StatementKind};
use crate::value::Value;

impl Session {
    /// The names of the `--set`s that have met no `let`.
    pub fn untaken_settings(&self) -> impl Iterator<Item = &str> {
        let untaken = self.options.settings.iter().zip(&self.settings_used).filter(|(_, used)| !**used);
        untaken.map(|((name, _), _)| name.as_str())
    }

    pub fn check_settings(&self) -> Result<()> {
        self.refuse_settings_not_among(&[])
    }

    /// If no text follows these statements, a slip in a name shows before they run, which may take hours.
    pub(super) fn foresee_settings(&self, statements: &[Statement]) -> Result<()> {
        if !self.options.is_last_text || self.untaken_settings().next().is_none() {
            return Ok(());
        }
        let mut names = vec![];
        for statement in statements.iter().filter(|statement| matches!(statement.kind, StatementKind::Let { .. })) {
            let unit = self.lower(statement)?;
            if let Body::Let(pattern, _) = &unit.body {
                names.extend(pattern.slots().into_iter().map(|slot| unit.slots[slot].clone()));
            }
        }
        self.refuse_settings_not_among(&names)
    }

    fn refuse_settings_not_among(&self, lets: &[Name]) -> Result<()> {
        let lets = || lets.iter().map(|name| &**name);
        let Some(name) = self.untaken_settings().find(|name| lets().all(|own| own != *name)) else { return Ok(()) };
        Err(Error::new(format!("--set {name}: there is no top-level `let {name}`"))
            .maybe_hint(words::did_you_mean(name, lets().chain(self.state.scope.names()))))
    }

    pub(super) fn evaluate_let_or_setting(&mut self, scope: &mut Scope, unit: Arc<Unit>) -> Result<Vec<(Name, Value)>> {
        let is_set = |name: &Name| self.options.settings.iter().any(|(set, _)| **set == **name);
        let (statement, sees) = (unit.span, self.state.journal.len());
        let mut bound = match &unit.body {
            Body::Let(Pattern::Slot(slot), _) if is_set(&unit.slots[*slot]) => {
                vec![(unit.slots[*slot].clone(), Value::None)]
            }
            _ => {
                let bound = self.evaluate_let(scope, unit.clone())?;
                self.record_let(unit, statement, bound.iter().map(|(name, _)| name.clone()).collect(), sees);
                bound
            }
        };
        for (index, (set, text)) in self.options.settings.clone().into_iter().enumerate() {
            if let Some((name, value)) = bound.iter_mut().find(|(name, _)| **name == *set) {
                self.settings_used[index] = true;
                let (given, expression) = self.evaluate_setting(scope, &set, text)?;
                self.record_let(expression, statement, vec![name.clone()], sees);
                *value = given;
            }
        }
        Ok(bound)
    }

    /// The value, and the expression that gave it.
    pub(super) fn evaluate_setting(
        &mut self,
        scope: &mut Scope,
        name: &str,
        text: String,
    ) -> Result<(Value, Arc<Unit>)> {
        let length = text.len();
        let source = self.sources.add(&format!("--set {name}"), text);
        if let [statement @ Statement { kind: StatementKind::Show(_), .. }] = &self.parse(source)?[..] {
            let hint = format!("a string needs its quotes: --set '{name}=\"text\"'");
            let linked = self.lower(statement).and_then(|unit| self.link(scope, unit));
            let linked = linked.map_err(|error| if error.hint.is_some() { error } else { error.hint(hint) })?;
            if let Body::Show(value) = &linked.unit.body {
                return Ok((Frame::new(&mut self.solver, &linked).eval(value)?, linked.unit.clone()));
            }
        }
        Err(Error::new(format!("--set {name} needs one expression")).at(Span::new(source, 0, length)))
    }
}
