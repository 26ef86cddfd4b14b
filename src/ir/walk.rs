//! What expressions and rules are made of, and which slots they read.

use super::{Body, Expr, ExprKind, Gain, Game, Move, Pattern, Slot, Step, Target};

impl Pattern {
    pub fn slots(&self) -> Vec<Slot> {
        match self {
            Pattern::Slot(slot) => vec![*slot],
            Pattern::Tuple(parts, _) => parts.iter().flat_map(Pattern::slots).collect(),
        }
    }
}

impl Step {
    pub fn binds(&self) -> Vec<Slot> {
        match self {
            Step::Each(pattern, _) | Step::With(pattern, _) => pattern.slots(),
            Step::Count { slot, .. } | Step::Amounts { slot, .. } => vec![*slot],
            Step::If(_) => vec![],
        }
    }

    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Step::Each(_, expr) | Step::If(expr) | Step::With(_, expr) => vec![expr],
            Step::Count { start, end, .. } => vec![start, end],
            Step::Amounts { amounts, from, .. } => vec![amounts, from],
        }
    }
}

impl Expr {
    /// The expressions directly below this one.
    pub fn children(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match &self.kind {
            Int(_) | Number(_) | Text(_) | Bool(_) | None | Local(_) | Global(_) | Notation(_) => vec![],
            Form(left, right) => left.iter().chain(right.iter().flatten()).collect(),
            Collection(_, items) => items.iter().collect(),
            Comprehension(_, steps, item) | With(steps, item) => {
                steps.iter().flat_map(Step::exprs).chain([&**item]).collect()
            }
            Unary(_, operand) | Field(operand, _) => vec![operand],
            Binary(_, pair) | Range { ends: pair, .. } | Tail(pair) => pair.iter().collect(),
            Chain(first, rest) => [&**first].into_iter().chain(rest.iter().map(|link| &link.1)).collect(),
            Compare(first, rest) => [&**first].into_iter().chain(rest.iter().map(|link| &link.1)).collect(),
            If(parts) => parts.iter().collect(),
            Lambda(function) => vec![&function.body],
            Call(call) => {
                let named = call.named.iter().map(|(_, value)| value);
                [&call.callee].into_iter().chain(&call.unnamed).chain(named).collect()
            }
            Index(operand, indices) => [&**operand].into_iter().chain(indices).collect(),
        }
    }

    /// Visits this expression and all below it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        for child in self.children() {
            child.walk(visit);
        }
    }

    /// Whether this expression or one below it meets `test`.
    pub fn any(&self, test: &mut impl FnMut(&Expr) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.any(test))
    }

    /// The slots that it reads and does not itself bind, in order.
    pub fn reads(&self) -> Vec<Slot> {
        let (mut read, mut bound) = (vec![], vec![]);
        self.walk(&mut |expr| match &expr.kind {
            ExprKind::Local(slot) => read.push(*slot),
            ExprKind::Comprehension(_, steps, _) | ExprKind::With(steps, _) => {
                bound.extend(steps.iter().flat_map(Step::binds))
            }
            ExprKind::Lambda(function) => bound.extend(&function.parameters),
            _ => {}
        });
        bound.sort_unstable();
        read.retain(|slot| bound.binary_search(slot).is_err());
        read.sort_unstable();
        read.dedup();
        read
    }
}

impl Move {
    pub fn exprs(&self) -> Vec<&Expr> {
        let mut exprs: Vec<&Expr> = self.steps.iter().flat_map(Step::exprs).collect();
        match &self.target {
            Target::Value(value) => exprs.push(value),
            Target::Rewrite(patterns) => exprs.extend([&patterns.from, &patterns.to]),
            Target::Updates(updates) => {
                for update in updates {
                    exprs.extend(update.indices.iter().flatten());
                    exprs.push(&update.value);
                }
            }
        }
        exprs.extend(self.gain.exprs());
        exprs
    }
}

impl Gain {
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.points.iter().chain(&self.again)
    }
}

impl Game {
    /// Every expression that stands directly in a rule of play.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let moves = self.moves.iter().flat_map(Move::exprs);
        let bounds = self.clamps.iter().map(|clamp| &clamp.bound);
        let requires = self.requires.iter().map(|require| &require.condition);
        let endings = self.endings.iter().map(|(_, condition)| condition);
        let finals = self.finals.iter().flat_map(|rule| rule.steps.iter().flat_map(Step::exprs).chain([&rule.points]));
        moves.chain(bounds).chain(requires).chain(endings).chain(finals).chain(&self.goals)
    }

    pub fn reads(&self, slot: Slot) -> bool {
        self.exprs().any(|expr| expr.reads().contains(&slot))
    }
}

impl Body {
    /// Every expression that stands directly in the statement.
    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Body::Function(function) => vec![&function.body],
            Body::Game(game) => game.exprs().chain(&game.picture).collect(),
            Body::Let(_, value) | Body::Show(value) => vec![value],
            Body::Assert(steps, claim) | Body::Prove(steps, claim) => {
                steps.iter().flat_map(Step::exprs).chain([claim]).collect()
            }
            Body::Print(steps, items) => steps.iter().flat_map(Step::exprs).chain(items).collect(),
        }
    }
}
