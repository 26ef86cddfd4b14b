//! A plot in characters: Braille for points and lines, blocks for a heat map.

use super::figure::{Figure, Place};
use super::heat::Map;
use super::palette::{Colour, GREY};
use super::ruler::Ruler;
use super::{label, printable};
use crate::value::{Marks, Plot, Style};

/// The bit of each dot of a Braille character, by column and row.
const BRAILLE: [[u8; 4]; 2] = [[0x01, 0x02, 0x04, 0x40], [0x08, 0x10, 0x20, 0x80]];
const SYMBOLS: &[u8] = b".o+x=%&@abcdefgh";
/// Without colour, a colour bar has this many shades.
const SHADES: usize = 4;

pub fn terminal(plot: &Plot, style: Style, columns: usize, rows: usize, colour: bool) -> String {
    let figure = Figure::of(plot, style);
    let margin = figure.frame.as_ref().map_or(0, |[_, y]| y.widest_tick());
    let mut width = columns.saturating_sub(margin + 3).clamp(8, 200);
    let height = rows.saturating_sub(7).clamp(4, 60);
    if plot.names.len() == 3 {
        // A character is twice as tall as it is wide.
        width = width.min((2.0 * height as f64 / figure.aspect) as usize).max(8);
    }
    let mut legend = vec![];
    let body = if let Marks::Heat(heat) = &plot.marks {
        let blocks = Blocks::fitted(Map::of(heat), style, colour, [width, height]);
        (width, legend) = (blocks.width(), blocks.legend());
        blocks.rows()
    } else {
        dots(&figure, style, [width, height])
    };
    let mut lines = heading(&plot.title);
    lines.extend(match &figure.frame {
        Some(frame) => framed(body, frame, style, margin, width),
        None => body,
    });
    lines.extend(legend);
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

/// A line with the text, unless that is empty.
fn heading(text: &str) -> Vec<String> {
    if text.is_empty() { vec![] } else { vec![printable(text)] }
}

fn index(share: f64, length: usize) -> usize {
    ((share * length as f64) as usize).min(length - 1)
}

fn dots(figure: &Figure, style: Style, [width, height]: [usize; 2]) -> Vec<String> {
    let mut bits = vec![vec![0u8; width]; height];
    let mut mark = |[x, y]: Place| {
        let (x, y) = (index(x, width * 2), index(1.0 - y, height * 4));
        bits[y / 4][x / 2] |= BRAILLE[x % 2][y % 4];
    };
    figure.dots.iter().for_each(|(at, _)| mark(*at));
    // Without colour, guide lines would pass for points.
    for pair in figure.lines.iter().filter(|(_, colour)| *colour != GREY).flat_map(|(line, _)| line.windows(2)) {
        for share in (0..=400).map(|step| f64::from(step) / 400.0) {
            mark([0, 1].map(|side| pair[0][side] + (pair[1][side] - pair[0][side]) * share));
        }
    }
    let letter = |bits: &u8| match bits {
        0 => ' ',
        _ => style.pick(char::from_u32(0x2800 + u32::from(*bits)).unwrap_or('*'), '*'),
    };
    let mut rows: Vec<Vec<char>> = bits.iter().map(|row| row.iter().map(letter).collect()).collect();
    for ([x, y], text) in figure.labels.iter().rev() {
        write(&mut rows[index(1.0 - y, height)], index(*x, width), text);
    }
    rows.iter().map(String::from_iter).collect()
}

/// Centres the text at a column, unless it would touch something.
fn write(row: &mut [char], column: usize, text: &str) {
    let letters: Vec<char> = text.chars().collect();
    let Some(last) = row.len().checked_sub(letters.len()) else { return };
    let start = column.saturating_sub(letters.len() / 2).min(last);
    if row.iter().take(start + letters.len() + 1).skip(start.saturating_sub(1)).all(|letter| *letter == ' ') {
        row[start..][..letters.len()].copy_from_slice(&letters);
    }
}

fn framed(body: Vec<String>, [x, y]: &[Ruler; 2], style: Style, margin: usize, width: usize) -> Vec<String> {
    let mut lines = heading(&y.name);
    for (row, line) in body.iter().enumerate() {
        lines.push(match y.ticks.iter().find(|(tick, _)| index(1.0 - y.share(*tick), body.len()) == row) {
            Some((_, text)) => format!("{text:>margin$} {}{line}", style.pick('┤', '+')),
            None => format!("{:margin$} {}{line}", "", style.pick('│', '|')),
        });
    }
    let (mut rule, mut labels) = (vec![style.pick('─', '-'); width], vec![' '; width]);
    for (tick, text) in &x.ticks {
        let column = index(x.share(*tick), width);
        rule[column] = style.pick('┬', '+');
        write(&mut labels, column, text);
    }
    lines.push(format!("{:margin$} {}{}", "", style.pick('└', '+'), String::from_iter(rule)));
    lines.push(format!("{:margin$}  {}", "", String::from_iter(labels)));
    lines.push(format!("{:margin$}  {:^width$}", "", x.name));
    lines
}

/// A heat map in characters.
struct Blocks<'a> {
    map: Map<'a>,
    style: Style,
    colour: bool,
    /// The columns and rows of blocks.
    size: [usize; 2],
    /// Whether a character holds two blocks, one above the other.
    halves: bool,
    /// The characters that a block takes along its row.
    repeat: usize,
}

