//! A table with its axes. The last two that range make a grid, and each value of the others has its own grid.

use unicode_width::UnicodeWidthStr;

use super::drawing::escaped;
use super::page::{Page, widest};
use crate::base::Result;
use crate::value::{Axis, Table, Value};

/// Where there is no window, a table with one axis is folded into strips of about this many columns.
const STRIP_WIDTH: usize = 80;
/// In a window, a table is cut short after this many times its height.
const MOST_SCREENS: usize = 4;
const BOLD_GREEN: &str = "\x1b[1;32m";
const PLAIN: &str = "\x1b[0m";

pub fn write(page: &mut Page, table: &Table) -> Result<()> {
    page.push(&table.title)?;
    let (ranging, fixed): (Vec<&Axis>, Vec<&Axis>) = table.axes.iter().partition(|axis| axis.ranges);
    for axis in fixed {
        for tick in &axis.ticks {
            page.push(&format!(", {}", setting(page, axis, tick)?))?;
        }
    }
    if ranging.iter().any(|axis| axis.ticks.is_empty()) {
        return page.push(": an empty table");
    }
    let rows_left = page.window.map_or(usize::MAX, |(_, height)| MOST_SCREENS * height.max(1));
    let mut sheet = Sheet { page, table, rows_left, is_cut: false, has_brackets: false };
    sheet.layer(&ranging, &table.cells, &mut vec![])?;
    sheet.footnotes()
}

/// A table as far as it has been written.
struct Sheet<'a> {
    page: &'a mut Page,
    table: &'a Table,
    rows_left: usize,
    is_cut: bool,
    has_brackets: bool,
}

impl Sheet<'_> {
    /// `chosen` holds the settings of the axes before these.
    fn layer(&mut self, axes: &[&Axis], cells: &Value, chosen: &mut Vec<String>) -> Result<()> {
        match axes {
            [] => self.page.push(&format!(": {}", self.page.spell(cells)?)),
            [axis] => self.strips(axis, items(cells)),
            [rows, columns] => {
                if !chosen.is_empty() {
                    self.page.push(&format!("\n\n{}", chosen.join(", ")))?;
                }
                self.grid(rows, columns, items(cells))
            }
            [axis, rest @ ..] => {
                for (tick, inner) in axis.ticks.iter().zip(items(cells)) {
                    if !self.goes_on() {
                        break;
                    }
                    chosen.push(setting(self.page, axis, tick)?);
                    self.layer(rest, inner, chosen)?;
                    chosen.pop();
                }
                Ok(())
            }
        }
    }

    fn strips(&mut self, axis: &Axis, cells: &[Value]) -> Result<()> {
        let (label, ticks) = (&*self.table.quantity, self.ticks(axis)?);
        let layout = Layout {
            margin: axis.name.width().max(label.len()),
            column: widest_cell(&ticks).max(widest_cell(&self.cells(cells)?)),
            has_brackets: !self.page.colour,
        };
        let length = layout.columns_in(self.page.window.map_or(STRIP_WIDTH, |(width, _)| width));
        for (index, (ticks, cells)) in ticks.chunks(length).zip(cells.chunks(length)).enumerate() {
            if !self.goes_on() {
                break;
            }
            self.page.push(if index == 0 { "" } else { "\n" })?;
            self.row(&layout, &axis.name, ticks)?;
            self.row(&layout, label, &self.cells(cells)?)?;
        }
        Ok(())
    }

    /// The columns are split into blocks that fit the window, each with the labels of the rows.
    fn grid(&mut self, rows: &Axis, columns: &Axis, cells: &[Value]) -> Result<()> {
        let corner = format!("{} \\ {}", rows.name, columns.name);
        let labels = self.page.spell_all(rows.ticks.iter().cloned())?;
        let ticks = self.ticks(columns)?;
        let mut layout = Layout {
            margin: widest(&labels).max(corner.width()),
            column: widest_cell(&ticks),
            has_brackets: !self.page.colour,
        };
        // Each row is spelled twice, as the texts of all cells at once would take many times the table's memory.
        for row in cells.iter().take(self.rows_left) {
            layout.column = layout.column.max(widest_cell(&self.cells(items(row))?));
        }
        let length = match self.page.window {
            Some((width, _)) if layout.width(ticks.len()) > width => layout.columns_in(width),
            _ => ticks.len(),
        };
        for (index, ticks) in ticks.chunks(length).enumerate() {
            if !self.goes_on() {
                break;
            }
            self.page.push(if index == 0 { "" } else { "\n" })?;
            // A heading is not counted, so that it never stands without a row below it.
            layout.row(self.page, &corner, ticks)?;
            layout.rule(self.page, ticks.len())?;
            for (label, row) in labels.iter().zip(cells) {
                if !self.goes_on() {
                    break;
                }
                self.row(&layout, label, &self.cells(&items(row)[index * length..][..ticks.len()])?)?;
            }
        }
        Ok(())
    }

    /// To be asked only where more remains to be written.
    fn goes_on(&mut self) -> bool {
        self.is_cut = self.rows_left == 0;
        !self.is_cut
    }

    fn row(&mut self, layout: &Layout, label: &str, cells: &[Cell]) -> Result<()> {
        self.rows_left = self.rows_left.saturating_sub(1);
        self.has_brackets |= layout.has_brackets && cells.iter().any(|cell| cell.is_p_position);
        layout.row(self.page, label, cells)
    }

    fn footnotes(self) -> Result<()> {
        if self.has_brackets {
            self.page.push("\n[ ] marks a P-position")?;
        }
        if self.table.scoring_rules().is_some_and(|rules| rules.is_partizan) {
            self.page.push("\nLeft's lead when she starts, and when Right does")?;
        }
        if self.is_cut {
            self.page.push("\n(cut short; `plot` draws all of it, and `save` writes it)")?;
        }
        Ok(())
    }

    fn ticks(&self, axis: &Axis) -> Result<Vec<Cell>> {
        let texts = self.page.spell_all(axis.ticks.iter().cloned())?;
        Ok(texts.into_iter().map(|text| Cell { text, is_p_position: false }).collect())
    }

    fn cells(&self, values: &[Value]) -> Result<Vec<Cell>> {
        values.iter().map(|value| Cell::of(self.page, self.table, value)).collect()
    }
}

