//! The names that a text defines. They are read from its tokens, so a statement with an error still gives its name.

use std::ops::Range;

use crate::base::{Source, SourceId, Span, words};
use crate::syntax::tokens::{RESERVED, Token, tokens};

const LONGEST_HEADING: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Game,
    Function,
    Value,
    Keyword,
}

#[derive(Clone)]
pub struct Declaration {
    pub name: String,
    pub kind: Kind,
    /// Of the name, and of its whole statement.
    pub place: Span,
    pub statement: Span,
    /// `game Nim(n)`, `def f(a, b)` or `let x = 3`.
    pub heading: String,
    pub comment: String,
}

/// The tokens of a part of a text, without blanks and comments.
pub fn significant(text: &str, part: Range<usize>) -> impl Iterator<Item = (Token, Range<usize>)> {
    let start = part.start;
    let all = tokens(&text[part]).filter(|(token, _)| !matches!(token, Token::Blank | Token::Comment | Token::LineEnd));
    all.map(move |(token, range)| (token, start + range.start..start + range.end))
}

/// Those of the statement that starts this part of a source.
pub fn declared(id: SourceId, source: &Source, part: Range<usize>) -> Vec<Declaration> {
    let (text, mut tokens) = (&source.text, significant(&source.text, part.clone()));
    let Some((_, first)) = tokens.next() else { return vec![] };
    let kind = match &text[first.clone()] {
        "game" | "puzzle" => Kind::Game,
        "def" => Kind::Function,
        "let" => Kind::Value,
        _ => return vec![],
    };
    let end = significant(text, part).last().map_or(first.end, |(_, last)| last.end);
    let head = Vec::from_iter(tokens.take_while(|(_, range)| !matches!(&text[range.clone()], "=" | "{")));
    let shown =
        first.start..if kind == Kind::Value { end } else { head.last().map_or(first.end, |(_, last)| last.end) };
    let heading = words::clip(&words::join(text[shown].split_whitespace().take(LONGEST_HEADING), " "), LONGEST_HEADING);
    let names = head.iter().filter(|(token, range)| *token == Token::Word && !RESERVED.contains(&&text[range.clone()]));
    let declaration = |(_, range): &(Token, Range<usize>)| Declaration {
        name: text[range.clone()].to_owned(),
        kind,
        place: Span::new(id, range.start, range.end),
        statement: Span::new(id, first.start, end),
        heading: heading.clone(),
        comment: source.comment_above(first.start),
    };
    names.take(if kind == Kind::Value { usize::MAX } else { 1 }).map(declaration).collect()
}
