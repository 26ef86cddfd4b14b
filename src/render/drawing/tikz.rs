//! A drawing as a `tikzpicture`, to be read by `\input`.

use super::palette::{Colour, INK};
use super::shapes::{Drawing, Label, Place, Shape};
use crate::base::{Error, Result, words};
use crate::render::latex::{self, limits};

const POINTS_A_PIXEL: f64 = 0.6;
/// A larger drawing shrinks to this many points, the text width of an article.
const USUAL_WIDTH: f64 = 345.0;
/// It shrinks no further than this, or its labels could not be read; unless TeX's lengths would then overflow.
const LEAST_UNIT: f64 = 0.35;
/// Half of TeX's greatest length, so that a label at the rim still fits.
const LONGEST: f64 = limits::LENGTH / 2.0;
/// The time that TikZ takes for a path grows with the square of its length.
const POINTS_A_PATH: usize = 100;

/// TikZ's own syntax is several times slower. A dot is a line of no length with round ends, which takes
/// a sixth of the memory of a circle.
const DOT: &str = r"\def\spot(#1,#2){\pgfpathmoveto{\pgfqpointxy{#1}{#2}}\pgfpathlineto{\pgfqpointxy{#1}{#2}}}";
const CELL: &str = r"\def\cell#1(#2,#3)(#4,#5){\definecolor{cell}{RGB}{#1}\pgfsetfillcolor{cell}%
  \pgfpathrectanglecorners{\pgfqpointxy{#2}{#3}}{\pgfqpointxy{#4}{#5}}\pgfusepath{fill}}";

pub fn tikz(Drawing { corner, size, shapes }: &Drawing) -> Result<String> {
    let refusal = |message: String, hint: &str| Err(Error::too_large(message).hint(hint));
    if shapes.iter().any(|shape| matches!(shape, Shape::Text(label) if limits::width(&label.text) > LONGEST)) {
        return refusal("a title or label is too long for TeX".to_owned(), "shorten it, or save the picture as .svg");
    }
    if let Some(excess) = limits::excess(shapes.iter().map(memory).sum()) {
        return refusal(
            format!("this picture is too large for TeX: {excess}"),
            r"save it as .png, and use \includegraphics",
        );
    }
    let unit = (USUAL_WIDTH / size[0]).clamp(LEAST_UNIT, POINTS_A_PIXEL).min(LONGEST / size[0].max(size[1]));
    let pen = Pen { corner: *corner, unit };
    let body: String = shapes.iter().flat_map(|shape| pen.commands(shape)).collect();
    Ok(format!(
        "% Needs \\usepackage{{tikz}}.\n\\begin{{tikzpicture}}[x=1pt, y=-1pt, line cap=round, line join=round]\n\
         {DOT}\n{CELL}\n{body}\\end{{tikzpicture}}\n"
    ))
}

/// The words that pdfTeX holds for it until the page is finished: those that `\tracingstats` shows, rounded up.
fn memory(shape: &Shape) -> usize {
    const PATH: usize = 190;
    match shape {
        Shape::Line { through, .. } => PATH + 32 * through.len(),
        Shape::Curve { arcs, .. } => PATH + 30 + 70 * arcs.len(),
        Shape::Dots { dots, .. } => batches(dots).map(|batch| PATH + 60 * batch.len()).sum(),
        Shape::Rectangle { rounding: 0.0, .. } | Shape::Triangle { .. } => PATH + 150,
        Shape::Polygon { corners, .. } => PATH + 50 * corners.len(),
        Shape::Circle { .. } | Shape::Rectangle { .. } => PATH + 420,
        Shape::Text(label) => 600 + limits::memory(&spelled(label)),
        Shape::Cells { columns, colours, .. } => PATH + 90 * runs(colours, *columns).count(),
    }
}

/// The dots that share a path.
fn batches(dots: &[(Place, Colour)]) -> impl Iterator<Item = &[(Place, Colour)]> {
    dots.chunk_by(|a, b| a.1 == b.1).flat_map(|alike| alike.chunks(POINTS_A_PATH))
}

/// The stretches of one colour in each row, with the index of their first cell.
fn runs(colours: &[Colour], columns: usize) -> impl Iterator<Item = (usize, &[Colour])> {
    let stretches = colours.chunks(columns).flat_map(|row| row.chunk_by(|a, b| a == b));
    stretches.scan(0, |next, run| Some((std::mem::replace(next, *next + run.len()), run)))
}

fn spelled(label: &Label) -> String {
    let spell = if label.has_fixed_pitch { latex::typewritten } else { latex::prose };
    spell(&label.text).replace("  ", "~~")
}

fn tint([red, green, blue]: Colour) -> String {
    format!("{{rgb,255:red,{red};green,{green};blue,{blue}}}")
}

struct Pen {
    corner: Place,
    /// Points to a pixel.
    unit: f64,
}

impl Pen {
    fn at(&self, [x, y]: Place) -> String {
        format!("({:.2},{:.2})", (x - self.corner[0]) * self.unit, (y - self.corner[1]) * self.unit)
    }

    fn length(&self, pixels: f64) -> String {
        format!("{:.2}pt", pixels * self.unit)
    }

    fn through(&self, places: &[Place]) -> String {
        words::join(places.iter().map(|at| self.at(*at)), "\n  -- ")
    }

    fn rectangle(&self, [x, y]: Place, [width, height]: Place) -> String {
        format!("{} rectangle {}", self.at([x, y]), self.at([x + width, y + height]))
    }

    fn commands(&self, shape: &Shape) -> Vec<String> {
        let stroke = |colour, width| format!("\\draw[draw={}, line width={}", tint(colour), self.length(width));
        let outline = |fill| format!("{}, fill={}", stroke(INK, 1.0), tint(fill));
        let command = match *shape {
            Shape::Line { ref through, colour, width } => {
                let piece = |start: usize| &through[start..through.len().min(start + POINTS_A_PATH + 1)];
                let pieces = (0..through.len().saturating_sub(1)).step_by(POINTS_A_PATH).map(piece);
                return pieces.map(|piece| format!("{}] {};\n", stroke(colour, width), self.through(piece))).collect();
            }
            Shape::Curve { start, ref arcs, colour, width } => {
                let (mut from, mut path) = (start, self.at(start));
                for &[control, to] in arcs {
                    // The same arc as a cubic one.
                    let [a, b] =
                        [from, to].map(|end| self.at([0, 1].map(|axis| (end[axis] + 2.0 * control[axis]) / 3.0)));
                    path += &format!(" .. controls {a} and {b} .. {}", self.at(to));
                    from = to;
                }
                format!("{}] {path}", stroke(colour, width))
            }
            Shape::Dots { ref dots, radius } => {
                let path = |batch: &[(Place, Colour)]| {
                    let spots = words::join(batch.iter().map(|(at, _)| format!("\\spot{}", self.at(*at))), "\n  ");
                    format!("{}] \\pgfextra{{{spots}}};\n", stroke(batch[0].1, 2.0 * radius))
                };
                return batches(dots).map(path).collect();
            }
            Shape::Circle { centre, radius, fill } => {
                format!("{}] {} circle[radius={}]", outline(fill), self.at(centre), self.length(radius))
            }
            Shape::Rectangle { at, size, rounding, fill } => {
                format!("{}, rounded corners={}] {}", outline(fill), self.length(rounding), self.rectangle(at, size))
            }
            Shape::Polygon { ref corners, fill } => format!("{}] {} -- cycle", outline(fill), self.through(corners)),
            Shape::Triangle { corners, fill } => {
                format!("\\fill[fill={}] {} -- cycle", tint(fill), self.through(&corners))
            }
            Shape::Text(ref label) if label.text.is_empty() => return vec![],
            Shape::Text(ref label) => self.node(label),
            Shape::Cells { at, size, columns, ref colours } => {
                let side = [size[0] / columns as f64, size[1] / (colours.len() / columns) as f64];
                let corner = |index: usize| {
                    [at[0] + (index % columns) as f64 * side[0], at[1] + (index / columns) as f64 * side[1]]
                };
                // Each cell reaches a little under the next, or viewers would show seams.
                let cell = |(index, run): (usize, &[Colour])| {
                    let ([x, y], [red, green, blue]) = (corner(index), run[0]);
                    let end = [x + side[0] * run.len() as f64 + 0.3, y + side[1] + 0.3];
                    format!("  \\cell{{{red},{green},{blue}}}{}{}\n", self.at([x, y]), self.at(end))
                };
                let cells: String = runs(colours, columns).map(cell).collect();
                return vec![format!("\\begin{{scope}}\n{cells}\\end{{scope}}\n")];
            }
        };
        vec![command + ";\n"]
    }

    fn node(&self, label @ Label { at, size, anchor, colour, is_upright, has_fixed_pitch, .. }: &Label) -> String {
        format!(
            "\\node[anchor={}, inner sep=0, text={}, scale={:.3}, font=\\fontsize{{10}}{{10}}\\selectfont{}{}] at {} {{{}}}",
            ["mid west", "mid", "mid east"][(anchor * 2.0) as usize],
            tint(*colour),
            size * self.unit / 9.0,
            if *has_fixed_pitch { "\\ttfamily" } else { "" },
            if *is_upright { ", rotate=90" } else { "" },
            self.at(*at),
            spelled(label)
        )
    }
}
