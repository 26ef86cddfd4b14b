//! Saved files, each parsed back.

use std::fs;

use crate::runner::{Run, run_in};

fn save(name: &str, value: &str) -> (Run, String) {
    let folder = tempfile::tempdir().unwrap();
    let run = run_in(folder.path(), &[], &format!("save(\"{name}\", {value})"));
    (run, fs::read_to_string(folder.path().join(name)).unwrap_or_default())
}

#[track_caller]
fn saved(name: &str, value: &str) -> String {
    let (run, text) = save(name, value);
    run.ends_with(0);
    text
}

fn records(value: &str) -> Vec<Vec<String>> {
    let text = saved("a.CSV", value);
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    reader.into_records().map(|record| record.unwrap().iter().map(str::to_owned).collect()).collect()
}

/// Of each element with this tag, the attribute, or else its text.
fn drawn(value: &str, tag: &str, attribute: &str) -> Vec<String> {
    let text = saved("a.svg", value);
    let document = roxmltree::Document::parse(&text).unwrap();
    let elements = document.descendants().filter(|node| node.has_tag_name(tag));
    elements.map(|node| node.attribute(attribute).or(node.text()).unwrap().to_owned()).collect()
}

#[test]
fn csv_has_the_axes() {
    assert_eq!(records("table(Nim, 2..3)"), [["n", "value"], ["2", "2"], ["3", "3"]]);
    assert_eq!(records("table(Wythoff, 0..1, 0..1)"), [["x \\ y", "0", "1"], ["0", "0", "1"], ["1", "1", "2"]]);
    assert_eq!(records("table(StepChocolate[2], 0..1, 0..1, 0..1)").len(), 9);
    assert_eq!(records("{(3, 5), (1, 2)}"), [["x", "y"], ["1", "2"], ["3", "5"]]);
}

