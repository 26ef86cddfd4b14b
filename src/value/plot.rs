//! What a plot shows, apart from how it is drawn.

use super::Value;
use crate::base::{Error, Name, Result};

const MOST_LAYERS: usize = 8;

#[derive(Clone)]
pub struct Plot {
    pub title: String,
    /// One for each dimension: two or three.
    pub names: Vec<String>,
    /// In three dimensions, the direction from the points to the eye.
    pub view: Option<[f64; 3]>,
    /// At least one. A heat map is the first.
    pub layers: Vec<Layer>,
    /// Whether the title stays when another plot is added. Otherwise it describes just this one.
    pub keeps_title: bool,
}

#[derive(Clone)]
pub struct Layer {
    /// For the legend.
    pub label: String,
    pub marks: Marks,
}

#[derive(Clone)]
pub enum Marks {
    /// In two dimensions the third coordinate is zero.
    Points(Vec<[f64; 3]>),
    /// Points that are joined in their order.
    Line(Vec<[f64; 3]>),
    Heat(Heat),
    /// The corners (value, temperature) of a thermograph's left and right walls, from the bottom.
    Walls([Vec<[f64; 2]>; 2]),
}

/// A table's first axis runs across, and its second upwards.
#[derive(Clone)]
pub struct Heat {
    pub ticks: [Vec<Value>; 2],
    /// The distinct values, ascending, without `none`.
    pub levels: Vec<Value>,
    /// The index of the level that is that of all the P-positions.
    pub p_level: Option<usize>,
    /// What the levels are, such as "value" or "score".
    pub quantity: Name,
    /// Column by column: 0 for `none`, else one more than the index of the level.
    pub cells: Vec<u32>,
}

impl Plot {
    pub fn heat(&self) -> Option<&Heat> {
        if let Marks::Heat(heat) = &self.layers[0].marks { Some(heat) } else { None }
    }

    /// Both in one picture.
    pub fn plus(&self, other: &Plot) -> Result<Plot> {
        let (below, above) = if other.heat().is_some() { (other, self) } else { (self, other) };
        let is_thermograph = |plot: &Plot| matches!(plot.layers[0].marks, Marks::Walls(_));
        let refusal = match (below.heat(), above.heat()) {
            (_, Some(_)) => Some("one heat map would hide the other"),
            _ if self.names.len() != other.names.len() => Some("one has two dimensions, and the other three"),
            _ if is_thermograph(self) != is_thermograph(other) => {
                Some("a thermograph goes only with other thermographs")
            }
            (Some(heat), _) if heat.scales().is_none() => Some("the table's ranges are not evenly spaced numbers"),
            _ => None,
        };
        if let Some(why) = refusal {
            return Err(Error::new(format!("these plots cannot share a picture: {why}")));
        } else if self.layers.len() + other.layers.len() > MOST_LAYERS {
            return Err(Error::too_large(format!(
                "a picture holds at most {MOST_LAYERS} plots, as each needs a colour"
            )));
        }
        let kept = [self, other].into_iter().find(|plot| plot.keeps_title);
        let title = kept.or(below.heat().map(|_| below)).map(|plot| plot.title.clone()).unwrap_or_default();
        let layers = [&below.layers[..], &above.layers].concat();
        Ok(Plot {
            title,
            names: below.names.clone(),
            view: self.view.or(other.view),
            layers,
            keeps_title: kept.is_some(),
        })
    }
}

impl Marks {
    pub fn points(&self) -> &[[f64; 3]] {
        if let Marks::Points(points) | Marks::Line(points) = self { points } else { &[] }
    }
}

impl Heat {
    /// For each axis, its first tick and the step between two, if the ticks are evenly spaced integers.
    pub fn scales(&self) -> Option<[[f64; 2]; 2]> {
        let scale = |ticks: &Vec<Value>| {
            let ticks: Vec<f64> = ticks.iter().map(|tick| tick.small().map(|n| n as f64)).collect::<Option<_>>()?;
            let step = ticks.get(1).map_or(1.0, |second| second - ticks[0]);
            (step != 0.0 && ticks.windows(2).all(|pair| pair[1] - pair[0] == step)).then(|| [ticks[0], step])
        };
        Some([scale(&self.ticks[0])?, scale(&self.ticks[1])?])
    }

    /// The numbers of columns and rows.
    pub fn size(&self) -> [usize; 2] {
        self.ticks.each_ref().map(Vec::len)
    }

    pub fn code(&self, column: usize, row: usize) -> u32 {
        self.cells[column * self.ticks[1].len() + row]
    }
}
