//! Colours for the input, and the partner of the bracket at the cursor.

use crate::builtin::Builtin;
use crate::syntax::tokens::{RESERVED, RULE_WORDS, Token, tokens};

const KEYWORD: &str = "35";
const BUILTIN: &str = "34";
const NUMBER: &str = "36";
const STRING: &str = "32";
const COMMENT: &str = "90";
const PARTNER: &str = "1;4";

fn is_keyword(word: &str) -> bool {
    RESERVED.contains(&word) || RULE_WORDS.contains(&word)
}

/// The text from byte `from` on, with escape sequences. What lies before it are the input's earlier lines.
pub fn paint(text: &str, from: usize, cursor: Option<usize>, colour: bool) -> String {
    let partner = cursor.and_then(|cursor| partner(text, cursor));
    let mut painted = String::new();
    for (token, range) in tokens(text).filter(|(_, range)| range.end > from) {
        let piece = &text[range.start.max(from)..range.end];
        let code = match token {
            _ if partner == Some(range.start) => Some(PARTNER),
            _ if !colour => None,
            Token::Word if is_keyword(piece) || text[..range.start].trim_start() == ":" => Some(KEYWORD),
            Token::Word if Builtin::named(piece).is_some() => Some(BUILTIN),
            Token::Number => Some(NUMBER),
            Token::String { .. } => Some(STRING),
            Token::Comment => Some(COMMENT),
            _ => None,
        };
        match code {
            Some(code) => painted += &format!("\x1b[{code}m{piece}\x1b[0m"),
            None => painted += piece,
        }
    }
    painted
}

/// Where the partner starts of the bracket just before the cursor, or else of the one under it.
fn partner(text: &str, cursor: usize) -> Option<usize> {
    let (mut open, mut pairs) = (vec![], vec![]);
    for (token, range) in tokens(text) {
        match token {
            Token::Open { closer } => open.push((closer, range)),
            Token::Close => {
                if let Some((_, opener)) = open.pop_if(|(closer, _)| text[range.clone()].starts_with(*closer)) {
                    pairs.extend([(opener.clone(), range.start), (range, opener.start)]);
                }
            }
            _ => {}
        }
    }
    let before = pairs.iter().find(|(bracket, _)| bracket.end == cursor);
    before.or_else(|| pairs.iter().find(|(bracket, _)| bracket.start == cursor)).map(|(_, partner)| *partner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_pair_across_strings_and_by_kind() {
        assert_eq!(partner("f(\")\", [1])", 11), Some(1));
        assert_eq!(partner("⌊x⌋", 0), Some(4));
        assert_eq!(partner("(]", 2), None);
    }

    #[test]
    fn a_string_goes_on_from_an_earlier_line() {
        assert_eq!(paint("\"a\nlet\"", 3, None, true), "\x1b[32mlet\"\x1b[0m");
    }
}
