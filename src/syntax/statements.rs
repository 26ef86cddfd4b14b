//! Builds statements, clauses and the rules of a game.

use std::iter::Peekable;

use super::tree::{
    self, Action, Clause, Ending, Expr, ExprKind, Gain, Game, Ident, Operator, Pattern, Place, Player, RuleKind,
};
use super::tree::{Statement, StatementKind, Update};
use super::{Builder, Node, Rule, children, has_comma, next, next_if};
use crate::base::{Error, Result};

impl Builder<'_> {
    pub(super) fn statement(&mut self, node: Node) -> Result<Statement> {
        let (span, rule) = (self.span(&node), node.as_rule());
        if rule == Rule::expr {
            return Ok(Statement { kind: StatementKind::Show(self.expr(node)?), span });
        }
        let mut parts = children(node);
        let first = next(&mut parts);
        let kind = match rule {
            Rule::let_ => {
                let (pattern, value) = (self.pattern(first), self.expr(next(&mut parts))?);
                StatementKind::Let { pattern, value, locals: self.locals(parts)? }
            }
            Rule::def => {
                let (name, parameters) = (self.ident(&first), self.idents(next(&mut parts)));
                StatementKind::Def { name, parameters, body: self.expr(next(&mut parts))?, locals: self.locals(parts)? }
            }
            Rule::game => {
                let name = self.ident(&next(&mut parts));
                let parameters = next_if(&mut parts, Rule::family).map_or(vec![], |family| self.idents(family));
                let coordinates = children(next(&mut parts)).map(|node| self.coordinate(node)).collect();
                let rules = children(next(&mut parts)).map(|node| self.rule(node)).collect::<Result<_>>()?;
                let is_puzzle = first.as_rule() == Rule::puzzle_word;
                StatementKind::Game(Game { name, is_puzzle, parameters, coordinates, rules })
            }
            Rule::import => StatementKind::Import(self.string(&first)?),
            Rule::claim => {
                let (claim, clauses) = (self.expr(next(&mut parts))?, self.clauses(parts)?);
                match first.as_rule() {
                    Rule::prove_word => StatementKind::Prove { claim, clauses },
                    _ => StatementKind::Assert { claim, clauses },
                }
            }
            _ => {
                let mut items = vec![self.expr(first)?];
                items.extend(self.leading_exprs(&mut parts)?);
                StatementKind::Print { items, clauses: self.clauses(parts)? }
            }
        };
        Ok(Statement { kind, span })
    }

    pub(super) fn ident(&self, node: &Node) -> Ident {
        Ident { name: node.as_str().into(), span: self.span(node) }
    }

    pub(super) fn idents(&self, node: Node) -> Vec<Ident> {
        children(node).map(|name| self.ident(&name)).collect()
    }

    /// The `A:` of a move, or the `limit:` of an argument.
    pub(super) fn label<'a>(&self, nodes: &mut Peekable<impl Iterator<Item = Node<'a>>>) -> Option<Ident> {
        let label = next_if(nodes, Rule::label)?;
        Some(self.ident(&next(&mut children(label))))
    }

    fn coordinate(&self, node: Node) -> (Ident, Option<Ident>) {
        let mut parts = children(node);
        (self.ident(&next(&mut parts)), parts.next().map(|kind| self.ident(&kind)))
    }

    fn pattern(&self, node: Node) -> Pattern {
        let (span, has_comma) = (self.span(&node), has_comma(&node));
        let mut parts = children(node);
        match next_if(&mut parts, Rule::name) {
            Some(name) => Pattern::Name(self.ident(&name)),
            None if has_comma => Pattern::Tuple(parts.map(|part| self.pattern(part)).collect(), span),
            None => self.pattern(next(&mut parts)),
        }
    }

    pub(super) fn clauses<'a>(&mut self, nodes: impl Iterator<Item = Node<'a>>) -> Result<Vec<Clause>> {
        let clause = |(level, node): (usize, Node)| self.nested(level, self.span(&node), |this| this.clause(node));
        nodes.enumerate().map(clause).collect()
    }

    /// The clauses after the body of a `let` or `def`.
    fn locals<'a>(&mut self, nodes: impl Iterator<Item = Node<'a>>) -> Result<Vec<Clause>> {
        let nodes: Vec<Node> = nodes.collect();
        match nodes.iter().find(|node| !node.as_str().starts_with("with")) {
            Some(node) => Err(Error::new("only `with` may follow the body of a `let` or `def`")
                .at(self.span(node))
                .hint("for a list write `[item for x in xs]`; for a choice, `if c then a else b`")),
            None => self.clauses(nodes.into_iter()),
        }
    }

    fn clause(&mut self, node: Node) -> Result<Clause> {
        let node = next(&mut children(node));
        let rule = node.as_rule();
        let mut parts = children(node);
        if rule == Rule::if_clause {
            return Ok(Clause::If(self.expr(next(&mut parts))?));
        }
        let pattern = self.pattern(next(&mut parts));
        let sign = parts.next_if(|part| part.as_rule() != Rule::expr).map(|sign| sign.as_rule());
        let value = self.expr(next(&mut parts))?;
        Ok(match sign {
            None => Clause::With(pattern, value),
            Some(Rule::in_) => Clause::For(pattern, value),
            Some(sign) => Clause::Below { pattern, bound: value, inclusive: sign == Rule::less_equal },
        })
    }

    fn rule(&mut self, node: Node) -> Result<tree::Rule> {
        let node = next(&mut children(node));
        let (span, rule) = (self.span(&node), node.as_rule());
        let mut parts = children(node);
        let player = next_if(&mut parts, Rule::left_word)
            .map(|_| Player::Left)
            .or_else(|| next_if(&mut parts, Rule::right_word).map(|_| Player::Right));
        let kind = match rule {
            Rule::moving => {
                let (label, action) = self.action(next(&mut parts))?;
                RuleKind::Moving {
                    player,
                    label,
                    action,
                    gain: Box::new(self.gain(&mut parts)?),
                    clauses: self.clauses(parts)?,
                }
            }
            Rule::final_ => {
                RuleKind::Final { player, points: self.expr(next(&mut parts))?, clauses: self.clauses(parts)? }
            }
            Rule::require => RuleKind::Require(self.expr(next(&mut parts))?),
            Rule::picture => RuleKind::Picture(self.expr(next(&mut parts))?),
            Rule::clamp => RuleKind::Clamp(self.ident(&next(&mut parts)), self.expr(next(&mut parts.skip(1)))?),
            Rule::ending => {
                let ending = player.map(Ending::Winner).unwrap_or_else(|| match next(&mut parts).as_rule() {
                    Rule::win_word => Ending::Win,
                    Rule::lose_word => Ending::Lose,
                    Rule::draw_word => Ending::Draw,
                    _ => Ending::End,
                });
                RuleKind::Ending(ending, self.expr(next(&mut parts))?)
            }
            _ => RuleKind::Goal(self.expr(next(&mut parts))?),
        };
        Ok(tree::Rule { kind, span })
    }

    fn gain<'a>(&mut self, nodes: &mut Peekable<impl Iterator<Item = Node<'a>>>) -> Result<Gain> {
        let points = next_if(nodes, Rule::scoring).map(|node| self.expr(next(&mut children(node)))).transpose()?;
        let again = next_if(nodes, Rule::again).map(|node| {
            let always = Expr { kind: ExprKind::Bool(true), span: self.span(&node) };
            children(node).next().map_or(Ok(always), |condition| self.expr(condition))
        });
        Ok(Gain { points, again: again.transpose()? })
    }

    fn action(&mut self, node: Node) -> Result<(Option<Ident>, Action)> {
        let node = next(&mut children(node));
        let rule = node.as_rule();
        let mut parts = children(node);
        let label = self.label(&mut parts);
        let action = match rule {
            Rule::move_ => match next_if(&mut parts, Rule::updates) {
                Some(all) => Action::Update(children(all).map(|node| self.update(node)).collect::<Result<_>>()?),
                None => Action::Move(self.expr(next(&mut parts))?),
            },
            Rule::subtract => {
                let amounts = self.expr(next(&mut parts))?;
                Action::Subtract { amounts, from: parts.next().map(|place| self.place(place)).transpose()? }
            }
            Rule::reduce => Action::Reduce(parts.map(|place| self.place(place)).collect::<Result<_>>()?),
            _ => {
                let (from, to) = (self.expr(next(&mut parts))?, self.expr(next(&mut parts))?);
                Action::Rewrite { from, to, rotated: parts.next().is_some() }
            }
        };
        Ok((label, action))
    }

    fn update(&mut self, node: Node) -> Result<Update> {
        let mut parts = children(node);
        let place = self.place(next(&mut parts))?;
        let operator = match next(&mut parts).as_str() {
            "=" => None,
            "+=" => Some(Operator::Add),
            _ => Some(Operator::Subtract),
        };
        Ok(Update { place, operator, value: self.expr(next(&mut parts))? })
    }

    fn place(&mut self, node: Node) -> Result<Place> {
        let span = self.span(&node);
        let mut parts = children(node);
        let coordinate = self.ident(&next(&mut parts));
        let mut indices = vec![];
        for (level, index) in parts.enumerate() {
            if children(index.clone()).any(|node| node.as_rule() != Rule::expr) {
                let hint = "give the whole new list: `move b = …`";
                return Err(Error::new("a move cannot update a slice").at(span).hint(hint));
            }
            indices.push(self.nested(level, span, |this| this.leading_exprs(&mut children(index)))?);
        }
        Ok(Place { coordinate, indices, span })
    }
}
