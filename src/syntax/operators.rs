//! Precedence, and the refusal of spellings that could be read in two ways.

use std::collections::VecDeque;

use super::tree::{Comparison, Expr, ExprKind, Operator, Unary};
use super::{Builder, Node, Rule, children, next};
use crate::base::{Error, Result, Span, words};

/// Loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Any,
    Iff,
    Implies,
    Or,
    And,
    Not,
    Compare,
    Range,
    Xor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Negate,
    Power,
}

#[derive(Clone, Copy)]
enum Meaning {
    Apply(Operator),
    Compare(Comparison),
    Range { inclusive: bool },
}

/// An operator as written, with its right operand.
struct Link {
    sign: Rule,
    span: Span,
    meaning: Meaning,
    operand: Operand,
}

struct Operand {
    expr: Expr,
    /// Whether it is a product that holds the word `mod` outside any brackets.
    has_bare_mod: bool,
}

impl From<Expr> for Operand {
    fn from(expr: Expr) -> Operand {
        Operand { expr, has_bare_mod: false }
    }
}

fn infix(sign: Rule) -> (Level, Meaning) {
    use Meaning::{Apply, Compare};
    match sign {
        Rule::iff => (Level::Iff, Apply(Operator::Iff)),
        Rule::implies => (Level::Implies, Apply(Operator::Implies)),
        Rule::or => (Level::Or, Apply(Operator::Or)),
        Rule::and => (Level::And, Apply(Operator::And)),
        Rule::unequal => (Level::Compare, Compare(Comparison::Unequal)),
        Rule::less => (Level::Compare, Compare(Comparison::Less)),
        Rule::less_equal => (Level::Compare, Compare(Comparison::LessEqual)),
        Rule::greater => (Level::Compare, Compare(Comparison::Greater)),
        Rule::greater_equal => (Level::Compare, Compare(Comparison::GreaterEqual)),
        Rule::in_ => (Level::Compare, Compare(Comparison::In)),
        Rule::not_in => (Level::Compare, Compare(Comparison::NotIn)),
        Rule::range_open => (Level::Range, Meaning::Range { inclusive: false }),
        Rule::range_closed => (Level::Range, Meaning::Range { inclusive: true }),
        Rule::xor => (Level::Xor, Apply(Operator::Xor)),
        Rule::bit_and => (Level::BitAnd, Apply(Operator::BitAnd)),
        Rule::shift_left => (Level::Shift, Apply(Operator::ShiftLeft)),
        Rule::shift_right => (Level::Shift, Apply(Operator::ShiftRight)),
        Rule::plus => (Level::Sum, Apply(Operator::Add)),
        Rule::minus => (Level::Sum, Apply(Operator::Subtract)),
        Rule::times => (Level::Product, Apply(Operator::Multiply)),
        Rule::divide => (Level::Product, Apply(Operator::Divide)),
        Rule::floor_divide => (Level::Product, Apply(Operator::FloorDivide)),
        Rule::remainder | Rule::modulo => (Level::Product, Apply(Operator::Remainder)),
        Rule::power | Rule::caret => (Level::Power, Apply(Operator::Power)),
        _ => (Level::Compare, Compare(Comparison::Equal)),
    }
}

type Nodes<'a> = VecDeque<Node<'a>>;

fn next_sign(nodes: &Nodes) -> Option<Rule> {
    Some(nodes.front()?.clone().into_inner().next()?.as_rule())
}

