//! Resolves names, and lowers statements, clauses and expressions.

use std::sync::Arc;

use super::{Body, Call, Expr, ExprKind, Function, Ident, Pattern, Slot, Step, Unit};
use crate::base::{Error, Map, Name, Result, Span, stack};
use crate::syntax::too_deep;
use crate::syntax::tree::{self, Clause, StatementKind};

/// Longer chains of operators stay flat, so that no walk recurses along them.
const MAX_NESTED_CHAIN: usize = 32;

/// Lowers any statement but `import`. `text` is the source that its spans refer to.
pub fn lower(statement: &tree::Statement, text: &str) -> Result<Unit> {
    let mut lowering = Lowering {
        text,
        slots: vec![],
        binders: vec![],
        visible: vec![],
        globals: vec![],
        global_index: Map::default(),
        depth: 0,
        deepest: 0,
    };
    let mut name = Name::from("");
    let body = match &statement.kind {
        StatementKind::Let { pattern, value, locals } => {
            let value = lowering.with_locals(locals, value)?;
            Body::Let(lowering.pattern(pattern)?, value)
        }
        StatementKind::Def { name: own, parameters, body, locals } => {
            name = own.name.clone();
            Body::Function(lowering.function(parameters, locals, body, own.span)?)
        }
        StatementKind::Game(game) => {
            name = game.name.name.clone();
            Body::Game(lowering.game(game)?)
        }
        StatementKind::Assert { claim, clauses } => Body::Assert(lowering.steps(clauses)?, lowering.expr(claim)?),
        StatementKind::Prove { claim, clauses } => Body::Prove(lowering.steps(clauses)?, lowering.expr(claim)?),
        StatementKind::Print { items, clauses } => Body::Print(lowering.steps(clauses)?, lowering.exprs(items)?),
        StatementKind::Show(value) => Body::Show(lowering.expr(value)?),
        StatementKind::Import(_) => unreachable!("the session reads imports itself"),
    };
    Ok(Unit {
        name,
        span: statement.span,
        slots: lowering.slots,
        binders: lowering.binders,
        globals: lowering.globals,
        depth: lowering.deepest,
        body,
    })
}

pub(super) struct Lowering<'a> {
    pub text: &'a str,
    pub slots: Vec<Name>,
    binders: Vec<Option<Span>>,
    /// The slots in scope, innermost last.
    visible: Vec<Slot>,
    globals: Vec<Ident>,
    global_index: Map<Name, usize>,
    depth: usize,
    deepest: usize,
}

