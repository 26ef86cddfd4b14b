//! Terms and loops as formulas.

use super::obligations::Obligation;
use super::text::{all, any, for_all, identifiers};
use super::trust::Trust;
use super::value::Value;
use super::writer::Writer;
use crate::base::stack;
use crate::prove::numeration::floor_of_root;
use crate::prove::{Proof, out_of_reach};
use crate::shape::{Callee, Claim, Digital, ENDLESS, FoldKind, Op, Step, Term, has_exponent, over_powers, times_root};
use crate::theory::Outcome;

/// The predicate of an automaton that a certificate is about.
pub const ACCEPTED: &str = "Accepted";

impl Writer<'_> {
    /// Whether a term is other than 0.
    pub fn holds(&mut self, term: &Term) -> Proof<String> {
        self.scoped(|this| match term {
            Term::Const(value) => Ok((*value != 0).to_string()),
            Term::Fail => this.fail(),
            Term::Apply(Op::Equal, pair)
                if let [Term::Call(call), Term::Const(0)] = &**pair
                    && let Callee::Outcome(_) | Callee::Rewritten { is_outcome: true, .. } = call.0 =>
            {
                const { assert!(Outcome::P as i64 == 0) };
                this.call("Lost", &call.0, &call.1, None)
            }
            Term::Apply(Op::Equal, pair) if pair[0].is_condition() && pair[1] == false.into() => {
                Ok(format!("~({})", this.holds(&pair[0])?))
            }
            Term::Apply(Op::Equal, pair) if pair.iter().all(Term::is_condition) => {
                Ok(format!("({} <=> {})", this.holds(&pair[0])?, this.holds(&pair[1])?))
            }
            Term::Apply(op @ (Op::Equal | Op::AtMost), pair) => {
                let (a, b) = (this.value(&pair[0])?, this.value(&pair[1])?);
                if *op == Op::Equal { this.equal(&a, &b) } else { this.at_most(&a, &b) }
            }
            Term::If(parts) if parts[2] == Term::Fail => this.demand(&parts[0]).and_then(|()| this.holds(&parts[1])),
            Term::If(parts) => {
                let condition = this.holds(&parts[0])?;
                let then = this.assuming(condition.clone(), |this| this.holds(&parts[1]))?;
                let otherwise = this.assuming(format!("~({condition})"), |this| this.holds(&parts[2]))?;
                Ok(match (&*then, &*otherwise) {
                    (_, "false") => all([condition, then], " "),
                    ("true", _) => any([condition, otherwise], " "),
                    _ => format!("({condition} & {then} | ~({condition}) & {otherwise})"),
                })
            }
            Term::In(item, items) => {
                let item = this.value(item)?;
                Ok(any(
                    items.iter().map(|&own| this.equal(&item, &Value::constant(own))).collect::<Proof<Vec<_>>>()?,
                    " ",
                ))
            }
            Term::With(scope) | Term::Fold(FoldKind::Any, scope) => this.in_some_turn(&scope.0, &scope.1),
            _ if let Some((label, body, arguments)) = term.as_labelled().filter(|_| term.is_condition()) => {
                this.labelled_holds(label, body, arguments)
            }
            Term::Call(call) if call.0 == Callee::predicate(0) => {
                let values = call.1.iter().map(|argument| this.value(argument)).collect::<Proof<Vec<_>>>()?;
                this.applied(ACCEPTED, &values)
            }
            Term::Call(call) if let Callee::Digital(Digital::IsPowerOf(base)) = call.0 => {
                this.trusted.insert(Trust::Powers);
                let power = this.value(&call.1[0])?;
                Ok(format!("{}({})", this.arithmetic.is_power_of(base)?, this.named(&power)?))
            }
            _ => {
                let value = this.value(term)?;
                Ok(format!("~({})", this.equal(&value, &Value::default())?))
            }
        })
    }

    /// A point at which the source raises an error, and which must never be reached.
    fn fail(&mut self) -> Proof<String> {
        self.oblige(Obligation::NoError, |_| Ok("false".into())).map(|()| "false".into())
    }

    /// A condition without which the source raises an error.
    fn demand(&mut self, condition: &Term) -> Proof<()> {
        self.oblige(Obligation::NoError, |this| this.holds(condition))
    }

    /// Makes a step's variable known, by this name if it is a loop's. What it demands joins the definitions.
    fn enter(&mut self, step: &Step, name: Option<&String>) -> Proof<()> {
        match step {
            // A number that is seen to be natural needs one variable from here on, not two.
            Step::If(Term::Apply(Op::AtMost, pair)) if let [Term::Const(0), Term::Var(var)] = **pair => {
                let value = self.value(&pair[1])?;
                if !value.is_natural() {
                    let name = self.named(&value)?;
                    self.bind(var, Value::var(&name));
                }
            }
            Step::If(condition) => {
                let condition = self.holds(condition)?;
                self.definitions.push((vec![], condition));
            }
            Step::Let(var, term) => {
                let value = self.value(term)?;
                self.bind(*var, value);
            }
            Step::Among(var, items) => {
                let (least, item) = (items.iter().copied().min().unwrap_or(0), Term::Var(*var));
                self.enter(&Step::Range { var: *var, first: Term::Const(least), last: ENDLESS }, name)?;
                self.enter(&Step::If(Term::In(item.into(), items.clone())), None)?;
            }
            Step::Range { var, first, last } => {
                let first = self.value(first)?;
                let last = (*last != ENDLESS).then(|| self.value(last)).transpose()?;
                let name = name.cloned().filter(|_| first.is_natural()).unwrap_or_else(|| self.fresh());
                let value = if first.is_natural() { Value::var(&name) } else { first.plus(1, &Value::var(&name)) };
                let mut conditions = vec![self.are_numbers(std::slice::from_ref(&name)), self.at_most(&first, &value)?];
                conditions.extend(last.map(|last| self.at_most(&value, &last)).transpose()?);
                self.definitions.push((vec![name], all(conditions, " ")));
                self.bind(*var, value);
            }
        }
        Ok(())
    }

    /// The same for a statement about every turn, in which a loop without end ranges over `Natural`.
    fn enter_every(&mut self, step: &Step, name: Option<&String>) -> Proof<()> {
        self.enter(step, name)?;
        if step.is_endless()
            && let Some((names, condition)) = self.definitions.last_mut()
        {
            *condition = all([format!("Natural({})", names[0]), std::mem::take(condition)], " ");
        }
        Ok(())
    }

    fn enter_all(&mut self, steps: &[Step], body: &Term) -> Proof<Term> {
        let Some((step, rest)) = steps.split_first() else { return Ok(body.clone()) };
        if let Some(mut powers) = over_powers(steps, body) {
            if let Some(beyond) = powers.beyond {
                self.oblige(Obligation::IdleExponents, |this| {
                    let (own, inner) = powers.steps.split_at(2);
                    own.iter().chain([&Step::If(beyond.clone())]).try_for_each(|step| this.enter_every(step, None))?;
                    Ok(format!("~({})", this.in_some_turn(inner, &powers.body)?))
                })?;
                powers.steps.insert(1, Step::If(beyond.not()));
            }
            return self.enter_all(&powers.steps, &powers.body);
        }
        self.enter(step, None)?;
        self.enter_all(rest, body)
    }

    pub fn in_some_turn(&mut self, steps: &[Step], body: &Term) -> Proof<String> {
        self.scoped(|this| this.enter_all(steps, body).and_then(|body| this.holds(&body)))
    }

    /// That a claim holds in every case.
    pub fn claim(&mut self, claim: &Claim) -> Proof<String> {
        let claim =
            if claim.terms().any(has_exponent) { claim.mapped(&Term::unlabelled).over_powers() } else { claim.clone() };
        let mut names = identifiers(claim.names.iter().map(|(_, name)| &**name));
        for (name, (var, _)) in names.iter_mut().zip(&claim.names) {
            if let Some((_, base)) = claim.powers.iter().find(|(own, _)| own == var) {
                *name = format!("Power{base}_{name}");
            }
        }
        self.start([]);
        for step in &claim.steps {
            let place = claim.names.iter().position(|(var, _)| step.loop_variable() == Some(*var));
            self.enter_every(step, place.map(|place| &names[place]))?;
        }
        let body = self.holds(&claim.holds)?;
        Ok(for_all(std::mem::take(&mut self.definitions), body))
    }

    fn call(&mut self, predicate: &str, callee: &Callee, arguments: &[Term], result: Option<&Value>) -> Proof<String> {
        let mut values = arguments.iter().map(|argument| self.value(argument)).collect::<Proof<Vec<_>>>()?;
        let name = match *callee {
            Callee::Digital(Digital::Shift) => self.arithmetic.shift(),
            Callee::Digital(Digital::TimesRoot(d)) => self.times_root(d)?,
            _ => match self.games.iter().position(|game| game == callee) {
                Some(game) => {
                    let covered = format!("Covered{}", self.suffix(game));
                    self.oblige(Obligation::Covered, |this| this.scoped(|this| this.applied(&covered, &values)))?;
                    format!("{predicate}{}", self.suffix(game))
                }
                None => return out_of_reach("a call that the proof did not need"),
            },
        };
        values.extend(result.cloned());
        self.applied(&name, &values)
    }

    pub(super) fn applied(&mut self, predicate: &str, values: &[Value]) -> Proof<String> {
        let names = values.iter().map(|value| self.named(value)).collect::<Proof<Vec<_>>>()?;
        Ok(format!("{predicate}({})", names.join(", ")))
    }

    fn times_root(&mut self, d: i64) -> Proof<String> {
        let Some(floor) = floor_of_root(self.arithmetic.system(), d, &Term::Var(0)) else {
            return out_of_reach("this root");
        };
        self.trusted.insert(Trust::Ostrowski);
        let body = self.apart(|this| {
            this.known.clear();
            this.bound.extend([(0, Value::var("a")), (1, Value::var("b"))]);
            this.holds(&floor.apply(Op::Equal, Term::Var(1)))
        })?;
        let note = format!(
            "\n  # b = floor(a * sqrt({d})), by Ostrowski's theorem on the digits of a multiple of an irrational.\n  "
        );
        Ok(self.arithmetic.define(format!("TimesRootOf{d}"), "var2 a, b", &(note + &body)))
    }

    pub(super) fn value(&mut self, term: &Term) -> Proof<Value> {
        if let Some((_, value)) = self.known.iter().find(|(own, _)| own == term) {
            return Ok(value.clone());
        }
        let (defined, value) = (self.definitions.len(), self.new_value(term)?);
        if self.definitions.len() > defined {
            self.known.push((term.clone(), value.clone()));
        }
        Ok(value)
    }

    fn new_value(&mut self, term: &Term) -> Proof<Value> {
        stack::deep(|| match term {
            Term::Const(value) => Ok(Value::constant(*value)),
            Term::Var(var) if let Some((_, value)) = self.bound.iter().rfind(|(own, _)| own == var) => {
                Ok(value.clone())
            }
            Term::Fail => self.such_that(true, |this, _| this.fail()),
            Term::Apply(Op::Min, pair) if let [Term::Fold(FoldKind::Sum, scope), Term::Const(cap)] = &**pair => {
                self.capped_sum(&scope.0, &scope.1, *cap)
            }
            Term::Apply(op, pair) if !term.is_condition() => {
                let (a, b) = (self.value(&pair[0])?, self.value(&pair[1])?);
                self.operation(*op, a, b)
            }
            Term::Isqrt(square) if let Some((d, n)) = times_root(square) => self.value(&Term::call(
                Callee::Digital(Digital::TimesRoot(d)),
                vec![n.clone().apply(Op::Max, n.clone().negated())],
            )),
            Term::If(parts) if parts[2] == Term::Fail => self.demand(&parts[0]).and_then(|()| self.value(&parts[1])),
            Term::If(parts) => {
                // The branches may use the sides of a comparison again.
                if let Term::Apply(Op::Equal | Op::AtMost, sides) = &parts[0]
                    && !sides.iter().any(Term::is_condition)
                {
                    sides.iter().try_for_each(|side| self.value(side).map(drop))?;
                }
                let (condition, mut cases) = (self.holds(&parts[0])?, vec![]);
                if let Ok(truth) = condition.parse::<bool>() {
                    return self.value(&parts[if truth { 1 } else { 2 }]);
                }
                for (condition, branch) in [(condition.clone(), &parts[1]), (format!("~({condition})"), &parts[2])] {
                    let outer = self.definitions.len();
                    let value = self.assuming(condition.clone(), |this| this.apart(|this| this.value(branch)))?;
                    cases.push((condition, self.definitions.split_off(outer), value));
                }
                self.one_of(false, cases)
            }
            Term::Item(index, items) => {
                let (index, mut cases) = (self.value(index)?, vec![]);
                self.oblige(Obligation::NoError, |this| {
                    let last = Value::constant(items.len() as i128 - 1);
                    Ok(all([this.at_most(&Value::default(), &index)?, this.at_most(&index, &last)?], " "))
                })?;
                for (place, &item) in (0..).zip(items.iter()) {
                    cases.push((self.equal(&index, &Value::constant(place))?, vec![], Value::constant(item)));
                }
                self.one_of(false, cases)
            }
            Term::With(scope) => {
                self.apart(|this| this.enter_all(&scope.0, &scope.1).and_then(|body| this.value(&body)))
            }
            _ if term.is_condition() => {
                let condition = self.holds(term)?;
                self.choose(true, condition, Value::constant(1), Value::default())
            }
            _ if let Some((label, body, arguments)) = term.as_labelled() => self.labelled_value(label, body, arguments),
            Term::Call(call) => self.such_that(true, |this, result| this.call("Value", &call.0, &call.1, Some(result))),
            _ => out_of_reach("a term that the proof did not need"),
        })
    }
}
