//! Terms as clauses about comparisons of linear forms, by Tseitin's translation.

use super::clauses::{Clauses, Literal};
use super::form::{Factors, Form};
use super::integers::Application;
use crate::base::{Map, stack};
use crate::shape::{Op, Step, Term, Var};

/// A remainder by a divisor up to this is split into its cases.
const FEW_REMAINDERS: i128 = 4;

/// What a propositional variable stands for.
enum Meaning {
    /// The form is at least 0.
    Comparison(Form),
    All(Vec<Literal>),
}

/// What matters wherever an unknown does.
#[derive(Default)]
struct Definition {
    condition: Option<Literal>,
    operands: Vec<usize>,
}

pub struct Formula {
    pub clauses: Clauses,
    meanings: Vec<Meaning>,
    /// By their factors: each with its constant.
    comparisons: Map<Factors, Vec<(i128, Literal)>>,
    conjunctions: Map<Vec<Literal>, Literal>,
    pub applications: Vec<Application>,
    /// For each unknown.
    definitions: Vec<Definition>,
    variables: Map<Var, Form>,
    choices: Map<(Literal, Form, Form), Form>,
    divisions: Map<(Form, i128), [Form; 2]>,
    /// Innermost last.
    bound: Vec<(Var, Form)>,
    asserted: Vec<Literal>,
    truth: Literal,
}

impl Formula {
    pub fn new() -> Formula {
        let mut clauses = Clauses::default();
        let truth = clauses.fresh();
        clauses.add(vec![truth]);
        let (comparisons, conjunctions, definitions, variables, choices, divisions, bound, asserted) =
            Default::default();
        let meanings = vec![Meaning::All(vec![])];
        Formula {
            clauses,
            meanings,
            applications: vec![],
            comparisons,
            conjunctions,
            definitions,
            variables,
            choices,
            divisions,
            bound,
            asserted,
            truth,
        }
    }

    pub fn assert(&mut self, condition: &Term) {
        let literal = self.literal(condition);
        self.clauses.add(vec![literal]);
        self.asserted.push(literal);
    }

    /// Enough of the comparisons that now hold to make all the assertions true. Each has a form that is at least 0.
    pub fn needed_comparisons(&self) -> Vec<(Literal, Form)> {
        let (mut is_seen, mut needed, mut open) = (vec![false; self.meanings.len()], vec![], self.asserted.clone());
        let mut is_met = vec![false; self.definitions.len()];
        while let Some(literal) = open.pop() {
            match &self.meanings[literal.variable()] {
                _ if std::mem::replace(&mut is_seen[literal.variable()], true) => {}
                Meaning::Comparison(form) => {
                    let mut unknowns = Vec::from_iter(form.factors.iter().map(|(unknown, _)| *unknown));
                    while let Some(unknown) = unknowns.pop() {
                        if !std::mem::replace(&mut is_met[unknown], true) {
                            open.extend(self.definitions[unknown].condition);
                            unknowns.extend(&self.definitions[unknown].operands);
                        }
                    }
                    needed
                        .push((literal, if literal.is_negated() { form.negated().shifted(-1) } else { form.clone() }));
                }
                Meaning::All(parts) if literal.is_negated() => {
                    let false_parts = parts.iter().filter(|&&part| self.clauses.truth(part) == Some(false));
                    open.extend(
                        false_parts
                            .min_by_key(|&&part| (!is_seen[part.variable()], self.clauses.level(part)))
                            .map(|&part| !part),
                    );
                }
                Meaning::All(parts) => open.extend(parts),
            }
        }
        needed.sort_by_key(|&(literal, _)| self.clauses.level(literal));
        needed
    }

    fn unknown(&mut self) -> Form {
        self.definitions.push(Definition::default());
        Form::unknown(self.definitions.len() - 1)
    }

    /// Some value of the unknown must meet the condition, whatever the earlier ones are.
    fn define(&mut self, unknown: &Form, condition: Literal) {
        self.clauses.add(vec![condition]);
        self.definitions[unknown.factors[0].0].condition = Some(condition);
    }

    fn meaning(&mut self, meaning: Meaning) -> Literal {
        self.meanings.push(meaning);
        self.clauses.fresh()
    }

    /// `a + factor * b`, or anything where that overflows.
    fn sum(&mut self, a: &Form, factor: i128, b: &Form) -> Form {
        a.combined(1, factor, b).unwrap_or_else(|| self.unknown())
    }

