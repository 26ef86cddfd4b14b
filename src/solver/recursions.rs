//! What is kept for a recursive function that runs as native code.

use super::report::Report;
use crate::algorithms::packed::KeyMemo;
use crate::base::{Budget, Result, Span};
use crate::interp::Arguments;
use crate::ir::{Expr, ExprKind};
use crate::jit::{PackedFunction, Recursion, Room};
use crate::shape::packing::{MAX_KEY_WORDS, Packing};
use crate::value::{Global, Linked, Value};

/// About what compiling costs.
const CALLS_BEFORE_COMPILING: usize = 4000;

#[derive(Default)]
pub struct NativeFunction {
    pub recursion: Option<Recursion>,
    pub packing: Packing,
    pub room: Room,
    pub code: Option<PackedFunction>,
    /// For each key, the place of its result, from 1 on.
    pub memo: Option<KeyMemo>,
    pub results: Vec<i64>,
    calls: usize,
    pub compilations: usize,
    pub interpreted: usize,
    /// Set for good, with the place of what cannot be compiled if that is the cause.
    pub refusal: Option<Option<Span>>,
    has_grown: bool,
}

impl NativeFunction {
    /// On its work since the last call.
    pub fn take_report(&mut self) -> Option<Report> {
        let name = self.recursion.as_ref()?.function.unit.name.clone();
        let bytes = self.memo.as_ref().map_or(0, KeyMemo::bytes) + size_of_val(&self.results[..]);
        std::mem::take(&mut self.has_grown).then_some(match self.refusal {
            Some(obstacle) => Report::UncompiledFunction { name, obstacle },
            None => Report::Function { name, results: self.results.len(), bytes, is_native: true },
        })
    }

    pub fn refuse<T>(&mut self, obstacle: Option<Span>) -> Result<Option<T>> {
        let recursion = self.recursion.take();
        *self = NativeFunction { recursion, refusal: Some(obstacle), has_grown: true, ..NativeFunction::default() };
        Ok(None)
    }

    /// The key of a call, if native code is to make it.
    pub fn key(&mut self, linked: &Linked, arguments: &[Value], budget: &Budget) -> Option<[u64; MAX_KEY_WORDS]> {
        self.refusal.is_none().then_some(())?;
        let is_constant =
            |(constant, argument): (&Option<Value>, _)| constant.as_ref().is_none_or(|own| own.is_identical(argument));
        if !self.recursion.as_ref().is_some_and(|own| own.constants.iter().zip(arguments).all(is_constant)) {
            self.calls += 1;
            (self.calls > budget.threshold(CALLS_BEFORE_COMPILING) + self.compilations.pow(2) / 64).then_some(())?;
            let (recursion, compilations) = (recursion(linked, arguments), self.compilations);
            let refusal = recursion.is_none().then_some(None);
            *self = NativeFunction { recursion, compilations, refusal, ..NativeFunction::default() };
        }
        let constants = self.recursion.as_ref()?.constants.iter();
        let varying: Vec<Value> =
            arguments.iter().zip(constants).filter(|(_, own)| own.is_none()).map(|(value, _)| value.clone()).collect();
        if self.packing.pack(&varying).is_none() {
            let Some(wider) = self.packing.widened(&varying) else {
                return self.refuse(Some(linked.unit.span)).ok().flatten();
            };
            self.adopt(wider);
        }
        self.packing.pack(&varying)
    }

    pub fn adopt(&mut self, packing: Packing) {
        (self.packing, self.code, self.memo, self.results) = (packing, None, None, vec![]);
    }

    pub fn arguments(&self, key: &[u64]) -> Arguments {
        let (mut varying, constants) =
            (self.packing.unpack(key).into_iter(), self.recursion.iter().flat_map(|own| &own.constants));
        Arguments {
            unnamed: constants.filter_map(|own| own.clone().or_else(|| varying.next())).collect(),
            ..Arguments::default()
        }
    }

    pub fn remember<const W: usize>(&mut self, key: &[u64; W], result: i64, budget: &Budget) -> Result<()> {
        let memo = self.memo.get_or_insert_with(|| KeyMemo::new(W, self.packing.bits));
        memo.make_room::<W>(budget)?;
        self.results.push(result);
        memo.set(key, u32::try_from(self.results.len()).map_err(|_| budget.out_of_memory())?);
        self.has_grown = true;
        budget.spend(8)
    }
}

/// A parameter is a constant if each call passes it on as it is. Numbers go into the key, so that one code serves all.
fn recursion(linked: &Linked, arguments: &[Value]) -> Option<Recursion> {
    let function = linked.function().filter(|function| function.parameters.len() == arguments.len())?;
    let is_own = |callee: &Expr| matches!(callee.kind, ExprKind::Global(index) if matches!(linked.globals[index], Global::Member(member) if linked.sibling(member).id == linked.id));
    let constant = |(place, argument): (usize, &Value)| {
        let is_passed_on =
            |given: &Expr| matches!(given.kind, ExprKind::Local(slot) if slot == function.parameters[place]);
        let varies = function.body.any(&mut |expr| {
            matches!(&expr.kind, ExprKind::Call(call) if is_own(&call.callee) && !call.unnamed.get(place).is_some_and(is_passed_on))
        });
        (!varies && argument.small().is_none()).then(|| argument.clone())
    };
    let constants: Vec<_> = arguments.iter().enumerate().map(constant).collect();
    let is_bool = linked
        .gives_bool(&function.body)
        .filter(|_| constants.contains(&None) && function.body.any(&mut |expr| is_own(expr)))?;
    Some(Recursion { function: linked.clone(), constants, is_bool })
}
