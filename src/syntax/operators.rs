//! Gives the operators their precedence.

use std::collections::VecDeque;

use super::tree::{Comparison, Expr, ExprKind, Operator, Unary};
use super::{Builder, Node, Rule, children, next};
use crate::base::{Result, Span};

/// Loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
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
pub struct Link {
    pub sign: Rule,
    pub span: Span,
    meaning: Meaning,
    pub operand: Operand,
}

pub struct Operand {
    pub expr: Expr,
    /// Whether it is a product that holds the word `mod` outside any brackets.
    pub has_bare_mod: bool,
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
            Rule::not => {
                let operand = rest(self, Level::Not)?;
                (operand.span, ExprKind::Unary(Unary::Not, Box::new(operand)))
            }
            Rule::negate => {
                let operand = rest(self, Level::Negate)?;
                (operand.span, ExprKind::Unary(Unary::Negate, Box::new(operand)))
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
            applied = self.nested(applied.len(), span, |_| Ok(vec![group_to_the_right(applied)]))?;
        }
        let kind =
            if compared.is_empty() { ExprKind::Chain(first, applied) } else { ExprKind::Compare(first, compared) };
        Ok(Operand { expr: Expr { kind, span }, has_bare_mod })
    }
}

fn group_to_the_right(links: Vec<(Operator, Expr)>) -> (Operator, Expr) {
    let join = |(inner, right): (Operator, Expr), (outer, left): (Operator, Expr)| {
        let span = left.span.to(right.span);
        (outer, Expr { kind: ExprKind::Chain(Box::new(left), vec![(inner, right)]), span })
    };
    links.into_iter().rev().reduce(join).expect("a chain has a link")
}