    fn at_most(&mut self, a: &Form, b: &Form) -> Literal {
        let form = self.sum(b, -1, a).tightened();
        if let Some(room) = form.as_constant() {
            return if room >= 0 { self.truth } else { !self.truth };
        }
        let is_plain = form.starts_positive();
        let form = if is_plain { form } else { form.negated().shifted(-1) };
        let parallels = self.comparisons.get(&form.factors).cloned().unwrap_or_default();
        let known = parallels.iter().find(|(constant, _)| *constant == form.constant).map(|(_, literal)| *literal);
        let literal = known.unwrap_or_else(|| {
            let new = self.meaning(Meaning::Comparison(form.clone()));
            for (constant, old) in parallels {
                self.clauses.add(if constant < form.constant { vec![!old, new] } else { vec![!new, old] });
            }
            self.comparisons.entry(form.factors).or_default().push((form.constant, new));
            new
        });
        if is_plain { literal } else { !literal }
    }

    fn equal(&mut self, a: &Form, b: &Form) -> Literal {
        let both = vec![self.at_most(a, b), self.at_most(b, a)];
        self.all(both)
    }

    fn all(&mut self, mut parts: Vec<Literal>) -> Literal {
        parts.retain(|&part| part != self.truth);
        parts.sort_unstable();
        parts.dedup();
        match parts[..] {
            [] => self.truth,
            [only] => only,
            _ if parts[0] == !self.truth || parts.windows(2).any(|pair| pair[0] == !pair[1]) => !self.truth,
            _ if let Some(known) = self.conjunctions.get(&parts) => *known,
            _ => {
                let new = self.meaning(Meaning::All(parts.clone()));
                parts.iter().for_each(|&part| self.clauses.add(vec![!new, part]));
                self.clauses.add(parts.iter().map(|&part| !part).chain([new]).collect());
                self.conjunctions.insert(parts, new);
                new
            }
        }
    }

    fn either(&mut self, condition: Literal, then: Literal, otherwise: Literal) -> Literal {
        let both = match (then == self.truth, otherwise == !self.truth) {
            (true, _) => vec![!condition, !otherwise],
            (_, true) => return self.all(vec![condition, then]),
            _ => vec![!self.all(vec![condition, then]), !self.all(vec![!condition, otherwise])],
        };
        !self.all(both)
    }

    fn literal(&mut self, term: &Term) -> Literal {
        stack::deep(|| match term {
            Term::Apply(Op::Equal, pair) if pair.iter().all(Term::is_condition) => {
                let (a, b) = (self.literal(&pair[0]), self.literal(&pair[1]));
                self.either(b, a, !a)
            }
            Term::Apply(op @ (Op::Equal | Op::AtMost), pair) => {
                let (a, b) = (self.form(&pair[0]), self.form(&pair[1]));
                if *op == Op::Equal { self.equal(&a, &b) } else { self.at_most(&a, &b) }
            }
            Term::If(parts) if parts[2] == Term::Fail => self.literal(&parts[1]),
            Term::If(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(|part| self.literal(part));
                self.either(condition, then, otherwise)
            }
            Term::In(item, items) => {
                let item = self.form(item);
                let are_others = items.iter().map(|&own| !self.equal(&item, &Form::constant(own.into()))).collect();
                !self.all(are_others)
            }
            Term::With(scope) => self.inside(&scope.0, |this| this.literal(&scope.1)),
            _ if let Some((_, body, _)) = term.as_labelled() => self.literal(body),
            _ => {
                let form = self.form(term);
                !self.equal(&form, &Form::default())
            }
        })
    }

    fn inside<T>(&mut self, steps: &[Step], read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.bound.len();
        for step in steps {
            let value = if let Step::Let(_, term) = step { self.form(term) } else { self.unknown() };
            self.bound.extend(step.bound_variable().map(|var| (var, value)));
        }
        let result = read(self);
        self.bound.truncate(outer);
        result
    }

