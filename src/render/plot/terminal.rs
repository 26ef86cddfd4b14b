//! A plot in characters: Braille for points and lines, blocks for a heat map.

use std::iter::repeat_n;

use super::figure::{Figure, Place};
use super::palette::{Colour, GREY, Palette, RED};
use super::ruler::Ruler;
use super::{label, printable};
use crate::value::{Heat, Marks, Plot, Style};

/// The bit of each dot of a Braille character, by column and row.
const BRAILLE: [[u8; 4]; 2] = [[0x01, 0x02, 0x04, 0x40], [0x08, 0x10, 0x20, 0x80]];
const SYMBOLS: &[u8] = b".o+x=%&@abcdefgh";

pub fn terminal(plot: &Plot, style: Style, columns: usize, rows: usize, colour: bool) -> String {
    let figure = Figure::of(plot, style);
    let margin = figure.frame.as_ref().map_or(0, |[_, y]| y.widest_tick());
    let (mut width, height) = (columns.saturating_sub(margin + 3).clamp(8, 200), rows.saturating_sub(7).clamp(4, 60));
    if plot.names.len() == 3 {
        // A character is twice as tall as it is wide.
        width = width.min(height * 2);
    }
    let (body, width, legend) = match &plot.marks {
        Marks::Heat(heat) => blocks(heat, style, [width, height], colour),
        _ => (dots(&figure, style, [width, height]), width, None),
    };
    let mut lines: Vec<String> = Some(printable(&plot.title)).filter(|title| !title.is_empty()).into_iter().collect();
    lines.extend(match &figure.frame {
        Some(frame) => framed(body, frame, style, margin, width),
        None => body,
    });
    lines.extend(legend);
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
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
    let mut lines: Vec<String> = Some(y.name.clone()).filter(|name| !name.is_empty()).into_iter().collect();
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

/// The rows, their width and the legend.
fn blocks(
    heat: &Heat,
    style: Style,
    [width, height]: [usize; 2],
    colour: bool,
) -> (Vec<String>, usize, Option<String>) {
    let palette = Palette::of(heat);
    let [columns, rows] = heat.ticks.each_ref().map(Vec::len);
    let halves = colour && style.pick(true, false) && rows > height;
    let size = [columns.min(width), rows.min(if halves { height * 2 } else { height })];
    let repeat = if !halves && size[0] * 2 <= width { 2 } else { 1 };
    let shades = style.pick(['·', '░', '▒', '▓'], ['.', ':', '+', '%']);
    let swatch = |code: u32| {
        let level = (code as usize).saturating_sub(1);
        let symbol = match code {
            0 => return " ".to_owned(),
            _ if palette.p == Some(code) => style.pick('█', '#'),
            _ if palette.bar.is_some() => shades[level * shades.len() / heat.levels.len()],
            _ => SYMBOLS.get(level).map_or('?', |symbol| char::from(*symbol)),
        };
        if colour { painted(style.pick('█', symbol), palette.colours[code as usize], None) } else { symbol.into() }
    };
    let half = |top: u32, bottom: u32| {
        let [upper, lower] = [top, bottom].map(|code| palette.colours[code as usize]);
        match (top, bottom) {
            (0, 0) => " ".to_owned(),
            (0, _) => painted('▄', lower, None),
            _ => painted('▀', upper, (bottom != 0).then_some(lower)),
        }
    };
    let codes = palette.sample(heat, size);
    let row = |codes: &[u32]| -> String {
        if halves {
            (0..size[0]).map(|x| half(codes[x], codes.get(size[0] + x).copied().unwrap_or(0))).collect()
        } else {
            codes.iter().flat_map(|code| repeat_n(swatch(*code), repeat)).collect()
        }
    };
    let body = codes.chunks(size[0] * if halves { 2 } else { 1 }).map(row).collect();
    let count = heat.levels.len();
    let listed: Vec<usize> = match palette.bar {
        Some(_) => vec![1, count * 3 / 8, count * 5 / 8, count - 1],
        None => (0..count.min(SYMBOLS.len())).collect(),
    };
    let others = listed.into_iter().filter(|level| !Plot::is_p(&heat.levels[*level]));
    let others = others.map(|level| format!("{} {}", swatch(level as u32 + 1), label(&heat.levels[level], style)));
    let solid = style.pick('█', '#');
    let p = palette.p.map(|_| if colour { painted(solid, RED, None) } else { solid.into() } + " P-position");
    (body, size[0] * repeat, Some(p.into_iter().chain(others).collect::<Vec<_>>().join("   ")))
}

fn painted(symbol: char, [red, green, blue]: Colour, behind: Option<Colour>) -> String {
    let behind = behind.map_or(String::new(), |[red, green, blue]| format!(";48;2;{red};{green};{blue}"));
    format!("\x1b[38;2;{red};{green};{blue}{behind}m{symbol}\x1b[0m")
}
