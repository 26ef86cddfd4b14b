//! An axis with its ticks.

use super::label;
use crate::value::{Style, Value};

/// The most steps between the ticks of an axis of full length.
const STEPS: f64 = 8.0;

pub struct Ruler {
    pub name: String,
    /// The left or lower end, which is the larger one on a reversed axis.
    pub from: f64,
    pub to: f64,
    pub ticks: Vec<(f64, String)>,
    /// Whether it measures only integers, and so has no ticks between them.
    is_whole: bool,
}

impl Ruler {
    /// Spans the values, with a margin.
    pub fn over(name: &str, values: impl Iterator<Item = f64>) -> Ruler {
        let (mut low, mut high, mut is_whole) = (f64::MAX, f64::MIN, true);
        for x in values {
            (low, high) = (low.min(x), high.max(x));
            is_whole &= x.fract() == 0.0;
        }
        let margin = if high > low { (high - low) * 0.03 } else { 1.0 };
        // A margin must survive rounding beside a huge value.
        let margin = margin.max(high.abs() * 1e-12);
        let mut ruler = Ruler { name: name.to_owned(), from: low - margin, to: high + margin, ticks: vec![], is_whole };
        ruler.tick(1.0);
        ruler
    }

    /// Chooses the ticks for an axis that is drawn at this share of the full length.
    pub fn tick(&mut self, length: f64) {
        let step = round_step(self.span() / (STEPS * length).max(2.5)).max(f64::from(self.is_whole));
        let first = (self.from / step).ceil();
        let places = (0..=STEPS as u32).map(|index| (first + f64::from(index)) * step);
        self.ticks = places.filter(|x| *x <= self.to).map(|x| (x, spell(x, step))).collect();
    }

    /// Cell `i` lies from `i` to `i + 1`.
    pub fn of_cells(name: &str, values: &[Value], style: Style) -> Ruler {
        let step = round_step(values.len() as f64 / STEPS).max(1.0) as usize;
        // Start at a round value if one is near.
        let is_round = |value: &Value| matches!(value, Value::Int(n) if n % step as i64 == 0);
        let first = values.iter().take(step).position(is_round).unwrap_or(0);
        let ticks = values.iter().enumerate().skip(first).step_by(step);
        let ticks = ticks.map(|(index, value)| (index as f64 + 0.5, label(value, style))).collect();
        Ruler { name: name.to_owned(), from: 0.0, to: values.len() as f64, ticks, is_whole: true }
    }

    /// How far along the axis a value is, from 0 to 1.
    pub fn share(&self, x: f64) -> f64 {
        (x - self.from) / self.span()
    }

    pub fn span(&self) -> f64 {
        self.to - self.from
    }

    pub fn widest_tick(&self) -> usize {
        self.ticks.iter().map(|(_, text)| text.chars().count()).max().unwrap_or(0)
    }
}

/// With just the digits that tell neighbouring ticks apart.
fn spell(x: f64, step: f64) -> String {
    let last_digit = step.log10().floor();
    if x == 0.0 || (1e-6..1e9).contains(&step) {
        format!("{x:.*}", (-last_digit).max(0.0) as usize)
    } else {
        format!("{x:.*e}", (x.abs().log10().floor() - last_digit).max(0.0) as usize)
    }
}

/// One, two or five times a power of ten.
fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= least).unwrap_or(10.0) * power
}
