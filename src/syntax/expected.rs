//! Says what the parser expected, in the user's words.

use pest::error::{Error as ParseError, ErrorVariant, InputLocation};

use super::tokens::{Token, tokens};
use super::{Builder, Rule, too_deep};
use crate::base::{Error, Fault, Span, words};

/// Signs of two characters, which a message quotes whole.
const DIGRAPHS: [&str; 12] = ["->", "=>", "==", "!=", "<=", ">=", "+=", "-=", "&&", "||", "//", ".."];

/// The token that the parser refused, and its surroundings.
pub struct Scene<'a> {
    pub token: Option<Token>,
    pub found: &'a str,
    /// The statement's text before the token, trimmed.
    pub before: &'a str,
    /// Whether no space stands between the two.
    pub touches: bool,
    expected: &'a [Rule],
}

impl Builder<'_> {
    pub(super) fn explain(&self, error: &ParseError<Rule>) -> Error {
        let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
        let rest = self.text[offset..].trim_start_matches(' ');
        let offset = self.text.len() - rest.len();
        let (token, length) = match tokens(rest).next() {
            _ if DIGRAPHS.iter().any(|sign| rest.starts_with(sign)) => (Some(Token::Sign), 2),
            Some((token, range)) => (Some(token), range.end),
            None => (None, 0),
        };
        let span = Span::new(self.source, offset, offset + length);
        let ErrorVariant::ParsingError { positives, .. } = &error.variant else { return too_deep(span) };
        let read = self.text[..offset].trim_end();
        let before = read.rsplit(['\n', ';']).next().unwrap_or("").trim_start();
        let is_fresh = self.text[read.len()..offset].contains('\n') || read.ends_with(';');
        let scene = Scene { token, found: &rest[..length], before, touches: read.len() == offset, expected: positives };
        let error = Error::new(scene.message()).maybe_hint(scene.hint());
        let last = Span::new(self.source, self.text.floor_char_boundary(read.len().saturating_sub(1)), read.len());
        match token {
            _ if rest.trim().is_empty() && scene.could_go_on() => error.at(last).with_fault(Fault::Incomplete),
            None | Some(Token::LineEnd) => error.at(last),
            _ if is_fresh && scene.wants_value() => error.at(span).related(last, "the statement goes on after this"),
            _ => error.at(span),
        }
    }
}

impl Scene<'_> {
    pub fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    pub fn at_statement(&self) -> bool {
        self.expects(Rule::let_) || self.expects(Rule::let_word)
    }

    pub fn after_value(&self) -> bool {
        self.expects(Rule::infix)
    }

    pub fn wants_value(&self) -> bool {
        !self.at_statement() && (self.expects(Rule::expr) || self.expects(Rule::number))
    }

    fn could_go_on(&self) -> bool {
        self.wants_value() || [Rule::then_word, Rule::else_word, Rule::rules].into_iter().any(|rule| self.expects(rule))
    }

    fn message(&self) -> String {
        let found = match self.token {
            None => "the end of the input".to_owned(),
            Some(Token::LineEnd) => "the end of the line".to_owned(),
            Some(Token::Sign) if !self.found.is_ascii() || self.found.starts_with(char::is_control) => {
                let sign = self.found.chars().next().unwrap_or_default();
                format!("`{}` (U+{:04X})", sign.escape_debug(), sign as u32)
            }
            _ => format!("`{}`", words::clip(self.found, 30)),
        };
        format!("expected {}, found {found}", self.wanted())
    }

    fn wanted(&self) -> String {
        if self.at_statement() {
            return "a statement".to_owned();
        } else if self.expects(Rule::game_rule) {
            return "a rule".to_owned();
        } else if self.wants_value() {
            return "a value".to_owned();
        }
        let mut wanted: Vec<&str> = vec![];
        for name in self.expected.iter().filter_map(|&rule| describe(rule)) {
            if !wanted.contains(&name) {
                wanted.push(name);
            }
        }
        if self.after_value() {
            wanted.insert(0, "an operator");
            if !wanted.iter().any(|name| name.starts_with('`') && *name != "`,`" && *name != "`from`") {
                wanted.push("the end of the line");
            }
        }
        if wanted.is_empty() { "the end of the line".to_owned() } else { words::list(wanted, "or") }
    }
}

fn describe(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::name | Rule::pattern => "a name",
        Rule::coordinate | Rule::place | Rule::update => "a coordinate",
        Rule::string => "a file name in double quotes",
        Rule::action => "`move`, `subtract`, `reduce` or `rewrite`",
        Rule::parameters | Rule::coordinates => "`(`",
        Rule::rules => "`{`",
        Rule::equals => "`=`",
        Rule::assign => "`=`, `+=` or `-=`",
        Rule::in_ => "`in`",
        Rule::less => "`<`",
        Rule::less_equal => "`<=`",
        Rule::arrow => "`->`",
        Rule::comma => "`,`",
        Rule::close_paren => "`)`",
        Rule::close_bracket => "`]`",
        Rule::close_brace => "`}`",
        Rule::close_floor => "`⌋`",
        Rule::close_ceiling => "`⌉`",
        Rule::if_word => "`if`",
        Rule::then_word => "`then`",
        Rule::else_word => "`else`",
        Rule::from_word => "`from`",
        Rule::final_word => "`final`",
        Rule::wins_word => "`wins`",
        _ => return None,
    })
}
