//! What pdflatex can hold with the default settings of TeX Live.

/// In points, a little below TeX's `\maxdimen`.
pub const LENGTH: f64 = 16_000.0;
/// Of 5,000,000 words of main memory, LaTeX and TikZ have taken 1,850,000 before the document begins.
const MEMORY: usize = 3_000_000;

/// The most points that this text takes in a font of ten.
pub fn width(text: &str) -> f64 {
    let of_letter = |letter: char| match letter {
        '0'..='9' | ' ' => 5.3,
        _ if letter.is_ascii() => 11.0,
        // It may be written as its code point.
        _ => 55.0,
    };
    text.chars().map(of_letter).sum()
}

/// The most words of memory that this LaTeX takes once it is set, with the copy that LaTeX makes of a page.
pub fn memory(tex: &str) -> usize {
    tex.bytes().map(|byte| if byte.is_ascii_digit() { 2 } else { 20 }).sum()
}

/// Says by how much this many words are too many, if they are.
pub fn excess(words: usize) -> Option<String> {
    (words > MEMORY).then(|| format!("it would take {}% of the memory that TeX has", words.div_ceil(MEMORY / 100)))
}
