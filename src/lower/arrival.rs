//! Code for the constraints, at the coordinates that a move has reached.

use super::compiler::Compiler;
use super::data::Datum;
use super::scope::Scope;
use super::stop::{Stop, Written};
use crate::ir::{self, Arrival, Kind};
use crate::jit::types::Type;
use crate::mir::{Block, Word};
use crate::shape::packing::Content;
use crate::shape::{Interval, Op, Term};

/// Clamps that go on lowering each other after this many passes are left to the interpreter.
const PASSES: usize = 2;

/// An option's key while it is being written.
pub struct Destination {
    pub key: Vec<Word>,
    pub coords: Vec<Datum>,
    /// The coordinates that the key does not have yet, and those that only the key has.
    pub unpacked: Vec<usize>,
    pub patched: Vec<usize>,
}

struct Code<'c, 'a> {
    compiler: &'c mut Compiler<'a>,
    rules: &'c ir::Game,
    scope: Scope,
    missing: Block,
    is_clamped: Term,
}

impl Compiler<'_> {
    /// Finishes the key, and gives whether a clamp applied. Where there is no position the code goes to `missing`.
    pub fn arrive(&mut self, rules: &ir::Game, scope: &Scope, to: &mut Destination, missing: Block) -> Written<Term> {
        let (packing, mut is_clamped) = (self.packing, Term::from(false));
        if rules.has_constraints() && !self.defers_requirements {
            for &index in &to.patched {
                to.coords[index] = self.unpack(&to.key, &packing.columns[index])?;
            }
            let (places, mut scope) = (rules.slot_of(0)..rules.slot_of(to.coords.len()), scope.clone());
            scope.slots[places.clone()].clone_from_slice(&to.coords);
            let mut code = Code { compiler: self, rules, scope, missing, is_clamped };
            code.land(rules.clamps.len(), rules.requires.len())?;
            (to.coords, is_clamped) = (code.scope.slots[places].to_vec(), code.is_clamped);
            to.unpacked.extend(rules.clamps.iter().map(|clamp| clamp.coordinate));
        }
        let are_numbers = packing.columns.iter().all(|column| column.content == Content::Number);
        if are_numbers
            && !self.local.fields.is_empty()
            && !to.unpacked.is_empty()
            && to.coords.iter().all(Datum::is_int)
        {
            to.key = vec![self.summed_key(&to.coords)?];
            return Ok(is_clamped);
        }
        for index in (0..to.coords.len()).filter(|index| to.unpacked.contains(index)) {
            self.pack(&mut to.key, &packing.columns[index], &to.coords[index])?;
        }
        Ok(is_clamped)
    }

    /// A value for a coordinate of this kind. A natural number that is negative goes to `missing`.
    pub fn natural(&mut self, kind: Kind, value: Datum, missing: Block) -> Written<Datum> {
        let own = match &value {
            Datum::Listed(listed) => listed.kind.clone(),
            _ => self.outline(&value)?.kind,
        };
        match (kind, own) {
            (Kind::Natural | Kind::Int, _) => {
                let number = self.entries_of(kind, &value)?.remove(0);
                let number = if kind == Kind::Int { number } else { self.at_least(&number, &Term::Const(0), missing) };
                return Ok(self.number(number));
            }
            (Kind::List, Type::List(item)) if matches!(*item, Type::Int(Interval { low: ..0, .. })) => {
                self.each(&value, true, &mut |this, item, _| {
                    this.integer(&item).map(|item| this.demand(&Term::Const(0).at_most(item), missing))
                })?;
            }
            _ => {}
        }
        Ok(value)
    }
}

impl Code<'_, '_> {
    /// A clamp's coordinate and its bound.
    fn sides(&mut self, clamp: &ir::Clamp) -> Written<(Term, Term)> {
        let bound = self.compiler.rounded(&mut self.scope, &clamp.bound, false)?;
        let value = self.compiler.integer(&self.scope.slots[self.rules.slot_of(clamp.coordinate)]);
        Ok((value.map_err(|stop| stop.at(clamp.rule.span))?, self.compiler.integer(&bound)?))
    }
}

impl Arrival for Code<'_, '_> {
    type Stop = Stop;

    fn clamp(&mut self, index: usize) -> Written<bool> {
        let clamp = &self.rules.clamps[index];
        let (value, bound) = self.sides(clamp)?;
        self.is_clamped = self.compiler.apply(&self.is_clamped, Op::Max, &value.clone().at_most(bound.clone()).not());
        let lowered = self.compiler.number(value.apply(Op::Min, bound));
        let lowered = self.compiler.natural(self.rules.coordinates[clamp.coordinate].kind, lowered, self.missing)?;
        self.scope.slots[self.rules.slot_of(clamp.coordinate)] = lowered;
        Ok(true)
    }

    fn may_repeat(&mut self, passes: usize) -> Written<bool> {
        let rules = self.rules;
        if matches!(&rules.clamps[..], [only] if !only.bound.reads().contains(&rules.slot_of(only.coordinate))) {
            return Ok(false);
        }
        for clamp in rules.clamps.iter().filter(|_| passes == PASSES) {
            let (value, bound) = self.sides(clamp)?;
            self.compiler.demand(&value.at_most(bound), self.compiler.emit.give_up);
        }
        Ok(passes < PASSES)
    }

    fn require(&mut self, index: usize) -> Written<()> {
        self.compiler.filter(&mut self.scope, &self.rules.requires[index].condition, self.missing).map(drop)
    }
}
