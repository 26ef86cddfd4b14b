//! Automata whose tracks are named by variables, with the operations of first-order logic.

#[cfg(test)]
mod tests;

use std::sync::Arc;

use num_bigint::BigUint;

use super::automaton::Automaton;
use crate::base::{Budget, Result};
use crate::shape::Var;

/// A set of assignments of naturals to variables. A variable that it does not mention is free.
#[derive(Clone)]
pub struct Relation {
    /// Ascending, and only those that matter, so a constant has none.
    vars: Vec<Var>,
    /// Minimal.
    automaton: Arc<Automaton>,
}

impl Relation {
    pub fn constant(truth: bool) -> Relation {
        Relation { vars: vec![], automaton: Arc::new(Automaton { tracks: 0, next: vec![0], accepts: vec![truth] }) }
    }

    /// Track `i` reads `vars[i]`. A variable may feed several tracks.
    pub fn of(automaton: &Automaton, vars: &[Var], budget: &Budget) -> Result<Relation> {
        assert_eq!(automaton.tracks, vars.len(), "each track has a variable");
        let sorted = ascending(vars.to_vec());
        if sorted == vars {
            return Relation::reduced(automaton, sorted, budget);
        }
        Relation::reduced(&automaton.rewired(sorted.len(), &places(vars, &sorted), budget)?, sorted, budget)
    }

    pub fn point(vars: &[Var], values: &[BigUint], budget: &Budget) -> Result<Relation> {
        Relation::of(&Automaton::listing(vars.len(), &[values.to_vec()], budget)?, vars, budget)
    }

    fn reduced(automaton: &Automaton, vars: Vec<Var>, budget: &Budget) -> Result<Relation> {
        let mut automaton = automaton.minimised(budget)?;
        let read: Vec<_> = (0..vars.len()).filter(|&track| automaton.reads(track)).map(|track| vars[track]).collect();
        if read.len() < vars.len() {
            automaton = automaton.rewired(read.len(), &places(&vars, &read), budget)?;
        }
        Ok(Relation { vars: read, automaton: Arc::new(automaton) })
    }

    pub fn not(&self) -> Relation {
        let mut opposite = self.clone();
        Arc::make_mut(&mut opposite.automaton).accepts.iter_mut().for_each(|accepts| *accepts ^= true);
        opposite
    }

    pub fn and(&self, other: &Relation, budget: &Budget) -> Result<Relation> {
        self.combined(other, |a, b| a && b, budget)
    }

    pub fn or(&self, other: &Relation, budget: &Budget) -> Result<Relation> {
        self.combined(other, |a, b| a || b, budget)
    }

    /// The symmetric difference.
    pub fn differs(&self, other: &Relation, budget: &Budget) -> Result<Relation> {
        self.combined(other, |a, b| a != b, budget)
    }

    /// `verdict` is symmetric.
    fn combined(&self, other: &Relation, verdict: fn(bool, bool) -> bool, budget: &Budget) -> Result<Relation> {
        for (fixed, rest) in [(self, other), (other, self)] {
            if let Some(truth) = fixed.as_constant() {
                return Ok(match (verdict(truth, false), verdict(truth, true)) {
                    (false, true) => rest.clone(),
                    (true, false) => rest.not(),
                    (always, _) => Relation::constant(always),
                });
            }
        }
        let vars = ascending([&self.vars[..], &other.vars].concat());
        let (own, others) = (places(&self.vars, &vars), places(&other.vars, &vars));
        let sides = [(&*self.automaton, &own[..]), (&*other.automaton, &others[..])];
        Relation::reduced(&Automaton::product(vars.len(), sides, verdict, budget)?, vars, budget)
    }

    pub fn exists(&self, vars: &[Var], budget: &Budget) -> Result<Relation> {
        self.keeping(|var| !vars.contains(var), budget)
    }

    fn keeping(&self, is_kept: impl Fn(&Var) -> bool, budget: &Budget) -> Result<Relation> {
        let (tracks, vars): (Vec<_>, Vec<_>) =
            self.vars.iter().copied().enumerate().filter(|(_, var)| is_kept(var)).unzip();
        match vars.len() {
            count if count == self.vars.len() => Ok(self.clone()),
            0 => Ok(Relation::constant(!self.is_empty())),
            _ => Relation::reduced(&self.automaton.projected(&tracks, budget)?, vars, budget),
        }
    }

    fn as_constant(&self) -> Option<bool> {
        (self.automaton.states() == 1).then(|| self.automaton.accepts[0])
    }

    pub fn is_empty(&self) -> bool {
        self.as_constant() == Some(false)
    }

    /// The minimal automaton whose track `i` is `vars[i]`. They are distinct. Other variables are projected away.
    pub fn over(&self, vars: &[Var], budget: &Budget) -> Result<Automaton> {
        let kept = self.keeping(|var| vars.contains(var), budget)?;
        kept.automaton.rewired(vars.len(), &places(&kept.vars, vars), budget)?.minimised(budget)
    }

    /// The values of `vars` with the least largest entry, and of those the first.
    pub fn least(&self, vars: &[Var], budget: &Budget) -> Result<Option<Vec<BigUint>>> {
        self.over(vars, budget)?.least(budget)
    }

    /// All the values of `vars` in lexicographic order, unless there are more than `most`.
    pub fn members(&self, vars: &[Var], most: usize, budget: &Budget) -> Result<Option<Vec<Vec<BigUint>>>> {
        self.over(vars, budget)?.members(most, budget)
    }
}

fn ascending(mut vars: Vec<Var>) -> Vec<Var> {
    vars.sort_unstable();
    vars.dedup();
    vars
}

fn places(vars: &[Var], among: &[Var]) -> Vec<Option<usize>> {
    vars.iter().map(|var| among.iter().position(|other| other == var)).collect()
}
