//! The colours of pictures.

pub use crate::value::picture::Colour;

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

/// The plain word for a colour, and the symbol that stands for it in a terminal without colours.
pub fn described([red, green, blue]: Colour) -> (&'static str, char) {
    let (high, low) = (red.max(green).max(blue), red.min(green).min(blue));
    if high - low < 40 || high < 64 {
        return if high < 90 {
            ("black", '#')
        } else if high < 215 {
            ("grey", ':')
        } else {
            ("white", '.')
        };
    }
    let [red, green, blue] = [red, green, blue].map(f64::from);
    let hue = (3f64.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees().rem_euclid(360.0);
    match hue as u32 {
        14..42 if high < 215 => ("brown", 'o'),
        14..42 => ("orange", 'O'),
        42..70 => ("yellow", 'Y'),
        70..170 => ("green", 'G'),
        170..260 => ("blue", 'B'),
        260..330 => ("purple", 'P'),
        _ => ("red", 'R'),
    }
}

pub fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
