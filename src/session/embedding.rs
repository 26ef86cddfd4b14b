//! What a program that holds a session needs beside running texts: the value of an expression, and names for its own data.

use std::path::Path;
use std::sync::Arc;

use super::{Console, Session, report, saves};
use crate::base::{Budget, Error, Map, Result, Threads, files, stack};
use crate::interp::{self, Frame};
use crate::ir::{Body, ExprKind, Unit};
use crate::syntax::tree::StatementKind;
use crate::value::{Record, Value};

/// The expressions that are kept, and the calls after which the traces of earlier ones are dropped.
const MOST_KEPT: usize = 1024;

/// Texts that have been read, as a loop asks the same thing of other data.
#[derive(Default)]
pub struct Expressions {
    units: Map<String, Arc<Unit>>,
    calls: usize,
}

impl Session {
    /// The value of one expression, which alone sees the `given` names. A `save` is carried out, and has none.
    pub fn evaluate(&mut self, text: &str, given: &[(&str, Value)], console: &mut dyn Console) -> Result<Value> {
        let unit = self.expression(text)?;
        stack::for_trees(self.deepest.get(), || self.guarded(|session| session.value_of(unit, given, console)))
    }

    fn value_of(&mut self, unit: Arc<Unit>, given: &[(&str, Value)], console: &mut dyn Console) -> Result<Value> {
        self.begin_statement(Path::new(""));
        let linked = self.state.scope.link(unit, given, &mut self.last_id);
        let linked = self.checked(linked)?;
        let Body::Show(expr) = &linked.unit.body else { unreachable!("it is an expression") };
        let mut frame = Frame::new(&mut self.solver, &linked);
        let value = frame.eval(expr).and_then(|value| report::shown(frame.host, value));
        self.pass_on_notes(console)?;
        let value = value.map_err(|error| error.at(expr.span))?;
        match saves::requests(&value) {
            Some(all) => saves::carry_out(&all, &self.solver, console, &self.sources).map(|()| Value::None),
            None => Ok(value),
        }
    }

    /// As `let name = value`.
    pub fn bind(&mut self, name: &str, value: Value) -> Result<()> {
        self.guarded(|session| {
            let unit = session.expression(name).ok().filter(|unit| {
                matches!(&unit.body, Body::Show(expr) if matches!(expr.kind, ExprKind::Global(_)))
                    && *unit.globals[0].name == *name
            });
            let unit = unit.ok_or_else(|| {
                Error::new(format!("{} is not a name", Value::text(name).brief()))
                    .hint("a name has letters, digits and `_`, and is no reserved word")
            })?;
            session.state.scope.set(name.into(), value, unit.span, vec![]);
            if !session.state.scope.replaced.is_empty() {
                session.solver.forget(&std::mem::take(&mut session.state.scope.replaced));
            }
            Ok(())
        })
    }

    /// A position's `picture` as a plot, or else the value itself.
    pub fn pictured(&mut self, value: &Value) -> Result<Value> {
        let Value::Game(game) = value else { return Ok(value.clone()) };
        let picture = self.guarded(|session| interp::picture_if_small(&mut session.solver, game))?;
        Ok(picture.map_or_else(|| value.clone(), |picture| Record::picture(picture, String::new())))
    }

    pub fn budget(&self) -> &Budget {
        &self.solver.budget
    }

    /// For a forked process, which has none of its parent's threads and must not wait for them.
    pub fn forget_threads(&mut self) {
        std::mem::forget(std::mem::replace(&mut self.solver.threads, Threads::of(self.options.limits.threads)));
    }

    fn expression(&mut self, text: &str) -> Result<Arc<Unit>> {
        self.expressions.calls += 1;
        if self.expressions.calls.is_multiple_of(MOST_KEPT) {
            self.solver.take_reports();
            self.solver.calls.members.clear();
            self.expressions.units.clear();
        }
        match self.expressions.units.get(text) {
            Some(unit) => Ok(unit.clone()),
            None => self.guarded(|session| session.read_expression(text)),
        }
    }

    fn read_expression(&mut self, text: &str) -> Result<Arc<Unit>> {
        // A statement cannot start with `if`.
        let is_conditional = text.split_whitespace().next() == Some("if");
        let source = self
            .sources
            .add("<text>", files::normalised(&if is_conditional { format!("({text}\n)") } else { text.to_owned() }));
        let unit = match &self.parse(source)?[..] {
            [only] if !matches!(only.kind, StatementKind::Import(_)) => Some(self.lower(only)?),
            _ => None,
        };
        let unit = unit.filter(|unit| matches!(unit.body, Body::Show(_)));
        let unit = unit.ok_or_else(|| Error::new("expected one expression").hint("`run` takes statements"))?;
        self.expressions.units.insert(text.to_owned(), unit.clone());
        Ok(unit)
    }
}
