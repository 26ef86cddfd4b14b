//! The colours of pictures.

pub type Colour = [u8; 3];

pub const INK: Colour = [34, 34, 34];
pub const PAPER: Colour = [255; 3];
pub const GREY: Colour = [200; 3];
pub const BLUE: Colour = [31, 90, 166];
pub const RED: Colour = [214, 39, 40];
pub const GREEN: Colour = [34, 150, 75];
pub const GOLD: Colour = [255, 227, 154];
pub const SLATE: Colour = [138; 3];

/// For the layers of a plot.
pub const SERIES: [Colour; 8] =
    [BLUE, [230, 120, 20], GREEN, [150, 70, 180], RED, [23, 170, 190], [120, 80, 40], [220, 100, 170]];

/// None is like the red of the P-positions.
pub const CATEGORIES: [Colour; 10] = [
    [166, 206, 227],
    [31, 90, 166],
    [240, 200, 70],
    [51, 160, 44],
    [106, 61, 154],
    [178, 223, 138],
    [202, 178, 214],
    [110, 110, 110],
    [23, 190, 207],
    [90, 60, 30],
];

pub fn gradient(share: f64) -> Colour {
    colorous::VIRIDIS.eval_continuous(share).as_array()
}

/// Stops short of the yellow, which is faint on white.
pub fn depth(share: f64) -> Colour {
    gradient(share * 0.8)
}

/// The colour of text on it.
pub fn contrasting([red, green, blue]: Colour) -> Colour {
    if 3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue) > 1350 { INK } else { PAPER }
}

pub fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
