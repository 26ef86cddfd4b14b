//! Builds operands: brackets, forms, calls and indices.

use std::iter::{Peekable, from_fn};

use super::tree::{Collection, Expr, ExprKind, Gather, Ident, Operator, Unary};
use super::{Builder, Node, Rule, children, has_comma, next, next_if};
use crate::base::{Error, Result, Span};

impl Builder<'_> {
    pub(super) fn primary(&mut self, node: Node) -> Result<Expr> {
        let span = self.span(&node);
        let kind = match node.as_rule() {
            Rule::number | Rule::vulgar | Rule::fraction => self.numeral(node)?,
            Rule::string => ExprKind::Text(self.string(&node)?),
            Rule::literal if node.as_str() == "none" => ExprKind::None,
            Rule::literal => ExprKind::Bool(node.as_str() == "true"),
            Rule::name => ExprKind::Name(node.as_str().into()),
            Rule::parens if has_clause(&node) => {
                return Err(Error::new("clauses in round brackets must be the whole argument of a call")
                    .at(span)
                    .hint("a comprehension stands in `[ ]`, in `{ }` or as a call's only argument"));
            }
            Rule::parens => {
                let has_comma = has_comma(&node);
                let mut items = self.exprs(children(node))?;
                if items.len() == 1 && !has_comma {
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
            rule => {
                let mut parts = children(node);
                let atom = self.nested(1, span, |this| this.primary(next(&mut parts)))?;
                let operand = parts.try_fold(atom, |callee, call| self.postfix(callee, call))?;
                match operand.kind {
                    _ if rule == Rule::root => ExprKind::Unary(Unary::Root, Box::new(operand)),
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

    /// The expressions that come before any clause.
    pub(super) fn leading_exprs<'a>(
        &mut self,
        nodes: &mut Peekable<impl Iterator<Item = Node<'a>>>,
    ) -> Result<Vec<Expr>> {
        self.exprs(from_fn(|| next_if(nodes, Rule::expr)))
    }

    fn collection(&mut self, node: Node, collection: Collection, kind: Gather) -> Result<ExprKind> {
        let span = self.span(&node);
        let mut parts = children(node);
        let mut items = self.leading_exprs(&mut parts)?;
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

    pub(super) fn postfix(&mut self, operand: Expr, node: Node) -> Result<Expr> {
        let (own, rule) = (self.span(&node), node.as_rule());
        let (span, operand) = (operand.span.to(own), Box::new(operand));
        let kind = match rule {
            Rule::call => ExprKind::Call { callee: operand, arguments: self.arguments(node)? },
            Rule::index => self.index(operand, node)?,
            Rule::field => ExprKind::Field(operand, self.ident(&next(&mut children(node)))),
            _ => {
                let exponent = Expr { kind: self.superscript(&node)?, span: own };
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
                let start = Box::new(Expr { kind: ExprKind::Int(0), span });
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
            let label = self.label(&mut parts);
            let item = next(&mut parts);
            if parts.peek().is_none()
                && let Some(parens) = bracketed_comprehension(item.clone())
            {
                let kind = self.nested(1, span, |this| this.collection(parens, Collection::Tuple, Gather::Stream))?;
                arguments.push((label, Expr { kind, span }));
                continue;
            }
            let (item, clauses) = (self.expr(item)?, self.clauses(parts)?);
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

fn has_clause(parens: &Node) -> bool {
    children(parens.clone()).any(|part| part.as_rule() == Rule::clause)
}

/// The innermost brackets of an expression that is just `(item for …)`, as Python writes it beside a named argument.
fn bracketed_comprehension(mut expr: Node) -> Option<Node> {
    fn only_child(node: Node) -> Option<Node> {
        let mut parts = children(node);
        parts.next().filter(|_| parts.next().is_none())
    }
    loop {
        let parens = only_child(expr).filter(|only| only.as_rule() == Rule::parens)?;
        if has_clause(&parens) {
            return Some(parens);
        }
        expr = Some(parens).filter(|parens| !has_comma(parens)).and_then(only_child)?;
    }
}
