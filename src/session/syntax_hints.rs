//! Gives our spelling where an error comes of a habit from another language or from TeX.

use crate::base::{Error, Fault, Source, Sources};
use crate::syntax::tokens::{RESERVED, Token, is_name_part, tokens};

/// What the text at the error starts with, and the advice.
const SIGNS: &[(&str, &str)] = &[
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
    ("|", "write `abs(x)` for a size, `b % a == 0` for a divisor, and `or` between conditions"),
    ("∣", "write `b % a == 0` for a divisor"),
    ("≡", "for a congruence write `a mod m == b mod m`"),
    ("√", "it takes a number, a name or brackets: `√2`, `√n`, `√(n + 1)`"),
    ("÷", "write `/`, or `//` to round down"),
    ("∪", "write `a + b` for a union"),
    ("∩", "write `a & b` for an intersection"),
    ("∅", "write `{}`"),
    ("∀", "write `all(c for x in xs)`"),
    ("∃", "write `any(c for x in xs)`"),
    ("∑", "write `sum(a for x in xs)`"),
    ("–", "this is a dash; write `-`"),
    ("?", "a choice is `if c then a else b`"),
];

const TEX: &[(&str, &str)] = &[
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
const NAMES: &[(&str, &str)] = &[
    ("range", "write `0..<n` for `range(n)`, and `a..b` for a range with its end"),
    ("lambda fn function fun", "write `def f(x) = …`, or `x => …` for a function without a name"),
    ("var const", "write `let name = …`"),
    ("return", "the body of a `def` is its value: `def f(x) = x + 1`"),
    ("elif", "write `else if`"),
    ("sqrt", "`sqrt(q)` or `√q`"),
    ("pow", "write `a ** b`"),
    ("map filter", "write a comprehension: `[f(x) for x in xs if c]`"),
];

fn look_up(table: &[(&str, &'static str)], word: &str) -> Option<&'static str> {
    table.iter().find(|(words, _)| words.split(' ').any(|own| own == word)).map(|(_, advice)| *advice)
}

/// For an error of syntax or an unknown name.
pub fn advise(error: Error, sources: &Sources) -> Error {
    let following = error.following.iter().map(|other| advise(other.clone(), sources)).collect();
    let error = error.followed_by(following);
    let is_unknown_name = error.message.ends_with("is not defined");
    let is_misread = matches!(error.fault, Fault::Invalid | Fault::Incomplete)
        && (is_unknown_name || error.message.contains(", found `"));
    let Some(span) = error.span.filter(|_| is_misread) else { return error };
    let text = &sources.get(span.source).text;
    let (before, rest) = text.split_at(text.floor_char_boundary(span.start()));
    let line = before.rsplit('\n').next().unwrap_or("");
    let slip = Slip { line, word: span.of(text), rest };
    let advice = if is_unknown_name { slip.unknown_name() } else { slip.sign() };
    match advice.or_else(|| slip.word()) {
        Some(advice) => error.hint(advice),
        None if error.hint.is_none() && follows_slashes(line) => error.hint("`//` divides; a comment starts with `#`"),
        None => error,
    }
}

/// A note on the first `+-`, which CGSuite reads as ±.
pub fn plus_minus(source: &Source) -> Option<String> {
    let text = Some(&source.text).filter(|text| text.contains("+-"))?;
    let (_, sign) =
        tokens(text).find(|(token, range)| *token == Token::Sign && text[range.start..].starts_with("+-"))?;
    let (line, column) = source.place(sign.start);
    Some(format!("{}:{line}:{column}: `+-` adds a negative; for the switch {{a | -a}} write `±a`", source.name))
}

/// The place of an error in its source.
struct Slip<'a> {
    /// The part of the line before it.
    line: &'a str,
    word: &'a str,
    /// The text from the word on.
    rest: &'a str,
}

impl Slip<'_> {
    fn sign(&self) -> Option<String> {
        if let Some(command) = self.rest.strip_prefix('\\') {
            let name: String = command.chars().take_while(char::is_ascii_alphabetic).collect();
            return Some(match look_up(TEX, &name) {
                Some(ours) => format!("for TeX's `\\{name}` write {ours}"),
                None => "TeX is not read; write the sign itself".to_owned(),
            });
        }
        if self.rest.starts_with(['\'', '’', '′']) && self.line.ends_with(is_name_part) {
            return Some("a name has no prime; write `x2` or `x₂`".to_owned());
        }
        SIGNS.iter().find(|(sign, _)| self.rest.starts_with(sign)).map(|(_, advice)| (*advice).to_owned())
    }

    /// `{n | n in xs}` reads as a game with the option `n`.
    fn unknown_name(&self) -> Option<String> {
        let after = self.rest.strip_prefix(self.word)?.split(['}', '\n']).next()?;
        let builds_set = self.line.trim_end().ends_with('{')
            && after.contains('|')
            && tokens(after).any(|(_, range)| matches!(&after[range], "in" | "∈"));
        builds_set.then(|| "`{a | b}` is a game; a set is built by `{x for x in xs if c}`".to_owned())
    }

    fn word(&self) -> Option<String> {
        let small = self.word.to_lowercase();
        if small != self.word && RESERVED.contains(&small.as_str()) {
            return Some(format!("keywords are in small letters: `{small}`"));
        }
        let previous = self.line.split_whitespace().last().unwrap_or("");
        if (previous, self.word) == ("move", "to") || self.line.trim_end().ends_with("move to") {
            return Some("a move names its target without `to`: `move (x - 1, y)`".to_owned());
        }
        look_up(NAMES, self.word).or_else(|| look_up(NAMES, previous)).map(str::to_owned)
    }
}

/// Whether only words stand between a `//` and the end of the text.
fn follows_slashes(line: &str) -> bool {
    line.rsplit_once("//").is_some_and(|(_, after)| {
        tokens(after).all(|(token, _)| matches!(token, Token::Word | Token::Blank | Token::Number))
    })
}
