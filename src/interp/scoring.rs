//! Evaluates `scoring`, `again` and `final`.

use super::recursion::nested_rule;
use super::rule_frame::rule_frame;
use super::{Frame, Host};
use crate::base::{Flow, Result};
use crate::ir::{self, Expr, Player};
use crate::theory::{Gain, Points};
use crate::value::{Position, Value};

impl Frame<'_> {
    #[inline]
    pub(super) fn gain(&mut self, ir::Gain { points, again }: &ir::Gain) -> Result<Gain> {
        let points = points.as_ref().map_or(Ok(Points::ZERO), |points| self.points(points))?;
        Ok(Gain { points, again: again.as_ref().map_or(Ok(false), |condition| self.test(condition))? })
    }

    fn points(&mut self, expr: &Expr) -> Result<Points> {
        let error = match self.eval(expr)? {
            Value::Int(points) => return Ok(Points::Small(points)),
            points @ (Value::Big(_) | Value::Fraction(_)) => return Ok((*points.as_rational()?).clone().into()),
            other => {
                let hint = matches!(other, Value::Bool(_)).then_some("`int(b)` turns a boolean into 1 or 0");
                other.is_not("a number of points: an integer or a fraction").maybe_hint(hint)
            }
        };
        Err(self.locate(error, expr))
    }
}

/// What the `final` rules pay the player who is to move, and the other, if play stops here.
pub fn final_points(host: &mut dyn Host, position: &Position, mover: Player) -> Result<[Points; 2]> {
    let (finals, mut paid) = (&position.ruleset.rules().finals, [Points::ZERO, Points::ZERO]);
    let add_up = |frame: &mut Frame| {
        for rule in finals {
            let total = &mut paid[usize::from(!rule.pays(mover))];
            frame.run(&rule.steps, &mut |frame| {
                *total = &*total + &frame.points(&rule.points)?;
                Ok(Flow::Continue)
            })?;
        }
        Ok(())
    };
    if !finals.is_empty() {
        nested_rule(&mut rule_frame(host, &position.ruleset, &position.coords, mover), add_up)
            .map_err(|error| error.in_rule_at(|| position.brief()))?;
    }
    Ok(paid)
}
