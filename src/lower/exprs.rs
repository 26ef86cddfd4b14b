//! Expressions. What reads only constants goes to the interpreter.

use super::cheap::{is_cheap_number, is_cheap_test};
use super::compiler::Compiler;
use super::data::{Datum, Typed};
use super::positions::sum_of_positions;
use super::scope::Scope;
use super::sources::is_written_set;
use super::stop::{Stop, UNSUPPORTED, Written};
use crate::base::{Fault, Result, stack};
use crate::interp::Frame;
use crate::ir::{Collection, Expr, ExprKind, Gather, Operator, Unary};
use crate::jit::types::Type;
use crate::shape::{Op, Term};
use crate::value::Value;

/// A constant may stand in a branch that is never taken, so its evaluation is bounded. Terms, which are read even
/// for a small question, get a tenth of this.
const STEPS_A_CONSTANT: u64 = 20_000_000;

impl Compiler<'_> {
    pub fn expr(&mut self, scope: &mut Scope, expr: &Expr) -> Written<Datum> {
        match self.unchecked(scope, expr)? {
            positions @ Datum::Positions(_) => match self.attempt(|this| this.typed(&positions))? {
                Some(position) => Ok(position.into()),
                None => self.at(scope.owner.id, expr.span, |this| this.interpreted(scope, expr)),
            },
            datum => Ok(datum),
        }
    }

    /// The same, but it may give [`Datum::Positions`].
    pub fn unchecked(&mut self, scope: &mut Scope, expr: &Expr) -> Written<Datum> {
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

    /// Code for it is never refused.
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
        let steps = if self.reading.is_some() { STEPS_A_CONSTANT / 10 } else { STEPS_A_CONSTANT };
        match self.evaluate(scope, expr, steps)? {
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
        let Typed { kind, mut words } = self.present(datum)?;
        match kind {
            Type::Bool => Ok(words.remove(0)),
            Type::Int(_) => self.as_predicate(&words[0]),
            _ => Err(UNSUPPORTED),
        }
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
            ExprKind::Unary(Unary::Not, operand) => Datum::bool(self.bool(scope, operand)?.not()),
            ExprKind::Unary(Unary::Negate, operand) => {
                self.operand(scope, operand).and_then(|number| self.negated(&number))?
            }
            ExprKind::Unary(rounding @ (Unary::Floor | Unary::Ceiling), operand) => {
                self.rounded(scope, operand, *rounding == Unary::Ceiling)?
            }
            ExprKind::If(parts) => self.conditional(scope, parts)?,
            ExprKind::Range { ends, inclusive } => self.range_between(scope, &ends[0], &ends[1], *inclusive)?,
            ExprKind::Collection(kind, items) => self.collection(scope, *kind, items)?,
            ExprKind::Comprehension(kind, steps, item) if !matches!(item.kind, ExprKind::Range { .. }) => {
                self.comprehension(scope, steps, item, *kind == Gather::Set)?
            }
            ExprKind::With(steps, body) => self.enclosed(&mut |this| {
                this.bind_all(scope, steps)?;
                this.unchecked(scope, body)
            })?,
            ExprKind::Index(whole, indices) => match self.expr(scope, whole)? {
                Datum::Known(Value::Definition(family)) if self.is_for_proof() => {
                    self.member_of(scope, family, indices)?
                }
                whole => self.operands(scope, indices).and_then(|indices| self.entry(&whole, &indices))?,
            },
            ExprKind::Tail(pair) => {
                let (whole, first) = (self.expr(scope, &pair[0])?, self.int(scope, &pair[1])?);
                self.part_of(&whole, &first, None)?
            }
            ExprKind::Call(call) => self.call(scope, call)?,
            _ => return Err(UNSUPPORTED),
        })
    }

    /// The operands of `a + b + c`.
    pub fn summands(&mut self, scope: &mut Scope, sum: &Expr) -> Written<Vec<Datum>> {
        match &sum.kind {
            ExprKind::Binary(Operator::Add, pair) if !scope.knows(sum) => {
                let mut all = stack::with_stack(|| self.summands(scope, &pair[0]))?;
                all.push(self.unchecked(scope, &pair[1])?);
                Ok(all)
            }
            _ => Ok(vec![self.unchecked(scope, sum)?]),
        }
    }

    /// Lists and strings are copied only once.
    pub fn add_up(&mut self, summands: Vec<Datum>) -> Written<Datum> {
        if let Some(sum) = sum_of_positions(&summands) {
            return Ok(sum);
        } else if let Some(list) = self.joined_lists(&summands)? {
            return Ok(list);
        } else if let Some(packed) = self.joined_words(&summands)? {
            return Ok(packed);
        }
        let summands = summands.iter().map(|summand| self.present(summand)).collect::<Written<Vec<_>>>()?;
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
        let number = self.operand(scope, operand)?;
        let rounded = self.round(&number, is_up)?;
        let name = if is_up { "Ceil" } else { "Floor" };
        Ok(if let Type::Int(_) = number.kind { rounded } else { self.labelled(rounded, name, operand.span, &[]) })
    }

    fn conditional(&mut self, scope: &mut Scope, [condition, then, otherwise]: &[Expr; 3]) -> Written<Datum> {
        let holds = self.bool(scope, condition)?;
        if let Term::Const(truth) = holds {
            return self.unchecked(scope, if truth == 0 { otherwise } else { then });
        }
        // A choice between two cheap numbers needs no branch, which would often be mispredicted.
        if is_cheap_number(scope, then) && is_cheap_number(scope, otherwise) {
            let (then, otherwise) = (self.int(scope, then)?, self.int(scope, otherwise)?);
            return Ok(self.number(holds.choose(then, otherwise)));
        }
        Ok(self.choose(&holds, &mut |this, is_true| this.value(scope, if is_true { then } else { otherwise }))?.into())
    }

    fn collection(&mut self, scope: &mut Scope, kind: Collection, items: &[Expr]) -> Written<Datum> {
        if kind != Collection::Tuple && items.iter().any(|item| matches!(item.kind, ExprKind::Range { .. })) {
            let [range] = items else { return Err(UNSUPPORTED) };
            let range = self.expr(scope, range)?;
            return Ok(self.collect(kind == Collection::Set, &mut |this, take| this.each(&range, false, take))?.into());
        }
        let items = items.iter().map(|item| self.expr(scope, item)).collect::<Written<Vec<_>>>()?;
        match kind {
            Collection::Tuple => self.tuple(items),
            Collection::List => self.list(items),
            Collection::Set => Ok(self.collect(true, &mut |this, take| this.unroll(items.clone(), take))?.into()),
        }
    }

    fn binary(&mut self, scope: &mut Scope, left: Datum, operator: Operator, right: &Expr) -> Written<Datum> {
        if operator.is_logical() {
            let left = self.truth(&left)?;
            if operator == Operator::And && left != false.into() && is_cheap_test(scope, right) {
                let right = self.bool(scope, right)?;
                return Ok(Datum::bool(self.fix(left.and(right))));
            }
            let mut second = |this: &mut Self| this.bool(scope, right);
            return Ok(Datum::bool(match operator {
                Operator::And | Operator::Or => self.short_circuit(&left, operator == Operator::Or, &mut second)?,
                Operator::Implies => self.short_circuit(&left.not(), true, &mut second)?,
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
            (Type::Surd { .. }, ..) | (.., Type::Surd { .. }) => self.operate_on_surds(a, operator, b)?,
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
}