impl Builder<'_> {
    pub(super) fn expr(&mut self, node: Node) -> Result<Expr> {
        let span = self.span(&node);
        self.tighter_than(Level::Any, &mut node.into_inner().collect(), span).map(|operand| operand.expr)
    }

    /// Reads an operand and every following operator that binds tighter than `floor`.
    fn tighter_than(&mut self, floor: Level, nodes: &mut Nodes, near: Span) -> Result<Operand> {
        self.nested(1, near, |this| {
            let mut left = Operand::from(this.operand(nodes)?);
            while let Some(level) = next_sign(nodes).map(|sign| infix(sign).0).filter(|&level| level > floor) {
                let mut links = vec![];
                while let Some(sign) = next_sign(nodes).filter(|&sign| infix(sign).0 == level) {
                    let span = this.span(&nodes.pop_front().expect("it was just seen"));
                    let operand = this.tighter_than(level, nodes, span)?;
                    links.push(Link { sign, span, meaning: infix(sign).1, operand });
                }
                this.refuse_ambiguity(level, &left.expr, &links)?;
                left = this.nested(links.len().min(4), near, |this| this.combine(level, left.expr, links))?;
            }
            Ok(left)
        })
    }

    fn operand(&mut self, nodes: &mut Nodes) -> Result<Expr> {
        let node = nodes.pop_front().expect("the grammar requires an operand");
        let start = self.span(&node);
        let mut rest = |this: &mut Self, level| this.tighter_than(level, nodes, start).map(|operand| operand.expr);
        let (end, kind) = match node.as_rule() {
            Rule::negate | Rule::not => {
                let (level, unary) =
                    if node.as_rule() == Rule::not { (Level::Not, Unary::Not) } else { (Level::Negate, Unary::Negate) };
                let operand = rest(self, level)?;
                (operand.span, ExprKind::Unary(unary, Box::new(operand)))
            }
            Rule::conditional => {
                let mut parts = children(node);
                let (condition, then) = (self.expr(next(&mut parts))?, self.expr(next(&mut parts))?);
                let otherwise = rest(self, Level::Any)?;
                (otherwise.span, ExprKind::If(Box::new([condition, then, otherwise])))
            }
            Rule::lambda => {
                let head = next(&mut children(node));
                let parameters = if head.as_rule() == Rule::name { vec![self.ident(&head)] } else { self.idents(head) };
                let body = rest(self, Level::Any)?;
                (body.span, ExprKind::Lambda(parameters, Box::new(body)))
            }
            _ => {
                let mut operand = self.primary(node)?;
                let mut level = 0;
                while let Some(postfix) = nodes.pop_front_if(|node| node.as_rule() != Rule::infix) {
                    level += 1;
                    operand = self.nested(level, start, |this| this.postfix(operand, postfix))?;
                }
                return Ok(operand);
            }
        };
        Ok(Expr { kind, span: start.to(end) })
    }

    fn combine(&mut self, level: Level, first: Expr, links: Vec<Link>) -> Result<Operand> {
        let span = first.span.to(links[links.len() - 1].operand.expr.span);
        let has_bare_mod = links.iter().any(|link| link.sign == Rule::modulo);
        let (mut applied, mut compared, first) = (vec![], vec![], Box::new(first));
        for link in links {
            match link.meaning {
                Meaning::Apply(operator) => applied.push((operator, link.operand.expr)),
                Meaning::Compare(comparison) => compared.push((comparison, link.operand.expr)),
                Meaning::Range { inclusive } => {
                    let kind = ExprKind::Range { start: first, end: Box::new(link.operand.expr), inclusive };
                    return Ok(Expr { kind, span }.into());
                }
            }
        }
        if matches!(level, Level::Implies | Level::Power) {
            self.nested(applied.len(), span, |_| Ok(()))?;
            applied = vec![group_to_the_right(applied)];
        }
        let kind =
            if compared.is_empty() { ExprKind::Chain(first, applied) } else { ExprKind::Compare(first, compared) };
        Ok(Operand { expr: Expr { kind, span }, has_bare_mod })
    }

    fn refuse_ambiguity(&self, level: Level, first: &Expr, links: &[Link]) -> Result<()> {
        let text = |span: Span| words::clip(span.of(self.text), 30);
        let all = |signs: [Rule; 2]| links.iter().all(|link| signs.contains(&link.sign));
        let mut left = first;
        for link in links {
            let right = &link.operand.expr;
            let refuse = |message: &str, hint: String| Err(Error::new(message).at(link.span).hint(hint));
            let (a, b) = (|| text(left.span), || text(right.span));
            let is_chain = links.len() > 1;
            match link.sign {
                Rule::equals if matches!(first.kind, ExprKind::Name(_)) && self.starts_statement(first.span) => {
                    let hint = format!("to name a value write `let {} = …`; to compare write `==`", a());
                    return refuse("a lone `=` neither defines nor compares", hint);
                }
                Rule::equals => return refuse("a lone `=` does not compare", "write `==`".into()),
                Rule::caret if is_chain || ends_with_superscript(left.span.of(self.text)) => {
                    let hint = "write `a xor b xor c` for the nim-sum, or `a ** (b ** c)` for a tower of powers";
                    return refuse("`^` does not chain", hint.into());
                }
                Rule::caret if !is_number(left) && !is_number(right) => {
                    let hint = format!("write `{0} xor {1}` for the nim-sum, or `{0} ** {1}` for the power", a(), b());
                    return refuse("`^` could mean `xor` or a power here", hint);
                }
                Rule::plus | Rule::minus if link.operand.has_bare_mod => {
                    let sign = text(link.span);
                    let hint = format!("write `(a {sign} b) mod m` or `a {sign} (b mod m)`");
                    return refuse("`mod` after a sum needs brackets", hint);
                }
                Rule::times | Rule::minus if self.is_star_or_product(left, link) => {
                    let hint = "write `2 * -1` for the product, or `2* - 1` for 2 plus star minus 1";
                    return refuse("this `*` is ambiguous: it could be a star or a product", hint.into());
                }
                Rule::iff if is_chain => {
                    return refuse(
                        "`iff` does not chain",
                        "write `(a iff b) and (b iff c)`, or `(a iff b) iff c`".into(),
                    );
                }
                _ if level == Level::Range && is_chain => {
                    return refuse("a range has two ends", "for steps write `[a + k * step for k in 0..n]`".into());
                }
                _ if level == Level::Compare
                    && is_chain
                    && !all([Rule::less, Rule::less_equal])
                    && !all([Rule::greater, Rule::greater_equal])
                    && links.iter().all(|link| link.sign != Rule::equals) =>
                {
                    let hint =
                        "only `<` with `<=`, or `>` with `>=`, chain; join the others with `and`, or add brackets";
                    return refuse("these comparisons do not chain", hint.into());
                }
                _ => left = right,
            }
        }
        Ok(())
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
    text.ends_with(|c| "⁰¹²³⁴⁵⁶⁷⁸⁹".contains(c))
}

fn is_number(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Unary(Unary::Negate, operand) => is_number(operand),
        ExprKind::Chain(top, rest) => {
            matches!(&rest[..], [(Operator::Divide, bottom)] if is_number(top) && is_number(bottom))
        }
        kind => matches!(kind, ExprKind::Number(_)),
    }
}

fn group_to_the_right(links: Vec<(Operator, Expr)>) -> (Operator, Expr) {
    let join = |(inner, right): (Operator, Expr), (outer, left): (Operator, Expr)| {
        let span = left.span.to(right.span);
        (outer, Expr { kind: ExprKind::Chain(Box::new(left), vec![(inner, right)]), span })
    };
    links.into_iter().rev().reduce(join).expect("a chain has a link")
}
