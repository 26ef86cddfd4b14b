//! A plot as one page that needs no network. A flat plot is its SVG; one in three dimensions is drawn on a canvas.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};

use super::figure::Figure;
use super::palette::{depth, hex};
use super::ruler::Ruler;
use super::solid::Solid;
use super::{escaped, label, svg};
use crate::base::Result;
use crate::value::{Marks, Plot, Style, Value};

const SCRIPT: &str = include_str!("page.js");
const STYLE: &str = include_str!("page.css");

pub fn html(plot: &Plot) -> Result<String> {
    let title = escaped(&plot.title);
    let (body, data) = match &plot.marks {
        Marks::Points(points) if plot.names.len() == 3 => {
            let Solid { rulers, sides, angles } = Solid::of(&plot.names, points, plot.view);
            let colours: Vec<String> = (0..64).map(|step| hex(depth(f64::from(step) / 63.0))).collect();
            let rulers = rulers.each_ref().map(ruler);
            let body = format!("<h1>{title}</h1><canvas></canvas><nav>Drag to turn, scroll to zoom. Look along </nav>");
            (body, json!({ "points": points, "rulers": rulers, "sides": sides, "angles": angles, "colours": colours }))
        }
        _ => (svg(plot)?, flat(plot)),
    };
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

/// What hovering needs.
fn flat(plot: &Plot) -> Json {
    let rulers: Vec<Json> = Figure::of(plot, Style::Unicode).frame.iter().flatten().map(ruler).collect();
    let labels = |values: &[Value]| values.iter().map(|value| label(value, Style::Unicode)).collect::<Vec<_>>();
    match &plot.marks {
        Marks::Points(points) => json!({ "rulers": rulers, "points": points }),
        Marks::Walls(walls) => json!({ "rulers": rulers, "points": walls.concat() }),
        Marks::Heat(heat) => {
            let width = heat.levels.len().ilog2() as usize / 8 + 1;
            let bytes: Vec<u8> =
                heat.cells.iter().flat_map(|code| code.to_le_bytes().into_iter().take(width)).collect();
            let (ticks, cells) = (heat.ticks.each_ref().map(|ticks| labels(ticks)), BASE64_STANDARD.encode(bytes));
            json!({ "rulers": rulers, "ticks": ticks, "levels": labels(&heat.levels), "cells": cells, "width": width })
        }
    }
}