    fn form(&mut self, term: &Term) -> Form {
        stack::deep(|| match term {
            Term::Const(value) => Form::constant((*value).into()),
            Term::Var(var) if let Some((_, form)) = self.bound.iter().rfind(|(own, _)| own == var) => form.clone(),
            Term::Var(var) if let Some(form) = self.variables.get(var) => form.clone(),
            Term::Var(var) => {
                let form = self.unknown();
                self.variables.entry(*var).or_insert(form).clone()
            }
            Term::Apply(Op::Equal | Op::AtMost, _) | Term::In(..) => {
                let condition = self.literal(term);
                self.choice(condition, Form::constant(1), Form::default())
            }
            Term::Apply(op, pair) => {
                let (a, b) = (self.form(&pair[0]), self.form(&pair[1]));
                self.operation(*op, a, b)
            }
            Term::If(parts) if parts[2] == Term::Fail => self.form(&parts[1]),
            Term::If(parts) => {
                let (condition, then, otherwise) =
                    (self.literal(&parts[0]), self.form(&parts[1]), self.form(&parts[2]));
                self.choice(condition, then, otherwise)
            }
            Term::With(scope) => self.inside(&scope.0, |this| this.form(&scope.1)),
            _ if let Some((_, body, _)) = term.as_labelled() => self.form(body),
            _ => self.unknown(),
        })
    }

    fn operation(&mut self, op: Op, a: Form, b: Form) -> Form {
        match (op, a.as_constant(), b.as_constant()) {
            (Op::ADD, ..) => self.sum(&a, 1, &b),
            (Op::SUBTRACT, ..) => self.sum(&a, -1, &b),
            (Op::MULTIPLY, Some(factor), _) => self.sum(&Form::default(), factor, &b),
            (Op::MULTIPLY, _, Some(factor)) => self.sum(&Form::default(), factor, &a),
            (Op::Min | Op::Max, ..) => {
                let is_less = self.at_most(&a, &b);
                if op == Op::Min { self.choice(is_less, a, b) } else { self.choice(is_less, b, a) }
            }
            (Op::DIVIDE | Op::REMAINDER, _, Some(divisor @ 1..)) => {
                let [quotient, remainder] = self.division(a, divisor);
                if op == Op::DIVIDE { quotient } else { remainder }
            }
            _ if let Some(known) =
                self.applications.iter().find(|it| it.op == op && it.forms[0] == a && it.forms[1] == b) =>
            {
                known.forms[2].clone()
            }
            _ => {
                let (operands, result) =
                    ([&a, &b].map(|it| it.factors.iter().map(|it| it.0).collect::<Vec<_>>()), self.unknown());
                self.definitions[result.factors[0].0].operands = operands.concat();
                self.applications.push(Application { op, forms: [a, b, result.clone()] });
                result
            }
        }
    }

    fn choice(&mut self, condition: Literal, then: Form, otherwise: Form) -> Form {
        let key = (condition, then, otherwise);
        match &key {
            (_, then, otherwise) if condition == self.truth || then == otherwise => return then.clone(),
            (_, _, otherwise) if condition == !self.truth => return otherwise.clone(),
            _ if let Some(known) = self.choices.get(&key) => return known.clone(),
            _ => {}
        }
        let value = self.unknown();
        let (then, otherwise) = (self.equal(&value, &key.1), self.equal(&value, &key.2));
        let is_chosen = self.either(condition, then, otherwise);
        self.define(&value, is_chosen);
        self.choices.entry(key).or_insert(value).clone()
    }

    /// The quotient and the remainder. Whole multiples of the divisor are taken out first, so that few unknowns are new.
    fn division(&mut self, dividend: Form, divisor: i128) -> [Form; 2] {
        let parts = |part: fn(i128, i128) -> i128| Form {
            factors: dividend.factors.iter().map(|it| (it.0, part(it.1, divisor))).filter(|it| it.1 != 0).collect(),
            constant: part(dividend.constant, divisor),
        };
        let (whole, key) = (parts(i128::div_euclid), (parts(i128::rem_euclid), divisor));
        let [quotient, remainder] = match self.divisions.get(&key) {
            Some(known) => known.clone(),
            None if key.0.as_constant().is_some() => [Form::default(), key.0],
            None => {
                let quotient = self.unknown();
                let remainder = self.sum(&key.0, -divisor, &quotient);
                let bounds = [(Form::default(), remainder.clone()), (remainder.clone(), Form::constant(divisor - 1))];
                let mut conditions = Vec::from_iter(bounds.iter().map(|(a, b)| self.at_most(a, b)));
                if divisor <= FEW_REMAINDERS {
                    let are_others = (0..divisor).map(|own| !self.equal(&remainder, &Form::constant(own))).collect();
                    conditions.push(!self.all(are_others));
                }
                let is_quotient = self.all(conditions);
                self.define(&quotient, is_quotient);
                self.divisions.entry(key).or_insert([quotient, remainder]).clone()
            }
        };
        [self.sum(&whole, 1, &quotient), remainder]
    }
}