impl Lowering<'_> {
    /// A slot that no name refers to.
    pub fn hidden_slot(&mut self) -> Slot {
        self.slots.push("".into());
        self.binders.push(None);
        self.slots.len() - 1
    }

    pub fn bind(&mut self, name: &Name, place: Option<Span>) -> Slot {
        self.visible.push(self.slots.len());
        self.slots.push(name.clone());
        self.binders.push(place);
        self.slots.len() - 1
    }

    /// Binds a name that must differ from those bound since the slot `first`.
    pub fn bind_once(&mut self, ident: &Ident, first: Slot) -> Result<Slot> {
        if &*ident.name != "_" && self.slots[first..].contains(&ident.name) {
            return Err(Error::new(format!("the name `{}` is used twice here", ident.name)).at(ident.span));
        }
        Ok(self.bind(&ident.name, Some(ident.span)))
    }

    pub fn local(&self, name: &Name) -> Option<Slot> {
        self.visible.iter().rev().copied().find(|&slot| self.slots[slot] == *name)
    }

    pub fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.visible.len();
        let lowered = lower(self);
        self.visible.truncate(outer);
        lowered
    }

    fn pattern(&mut self, pattern: &tree::Pattern) -> Result<Pattern> {
        self.pattern_since(pattern, self.slots.len())
    }

    fn pattern_since(&mut self, pattern: &tree::Pattern, first: Slot) -> Result<Pattern> {
        Ok(match pattern {
            tree::Pattern::Name(ident) => Pattern::Slot(self.bind_once(ident, first)?),
            tree::Pattern::Tuple(parts, span) => {
                Pattern::Tuple(parts.iter().map(|part| self.pattern_since(part, first)).collect::<Result<_>>()?, *span)
            }
        })
    }

    /// The names that the clauses bind stay in scope.
    pub fn steps(&mut self, clauses: &[Clause]) -> Result<Vec<Step>> {
        clauses.iter().map(|clause| self.step(clause)).collect()
    }

    fn step(&mut self, clause: &Clause) -> Result<Step> {
        Ok(match clause {
            Clause::For(pattern, source) => match (self.expr(source)?, self.pattern(pattern)?) {
                (Expr { kind: ExprKind::Range { ends, inclusive }, .. }, Pattern::Slot(slot)) => {
                    let [start, end] = *ends;
                    Step::Count { slot, start, end, inclusive }
                }
                (source, pattern) => Step::Each(pattern, source),
            },
            Clause::Below { pattern, bound, inclusive } => match (self.expr(bound)?, self.pattern(pattern)?) {
                (end, Pattern::Slot(slot)) => {
                    let start = Expr { kind: ExprKind::Int(0), span: end.span };
                    Step::Count { slot, start, end, inclusive: *inclusive }
                }
                (_, Pattern::Tuple(_, span)) => {
                    return Err(Error::new("only a name can count up").at(span).hint("write `for x < n for y < n`"));
                }
            },
            Clause::If(condition) => Step::If(self.expr(condition)?),
            Clause::With(pattern, value) => {
                let value = self.expr(value)?;
                Step::With(self.pattern(pattern)?, value)
            }
        })
    }

    fn with_locals(&mut self, locals: &[Clause], body: &tree::Expr) -> Result<Expr> {
        if locals.is_empty() {
            return self.expr(body);
        }
        self.scoped(|this| Ok(Expr { kind: ExprKind::With(this.steps(locals)?, this.boxed(body)?), span: body.span }))
    }

    fn function(&mut self, names: &[Ident], locals: &[Clause], body: &tree::Expr, span: Span) -> Result<Arc<Function>> {
        self.scoped(|this| {
            let first = this.slots.len();
            let parameters = names.iter().map(|name| this.bind_once(name, first)).collect::<Result<_>>()?;
            let body = this.with_locals(locals, body)?;
            let captures = body.reads().into_iter().filter(|&slot| slot < first).collect();
            Ok(Arc::new(Function { parameters, captures, body, text: this.quote(span) }))
        })
    }

    /// The source text on one line.
    pub fn quote(&self, span: Span) -> String {
        span.of(self.text).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn exprs(&mut self, exprs: &[tree::Expr]) -> Result<Vec<Expr>> {
        // Collecting results would not know the length, and a list may be long.
        let mut lowered = Vec::with_capacity(exprs.len());
        for expr in exprs {
            lowered.push(self.expr(expr)?);
        }
        Ok(lowered)
    }

    fn boxed(&mut self, expr: &tree::Expr) -> Result<Box<Expr>> {
        self.expr(expr).map(Box::new)
    }

    fn links<T: Copy>(&mut self, links: &[(T, tree::Expr)]) -> Result<Vec<(T, Expr)>> {
        links.iter().map(|(sign, operand)| Ok((*sign, self.expr(operand)?))).collect()
    }

    pub fn expr(&mut self, expr: &tree::Expr) -> Result<Expr> {
        let levels = match &expr.kind {
            tree::ExprKind::Chain(_, rest) if self.nests(rest.len()) => rest.len(),
            tree::ExprKind::Comprehension { clauses, .. } => 1 + clauses.len(),
            _ => 1,
        };
        if self.depth + levels > stack::MAX_TREE_DEPTH {
            return Err(too_deep(expr.span));
        }
        self.depth += levels;
        self.deepest = self.deepest.max(self.depth);
        let kind = self.kind(expr, levels);
        self.depth -= levels;
        Ok(Expr { kind: kind?, span: expr.span })
    }

    fn nests(&self, links: usize) -> bool {
        links <= MAX_NESTED_CHAIN && self.depth < stack::MAX_TREE_DEPTH / 4
    }

    fn kind(&mut self, expr: &tree::Expr, levels: usize) -> Result<ExprKind> {
        use tree::ExprKind as Tree;
        Ok(match &expr.kind {
            Tree::Int(number) => ExprKind::Int(*number),
            Tree::Number(number) => ExprKind::Number(number.clone()),
            Tree::Text(text) => ExprKind::Text(text.as_str().into()),
            Tree::Bool(truth) => ExprKind::Bool(*truth),
            Tree::None => ExprKind::None,
            Tree::Name(name) => self.name(name, expr.span),
            Tree::Collection(kind, items) => ExprKind::Collection(*kind, self.exprs(items)?),
            Tree::Comprehension { kind, item, clauses } => {
                self.scoped(|this| Ok(ExprKind::Comprehension(*kind, this.steps(clauses)?, this.boxed(item)?)))?
            }
            Tree::Unary(unary, operand) => ExprKind::Unary(*unary, self.boxed(operand)?),
            Tree::Chain(first, rest) if rest.len() == levels => {
                let nest = |left: Expr, (operator, right): (_, Expr)| Expr {
                    span: left.span.to(right.span),
                    kind: ExprKind::Binary(operator, Box::new([left, right])),
                };
                let first = self.expr(first)?;
                self.links(rest)?.into_iter().fold(first, nest).kind
            }
            Tree::Chain(first, rest) => ExprKind::Chain(self.boxed(first)?, self.links(rest)?),
            Tree::Compare(first, rest) => ExprKind::Compare(self.boxed(first)?, self.links(rest)?),
            Tree::Range { start, end, inclusive } => {
                ExprKind::Range { ends: Box::new([self.expr(start)?, self.expr(end)?]), inclusive: *inclusive }
            }
            Tree::If(parts) => {
                ExprKind::If(Box::new([self.expr(&parts[0])?, self.expr(&parts[1])?, self.expr(&parts[2])?]))
            }
            Tree::Lambda(parameters, body) => ExprKind::Lambda(self.function(parameters, &[], body, expr.span)?),
            Tree::Call { callee, arguments } => ExprKind::Call(Box::new(self.call(callee, arguments)?)),
            Tree::Index(operand, indices) => ExprKind::Index(self.boxed(operand)?, self.exprs(indices)?),
            Tree::Tail(operand, start) => ExprKind::Tail(Box::new([self.expr(operand)?, self.expr(start)?])),
            Tree::Field(operand, field) => ExprKind::Field(self.boxed(operand)?, field.clone()),
            Tree::Notation(atom) => ExprKind::Notation(atom.clone()),
            Tree::Form { left, right } => ExprKind::Form(self.exprs(left)?, Some(self.exprs(right)?)),
            Tree::PlusMinus(left) => ExprKind::Form(self.exprs(left)?, None),
        })
    }

    fn name(&mut self, name: &Name, span: Span) -> ExprKind {
        if let Some(slot) = self.local(name) {
            return ExprKind::Local(slot);
        }
        ExprKind::Global(*self.global_index.entry(name.clone()).or_insert_with(|| {
            self.globals.push(Ident { name: name.clone(), span });
            self.globals.len() - 1
        }))
    }

    fn call(&mut self, callee: &tree::Expr, arguments: &[(Option<Ident>, tree::Expr)]) -> Result<Call> {
        let mut call = Call { callee: self.expr(callee)?, unnamed: vec![], named: vec![] };
        for (label, value) in arguments {
            match label {
                Some(label) if call.named.iter().any(|(earlier, _)| earlier.name == label.name) => {
                    return Err(Error::new(format!("`{}` is given twice", label.name)).at(label.span));
                }
                Some(label) => call.named.push((label.clone(), self.expr(value)?)),
                None => call.unnamed.push(self.expr(value)?),
            }
        }
        Ok(call)
    }
}
