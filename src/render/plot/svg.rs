//! A plot as SVG.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::escaped;
use super::palette::{Colour, INK, hex};
use super::raster::encode;
use super::scene::{Scene, Shape};
use crate::base::Result;
use crate::value::Plot;

/// More cells than this are embedded as an image.
const MOST_RECTANGLES: usize = 4096;

pub fn svg(plot: &Plot) -> Result<String> {
    let Scene { size: [width, height], shapes } = Scene::of(plot);
    let mut out = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"{width}\" \
         height=\"{height}\" viewBox=\"0 0 {width} {height}\" font-family=\"DejaVu Sans, Verdana, sans-serif\" \
         fill=\"{}\">\n<rect width=\"{width}\" height=\"{height}\" fill=\"white\"/>\n",
        hex(INK)
    );
    for shape in &shapes {
        out += &element(shape)?;
    }
    Ok(out + "</svg>\n")
}

fn element(shape: &Shape) -> Result<String> {
    Ok(match shape {
        Shape::Line { through, colour, width } => {
            let points: Vec<String> = through.iter().map(|[x, y]| format!("{x:.2},{y:.2}")).collect();
            let (points, colour) = (points.join(" "), hex(*colour));
            format!("<polyline points=\"{points}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\"/>\n")
        }
        Shape::Dots { dots, radius } => {
            let circle = |([x, y], colour): &([f64; 2], Colour)| {
                format!("<circle cx=\"{x:.2}\" cy=\"{y:.2}\" r=\"{radius:.1}\" fill=\"{}\"/>\n", hex(*colour))
            };
            dots.iter().map(circle).collect()
        }
        Shape::Text { text, .. } if text.is_empty() => String::new(),
        Shape::Text { at: [x, y], text, size, anchor, upright } => format!(
            "<text transform=\"translate({x:.2} {y:.2}){}\" y=\"{:.1}\" font-size=\"{size:.1}\" \
             text-anchor=\"{}\">{}</text>\n",
            if *upright { " rotate(-90)" } else { "" },
            size * 0.35,
            ["start", "middle", "end"][(anchor * 2.0) as usize],
            escaped(text)
        ),
        Shape::Cells { at: [x, y], size: [width, height], columns, colours } => {
            let rows = colours.len() / columns;
            if colours.len() > MOST_RECTANGLES {
                let data = BASE64_STANDARD.encode(encode([*columns, rows], colours.as_flattened())?);
                return Ok(format!(
                    "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" preserveAspectRatio=\"none\" \
                     image-rendering=\"optimizeSpeed\" style=\"image-rendering:pixelated\" \
                     xlink:href=\"data:image/png;base64,{data}\"/>\n"
                ));
            }
            let cell = |(index, colour): (usize, &Colour)| {
                let (x, y) = (index % columns, index / columns);
                format!("<rect x=\"{x}\" y=\"{y}\" width=\"1\" height=\"1\" fill=\"{}\"/>\n", hex(*colour))
            };
            format!(
                "<g transform=\"translate({x} {y}) scale({} {})\" shape-rendering=\"crispEdges\">\n{}</g>\n",
                width / *columns as f64,
                height / rows as f64,
                colours.iter().enumerate().map(cell).collect::<String>()
            )
        }
    })
}
