//! A rough split into tokens that never fails. It serves the layout pass, error messages and highlighting.

use std::ops::Range;

use crate::builtin::Builtin;

pub const RESERVED: [&str; 24] = [
    "game", "puzzle", "let", "def", "import", "assert", "prove", "print", "for", "in", "if", "then", "else", "with",
    "and", "or", "not", "xor", "mod", "iff", "implies", "true", "false", "none",
];
pub const STATEMENT_WORDS: [&str; 8] = ["game", "puzzle", "let", "def", "import", "assert", "prove", "print"];
/// A rule starts with one of these, and may go on with the others. None is reserved.
pub const RULE_WORDS: [&str; 15] = [
    "move", "left", "right", "subtract", "reduce", "rewrite", "require", "clamp", "win", "lose", "draw", "end",
    "final", "goal", "picture",
];
pub const INNER_RULE_WORDS: [&str; 6] = ["from", "rotated", "scoring", "again", "when", "wins"];
const BRACKETS: [(char, char); 5] = [('(', ')'), ('[', ']'), ('{', '}'), ('⌊', '⌋'), ('⌈', '⌉')];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Word,
    Number,
    String { closed: bool },
    Comment,
    LineEnd,
    Blank,
    Open { closer: char },
    Close,
    Sign,
}

/// What gets a colour of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Keyword,
    Builtin,
    Number,
    String,
    Comment,
}

impl Token {
    pub fn class(self, text: &str) -> Option<Class> {
        match self {
            Token::Word if keywords().any(|word| word == text) => Some(Class::Keyword),
            Token::Word => Builtin::named(text).map(|_| Class::Builtin),
            Token::Number => Some(Class::Number),
            Token::String { .. } => Some(Class::String),
            Token::Comment => Some(Class::Comment),
            _ => None,
        }
    }
}

pub fn keywords() -> impl Iterator<Item = &'static str> {
    RESERVED.into_iter().chain(RULE_WORDS).chain(INNER_RULE_WORDS)
}

pub fn is_name_part(c: char) -> bool {
    c != '·' && (unicode_ident::is_xid_continue(c) || ('₀'..='₉').contains(&c))
}

pub fn tokens(text: &str) -> impl Iterator<Item = (Token, Range<usize>)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let (token, length) = first_token(&text[start..])?;
        start += length;
        Some((token, start - length..start))
    })
}

fn first_token(text: &str) -> Option<(Token, usize)> {
    let first = text.chars().next()?;
    let run = |part: fn(char) -> bool| text.find(|c| !part(c)).unwrap_or(text.len());
    Some(match first {
        '\n' => (Token::LineEnd, 1),
        '#' => (Token::Comment, run(|c| c != '\n')),
        '"' => string(text, &['"']),
        '“' | '„' => string(text, &['”', '“']),
        '0'..='9' => (Token::Number, run(|c| c.is_ascii_digit() || c == '_')),
        _ if first.is_whitespace() => (Token::Blank, run(|c| c.is_whitespace() && c != '\n')),
        _ if first == '_' || unicode_ident::is_xid_start(first) => (Token::Word, run(is_name_part)),
        _ => match BRACKETS.iter().find(|(opener, closer)| first == *opener || first == *closer) {
            Some(&(opener, closer)) if first == opener => (Token::Open { closer }, first.len_utf8()),
            Some(_) => (Token::Close, first.len_utf8()),
            None => (Token::Sign, first.len_utf8()),
        },
    })
}

fn string(text: &str, closers: &[char]) -> (Token, usize) {
    let mut chars = text.char_indices().skip(1);
    while let Some((offset, c)) = chars.next() {
        if c == '\\' {
            chars.next();
        } else if closers.contains(&c) {
            return (Token::String { closed: true }, offset + c.len_utf8());
        }
    }
    (Token::String { closed: false }, text.len())
}
