//! Plots. A `Figure` is the flat picture in the plot's own units, which `scene` lays out on paper.

mod figure;
mod heat;
mod html;
mod pieces;
mod projection;
mod ruler;
mod scene;
mod solid;
mod terminal;
#[cfg(test)]
mod tests;

pub use html::html;
pub use pieces::in_letters;
pub use scene::drawing;
pub use terminal::terminal;

use super::drawing::printable;
use crate::value::{Style, Value};

/// A value, short enough for a tick.
fn label(value: &Value, style: Style) -> String {
    if matches!(value, Value::None) { String::new() } else { printable(&value.spelled(style, 24).0) }
}

/// A value, short enough for a legend.
fn entry(value: &Value, style: Style) -> String {
    printable(&value.spelled(style, 64).0)
}
