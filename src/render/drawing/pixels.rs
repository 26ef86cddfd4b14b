//! Images as pixels: how many a drawing gets, and their encoding as PNG.

use std::fmt::Display;

use super::shapes::Drawing;
use crate::base::{Error, Result};

/// Pixels of an image to a unit of the drawing: about 300 to the inch in a paper.
pub const SCALE: f64 = 3.0;
/// A large drawing gets a smaller scale.
const MOST_PIXELS: f64 = 2.5e7;

impl Drawing {
    pub fn scale(&self) -> f64 {
        SCALE.min((MOST_PIXELS / (self.size[0] * self.size[1])).sqrt())
    }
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

pub fn failure(reason: impl Display) -> Error {
    Error::new(format!("cannot draw the picture: {reason}"))
}
