//! Writes formulas in which each intermediate value has a variable, bound as closely as it can be.

use std::collections::BTreeSet;

use super::arithmetic::Arithmetic;
use super::predicates::Predicates;
use super::text::{Definition, all, any};
use super::trust::Trust;
use super::value::Value;
use crate::base::{Sources, stack, words};
use crate::prove::Proof;
use crate::shape::{Callee, Term, Var};

/// A longer formula has a line for each of its variables.
const LINE: usize = 80;

pub struct Writer<'a> {
    pub arithmetic: Arithmetic<'a>,
    pub trusted: BTreeSet<Trust>,
    pub predicates: Predicates,
    pub(super) sources: &'a Sources,
    pub(super) games: Vec<Callee>,
    /// Innermost last.
    pub(super) bound: Vec<(Var, Value)>,
    /// The terms that have a value in the present scope already.
    pub(super) known: Vec<(Term, Value)>,
    /// Those that the formula in hand will be put under.
    pub(super) definitions: Vec<Definition>,
    /// Those of the predicate in hand.
    pub(super) parameters: Vec<String>,
    /// The conditions under which the term in hand is evaluated, beside the definitions.
    pub(super) assumed: Vec<String>,
    /// The side conditions so far, each after its comment.
    pub(super) obligations: Vec<(&'static str, String)>,
    /// Whether the side conditions of the term in hand have been demanded already.
    pub(super) is_muted: bool,
    count: usize,
}

