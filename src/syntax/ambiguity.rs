//! Refuses spellings that could be read in two ways, and shows both.

use super::literals::SUPERSCRIPTS;
use super::operators::{Level, Link};
use super::tree::{Expr, ExprKind, Operator, Unary};
use super::{Builder, Rule};
use crate::base::{Error, Result, Span, words};

fn refuse(span: Span, message: &str, hint: impl Into<String>) -> Result<()> {
    Err(Error::new(message).at(span).hint(hint))
}

impl Builder<'_> {
    /// Checks a run of operators of one level.
    pub(super) fn refuse_ambiguity(&self, level: Level, first: &Expr, links: &[Link]) -> Result<()> {
        if let Some(link) = links.iter().find(|link| link.sign == Rule::equals) {
            return self.refuse_equals(first, link.span);
        }
        if links.len() > 1 {
            refuse_chain(level, links)?;
        }
        let mut left = first;
        for link in links {
            self.refuse_link(left, link, links.len() > 1)?;
            left = &link.operand.expr;
        }
        Ok(())
    }

    /// `Nim(1,000)` would be two heaps.
    pub(super) fn refuse_thousands(&self, number: Span) -> Result<()> {
        let group = number.of(self.text);
        let is_group = group.len() == 3 && group.starts_with('0') && group.bytes().all(|byte| byte.is_ascii_digit());
        if is_group && self.text[..number.start()].strip_suffix(',').is_some_and(ends_with_number) {
            let hint = "write `1_000` for one number, or `1, 0` for two";
            return refuse(number, "this comma could mark thousands or separate two numbers", hint);
        }
        Ok(())
    }

    fn refuse_equals(&self, left: &Expr, sign: Span) -> Result<()> {
        let is_name = |expr: &Expr| matches!(expr.kind, ExprKind::Name(_));
        let is_first = self.starts_statement(left.span);
        let (purpose, keyword) = match &left.kind {
            ExprKind::Name(_) if is_first => ("name a value", "let"),
            ExprKind::Call { arguments, .. } if is_first && arguments.iter().all(|(_, value)| is_name(value)) => {
                ("define a function", "def")
            }
            _ => return refuse(sign, "a lone `=` does not compare", "write `==`"),
        };
        let hint = format!("to {purpose} write `{keyword} {} = …`; to compare write `==`", self.clipped(left.span));
        refuse(sign, "a lone `=` neither defines nor compares", hint)
    }

    fn refuse_link(&self, left: &Expr, link: &Link, is_chain: bool) -> Result<()> {
        let right = &link.operand.expr;
        match link.sign {
            Rule::caret if is_chain || ends_with_superscript(left.span.of(self.text)) => {
                let hint = "write `a xor b xor c` for the nim-sum, or `a ** (b ** c)` for a tower of powers";
                refuse(link.span, "`^` does not chain", hint)
            }
            Rule::caret if !is_number(left) && !is_number(right) => {
                let (a, b) = (self.clipped(left.span), self.clipped(right.span));
                let hint = format!("write `{a} xor {b}` for the nim-sum, or `{a} ** {b}` for the power");
                refuse(link.span, "`^` could mean `xor` or a power here", hint)
            }
            Rule::plus | Rule::minus if link.operand.has_bare_mod => {
                let sign = link.span.of(self.text);
                let hint = format!("write `(a {sign} b) mod m` or `a {sign} (b mod m)`");
                refuse(link.span, "`mod` after a sum needs brackets", hint)
            }
            Rule::times | Rule::minus if self.is_star_or_product(left, link) => {
                let hint = "write `2 * -1` for the product, or `2* - 1` for 2 plus star minus 1";
                refuse(link.span, "this `*` is ambiguous: it could be a star or a product", hint)
            }
            _ => Ok(()),
        }
    }

    fn clipped(&self, span: Span) -> String {
        words::clip(span.of(self.text), 30)
    }

    fn starts_statement(&self, span: Span) -> bool {
        self.text[..span.start()].trim_end_matches(' ').chars().next_back().is_none_or(|c| c == '\n' || c == ';')
    }

    /// `2*-1` and `2* -1`.
    fn is_star_or_product(&self, left: &Expr, link: &Link) -> bool {
        let (before, after) = (&self.text[..left.span.end()], &self.text[link.span.end()..]);
        let is_star = |c| c == '*' || c == '∗';
        if link.sign == Rule::times {
            let touches = left.span.end() == link.span.start() && link.span.of(self.text).starts_with(is_star);
            return touches && ends_with_number(before) && after.starts_with(['-', '−']);
        }
        before.strip_suffix(is_star).is_some_and(ends_with_number) && !after.starts_with(char::is_whitespace)
    }
}

/// Digits that are neither the end of a name nor a count of arrows.
fn ends_with_number(text: &str) -> bool {
    let rest = text.trim_end_matches(char::is_numeric);
    rest.len() < text.len() && !rest.ends_with(|c: char| c.is_alphabetic() || "_↑↓".contains(c))
}

fn ends_with_superscript(text: &str) -> bool {
    text.ends_with(|c| SUPERSCRIPTS.contains(c))
}

fn is_number(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Unary(Unary::Negate, operand) => is_number(operand),
        ExprKind::Chain(top, rest) => {
            matches!(&rest[..], [(Operator::Divide, bottom)] if is_number(top) && is_number(bottom))
        }
        kind => matches!(kind, ExprKind::Int(_) | ExprKind::Number(_)),
    }
}

fn refuse_chain(level: Level, links: &[Link]) -> Result<()> {
    let all = |signs: [Rule; 2]| links.iter().all(|link| signs.contains(&link.sign));
    let span = links[0].span;
    match level {
        Level::Iff => refuse(span, "`iff` does not chain", "write `(a iff b) and (b iff c)`, or `(a iff b) iff c`"),
        Level::Range => refuse(span, "a range has two ends", "for steps write `[a + k * step for k in 0..n]`"),
        Level::Compare if !all([Rule::less, Rule::less_equal]) && !all([Rule::greater, Rule::greater_equal]) => {
            let hint = "only `<` with `<=`, or `>` with `>=`, chain; join the others with `and`, or add brackets";
            refuse(span, "these comparisons do not chain", hint)
        }
        _ => Ok(()),
    }
}
