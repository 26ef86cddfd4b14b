//! Text and values as LaTeX that needs no package.

mod characters;
pub mod limits;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use characters::symbol;

pub fn math(mut text: &str) -> String {
    let run = |text: &str, is_in: fn(char) -> bool| text.find(|c| !is_in(c)).unwrap_or(text.len());
    let digits = |text: &str| run(text, |c| c.is_ascii_digit());
    let mut tex = String::new();
    while let Some(first) = text.chars().next() {
        let mut length = first.len_utf8();
        if first.is_ascii_digit() {
            length = digits(text);
            let (number, rest) = text.split_at(length);
            match rest.strip_prefix('/').map(|rest| &rest[..digits(rest)]).filter(|below| !below.is_empty()) {
                Some(below) => {
                    tex += &format!(r"\frac{{{number}}}{{{below}}}");
                    length += 1 + below.len();
                }
                None => tex += number,
            }
        } else if first.is_alphabetic() {
            length = run(text, |c| c.is_alphanumeric() || c == '_');
            tex += &format!(r"\mbox{{{}}}", prose(&text[..length]));
        } else if let Some(symbol) = symbol(first) {
            tex += &symbol;
        } else if "()[],.+-=/ ".contains(first) {
            tex.push(first);
        } else {
            tex += &format!(r"\mbox{{{}}}", prose(&text[..length]));
        }
        text = &text[length..];
    }
    tex
}

pub fn prose(text: &str) -> String {
    spell(text, |tex| tex)
}

/// For `\ttfamily`, whose font has other signs in the places of the dashes, the quotes and some accents.
pub fn typewritten(text: &str) -> String {
    spell(text, |tex| format!(r"\textrm{{{tex}}}"))
}

fn spell(text: &str, beyond_ascii: fn(String) -> String) -> String {
    let letters: Vec<char> = text.nfd().collect();
    let side = |letter| characters::script(letter).map(|(sign, _)| sign);
    let belong_together = |&a: &char, &b: &char| is_combining_mark(b) || side(a).is_some() && side(a) == side(b);
    let piece = |group: &[char]| match *group {
        [letter] if letter.is_ascii() => ascii(letter),
        // LaTeX stops at a letter that its fonts lack.
        _ => beyond_ascii(scripts(group).or_else(|| marked(group)).unwrap_or_else(|| {
            group.iter().copied().nfc().map(|letter| format!("[U+{:04X}]", u32::from(letter))).collect()
        })),
    };
    letters.chunk_by(belong_together).map(piece).collect()
}

fn ascii(letter: char) -> String {
    match letter {
        '#' | '$' | '%' | '&' | '_' => format!("\\{letter}"),
        '~' | '^' | '"' => format!(r"\texttt{{\char{}}}", u32::from(letter)),
        // The braces keep these from joining the next sign in a ligature.
        '-' | '`' | '\'' | '!' | '?' => format!("{letter}{{}}"),
        _ if let Some(symbol) = symbol(letter) => format!("${symbol}$"),
        _ if letter.is_control() => " ".to_owned(),
        _ => letter.to_string(),
    }
}

/// A run of superscripts or of subscripts.
fn scripts(group: &[char]) -> Option<String> {
    let (sign, _) = characters::script(group[0])?;
    let plain: Option<String> = group.iter().map(|&letter| Some(characters::script(letter)?.1)).collect();
    Some(format!("${{}}{sign}{{{}}}$", plain?))
}

/// A letter or a symbol with the combining marks that follow it.
fn marked(group: &[char]) -> Option<String> {
    const STROKE: char = '\u{338}';
    // Each mark opens a group, and TeX allows few within each other.
    let (&letter, marks) = group.split_first().filter(|(_, marks)| marks.len() <= 3)?;
    if let [STROKE] = marks {
        let whole = group.iter().copied().nfc().next().filter(|&whole| whole != letter).and_then(symbol);
        let struck = || Some(format!(r"{{\not\mathrel{{{}}}}}", symbol(letter)?));
        return whole.or_else(struck).map(|symbol| format!("${symbol}$"));
    }
    if let Some(symbol) = symbol(letter) {
        let mut marks = marks.iter().filter(|&&mark| !is_invisible(mark));
        let tex = marks.try_fold(symbol, |tex, &mark| Some(format!("{}{{{tex}}}", characters::accent(mark)?.1?)))?;
        return Some(format!("${tex}$"));
    }
    let is_covered = marks.iter().any(|&mark| matches!(characters::accent(mark), Some((_, Some(_)))));
    let mut tex = match letter {
        'i' | 'j' if is_covered => format!("\\{letter}"),
        '\u{a0}' => "~".to_owned(),
        _ if letter.is_ascii() => ascii(letter),
        _ if letter.is_whitespace() || letter.is_control() => " ".to_owned(),
        _ if is_invisible(letter) => String::new(),
        _ => characters::text(letter)?.to_owned(),
    };
    let (mut after, mut accents) = (String::new(), 0);
    for &mark in marks.iter().filter(|&&mark| !is_invisible(mark)) {
        match characters::accent(mark) {
            // TeX puts only one accent of text on a letter.
            Some((_, Some(math))) if accents > 0 => tex = format!(r"${math}{{\mbox{{{tex}}}}}$"),
            Some((command, _)) => (tex, accents) = (format!("{command}{{{tex}}}"), accents + 1),
            None => after += characters::appendage(mark)?,
        }
    }
    Some(format!("{{{tex}{after}}}"))
}

/// Soft hyphens, joiners, marks of direction and variation selectors.
fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_are_spelled_as_in_the_latex_manual() {
        assert_eq!(prose("a–b, Erdős"), r"a{\textendash}b, Erd{\H{o}}s");
        assert_eq!(prose("í ç"), r"{\'{\i}} {\c{c}}");
        assert_eq!(prose("e\u{301}"), prose("é"));
        assert_eq!(typewritten("a—"), r"a\textrm{{\textemdash}}");
    }

    #[test]
    fn symbols_are_formulas() {
        assert_eq!(prose("2ⁿ⁻¹x₁"), "2${}^{n-1}$x${}_{1}$");
        assert_eq!(prose("≠≢𝒢"), r"${\ne}$${\not\mathrel{{\equiv}}}$$\mathcal{G}$");
    }

    #[test]
    fn what_the_fonts_lack_is_named() {
        assert_eq!(prose("漢й"), "[U+6F22][U+0439]");
    }
}
