//! A plot as one page that needs no network. A flat plot is its SVG; one in three dimensions is drawn on a canvas.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};

use super::figure::Figure;
use super::projection::series;
use super::ruler::Ruler;
use super::solid::Solid;
use super::{drawing, entry, label};
use crate::base::Result;
use crate::render::drawing::palette::{depth, hex};
use crate::render::drawing::{escaped, svg};
use crate::value::{Layer, Marks, Plot, Style, Value};

const SCRIPT: &str = include_str!("page.js");
const STYLE: &str = include_str!("page.css");

pub fn html(plot: &Plot) -> Result<String> {
    let title = escaped(&plot.title);
    let (body, data) = if plot.names.len() == 3 { solid(plot) } else { (svg(&drawing(plot))?, flat(plot)) };
    // With no `<` in it, the data cannot end its element.
    let data = data.to_string().replace('<', "\\u003c");
    Ok(format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n<title>{}</title>\n<style>\n{STYLE}</style>\n\
         {body}\n<output hidden></output>\n<script id=\"data\" type=\"application/json\">{data}</script>\n\
         <script>\n{SCRIPT}</script>\n</html>\n",
        if title.is_empty() { "Plot" } else { &title }
    ))
}

fn ruler(ruler: &Ruler) -> Json {
    json!({ "name": ruler.name, "from": ruler.from, "to": ruler.to, "ticks": ruler.ticks })
}

fn solid(plot: &Plot) -> (String, Json) {
    let (Solid { rulers, sides, angles }, title) = (Solid::of(plot), escaped(&plot.title));
    let points = Vec::from_iter(plot.layers.iter().flat_map(|layer| layer.marks.points()));
    let colours = Vec::from_iter((0..64).map(|step| hex(depth(f64::from(step) / 63.0))));
    let mut data = json!({ "points": points, "rulers": rulers.each_ref().map(ruler), "sides": sides, "angles": angles, "colours": colours });
    let mut legend = String::new();
    if plot.layers.len() > 1 {
        data["colours"] = series(plot).map(|(_, colour)| hex(colour)).collect();
        data["layers"] =
            plot.layers.iter().enumerate().flat_map(|(index, layer)| vec![index; layer.marks.points().len()]).collect();
        for (layer, colour) in series(plot) {
            legend += &format!("<span style=\"color:{}\">●</span> {}<br>", hex(colour), escaped(&layer.label));
        }
    }
    (format!("<h1>{title}</h1><canvas></canvas><nav>{legend}Drag to turn, scroll to zoom. Look along </nav>"), data)
}

/// What hovering needs.
fn flat(plot: &Plot) -> Json {
    let rulers: Vec<Json> = Figure::of(plot, Style::Unicode).frame.iter().flatten().map(ruler).collect();
    let Some(heat) = plot.heat() else {
        let corners = |layer: &Layer| match &layer.marks {
            Marks::Walls(walls) => walls.concat(),
            marks => marks.points().iter().map(|&[x, y, _]| [x, y]).collect(),
        };
        return json!({ "rulers": rulers, "points": Vec::from_iter(plot.layers.iter().flat_map(corners)) });
    };
    let spelled = |values: &[Value], spell: fn(&Value, Style) -> String| {
        Vec::from_iter(values.iter().map(|value| spell(value, Style::Unicode)))
    };
    let width = heat.levels.len().ilog2() as usize / 8 + 1;
    let bytes: Vec<u8> = heat.cells.iter().flat_map(|code| code.to_le_bytes().into_iter().take(width)).collect();
    let (ticks, cells) = (heat.ticks.each_ref().map(|ticks| spelled(ticks, label)), BASE64_STANDARD.encode(bytes));
    json!({ "rulers": rulers, "ticks": ticks, "levels": spelled(&heat.levels, entry), "cells": cells, "width": width })
}
