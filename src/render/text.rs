//! Results as people read them.

use super::page::Page;
use super::{graph, table};
use crate::base::Result;
use crate::session::{Summary, Winning};
use crate::theory::Outcome;
use crate::value::{Detail, Game, Value};

/// About a screenful.
const ABRIDGED_BYTES: usize = 4000;

pub fn value(page: &mut Page, value: &Value, abridge: bool) -> Result<()> {
    match value {
        Value::Table(shown) => table::write(page, shown),
        Value::Record(record) if let Detail::Graph(shown) = &record.detail => graph::write(page, shown),
        _ if abridge => {
            let (text, is_whole) = value.spelled(page.style, ABRIDGED_BYTES);
            page.push(&text)?;
            page.push(if is_whole { "" } else { "\n(cut short; `print` writes all of it)" })
        }
        _ => page.push_value(value),
    }
}

pub fn print(page: &mut Page, items: &[Value]) -> Result<()> {
    for (index, item) in items.iter().enumerate() {
        page.push(if index == 0 { "" } else { " " })?;
        page.push_printed(item)?;
    }
    Ok(())
}

pub fn summary(page: &mut Page, summary: &Summary) -> Result<()> {
    game(page, &summary.game)?;
    page.push(&format!(": {}-position, Grundy value ", summary.outcome))?;
    page.push_value(&summary.value)?;
    for (part, value) in &summary.parts {
        page.push("\n  ")?;
        game(page, part)?;
        page.push(": Grundy value ")?;
        page.push_value(value)?;
    }
    page.push("\nwinning moves: ")?;
    winning(page, &summary.winning, summary.outcome)
}

fn winning(page: &mut Page, winning: &Winning, outcome: Outcome) -> Result<()> {
    if winning.moves.is_empty() {
        let is_certain = winning.complete || outcome == Outcome::P;
        return page.push(if is_certain { "none" } else { "not listed, as the options are too many to look through" });
    }
    for (index, option) in winning.moves.iter().enumerate() {
        page.push(if index == 0 { "" } else { ", " })?;
        game(page, option)?;
    }
    page.push(if winning.complete { "" } else { ", ... (there may be more)" })
}

fn game(page: &mut Page, game: &Game) -> Result<()> {
    page.push_value(&game.clone().into())
}
