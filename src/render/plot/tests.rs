use super::{html, png, svg, terminal};
use crate::value::{Plot, Style, Value};

const TITLE: &str = "</script><b> & \"co\"";

fn titled(value: Value) -> Plot {
    Plot { title: TITLE.to_owned(), ..Plot::of(&value).ok().unwrap() }
}

fn sequence() -> Plot {
    titled([Some(1i64), None, Some(4), Some(2)].into_iter().collect())
}

#[test]
fn svg_parses_back_with_a_gap_and_its_title() {
    let text = svg(&sequence()).ok().unwrap();
    let document = roxmltree::Document::parse(&text).unwrap();
    assert_eq!(document.descendants().filter(|node| node.has_tag_name("circle")).count(), 3);
    assert!(document.descendants().any(|node| node.text() == Some(TITLE)));
}

#[test]
fn png_parses_back_with_its_dots() {
    let mut reader = ::png::Decoder::new(std::io::Cursor::new(png(&sequence()).ok().unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    assert!(pixels.chunks(3).any(|pixel| pixel == super::palette::BLUE));
}

#[test]
fn the_page_holds_its_points_and_no_markup_of_the_user() {
    let plot = titled((0..5i64).map(|n| Value::tuple(vec![n.into(); 3])).collect());
    let page = html(&plot).ok().unwrap();
    assert!(!page.contains("<b>"));
    let data = page.split_once("application/json\">").unwrap().1.split_once("</script>").unwrap().0;
    assert_eq!(serde_json::from_str::<serde_json::Value>(data).unwrap()["points"][4][2], 4.0);
}

#[test]
fn the_terminal_picture_fits_and_can_be_ascii() {
    let text = terminal(&sequence(), Style::Ascii, 40, 20, false);
    assert!(text.is_ascii() && text.lines().count() <= 20 && text.lines().all(|line| line.len() <= 40));
    assert_eq!(text.matches('*').count(), 3);
}
