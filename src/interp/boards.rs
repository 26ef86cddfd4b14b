//! The built-ins about grids, and the symbols of a ruleset.

use super::rule_frame::{rule_slots, set_mover};
use super::{Arguments, Frame, Host};
use crate::base::{Error, Flow, Result, words};
use crate::ir::{Expr, Patterns, Target};
use crate::theory::Player;
use crate::value::{Grid, Rewrite, Ruleset, Value};

pub fn grid(host: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    let (rows, columns) = (arguments[0].as_count()?, arguments[1].as_count()?);
    host.budget().reserve::<char>(rows.saturating_mul(columns + 1))?;
    Ok(Grid::new(rows, columns, |_, _| '.').into())
}

pub fn rows(_: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    Ok(arguments[0].as_grid()?.rows().into())
}

pub fn columns(_: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    Ok(arguments[0].as_grid()?.columns.into())
}

pub fn cells(host: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    let grid = arguments[0].as_grid()?;
    let [symbol] = arguments[1].as_text()?[..] else { return Err(arguments[1].is_not("a string of one letter")) };
    host.budget().spend(grid.text.len())?;
    let places = grid.cells().enumerate().filter(|&(_, cell)| cell == symbol).map(|(index, _)| index);
    Ok(places.map(|index| Value::tuple(vec![(index / grid.columns).into(), (index % grid.columns).into()])).collect())
}

impl Frame<'_> {
    pub(super) fn rewrites(&mut self, patterns: &Patterns) -> Result<Vec<Rewrite>> {
        let mut grid = |expr| self.eval(expr)?.as_grid().map_err(|error| self.locate(error, expr));
        let (from, to) = (grid(&patterns.from)?, grid(&patterns.to)?);
        Rewrite::all(&from, &to, patterns.rotated).map_err(|error| error.at(patterns.from.span.to(patterns.to.span)))
    }
}

/// Where a game has only `rewrite` rules, any symbol that they do not know is a slip.
pub(super) fn check_symbols(host: &mut dyn Host, ruleset: &Ruleset, coords: &[Value]) -> Result<()> {
    let rules = ruleset.rules();
    if !rules.only_rewrites() {
        return Ok(());
    }
    let mut frame = Frame::with_slots(host, ruleset.definition(), rule_slots(ruleset));
    let (mut known, mut board) = (vec!['.', '#'], None);
    for rule in &rules.moves {
        let Target::Rewrite(patterns) = &rule.target else { continue };
        board = Some(coords[patterns.coordinate].as_grid()?);
        let mut learn = |frame: &mut Frame| {
            known.extend(
                frame.rewrites(patterns)?.iter().flat_map(|rewrite| rewrite.from.iter().chain(&rewrite.to).flatten()),
            );
            Ok(Flow::Continue)
        };
        let reads = |exprs: Vec<&Expr>| exprs.iter().flat_map(|expr| expr.reads()).collect::<Vec<_>>();
        if reads(vec![&patterns.from, &patterns.to]).iter().all(|&slot| slot < rules.parameters) {
            learn(&mut frame)?;
        } else if reads(rule.exprs()).iter().any(|slot| (rules.parameters..rules.slot_of(coords.len())).contains(slot))
        {
            return Ok(());
        } else {
            for player in Player::BOTH {
                set_mover(&mut frame.slots, rules, player);
                frame.run(&rule.steps, &mut learn)?;
            }
        }
    }
    let Some(stranger) = board.and_then(|board| board.cells().find(|cell| !known.contains(cell))) else {
        return Ok(());
    };
    known.sort_unstable();
    known.dedup();
    let known = words::list(known.iter().map(|symbol| format!("`{symbol}`")), "and");
    Err(Error::new(format!("the board has the symbol `{stranger}`, which `{}` does not know", ruleset.brief()))
        .hint(format!("its cells may hold {known}")))
}
