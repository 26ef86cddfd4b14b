//! A picture as shapes, and its three formats. Lengths are in CSS pixels, rightwards and downwards.

pub mod palette;
mod pixels;
// A browser turns SVG into PNG by itself, so its download needs no fonts.
#[cfg(not(target_family = "wasm"))]
mod raster;
mod shapes;
mod svg;
mod tikz;

pub use pixels::SCALE;
#[cfg(not(target_family = "wasm"))]
pub use raster::png;
pub use shapes::{Drawing, Label, Place, Shape, escaped, printable};
pub use svg::svg;
pub use tikz::tikz;
