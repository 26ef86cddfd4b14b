//! An axis with its ticks.

use super::label;
use crate::value::{Style, Value};

#[derive(Clone)]
pub struct Ruler {
    pub name: String,
    /// The left or lower end, which is the larger one on a reversed axis.
    pub from: f64,
    pub to: f64,
    pub ticks: Vec<(f64, String)>,
}

impl Ruler {
    /// Spans the values, with a margin.
    pub fn over(name: &str, values: impl Iterator<Item = f64>) -> Ruler {
        let (low, high, whole) = values.fold((f64::MAX, f64::MIN, true), |(low, high, whole), x| {
            (low.min(x), high.max(x), whole && x.fract() == 0.0)
        });
        let margin = if high > low { (high - low) * 0.03 } else { 1.0 }.max(high.abs() * 1e-12);
        let (from, to) = (low - margin, high + margin);
        let step = round_step(to - from).max(f64::from(whole));
        let decimals = (-step.log10().floor()).max(0.0) as usize;
        let spell = |x: f64| {
            if x != 0.0 && !(1e-6..1e9).contains(&step) {
                format!("{x:.*e}", (x.abs().log10().floor() - step.log10().floor()).max(0.0) as usize)
            } else {
                format!("{x:.decimals$}")
            }
        };
        let places = (0..12).map(|index| ((from / step).ceil() + f64::from(index)) * step).filter(|x| *x <= to);
        Ruler { name: name.to_owned(), from, to, ticks: places.map(|x| (x, spell(x))).collect() }
    }

    /// Cell `i` lies from `i` to `i + 1`.
    pub fn of_cells(name: &str, values: &[Value], style: Style) -> Ruler {
        let step = round_step(values.len() as f64).max(1.0) as usize;
        // Start at a round value if one is near.
        let is_round = |value: &Value| matches!(value, Value::Int(n) if n % step as i64 == 0);
        let first = values.iter().take(step).position(is_round).unwrap_or(0);
        let ticks = values.iter().enumerate().skip(first).step_by(step);
        let ticks = ticks.map(|(index, value)| (index as f64 + 0.5, label(value, style))).collect();
        Ruler { name: name.to_owned(), from: 0.0, to: values.len() as f64, ticks }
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

/// One, two or five times a power of ten, for at most eight steps.
fn round_step(span: f64) -> f64 {
    let least = span / 8.0;
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= least).unwrap_or(10.0) * power
}
