//! Automata whose tracks are named by variables, with the operations of first-order logic.

#[cfg(test)]
mod tests;

use std::sync::Arc;

use num_bigint::BigUint;

use super::automaton::Automaton;
use super::digits::Digits;
use super::logic::Logic;
use super::sum::{Sum, Test};
use crate::base::Result;
use crate::shape::Var;

/// A set of assignments of naturals to variables. A variable that it does not mention is free.
#[derive(Clone)]
pub struct Relation {
    /// Ascending. A constant has none.
    vars: Vec<Var>,
    /// Minimal.
    automaton: Arc<Automaton>,
    /// A complement also accepts the words that spell no number, until a quantifier or an answer needs them gone.
    is_complement: bool,
}

impl Relation {
    pub fn constant(truth: bool) -> Relation {
        let automaton = Automaton::constant(Digits::BINARY, 0, truth).expect("it has one letter");
        Relation { vars: vec![], automaton: Arc::new(automaton), is_complement: false }
    }

    /// Track `i` reads `vars[i]`. A variable may feed several tracks.
    pub fn of(automaton: &Automaton, vars: &[Var], logic: &Logic) -> Result<Relation> {
        assert_eq!(automaton.tracks, vars.len(), "each track has a variable");
        assert_eq!(automaton.digits.system, logic.digits.system, "a proof has one numeration");
        if automaton.digits != logic.digits {
            return Relation::of(&automaton.clone().reading(logic.digits.first, logic)?, vars, logic);
        }
        let sorted = ascending(vars.to_vec());
        if sorted == vars {
            return Relation::on_numbers(automaton, sorted, logic);
        }
        Relation::on_numbers(&automaton.rewired(sorted.len(), &places(vars, &sorted), logic)?, sorted, logic)
    }

    pub fn point(vars: &[Var], values: &[BigUint], logic: &Logic) -> Result<Relation> {
        Relation::of(&Automaton::listing(logic.digits, vars.len(), &[values.to_vec()], logic)?, vars, logic)
    }

    /// Without the words that spell no number.
    fn on_numbers(automaton: &Automaton, vars: Vec<Var>, logic: &Logic) -> Result<Relation> {
        if logic.words(vars.len())?.is_none() {
            return Relation::reduced(automaton, vars, logic);
        }
        Relation::reduced(&only_numbers(automaton.minimised(logic)?, logic)?, vars, logic)
    }

    /// The automaton accepts only words that spell numbers.
    fn reduced(automaton: &Automaton, vars: Vec<Var>, logic: &Logic) -> Result<Relation> {
        let mut automaton = automaton.minimised(logic)?;
        if logic.words(vars.len())?.is_some_and(|words| *words == automaton) {
            return Ok(Relation::constant(true));
        }
        let read: Vec<_> = (0..vars.len()).filter(|&track| automaton.reads(track)).map(|track| vars[track]).collect();
        if read.len() < vars.len() {
            automaton = automaton.rewired(read.len(), &places(&vars, &read), logic)?;
        }
        Ok(Relation { vars: read, automaton: Arc::new(automaton), is_complement: false })
    }

    pub fn not(&self) -> Relation {
        let mut opposite = self.clone();
        Arc::make_mut(&mut opposite.automaton).accepts.iter_mut().for_each(|accepts| *accepts ^= true);
        opposite.is_complement ^= true;
        opposite
    }

    pub fn and(&self, other: &Relation, logic: &Logic) -> Result<Relation> {
        self.combined(other, |a, b| a && b, logic)
    }

    pub fn or(&self, other: &Relation, logic: &Logic) -> Result<Relation> {
        self.combined(other, |a, b| a || b, logic)
    }

    /// The symmetric difference.
    pub fn differs(&self, other: &Relation, logic: &Logic) -> Result<Relation> {
        self.combined(other, |a, b| a != b, logic)
    }

    /// `verdict` is symmetric.
    fn combined(&self, other: &Relation, verdict: fn(bool, bool) -> bool, logic: &Logic) -> Result<Relation> {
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
        let product = Automaton::product(vars.len(), sides, verdict, logic)?;
        // An `and` has only numbers on the tracks of a side that has.
        let is_vouched = |var: &Var| [self, other].iter().any(|side| !side.is_complement && side.vars.contains(var));
        if !verdict(true, false) && vars.iter().all(is_vouched) {
            return Relation::reduced(&product, vars, logic);
        }
        Relation::on_numbers(&product, vars, logic)
    }

    pub fn exists(&self, vars: &[Var], logic: &Logic) -> Result<Relation> {
        self.keeping(|var| !vars.contains(var), logic)
    }

