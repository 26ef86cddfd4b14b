//! Lists the turns of a loop that pass its filters, once for a whole table.

use crate::algorithms::search::Halt;
use crate::algorithms::table::Layout;
use crate::base::{Flow, Result};
use crate::jit::{Exit, Selection};
use crate::shape::{Filtered, Rules, Term};
use crate::solver::context::Context;

/// A list pays for its code once it saves about so many tests.
const TESTS_TO_SAVE: usize = 4_000_000;
const LONGEST_LIST: usize = 1 << 20;
/// The table may never need a turn, whose test may have no end.
const STEPS_A_TURN: u64 = 2000;
/// The lists serve four times the side that the table has grown to, but no more than this beyond it.
const MOST_AHEAD: usize = 1 << 22;

#[derive(Default)]
pub struct Listing {
    /// None if no loop has a list.
    pub rules: Option<Rules>,
    /// How far they go along the coordinate in which the table grows.
    outer_side: usize,
}

impl Listing {
    /// Makes the lists hold for so many cells. Gives whether that changes the rules.
    pub fn cover(&mut self, context: &mut Context, rules: &Rules, layout: &Layout, cells: usize) -> Result<bool> {
        let (mut sides, needed) = (layout.sides.clone(), cells.div_ceil(layout.strides[layout.outer()]));
        if needed <= self.outer_side {
            return Ok(false);
        }
        let outer_side = needed + needed.saturating_mul(3).min(MOST_AHEAD);
        sides[layout.outer()] = outer_side;
        let rules = rules.with_listed_turns(&sides, &mut |filtered| {
            let pays = cells.saturating_mul(filtered.turns()) >= context.budget().threshold(TESTS_TO_SAVE);
            if pays { passing_turns(context, filtered, rules.vars.len()) } else { Ok(None) }
        })?;
        let before = std::mem::replace(self, Listing { rules, outer_side });
        Ok(before.rules.is_some() || self.rules.is_some())
    }
}

fn passing_turns(context: &mut Context, filtered: &Filtered, variables: usize) -> Result<Option<Vec<i64>>> {
    let turn = Term::Var(filtered.var);
    let (Some(code), mut passing) =
        (Selection::compile(&context.jit().backend, &filtered.steps, &turn, variables), vec![])
    else {
        return Ok(None);
    };
    let take = |row: &[i64]| {
        passing.push(row[0]);
        Flow::stop_if(passing.len() > LONGEST_LIST)
    };
    let list = |context: &mut Context| Ok(context.run_with_rows(take, |runtime| code.run(runtime))?);
    match context.within(STEPS_A_TURN * filtered.turns() as u64, list) {
        Some(Ok(Exit::Done)) => Ok(Some(passing)),
        Some(Err(Halt::Error(error))) => Err(error),
        _ => Ok(None),
    }
}
