//! Results as people read them.

use super::drawing::printable;
use super::page::Page;
use super::{automaton, graph, plot, table};
use crate::base::{Result, words};
use crate::solver::{Summary, Winning, Worth};
use crate::value::{Detail, Game, Grid, Picture, Value};

/// About a screenful.
const ABRIDGED_BYTES: usize = 4000;
const MOST_PARTS: usize = 40;

pub fn value(page: &mut Page, value: &Value) -> Result<()> {
    match value {
        Value::Table(shown) => table::write(page, shown),
        Value::Record(record) if let Detail::Graph(shown) = &record.detail => graph::write(page, shown),
        Value::Record(record) if let Detail::Automaton(machine) = &record.detail => {
            automaton::write(page, record, machine)
        }
        Value::Grid(grid) => board(page, grid),
        Value::Record(record) if matches!(record.detail, Detail::Lines(_)) => page.push_value(value),
        Value::Record(record) if let Detail::Plot(shown) = &record.detail => {
            let (columns, rows) = page.window.unwrap_or((80, 30));
            page.push(plot::terminal(shown, page.style, columns, rows, page.colour).trim_end_matches('\n'))
        }
        Value::Record(record) if let Detail::Picture(picture, title) = &record.detail => {
            page.push(&if title.is_empty() { String::new() } else { printable(title) + "\n" })?;
            match picture {
                Picture::Board(grid) => board(page, grid),
                Picture::Pieces(pieces) => {
                    page.push(&plot::in_letters(pieces, page.window.unwrap_or((80, 30)), page.colour))
                }
            }
        }
        _ if page.window.is_some() => {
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
        match item {
            Value::Record(record) if record.is_drawn() => value(page, item)?,
            _ => page.push_printed(item)?,
        }
    }
    Ok(())
}

pub fn summary(page: &mut Page, summary: &Summary) -> Result<()> {
    let boards = summary.game.position().into_iter().flat_map(|position| &position.coords);
    for grid in boards.filter_map(|coord| if let Value::Grid(grid) = coord { Some(grid) } else { None }) {
        board(page, grid)?;
        page.push("\n")?;
    }
    abridged(page, &summary.game.clone().into())?;
    page.push(
        &summary
            .outcome
            .as_ref()
            .map_or_else(|starts| format!(": {starts}"), |outcome| format!(": {outcome}-position")),
    )?;
    worth(page, ", ", &summary.game, &summary.worth)?;
    for (part, its) in summary.parts.iter().take(MOST_PARTS) {
        page.push("\n  ")?;
        abridged(page, &part.clone().into())?;
        worth(page, ": ", part, its)?;
    }
    if summary.parts.len() > MOST_PARTS {
        page.push(&format!("\n  and {}", words::plural(summary.parts.len() - MOST_PARTS, "more part")))?;
    }
    summary.winning.iter().try_for_each(|list| moves(page, "winning", list))?;
    summary.best.iter().try_for_each(|list| moves(page, "best", list))
}

fn board(page: &mut Page, grid: &Grid) -> Result<()> {
    page.push(&grid.text.iter().map(|&cell| if Grid::can_hold(cell) { cell } else { '\n' }).collect::<String>())
}

fn worth(page: &mut Page, lead: &str, game: &Game, worth: &Worth) -> Result<()> {
    let name = match worth {
        Worth::Grundy(_) => "Grundy value",
        Worth::MisereGrundy(_) => page.style.pick("misère Grundy value", "misere Grundy value"),
        Worth::Value(_) => "value",
        Worth::Score(Value::Tuple(leads)) => {
            page.push(&format!("{lead}score "))?;
            abridged(page, &leads[0])?;
            page.push(" if Left starts and ")?;
            abridged(page, &leads[1])?;
            return page.push(" if Right does");
        }
        Worth::Score(_) => "score",
        Worth::None => return Ok(()),
        Worth::NotComputed => {
            let name = if game.is_scoring() { "score" } else { "value" };
            return page.push(&format!("{lead}{name} not computed"));
        }
    };
    page.push(&format!("{lead}{name} "))?;
    abridged(page, &worth.value())
}

fn moves(page: &mut Page, kind: &str, winning: &Winning) -> Result<()> {
    page.push(&winning.player.map_or(format!("\n{kind} moves: "), |player| format!("\n{player}'s {kind} moves: ")))?;
    if winning.moves.is_empty() {
        return page.push(if winning.can_win && !winning.complete {
            "not listed, as the options are too many to look through"
        } else {
            "none"
        });
    }
    for (index, option) in winning.moves.iter().enumerate() {
        page.push(if index == 0 { "" } else { ", " })?;
        abridged(page, option)?;
    }
    page.push(if winning.complete { "" } else { ", ... (there may be more)" })
}

/// A summary is for reading; `print` gives a value whole.
fn abridged(page: &mut Page, value: &Value) -> Result<()> {
    page.push(&value.spelled(page.style, ABRIDGED_BYTES / 2).0)
}
