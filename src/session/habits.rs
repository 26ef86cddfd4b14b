//! Gives our spelling where an error comes of a habit from another language or from TeX.

use crate::base::{Error, Fault, Sources};
use crate::syntax::tokens::{RESERVED, Token, tokens};

/// What the text at the error starts with, and the advice.
const SIGNS: [(&str, &str); 11] = [
    ("&&", "write `and`"),
    ("||", "write `or`"),
    ("!", "write `not`; for a factorial, `product(1..n)`"),
    ("~", "write `not` for a boolean, or `-1 - n` for the complement"),
    ("//", "a comment starts with `#`"),
    ("/*", "a comment starts with `#`"),
    ("%", "a comment starts with `#`"),
    ("'", "a string stands in double quotes"),
    ("‘", "a string stands in double quotes"),
    ("$", "write mathematics without TeX's `$`"),
    ("|", "write `abs(x)` for a size, `{x for x in xs if c}` for a set, and `or` between conditions"),
];

const TEX: [(&str, &str); 14] = [
    ("oplus", "`xor` or `⊕`"),
    ("le leq leqslant", "`<=` or `≤`"),
    ("ge geq geqslant", "`>=` or `≥`"),
    ("ne neq", "`!=` or `≠`"),
    ("lfloor rfloor", "`floor(x)` or `⌊x⌋`"),
    ("lceil rceil", "`ceil(x)` or `⌈x⌉`"),
    ("cdot times", "`*`"),
    ("frac", "`a / b`"),
    ("in", "`in` or `∈`"),
    ("notin", "`not in` or `∉`"),
    ("mod bmod pmod", "`mod`"),
    ("land wedge", "`and`"),
    ("lor vee", "`or`"),
    ("iff Leftrightarrow", "`iff`"),
];

/// Names that are not defined here.
const NAMES: [(&str, &str); 8] = [
    ("range", "write `0..<n` for `range(n)`, and `a..b` for a range with its end"),
    ("lambda fn function fun", "write `def f(x) = …`, or `x => …` for a function without a name"),
    ("var const", "write `let name = …`"),
    ("return", "the body of a `def` is its value: `def f(x) = x + 1`"),
    ("elif", "write `else if`"),
    ("sqrt", "`isqrt(n)` is the square root, rounded down"),
    ("pow", "write `a ** b`"),
    ("map filter", "write a comprehension: `[f(x) for x in xs if c]`"),
];

fn look_up(table: &[(&str, &'static str)], word: &str) -> Option<&'static str> {
    table.iter().find(|(words, _)| words.split(' ').any(|own| own == word)).map(|(_, advice)| *advice)
}

/// For an error of syntax or an unknown name.
pub fn advise(error: Error, sources: &Sources) -> Error {
    let is_unknown_name = error.message.ends_with("is not defined");
    let is_misread = matches!(error.fault, Fault::Invalid | Fault::Incomplete)
        && (is_unknown_name || error.message.contains(", found `"));
    let Some(span) = error.span.filter(|_| is_misread) else { return error };
    let text = &sources.get(span.source).text;
    let (before, rest) = text.split_at(text.floor_char_boundary(span.start()));
    let (line, word) = (before.rsplit('\n').next().unwrap_or(""), span.of(text));
    let advice = if let Some(command) = rest.strip_prefix('\\') {
        let name: String = command.chars().take_while(char::is_ascii_alphabetic).collect();
        Some(look_up(&TEX, &name).map_or("TeX is not read; write the sign itself".to_owned(), |ours| {
            format!("for TeX's `\\{name}` write {ours}")
        }))
    } else if let Some((_, advice)) = SIGNS.iter().find(|(sign, _)| rest.starts_with(sign) && !is_unknown_name) {
        Some((*advice).to_owned())
    } else if RESERVED.contains(&word.to_lowercase().as_str()) && !RESERVED.contains(&word) {
        Some(format!("keywords are in small letters: `{}`", word.to_lowercase()))
    } else if let Some(advice) = look_up(&NAMES, word).or_else(|| look_up(&NAMES, line.split_whitespace().last()?)) {
        Some(advice.to_owned())
    } else {
        (error.hint.is_none() && follows_slashes(line)).then(|| "`//` divides; a comment starts with `#`".to_owned())
    };
    error.maybe_hint(advice)
}

/// Whether only words stand between a `//` and the end of the text.
fn follows_slashes(line: &str) -> bool {
    line.rsplit_once("//").is_some_and(|(_, after)| {
        tokens(after).all(|(token, _)| matches!(token, Token::Word | Token::Blank | Token::Number))
    })
}
