//! What an expression is made of, and which slots it reads.

use super::{Expr, ExprKind, Pattern, Slot, Step};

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
                [&call.callee].into_iter().chain(&call.unnamed).chain(call.named.iter().map(|n| &n.1)).collect()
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
