//! Goes on after a syntax error: the statement that has it is blanked out, and the rest is parsed again.

use super::tokens::{RESERVED, STATEMENT_WORDS, Token, tokens};
use crate::base::{Error, Fault, Result};

/// The first error in the text with the others that `parse` finds, up to `most`; and the rest of the text, if it parses.
pub fn all_errors<T>(first: Error, text: &str, most: usize, parse: impl Fn(&str) -> Result<T>) -> (Error, Option<T>) {
    let (starts, mut rest, mut errors, mut parsed) = (statement_starts(text), text.to_owned(), vec![first], None);
    while let Some(error) =
        errors.last().filter(|error| parsed.is_none() && errors.len() < most && error.fault != Fault::Size)
        && let Some(span) = error.span
    {
        // A statement that is left open shows its error only in the next one.
        let place = error.related.as_ref().map_or(span.start(), |(other, _)| other.start().min(span.start()));
        let next = starts.partition_point(|&start| start <= place);
        let statement = starts[next - 1]..starts.get(next).copied().unwrap_or(text.len());
        if rest[statement.clone()].trim().is_empty() {
            break;
        }
        rest.replace_range(statement.clone(), &" ".repeat(statement.len()));
        parsed = parse(&rest).map_err(|another| errors.push(another)).ok();
    }
    errors.sort_by_key(|error| error.span.map(|span| span.start()));
    errors.dedup_by_key(|error| error.span);
    (errors.remove(0).followed_by(errors), parsed)
}

/// The offsets at which a statement surely starts. Missing one only hides an error, while a wrong one would invent some.
pub fn statement_starts(text: &str) -> Vec<usize> {
    let (mut starts, mut depth, mut could_end, mut is_after_break) = (vec![0], 0usize, true, false);
    for (token, range) in tokens(text) {
        let word = &text[range.clone()];
        if matches!(token, Token::Blank | Token::Comment | Token::LineEnd) || word == ";" {
            is_after_break |= token == Token::LineEnd || word == ";";
            continue;
        }
        let is_plain = matches!(word, "true" | "false" | "none") || !RESERVED.contains(&word);
        let is_operand = matches!(token, Token::Word | Token::Number | Token::String { .. }) && is_plain;
        let is_keyword = STATEMENT_WORDS.contains(&word) && text[range.end..].starts_with(' ');
        if is_after_break && (is_keyword || (depth == 0 && could_end && is_operand)) {
            starts.push(range.start);
            depth = 0;
        }
        match token {
            Token::Open { .. } => depth += 1,
            Token::Close => depth = depth.saturating_sub(1),
            _ => {}
        }
        (could_end, is_after_break) = (is_operand || token == Token::Close, false);
    }
    starts
}