pub struct Cell {
    pub text: String,
    pub is_p_position: bool,
}

impl Cell {
    /// A dot stands where no position exists.
    pub(super) fn of(page: &Page, table: &Table, value: &Value) -> Result<Cell> {
        let text = if matches!(value, Value::None) { ".".to_owned() } else { page.spell(value)? };
        Ok(Cell { is_p_position: table.is_p_position(value), text })
    }
}

struct Layout {
    /// The width of the labels.
    margin: usize,
    /// The width of a cell's text.
    column: usize,
    /// Whether P-positions are marked by brackets, for want of colour. A star would read as a nimber.
    has_brackets: bool,
}

impl Layout {
    /// The width of a cell with the space around it.
    fn pitch(&self) -> usize {
        self.column + 1 + usize::from(self.has_brackets)
    }

    fn width(&self, columns: usize) -> usize {
        self.margin + 2 + columns * self.pitch()
    }

    /// How many columns to put in this width. Round numbers make it easy to count along a row.
    fn columns_in(&self, width: usize) -> usize {
        let fits = width.saturating_sub(self.width(0)) / self.pitch();
        if fits >= 5 { fits - fits % 5 } else { fits.max(1) }
    }

    fn row(&self, page: &mut Page, label: &str, cells: &[Cell]) -> Result<()> {
        page.push("\n")?;
        page.push_right(label, self.margin)?;
        page.push(page.style.pick(" │", " |"))?;
        for (index, Cell { text, is_p_position }) in cells.iter().enumerate() {
            let (before, after) = match (is_p_position, self.has_brackets) {
                (true, true) => ("[", "]"),
                (true, false) => (BOLD_GREEN, PLAIN),
                (false, true) => (" ", if index + 1 < cells.len() { " " } else { "" }),
                (false, false) => ("", ""),
            };
            page.push_right("", self.column + usize::from(!self.has_brackets) - text.width())?;
            [before, text, after].into_iter().try_for_each(|piece| page.push(piece))?;
        }
        Ok(())
    }

