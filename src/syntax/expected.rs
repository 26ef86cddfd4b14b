//! Says what the parser expected in the user's words, with the right spelling where one is known.

use pest::error::{ErrorVariant, InputLocation};

use super::tokens::{RESERVED, RULE_WORDS, Token, tokens};
use super::{Builder, Rule, too_deep};
use crate::base::{Error, Fault, Span, words};

/// The token that the parser refused, and its surroundings.
struct Scene<'a> {
    token: Option<Token>,
    found: &'a str,
    /// The text from the token on.
    rest: &'a str,
    /// The statement's text before the token, trimmed.
    before: &'a str,
    expected: &'a [Rule],
}

impl Builder<'_> {
    pub(super) fn explain(&self, error: &pest::error::Error<Rule>) -> Error {
        let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
        let rest = self.text[offset..].trim_start_matches(' ');
        let offset = self.text.len() - rest.len();
        let (token, length) = tokens(rest).next().map_or((None, 0), |(token, range)| (Some(token), range.end));
        let span = Span::new(self.source, offset, offset + length);
        let ErrorVariant::ParsingError { positives, .. } = &error.variant else { return too_deep(span) };
        let read = self.text[..offset].trim_end();
        let before = read.rsplit(['\n', ';']).next().unwrap_or("").trim_start();
        let is_fresh = self.text[read.len()..offset].contains('\n') || read.ends_with(';');
        let scene = Scene { token, found: &rest[..length], rest, before, expected: positives };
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
    fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    fn at_statement(&self) -> bool {
        self.expects(Rule::let_) || self.expects(Rule::let_word)
    }

    fn after_value(&self) -> bool {
        self.expects(Rule::infix)
    }

    fn wants_value(&self) -> bool {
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

    fn hint(&self) -> Option<String> {
        let (found, before) = (self.found, self.before);
        let first_word = before.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or("");
        let after_number = self.after_value() && before.ends_with(|c: char| c.is_ascii_digit());
        let hint = match found {
            _ if self.expects(Rule::game_rule) || self.expects(Rule::action) => {
                let starts = &RULE_WORDS[..12];
                return words::did_you_mean(found, starts.iter().copied())
                    .or_else(|| Some(format!("a rule starts with {}", words::list(starts, "or"))));
            }
            "if" if self.at_statement() => "no statement starts with `if`: write `print if …`, or put it in brackets",
            _ if self.expects(Rule::less_equal) && before.contains("clamp") && !self.expects(Rule::in_) => {
                "write `clamp y <= bound`; for any other condition use `require`"
            }
            _ if RESERVED.contains(&found) && (self.expects(Rule::name) || self.expects(Rule::pattern)) => {
                return Some(format!("`{found}` is a reserved word; choose another name"));
            }
            _ if self.expects(Rule::coordinates) || self.expects(Rule::coordinate) => {
                "a game names its coordinates: `game Name(x, y) { … }`"
            }
            _ if self.expects(Rule::parameters) && first_word == "def" => {
                "write `def f(x) = …` for a function, or `let name = …` for a value"
            }
            _ if self.expects(Rule::else_word) => "a choice has both branches: `if c then a else b`",
            "(" if self.expects(Rule::equals) && first_word == "let" => "for a function write `def f(x) = …`",
            "," if self.expects(Rule::in_) && !self.after_value() => "put several names in brackets: `for (x, y) in …`",
            "," if self.after_value() && before.contains("for ") => {
                "each variable has its own `for`: `for x < 3 for y < 3`"
            }
            "," if self.after_value() && before.contains("move ") => {
                "put the new coordinates in brackets: `move (x, y)`"
            }
            "then" | "else" if self.after_value() => {
                "an `if` after a value, or at the start of a line, is a clause; a choice is `(if c then a else b)`"
            }
            "for" if self.after_value() => "a comprehension stands in `[ ]`, in `{ }` or as a call's only argument",
            "±" if self.after_value() => "write `a + ±b`",
            _ if self.after_value() && before.ends_with(['*', '∗']) => {
                "this `*` is a star; write `2 * x` for a product, or `nimber(n)` for a nimber"
            }
            _ if after_number && found.starts_with(['e', 'E']) && found[1..].parse::<u32>().is_ok() => {
                "there are no floats; write `10^6`"
            }
            _ if self.after_value() && before == first_word => {
                return words::did_you_mean(first_word, RESERVED[..8].iter().copied());
            }
            _ if self.token == Some(Token::Word) && self.after_value() => {
                let near = words::did_you_mean(found, RESERVED.into_iter().chain(["from", "rotated"]));
                return near.or_else(|| after_number.then(|| format!("for a product write `… * {found}`")));
            }
            _ if self.rest.starts_with("->") || found == "→" => "a function is written `x => …`",
            _ => return None,
        };
        Some(hint.to_owned())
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
        _ => return None,
    })
}
