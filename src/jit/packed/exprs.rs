//! Expressions. What reads only constants goes to the interpreter.

use super::cheap::{is_cheap_number, is_cheap_test};
use super::compiler::{Compiler, Scope, Stop, UNSUPPORTED, Written, supported};
use super::data::{Datum, Typed, opposite};
use super::lookup::LEAST_INDEXED;
use super::questions::has_root;
use super::sources::is_written_set;
use crate::base::{Fault, Result, stack};
use crate::interp::Frame;
use crate::ir::{Collection, Comparison, Expr, ExprKind, Gather, Operator, Step, Unary};
use crate::jit::types::Type;
use crate::shape::{Interval, Op, Term};
use crate::value::Value;

/// A constant may stand in a branch that is never taken, so its evaluation is bounded.
const STEPS_A_CONSTANT: u64 = 20_000_000;

impl Compiler<'_> {
    pub fn expr(&mut self, scope: &mut Scope, expr: &Expr) -> Written<Datum> {
        self.host.budget().spend(16).map_err(Stop::Error)?;
        self.fuel = self.fuel.saturating_sub(1);
        let outer = std::mem::replace(&mut self.local.is_in_expression, true);
        let result = match &expr.kind {
            ExprKind::Int(n) => Ok(Datum::Known(Value::Int(*n))),
            ExprKind::Local(slot) => Ok(scope.slots[*slot].clone()),
            _ => self.at(scope.owner.id, expr.span, |this| stack::with_stack(|| this.operation(scope, expr))),
        };
        self.local.is_in_expression = outer;
        result
    }

    /// It is never refused.
    fn operation(&mut self, scope: &mut Scope, expr: &Expr) -> Written<Datum> {
        let address = std::ptr::from_ref(expr) as usize;
        let native = match self.fuel {
            1.. if scope.knows(expr) => self.attempt(|this| this.constant(scope, expr))?,
            1.. if !self.refused.contains(&address) => self.attempt(|this| this.compound(scope, expr))?,
            _ => None,
        };
        let Some(datum) = native else {
            self.refused.insert(address);
            return self.interpreted(scope, expr);
        };
        Ok(datum)
    }

    /// The interpreter's result for an expression that reads only what is known, within so many steps.
    pub fn evaluate(&mut self, scope: &Scope, expr: &Expr, steps: u64) -> Written<Result<Value>> {
        let frame = Frame::with_slots(self.host, &scope.owner, scope.values());
        frame.speculate(steps, |frame| frame.eval(expr)).map_err(Stop::Error)
    }

    fn constant(&mut self, scope: &Scope, expr: &Expr) -> Written<Datum> {
        match self.evaluate(scope, expr, STEPS_A_CONSTANT)? {
            Ok(value) => Ok(Datum::Known(value)),
            Err(error) if error.fault == Fault::Allowance => Err(UNSUPPORTED),
            Err(_) => Err(self.fail()),
        }
    }

    pub fn value(&mut self, scope: &mut Scope, expr: &Expr) -> Written<Typed> {
        let datum = self.expr(scope, expr)?;
        self.typed(&datum).map_err(|stop| stop.at(expr.span))
    }

    /// The values of expressions that must not be `none`.
    pub fn operands(&mut self, scope: &mut Scope, exprs: &[Expr]) -> Written<Vec<Typed>> {
        exprs.iter().map(|expr| self.operand(scope, expr)).collect()
    }

    pub fn operand(&mut self, scope: &mut Scope, expr: &Expr) -> Written<Typed> {
        self.expr(scope, expr).and_then(|datum| self.present(&datum))
    }

    pub fn integer(&mut self, datum: &Datum) -> Written<Term> {
        let Typed { kind: Type::Int(_), mut words } = self.present(datum)? else { return Err(UNSUPPORTED) };
        Ok(words.remove(0))
    }

    pub fn truth(&mut self, datum: &Datum) -> Written<Term> {
        let Typed { kind: Type::Bool, mut words } = self.present(datum)? else { return Err(UNSUPPORTED) };
        Ok(words.remove(0))
    }

    pub fn int(&mut self, scope: &mut Scope, expr: &Expr) -> Written<Term> {
        let number = self.operand(scope, expr).and_then(|number| self.whole(number))?;
        self.integer(&number.into()).map_err(|stop| stop.at(expr.span))
    }

    pub fn bool(&mut self, scope: &mut Scope, expr: &Expr) -> Written<Term> {
        self.expr(scope, expr).and_then(|datum| self.truth(&datum)).map_err(|stop| stop.at(expr.span))
    }

    pub fn compound(&mut self, scope: &mut Scope, expr: &Expr) -> Written<Datum> {
        if let Some(datum) = self.tabulated(scope, expr)? {
            return Ok(datum);
        } else if has_root(scope, expr)
            && let Some(datum) = self.as_term(scope, expr)?
        {
            return Ok(datum);
        }
        Ok(match &expr.kind {
            ExprKind::Binary(Operator::Add, _) => {
                let summands = self.summands(scope, expr)?;
                self.add_up(summands)?
            }
            ExprKind::Binary(operator, pair) => {
                let left = self.expr(scope, &pair[0])?;
                self.binary(scope, left, *operator, &pair[1])?
            }
            ExprKind::Chain(first, rest) => {
                let start = self.expr(scope, first)?;
                rest.iter().try_fold(start, |left, (operator, right)| self.binary(scope, left, *operator, right))?
            }
            ExprKind::Compare(first, rest) => {
                let left = self.expr(scope, first)?;
                Datum::bool(self.comparisons(scope, &left, rest)?)
            }
            ExprKind::Unary(Unary::Not, operand) => Datum::bool(opposite(self.bool(scope, operand)?)),
            ExprKind::Unary(Unary::Negate, operand) => {
                self.operand(scope, operand).and_then(|number| self.negated(&number))?
            }
            ExprKind::Unary(rounding @ (Unary::Floor | Unary::Ceiling), operand) => {
                self.rounded(scope, operand, *rounding == Unary::Ceiling)?
            }
            ExprKind::If(parts) => self.conditional(scope, parts)?,
            ExprKind::Range { ends, inclusive } => self.range(scope, &ends[0], &ends[1], *inclusive)?,
            ExprKind::Collection(kind, items) => self.collection(scope, *kind, items)?.into(),
            ExprKind::Comprehension(kind, steps, item) if !matches!(item.kind, ExprKind::Range { .. }) => {
                self.comprehension(scope, steps, item, *kind == Gather::Set)?.into()
            }
            ExprKind::With(steps, body) => {
                for step in steps {
                    let Step::With(pattern, value) = step else { return Err(UNSUPPORTED) };
                    let value = self.expr(scope, value)?;
                    self.bind(scope, pattern, value)?;
                }
                self.expr(scope, body)?
            }
            ExprKind::Index(whole, indices) => {
                let (whole, indices) = (self.expr(scope, whole)?, self.operands(scope, indices)?);
                self.index(&whole, &indices)?.into()
            }
            ExprKind::Tail(pair) => {
                let (whole, first) = (self.operand(scope, &pair[0])?, self.int(scope, &pair[1])?);
                self.slice(&whole, &first, None)?.into()
            }
            ExprKind::Call(call) => self.call(scope, expr, call)?,
            _ => return Err(UNSUPPORTED),
        })
    }

    /// The operands of `a + b + c`.
    pub fn summands(&mut self, scope: &mut Scope, sum: &Expr) -> Written<Vec<Typed>> {
        match &sum.kind {
            ExprKind::Binary(Operator::Add, pair) if !scope.knows(sum) => {
                let mut all = stack::with_stack(|| self.summands(scope, &pair[0]))?;
                all.push(self.operand(scope, &pair[1])?);
                Ok(all)
            }
            _ => Ok(vec![self.operand(scope, sum)?]),
        }
    }

    /// Lists and strings are copied only once.
    pub fn add_up(&mut self, summands: Vec<Typed>) -> Written<Datum> {
        let are_texts = summands.iter().all(|summand| matches!(summand.kind, Type::Text | Type::Letter));
        if are_texts || summands.iter().all(|summand| matches!(summand.kind, Type::List(_))) {
            let arrays = summands.iter().map(|summand| self.array(summand)).collect::<Written<Vec<_>>>()?;
            return self.concatenate(&arrays, false, &summands[0].kind).map(Datum::from);
        }
        let mut add =
            |sum: Typed, next: &Typed| self.operate(&sum, Operator::Add, next).and_then(|sum| self.typed(&sum));
        summands[1..].iter().try_fold(summands[0].clone(), &mut add).map(Datum::from)
    }

    pub fn rounded(&mut self, scope: &mut Scope, operand: &Expr, is_up: bool) -> Written<Datum> {
        self.operand(scope, operand).and_then(|number| self.round(&number, is_up))
    }

    fn conditional(&mut self, scope: &mut Scope, [condition, then, otherwise]: &[Expr; 3]) -> Written<Datum> {
        let holds = self.bool(scope, condition)?;
        if let Term::Const(truth) = holds {
            return self.expr(scope, if truth == 0 { otherwise } else { then });
        }
        // A choice between two cheap numbers needs no branch, which would often be mispredicted.
        if is_cheap_number(scope, then) && is_cheap_number(scope, otherwise) {
            let (then, otherwise) = (self.int(scope, then)?, self.int(scope, otherwise)?);
            return Ok(self.number(holds.choose(then, otherwise)));
        }
        Ok(self.choose(&holds, &mut |this, is_true| this.value(scope, if is_true { then } else { otherwise }))?.into())
    }

    fn collection(&mut self, scope: &mut Scope, kind: Collection, items: &[Expr]) -> Written<Typed> {
        if kind != Collection::Tuple && items.iter().any(|item| matches!(item.kind, ExprKind::Range { .. })) {
            let [range] = items else { return Err(UNSUPPORTED) };
            let range = self.expr(scope, range)?;
            return self.collect(kind == Collection::Set, &mut |this, take| this.each(&range, false, take));
        }
        let items = items.iter().map(|item| self.value(scope, item)).collect::<Written<Vec<_>>>()?;
        match kind {
            _ if items.iter().any(|item| item.kind == Type::Handle) => Err(UNSUPPORTED),
            Collection::Tuple => Ok(Typed::tuple(items)),
            Collection::List => self.list_of(items),
            Collection::Set => items.iter().try_fold(self.typed(&Datum::Known(Value::set(vec![])))?, |set, item| {
                let one = self.singleton(item)?;
                self.combine_sets(&set, Operator::Add, &one)
            }),
        }
    }

    /// `then` where the condition holds, and else `otherwise`.
    fn short_circuit(
        &mut self,
        condition: &Term,
        otherwise: bool,
        then: &mut dyn FnMut(&mut Self) -> Written<Term>,
    ) -> Written<Term> {
        match condition {
            Term::Const(0) => Ok(otherwise.into()),
            Term::Const(_) => then(self),
            _ => {
                let (result, done) = (self.variable(&otherwise.into()), self.emit.block());
                self.demand(condition, done);
                self.case(|this, _| then(this).map(|truth| this.assign(result, &truth)))?;
                self.emit.enter(done);
                Ok(self.current(result, Interval::BOOLEAN))
            }
        }
    }

    fn binary(&mut self, scope: &mut Scope, left: Datum, operator: Operator, right: &Expr) -> Written<Datum> {
        if operator.is_logical() {
            let left = self.truth(&left)?;
            if operator == Operator::And && left != false.into() && is_cheap_test(scope, right) {
                let right = self.bool(scope, right)?;
                return Ok(Datum::bool(self.apply(&left, Op::AND, &right)));
            }
            let mut second = |this: &mut Self| this.bool(scope, right);
            return Ok(Datum::bool(match operator {
                Operator::And => self.short_circuit(&left, false, &mut second)?,
                Operator::Or => self.short_circuit(&opposite(left), true, &mut second)?,
                Operator::Implies => self.short_circuit(&left, true, &mut second)?,
                _ => left.apply(Op::Equal, second(self)?),
            }));
        }
        if let (Datum::Typed(set @ Typed { kind: Type::Set(member), .. }), Operator::Subtract) = (&left, operator)
            && self.sites.representation.is_in_universe(member)
            && is_written_set(right)
        {
            return Ok(self.without(set, &mut |this, take| this.each_written(scope, right, take))?.into());
        }
        let right = self.expr(scope, right)?;
        let (a, b) = (self.present(&left)?, self.present(&right)?);
        self.operate(&a, operator, &b)
    }

    /// An operator that is not one of logic.
    pub fn operate(&mut self, a: &Typed, operator: Operator, b: &Typed) -> Written<Datum> {
        Ok(match (&a.kind, operator, &b.kind) {
            (_, Operator::Divide, _) | (Type::Fraction, ..) | (.., Type::Fraction) => {
                self.operate_on_fractions(a, operator, b)?
            }
            (Type::Int(_), _, Type::Int(_)) => {
                self.number(a.words[0].clone().apply(Op::Arithmetic(operator), b.words[0].clone()))
            }
            (Type::Set(_), _, Type::Set(_)) => self.combine_sets(a, operator, b)?.into(),
            (Type::List(_), Operator::Add, Type::List(_))
            | (Type::Text | Type::Letter, Operator::Add, Type::Text | Type::Letter) => {
                let arrays = [self.array(a)?, self.array(b)?];
                self.concatenate(&arrays, false, &a.kind)?.into()
            }
            (Type::List(_) | Type::Text | Type::Letter, Operator::Multiply, Type::Int(_)) => {
                self.cycled(a, &b.words[0])?.into()
            }
            _ => return Err(UNSUPPORTED),
        })
    }

    fn comparisons(&mut self, scope: &mut Scope, left: &Datum, links: &[(Comparison, Expr)]) -> Written<Term> {
        let Some(((comparison, right), rest)) = links.split_first() else { return Ok(true.into()) };
        let right = self.expr(scope, right)?;
        let holds = self.compare(*comparison, left, &right)?;
        if rest.is_empty() {
            Ok(holds)
        } else {
            self.short_circuit(&holds, false, &mut |this| this.comparisons(scope, &right, rest))
        }
    }

    fn compare(&mut self, comparison: Comparison, a: &Datum, b: &Datum) -> Written<Term> {
        Ok(match comparison {
            Comparison::Equal if let Some((grid, text)) = grid_and_text(a, b).or(grid_and_text(b, a)) => {
                // A grid equals the string that spells it.
                match text.as_grid().map(Value::Grid).ok().filter(|spelled| spelled == text) {
                    Some(spelled) => {
                        let other = self.typed(&Datum::Known(spelled))?;
                        if other.kind == grid.kind { self.equal(grid, &other)? } else { false.into() }
                    }
                    None => false.into(),
                }
            }
            Comparison::Equal => {
                let (a, b) = (self.typed(a)?, self.typed(b)?);
                self.equal(&a, &b)?
            }
            Comparison::In => self.contains(b, a)?,
            Comparison::LessEqual => {
                let (a, b) = (self.present(a)?, self.present(b)?);
                self.at_most(&a, &b)?
            }
            Comparison::GreaterEqual => self.compare(Comparison::LessEqual, b, a)?,
            Comparison::Unequal => opposite(self.compare(Comparison::Equal, a, b)?),
            Comparison::NotIn => opposite(self.compare(Comparison::In, a, b)?),
            Comparison::Less => opposite(self.compare(Comparison::LessEqual, b, a)?),
            Comparison::Greater => opposite(self.compare(Comparison::LessEqual, a, b)?),
        })
    }

    fn contains(&mut self, collection: &Datum, item: &Datum) -> Written<Term> {
        if let Datum::Known(Value::Dict(dict)) = collection {
            return self.contains(&Datum::Known(Value::Set(dict.keys.clone())), item);
        } else if let Datum::Typed(Typed { kind: Type::Dict { keys, .. }, .. }) = collection {
            return self.contains(&Datum::Known(Value::set(keys.clone())), item);
        }
        let item = self.typed(item)?;
        supported((!item.kind.any(|kind| matches!(kind, Type::Handle | Type::Position(_)))).then_some(()))?;
        if let (Datum::Known(known), Type::Int(_)) = (collection, &item.kind)
            && let Some(mut numbers) =
                known.items().and_then(|items| items.iter().map(Value::small).collect::<Option<Vec<_>>>())
        {
            numbers.sort_unstable();
            return Ok(self.fix(Term::In(item.words[0].clone().into(), numbers.into())));
        }
        if let Datum::Known(Value::Set(items) | Value::List(items)) = collection
            && items.len() >= LEAST_INDEXED
        {
            return Ok(self.place_among(items, &item)?.at_most(Term::Const(items.len() as i64 - 1)));
        }
        // A constant set whose members fit no mask is read as a list.
        if !matches!(collection, Datum::Known(Value::Set(_))) {
            let whole = self.present(collection)?;
            match (&whole.kind, &item.kind) {
                (Type::Set(_), _) => return self.has_member(&whole, &item),
                (Type::Range, Type::Int(_)) => {
                    let (n, [first, last]) = (&item.words[0], [0, 1].map(|end| whole.words[end].clone()));
                    return Ok(first.at_most(n.clone()).apply(Op::AND, n.clone().at_most(last)));
                }
                (Type::Text | Type::Letter, Type::Text) => return self.has_substring(&whole, &item),
                (Type::List(_) | Type::Tuple(_), _) | (Type::Text | Type::Letter, Type::Letter) => {}
                _ => return Err(UNSUPPORTED),
            }
        }
        self.has_item(&item, &mut |this, take| this.each(collection, true, take))
    }
}

fn grid_and_text<'d>(a: &'d Datum, b: &'d Datum) -> Option<(&'d Typed, &'d Value)> {
    match (a, b) {
        (Datum::Typed(grid @ Typed { kind: Type::Grid { .. }, .. }), Datum::Known(text)) => {
            text.letters().map(|_| (grid, text))
        }
        _ => None,
    }
}
