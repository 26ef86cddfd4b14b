//! Saved TeX, compiled by pdflatex and read back from the PDF.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;
use unicode_normalization::UnicodeNormalization;

use crate::checkers::output_of;
use crate::runner::{files, run_in};

/// What it prints, or none if it is not installed.
fn tool(folder: &Path, name: &str, arguments: &[&str]) -> Option<Vec<u8>> {
    let output = output_of(Command::new(name).current_dir(folder).args(arguments), "SPRAGUE_NEEDS_TEX")?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    Some(output.stdout)
}

/// An article with each of the values on pages of its own.
struct Document(TempDir);

impl Document {
    fn of(values: &[&str]) -> Option<Document> {
        let folder = tempfile::tempdir().unwrap();
        let save = |(index, value)| format!("save(\"{index:02}.tex\", {value})\n");
        run_in(folder.path(), &[], &values.iter().enumerate().map(save).collect::<String>()).ends_with(0);
        // With this setting a character that a font lacks is an error.
        let mut source = String::from("\\documentclass{article}\\tracinglostchars=3\\pagestyle{empty}\n");
        let (mut body, mut has_picture) = (String::new(), false);
        for file in files(folder.path(), "tex") {
            let tex = fs::read_to_string(&file).unwrap();
            assert!(tex.is_ascii() && !tex.contains("[U+"), "{tex}");
            has_picture |= tex.contains("tikzpicture");
            body += &format!("\\input{{{}}}\\clearpage\n", file.file_name().unwrap().display());
        }
        if has_picture {
            source += "\\usepackage{tikz}\n";
        }
        fs::write(folder.path().join("all.tex"), source + "\\begin{document}\n" + &body + "\\end{document}\n").unwrap();
        tool(
            folder.path(),
            "pdflatex",
            &["-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "all.tex"],
        )?;
        Some(Document(folder))
    }

    fn text(&self) -> Option<String> {
        Some(String::from_utf8(tool(self.0.path(), "pdftotext", &["-raw", "all.pdf", "-"])?).unwrap().nfc().collect())
    }

    /// How many pixels of the first page have this colour.
    fn pixels(&self, colour: [u8; 3]) -> Option<usize> {
        let image = tool(self.0.path(), "pdftoppm", &["-singlefile", "-r", "150", "all.pdf"])?;
        let is_near = |pixel: &&[u8]| pixel.iter().zip(colour).all(|(own, wanted)| own.abs_diff(wanted) <= 1);
        Some(image.rchunks_exact(3).filter(is_near).count())
    }
}

const BLUE: [u8; 3] = [31, 90, 166];
const RED: [u8; 3] = [214, 39, 40];

#[test]
fn titles_and_cells_read_as_they_were_written() {
    let title = "Sprague–Grundy, Erdős — “Čech” α ≤ ∞";
    let values = [format!("plot([1, 2], title: \"{title}\")"), format!("[\"{title}\", \"!`a\"]"), "\"–—\"".to_owned()];
    let Some(text) = Document::of(&values.each_ref().map(String::as_str)).and_then(|pdf| pdf.text()) else { return };
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    assert_eq!(squeezed(&text).matches(&squeezed(title)).count(), 2, "{text}");
    assert!(text.contains("!‘a") && squeezed(&text).ends_with("–—"), "{text}");
}

#[test]
fn latin_greek_punctuation_and_mathematics_compile() {
    let ranges = ['À'..='ķ', 'Ĺ'..='ň', 'Ō'..='ž', 'Ș'..='ț', 'Ạ'..='ỹ', 'Α'..='Ρ'];
    let more = ['Σ'..='ώ', '‐'..='‖', '⁴'..='ⁿ', '₀'..='₎', '⅐'..='⅞', '←'..='↛', '𝐀'..='𝐙', '𝑎'..='𝑔'];
    let signs = "¡£§©«»¬®°±²³´µ¶·¹¼½¾¿‘’‚“”„†‡•…‰′″‹›€™№ℂℕℚℝℤ𝔽ℓℵ𝒢𝒩𝒫ℒℛ⇐⇒⇔⇑⇓↦∀∂∃∄∅∆∇∈∉∋∏∑−∓∖∗∘√∝∞∠∣∤∥∧∨∩∪∫∴∼≃≅≈≠≡≢≤≥≪≫≰≱\
                 ⊂⊃⊄⊆⊇⊊⊕⊖⊗⊢⊤⊥⋅⋆⋯⌈⌉⌊⌋⟨⟩⧏⧐□■△○●★♠♡✓ #$%&'()*+,-./:;<=>?@[]^_`{|}~";
    let letters: Vec<char> = ranges.into_iter().chain(more).flatten().chain(signs.chars()).collect();
    let lines = Vec::from_iter(letters.chunks(30).map(|line| format!("\"{}\"", String::from_iter(line))));
    let (cells, board) = (format!("[{}]", lines.join(", ")), "\"őą–ℕ|ł“²ế\"");
    let values = "[up + *2, -1/2, 2 * down, {1 | -1}, φ, (1, \"é\"), P, none, true]";
    Document::of(&[&cells, board, values]);
}

#[test]
fn every_kind_of_picture_compiles() {
    let Some(document) = Document::of(&[
        "plot(table(Wythoff, 0..9, 0..9)) + plot([(0, 0), (10^6, 10^9)], line: true)",
        "plot([(0, 10^15), (1, -10^15)])",
        "plot(p_positions(TriangleChocolate[3], 7))",
        "plot(thermograph({4 | 1}))",
        "graph(Nim(2))",
        "automaton(Wythoff)",
        "Clobber(\"xo|.x\")",
        "Hackenbush(\"BR\")",
        "NodeKayles(cycle_graph(5))",
    ]) else {
        return;
    };
    // A cell is about 25 points square. Seven are red: (0, 0), and (1, 2), (3, 5), (4, 7) with their mirror images.
    let Some(red) = document.pixels(RED) else { return };
    assert!((6.5..7.5).contains(&(red as f64 / (25.0 * 150.0 / 72.0f64).powi(2))), "{red}");
}

#[test]
fn twelve_thousand_dots_compile_and_show() {
    let plot = "plot([(x, y) for x < 120 for y < 100])";
    let Some(blue) = Document::of(&[plot]).and_then(|pdf| pdf.pixels(BLUE)) else { return };
    assert!(blue > 1000, "{blue}");
}

#[test]
fn a_long_table_shows_every_row() {
    let Some(text) = Document::of(&["[1000 + n for n < 300]"]).and_then(|pdf| pdf.text()) else { return };
    assert!((1000..1300).all(|value| text.contains(&value.to_string())), "{text}");
}

/// Each is a value that grows with `SIZE`, and a size that is too large.
const GROWING: [(&str, usize); 12] = [
    ("plot([n * n mod 1009 for n < SIZE])", 100_000),
    ("plot([n * n mod 1009 for n < SIZE], line: true)", 200_000),
    ("plot([(n mod 101, n mod 103, n * n mod 107) for n < SIZE])", 50_000),
    ("plot(table(Wythoff, 0..SIZE, 0..SIZE))", 400),
    ("Domineering(grid(SIZE, SIZE))", 200),
    ("graph(Nim(SIZE))", 53),
    ("Domineering(grid(1, SIZE))", 20_000),
    ("plot([1], title: str(10^SIZE))", 4000),
    ("table(Wythoff, 0..119, 0..SIZE)", 500),
    ("table(Wythoff, 0..199, 0..SIZE)", 1000),
    ("[[1/3 for x < SIZE] for y < 120]", 400),
    ("[10^SIZE]", 4000),
];

/// Whether it is saved. If not, it must be refused with a hint, and leave no file.
fn is_saved(value: &str, size: usize) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let run = run_in(folder.path(), &[], &format!("save(\"a.tex\", {})", value.replace("SIZE", &size.to_string())));
    if run.status == Some(0) {
        return true;
    }
    run.fails(3, "for TeX").fails(3, "help:");
    assert!(files(folder.path(), "tex").is_empty());
    false
}

#[test]
fn what_tex_cannot_hold_is_refused() {
    for (value, size) in GROWING {
        assert!(!is_saved(value, size), "{value}");
    }
}

#[test]
#[ignore = "takes a minute; `.ci/run` runs it"]
fn the_largest_that_is_saved_compiles() {
    for (value, mut refused) in GROWING {
        let mut saved = 1;
        while refused - saved > 1 + saved / 50 {
            let middle = saved.midpoint(refused);
            *(if is_saved(value, middle) { &mut saved } else { &mut refused }) = middle;
        }
        Document::of(&[&value.replace("SIZE", &saved.to_string())]);
    }
}
