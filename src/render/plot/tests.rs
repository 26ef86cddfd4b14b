use super::figure::Figure;
use super::{drawing, html, terminal};
use crate::render::drawing::palette::{BLUE, RED};
use crate::render::drawing::{Shape, png, svg};
use crate::value::{Heat, Layer, Marks, Plot, Style, Value};

const TITLE: &str = "</script><b> & \"co\"";

fn titled(value: Value) -> Plot {
    Plot { title: TITLE.to_owned(), ..Plot::of(&value).ok().unwrap() }
}

fn untitled(names: &[&str], marks: Marks) -> Plot {
    let (names, layers) =
        (names.iter().map(|name| name.to_string()).collect(), vec![Layer { label: String::new(), marks }]);
    Plot { title: String::new(), names, view: None, layers, keeps_title: false }
}

fn sequence() -> Plot {
    titled([Some(1i64), None, Some(4), Some(2)].into_iter().collect())
}

#[test]
fn svg_parses_back_with_a_gap_and_its_title() {
    let text = svg(&drawing(&sequence())).ok().unwrap();
    let document = roxmltree::Document::parse(&text).unwrap();
    assert_eq!(document.descendants().filter(|node| node.has_tag_name("circle")).count(), 3);
    assert!(document.descendants().any(|node| node.text() == Some(TITLE)));
}

#[test]
fn png_parses_back_with_its_dots() {
    let mut reader =
        ::png::Decoder::new(std::io::Cursor::new(png(&drawing(&sequence())).ok().unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    assert!(pixels.chunks(3).any(|pixel| pixel == BLUE));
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

/// The origin, and a step of 10 along each axis, in a box of 40 by 10 by 20.
fn steps(view: [f64; 3]) -> Figure {
    let points = vec![[0.0; 3], [10.0, 0.0, 0.0], [0.0, 10.0, 0.0], [0.0, 0.0, 10.0], [40.0, 10.0, 20.0]];
    Figure::of(&Plot { view: Some(view), ..untitled(&["x", "y", "z"], Marks::Points(points)) }, Style::Ascii)
}

#[test]
fn a_slanted_view_has_one_scale() {
    let figure = steps([1.0, 1.0, 1.0]);
    let places: Vec<[f64; 2]> = figure.dots.iter().map(|([x, y], _)| [*x, y * figure.aspect]).collect();
    // The origin is farthest from the eye, and the three steps are next.
    let [x, y, z] = [1, 2, 3].map(|step| (places[step][0] - places[0][0]).hypot(places[step][1] - places[0][1]));
    assert!(x > 0.0 && (x - y).abs() < 1e-9 && (x - z).abs() < 1e-9, "{x}, {y}, {z}");
}

#[test]
fn a_view_square_to_an_axis_is_flat_and_names_what_it_measures() {
    let figure = steps([2.0, 0.0, 4.0]);
    let [across, up] = figure.frame.unwrap();
    assert_eq!([across.name, up.name], ["y", "z - 2x"]);
    // z - 2x runs from -60 to 10.
    assert!((figure.aspect - 70.0 / 5f64.sqrt() / 10.0).abs() < 1e-9, "{}", figure.aspect);
}

fn heat(side: usize, levels: usize, level: impl Fn(usize, usize) -> usize) -> Plot {
    let heat = Heat {
        ticks: [(); 2].map(|()| (0..side).map(Value::from).collect()),
        levels: (0..levels).map(Value::from).collect(),
        p_level: Some(0),
        quantity: "value".into(),
        cells: (0..side * side).map(|cell| level(cell / side, cell % side) as u32 + 1).collect(),
    };
    untitled(&["x", "y"], Marks::Heat(heat))
}

#[test]
fn rare_p_positions_get_dots_in_a_huge_heat_map() {
    let red_dots = |plot: Plot| -> usize {
        let count = |shape: &Shape| match shape {
            Shape::Dots { dots, .. } => dots.iter().filter(|(_, colour)| *colour == RED).count(),
            _ => 0,
        };
        drawing(&plot).shapes.iter().map(count).sum()
    };
    let rare = |x, y| usize::from(x != y || x % 50 != 7);
    assert_eq!(red_dots(heat(1000, 2, rare)), 20);
    assert_eq!(red_dots(heat(100, 2, rare)), 0, "large cells need none");
    assert_eq!(red_dots(heat(1000, 2, |x, y| (x + y) % 2)), 0, "they would cover the map");
}

#[test]
fn the_legend_gives_the_range_of_each_shade_and_owns_to_shrinking() {
    let text = terminal(&heat(12, 12, |x, _| x), Style::Ascii, 80, 24, false);
    assert!(text.contains("##....::::::======%%%%%%"), "{text}");
    assert!(text.ends_with("# P-position   . 1..2   : 3..5   = 6..8   % 9..11"), "{text}");
    assert!(terminal(&heat(100, 2, |x, y| (x + y) % 2), Style::Ascii, 80, 24, false).contains("shrunk"));
}
