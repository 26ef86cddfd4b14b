//! Evaluates the notation of games: atoms, forms and `±`.

use std::sync::Arc;

use super::{Frame, Host, arithmetic, iterate};
use crate::base::Result;
use crate::ir::Expr;
use crate::value::{Atom, Game, Value, Written};

impl Frame<'_> {
    /// `{left | right}`; without `right`, `±{left}`.
    pub(super) fn form(&mut self, left: &[Expr], right: Option<&[Expr]>) -> Result<Value> {
        let left = self.form_options(left)?;
        let right = match right {
            Some(right) => self.form_options(right)?,
            None => left
                .iter()
                .map(|option| arithmetic::negate(self.host, &option.clone().into())?.as_game())
                .collect::<Result<_>>()?,
        };
        let value = self.host.build(&left, &right)?;
        Ok(Game::from(Atom::Written(Arc::new(Written { options: [left, right], value }))).into())
    }

    fn form_options(&mut self, exprs: &[Expr]) -> Result<Vec<Game>> {
        let mut options = vec![];
        for expr in exprs {
            let value = self.eval(expr)?;
            spread(self.host, value, &mut options).map_err(|error| self.locate(error, expr))?;
        }
        Ok(options)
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
