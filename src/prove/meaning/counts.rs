//! Sums of naturals over loops, as far as a cap. A `count` is one.

use super::Reader;
use super::cases::{Case, Cases};
use crate::base::Result;
use crate::prove::sum::{Sum, Test};
use crate::prove::{Proof, Relation, out_of_reach};
use crate::shape::{Step, Term};

pub const LARGEST_CAP: i64 = 17;

struct Count {
    /// Where it is at least 1, at least 2, and so on up to the cap.
    at_least: Vec<Relation>,
    fails: Relation,
}

impl Reader<'_> {
    /// The lesser of the sum and the cap. It fails where an item is negative.
    pub(super) fn capped_sum(&mut self, steps: &[Step], item: &Term, cap: usize) -> Proof<Cases> {
        let Count { at_least, fails } = self.count(steps, item, cap)?;
        let (mut cases, mut so_far) = (vec![], Relation::constant(true));
        for (count, more) in (0..).zip(at_least.into_iter().chain([Relation::constant(false)])) {
            cases.push(Case::new(so_far.and(&more.not(), self.logic)?, Sum::constant(count)));
            so_far = more;
        }
        Ok(Cases { cases, fails })
    }

    fn count(&mut self, steps: &[Step], item: &Term, cap: usize) -> Proof<Count> {
        let logic = self.logic;
        let Some((step, rest)) = steps.split_first() else {
            let Cases { cases, fails } = self.value(item)?;
            let reaches = |least: usize| {
                self.union(&cases, |sum| Ok(sum.shifted(-(least as i128))?.is(Test::Negative, logic)?.not()))
            };
            let fails = fails.or(&self.passing(&cases, Test::Negative)?, logic)?;
            return Ok(Count { at_least: (1..=cap).map(reaches).collect::<Result<_>>()?, fails });
        };
        let (var, turns) = match step {
            Step::If(condition) => {
                let (condition, inner) = (self.truth(condition)?, self.count(rest, item, cap)?);
                let at_least =
                    inner.at_least.iter().map(|its| its.and(&condition.holds, logic)).collect::<Result<_>>()?;
                let fails = self.branch_fails(&condition, &inner.fails, &Relation::constant(false))?;
                return Ok(Count { at_least, fails });
            }
            Step::Let(var, term) => (*var, self.value(term)?),
            Step::Among(_, items) if (1..items.len()).any(|place| items[..place].contains(&items[place])) => {
                return out_of_reach("a count over a long list with repeats");
            }
            Step::Among(var, items) => (*var, self.among(items)?),
            _ if step.is_endless() => return out_of_reach("a count over a loop without end"),
            Step::Range { var, first, last } => (*var, self.range(first, last)?),
        };
        let mut total = Count { at_least: vec![Relation::constant(false); cap], fails: turns.fails };
        for turn in turns.cases.iter().filter(|turn| !turn.guard.is_empty()) {
            let inner = self.binding(var, turn, |reader| reader.count(rest, item, cap))?;
            total.fails = total.fails.or(&turn.meets(&inner.fails, logic)?, logic)?;
            if let ([hidden], Some(_)) = (&turn.hidden[..], step.loop_variable()) {
                // A sum of naturals is the number of its items that are at least 1, plus those at least 2, and so on.
                for turns in inner.at_least.iter().filter(|turns| !turns.is_empty()) {
                    let more = turn.guard.and(turns, logic)?.counted(*hidden, cap, logic)?;
                    total.at_least = self.added(&total.at_least, &more)?;
                }
            } else {
                let more = inner.at_least.iter().map(|its| turn.meets(its, logic)).collect::<Result<Vec<_>>>()?;
                total.at_least = self.added(&total.at_least, &more)?;
            }
        }
        Ok(total)
    }

    fn added(&self, a: &[Relation], b: &[Relation]) -> Result<Vec<Relation>> {
        let reaches = |place: usize| {
            let shared = |all: Relation, own: usize| all.or(&a[own].and(&b[place - 1 - own], self.logic)?, self.logic);
            (0..place).try_fold(a[place].or(&b[place], self.logic)?, shared)
        };
        (0..a.len()).map(reaches).collect()
    }
}
