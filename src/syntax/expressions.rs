//! Builds operands: literals, brackets, calls and the notation of games.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Zero};

use super::tree::{Collection, Expr, ExprKind, Gather, Ident, Notation, Operator, Unary};
use super::{Builder, Node, Rule, children, next, next_if};
use crate::base::{Error, Result, Span, words};

const MAX_LITERAL_DIGITS: usize = 200_000;

impl Builder<'_> {
    pub(super) fn primary(&mut self, node: Node) -> Result<Expr> {
        let span = self.span(&node);
        let kind = match node.as_rule() {
            Rule::number | Rule::vulgar | Rule::fraction => ExprKind::Number(Box::new(self.number(node)?)),
            Rule::string => ExprKind::Text(self.string(&node)?),
            Rule::literal if node.as_str() == "none" => ExprKind::None,
            Rule::literal => ExprKind::Bool(node.as_str() == "true"),
            Rule::name => ExprKind::Name(node.as_str().into()),
            Rule::parens => {
                let is_tuple = node.clone().into_inner().any(|part| part.as_rule() == Rule::comma);
                let mut items = self.exprs(children(node))?;
                if items.len() == 1 && !is_tuple {
                    items.remove(0).kind
                } else {
                    ExprKind::Collection(Collection::Tuple, items)
                }
            }
            Rule::brackets => self.collection(node, Collection::List, Gather::List)?,
            Rule::braces if children(node.clone()).any(|part| part.as_rule() == Rule::bars) => {
                self.form(&children(node).collect::<Vec<_>>(), span)?
            }
            Rule::braces => self.collection(node, Collection::Set, Gather::Set)?,
            Rule::floor => ExprKind::Unary(Unary::Floor, Box::new(self.expr(next(&mut children(node)))?)),
            Rule::ceiling => ExprKind::Unary(Unary::Ceiling, Box::new(self.expr(next(&mut children(node)))?)),
            Rule::notation => ExprKind::Notation(Box::new(self.notation(node)?)),
            _ => {
                let mut parts = children(node);
                let atom = self.nested(1, span, |this| this.primary(next(&mut parts)))?;
                let operand = parts.try_fold(atom, |callee, call| self.postfix(callee, call))?;
                match operand.kind {
                    ExprKind::Collection(Collection::Set, options) => ExprKind::PlusMinus(options),
                    _ => ExprKind::PlusMinus(vec![operand]),
                }
            }
        };
        Ok(Expr { kind, span })
    }

    fn exprs<'a>(&mut self, nodes: impl Iterator<Item = Node<'a>>) -> Result<Vec<Expr>> {
        nodes.map(|node| self.expr(node)).collect()
    }

    fn collection(&mut self, node: Node, collection: Collection, kind: Gather) -> Result<ExprKind> {
        let span = self.span(&node);
        let mut parts = children(node);
        let mut items = self.exprs(std::iter::from_fn(|| next_if(&mut parts, Rule::expr)))?;
        let clauses = self.clauses(parts)?;
        match items.len() {
            _ if clauses.is_empty() => Ok(ExprKind::Collection(collection, items)),
            1 => Ok(ExprKind::Comprehension { kind, item: Box::new(items.remove(0)), clauses }),
            _ => Err(Error::new("a comprehension has one item before its clauses")
                .at(span)
                .hint("for pairs write `[(a, b) for …]`; to add an item write `[a] + [b for …]`")),
        }
    }

    /// The longest run of bars separates Left's options from Right's.
    fn form(&mut self, parts: &[Node], span: Span) -> Result<ExprKind> {
        if let Some(clause) = parts.iter().find(|part| part.as_rule() == Rule::clause) {
            let hint = "put the comprehension in a list: `{[g for g in games] | 0}`";
            return Err(Error::new("a form takes no clauses").at(self.span(clause)).hint(hint));
        }
        let weight = |part: &Node| if part.as_rule() == Rule::bars { part.as_str().len() } else { 0 };
        let most = parts.iter().map(weight).max().unwrap_or(0);
        let longest: Vec<usize> = (0..parts.len()).filter(|&i| weight(&parts[i]) == most).collect();
        let [split] = longest[..] else {
            return Err(Error::new("this form is ambiguous: two runs of bars are equally long")
                .at(span)
                .hint("`{a | b | c}` could be `{a || b | c}`, which is `{a | {b | c}}`, or `{a | b || c}`"));
        };
        let mut side = |parts: &[Node]| match parts {
            [first, ..] if parts.iter().any(|part| weight(part) > 0) => {
                let span = self.span(first).to(self.span(&parts[parts.len() - 1]));
                Ok(vec![Expr { kind: self.nested(1, span, |this| this.form(parts, span))?, span }])
            }
            _ => self.exprs(parts.iter().cloned()),
        };
        Ok(ExprKind::Form { left: side(&parts[..split])?, right: side(&parts[split + 1..])? })
    }

    fn notation(&self, node: Node) -> Result<Notation> {
        let mut atom = Notation { number: Zero::zero(), ups: Zero::zero(), nimber: Zero::zero() };
        for part in node.into_inner() {
            let count = part.clone().into_inner().find(|inner| inner.as_rule() == Rule::integer);
            let count = count.map_or(Ok(BigInt::one()), |count| self.number(count).map(|count| count.to_integer()))?;
            match (part.as_rule(), part.as_str().chars().next()) {
                (Rule::signed, _) => {
                    let mut inner = children(part);
                    let is_negative = next_if(&mut inner, Rule::negate).is_some();
                    let size = self.number(next(&mut inner))?;
                    atom.number = if is_negative { -size } else { size };
                }
                (Rule::arrows, Some('↑')) => atom.ups = count,
                (Rule::arrows, Some('↓')) => atom.ups = -count,
                (Rule::arrows, Some('⇑')) => atom.ups = 2.into(),
                (Rule::arrows, _) => atom.ups = (-2).into(),
                _ => atom.nimber = count.into_parts().1,
            }
        }
        Ok(atom)
    }

    fn number(&self, node: Node) -> Result<BigRational> {
        let (text, span) = (node.as_str(), self.span(&node));
        match node.as_rule() {
            Rule::fraction => {
                let mut parts = children(node);
                let top = self.number(next(&mut parts))?;
                match parts.next().map(|bottom| self.number(bottom)).transpose()? {
                    Some(bottom) if bottom.is_zero() => Err(Error::new("division by zero").at(span)),
                    Some(bottom) => Ok(top / bottom),
                    None => Ok(top),
                }
            }
            Rule::vulgar => {
                let signs = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞";
                let tops = [1, 1, 3, 1, 1, 1, 1, 2, 1, 2, 3, 4, 1, 5, 1, 3, 5, 7];
                let bottoms = [4, 2, 4, 7, 9, 10, 3, 3, 5, 5, 5, 5, 6, 6, 8, 8, 8, 8];
                let index =
                    signs.chars().position(|sign| text.starts_with(sign)).expect("the grammar lists these signs");
                Ok(BigRational::new(tops[index].into(), bottoms[index].into()))
            }
            _ => {
                let digits = text.replace('_', "");
                let (whole, decimals) = digits.split_once('.').unwrap_or((&digits, ""));
                let top = integer(&format!("{whole}{decimals}"), span)?;
                Ok(match decimals.len() {
                    0 => BigRational::from_integer(top),
                    places => BigRational::new(top, BigInt::from(10).pow(places as u32)),
                })
            }
        }
    }

    pub(super) fn string(&self, node: &Node) -> Result<String> {
        let mut chars = node.as_str().chars();
        chars.next();
        chars.next_back();
        let mut text = String::new();
        while let Some(c) = chars.next() {
            text.push(match (c, (c == '\\').then(|| chars.next()).flatten()) {
                (_, None) => c,
                (_, Some('n')) => '\n',
                (_, Some(escaped @ ('"' | '\\' | '“' | '”'))) => escaped,
                (_, Some(other)) => {
                    let hint = r#"the escapes are \", \\ and \n"#;
                    return Err(Error::new(format!("unknown escape `\\{other}`")).at(self.span(node)).hint(hint));
                }
            });
        }
        Ok(text)
    }

    pub(super) fn postfix(&mut self, operand: Expr, node: Node) -> Result<Expr> {
        let (own, rule) = (self.span(&node), node.as_rule());
        let (span, operand) = (operand.span.to(own), Box::new(operand));
        let kind = match rule {
            Rule::call => ExprKind::Call { callee: operand, arguments: self.arguments(node)? },
            Rule::index => self.index(operand, node)?,
            Rule::field => ExprKind::Field(operand, self.ident(&next(&mut children(node)))),
            _ => {
                let plain =
                    |c| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().zip('0'..='9').find(|(high, _)| *high == c).map_or('-', |(_, low)| low);
                let exponent = integer(&node.as_str().chars().map(plain).collect::<String>(), own)?;
                let exponent = Expr { kind: ExprKind::Number(Box::new(exponent.into())), span: own };
                ExprKind::Chain(operand, vec![(Operator::Power, exponent)])
            }
        };
        Ok(Expr { kind, span })
    }

    fn index(&mut self, operand: Box<Expr>, node: Node) -> Result<ExprKind> {
        let span = self.span(&node);
        let parts: Vec<Node> = children(node).collect();
        match &parts[..] {
            [start, rest] if rest.as_rule() == Rule::slice_from => {
                Ok(ExprKind::Tail(operand, Box::new(self.expr(start.clone())?)))
            }
            [head] if head.as_rule() == Rule::slice_to => {
                let mut parts = children(head.clone());
                let inclusive = next(&mut parts).as_rule() == Rule::range_closed;
                let start = Box::new(Expr { kind: ExprKind::Number(Box::new(Zero::zero())), span });
                let kind = ExprKind::Range { start, end: Box::new(self.expr(next(&mut parts))?), inclusive };
                Ok(ExprKind::Index(operand, vec![Expr { kind, span }]))
            }
            _ if parts.iter().all(|part| part.as_rule() == Rule::expr) => {
                Ok(ExprKind::Index(operand, self.exprs(parts.into_iter())?))
            }
            _ => Err(Error::new("a slice takes one range").at(span)),
        }
    }

    fn arguments(&mut self, node: Node) -> Result<Vec<(Option<Ident>, Expr)>> {
        let mut arguments = vec![];
        for argument in children(node) {
            let span = self.span(&argument);
            let mut parts = children(argument);
            let label = next_if(&mut parts, Rule::label).map(|label| self.ident(&next(&mut children(label))));
            let (item, clauses) = (self.expr(next(&mut parts))?, self.clauses(parts)?);
            if clauses.is_empty() {
                arguments.push((label, item));
            } else {
                let kind = ExprKind::Comprehension { kind: Gather::Stream, item: Box::new(item), clauses };
                arguments.push((label, Expr { kind, span }));
            }
        }
        let unnamed = arguments.iter().filter(|(label, _)| label.is_none()).count();
        let is_stream = |value: &Expr| matches!(value.kind, ExprKind::Comprehension { kind: Gather::Stream, .. });
        match arguments.iter().find(|(label, value)| is_stream(value) && (label.is_some() || unnamed > 1)) {
            Some((_, value)) => Err(Error::new("a bare comprehension must be the only unnamed argument")
                .at(value.span)
                .hint("put it in square brackets, or write `f((a, b) for …)` for pairs")),
            None => Ok(arguments),
        }
    }
}

fn integer(digits: &str, span: Span) -> Result<BigInt> {
    if digits.len() > MAX_LITERAL_DIGITS {
        let limit = words::plural(MAX_LITERAL_DIGITS, "digit");
        return Err(Error::too_large(format!("this number is longer than the limit of {limit}")).at(span));
    }
    Ok(digits.parse().expect("the grammar admits only digits"))
}
