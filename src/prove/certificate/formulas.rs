//! Terms as formulas of MONA. Its variables are naturals, so a value is a sum of their multiples, of either sign.

use std::collections::BTreeMap;
use std::fmt;

use super::arithmetic::Arithmetic;
use crate::base::{Map, stack, words};
use crate::prove::numeration::floor_of_root;
use crate::prove::{Proof, out_of_reach};
use crate::shape::{Callee, Digital, ENDLESS, FoldKind, Op, Step, Term, Var, over_powers, times_root};
use crate::theory::Outcome;

/// A longer formula has a line for each of its variables.
const LINE: usize = 80;
const KEYWORDS: &str = "all0 all1 all2 allpos assert const defaultwhere1 defaultwhere2 empty ex0 ex1 ex2 execute export \
    false guide import in in_state_space include inter lastpos let0 let1 let2 macro max min notin pconst pred prefix restrict root \
    sometype sub succ tree tree_root true type union universe var0 var1 var2 variant verify where ws1s ws2s";

/// The user's name for a variable, if MONA allows it and it cannot be one of the file's own.
pub fn identifier(name: &str, number: usize) -> String {
    let is_plain =
        name.starts_with(|c: char| c.is_ascii_lowercase()) && name.chars().all(|c| c.is_ascii_alphanumeric());
    if is_plain && !KEYWORDS.split(' ').any(|word| word == name) { name.into() } else { format!("x_{number}") }
}

/// Source text as comment lines, whatever characters it has.
pub fn quoted(text: &str) -> String {
    let line = |line: &str| format!("#   {}\n", line.replace(char::is_control, " ").trim_end());
    text.lines().map(line).collect()
}

/// The conjunction, with this space before each `&`.
pub fn all(parts: impl IntoIterator<Item = String>, space: &str) -> String {
    let parts = Vec::from_iter(parts.into_iter().filter(|part| part != "true"));
    if parts.is_empty() { "true".into() } else { parts.join(&format!("{space}& ")) }
}

pub fn any(parts: impl IntoIterator<Item = String>, space: &str) -> String {
    let parts = Vec::from_iter(parts.into_iter().filter(|part| part != "false"));
    if parts.is_empty() { "false".into() } else { format!("({})", parts.join(&format!("{space}| "))) }
}

#[derive(Clone, Default)]
struct Value {
    constant: i128,
    multiples: BTreeMap<String, i128>,
}

impl Value {
    fn constant(constant: impl Into<i128>) -> Value {
        Value { constant: constant.into(), ..Value::default() }
    }

    fn var(name: &str) -> Value {
        Value { constant: 0, multiples: [(name.to_owned(), 1)].into() }
    }

    /// The prover has met the same numbers, and none overflowed.
    fn plus(&self, factor: i128, other: &Value) -> Value {
        let mut sum = Value { constant: self.constant + factor * other.constant, ..self.clone() };
        other
            .multiples
            .iter()
            .for_each(|(name, more)| *sum.multiples.entry(name.clone()).or_default() += factor * more);
        sum.multiples.retain(|_, factor| *factor != 0);
        sum
    }

    fn times(&self, factor: i128) -> Value {
        Value::default().plus(factor, self)
    }

    /// Its summands of this sign, without the sign.
    fn side(&self, sign: i128) -> Value {
        let mut side = self.times(sign);
        side.constant = side.constant.max(0);
        side.multiples.retain(|_, factor| *factor > 0);
        side
    }

    fn as_constant(&self) -> Option<i128> {
        self.multiples.is_empty().then_some(self.constant)
    }

    fn as_var(&self) -> Option<&str> {
        let (name, 1) = self.multiples.first_key_value()? else { return None };
        (self.multiples.len() == 1 && self.constant == 0).then_some(name)
    }

    fn is_natural(&self) -> bool {
        self.constant >= 0 && self.multiples.values().all(|&factor| factor > 0)
    }
}

impl fmt::Display for Value {
    /// No part of it is negative.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let multiple =
            |(name, factor): (&String, &i128)| if *factor == 1 { name.clone() } else { format!("{factor}*{name}") };
        let constant = (self.constant != 0 || self.multiples.is_empty()).then(|| self.constant.to_string());
        out.write_str(&words::join(self.multiples.iter().map(multiple).chain(constant), " + "))
    }
}

/// Variables, and what they must meet.
type Definition = (Vec<String>, String);

pub struct Writer<'a> {
    pub arithmetic: Arithmetic<'a>,
    /// The names of the loops' variables, where they have any.
    pub names: Map<Var, String>,
    games: Vec<Callee>,
    /// Innermost last.
    bound: Vec<(Var, Value)>,
    /// Those that the formula in hand will be put under.
    definitions: Vec<Definition>,
    count: usize,
}