impl<'a> Blocks<'a> {
    fn fitted(map: Map<'a>, style: Style, colour: bool, [width, height]: [usize; 2]) -> Blocks<'a> {
        let [columns, rows] = map.heat.size();
        let halves = colour && matches!(style, Style::Unicode) && rows > height;
        let size = [columns.min(width), rows.min(if halves { height * 2 } else { height })];
        let repeat = if !halves && size[0] * 2 <= width { 2 } else { 1 };
        Blocks { map, style, colour, size, halves, repeat }
    }

    fn width(&self) -> usize {
        self.size[0] * self.repeat
    }

    fn rows(&self) -> Vec<String> {
        let codes = self.map.sample(self.size);
        let width = self.size[0];
        if self.halves {
            let half = |pair: &[u32], x: usize| self.half(pair[x], pair.get(width + x).copied().unwrap_or(0));
            codes.chunks(2 * width).map(|pair| (0..width).map(|x| half(pair, x)).collect()).collect()
        } else {
            let block = |code: &u32| self.swatch(*code).repeat(self.repeat);
            codes.chunks(width).map(|row| row.iter().map(block).collect()).collect()
        }
    }

    fn half(&self, top: u32, bottom: u32) -> String {
        let [upper, lower] = [top, bottom].map(|code| self.map.colours[code as usize]);
        match (top, bottom) {
            (0, 0) => " ".to_owned(),
            (0, _) => painted('▄', lower, None),
            (_, 0) => painted('▀', upper, None),
            _ => painted('▀', upper, Some(lower)),
        }
    }

    fn swatch(&self, code: u32) -> String {
        let Some(level) = (code as usize).checked_sub(1) else { return " ".to_owned() };
        let symbol = if self.map.p == Some(code) {
            self.style.pick('█', '#')
        } else if self.map.bar.is_some() {
            self.style.pick(['·', '░', '▒', '▓'], ['.', ':', '=', '%'])[self.shade(level)]
        } else {
            SYMBOLS.get(level).map_or('?', |symbol| char::from(*symbol))
        };
        if self.colour {
            painted(self.style.pick('█', symbol), self.map.colours[code as usize], None)
        } else {
            symbol.into()
        }
    }

    fn shade(&self, level: usize) -> usize {
        level * SHADES / self.map.heat.levels.len()
    }

    fn legend(&self) -> Vec<String> {
        let levels = &self.map.heat.levels;
        let name = |level: usize| label(&levels[level], self.style);
        let entry = |level: usize, text: &str| format!("{} {text}", self.swatch(level as u32 + 1));
        let (p, others): (Vec<usize>, Vec<usize>) = (0..levels.len()).partition(|&level| Plot::is_p(&levels[level]));
        let mut entries: Vec<String> = p.iter().map(|&level| entry(level, "P-position")).collect();
        if self.map.bar.is_some() {
            for shade in others.chunk_by(|a, b| self.shade(*a) == self.shade(*b)) {
                let (first, last) = (shade[0], shade[shade.len() - 1]);
                let range = if first == last { name(first) } else { format!("{}..{}", name(first), name(last)) };
                entries.push(entry(shade[shade.len() / 2], &range));
            }
        } else {
            let (listed, unlisted) = others.split_at(others.partition_point(|&level| level < SYMBOLS.len()));
            entries.extend(listed.iter().map(|&level| entry(level, &name(level))));
            if !unlisted.is_empty() {
                entries.push(format!("and {} more", unlisted.len()));
            }
        }
        let mut lines = vec![entries.join("   ")];
        if self.map.p.is_some() && self.size != self.map.heat.size() {
            lines.push("(shrunk; a block shows a P-position if it holds any)".to_owned());
        }
        lines
    }
}

fn painted(symbol: char, [red, green, blue]: Colour, behind: Option<Colour>) -> String {
    let behind = behind.map_or(String::new(), |[red, green, blue]| format!(";48;2;{red};{green};{blue}"));
    format!("\x1b[38;2;{red};{green};{blue}{behind}m{symbol}\x1b[0m")
}
