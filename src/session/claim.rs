//! Checks an `assert`, and explains the first case that fails.

use crate::base::{Error, Fault, Result, Sources, words};
use crate::builtin::Builtin;
use crate::interp::Frame;
use crate::ir::{Expr, ExprKind, Operator, Step, Unary};
use crate::value::{Game, Value};

pub fn check(frame: &mut Frame, steps: &[Step], claim: &Expr, sources: &Sources) -> Result<()> {
    if frame.check(steps, claim, &mut |frame| failure("the assertion fails", frame, steps, claim, sources))? {
        return Ok(());
    }
    Err(Error::new("the clauses give no case, so this assertion checks nothing")
        .hint("a range `a..b` is empty when b < a"))
}

/// The error for a claim that is false in the frame's present case.
pub fn failure(what: &str, frame: &mut Frame, steps: &[Step], claim: &Expr, sources: &Sources) -> Error {
    let case = frame.case(steps);
    let error =
        Error::of(Fault::Claim, format!("{what}{}{case}", if case.is_empty() { "" } else { " for " })).at(claim.span);
    let mut notes = vec![];
    // The sides were just evaluated, so only an interrupt can stop this, and then the notes so far will do.
    let _ = sides(frame, claim, sources, &mut notes);
    notes.into_iter().take(12).fold(error, Error::note)
}

/// Notes the values of the operands that decided a condition.
fn sides(frame: &mut Frame, condition: &Expr, sources: &Sources, notes: &mut Vec<String>) -> Result<()> {
    let operands = match &condition.kind {
        ExprKind::Binary(Operator::And, pair) if !frame.test(condition)? => {
            let culprit = &pair[usize::from(frame.test(&pair[0])?)];
            if matches!(culprit.kind, ExprKind::Binary(Operator::And, _)) {
                return sides(frame, culprit, sources, notes);
            }
            vec![culprit]
        }
        ExprKind::Binary(operator, _) if operator.is_logical() => condition.children(),
        ExprKind::Compare(..) | ExprKind::Unary(Unary::Not, _) => condition.children(),
        ExprKind::Call(call) if frame.eval(&call.callee)? == Value::Builtin(Builtin::Confused) => {
            call.unnamed.iter().collect()
        }
        _ => return Ok(()),
    };
    let mut values = vec![];
    for operand in operands {
        let text = words::clip(&words::join(sources.text(operand.span).split_whitespace(), " "), 60);
        let value = frame.eval(operand)?;
        let shown = value.spelled(Default::default(), 240).0;
        if shown != text && !matches!(operand.kind, ExprKind::Local(_)) {
            notes.push(format!("`{text}` is {shown}"));
        }
        sides(frame, operand, sources, notes)?;
        values.push(value);
    }
    if values.iter().all(|value| value.as_game().is_ok()) {
        for game in values.iter().flat_map(Value::as_game).filter(Game::has_position) {
            let value = Value::from(frame.host.canonical(&1.into(), &game)?);
            notes.push(format!("{} has the value {}", game.brief(), value.spelled(Default::default(), 240).0));
        }
    }
    if let [Value::List(a), Value::List(b)] = &values[..] {
        notes.extend(match a.iter().zip(b.iter()).position(|(x, y)| x != y) {
            Some(at) => Some(format!("the lists first differ at index {at}: {} and {}", a[at].brief(), b[at].brief())),
            None => (a.len() != b.len()).then(|| format!("the lists have {} and {} items", a.len(), b.len())),
        });
    }
    Ok(())
}
