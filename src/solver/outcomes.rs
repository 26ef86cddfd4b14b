//! The outcomes of a heap game, heap after heap, until they prove a period.

use num_bigint::BigUint;

use super::answers::prospects;
use super::shapes::repetition_of;
use super::state::Solver;
use crate::algorithms::period::{self, Period};
use crate::algorithms::search::{Verdict, Verdicts};
use crate::base::Result;
use crate::interp::{Constraints, Host};
use crate::shape::Repetition;
use crate::value::Ruleset;

/// The number of a heap that is no position. Those of the others are [`Verdicts::number`].
const ABSENT: u8 = 9;
/// Where the rules repeat, it looks at so many heaps after they start to, and else at so many in all.
const HEAPS_FOR_A_PROOF: usize = 2_000_000;
const HEAPS_FOR_A_GUESS: usize = 1000;
/// Rules that start to repeat later than this are taken not to.
const LATEST_START: usize = 50_000_000;

pub struct Outcomes {
    ruleset: Ruleset,
    repetition: Option<Repetition>,
    numbers: Vec<u8>,
    pub proved: Option<Period>,
}

impl Outcomes {
    /// The ruleset has its convention.
    pub fn of(solver: &mut Solver, ruleset: &Ruleset) -> Result<Outcomes> {
        let repetition = if ruleset.rules().is_scoring { None } else { repetition_of(solver, ruleset)? };
        let repetition = repetition.filter(|its| its.from.max(its.reach) <= LATEST_START);
        Ok(Outcomes { ruleset: ruleset.clone(), repetition, numbers: vec![], proved: None })
    }

    pub fn is_provable(&self) -> bool {
        self.repetition.is_some()
    }

    /// The largest heap that is looked at when no limit is given.
    pub fn default_limit(&self) -> usize {
        self.repetition.map_or(HEAPS_FOR_A_GUESS, |its| its.from + 4 * its.reach + HEAPS_FOR_A_PROOF)
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    /// Goes on as far as this heap, or until it has proved a period.
    pub fn extend_to(&mut self, solver: &mut Solver, last: usize) -> Result<()> {
        let (ruleset, mut constraints) = (&self.ruleset, Constraints::of(&self.ruleset));
        while self.proved.is_none() && self.numbers.len() <= last {
            let end = (self.numbers.len() + self.numbers.len() / 4 + 16).min(last.saturating_add(1));
            solver.expect(ruleset, &[i64::try_from(end).ok()]);
            for heap in self.numbers.len()..end {
                let exists = constraints.admit(solver, &[heap.into()])?;
                let verdicts = exists.then(|| prospects(solver, &ruleset.game_at([heap.into()]), None)).transpose()?;
                self.numbers.push(verdicts.map_or(ABSENT, |both| Verdicts::number(both) as u8));
            }
            solver.budget.spend(end)?;
            self.proved = self.repetition.and_then(|its| period::prove_repeating(its, &self.numbers));
        }
        Ok(())
    }

    /// The shortest period that the outcomes so far suggest.
    pub fn conjecture(&self) -> Option<Period> {
        period::conjecture(&Vec::from_iter(self.numbers.iter().map(|&number| i64::from(number))), false)
    }

    /// For Left as the starter and for Right, from the proved period.
    pub fn at(&self, heap: &BigUint) -> Option<[Verdict; 2]> {
        let number = self.numbers[self.proved?.first_like(heap)];
        (number != ABSENT).then(|| Verdicts::numbered(number.into()))
    }
}
