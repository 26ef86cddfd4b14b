//! A plot as PNG.

use std::fmt::Display;

use ab_glyph::{Font, FontRef, ScaleFont};
use tiny_skia::{Color, Paint, PathBuilder, Pixmap, Stroke, Transform};

use super::figure::Place;
use super::palette::{Colour, INK};
use super::scene::{SCALE, Scene, Shape};
use crate::base::{Error, Result};
use crate::value::Plot;

pub fn png(plot: &Plot) -> Result<Vec<u8>> {
    let scene = Scene::of(plot);
    let [width, height] = scene.size.map(|length| (length * SCALE) as u32);
    let mut canvas = Canvas(Pixmap::new(width, height).ok_or_else(|| failure("it is too large"))?);
    canvas.0.fill(Color::WHITE);
    let font = FontRef::try_from_slice(dejavu::sans::regular()).map_err(failure)?;
    for shape in &scene.shapes {
        match shape {
            Shape::Line { through, colour, width } => canvas.line(through, *colour, *width),
            Shape::Dots { dots, radius } => dots.iter().for_each(|(at, colour)| canvas.dot(*at, *radius, *colour)),
            Shape::Text { at, text, size, anchor, upright } => canvas.text(&font, *at, text, *size, *anchor, *upright),
            Shape::Cells { at, size, columns, colours } => canvas.cells(*at, *size, *columns, colours),
        }
    }
    let colours: Vec<Colour> = canvas.0.pixels().iter().map(|own| [own.red(), own.green(), own.blue()]).collect();
    encode([width as usize, height as usize], colours.as_flattened())
}

pub fn encode([width, height]: [usize; 2], rgb: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = vec![];
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    let mut writer = encoder.write_header().map_err(failure)?;
    writer.write_image_data(rgb).and_then(|()| writer.finish()).map_err(failure)?;
    Ok(bytes)
}

fn failure(reason: impl Display) -> Error {
    Error::new(format!("cannot draw the picture: {reason}"))
}

struct Canvas(Pixmap);

impl Canvas {
    fn blend(&mut self, x: i64, y: i64, colour: Colour, cover: f32) {
        let (width, height) = (i64::from(self.0.width()), i64::from(self.0.height()));
        if cover > 0.0 && (0..width).contains(&x) && (0..height).contains(&y) {
            for (old, new) in self.0.data_mut()[(y * width + x) as usize * 4..].iter_mut().zip(colour) {
                *old = (f32::from(*old) + (f32::from(new) - f32::from(*old)) * cover.min(1.0)) as u8;
            }
        }
    }

    fn line(&mut self, through: &[Place], [red, green, blue]: Colour, width: f64) {
        let mut path = PathBuilder::new();
        for (index, [x, y]) in through.iter().map(|at| at.map(|part| (part * SCALE) as f32)).enumerate() {
            if index == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
        }
        if let Some(path) = path.finish() {
            let mut paint = Paint::default();
            paint.set_color_rgba8(red, green, blue, 255);
            let stroke = Stroke { width: (width * SCALE) as f32, ..Stroke::default() };
            self.0.stroke_path(&path, &paint, &stroke, Transform::identity(), None);
        }
    }

    /// Much quicker than filling a path for each of many thousand dots.
    fn dot(&mut self, at: Place, radius: f64, colour: Colour) {
        let ([x, y], reach) = (at.map(|part| part * SCALE), radius * SCALE + 0.5);
        for row in (y - reach) as i64..=(y + reach) as i64 {
            for column in (x - reach) as i64..=(x + reach) as i64 {
                let (dx, dy) = (column as f64 + 0.5 - x, row as f64 + 0.5 - y);
                self.blend(column, row, colour, (reach - (dx * dx + dy * dy).sqrt()) as f32);
            }
        }
    }

    fn cells(&mut self, at: Place, size: Place, columns: usize, colours: &[Colour]) {
        let [[left, top], [width, height]] = [at, size].map(|pair| pair.map(|part| (part * SCALE) as usize));
        for y in 0..height {
            let row = &colours[y * (colours.len() / columns) / height * columns..];
            for x in 0..width {
                self.blend((left + x) as i64, (top + y) as i64, row[x * columns / width], 1.0);
            }
        }
    }

    fn text(&mut self, font: &FontRef, at: Place, text: &str, size: f64, anchor: f64, upright: bool) {
        let em = (size * SCALE) as f32;
        let font = font.as_scaled(em * font.height_unscaled() / font.units_per_em().unwrap_or(1.0));
        let advance = |letter| font.h_advance(font.glyph_id(letter));
        let mut pen = -text.chars().map(advance).sum::<f32>() * anchor as f32;
        let [x, y] = at.map(|part| (part * SCALE) as i64);
        for letter in text.chars() {
            let glyph = font.glyph_id(letter).with_scale_and_position(font.scale(), (pen, em * 0.35));
            pen += advance(letter);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|along, down, cover| {
                let (along, down) = (corner.x as i64 + i64::from(along), corner.y as i64 + i64::from(down));
                let (dx, dy) = if upright { (down, -along) } else { (along, down) };
                self.blend(x + dx, y + dy, INK, cover);
            });
        }
    }
}
