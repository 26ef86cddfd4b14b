//! A predicate for each `def` and each rounding, so that a formula reads as its source does.

use super::text::identifiers;
use super::value::Value;
use super::writer::Writer;
use crate::prove::Proof;
use crate::prove::rewrite::has_sum;
use crate::shape::{Label, Term, Var};

/// A predicate, and the numbers that it is applied to.
struct Call {
    name: String,
    arguments: Vec<Value>,
    /// Of one that gives a number, whether that is one natural. Else it is the difference of two.
    is_natural: bool,
}

impl Writer<'_> {
    pub(super) fn labelled_holds(&mut self, label: &Label, body: &Term, arguments: &[Term]) -> Proof<String> {
        let call = self.predicate(label, body, arguments)?;
        self.applied(&call.name, &call.arguments)
    }

    pub(super) fn labelled_value(&mut self, label: &Label, body: &Term, arguments: &[Term]) -> Proof<Value> {
        let Call { name, mut arguments, is_natural } = self.predicate(label, body, arguments)?;
        self.such_that(is_natural, |this, result| {
            arguments.extend(sides(result));
            this.applied(&name, &arguments)
        })
    }

    /// The side conditions of a term are demanded where it is used, as only there it is known what they may assume.
    pub(super) fn demand_side_conditions(&mut self, term: &Term) -> Proof<()> {
        if !self.is_muted && term.may_fail() { self.holds(term).map(drop) } else { Ok(()) }
    }

    fn predicate(&mut self, label: &Label, body: &Term, arguments: &[Term]) -> Proof<Call> {
        self.demand_side_conditions(body)?;
        let unused = arguments.iter().chain([body]).map(Term::unused_variable).max().unwrap_or(0);
        let varies = |argument: &Term| !matches!(argument, Term::Const(_)) && !has_sum(argument);
        let general = body.mapped(&|part| {
            arguments.iter().position(|own| own == part && varies(own)).map(|place| Term::Var(unused + place))
        });
        let mut variables = general.free_variables();
        variables.sort_by_key(|&var| (var < unused, var));
        let (mut names, mut values) = (vec![], vec![]);
        for &var in &variables {
            let place = var.checked_sub(unused);
            let value = self.value(&place.map_or(Term::Var(var), |place| arguments[place].clone()))?;
            names.push(place.map_or(value.as_var().unwrap_or_default(), |place| &label.parameters[place]).to_owned());
            values.push(value);
        }
        let (mut parameters, mut given, mut bound) = (vec![], vec![], Vec::<(Var, Value)>::new());
        for ((var, name), value) in variables.into_iter().zip(identifiers(names.iter().map(String::as_str))).zip(values)
        {
            if value.as_constant().is_some() {
                bound.push((var, value));
            } else {
                bound.push((var, parameter(name, value.is_natural(), &mut parameters)));
                given.extend(sides(&value));
            }
        }
        let mut is_natural = true;
        let text = self.in_a_predicate(bound, |this| match body.is_condition() {
            true => this.holds(&general),
            false => this.scoped(|this| {
                let value = this.value(&general)?;
                is_natural = value.is_natural();
                this.equal(&parameter("Result".into(), is_natural, &mut parameters), &value)
            }),
        })?;
        let parameters = if parameters.is_empty() { String::new() } else { format!("var2 {}", parameters.join(", ")) };
        let definition = format!("({parameters}) =\n  {}", text.replace('\n', "\n  "));
        let name = self.predicates.define(label, label.source.map_or("", |span| self.sources.text(span)), definition);
        Ok(Call { name, arguments: given, is_natural })
    }
}

/// A natural number, or else two whose difference it is.
fn sides(value: &Value) -> Vec<Value> {
    if value.is_natural() { vec![value.clone()] } else { vec![value.side(1), value.side(-1)] }
}

/// Adds the parameters that take [`sides`].
fn parameter(name: String, is_natural: bool, parameters: &mut Vec<String>) -> Value {
    let (value, minus) = (Value::var(&name), format!("{name}_minus"));
    parameters.push(name);
    if is_natural {
        return value;
    }
    value.plus(-1, &Value::var(parameters.push_mut(minus)))
}
