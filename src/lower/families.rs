//! For the prover: rulesets in whose parameters some numbers vary.

use super::compiler::{Compiler, Turn};
use super::data::{Datum, Members, Typed};
use super::scope::{Scope, inlined};
use super::stop::{UNSUPPORTED, Written, supported};
use crate::base::words;
use crate::builtin::Builtin;
use crate::ir::{Collection, Expr, ExprKind, Operator};
use crate::jit::types::Type;
use crate::shape::{self, Term};
use crate::theory::Convention;
use crate::value::{Linked, Ruleset, Template, Value};

/// Each member is compared with all before it.
const MOST_MEMBERS: usize = 16;

/// The numbers that vary join `free`.
fn template_of_number(number: &Term, free: &mut Vec<Term>) -> Template {
    if let Term::Const(known) = number {
        return Template::Known(*known);
    }
    free.push(number.clone());
    Template::Free
}

fn template_of_member(member: &[Term], free: &mut Vec<Term>) -> Template {
    match member {
        [first, last] => Template::Range([first, last].map(|end| template_of_number(end, free)).into()),
        _ => template_of_number(&member[0], free),
    }
}

/// The next of `free` stands for each number that varies.
fn member_from(template: &Template, free: &mut dyn Iterator<Item = Term>) -> Vec<Term> {
    match template {
        Template::Known(number) => vec![Term::Const(*number)],
        Template::Range(ends) => ends.iter().flat_map(|end| member_from(end, free)).collect(),
        _ => free.take(1).collect(),
    }
}

impl<'a> Compiler<'a> {
    /// `G[k]`, where some parameters vary.
    pub fn member_of(&mut self, scope: &mut Scope, family: Linked, parameters: &[Expr]) -> Written<Datum> {
        supported(family.game().filter(|game| game.slot_of(0) == parameters.len()))?;
        let (mut values, mut templates, mut free) = (vec![], vec![], vec![]);
        for (place, parameter) in parameters.iter().enumerate() {
            match self.with_varying_sets(scope, parameter)? {
                Datum::Known(value) => values.push(value),
                varying => {
                    let text = self.host.sources().text(parameter.span);
                    values.push(Value::text(&words::clip(&words::join(text.split_whitespace(), " "), 40)));
                    templates.push((place, self.template_of(&varying, &mut free)?));
                }
            }
        }
        Ok(Datum::Member(Ruleset::new(family, values).family(templates), free))
    }

    fn template_of(&mut self, value: &Datum, free: &mut Vec<Term>) -> Written<Template> {
        if let Datum::Members(members) = value {
            return Ok(Template::Set(members.iter().map(|member| template_of_member(member, free)).collect()));
        }
        let Some(items) = self.items(value) else { return Ok(template_of_member(&self.as_member(value)?, free)) };
        let parts = items.iter().map(|item| self.template_of(item, free)).collect::<Written<_>>()?;
        Ok(if value.is_list() { Template::List(parts) } else { Template::Tuple(parts) })
    }

    fn as_member(&mut self, value: &Datum) -> Written<Vec<Term>> {
        let Typed { kind: Type::Int(_) | Type::Range, words } = self.present(value)? else { return Err(UNSUPPORTED) };
        Ok(words)
    }

    /// The value of an expression, where a set of numbers that vary is its members as they are written.
    pub fn with_varying_sets(&mut self, scope: &mut Scope, expr: &Expr) -> Written<Datum> {
        let members = if scope.knows(expr) { None } else { self.attempt(|this| this.written_members(scope, expr))? };
        match members.filter(|members| members.len() <= MOST_MEMBERS) {
            Some(members) => Ok(Datum::Members(members)),
            None => self.expr(scope, expr),
        }
    }

