//! A drawing as PNG.

use ab_glyph::{Font, FontRef, ScaleFont};
use tiny_skia::{Color, FillRule, LineCap, Paint, PathBuilder, Pixmap, Stroke, Transform};

use super::palette::{Colour, INK};
use super::pixels::{encode, failure};
use super::shapes::{Drawing, Label, Place, Shape};
use crate::base::Result;

pub fn png(drawing @ Drawing { corner, size, shapes }: &Drawing) -> Result<Vec<u8>> {
    let scale = drawing.scale();
    let [width, height] = size.map(|length| (length * scale) as u32);
    let pixels = Pixmap::new(width, height).ok_or_else(|| failure("it is too large"))?;
    let mut image = Image { pixels, corner: *corner, scale };
    image.pixels.fill(Color::WHITE);
    shapes.iter().try_for_each(|shape| image.draw(shape))?;
    let colours: Vec<Colour> = image.pixels.pixels().iter().map(|own| [own.red(), own.green(), own.blue()]).collect();
    encode([width as usize, height as usize], colours.as_flattened())
}

fn paint([red, green, blue]: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 255);
    paint
}

fn straight(through: &[Place]) -> PathBuilder {
    let mut path = PathBuilder::new();
    for (index, &[x, y]) in through.iter().enumerate() {
        if index == 0 { path.move_to(x as f32, y as f32) } else { path.line_to(x as f32, y as f32) }
    }
    path
}

fn rounded(at: Place, size: Place, radius: f64) -> PathBuilder {
    let ([left, top], [width, height]) = (at.map(|part| part as f32), size.map(|part| part as f32));
    let (right, bottom, radius, mut path) = (left + width, top + height, radius as f32, PathBuilder::new());
    path.move_to(left + radius, top);
    // Each corner, with the direction of the side that leads to it. The last control points are those of a circle's arc.
    for (x, y, dx, dy) in
        [(right, top, 1.0, 0.0), (right, bottom, 0.0, 1.0), (left, bottom, -1.0, 0.0), (left, top, 0.0, -1.0)]
    {
        let near = radius * 0.448;
        path.line_to(x - dx * radius, y - dy * radius);
        path.cubic_to(x - dx * near, y - dy * near, x - dy * near, y + dx * near, x - dy * radius, y + dx * radius);
    }
    path.close();
    path
}

struct Image {
    pixels: Pixmap,
    corner: Place,
    scale: f64,
}

impl Image {
    fn draw(&mut self, shape: &Shape) -> Result<()> {
        match *shape {
            Shape::Line { ref through, colour, width } => self.path(straight(through), None, Some((colour, width))),
            Shape::Curve { start, ref arcs, colour, width } => {
                let mut path = straight(&[start]);
                for [[x1, y1], [x, y]] in arcs.iter().map(|arc| arc.map(|at| at.map(|part| part as f32))) {
                    path.quad_to(x1, y1, x, y);
                }
                self.path(path, None, Some((colour, width)));
            }
            Shape::Dots { ref dots, radius } => dots.iter().for_each(|(at, colour)| self.dot(*at, radius, *colour)),
            Shape::Circle { centre, radius, fill } => {
                let outline = rounded(centre.map(|part| part - radius), [2.0 * radius; 2], radius);
                self.path(outline, Some(fill), Some((INK, 1.0)));
            }
            Shape::Rectangle { at, size, rounding, fill } => {
                self.path(rounded(at, size, rounding), Some(fill), Some((INK, 1.0)))
            }
            Shape::Polygon { ref corners, fill } => {
                let mut outline = straight(corners);
                outline.close();
                self.path(outline, Some(fill), Some((INK, 1.0)))
            }
            Shape::Triangle { corners, fill } => self.path(straight(&corners), Some(fill), None),
            Shape::Text(ref label) => self.text(label)?,
            Shape::Cells { at, size, columns, ref colours } => self.cells(at, size, columns, colours),
        }
        Ok(())
    }

    fn pixel(&self, [x, y]: Place) -> Place {
        [(x - self.corner[0]) * self.scale, (y - self.corner[1]) * self.scale]
    }

    fn blend(&mut self, x: i64, y: i64, colour: Colour, cover: f32) {
        let (width, height) = (i64::from(self.pixels.width()), i64::from(self.pixels.height()));
        if cover > 0.0 && (0..width).contains(&x) && (0..height).contains(&y) {
            for (old, new) in self.pixels.data_mut()[(y * width + x) as usize * 4..].iter_mut().zip(colour) {
                *old = (f32::from(*old) + (f32::from(new) - f32::from(*old)) * cover.min(1.0)) as u8;
            }
        }
    }

    fn path(&mut self, path: PathBuilder, fill: Option<Colour>, stroke: Option<(Colour, f64)>) {
        let (Some(path), [x, y]) = (path.finish(), self.pixel([0.0; 2])) else { return };
        let transform = Transform::from_scale(self.scale as f32, self.scale as f32).post_translate(x as f32, y as f32);
        if let Some(colour) = fill {
            self.pixels.fill_path(&path, &paint(colour), FillRule::Winding, transform, None);
        }
        if let Some((colour, width)) = stroke {
            let stroke = Stroke { width: width as f32, line_cap: LineCap::Round, ..Stroke::default() };
            self.pixels.stroke_path(&path, &paint(colour), &stroke, transform, None);
        }
    }

    /// Much quicker than filling a path for each of many thousand dots.
    fn dot(&mut self, at: Place, radius: f64, colour: Colour) {
        let ([x, y], reach) = (self.pixel(at), radius * self.scale + 0.5);
        for row in (y - reach) as i64..=(y + reach) as i64 {
            for column in (x - reach) as i64..=(x + reach) as i64 {
                let (dx, dy) = (column as f64 + 0.5 - x, row as f64 + 0.5 - y);
                self.blend(column, row, colour, (reach - (dx * dx + dy * dy).sqrt()) as f32);
            }
        }
    }

    fn cells(&mut self, at: Place, size: Place, columns: usize, colours: &[Colour]) {
        let ([left, top], [width, height]) =
            (self.pixel(at).map(|part| part as usize), size.map(|part| (part * self.scale) as usize));
        for y in 0..height {
            let row = &colours[y * (colours.len() / columns) / height * columns..];
            for x in 0..width {
                self.blend((left + x) as i64, (top + y) as i64, row[x * columns / width], 1.0);
            }
        }
    }

    fn text(&mut self, label: &Label) -> Result<()> {
        let face = if label.has_fixed_pitch { dejavu::sans_mono::regular() } else { dejavu::sans::regular() };
        let (font, em) = (FontRef::try_from_slice(face).map_err(failure)?, (label.size * self.scale) as f32);
        let font = font.as_scaled(em * font.height_unscaled() / font.units_per_em().unwrap_or(1.0));
        let advance = |letter| font.h_advance(font.glyph_id(letter));
        let mut pen = -label.text.chars().map(advance).sum::<f32>() * label.anchor as f32;
        let [x, y] = self.pixel(label.at).map(|part| part as i64);
        for letter in label.text.chars() {
            let glyph = font.glyph_id(letter).with_scale_and_position(font.scale(), (pen, em * 0.35));
            pen += advance(letter);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|along, down, cover| {
                let (along, down) = (corner.x as i64 + i64::from(along), corner.y as i64 + i64::from(down));
                let (dx, dy) = if label.is_upright { (down, -along) } else { (along, down) };
                self.blend(x + dx, y + dy, label.colour, cover);
            });
        }
        Ok(())
    }
}
