//! The pass before the grammar: checks the brackets, and blanks comments and the line ends that close nothing.
//! Every byte keeps its offset.

use std::ops::Range;

use super::tokens::{STATEMENT_WORDS, Token, tokens};
use super::{MAX_SOURCE_BYTES, too_deep};
use crate::base::{Error, Fault, Result, SourceId, Span, words};

const MAX_BRACKETS: usize = 400;
/// A line that starts with one of these continues the line before.
pub const CONTINUING: [&str; 5] = ["for", "if", "with", "then", "else"];

struct Bracket {
    span: Span,
    closer: char,
    /// Inside a game's braces, line ends separate the rules.
    holds_rules: bool,
}

impl Bracket {
    fn unclosed(&self, text: &str) -> Error {
        let message = format!("this `{}` is never closed: expected `{}`", self.span.of(text), self.closer);
        Error::new(message).at(self.span)
    }
}

pub fn lay_out(source: SourceId, text: &str) -> Result<String> {
    if text.len() > MAX_SOURCE_BYTES {
        let limit = words::bytes(MAX_SOURCE_BYTES);
        return Err(Error::too_large(format!("the source is larger than the limit of {limit}")));
    }
    let mut laid_out = text.as_bytes().to_vec();
    let mut open: Vec<Bracket> = vec![];
    let mut in_heading = false;
    let mut gap: Range<usize> = 0..0;
    for (token, range) in tokens(text) {
        let (word, span) = (&text[range.clone()], Span::new(source, range.start, range.end));
        let inside = open.last().filter(|bracket| !bracket.holds_rules);
        if matches!(token, Token::Comment | Token::LineEnd | Token::Blank) {
            if token != Token::LineEnd || inside.is_some() {
                laid_out[range.clone()].fill(b' ');
            }
            gap.end = range.end;
            continue;
        }
        match token {
            Token::Word if CONTINUING.contains(&word) => laid_out[gap.clone()].fill(b' '),
            Token::Word if STATEMENT_WORDS.contains(&word) => match open.last() {
                Some(bracket) if starts_statement(text, &gap, range.end) => return Err(bracket.unclosed(text)),
                _ => in_heading = matches!(word, "game" | "puzzle"),
            },
            Token::String { closed: false } => {
                let quote = Span::new(source, range.start, text.ceil_char_boundary(range.start + 1));
                return Err(Error::of(Fault::Incomplete, "this string is never closed: expected `\"`").at(quote));
            }
            Token::Open { .. } if open.len() == MAX_BRACKETS => return Err(too_deep(span)),
            Token::Open { closer } => {
                let holds_rules = closer == '}' && open.is_empty() && std::mem::take(&mut in_heading);
                open.push(Bracket { span, closer, holds_rules });
            }
            Token::Close => match open.pop() {
                Some(bracket) if word.starts_with(bracket.closer) => {}
                Some(bracket) => {
                    let error = Error::new(format!("expected `{}`, found `{word}`", bracket.closer)).at(span);
                    return Err(error.related(bracket.span, "opened here"));
                }
                None => return Err(Error::new(format!("this `{word}` closes nothing")).at(span)),
            },
            _ => {}
        }
        gap = range.end..range.end;
    }
    match open.last() {
        Some(bracket) => Err(bracket.unclosed(text).with_fault(Fault::Incomplete)),
        None => Ok(String::from_utf8(laid_out).expect("only whole characters were blanked")),
    }
}

/// Whether the keyword between `gap` and `end` stands first on its line, and not as a misused name.
fn starts_statement(text: &str, gap: &Range<usize>, end: usize) -> bool {
    text[gap.clone()].contains('\n') && text[end..].starts_with(' ')
}