#[test]
fn csv_holds_no_formula_or_date() {
    let rows = records(r#"["=1+1", "a,\"b", -3, 1/2, -17/16, 1/32, 1/3, none]"#);
    let cells: Vec<&str> = rows[1..].iter().map(|row| &*row[1]).collect();
    assert_eq!(cells, ["'=1+1", "a,\"b", "-3", "0.5", "-1.0625", "0.03125", "'1/3", ""]);
}

#[test]
fn json_holds_any_value() {
    let parsed: serde_json::Value = serde_json::from_str(&saved("a.json", "[(1, true), Nim(2)]")).unwrap();
    assert_eq!(parsed, serde_json::json!([[1, true], "Nim(2)"]));
}

#[test]
fn markdown_and_tex_keep_text_as_text() {
    assert_eq!(saved("a.md", r#"["a|<b>"]"#), "| n | value |\n| ---: | ---: |\n| 0 | a\\|\\<b\\> |\n");
    let tex = saved("a.tex", r#"[up, -1/2, "5% \\x"]"#);
    let cells: Vec<&str> = tex.lines().filter_map(|line| line.strip_suffix(r" \\")?.split(" & ").nth(1)).collect();
    assert_eq!(cells, ["{value}", r"${\uparrow}$", r"$-\frac{1}{2}$", r"{5\% $\backslash $x}"]);
}

#[test]
fn a_b_file_is_one_sequence_of_integers() {
    assert_eq!(saved("b.txt", "[5, -7]"), "0 5\n1 -7\n");
    assert_eq!(saved("b.txt", "table(Nim, 3..4)"), "3 3\n4 4\n");
    save("b.txt", "[1/2]").0.fails(2, "only integers");
    save("b.txt", "table(Wythoff, 0..1, 0..1)").0.fails(2, "one axis");
}

#[test]
fn graphs_mark_the_winning_moves() {
    let dot = saved("a.dot", "graph(Nim(2))");
    let count = |piece| dot.matches(piece).count();
    assert_eq!((count(" -> "), count("penwidth=2.4"), count("peripheries=2")), (3, 2, 1));
    let mut widths = drawn("graph(Nim(2))", "path", "stroke-width");
    widths.sort();
    assert_eq!(widths, ["0.8", "2.4", "2.4"]);
    assert!(drawn("automaton(TriangleChocolate[3])", "text", "").contains(&"000".to_owned()));
}

/// Points along a path of quadratic curves.
fn samples(path: &str) -> Vec<[f64; 2]> {
    let numbers: Vec<f64> = path.split(['M', 'Q', ',', ' ']).filter_map(|number| number.parse().ok()).collect();
    let mut points = vec![];
    for curve in numbers.windows(6).step_by(4) {
        for t in (0..=20).map(|step| f64::from(step) / 20.0) {
            let along =
                |i: usize| (1.0 - t).powi(2) * curve[i] + 2.0 * t * (1.0 - t) * curve[2 + i] + t * t * curve[4 + i];
            points.push([along(0), along(1)]);
        }
    }
    points
}

#[test]
fn edges_keep_clear_of_the_nodes_that_they_pass() {
    for game in ["Wythoff(4, 4)", "Nim(2, 3)", "Subtraction[{1, 3, 4}](12)", "Chomp([3, 3, 2])"] {
        let text = saved("a.svg", &format!("graph({game})"));
        let document = roxmltree::Document::parse(&text).unwrap();
        let nodes: Vec<[f64; 4]> = document
            .descendants()
            .filter(|node| node.attribute("rx") == Some("6.0"))
            .map(|node| ["x", "y", "width", "height"].map(|name| node.attribute(name).unwrap().parse().unwrap()))
            .collect();
        for path in document.descendants().filter_map(|node| node.attribute("d")) {
            let points = samples(path);
            let is_grazed = |[left, top, width, height]: &&[f64; 4]| {
                let outside = |at: f64, from: f64, length: f64| (from - at).max(at - from - length).max(0.0);
                points.iter().any(|[x, y]| outside(*x, *left, *width).hypot(outside(*y, *top, *height)) < 4.0)
            };
            let (first, last) = (points[0][1], points[points.len() - 1][1]);
            let is_passed = |[_, top, _, height]: &&[f64; 4]| *top > first && top + height < last;
            assert_eq!(nodes.iter().filter(is_passed).find(is_grazed), None, "{game}: {path}");
        }
        assert!(nodes.len() > 5);
    }
}

#[test]
fn a_heat_map_of_values_and_outcomes_marks_every_p_position() {
    let rules = "game G(x, y) { draw if x == 3 and y == 3; subtract {1, 2} from x; subtract 2 from y }";
    let code = format!(
        "{rules}
         let cells = [cell for row in table(G, 0..9, 0..9) for cell in row]
         assert \"0\" in [str(cell) for cell in cells] and \"P\" in [str(cell) for cell in cells]
         print count(outcome(G(x, y)) == P for x <= 9 for y <= 9)
         save(\"a.svg\", table(G, 0..9, 0..9))"
    );
    let folder = tempfile::tempdir().unwrap();
    let output = run_in(folder.path(), &[], &code).output();
    let red = fs::read_to_string(folder.path().join("a.svg")).unwrap().matches("#d62728").count();
    // One red square is in the legend.
    assert_eq!(output.lines().next().unwrap(), (red - 1).to_string());
}

#[test]
fn boards_and_hackenbush_are_drawn() {
    assert_eq!(drawn(r#""<&|.#""#, "text", ""), ["<", "&"]);
    assert_eq!(drawn(r#"Clobber("xo|.x")"#, "circle", "fill").len(), 3);
    let mut paths =
        drawn(r#"Hackenbush([(0, 1, "G"), (1, 2, "B"), (1, 2, "R"), (2, 2, "B"), (0, 0, "R")])"#, "path", "d");
    paths.dedup();
    assert_eq!(paths.len(), 6, "the ground and five edges");
}

#[test]
fn what_cannot_be_saved_says_what_can() {
    save("a.xls", "[1]").0.fails(2, ".csv");
    save("a.csv", "graph(Nim(1))").0.fails(2, ".dot");
    save("a.svg", "graph(Nim(100))").0.fails(3, "101 nodes");
}

fn texts(value: &str) -> Vec<String> {
    drawn(value, "text", "")
}

#[test]
fn axes_have_the_names_of_the_coordinates() {
    let folder = tempfile::tempdir().unwrap();
    let code = "game G(rows, cols) { reduce rows, cols }; let ps = p_positions(G, 9); save(\"a.svg\", ps)";
    run_in(folder.path(), &[], code).output();
    assert!(fs::read_to_string(folder.path().join("a.svg")).unwrap().contains(">cols<"));
    assert!(texts("plot([(k, k * k) for k < 5])").contains(&"k * k".to_owned()));
    assert!(texts(r#"plot([1, 2], axes: ("heap", "<g>"))"#).contains(&"<g>".to_owned()));
}

#[test]
fn plots_add_up_to_one_picture_with_a_legend() {
    let sum =
        r#"plot([(1, 1), (2, 3)], label: "found") + plot([(0, 0), (9, 9)], line: true) + plot([(4, 4)], title: "t")"#;
    let (texts, mut dots) = (texts(sum), drawn(sum, "circle", "fill"));
    assert!(["found", "[(0, 0), (9, 9)]", "t"].iter().all(|label| texts.contains(&label.to_string())), "{texts:?}");
    // Three points, and two in the legend.
    assert_eq!(dots.len(), 5);
    dots.dedup();
    assert_ne!(dots[0], dots[1]);
    // Of the points over a table, just one is on it.
    assert_eq!(drawn("plot(table(Wythoff, 0..3, 0..3)) + plot([(1, 1), (9, 1)])", "circle", "fill").len(), 2);
    for (sum, cause) in [("plot([(1, 2, 3)])", "dimensions"), ("plot(thermograph(0))", "thermograph")] {
        save("a.svg", &format!("plot([1]) + {sum}")).0.fails(2, cause);
    }
}

#[test]
fn every_value_of_a_partizan_heat_map_is_in_its_legend() {
    let folder = tempfile::tempdir().unwrap();
    let code = r#"game G(a, b) { left subtract {1, 3} from a; right subtract 2 from a; left subtract 2 from b; right subtract {1, 4} from b }
        let t = table(G, 0..5, 0..4)
        print v for v in {cell for row in t for cell in row} if v != 0
        save("a.svg", t)"#;
    let output = run_in(folder.path(), &[], code).output().replace('-', "−");
    let picture = fs::read_to_string(folder.path().join("a.svg")).unwrap();
    let values = Vec::from_iter(output.lines().filter(|line| !line.starts_with("saved") && line.len() < 60));
    assert!(values.len() > 10 && values.iter().all(|value| picture.contains(&format!(">{value}<"))), "{output}");
    // With so many, the cells have letters.
    assert!(picture.matches(">a<").count() > 2);
}

#[test]
fn boards_and_graphs_save_as_png_and_tikz() {
    for value in
        [r#"Clobber("xo|.x")"#, "graph(Nim(2))", r#"Hackenbush("BR")"#, "NodeKayles(cycle_graph(5))", "plot([1, 2])"]
    {
        let folder = tempfile::tempdir().unwrap();
        run_in(folder.path(), &[], &format!("save(\"a.png\", {value})")).output();
        let file = std::io::Cursor::new(fs::read(folder.path().join("a.png")).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        assert!(pixels.contains(&255) && pixels.chunks(3).any(|pixel| pixel == [34; 3]), "{value}");
        assert!(saved("a.tex", value).contains("\\begin{tikzpicture}"), "{value}");
    }
    assert_eq!(saved("a.tex", r#"Clobber("xo|.x")"#).matches(" circle").count(), 3);
    let tex = saved("a.tex", r#"plot([1], title: "\\input{x} 5%")"#);
    assert!(tex.contains(r"$\backslash $input$\{$x$\}$ 5\%"), "{tex}");
}
