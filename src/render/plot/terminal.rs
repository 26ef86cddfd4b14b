//! A plot in characters: Braille for points and lines, blocks for a heat map.

use super::figure::{Figure, Key};
use super::heat::Map;
use super::ruler::Ruler;
use super::{entry, label};
use crate::render::drawing::palette::{Colour, GREY, contrasting};
use crate::render::drawing::{Place, printable};
use crate::value::{Plot, Style};

/// The bit of each dot of a Braille character, by column and row.
const BRAILLE: [[u8; 4]; 2] = [[0x01, 0x02, 0x04, 0x40], [0x08, 0x10, 0x20, 0x80]];
const SYMBOLS: &[u8] = b".o+x=%&@abc";
/// For the layers of a plot.
const MARKS: [char; 8] = ['*', 'o', 'x', '+', '#', '@', '%', '='];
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
    let (mut legend, mut height) = (vec![], height.saturating_sub(figure.legend.len()).max(4));
    let map = plot.heat().map(|heat| Blocks::fitted(Map::of(heat, true), style, colour, [width, height]));
    let below = map.as_ref().map(Blocks::rows);
    if let Some((blocks, rows)) = map.as_ref().zip(below.as_ref()) {
        (width, height, legend) = (blocks.width(), rows.len(), blocks.legend(columns));
    }
    let pen = Pen { figure: &figure, style, colour, is_over_heat: map.is_some() };
    let mut cells = pen.marks([width, height]);
    for (cell, below) in
        cells.iter_mut().flatten().zip(below.into_iter().flatten().flatten()).filter(|(cell, _)| *cell == " ")
    {
        *cell = below;
    }
    let body = Vec::from_iter(cells.iter().map(|row| row.concat()));
    legend.extend(
        figure.legend.iter().enumerate().map(|(layer, key)| format!("{} {}", pen.sample(layer, key), key.label)),
    );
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

/// Draws points and lines.
struct Pen<'a> {
    figure: &'a Figure,
    style: Style,
    colour: bool,
    is_over_heat: bool,
}

