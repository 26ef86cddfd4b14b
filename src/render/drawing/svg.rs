//! A drawing as SVG.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::palette::{Colour, INK, hex};
use super::pixels::encode;
use super::shapes::{Drawing, Label, Place, Shape, escaped};
use crate::base::{Result, words};

/// More cells than this are embedded as an image.
const MOST_RECTANGLES: usize = 4096;
const FIXED_PITCH: &str = " font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\" xml:space=\"preserve\"";

pub fn svg(Drawing { corner: [x, y], size: [width, height], shapes }: &Drawing) -> Result<String> {
    let mut out = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"{width}\" \
         height=\"{height}\" viewBox=\"{x} {y} {width} {height}\" font-family=\"DejaVu Sans, Verdana, sans-serif\">\n\
         <rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"white\"/>\n"
    );
    for shape in shapes {
        out += &element(shape)?;
    }
    Ok(out + "</svg>\n")
}

fn points(places: &[Place]) -> String {
    words::join(places.iter().map(|[x, y]| format!("{x:.2},{y:.2}")), " ")
}

fn element(shape: &Shape) -> Result<String> {
    let stroked =
        |colour: &Colour, width: &f64| format!("fill=\"none\" stroke=\"{}\" stroke-width=\"{width}\"", hex(*colour));
    let outlined = |fill: &Colour| format!("fill=\"{}\" stroke=\"{}\"", hex(*fill), hex(INK));
    Ok(match shape {
        Shape::Line { through, colour, width } => {
            format!("<polyline points=\"{}\" {}/>\n", points(through), stroked(colour, width))
        }
        Shape::Curve { start, arcs, colour, width } => {
            let arcs: String = arcs.iter().map(|arc| format!(" Q{}", points(arc))).collect();
            format!("<path d=\"M{}{arcs}\" {} stroke-linecap=\"round\"/>\n", points(&[*start]), stroked(colour, width))
        }
        Shape::Circle { centre: [x, y], radius, fill } => {
            format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\" {}/>\n", outlined(fill))
        }
        Shape::Rectangle { at: [x, y], size: [width, height], rounding, fill } => format!(
            "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" rx=\"{rounding:.1}\" {}/>\n",
            outlined(fill)
        ),
        Shape::Polygon { corners, fill } => {
            format!("<polygon points=\"{}\" {} stroke-linejoin=\"round\"/>\n", points(corners), outlined(fill))
        }
        Shape::Triangle { corners, fill } => {
            format!("<polygon points=\"{}\" fill=\"{}\"/>\n", points(corners), hex(*fill))
        }
        Shape::Dots { dots, radius } => {
            let circle = |([x, y], colour): &([f64; 2], Colour)| {
                format!("<circle cx=\"{x:.2}\" cy=\"{y:.2}\" r=\"{radius:.1}\" fill=\"{}\"/>\n", hex(*colour))
            };
            dots.iter().map(circle).collect()
        }
        Shape::Text(label) if label.text.is_empty() => String::new(),
        Shape::Text(Label { at: [x, y], text, size, anchor, colour, is_upright, has_fixed_pitch }) => format!(
            "<text transform=\"translate({x:.2} {y:.2}){}\" y=\"{:.1}\" font-size=\"{size:.1}\" fill=\"{}\" \
             text-anchor=\"{}\"{}>{}</text>\n",
            if *is_upright { " rotate(-90)" } else { "" },
            size * 0.35,
            hex(*colour),
            ["start", "middle", "end"][(anchor * 2.0) as usize],
            if *has_fixed_pitch { FIXED_PITCH } else { "" },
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
