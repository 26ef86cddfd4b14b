//! A table with its axes. The last two that range make a grid, and each value of the others has its own grid.

use unicode_width::UnicodeWidthStr;

use super::page::{Page, widest};
use crate::base::Result;
use crate::value::{Axis, Table, Value};

/// A table with one axis is folded into strips of about this many columns.
const STRIP_WIDTH: usize = 80;

pub fn write(page: &mut Page, table: &Table) -> Result<()> {
    page.push(&table.ruleset.signature())?;
    let (ranging, fixed): (Vec<&Axis>, Vec<&Axis>) = table.axes.iter().partition(|axis| axis.ranges);
    for axis in fixed {
        for tick in &axis.ticks {
            page.push(&format!(", {}", setting(page, axis, tick)?))?;
        }
    }
    if ranging.iter().any(|axis| axis.ticks.is_empty()) {
        return page.push(": an empty table");
    }
    layer(page, &ranging, &table.cells, &mut vec![])
}

/// `chosen` holds the settings of the axes before these.
fn layer(page: &mut Page, axes: &[&Axis], cells: &Value, chosen: &mut Vec<String>) -> Result<()> {
    match axes {
        [] => page.push(&format!(": {}", page.spell(cells)?)),
        [axis] => strips(page, axis, items(cells)),
        [rows, columns] => {
            if !chosen.is_empty() {
                page.push(&format!("\n\n{}", chosen.join(", ")))?;
            }
            grid(page, rows, columns, items(cells))
        }
        [axis, rest @ ..] => axis.ticks.iter().zip(items(cells)).try_for_each(|(tick, inner)| {
            chosen.push(setting(page, axis, tick)?);
            layer(page, rest, inner, chosen)?;
            chosen.pop();
            Ok(())
        }),
    }
}

fn strips(page: &mut Page, axis: &Axis, cells: &[Value]) -> Result<()> {
    const LABEL: &str = "value";
    let (ticks, cells) = (page.spell_all(axis.ticks.iter().cloned())?, spell_cells(page, cells)?);
    let layout = Layout { margin: axis.name.width().max(LABEL.len()), column: widest(ticks.iter().chain(&cells)) };
    // Round lengths make it easy to count along a strip.
    let fits = STRIP_WIDTH.saturating_sub(layout.margin + 2) / (layout.column + 1);
    let length = if fits >= 5 { fits - fits % 5 } else { fits.max(1) };
    for (index, (ticks, cells)) in ticks.chunks(length).zip(cells.chunks(length)).enumerate() {
        page.push(if index == 0 { "" } else { "\n" })?;
        layout.row(page, &axis.name, ticks)?;
        layout.row(page, LABEL, cells)?;
    }
    Ok(())
}

fn grid(page: &mut Page, rows: &Axis, columns: &Axis, cells: &[Value]) -> Result<()> {
    let corner = format!("{} \\ {}", rows.name, columns.name);
    let labels = page.spell_all(rows.ticks.iter().cloned())?;
    let ticks = page.spell_all(columns.ticks.iter().cloned())?;
    // Each row is spelled twice, as the texts of all cells at once would take many times the table's memory.
    let mut layout = Layout { margin: widest(&labels).max(corner.width()), column: widest(&ticks) };
    for row in cells {
        layout.column = layout.column.max(widest(&spell_cells(page, items(row))?));
    }
    layout.row(page, &corner, &ticks)?;
    layout.rule(page, ticks.len())?;
    labels.iter().zip(cells).try_for_each(|(label, row)| {
        let row = spell_cells(page, items(row))?;
        layout.row(page, label, &row)
    })
}

/// The widths of the labels and of each cell.
struct Layout {
    margin: usize,
    column: usize,
}

impl Layout {
    fn row(&self, page: &mut Page, label: &str, cells: &[String]) -> Result<()> {
        page.push("\n")?;
        page.push_right(label, self.margin)?;
        page.push(page.style.pick(" │", " |"))?;
        cells.iter().try_for_each(|cell| page.push_right(cell, self.column + 1))
    }

    fn rule(&self, page: &mut Page, columns: usize) -> Result<()> {
        let (line, cross) = page.style.pick(("─", "┼"), ("-", "+"));
        page.push(&format!("\n{}{cross}{}", line.repeat(self.margin + 1), line.repeat(columns * (self.column + 1))))
    }
}

/// A dot stands where no position exists.
fn spell_cells(page: &Page, cells: &[Value]) -> Result<Vec<String>> {
    let spell = |cell: &Value| if matches!(cell, Value::None) { Ok(".".to_owned()) } else { page.spell(cell) };
    cells.iter().map(spell).collect()
}

fn setting(page: &Page, axis: &Axis, tick: &Value) -> Result<String> {
    Ok(format!("{} = {}", axis.name, page.spell(tick)?))
}

fn items(cells: &Value) -> &[Value] {
    cells.items().map_or(&[], |items| items)
}
