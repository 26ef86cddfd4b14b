//! A plot laid out on paper.

use std::array::from_fn;

use super::entry;
use super::figure::{Figure, Key};
use super::heat::Map;
use super::ruler::Ruler;
use crate::render::drawing::palette::{Colour, GREY, INK, PAPER, RED, contrasting, gradient};
use crate::render::drawing::{Drawing, Label, Place, SCALE, Shape};
use crate::value::{Plot, Style};

const MOST_SIZE: Place = [700.0, 560.0];
const FONT: f64 = 14.0;
/// About the width of a digit.
const LETTER: f64 = 9.0;
const LEGEND_LINE: f64 = 22.0;
const LEGEND_LINES: usize = 25;
/// In a heat map, P-positions whose cells are smaller than this get a dot.
const LEAST_VISIBLE: f64 = 3.0;
const LEAST_LETTERED: f64 = 11.0;

struct Scene {
    size: Place,
    shapes: Vec<Shape>,
}

/// The rectangle that holds the figure.
#[derive(Clone, Copy)]
struct Area {
    left: f64,
    top: f64,
    width: f64,
    height: f64,
}

impl Area {
    fn place(self, [x, y]: Place) -> Place {
        [self.left + x * self.width, self.top + (1.0 - y) * self.height]
    }
}

pub fn drawing(plot: &Plot) -> Drawing {
    let Figure { frame, aspect, lines, dots, labels, legend } = Figure::of(plot, Style::Unicode);
    // Without a frame, the labels of the axes are inside the area.
    let (left, below, zoom) = match &frame {
        Some([_, y]) => (50.0 + y.widest_tick() as f64 * LETTER, 60.0, 1.0),
        None => (30.0, 20.0, 1.15),
    };
    let width = (MOST_SIZE[0].min(MOST_SIZE[1] / aspect) * zoom).round();
    let top = if plot.title.is_empty() { 20.0 } else { 50.0 };
    let area = Area { left, top, width, height: (width * aspect).round() };

    let mut scene = Scene { size: [left + width + 40.0, top + area.height + below], shapes: vec![] };
    if let Some(heat) = plot.heat() {
        let side = (area.width / heat.size()[0] as f64).min(area.height / heat.size()[1] as f64);
        let map = Map::of(heat, side >= LEAST_LETTERED);
        scene.heat_map(&map, area);
        scene.letters(&map, area, side);
        scene.levels(&map, area);
    }
    for (line, colour) in lines {
        let through = line.into_iter().map(|at| area.place(at)).collect();
        let width = if colour == GREY {
            1.0
        } else if legend.is_empty() {
            2.5
        } else {
            1.8
        };
        scene.shapes.push(Shape::Line { through, colour, width });
    }
    let radius = (0.15 * (area.width * area.height / dots.len() as f64).sqrt()).clamp(0.6, 3.5);
    // In a flat picture the earlier layers have larger dots, so that they show under the later ones.
    let layers = Vec::from_iter(dots.chunk_by(|a, b| frame.is_none() || a.1 == b.1));
    for (index, layer) in layers.iter().enumerate() {
        let growth = if layers.len() > 1 { 1.35 - 0.65 * index as f64 / (layers.len() - 1) as f64 } else { 1.0 };
        let dots = layer.iter().map(|&(at, colour)| (area.place(at), colour)).collect();
        scene.shapes.push(Shape::Dots { dots, radius: radius * growth });
    }
    for (at, text) in &labels {
        scene.text(area.place(*at), &typeset(text), 0.5);
    }
    if let Some(frame) = &frame {
        scene.frame(frame, area);
    }
    scene.legend(&legend, [area.left, area.top + area.height + below]);
    scene.title(&plot.title, area);
    Drawing { corner: [0.0; 2], size: scene.size, shapes: scene.shapes }
}

impl Scene {
    /// It is centred over the area where it fits there, and else over the whole picture.
    fn title(&mut self, title: &str, area: Area) {
        let ems = title.chars().count() as f64 * 0.6;
        let size = ((self.size[0] - 20.0) / ems).clamp(6.0, 17.0);
        let middle = if ems * size <= area.width + 60.0 { area.left + area.width / 2.0 } else { self.size[0] / 2.0 };
        self.shapes.push(Shape::Text(Label::centred([middle, 26.0], title, size)));
    }

    fn text(&mut self, at: Place, text: &str, anchor: f64) {
        self.shapes.push(Shape::Text(Label { anchor, ..Label::centred(at, text, FONT) }));
    }

    fn line(&mut self, through: &[Place]) {
        self.shapes.push(Shape::Line { through: through.to_vec(), colour: INK, width: 1.0 });
    }

    fn frame(&mut self, [x, y]: &[Ruler; 2], area: Area) {
        let Area { left, top, width, height } = area;
        let (right, bottom) = (left + width, top + height);
        self.line(&[[left, top], [right, top], [right, bottom], [left, bottom], [left, top]]);
        let every = (((x.widest_tick() + 1) * x.ticks.len()) as f64 * LETTER / width) as usize + 1;
        for (tick, text) in x.ticks.iter().step_by(every) {
            let at = left + x.share(*tick) * width;
            self.line(&[[at, bottom], [at, bottom + 5.0]]);
            self.text([at, bottom + 17.0], &typeset(text), 0.5);
        }
        for (tick, text) in y.ticks.iter().filter(|(_, text)| !text.is_empty()) {
            let at = bottom - y.share(*tick) * height;
            self.line(&[[left - 5.0, at], [left, at]]);
            self.text([left - 9.0, at], &typeset(text), 1.0);
        }
        self.text([left + width / 2.0, bottom + 42.0], &typeset(&x.name), 0.5);
        let (at, is_upright) = ([20.0, top + height / 2.0], y.name.chars().count() > 2);
        self.shapes.push(Shape::Text(Label { is_upright, ..Label::centred(at, &typeset(&y.name), FONT) }));
    }