impl Pen<'_> {
    /// Dots of Braille are finer than a letter, but only a colour can tell whose they are.
    fn symbol(&self, layer: usize, bits: u8) -> char {
        let is_fine = self.style == Style::Unicode && !self.is_over_heat && (self.colour || layer == 0);
        char::from_u32(0x2800 + u32::from(bits)).filter(|_| is_fine).unwrap_or(MARKS[layer])
    }

    fn inked(&self, layer: usize, symbol: char) -> String {
        // The terminal's own colour shows best on a heat map.
        let key = self.figure.legend.get(layer).filter(|_| self.colour && !self.is_over_heat);
        key.map_or(symbol.into(), |key| painted(symbol, key.colour, None))
    }

    fn sample(&self, layer: usize, key: &Key) -> String {
        self.inked(layer, self.symbol(layer, if key.is_line { 0x12 } else { 0x02 }))
    }

    /// The text of each character's place, row by row.
    fn marks(&self, [width, height]: [usize; 2]) -> Vec<Vec<String>> {
        let (mut bits, mut layers) = (vec![vec![0u8; width]; height], vec![vec![0; width]; height]);
        let mut mark = |[x, y]: Place, colour: Colour| {
            let (x, y) = (index(x, width * 2), index(1.0 - y, height * 4));
            let layer = self.figure.legend.iter().position(|key| key.colour == colour).unwrap_or(0);
            let (own, owner) = (&mut bits[y / 4][x / 2], &mut layers[y / 4][x / 2]);
            *own = if std::mem::replace(owner, layer) == layer { *own } else { 0 } | BRAILLE[x % 2][y % 4];
        };
        // Without colour, guide lines would pass for points.
        for (line, colour) in self.figure.lines.iter().filter(|(_, colour)| *colour != GREY) {
            for pair in line.windows(2) {
                let steps = (400.0 * (pair[1][0] - pair[0][0]).hypot(pair[1][1] - pair[0][1])).ceil().max(1.0);
                for share in (0..=steps as u32).map(|step| f64::from(step) / steps) {
                    mark([0, 1].map(|side| pair[0][side] + (pair[1][side] - pair[0][side]) * share), *colour);
                }
            }
        }
        self.figure.dots.iter().for_each(|(at, colour)| mark(*at, *colour));
        let letter = |(&bits, &layer): (&u8, &usize)| if bits == 0 { ' ' } else { self.symbol(layer, bits) };
        let mut rows: Vec<Vec<char>> =
            bits.iter().zip(&layers).map(|(bits, layers)| bits.iter().zip(layers).map(letter).collect()).collect();
        for ([x, y], text) in self.figure.labels.iter().rev() {
            write(&mut rows[index(1.0 - y, height)], index(*x, width), text);
        }
        let cell =
            |y: usize, x: usize| if bits[y][x] == 0 { rows[y][x].into() } else { self.inked(layers[y][x], rows[y][x]) };
        (0..height).map(|y| (0..width).map(|x| cell(y, x)).collect()).collect()
    }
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
        let halves = colour && matches!(style, Style::Unicode) && rows > height && map.listed.len() < SYMBOLS.len();
        let size = [columns.min(width), rows.min(if halves { height * 2 } else { height })];
        let repeat = if !halves && size[0] * 2 <= width { 2 } else { 1 };
        Blocks { map, style, colour, size, halves, repeat }
    }

    fn width(&self) -> usize {
        self.size[0] * self.repeat
    }

    fn rows(&self) -> Vec<Vec<String>> {
        let codes = self.map.sample(self.size);
        let width = self.size[0];
        if self.halves {
            let half = |pair: &[u32], x: usize| self.half(pair[x], pair.get(width + x).copied().unwrap_or(0));
            codes.chunks(2 * width).map(|pair| (0..width).map(|x| half(pair, x)).collect()).collect()
        } else {
            let block = |code: &u32| vec![self.swatch(*code); self.repeat];
            codes.chunks(width).map(|row| row.iter().flat_map(block).collect()).collect()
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
            let is_listed = self.map.listed.binary_search(&level).is_ok();
            self.map.letter(code).unwrap_or(
                SYMBOLS.get(self.rank(level)).filter(|_| is_listed).map_or('?', |symbol| char::from(*symbol)),
            )
        };
        let colour = self.map.colours[code as usize];
        match self.map.letter(code) {
            _ if !self.colour => symbol.into(),
            Some(letter) => painted(letter, contrasting(colour), Some(colour)),
            None => painted(self.style.pick('█', symbol), colour, None),
        }
    }

    /// Among the listed levels and that of the P-positions.
    fn rank(&self, level: usize) -> usize {
        self.map.listed.partition_point(|&other| other < level)
            + usize::from(self.map.p.is_some_and(|p| p as usize <= level))
    }

    fn shade(&self, level: usize) -> usize {
        level * SHADES / self.map.heat.levels.len()
    }

    fn legend(&self, columns: usize) -> Vec<String> {
        let levels = &self.map.heat.levels;
        let name = |level: usize| label(&levels[level], self.style);
        let line = |level: usize, text: &str| (self.swatch(level as u32 + 1), text.to_owned());
        let (p, others): (Vec<usize>, Vec<usize>) =
            (0..levels.len()).partition(|&level| self.map.heat.p_level == Some(level));
        let mut entries = Vec::from_iter(p.iter().map(|&level| line(level, "P-position")));
        if self.map.bar.is_some() {
            for shade in others.chunk_by(|a, b| self.shade(*a) == self.shade(*b)) {
                let (first, last) = (shade[0], shade[shade.len() - 1]);
                let range = if first == last { name(first) } else { format!("{}..{}", name(first), name(last)) };
                entries.push(line(shade[shade.len() / 2], &range));
            }
        } else {
            entries.extend(self.map.listed.iter().map(|&level| line(level, &entry(&levels[level], self.style))));
            let unlisted = others.iter().find(|level| self.map.listed.binary_search(level).is_err());
            entries.extend(unlisted.zip(self.map.others()).map(|(&level, text)| line(level, &text)));
        }
        let (mut lines, mut column) = (vec![String::new()], 0);
        for (swatch, text) in entries {
            let width = 2 + text.chars().count();
            if column > 0 && column + width > columns {
                lines.push(String::new());
                column = 0;
            }
            lines.last_mut().into_iter().for_each(|line| *line += &format!("{swatch} {text}   "));
            column += width + 3;
        }
        if self.map.p.is_some() && self.size != self.map.heat.size() {
            lines.push("(shrunk; a block shows a P-position if it holds any)".to_owned());
        }
        lines
    }
}

pub(super) fn painted(symbol: char, [red, green, blue]: Colour, behind: Option<Colour>) -> String {
    let behind = behind.map_or(String::new(), |[red, green, blue]| format!(";48;2;{red};{green};{blue}"));
    format!("\x1b[38;2;{red};{green};{blue}{behind}m{symbol}\x1b[0m")
}
