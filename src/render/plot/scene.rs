//! A plot laid out on paper, as shapes. Lengths are in CSS pixels, rightwards and downwards.

use std::array::from_fn;

use super::figure::{Figure, Place};
use super::heat::Map;
use super::palette::{Colour, GREY, INK, PAPER, RED, gradient};
use super::ruler::Ruler;
use super::{label, printable};
use crate::value::{Marks, Plot, Style};

/// Pixels of an image to a unit of the scene: about 300 to the inch in a paper.
pub const SCALE: f64 = 3.0;
const MOST_SIZE: Place = [700.0, 560.0];
const FONT: f64 = 14.0;
/// About the width of a digit.
const LETTER: f64 = 9.0;
const MOST_LISTED: usize = 24;
/// In a heat map, P-positions whose cells are smaller than this get a dot.
const LEAST_VISIBLE: f64 = 3.0;

pub enum Shape {
    Line {
        through: Vec<Place>,
        colour: Colour,
        width: f64,
    },
    Dots {
        dots: Vec<(Place, Colour)>,
        radius: f64,
    },
    /// `anchor` is the share of the text that comes before `at`. Upright text reads upwards.
    Text {
        at: Place,
        text: String,
        size: f64,
        anchor: f64,
        upright: bool,
    },
    /// Row by row from the top.
    Cells {
        at: Place,
        size: Place,
        columns: usize,
        colours: Vec<Colour>,
    },
}

pub struct Scene {
    pub size: Place,
    pub shapes: Vec<Shape>,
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

impl Scene {
    pub fn of(plot: &Plot) -> Scene {
        let Figure { frame, aspect, lines, dots, labels } = Figure::of(plot, Style::Unicode);
        // Without a frame, the labels of the axes are inside the area.
        let (left, below, zoom) = match &frame {
            Some([_, y]) => (50.0 + y.widest_tick() as f64 * LETTER, 60.0, 1.0),
            None => (30.0, 20.0, 1.15),
        };
        let width = (MOST_SIZE[0].min(MOST_SIZE[1] / aspect) * zoom).round();
        let top = if plot.title.is_empty() { 20.0 } else { 50.0 };
        let area = Area { left, top, width, height: (width * aspect).round() };

        let mut scene = Scene { size: [left + width + 40.0, top + area.height + below], shapes: vec![] };
        if let Marks::Heat(heat) = &plot.marks {
            let map = Map::of(heat);
            scene.heat_map(&map, area);
            scene.legend(&map, area);
        }
        for (line, colour) in lines {
            let through = line.into_iter().map(|at| area.place(at)).collect();
            scene.shapes.push(Shape::Line { through, colour, width: if colour == GREY { 1.0 } else { 2.5 } });
        }
        let radius = (0.15 * (area.width * area.height / dots.len() as f64).sqrt()).clamp(0.6, 3.5);
        let dots = dots.into_iter().map(|(at, colour)| (area.place(at), colour)).collect();
        scene.shapes.push(Shape::Dots { dots, radius });
        for (at, text) in &labels {
            scene.text(area.place(*at), &typeset(text), 0.5);
        }
        if let Some(frame) = &frame {
            scene.frame(frame, area);
        }
        scene.title(&plot.title, area);
        scene
    }

    /// It is centred over the area where it fits there, and else over the whole picture.
    fn title(&mut self, title: &str, area: Area) {
        let ems = title.chars().count() as f64 * 0.6;
        let size = ((self.size[0] - 20.0) / ems).clamp(6.0, 17.0);
        let middle = if ems * size <= area.width + 60.0 { area.left + area.width / 2.0 } else { self.size[0] / 2.0 };
        self.shapes.push(Shape::Text { at: [middle, 26.0], text: printable(title), size, anchor: 0.5, upright: false });
    }

    fn text(&mut self, at: Place, text: &str, anchor: f64) {
        self.shapes.push(Shape::Text { at, text: printable(text), size: FONT, anchor, upright: false });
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
        let (at, upright) = ([20.0, top + height / 2.0], y.name.chars().count() > 2);
        self.shapes.push(Shape::Text { at, text: typeset(&y.name), size: FONT, anchor: 0.5, upright });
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

    fn legend(&mut self, map: &Map, area: Area) {
        let left = area.left + area.width + 20.0;
        let mut entries = vec![];
        if map.p.is_some() {
            entries.push((RED, "P-position".to_owned()));
        }
        let mut widest = 0;
        if let Some(bar) = &map.bar {
            self.colour_bar(
                bar,
                Area { left, top: area.top + 32.0, width: 16.0, height: area.height.max(200.0) - 32.0 },
            );
            widest = bar.widest_tick();
        } else {
            let levels = &map.heat.levels;
            let others = levels.iter().zip(&map.colours[1..]).filter(|(level, _)| !Plot::is_p(level));
            entries.extend(
                others.take(MOST_LISTED).map(|(level, colour)| (*colour, typeset(&label(level, Style::Unicode)))),
            );
            if levels.len() > entries.len() {
                entries.push((PAPER, format!("and {} more", levels.len() - entries.len())));
            }
        }
        for (index, (colour, text)) in entries.iter().enumerate() {
            let y = area.top + index as f64 * 22.0;
            self.shapes.push(Shape::Cells { at: [left, y], size: [16.0; 2], columns: 1, colours: vec![*colour] });
            self.text([left + 24.0, y + 8.0], text, 0.0);
            widest = widest.max(text.chars().count());
            self.size[1] = self.size[1].max(y + 30.0);
        }
        self.size[0] = left + 34.0 + widest as f64 * LETTER;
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
    printable(text).replace('-', "−")
}