    fn rule(&self, page: &mut Page, columns: usize) -> Result<()> {
        let (line, cross) = page.style.pick(("─", "┼"), ("-", "+"));
        page.push(&format!("\n{}{cross}{}", line.repeat(self.margin + 1), line.repeat(columns * self.pitch())))
    }
}

fn widest_cell(cells: &[Cell]) -> usize {
    widest(cells.iter().map(|cell| &cell.text))
}

fn setting(page: &Page, axis: &Axis, tick: &Value) -> Result<String> {
    Ok(format!("{} = {}", axis.name, page.spell(tick)?))
}

fn items(cells: &Value) -> &[Value] {
    cells.items().map_or(&[], |items| items)
}

/// One grid of a table, for a page that lays it out itself.
pub struct Grid {
    pub caption: String,
    /// The corner, then the ticks of the columns.
    pub header: Vec<String>,
    pub rows: Vec<(String, Vec<Cell>)>,
}

pub fn grids(page: &Page, table: &Table) -> Result<Vec<Grid>> {
    let (ranging, fixed): (Vec<&Axis>, Vec<&Axis>) = table.axes.iter().partition(|axis| axis.ranges);
    let mut caption = table.title.clone();
    for (axis, tick) in fixed.iter().flat_map(|axis| axis.ticks.iter().map(move |tick| (axis, tick))) {
        caption += &format!(", {}", setting(page, axis, tick)?);
    }
    grids_of(page, table, &ranging, &table.cells, caption)
}

fn grids_of(page: &Page, table: &Table, axes: &[&Axis], cells: &Value, caption: String) -> Result<Vec<Grid>> {
    let ticks = |axis: &Axis| page.spell_all(axis.ticks.iter().cloned());
    let row = |(label, cells): (String, &Value)| {
        Ok((label, items(cells).iter().map(|cell| Cell::of(page, table, cell)).collect::<Result<_>>()?))
    };
    let (corner, columns, rows) = match axes {
        [] => return Ok(vec![]),
        [only] => (only.name.to_string(), only, vec![row((table.quantity.to_string(), cells))?]),
        [down, across] => {
            let rows = ticks(down)?.into_iter().zip(items(cells)).map(row).collect::<Result<_>>()?;
            (format!("{} \\ {}", down.name, across.name), across, rows)
        }
        [axis, rest @ ..] => {
            let layer = |(tick, inner)| {
                grids_of(page, table, rest, inner, format!("{caption}, {}", setting(page, axis, tick)?))
            };
            return axis
                .ticks
                .iter()
                .zip(items(cells))
                .map(layer)
                .collect::<Result<Vec<_>>>()
                .map(|all| all.into_iter().flatten().collect());
        }
    };
    Ok(vec![Grid { caption, header: [vec![corner], ticks(columns)?].concat(), rows }])
}

/// For a notebook. P-positions are bold.
pub fn html(grids: &[Grid]) -> String {
    let tagged = |tag: &str, text: &str| format!("<{tag}>{}</{tag}>", escaped(text));
    let cell = |cell: &Cell| {
        if cell.is_p_position { format!("<td>{}</td>", tagged("b", &cell.text)) } else { tagged("td", &cell.text) }
    };
    let row = |(label, cells): &(String, Vec<Cell>)| {
        format!("<tr>{}{}</tr>\n", tagged("th", label), cells.iter().map(cell).collect::<String>())
    };
    let table = |Grid { caption, header, rows }: &Grid| {
        let (header, rows): (String, String) =
            (header.iter().map(|text| tagged("th", text)).collect(), rows.iter().map(row).collect());
        format!("<table>{}\n<tr>{header}</tr>\n{rows}</table>\n", tagged("caption", caption))
    };
    grids.iter().map(table).collect()
}