    fn written_members(&mut self, scope: &mut Scope, set: &Expr) -> Written<Members> {
        let mut member = |this: &mut Self, item: &Expr| {
            let member = this.expr(scope, item).and_then(|item| this.as_member(&item))?;
            supported(((member.len() == 2) == matches!(item.kind, ExprKind::Range { .. })).then_some(member))
        };
        match &set.kind {
            ExprKind::Collection(Collection::Set, items) => items.iter().map(|item| member(self, item)).collect(),
            ExprKind::Binary(Operator::Add, pair) => {
                Ok([self.written_members(scope, &pair[0])?, self.written_members(scope, &pair[1])?].concat())
            }
            ExprKind::Call(call) if call.named.is_empty() => {
                let arguments = call.unnamed.iter().map(|it| self.expr(scope, it)).collect::<Written<Vec<_>>>()?;
                match (supported(scope.known(&call.callee))?, &arguments[..]) {
                    (Value::Builtin(Builtin::Set), [Datum::Typed(Typed { kind: Type::Range, words })]) => {
                        Ok(vec![words.clone()])
                    }
                    (callee, _) if inlined(&callee).is_some() => {
                        self.inline(&callee, arguments, &mut Self::written_members)
                    }
                    _ => Err(UNSUPPORTED),
                }
            }
            _ => match self.expr(scope, set)? {
                Datum::Members(members) => Ok(members),
                known @ Datum::Known(Value::Set(_)) => {
                    Ok(supported(known.integers())?.into_iter().map(|number| vec![Term::Const(number)]).collect())
                }
                _ => Err(UNSUPPORTED),
            },
        }
    }

    /// Each number of the set once, but not in ascending order. The filters keep every fold that would see the order
    /// from having a term.
    pub fn each_of_members(&mut self, members: &Members, turn: Turn<'_, 'a, Term>) -> Written<()> {
        self.reading.iter_mut().for_each(|reading| reading.has_lost_order = true);
        self.unroll(members.iter().enumerate().collect(), &mut |this, (place, member), next| {
            let mut if_new = |this: &mut Self, number: Term, next| {
                this.demand(&has_member(&members[..place], &number).not(), next);
                turn(this, number, next)
            };
            match &member[..] {
                [first, last] => this.count_to(first, Some(last), &mut if_new),
                _ => if_new(this, member[0].clone(), next),
            }
        })
    }

    /// The scope of the rules of a family's member, or of any other ruleset.
    pub fn scope_of(&mut self, ruleset: &Ruleset, free: &[Term]) -> Scope {
        let (mut scope, mut numbers) = (Scope::of_rules(ruleset), free.iter().cloned());
        for (slot, template) in ruleset.free() {
            scope.slots[*slot] = self.filled(template, &mut numbers).ok().expect("the template came from such a value");
        }
        if let Some(slot) = ruleset.rules().own_slot.filter(|_| !ruleset.free().is_empty()) {
            scope.slots[slot] = Datum::Member(ruleset.under(Convention::Normal), free.to_vec());
        }
        scope
    }

    fn filled(&mut self, template: &Template, free: &mut dyn Iterator<Item = Term>) -> Written<Datum> {
        match template {
            Template::Known(_) | Template::Free => Ok(self.number(member_from(template, free).remove(0))),
            Template::Range(_) => Ok(Datum::of(Type::Range, member_from(template, free))),
            Template::Set(members) => Ok(Datum::Members(members.iter().map(|it| member_from(it, free)).collect())),
            Template::List(parts) | Template::Tuple(parts) => {
                let items = parts.iter().map(|part| self.filled(part, free)).collect::<Written<_>>()?;
                if let Template::List(_) = template { self.list(items) } else { self.tuple(items) }
            }
        }
    }
}

pub fn has_member(members: &[Vec<Term>], number: &Term) -> Term {
    shape::any(members.iter().map(|member| match &member[..] {
        [first, last] => first.clone().at_most(number.clone()).and(number.clone().at_most(last.clone())),
        _ => number.clone().equals(member[0].clone()),
    }))
}
