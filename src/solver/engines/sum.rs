//! The value of a sum under normal play: the nim-sum of its parts' Grundy values (Sprague and Grundy), the sum of their
//! values in Smith's theory, or that of their canonical forms.

use num_bigint::BigInt;
use num_integer::Integer;

use crate::algorithms::search::{Attempt, Halt, Refusal};
use crate::ir::Operator;
use crate::shape::Shape;
use crate::solver::context::Context;
use crate::solver::engine::{Engine, only_if};
use crate::solver::request::{Answer, Request, Want};
use crate::solver::slots::Results;
use crate::theory::{Form, SmithValue};
use crate::value::{Atom, Game, Term, Value, number};

#[derive(Default)]
pub struct Sum;

impl Results for Sum {}

impl Engine for Sum {
    /// The Grundy value of a partizan position is read off its canonical form, as for a part of a sum.
    fn applies(request: &Request, _: &Shape) -> Result<(), Refusal> {
        let has_parts = request.rules().is_none_or(|rules| rules.is_partizan && request.want != Want::Form);
        only_if(!request.game.is_misere() && has_parts)
    }

    fn step(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Option<Answer>> {
        let (mut nim_sum, mut total, mut smith) = (Value::Int(0), Form::ZERO, SmithValue::default());
        for (term, copies) in request.game.counted_terms() {
            context.budget().tick()?;
            match request.want {
                Want::Form => {
                    let form = form_of(context, &term)?;
                    let (forms, budget) = context.forms();
                    let multiple = copies
                        .map_or(Ok(form), |copies| forms.multiple(&BigInt::from(copies.clone()), form, budget))?;
                    total = forms.add(total, multiple, budget)?;
                }
                Want::Grundy => {
                    let size = grundy_of(context, &term, request.limit)?;
                    if copies.is_none_or(Integer::is_odd) {
                        nim_sum = number::apply(Operator::Xor, &nim_sum, &size)?;
                    }
                }
                _ => {
                    let value = smith_of(context, &term)?;
                    smith = smith.plus(&copies.map_or(value.clone(), |copies| value.times(copies)));
                }
            }
        }
        Ok(Some(match request.want {
            Want::Form => Answer::Form(total),
            Want::Grundy => Answer::Grundy(nim_sum),
            _ => Answer::Smith(smith),
        }))
    }
}

fn form_of(context: &mut Context, term: &Term) -> Attempt<Form> {
    let form = context.form(&term.atom.clone().into())?;
    let (forms, budget) = context.forms();
    Ok(if term.negated { forms.negate(form, budget)? } else { form })
}

fn impartial_position(term: &Term) -> Option<Game> {
    match &term.atom {
        Atom::Position(position) if !position.ruleset.rules().is_partizan => Some(position.clone().into()),
        _ => None,
    }
}

fn grundy_of(context: &mut Context, term: &Term, limit: Option<usize>) -> Attempt<Value> {
    if let Some(position) = impartial_position(term) {
        return context.grundy(&position, limit);
    }
    let form = form_of(context, term)?;
    Ok(context.forms().0.export(form).as_nimber().ok_or(Halt::Partizan)?.into())
}

fn smith_of(context: &mut Context, term: &Term) -> Attempt<SmithValue> {
    match (grundy_of(context, term, None), impartial_position(term)) {
        (Err(Halt::Cycle(_)), Some(position)) => match context.request(Request::new(Want::Smith, &position, None))? {
            Answer::Smith(value) => Ok(value),
            _ => unreachable!("it was wanted"),
        },
        (size, _) => Ok(SmithValue::Finite(size?.as_natural()?)),
    }
}
