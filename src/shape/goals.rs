//! A goal as a union of regions, each cut out by linear conditions.
//!
//! What has no such form counts as true, so the regions may hold more than the goals but never less.

use super::interval::Interval;
use super::linear::Linear;
use super::term::{Op, Term, Var};

const MAX_REGIONS: usize = 2048;
const MAX_DEPTH: usize = 256;
const FUEL: usize = 100_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    AtLeastZero,
    Zero,
    MultipleOf(i64),
}

/// Says of `constant + weights · entries` that it is in this relation.
#[derive(Clone)]
pub struct Condition {
    pub weights: Vec<i64>,
    pub constant: i64,
    pub relation: Relation,
}

/// Where all the conditions hold.
pub type Region = Vec<Condition>;
type Union = Vec<Region>;

pub fn regions(goal: &Term, ranges: &[Interval], entries: usize) -> Union {
    Splitter { vars: (0..entries).collect(), ranges: ranges.to_vec(), fuel: FUEL, depth: 0 }.when(goal, true)
}

fn everywhere() -> Union {
    vec![vec![]]
}

fn either(mut a: Union, b: Union) -> Union {
    a.extend(b);
    if a.len() > MAX_REGIONS || a.iter().any(Vec::is_empty) { everywhere() } else { a }
}

fn both(a: Union, b: Union) -> Union {
    if a.len() * b.len() > MAX_REGIONS {
        return a;
    }
    a.iter().flat_map(|x| b.iter().map(move |y| [&x[..], y].concat())).collect()
}

struct Splitter {
    vars: Vec<Var>,
    ranges: Vec<Interval>,
    fuel: usize,
    depth: usize,
}

impl Splitter {
    fn bounded(&mut self, work: impl FnOnce(&mut Splitter) -> Option<Union>) -> Union {
        if self.fuel == 0 || self.depth == MAX_DEPTH {
            return everywhere();
        }
        self.fuel -= 1;
        self.depth += 1;
        let union = work(self);
        self.depth -= 1;
        union.unwrap_or_else(everywhere)
    }

    /// Where a term is other than zero, if `truth`; else where it is zero.
    fn when(&mut self, term: &Term, truth: bool) -> Union {
        self.bounded(|this| match term {
            Term::If(parts) => {
                let [then, otherwise] = [1, 2].map(|branch| this.when(&parts[branch], truth));
                // If one branch always holds, the other needs no condition: c or (not c and b) is c or b.
                let always = |union: &Union| union.iter().any(Vec::is_empty);
                let (is_then_free, is_otherwise_free) = (always(&otherwise), always(&then));
                let mut guarded = |branch: Union, is_free: bool, taken: bool| {
                    if is_free || branch.is_empty() { branch } else { both(this.when(&parts[0], taken), branch) }
                };
                Some(either(guarded(then, is_then_free, true), guarded(otherwise, is_otherwise_free, false)))
            }
            Term::Apply(Op::Equal, pair) if pair[1] == Term::Const(0) => Some(this.when(&pair[0], !truth)),
            _ if !term.is_integral(&this.ranges) => None,
            Term::Apply(Op::Equal, pair) => this.is_zero(Linear::difference(&pair[0], &pair[1])?, truth),
            Term::Apply(Op::AtMost, pair) => {
                let slack = Linear::difference(&pair[1], &pair[0])?;
                Some(this.holds(if truth { slack } else { slack.times(-1)?.shifted(-1)? }, Relation::AtLeastZero))
            }
            Term::In(item, items) => items.iter().try_fold(if truth { vec![] } else { everywhere() }, |all, n| {
                let one = this.is_zero(Linear::of(item)?.shifted(n.checked_neg()?)?, truth)?;
                Some(if truth { either(all, one) } else { both(all, one) })
            }),
            _ => this.is_zero(Linear::of(term)?, !truth),
        })
    }

    fn is_zero(&mut self, form: Linear, truth: bool) -> Option<Union> {
        if truth {
            return Some(self.holds(form, Relation::Zero));
        }
        let (below, above) = (form.times(-1)?.shifted(-1)?, form.shifted(-1)?);
        Some(either(self.holds(below, Relation::AtLeastZero), self.holds(above, Relation::AtLeastZero)))
    }

    /// Splits into cases until the form is linear.
    fn holds(&mut self, form: Linear, relation: Relation) -> Union {
        if let Some(value) = form.as_constant() {
            let holds = match relation {
                Relation::AtLeastZero => value >= 0,
                Relation::Zero => value == 0,
                Relation::MultipleOf(modulus) => value % modulus == 0,
            };
            return if holds { everywhere() } else { vec![] };
        }
        self.bounded(|this| {
            let Some((atom, _)) = form.atoms.iter().find(|(atom, _)| !matches!(atom, Term::Var(_))) else {
                let condition = Condition { weights: form.over(&this.vars)?, constant: form.constant, relation };
                return Some(vec![vec![condition]]);
            };
            let (test, then, otherwise) = match atom {
                Term::Apply(Op::REMAINDER, pair) if let Term::Const(modulus @ 1..=4096) = pair[1] => {
                    return this.by_residue(&form, relation, atom, &pair[0], modulus);
                }
                Term::Apply(op @ (Op::Min | Op::Max), pair) => {
                    let first = usize::from(*op == Op::Max);
                    (pair[0].clone().at_most(pair[1].clone()), pair[first].clone(), pair[1 - first].clone())
                }
                Term::If(parts) => (parts[0].clone(), parts[1].clone(), parts[2].clone()),
                Term::Apply(Op::Equal | Op::AtMost, _) | Term::In(..) => (atom.clone(), true.into(), false.into()),
                _ => return None,
            };
            [(true, then), (false, otherwise)].iter().try_fold(vec![], |all, (taken, value)| {
                let rest = this.holds(form.replacing(atom, &Linear::of(value)?)?, relation);
                Some(either(all, both(rest, this.when(&test, *taken))))
            })
        })
    }

    /// One case for each value of `remainder`, an atom of the form that is `dividend` modulo `modulus`.
    fn by_residue(
        &mut self,
        form: &Linear,
        relation: Relation,
        remainder: &Term,
        dividend: &Term,
        modulus: i64,
    ) -> Option<Union> {
        let mut all = vec![];
        for residue in 0..modulus {
            let rest = self.holds(form.replacing(remainder, &Linear::constant(residue))?, relation);
            if !rest.is_empty() {
                let class = self.holds(Linear::of(dividend)?.shifted(-residue)?, Relation::MultipleOf(modulus));
                all = either(all, both(class, rest));
            }
        }
        Some(all)
    }
}