    /// For each n in `1..=cap`: where at least n values of the variable meet it.
    pub fn counted(&self, var: Var, cap: usize, logic: &Logic) -> Result<Vec<Relation>> {
        if !self.vars.contains(&var) {
            return Ok(vec![self.clone(); cap]);
        }
        let kept = Vec::from_iter(self.vars.iter().copied().filter(|&own| own != var));
        let each = self.over(&[&kept[..], &[var]].concat(), logic)?.counted(cap as u32, logic)?;
        each.iter().map(|automaton| Relation::reduced(automaton, kept.clone(), logic)).collect()
    }

    fn keeping(&self, is_kept: impl Fn(&Var) -> bool, logic: &Logic) -> Result<Relation> {
        let (tracks, vars): (Vec<_>, Vec<_>) =
            self.vars.iter().copied().enumerate().filter(|(_, var)| is_kept(var)).unzip();
        match vars.len() {
            count if count == self.vars.len() => Ok(self.clone()),
            0 => Ok(Relation::constant(!self.is_empty())),
            _ if self.is_complement && logic.words(1)?.is_some() => {
                let numbers = only_numbers((*self.automaton).clone(), logic)?.minimised(logic)?;
                Relation::reduced(&numbers.projected(&tracks, logic)?, vars, logic)
            }
            _ => Relation::reduced(&self.automaton.projected(&tracks, logic)?, vars, logic),
        }
    }

    fn as_constant(&self) -> Option<bool> {
        (self.automaton.states() == 1).then(|| self.automaton.accepts[0])
    }

    pub fn is_empty(&self) -> bool {
        self.as_constant() == Some(false)
    }

    /// The minimal automaton whose track `i` is `vars[i]`. They are distinct. Other variables are projected away.
    pub fn over(&self, vars: &[Var], logic: &Logic) -> Result<Automaton> {
        let kept = self.keeping(|var| vars.contains(var), logic)?;
        let rewired = match kept.as_constant() {
            Some(truth) => Automaton::constant(logic.digits, vars.len(), truth)?,
            None => kept.automaton.rewired(vars.len(), &places(&kept.vars, vars), logic)?,
        };
        only_numbers(rewired, logic)?.minimised(logic)
    }

    /// The values of `vars` with the least largest entry, and of those the first.
    pub fn least(&self, vars: &[Var], logic: &Logic) -> Result<Option<Vec<BigUint>>> {
        self.over(vars, logic)?.least(logic)
    }

    /// All the values of `vars` in lexicographic order, unless there are more than `most`.
    pub fn members(&self, vars: &[Var], most: usize, logic: &Logic) -> Result<Option<Vec<Vec<BigUint>>>> {
        self.over(vars, logic)?.members(most, logic)
    }
}

fn only_numbers(automaton: Automaton, logic: &Logic) -> Result<Automaton> {
    let Some(words) = logic.words(automaton.tracks)? else { return Ok(automaton) };
    let sources = Vec::from_iter((0..automaton.tracks).map(Some));
    Automaton::product(automaton.tracks, [(&automaton, &sources), (&words, &sources)], |a, b| a && b, logic)
}

fn ascending(mut vars: Vec<Var>) -> Vec<Var> {
    vars.sort_unstable();
    vars.dedup();
    vars
}

fn places(vars: &[Var], among: &[Var]) -> Vec<Option<usize>> {
    vars.iter().map(|var| among.iter().position(|other| other == var)).collect()
}

impl Sum {
    /// Where its value passes the test.
    pub(super) fn is(&self, test: Test, logic: &Logic) -> Result<Relation> {
        match (self.as_constant(), test) {
            (Some(value), Test::Zero) => return Ok(Relation::constant(value == 0)),
            (Some(value), Test::Negative) => return Ok(Relation::constant(value < 0)),
            (None, Test::Negative) if self.is_natural() => return Ok(Relation::constant(false)),
            _ => {}
        }
        if self.constant.abs() > logic.numeration.largest_constant() {
            let named = self.shifted(-self.constant)?.plus(self.constant.signum(), &Sum::var(Var::MAX))?;
            let constant = Relation::point(&[Var::MAX], &[self.constant.unsigned_abs().into()], logic)?;
            return named.is(test, logic)?.and(&constant, logic)?.exists(&[Var::MAX], logic);
        }
        let vars = ascending(self.vars());
        let automaton = logic.numeration.solutions(self, test, &vars, logic)?;
        Relation::of(&automaton, &vars, logic)
    }
}
