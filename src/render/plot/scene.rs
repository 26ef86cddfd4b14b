//! A plot laid out on paper, as shapes. Lengths are in CSS pixels, rightwards and downwards.

use super::figure::{Figure, Place};
use super::palette::{Colour, GREY, INK, Palette, RED, gradient};
use super::ruler::Ruler;
use super::{label, printable};
use crate::value::{Heat, Marks, Plot, Style};

const SIDE: f64 = 560.0;
const FONT: f64 = 14.0;
/// About the width of a digit.
const LETTER: f64 = 9.0;
const MOST_LISTED: usize = 24;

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

impl Scene {
    /// A heat map is shrunk to at most `most` cells each way.
    pub fn of(plot: &Plot, most: usize) -> Scene {
        let Figure { frame, lines, dots, labels } = Figure::of(plot, Style::Unicode);
        let [width, height] = match &plot.marks {
            Marks::Heat(heat) => {
                let ratio = heat.ticks[1].len() as f64 / heat.ticks[0].len() as f64;
                [
                    SIDE / ratio.clamp(1.0, 2.0),
                    if heat.ticks[1].len() == 1 { 60.0 } else { SIDE * ratio.clamp(0.5, 1.0) },
                ]
            }
            _ if frame.is_none() => [SIDE + 100.0; 2],
            _ if plot.names[1] == "value" => [SIDE * 1.25, SIDE * 0.75],
            _ => [SIDE; 2],
        }
        .map(f64::round);
        let left = frame.as_ref().map_or(30.0, |[_, y]| 50.0 + y.widest_tick() as f64 * LETTER);
        let top = if plot.title.is_empty() { 20.0 } else { 50.0 };
        let place = |[x, y]: Place| [left + x * width, top + (1.0 - y) * height];
        let below = if frame.is_some() { 60.0 } else { 30.0 };
        let mut scene = Scene { size: [left + width + 40.0, top + height + below], shapes: vec![] };
        if let Marks::Heat(heat) = &plot.marks {
            let palette = Palette::of(heat);
            let cells = heat.ticks.each_ref().map(|ticks| ticks.len().min(most));
            let colours = palette.sample(heat, cells).iter().map(|code| palette.colours[*code as usize]).collect();
            scene.shapes.push(Shape::Cells { at: [left, top], size: [width, height], columns: cells[0], colours });
            scene.legend(heat, &palette, [left + width + 20.0, top], height);
        }
        for (line, colour) in lines {
            let width = if colour == GREY { 1.0 } else { 2.5 };
            scene.shapes.push(Shape::Line { through: line.into_iter().map(place).collect(), colour, width });
        }
        let radius = (90.0 / (dots.len() as f64).sqrt()).clamp(0.6, 3.5);
        scene.shapes.push(Shape::Dots { dots: dots.into_iter().map(|(at, ink)| (place(at), ink)).collect(), radius });
        labels.iter().for_each(|(at, text)| scene.text(place(*at), text, 0.5));
        if let Some(frame) = &frame {
            scene.frame(frame, [left, top], [width, height]);
        }
        let size = (width * 1.7 / plot.title.chars().count() as f64).clamp(6.0, 17.0);
        let at = [left + width / 2.0, 26.0];
        scene.shapes.push(Shape::Text { at, text: printable(&plot.title), size, anchor: 0.5, upright: false });
        scene
    }

    fn text(&mut self, at: Place, text: &str, anchor: f64) {
        self.shapes.push(Shape::Text { at, text: printable(text), size: FONT, anchor, upright: false });
    }

    fn line(&mut self, through: &[Place]) {
        self.shapes.push(Shape::Line { through: through.to_vec(), colour: INK, width: 1.0 });
    }

    fn frame(&mut self, [x, y]: &[Ruler; 2], [left, top]: Place, [width, height]: Place) {
        let (right, bottom) = (left + width, top + height);
        self.line(&[[left, top], [right, top], [right, bottom], [left, bottom], [left, top]]);
        let every = (((x.widest_tick() + 1) * x.ticks.len()) as f64 * LETTER / width) as usize + 1;
        for (tick, text) in x.ticks.iter().step_by(every) {
            let at = left + x.share(*tick) * width;
            self.line(&[[at, bottom], [at, bottom + 5.0]]);
            self.text([at, bottom + 17.0], text, 0.5);
        }
        for (tick, text) in y.ticks.iter().filter(|(_, text)| !text.is_empty()) {
            let at = bottom - y.share(*tick) * height;
            self.line(&[[left - 5.0, at], [left, at]]);
            self.text([left - 9.0, at], text, 1.0);
        }
        self.text([left + width / 2.0, bottom + 42.0], &x.name, 0.5);
        let (at, upright) = ([20.0, top + height / 2.0], y.name.chars().count() > 2);
        self.shapes.push(Shape::Text { at, text: printable(&y.name), size: FONT, anchor: 0.5, upright });
    }

    fn legend(&mut self, heat: &Heat, palette: &Palette, [left, top]: Place, height: f64) {
        let mut entries: Vec<(Colour, String)> =
            palette.p.map(|_| (RED, "P-position".to_owned())).into_iter().collect();
        let mut widest = 0;
        if let Some(bar) = &palette.bar {
            let (top, height) = (top + 32.0, height - 32.0);
            let colours = (0..256).rev().map(|step| gradient(f64::from(step) / 255.0)).collect();
            self.shapes.push(Shape::Cells { at: [left, top], size: [16.0, height], columns: 1, colours });
            for (tick, text) in &bar.ticks {
                let at = top + (1.0 - bar.share(*tick)) * height;
                self.line(&[[left + 16.0, at], [left + 20.0, at]]);
                self.text([left + 24.0, at], text, 0.0);
            }
            widest = bar.widest_tick();
        } else {
            let others = heat.levels.iter().zip(&palette.colours[1..]).filter(|(level, _)| !Plot::is_p(level));
            entries.extend(others.take(MOST_LISTED).map(|(level, colour)| (*colour, label(level, Style::Unicode))));
            if heat.levels.len() > entries.len() {
                entries.push((palette.colours[0], format!("and {} more", heat.levels.len() - entries.len())));
            }
        }
        for (index, (colour, text)) in entries.iter().enumerate() {
            let y = top + index as f64 * 22.0;
            self.shapes.push(Shape::Cells { at: [left, y], size: [16.0; 2], columns: 1, colours: vec![*colour] });
            self.text([left + 24.0, y + 8.0], text, 0.0);
            widest = widest.max(text.chars().count());
            self.size[1] = self.size[1].max(y + 30.0);
        }
        self.size[0] = left + 34.0 + widest as f64 * LETTER;
    }
}
