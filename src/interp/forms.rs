//! Evaluates the notation of games: atoms, forms and `±`.

use super::{Frame, Host, arithmetic, iterate};
use crate::base::Result;
use crate::builtin::Builtin;
use crate::ir::{Expr, ExprKind};
use crate::value::{Game, Value};

impl Frame<'_> {
    /// `{left | right}`; without `right`, `±{left}`.
    pub(super) fn form(&mut self, left: &[Expr], right: Option<&[Expr]>) -> Result<Value> {
        let (left, left_passes) = self.form_options(left)?;
        let (right, right_passes) = match right {
            Some(right) => self.form_options(right)?,
            None => {
                let negative = |option: &Game| arithmetic::negate(self.host, &option.clone().into())?.as_game();
                (left.iter().map(negative).collect::<Result<_>>()?, left_passes)
            }
        };
        Ok(self.host.build([left, right], [left_passes, right_passes])?.into())
    }

    /// And whether `pass` is among them.
    fn form_options(&mut self, exprs: &[Expr]) -> Result<(Vec<Game>, bool)> {
        let (mut options, mut passes) = (vec![], false);
        for expr in exprs {
            if matches!(expr.kind, ExprKind::Global(index) if matches!(self.owner.global(index), Some(Value::Builtin(Builtin::Pass))))
            {
                passes = true;
                continue;
            }
            let value = self.eval(expr)?;
            spread(self.host, value, &mut options).map_err(|error| self.locate(error, expr))?;
        }
        Ok((options, passes))
    }
}

fn spread(host: &mut dyn Host, value: Value, options: &mut Vec<Game>) -> Result<()> {
    let games = if matches!(value, Value::List(_) | Value::Set(_) | Value::Range(_)) {
        iterate::to_vec(host, &value)?
    } else {
        vec![value]
    };
    for game in games {
        options.push(game.as_game()?);
    }
    Ok(())
}
