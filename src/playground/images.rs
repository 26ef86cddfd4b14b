//! A drawing as an image for the page, in which nothing can run.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};

use crate::base::{Error, Result};
use crate::render::drawing;

/// A page would take too long over a larger one.
const MOST_BYTES: usize = 24 << 20;

pub fn image(picture: &drawing::Drawing) -> Result<Json> {
    let (svg, [width, height]) = (drawing::svg(picture)?, picture.size);
    if svg.len() > MOST_BYTES {
        return Err(Error::too_large("this picture is too large to show"));
    }
    Ok(
        json!({ "url": format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(svg)), "width": width, "height": height }),
    )
}
