//! Plots. A `Figure` is the flat picture in the plot's own units; a `Scene` lays it out on paper for SVG and PNG.

mod figure;
mod heat;
mod html;
mod palette;
mod projection;
mod raster;
mod ruler;
mod scene;
mod solid;
mod svg;
mod terminal;
#[cfg(test)]
mod tests;

pub use html::html;
pub use raster::png;
pub use svg::svg;
pub use terminal::terminal;

use crate::value::{Style, Value};

/// Control characters would drive a terminal, and XML has no way to write them.
fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ")
}

/// The text as XML.
pub(super) fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// A value, short enough for a tick or a legend.
fn label(value: &Value, style: Style) -> String {
    if matches!(value, Value::None) { String::new() } else { printable(&value.spelled(style, 24).0) }
}
