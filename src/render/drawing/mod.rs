//! A picture as shapes, and its three formats. Lengths are in CSS pixels, rightwards and downwards.

pub mod palette;
mod raster;
mod shapes;
mod svg;
mod tikz;

pub use raster::{SCALE, png};
pub use shapes::{Drawing, Label, Place, Shape, escaped, printable};
pub use svg::svg;
pub use tikz::tikz;