impl<'a> Writer<'a> {
    pub fn new(arithmetic: Arithmetic<'a>, games: Vec<Callee>, sources: &'a Sources) -> Writer<'a> {
        Writer {
            arithmetic,
            trusted: [Trust::Translation, Trust::Digits].into(),
            predicates: Predicates::default(),
            sources,
            is_muted: false,
            games,
            bound: vec![],
            known: vec![],
            definitions: vec![],
            parameters: vec![],
            assumed: vec![],
            obligations: vec![],
            count: 0,
        }
    }

    /// What tells one game's predicates from another's.
    pub fn suffix(&self, game: usize) -> String {
        if self.games.len() == 1 { String::new() } else { (game + 1).to_string() }
    }

    /// Starts a predicate whose parameters are these variables.
    pub fn start(&mut self, parameters: impl IntoIterator<Item = (Var, String)>) {
        self.known.clear();
        self.count = 0;
        (self.bound, self.parameters) =
            parameters.into_iter().map(|(var, name)| ((var, Value::var(&name)), name)).unzip();
    }

    /// Writes the body of another predicate, in which only these variables are known.
    pub(super) fn in_a_predicate(
        &mut self,
        bound: Vec<(Var, Value)>,
        write: impl FnOnce(&mut Self) -> Proof<String>,
    ) -> Proof<String> {
        let mut other = (bound, vec![], 0, true);
        let mut swap = |this: &mut Self| {
            std::mem::swap(&mut this.bound, &mut other.0);
            std::mem::swap(&mut this.known, &mut other.1);
            std::mem::swap(&mut this.count, &mut other.2);
            std::mem::swap(&mut this.is_muted, &mut other.3);
        };
        swap(self);
        let text = write(self);
        swap(self);
        text
    }

    /// The condition that these sets spell numbers.
    pub fn are_numbers(&self, names: &[String]) -> String {
        all(names.iter().filter(|_| !self.arithmetic.is_any_set_a_number()).map(|name| format!("Number({name})")), " ")
    }

    pub(super) fn fresh(&mut self) -> String {
        self.count += 1;
        format!("n_{}", self.count)
    }

    /// A new value, and the variables that stand for it: one, or else a difference of two of which one is 0.
    pub(super) fn unknown(&mut self, is_natural: bool) -> (Value, Definition) {
        let names = Vec::from_iter((0..if is_natural { 1 } else { 2 }).map(|_| self.fresh()));
        match (&names[..], self.are_numbers(&names)) {
            ([plus, minus], are_numbers) => {
                let condition = all([are_numbers, format!("(empty({plus}) | empty({minus}))")], " ");
                (Value::var(plus).plus(-1, &Value::var(minus)), (names, condition))
            }
            (_, are_numbers) => (Value::var(&names[0]), (names, are_numbers)),
        }
    }

    /// The value that meets a condition.
    pub(super) fn such_that(
        &mut self,
        is_natural: bool,
        condition: impl FnOnce(&mut Self, &Value) -> Proof<String>,
    ) -> Proof<Value> {
        let (value, (names, kind)) = self.unknown(is_natural);
        let condition = self.scoped(|this| condition(this, &value))?;
        self.definitions.push((names, all([kind, condition], " ")));
        Ok(value)
    }

    /// Forgets afterwards what the work has bound and computed.
    pub(super) fn apart<T>(&mut self, work: impl FnOnce(&mut Self) -> Proof<T>) -> Proof<T> {
        let (bound, known) = (self.bound.len(), self.known.clone());
        let result = stack::deep(|| work(self));
        self.bound.truncate(bound);
        self.known = known;
        result
    }

    pub(super) fn bind(&mut self, var: Var, value: Value) {
        self.known.retain(|(term, _)| !term.reads(var));
        self.bound.push((var, value));
    }

    /// A formula, under the definitions that writing it has made.
    pub(super) fn scoped(&mut self, write: impl FnOnce(&mut Self) -> Proof<String>) -> Proof<String> {
        let outer = self.definitions.len();
        let body = self.apart(write)?;
        Ok(self.definitions.drain(outer..).rfold(body, |body, (names, condition)| match &names[..] {
            [] => all([condition, body], " "),
            _ if condition.len() + body.len() < LINE => {
                format!("(ex2 {}: {})", names.join(", "), all([condition, body], " "))
            }
            _ => format!("(ex2 {}: {})", names.join(", "), all([condition.replace('\n', "\n  "), body], "\n")),
        }))
    }

    /// A variable for the value. There is none where that is negative.
    pub(super) fn named(&mut self, value: &Value) -> Proof<String> {
        if let Some(name) = value.as_var() {
            return Ok(name.into());
        }
        let name = self.fresh();
        let condition = self.equal(&Value::var(&name), value)?;
        // The adder's predicates hold only of numbers.
        self.definitions.push((vec![name.clone()], condition));
        Ok(name)
    }

    pub(super) fn equal(&mut self, a: &Value, b: &Value) -> Proof<String> {
        match a.plus(-1, b) {
            difference if let Some(constant) = difference.as_constant() => Ok((constant == 0).to_string()),
            difference => self.linear(&difference, "=", Writer::is_zero),
        }
    }

    pub(super) fn at_most(&mut self, a: &Value, b: &Value) -> Proof<String> {
        match b.plus(-1, a) {
            room if room.is_natural() || room.as_constant().is_some() => Ok((room.constant >= 0).to_string()),
            room => self.linear(&room, ">=", Writer::is_natural),
        }
    }

    /// A comparison of a value with 0. One that takes several steps gets a predicate of its own, and a comment.
    pub(super) fn linear(
        &mut self,
        value: &Value,
        sign: &str,
        write: fn(&mut Self, &Value) -> Proof<String>,
    ) -> Proof<String> {
        let parameters = Vec::from_iter((1..=value.multiples.len()).map(|place| format!("a{place}")));
        let general =
            Value { multiples: parameters.iter().cloned().zip(value.multiples.values().copied()).collect(), ..*value };
        let meaning = |value: &Value| format!("{} {sign} {}", value.side(1), value.side(-1));
        let count = self.count;
        let name = match self.arithmetic.meanings.get(&meaning(&general)) {
            Some(name) => name.clone(),
            None => match write(self, &general)? {
                _ if self.count == count => return write(self, value),
                body => self.arithmetic.numbered(meaning(&general), &format!("var2 {}", parameters.join(", ")), &body),
            },
        };
        self.count = count;
        Ok(format!("{name}({}) /* {} */", words::join(value.multiples.keys(), ", "), meaning(value)))
    }

    pub(super) fn is_zero(&mut self, difference: &Value) -> Proof<String> {
        let (mut total, mut sum) = (difference.side(1), difference.side(-1));
        if total.as_var().is_none() {
            std::mem::swap(&mut total, &mut sum);
        }
        self.scoped(|this| {
            if total.as_constant() == Some(0) {
                let zeros = sum.multiples.keys().map(|name| format!("empty({name})"));
                return Ok(all(zeros.chain([(sum.constant == 0).to_string()]), " "));
            }
            let total = this.named(&total)?;
            let Some((name, factor)) = sum.multiples.pop_last() else {
                return Ok(format!("{}({total})", this.arithmetic.constant(sum.constant as u128)));
            };
            Ok(match (sum.as_constant(), factor) {
                (Some(0), 1) => format!("{total} = {name}"),
                (Some(0), _) => format!("{}({name}, {total})", this.arithmetic.times(factor as u128)),
                _ => format!("Plus({}, {}, {total})", this.named(&Value::var(&name).times(factor))?, this.named(&sum)?),
            })
        })
    }

    pub(super) fn is_natural(&mut self, room: &Value) -> Proof<String> {
        let (relation, room) =
            if room.constant < 0 { ("Less", room.plus(1, &Value::constant(1))) } else { ("AtMost", room.clone()) };
        self.scoped(|this| {
            let mut side = |sign| match room.side(sign) {
                zero if zero.as_constant() == Some(0) => Ok("empty".into()),
                side => this.named(&side),
            };
            Ok(format!("{relation}({}, {})", side(-1)?, side(1)?))
        })
    }

    /// The value of one of some alternatives, each with its condition and the definitions that it needs.
    pub(super) fn one_of(&mut self, is_natural: bool, cases: Vec<(String, Vec<Definition>, Value)>) -> Proof<Value> {
        self.such_that(is_natural || cases.iter().all(|case| case.2.is_natural()), |this, result| {
            let mut alternatives = vec![];
            for (condition, definitions, value) in cases {
                let is_value = this.scoped(|this| {
                    this.definitions.extend(definitions);
                    this.equal(result, &value)
                })?;
                alternatives.push(all([condition, is_value], " "));
            }
            let space = if alternatives.concat().len() < LINE { " " } else { "\n" };
            Ok(any(alternatives.iter().map(|one| one.replace('\n', "\n  ")), space))
        })
    }

    pub(super) fn choose(
        &mut self,
        is_natural: bool,
        condition: String,
        then: Value,
        otherwise: Value,
    ) -> Proof<Value> {
        if let Ok(truth) = condition.parse::<bool>() {
            return Ok(if truth { then } else { otherwise });
        }
        self.one_of(is_natural, vec![(condition.clone(), vec![], then), (format!("~({condition})"), vec![], otherwise)])
    }
}