    fn heat_map(&mut self, map: &Map, area: Area) {
        let (cells, size) = (map.heat.size(), [area.width, area.height]);
        let blocks = |least: f64| -> [usize; 2] { from_fn(|axis| cells[axis].min((size[axis] / least) as usize)) };
        let pixels = blocks(1.0 / SCALE);
        let colours = map.blend(pixels);
        self.shapes.push(Shape::Cells { at: [area.left, area.top], size, columns: pixels[0], colours });
        let spots = blocks(LEAST_VISIBLE);
        if spots == cells {
            return;
        }
        // Where P-positions are common they show as a tint, and dots would hide all else.
        let places = map.p_places(spots);
        if places.len() * 20 <= spots[0] * spots[1] {
            for (colour, radius) in [(PAPER, 2.5), (RED, 1.8)] {
                let dots = places.iter().map(|at| (area.place(*at), colour)).collect();
                self.shapes.push(Shape::Dots { dots, radius });
            }
        }
    }

    fn letter(&mut self, at: Place, letter: char, size: f64, behind: Colour) {
        self.shapes
            .push(Shape::Text(Label { colour: contrasting(behind), ..Label::centred(at, &letter.to_string(), size) }));
    }

    fn letters(&mut self, map: &Map, area: Area, side: f64) {
        let [columns, rows] = map.heat.size();
        for (column, row) in (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row))) {
            let code = map.heat.code(column, row);
            if let Some(letter) = map.letter(code) {
                let at = area.place([(column as f64 + 0.5) / columns as f64, (row as f64 + 0.5) / rows as f64]);
                self.letter(at, letter, (side * 0.75).min(FONT), map.colours[code as usize]);
            }
        }
    }

    /// The legend of a heat map, to its right.
    fn levels(&mut self, map: &Map, area: Area) {
        let mut left = area.left + area.width + 20.0;
        let mut entries = Vec::from_iter(map.p.map(|_| (RED, None, "P-position".to_owned())));
        entries.extend(map.listed.iter().map(|&level| {
            let text = typeset(&entry(&map.heat.levels[level], Style::Unicode));
            (map.colours[level + 1], map.letter(level as u32 + 1), text)
        }));
        entries.extend(map.others().map(|text| (GREY, None, text)));
        if let Some(bar) = &map.bar {
            self.colour_bar(
                bar,
                Area { left, top: area.top + 32.0, width: 16.0, height: area.height.max(200.0) - 32.0 },
            );
            self.size[0] = left + 34.0 + bar.widest_tick() as f64 * LETTER;
        }
        for column in entries.chunks(LEGEND_LINES) {
            for (index, (colour, letter, text)) in column.iter().enumerate() {
                let y = area.top + index as f64 * LEGEND_LINE;
                self.shapes.push(Shape::Cells { at: [left, y], size: [16.0; 2], columns: 1, colours: vec![*colour] });
                letter.iter().for_each(|&letter| self.letter([left + 8.0, y + 8.0], letter, 12.0, *colour));
                self.text([left + 24.0, y + 8.0], text, 0.0);
                self.size[1] = self.size[1].max(y + 30.0);
            }
            left += 34.0 + column.iter().map(|(.., text)| text.chars().count()).max().unwrap_or(0) as f64 * LETTER;
            self.size[0] = self.size[0].max(left);
        }
    }

    /// The legend of the layers, below the picture.
    fn legend(&mut self, keys: &[Key], [left, top]: Place) {
        for (index, Key { colour, is_line, label }) in keys.iter().enumerate() {
            let (y, colour) = (top + (index as f64 + 0.5) * LEGEND_LINE, *colour);
            self.shapes.push(match is_line {
                true => Shape::Line { through: vec![[left, y], [left + 24.0, y]], colour, width: 2.5 },
                false => Shape::Dots { dots: vec![([left + 12.0, y], colour)], radius: 4.0 },
            });
            self.text([left + 34.0, y], label, 0.0);
            let right = left + 44.0 + label.chars().count() as f64 * LETTER;
            self.size = [self.size[0].max(right), self.size[1].max(y + LEGEND_LINE)];
        }
    }

    fn colour_bar(&mut self, bar: &Ruler, area: Area) {
        let colours = (0..256).rev().map(|step| gradient(f64::from(step) / 255.0)).collect();
        self.shapes.push(Shape::Cells {
            at: [area.left, area.top],
            size: [area.width, area.height],
            columns: 1,
            colours,
        });
        for (tick, text) in &bar.ticks {
            let [x, y] = area.place([1.0, bar.share(*tick)]);
            self.line(&[[x, y], [x + 4.0, y]]);
            self.text([x + 8.0, y], &typeset(text), 0.0);
        }
        self.size[1] = self.size[1].max(area.top + area.height + 20.0);
    }
}

/// A label with true minus signs.
fn typeset(text: &str) -> String {
    text.replace('-', "−")
}
