//! The right spelling for a slip in the syntax, where one can be guessed.

use super::Rule;
use super::expected::Scene;
use super::tokens::{INNER_RULE_WORDS, RESERVED, RULE_WORDS, STATEMENT_WORDS, Token, is_name_part};
use crate::base::words;

const NO_LOOPS: &str = "there are no loops; `for` follows what it repeats: `print n for n in 1..5`";
const GAIN: &str =
    "the order is the move, `scoring`, `again` and then the clauses: `subtract t scoring t again for t in S`";

impl Scene<'_> {
    pub fn hint(&self) -> Option<String> {
        if self.expects(Rule::game_rule) || self.expects(Rule::action) {
            return Some(self.at_rule());
        }
        let wants_name = !self.at_statement() && (self.expects(Rule::name) || self.expects(Rule::pattern));
        if wants_name && RESERVED.contains(&self.found) {
            return Some(format!("`{}` is a reserved word; choose another name", self.found));
        }
        let known = self.in_statement().or_else(|| self.in_rule()).or_else(|| self.in_expression());
        known.map(str::to_owned).or_else(|| self.for_word())
    }

    fn first_word(&self) -> &str {
        self.before.split(|c| !is_name_part(c)).next().unwrap_or("")
    }

    fn follows(&self, word: &str) -> bool {
        self.before.split(|c| !is_name_part(c)).any(|own| own == word)
    }

    fn after_number(&self) -> bool {
        self.after_value() && self.before.ends_with(|c: char| c.is_ascii_digit())
    }

    fn at_rule(&self) -> String {
        let hint = match self.found {
            ":" if self.expects(Rule::action) => "write the player without a colon: `left move …`",
            "if" | "for" | "with" => "a clause follows its rule: `move n - k for k in 1..3 if k != 2`",
            "end" if self.expects(Rule::wins_word) => "ask who is to move: `end if mover == L and …`",
            "win" | "lose" | "loses" | "draw" if self.expects(Rule::wins_word) => {
                "an ending names the winner: `left wins if …` or `right wins if …`"
            }
            "wins" => "write `win if …` for the player to move, or name the winner: `left wins if …`",
            "scoring" | "again" | "score" => GAIN,
            "let" | "def" => "define it outside the game, or name a value after the rule: `move n - k with k = 2`",
            _ => {
                return words::did_you_mean(self.found, RULE_WORDS)
                    .unwrap_or_else(|| format!("a rule starts with {}", words::list(RULE_WORDS, "or")));
            }
        };
        hint.to_owned()
    }

    fn in_statement(&self) -> Option<&'static str> {
        let keyword = self.first_word();
        Some(match self.found {
            "if" if self.at_statement() => "no statement starts with `if`: write `print if …`, or put it in brackets",
            "for" if self.at_statement() => NO_LOOPS,
            ":" | "{" | "do" | "print" if self.after_value() && self.follows("for") => NO_LOOPS,
            _ if self.expects(Rule::coordinates) || self.expects(Rule::coordinate) => {
                "a game names its coordinates: `game Name(x, y) { … }`"
            }
            ":" | "=" if self.expects(Rule::rules) => "the rules stand in braces: `game Name(n) { subtract {1, 2} }`",
            _ if self.expects(Rule::parameters) && keyword == "def" => {
                "write `def f(x) = …` for a function, or `let name = …` for a value"
            }
            ":" | "{" if self.expects(Rule::equals) && keyword == "def" => {
                "the body is one expression: `def f(n) = n + 1`"
            }
            "(" if self.expects(Rule::equals) && keyword == "let" => "for a function write `def f(x) = …`",
            "," if self.expects(Rule::in_) && !self.after_value() => "put several names in brackets: `for (x, y) in …`",
            "," if self.after_value() && self.follows("for") => {
                "each variable has its own `for`: `for x < 3 for y < 3`"
            }
            _ => return None,
        })
    }

    fn in_rule(&self) -> Option<&'static str> {
        Some(match self.found {
            _ if self.follows("clamp") && self.expects(Rule::less_equal) && !self.expects(Rule::in_) => {
                "write `clamp y <= bound`; for any other condition use `require`"
            }
            "," | "or" if self.follows("subtract") && self.follows("from") => "write one rule for each coordinate",
            "," if self.follows("subtract") => "put the amounts in braces: `subtract {1, 2, 3}`",
            "," if self.follows("move") && self.after_value() => {
                "write `move (x, y)` for one move to these coordinates, or `move a; move b` for two moves"
            }
            "scoring" | "again" if self.after_value() || self.follows("again") => GAIN,
            "score" | "scores" if self.after_value() => GAIN,
            _ if self.follows("final")
                && ["left", "right"].iter().any(|side| self.before.trim_end().ends_with(side)) =>
            {
                "the player comes first: `left final …`"
            }
            "when" if self.follows("scoring") => "`when` follows `again`; a condition on the whole move follows `if`",
            "from" if self.follows("scoring") || self.follows("again") => "write `subtract t from x scoring t`",
            "or" | "and" if self.follows("reduce") => "`reduce x, y` lowers any one of them",
            "->" | "→" if self.follows("move") => "a move names only where it goes: `move n - 1`",
            "=" if self.follows("move") && self.wants_value() => "the updates are `=`, `+=` and `-=`: `move n = n * 2`",
            _ => return None,
        })
    }

    fn in_expression(&self) -> Option<&'static str> {
        let after_value = self.after_value();
        Some(match self.found {
            _ if self.expects(Rule::else_word) => "a choice has both branches: `if c then a else b`",
            "->" | "→" => "a function is written `x => …`",
            "<" if self.touches && self.before.ends_with('=') => "write `<=`",
            ">" if self.touches && self.before.ends_with('<') => "write `!=`",
            "." if self.before.ends_with("..") => "a range has two dots: `1..5`",
            ".." | "…" if self.wants_value() => {
                "a range has both ends, `1..5`; for steps write `[1 + 2 * k for k < 5]`"
            }
            "." if self.wants_value() => "a decimal starts with a digit: `0.5`",
            "then" | "else" if after_value => {
                "an `if` after a value, or at the start of a line, is a clause; a choice is `(if c then a else b)`"
            }
            "for" if after_value => "a comprehension stands in `[ ]`, in `{ }` or as a call's only argument",
            "where" | "when" | "such" if after_value => "write `if` before a condition, or `with` before a local name",
            "step" | "by" if after_value => "for steps write `[a + k * step for k in 0..n]`",
            ":" if after_value && self.expects(Rule::close_brace) && self.expects(Rule::bars) => {
                "a set is built by `{x for x in xs if c}`"
            }
            ":" if after_value && self.expects(Rule::slice_from) => "a slice takes a range: `a[1..<3]` or `a[2..]`",
            "±" if after_value => "write `a + ±b`",
            _ if after_value && self.before.ends_with(['*', '∗']) => {
                "this `*` is a star; write `2 * x` for a product, or `nimber(n)` for a nimber"
            }
            _ if self.after_number() && self.touches && is_exponent(self.found) => "there are no floats; write `10^6`",
            _ if self.touches && self.before.ends_with('0') && is_in_other_base(self.found) => {
                "numbers are written in decimal; `digits(n, base: 2)` lists the digits in another base"
            }
            _ => return None,
        })
    }

    /// For a word that is misspelled, or that lacks the sign before it.
    fn for_word(&self) -> Option<String> {
        if !self.after_value() {
            return None;
        }
        if self.before == self.first_word() && !self.before.starts_with(|c: char| c.is_ascii_digit()) {
            let is_operand = matches!(self.token, Some(Token::Word | Token::Number));
            let call = is_operand.then(|| format!("a call has brackets: `{}(…)`", words::clip(self.before, 30)));
            return words::did_you_mean(self.before, STATEMENT_WORDS).or(call);
        }
        if self.token != Some(Token::Word) {
            return None;
        }
        if self.after_number() && (self.touches || self.found.chars().count() == 1) {
            return Some(format!("for a product write `… * {}`", self.found));
        }
        words::did_you_mean(self.found, RESERVED.into_iter().chain(INNER_RULE_WORDS))
    }
}

/// The `e6` of `1e6`.
fn is_exponent(word: &str) -> bool {
    word.strip_prefix(['e', 'E']).is_some_and(|digits| digits.parse::<u32>().is_ok())
}

/// The `b101` of `0b101`, or the `xff` of `0xff`.
fn is_in_other_base(word: &str) -> bool {
    word.strip_prefix(['b', 'o', 'x']).is_some_and(|digits| u128::from_str_radix(digits, 16).is_ok())
}
