//! Side conditions, without which a formula would not mean what its source does. MONA checks each where it arises.

use super::text::{all, for_all};
use super::writer::Writer;
use crate::prove::Proof;

#[derive(Clone, Copy)]
pub enum Obligation {
    Covered,
    NoError,
    IdleExponents,
}

impl Obligation {
    fn comment(self) -> &'static str {
        match self {
            Obligation::Covered => "The claim asks only about positions that the proof covers.",
            Obligation::NoError => {
                "No error arises here, as from an index out of range, clamps that have not settled or a carry without a case."
            }
            Obligation::IdleExponents => {
                "The source has a loop over the exponents k <= m, and the file one over the powers b^k <= m + 1, whose exponents\n  \
                 # are among those. The two mean the same, as no larger power meets the loop's conditions."
            }
        }
    }
}

impl Writer<'_> {
    /// Does work that is reached only where the condition holds.
    pub(super) fn assuming<T>(&mut self, condition: String, work: impl FnOnce(&mut Self) -> Proof<T>) -> Proof<T> {
        self.assumed.push(condition);
        let result = work(self);
        self.assumed.pop();
        result
    }

    /// Demands a formula wherever the present point is reached, for all values of the variables that writing it defines.
    pub(super) fn oblige(&mut self, why: Obligation, write: impl FnOnce(&mut Self) -> Proof<String>) -> Proof<()> {
        if self.is_muted {
            return Ok(());
        }
        let outer = self.definitions.len();
        let formula = self.apart(write)?;
        if formula != "true" {
            let parameters = self.parameters.clone();
            let are_naturals = all(parameters.iter().map(|name| format!("Natural({name})")), " ");
            let mut context = vec![(parameters, are_naturals)];
            context.extend(self.definitions.iter().cloned());
            context.push((vec![], all(self.assumed.iter().cloned(), " ")));
            let obligation = (why.comment(), for_all(context, formula));
            if !self.obligations.contains(&obligation) {
                self.obligations.push(obligation);
            }
        }
        self.definitions.truncate(outer);
        Ok(())
    }

    /// The predicate `SideConditions`, if there are any.
    pub fn side_conditions(&self) -> Option<String> {
        let each = self.obligations.iter().map(|(why, formula)| format!("\n  # {why}\n  {formula}"));
        (!self.obligations.is_empty()).then(|| {
            format!(
                "\n# ---- Side conditions of the rules and the claim\npred SideConditions() ={};\n",
                all(each, "\n  ")
            )
        })
    }
}