impl<'a> Writer<'a> {
    pub fn new(arithmetic: Arithmetic<'a>, games: Vec<Callee>) -> Writer<'a> {
        Writer { arithmetic, names: Map::default(), games, bound: vec![], definitions: vec![], count: 0 }
    }

    /// What tells one game's predicates from another's.
    pub fn suffix(&self, game: usize) -> String {
        if self.games.len() == 1 { String::new() } else { (game + 1).to_string() }
    }

    /// Starts a predicate whose parameters are these variables.
    pub fn start(&mut self, parameters: impl IntoIterator<Item = (Var, String)>) {
        (self.bound, self.count) = (parameters.into_iter().map(|(var, name)| (var, Value::var(&name))).collect(), 0);
    }

    /// That sets spell numbers.
    pub fn are_numbers(&self, names: &[String]) -> String {
        all(names.iter().filter(|_| !self.arithmetic.is_any_set_a_number()).map(|name| format!("Number({name})")), " ")
    }

    fn fresh(&mut self) -> String {
        self.count += 1;
        format!("n_{}", self.count)
    }

    /// A new value, and the variables that stand for it: one, or else a difference of two of which one is 0.
    fn unknown(&mut self, is_natural: bool) -> (Value, Definition) {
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
    fn such_that(
        &mut self,
        is_natural: bool,
        condition: impl FnOnce(&mut Self, &Value) -> Proof<String>,
    ) -> Proof<Value> {
        let (value, (names, kind)) = self.unknown(is_natural);
        let condition = self.scoped(|this| condition(this, &value))?;
        self.definitions.push((names, all([kind, condition], " ")));
        Ok(value)
    }

    /// A formula, under the definitions that writing it has made.
    fn scoped(&mut self, write: impl FnOnce(&mut Self) -> Proof<String>) -> Proof<String> {
        let (outer, bound) = (self.definitions.len(), self.bound.len());
        let body = stack::deep(|| write(self))?;
        self.bound.truncate(bound);
        Ok(self.definitions.drain(outer..).rfold(body, |body, (names, condition)| match &names[..] {
            [] => all([condition, body], " "),
            _ if condition.len() + body.len() < LINE => {
                format!("(ex2 {}: {})", names.join(", "), all([condition, body], " "))
            }
            _ => format!("(ex2 {}: {})", names.join(", "), all([condition.replace('\n', "\n  "), body], "\n")),
        }))
    }

    /// A variable for the value. There is none where that is negative.
    fn named(&mut self, value: &Value) -> Proof<String> {
        if let Some(name) = value.as_var() {
            return Ok(name.into());
        }
        let name = self.fresh();
        let condition = self.equal(&Value::var(&name), value)?;
        // The adder's predicates hold only of numbers.
        self.definitions.push((vec![name.clone()], condition));
        Ok(name)
    }

    fn equal(&mut self, a: &Value, b: &Value) -> Proof<String> {
        match a.plus(-1, b) {
            difference if let Some(constant) = difference.as_constant() => Ok((constant == 0).to_string()),
            difference => self.linear(&difference, "=", Writer::is_zero),
        }
    }

    fn at_most(&mut self, a: &Value, b: &Value) -> Proof<String> {
        match b.plus(-1, a) {
            room if room.is_natural() || room.as_constant().is_some() => Ok((room.constant >= 0).to_string()),
            room => self.linear(&room, ">=", Writer::is_natural),
        }
    }

    /// A comparison of a value with 0. One that takes several steps gets a predicate of its own, and a comment.
    fn linear(&mut self, value: &Value, sign: &str, write: fn(&mut Self, &Value) -> Proof<String>) -> Proof<String> {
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

    fn is_zero(&mut self, difference: &Value) -> Proof<String> {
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

    fn is_natural(&mut self, room: &Value) -> Proof<String> {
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
    fn one_of(&mut self, is_natural: bool, cases: Vec<(String, Vec<Definition>, Value)>) -> Proof<Value> {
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

    fn choose(&mut self, is_natural: bool, condition: String, then: Value, otherwise: Value) -> Proof<Value> {
        self.one_of(is_natural, vec![(condition.clone(), vec![], then), (format!("~({condition})"), vec![], otherwise)])
    }

    /// Whether a term is other than 0.
    pub fn holds(&mut self, term: &Term) -> Proof<String> {
        self.scoped(|this| match term {
            Term::Const(value) => Ok((*value != 0).to_string()),
            Term::Fail => Ok("false".into()),
            Term::Apply(Op::Equal, pair)
                if let [Term::Call(call), Term::Const(0)] = &**pair
                    && let Callee::Outcome(_) = call.0 =>
            {
                const { assert!(Outcome::P as i64 == 0) };
                this.call("Lost", &call.0, &call.1, None)
            }
            Term::Apply(Op::Equal, pair) if is_condition(&pair[0]) && pair[1] == false.into() => {
                Ok(format!("~({})", this.holds(&pair[0])?))
            }
            Term::Apply(Op::Equal, pair) if pair.iter().all(is_condition) => {
                Ok(format!("({} <=> {})", this.holds(&pair[0])?, this.holds(&pair[1])?))
            }
            Term::Apply(op @ (Op::Equal | Op::AtMost), pair) => {
                let (a, b) = (this.value(&pair[0])?, this.value(&pair[1])?);
                if *op == Op::Equal { this.equal(&a, &b) } else { this.at_most(&a, &b) }
            }
            Term::If(parts) => {
                let (condition, then, otherwise) =
                    (this.holds(&parts[0])?, this.holds(&parts[1])?, this.holds(&parts[2])?);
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
            Term::Call(call) if let Callee::Digital(Digital::IsPowerOf(base)) = call.0 => {
                let power = this.value(&call.1[0])?;
                Ok(format!("{}({})", this.arithmetic.is_power_of(base)?, this.named(&power)?))
            }
            _ => {
                let value = this.value(term)?;
                Ok(format!("~({})", this.equal(&value, &Value::default())?))
            }
        })
    }

    /// Makes a step's variable known. What it demands joins the definitions.
    fn enter(&mut self, step: &Step) -> Proof<()> {
        match step {
            // A number that is seen to be natural needs one variable from here on, not two.
            Step::If(Term::Apply(Op::AtMost, pair)) if let [Term::Const(0), Term::Var(var)] = **pair => {
                let value = self.value(&pair[1])?;
                if !value.is_natural() {
                    let name = self.named(&value)?;
                    self.bound.push((var, Value::var(&name)));
                }
            }
            Step::If(condition) => {
                let condition = self.holds(condition)?;
                self.definitions.push((vec![], condition));
            }
            Step::Let(var, term) => {
                let value = self.value(term)?;
                self.bound.push((*var, value));
            }
            Step::Among(var, items) => {
                let (least, item) = (items.iter().copied().min().unwrap_or(0), Term::Var(*var));
                self.enter(&Step::Range { var: *var, first: Term::Const(least), last: ENDLESS })?;
                self.enter(&Step::If(Term::In(item.into(), items.clone())))?;
            }
            Step::Range { var, first, last } => {
                let first = self.value(first)?;
                let last = (*last != ENDLESS).then(|| self.value(last)).transpose()?;
                let name = self.names.get(var).cloned().filter(|_| first.is_natural()).unwrap_or_else(|| self.fresh());
                let value = if first.is_natural() { Value::var(&name) } else { first.plus(1, &Value::var(&name)) };
                let mut conditions = vec![self.are_numbers(std::slice::from_ref(&name)), self.at_most(&first, &value)?];
                conditions.extend(last.map(|last| self.at_most(&value, &last)).transpose()?);
                self.definitions.push((vec![name], all(conditions, " ")));
                self.bound.push((*var, value));
            }
        }
        Ok(())
    }

    /// The prover has shown that no end of a loop over exponents matters.
    fn enter_all(&mut self, steps: &[Step], body: &Term) -> Proof<Term> {
        let Some((step, rest)) = steps.split_first() else { return Ok(body.clone()) };
        if let Some(mut powers) = over_powers(steps, body) {
            powers.steps.splice(1..1, powers.beyond.map(|beyond| Step::If(beyond.not())));
            return self.enter_all(&powers.steps, &powers.body);
        }
        self.enter(step)?;
        self.enter_all(rest, body)
    }

    pub fn in_some_turn(&mut self, steps: &[Step], body: &Term) -> Proof<String> {
        self.scoped(|this| this.enter_all(steps, body).and_then(|body| this.holds(&body)))
    }

    pub fn in_every_turn(&mut self, steps: &[Step], body: &Term) -> Proof<String> {
        self.start([]);
        for step in steps {
            self.enter(step)?;
            if step.is_endless()
                && let Some((names, condition)) = self.definitions.last_mut()
            {
                *condition = all([format!("Natural({})", names[0]), std::mem::take(condition)], " ");
            }
        }
        let body = self.holds(body)?.replace('\n', "\n      ");
        Ok(self.definitions.drain(..).rfold(body, |body, (names, condition)| {
            let body = if condition == "true" { body } else { format!("{condition}\n    => {body}") };
            if names.is_empty() { format!("({body})") } else { format!("(all2 {}: {body})", names.join(", ")) }
        }))
    }

    fn call(&mut self, predicate: &str, callee: &Callee, arguments: &[Term], result: Option<&Value>) -> Proof<String> {
        let name = match *callee {
            Callee::Digital(Digital::Shift) => self.arithmetic.shift(),
            Callee::Digital(Digital::TimesRoot(d)) => self.times_root(d)?,
            _ => match self.games.iter().position(|game| game == callee) {
                Some(game) => format!("{predicate}{}", self.suffix(game)),
                None => return out_of_reach("a call that the proof did not need"),
            },
        };
        let mut values = arguments.iter().map(|argument| self.value(argument)).collect::<Proof<Vec<_>>>()?;
        values.extend(result.cloned());
        Ok(format!(
            "{name}({})",
            words::join(values.iter().map(|value| self.named(value)).collect::<Proof<Vec<_>>>()?, ", ")
        ))
    }

    fn times_root(&mut self, d: i64) -> Proof<String> {
        let Some(floor) = floor_of_root(self.arithmetic.system(), d, &Term::Var(0)) else {
            return out_of_reach("this root");
        };
        let outer = std::mem::replace(&mut self.bound, vec![(0, Value::var("a")), (1, Value::var("b"))]);
        let body = self.holds(&floor.apply(Op::Equal, Term::Var(1)))?;
        self.bound = outer;
        let note = format!(
            "\n  # b = floor(a * sqrt({d})), by Ostrowski's theorem on the digits of a multiple of an irrational.\n  "
        );
        Ok(self.arithmetic.define(format!("TimesRootOf{d}"), "var2 a, b", &(note + &body)))
    }

    fn value(&mut self, term: &Term) -> Proof<Value> {
        stack::deep(|| match term {
            Term::Const(value) => Ok(Value::constant(*value)),
            Term::Var(var) if let Some((_, value)) = self.bound.iter().rfind(|(own, _)| own == var) => {
                Ok(value.clone())
            }
            Term::Fail => self.such_that(true, |_, _| Ok("false".into())),
            Term::Apply(op, pair) if !is_condition(term) => {
                let (a, b) = (self.value(&pair[0])?, self.value(&pair[1])?);
                self.operation(*op, a, b)
            }
            Term::Isqrt(square) if let Some((d, n)) = times_root(square) => self.value(&Term::call(
                Callee::Digital(Digital::TimesRoot(d)),
                vec![n.clone().apply(Op::Max, n.clone().negated())],
            )),
            Term::If(parts) => {
                let (condition, mut cases) = (self.holds(&parts[0])?, vec![]);
                for (condition, branch) in [(condition.clone(), &parts[1]), (format!("~({condition})"), &parts[2])] {
                    let outer = self.definitions.len();
                    let value = self.value(branch)?;
                    cases.push((condition, self.definitions.split_off(outer), value));
                }
                self.one_of(false, cases)
            }
            Term::Item(index, items) => {
                let (index, mut cases) = (self.value(index)?, vec![]);
                for (place, &item) in (0..).zip(items.iter()) {
                    cases.push((self.equal(&index, &Value::constant(place))?, vec![], Value::constant(item)));
                }
                self.one_of(false, cases)
            }
            Term::With(scope) => {
                let outer = self.bound.len();
                let value = self.enter_all(&scope.0, &scope.1).and_then(|body| self.value(&body));
                self.bound.truncate(outer);
                value
            }
            _ if is_condition(term) => {
                let condition = self.holds(term)?;
                self.choose(true, condition, Value::constant(1), Value::default())
            }
            Term::Call(call) => self.such_that(true, |this, result| this.call("Value", &call.0, &call.1, Some(result))),
            _ => out_of_reach("a term that the proof did not need"),
        })
    }

    fn operation(&mut self, op: Op, a: Value, b: Value) -> Proof<Value> {
        let power =
            |base: i128, exponent: i128| exponent.try_into().ok().and_then(|exponent| base.checked_pow(exponent));
        Ok(match (op, a.as_constant(), b.as_constant()) {
            (Op::ADD, ..) => a.plus(1, &b),
            (Op::SUBTRACT, ..) => a.plus(-1, &b),
            (Op::MULTIPLY, Some(factor), _) => b.times(factor),
            (Op::MULTIPLY, _, Some(factor)) => a.times(factor),
            (Op::SHIFT_LEFT, _, Some(places)) if let Some(factor) = power(2, places) => a.times(factor),
            (Op::SHIFT_RIGHT, _, Some(places)) if let Some(divisor) = power(2, places) => self.quotient(&a, divisor)?,
            (Op::DIVIDE, _, Some(divisor)) if divisor != 0 => self.quotient(&a, divisor)?,
            (Op::REMAINDER, _, Some(divisor)) if divisor != 0 => {
                let size = self.such_that(true, |this, size| {
                    let quotient = this.quotient(&a, divisor)?;
                    this.equal(&a, &quotient.times(divisor).plus(divisor.signum(), size))
                })?;
                size.times(divisor.signum())
            }
            (Op::POWER, Some(base), Some(exponent)) if let Some(power) = power(base, exponent) => {
                Value::constant(power)
            }
            (Op::POWER, _, Some(0)) => Value::constant(1),
            (Op::POWER, _, Some(1)) => a,
            (Op::Min, ..) => self.at_most(&a, &b).and_then(|is_less| self.choose(false, is_less, a, b))?,
            (Op::Max, ..) => {
                let is_natural = a.is_natural() || b.is_natural() || a.plus(1, &b).is_natural();
                self.at_most(&a, &b).and_then(|is_less| self.choose(is_natural, is_less, b, a))?
            }
            (Op::XOR, Some(a), Some(b)) => Value::constant(a ^ b),
            (Op::AND, Some(a), Some(b)) => Value::constant(a & b),
            (Op::XOR, ..) => self.xor(&a, &b)?,
            // The sum is the nim-sum and twice the carries.
            (Op::AND, ..) => self.xor(&a, &b).and_then(|xor| {
                self.such_that(a.is_natural() || b.is_natural(), |this, and| {
                    this.equal(&a.plus(1, &b), &xor.plus(2, and))
                })
            })?,
            _ => return out_of_reach("a term that the proof did not need"),
        })
    }

    fn quotient(&mut self, dividend: &Value, divisor: i128) -> Proof<Value> {
        let (dividend, divisor) = (dividend.times(divisor.signum()), divisor.abs());
        if let Some(dividend) = dividend.as_constant() {
            return Ok(Value::constant(dividend.div_euclid(divisor)));
        }
        if divisor == 1 {
            return Ok(dividend);
        }
        let rest = |this: &mut Self, a: &Value, quotient: &Value| {
            let rest = this.named(&a.plus(-divisor, quotient))?;
            this.at_most(&Value::var(&rest), &Value::constant(divisor - 1))
        };
        if !dividend.is_natural() {
            return self.such_that(false, |this, quotient| rest(this, &dividend, quotient));
        }
        let body = self.scoped(|this| rest(this, &Value::var("a"), &Value::var("b")))?;
        let name = self.arithmetic.define(format!("DividedBy{divisor}"), "var2 a, b", &body);
        let dividend = self.named(&dividend)?;
        self.such_that(true, |this, quotient| Ok(format!("{name}({dividend}, {})", this.named(quotient)?)))
    }

    /// In two's complement, a negative number has the other bits than its complement −1 − n.
    fn xor(&mut self, a: &Value, b: &Value) -> Proof<Value> {
        let complement = |value: &Value| Value::constant(-1).plus(-1, value);
        let (mut signs, mut sizes) = (vec![], vec![]);
        for side in [a, b] {
            let sign = self.at_most(&Value::default(), side)?;
            let size = if side.is_natural() {
                side.clone()
            } else {
                self.choose(true, sign.clone(), side.clone(), complement(side))?
            };
            sizes.push(self.named(&size)?);
            signs.push(sign);
        }
        let name = self.arithmetic.define("Xor".into(), "var2 a, b, c", "c = (a \\ b) union (b \\ a)");
        let size =
            self.such_that(true, |this, size| Ok(format!("{name}({}, {})", sizes.join(", "), this.named(size)?)))?;
        if a.is_natural() && b.is_natural() {
            return Ok(size);
        }
        self.choose(false, format!("({})", signs.join(" <=> ")), size.clone(), complement(&size))
    }
}

/// Whether a term is 0 or 1 by its form.
fn is_condition(term: &Term) -> bool {
    match term {
        Term::Const(0 | 1) | Term::Apply(Op::Equal | Op::AtMost, _) | Term::In(..) | Term::Fold(FoldKind::Any, _) => {
            true
        }
        Term::If(parts) => parts[1..].iter().all(is_condition),
        Term::With(scope) => is_condition(&scope.1),
        Term::Call(call) => matches!(call.0, Callee::Digital(Digital::IsPowerOf(_))),
        _ => false,
    }
}
