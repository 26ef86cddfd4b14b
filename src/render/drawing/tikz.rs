//! A drawing as a `tikzpicture`, to be read by `\input`.

use super::palette::{Colour, INK};
use super::shapes::{Drawing, Label, Place, Shape};
use crate::base::{Error, Result, words};
use crate::render::latex;

/// TeX is slow with more, and then runs out of memory.
const MOST_COMMANDS: usize = 12_000;
const POINTS_A_PIXEL: f64 = 0.6;
/// A larger drawing shrinks to this many points, the text width of an article.
const USUAL_WIDTH: f64 = 345.0;
/// It shrinks no further than this, or its labels could not be read; unless TeX's lengths would then overflow.
const LEAST_UNIT: f64 = 0.35;
const LONGEST: f64 = 8000.0;

pub fn tikz(Drawing { corner, size, shapes }: &Drawing) -> Result<String> {
    let count = |shape: &Shape| match shape {
        Shape::Dots { dots, .. } => dots.len(),
        Shape::Cells { colours, .. } => colours.len(),
        Shape::Line { through, .. } => through.len().div_ceil(4),
        _ => 1,
    };
    if shapes.iter().map(count).sum::<usize>() > MOST_COMMANDS {
        let most = words::plural(MOST_COMMANDS, "shape");
        return Err(
            Error::too_large(format!("this picture is too large for TeX: the limit is {most}")).hint("save it as .png")
        );
    }
    let unit = (USUAL_WIDTH / size[0]).clamp(LEAST_UNIT, POINTS_A_PIXEL).min(LONGEST / size[0].max(size[1]));
    let pen = Pen { corner: *corner, unit };
    let body: String = shapes.iter().flat_map(|shape| pen.commands(shape)).map(|command| command + ";\n").collect();
    Ok(format!(
        "% Needs \\usepackage{{tikz}}.\n\\begin{{tikzpicture}}[x=1pt, y=-1pt, line cap=round]\n{body}\\end{{tikzpicture}}\n"
    ))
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
        let fill = |colour, path: String| format!("\\fill[fill={}] {path}", tint(colour));
        let circle = |centre, radius| format!("{} circle[radius={}]", self.at(centre), self.length(radius));
        vec![match *shape {
            Shape::Line { ref through, colour, width } => {
                format!("{}] {}", stroke(colour, width), self.through(through))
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
                return dots.iter().map(|&(at, colour)| fill(colour, circle(at, radius))).collect();
            }
            Shape::Circle { centre, radius, fill } => format!("{}] {}", outline(fill), circle(centre, radius)),
            Shape::Rectangle { at, size, rounding, fill } => {
                format!("{}, rounded corners={}] {}", outline(fill), self.length(rounding), self.rectangle(at, size))
            }
            Shape::Triangle { corners, fill: colour } => fill(colour, self.through(&corners) + " -- cycle"),
            Shape::Text(ref label) if label.text.is_empty() => return vec![],
            Shape::Text(ref label) => self.node(label),
            Shape::Cells { at, size, columns, ref colours } => {
                let side = [size[0] / columns as f64, size[1] / (colours.len() / columns) as f64];
                let corner = |index: usize| {
                    [at[0] + (index % columns) as f64 * side[0], at[1] + (index / columns) as f64 * side[1]]
                };
                // Each cell reaches a little under the next, or viewers would show seams.
                let cell =
                    |(index, &colour)| fill(colour, self.rectangle(corner(index), side.map(|length| length + 0.3)));
                return colours.iter().enumerate().map(cell).collect();
            }
        }]
    }

    fn node(&self, Label { at, text, size, anchor, colour, is_upright, has_fixed_pitch }: &Label) -> String {
        format!(
            "\\node[anchor={}, inner sep=0, text={}, scale={:.3}, font=\\fontsize{{10}}{{10}}\\selectfont{}{}] at {} {{{}}}",
            ["mid west", "mid", "mid east"][(anchor * 2.0) as usize],
            tint(*colour),
            size * self.unit / 9.0,
            if *has_fixed_pitch { "\\ttfamily" } else { "" },
            if *is_upright { ", rotate=90" } else { "" },
            self.at(*at),
            latex::prose(text).replace("  ", "~~")
        )
    }
}
