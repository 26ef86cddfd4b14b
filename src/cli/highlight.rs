//! Colours for the input, and the partner of the bracket at the cursor.

use crate::syntax::tokens::{Class, Token, tokens};

const PARTNER: &str = "1;4";

fn code_of(class: Class) -> &'static str {
    match class {
        Class::Keyword => "35",
        Class::Builtin => "34",
        Class::Number => "36",
        Class::String => "32",
        Class::Comment => "90",
    }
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
            Token::Word if text[..range.start].trim_start() == ":" => Some(code_of(Class::Keyword)),
            _ => token.class(piece).map(code_of),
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
