//! The proof that play ends: a list of linear forms that are natural wherever there is a move, and that each move lowers.

use num_integer::Integer;
use num_traits::ToPrimitive;

use super::moves::{Condition, in_some_turn};
use super::{Game, are_equal, is_member, variables};
use crate::algorithms::puzzle::simplex::{Progress, Tableau};
use crate::prove::subject::Rank;
use crate::prove::{Proof, Relation, out_of_reach};
use crate::shape::{Linear, Move, Op, Step, Term, Var, all, fill_order};

/// How many moves may show that a weighted sum is not yet right.
const MOST_EXAMPLES: usize = 24;
const MOST_FORMS: usize = 64;

impl Game<'_> {
    /// The mover comes last, if at all, so that both turns at a position have one rank.
    pub(super) fn falling_rank(&self, mover: Option<Var>) -> Proof<Rank> {
        let changing =
            Vec::from_iter(self.x.iter().copied().filter(|it| !self.fixed.contains(it) && Some(*it) != mover));
        if let ((order, true), None) = (fill_order(self.rules), mover) {
            return Ok(order.into_iter().filter(|axis| changing.contains(axis)).map(Linear::var).collect());
        }
        let sum = Linear { atoms: changing.iter().map(|&axis| (Term::Var(axis), 1)).collect(), constant: 0 };
        if self.has_no_move_to(&|cell| sum.term().at_most(sum.term().at(cell)))? {
            return Ok(vec![sum]);
        }
        let (mut rank, mut forms) = (vec![], Vec::from_iter(changing.iter().copied().map(Linear::var)));
        if self.extend_greedily(&mut rank, &forms)? {
            return Ok(rank);
        }
        forms.extend(self.bounded_forms(&changing)?.into_iter().chain(mover.map(Linear::var)));
        if self.extend_greedily(&mut rank, &forms)? {
            return Ok(rank);
        }
        match self.weighted_sum(&rank, &forms)? {
            Some(last) => Ok([rank, vec![last]].concat()),
            None => out_of_reach("a game in which play may not end: no linear rank was found that each move lowers"),
        }
    }

    /// A form can come next if it falls in some of the moves that keep the earlier ones, and rises in none. True once
    /// there is no such move left.
    fn extend_greedily(&self, rank: &mut Rank, forms: &[Linear]) -> Proof<bool> {
        'longer: while !self.has_no_move_to(&|cell| keeps(rank, cell))? {
            for (term, form) in forms.iter().map(Linear::term).zip(forms) {
                let rises = |cell: &[Term]| keeps(rank, cell).and(term.clone().plus(1).at_most(term.at(cell)));
                let falls = |cell: &[Term]| keeps(rank, cell).and(term.at(cell).plus(1).at_most(term.clone()));
                if rank.iter().all(|own| own.term() != term)
                    && self.has_no_move_to(&rises)?
                    && !self.has_no_move_to(&falls)?
                {
                    rank.push(form.clone());
                    continue 'longer;
                }
            }
            return Ok(false);
        }
        Ok(true)
    }

    /// The forms that the rules compare with something, or that are a difference of two entries, if they have a least
    /// value where there is a move. Each is shifted to start at 0.
    fn bounded_forms(&self, changing: &[Var]) -> Proof<Vec<Linear>> {
        let mut differences =
            Vec::from_iter(self.moves.iter().flat_map(|one| &one.steps).filter_map(|step| match step {
                Step::Range { first, last, .. } => Linear::difference(last, first),
                _ => None,
            }));
        for term in self.rules.conditions().chain(self.rules.terms().cloned()).chain([self.region.clone()]) {
            term.any(&mut |part| {
                if let Term::Apply(Op::AtMost | Op::Equal | Op::Min | Op::Max, pair) = part {
                    differences.extend(
                        [Linear::difference(&pair[1], &pair[0]), Linear::of(&pair[0]), Linear::of(&pair[1])]
                            .into_iter()
                            .flatten(),
                    );
                }
                false
            });
        }
        for &axis in changing {
            differences.extend(self.x.iter().filter_map(|&other| Linear::var(other).plus(-1, &Linear::var(axis))));
            differences.push(Linear::var(axis));
        }
        let mut directions: Vec<Vec<i64>> = vec![];
        for (difference, sign) in differences.iter().flat_map(|it| [(it, 1), (it, -1)]) {
            let factors = Vec::from_iter(self.x.iter().map(|&axis| difference.coefficient(axis).saturating_mul(sign)));
            if changing.iter().any(|&axis| factors[axis] < 0) && !directions.contains(&factors) {
                directions.push(factors);
            }
        }
        let (sources, shift, mut forms) = (self.reach(&self.positions, &[])?, self.free, vec![]);
        for factors in directions.into_iter().take(MOST_FORMS) {
            let atoms = variables(&self.x).into_iter().zip(factors).filter(|(_, factor)| *factor != 0).collect();
            let form = Linear { atoms, constant: 0 };
            let is_negative =
                self.holds(&form.term().apply(Op::ADD, Term::Var(shift)).at_most(Term::Const(-1)), &[])?;
            let is_enough = is_negative.and(&sources, self.logic)?.exists(&self.x, self.logic)?.not();
            forms.extend(is_enough.least(&[shift], self.logic)?.and_then(|only| form.shifted(only[0].to_i64()?)));
        }
        Ok(forms)
    }

    /// A sum of the forms with natural weights, which falls in each move that keeps the rank. Linear programming finds
    /// weights for the moves seen so far, and the automata find a move for which they fail.
    fn weighted_sum(&self, rank: &Rank, forms: &[Linear]) -> Proof<Option<Linear>> {
        let (mut sum, mut rows) = (Linear::default(), vec![]);
        let targets: Vec<Var> = (self.free + 2..).take(self.x.len()).collect();
        for _ in 0..MOST_EXAMPLES {
            let stays_up = |cell: &[Term]| sum.term().at_most(sum.term().at(cell));
            let moves = self
                .moves_to(&|cell| keeps(rank, cell).and(stays_up(cell)).and(are_equal(cell, &variables(&targets))))?;
            let Some(example) = moves.least(&[&self.x[..], &targets].concat(), self.logic)? else {
                return Ok(Some(sum));
            };
            let Some(example) = example.iter().map(|n| n.to_i64().map(i128::from)).collect::<Option<Vec<_>>>() else {
                break;
            };
            let fall = |form: &Linear| {
                let falls = self.x.iter().map(|&it| {
                    i128::from(form.coefficient(it)).saturating_mul(example[it] - example[self.x.len() + it])
                });
                falls.fold(0, i128::saturating_add)
            };
            rows.push([-1].into_iter().chain(forms.iter().map(fall)).collect());
            let Some(next) = least_weights(forms, &rows) else { break };
            sum = next;
        }
        Ok(None)
    }

    /// The positions with a move to a position that meets the condition, which may have variables of its own.
    fn moves_to(&self, condition: Condition) -> Proof<Relation> {
        self.moves
            .iter()
            .try_fold(Relation::constant(false), |all, one| Ok(all.or(&self.sources_of(one, condition)?, self.logic)?))
    }

    /// Whether no move, from any position, reaches a position that meets the condition.
    fn has_no_move_to(&self, condition: Condition) -> Proof<bool> {
        for one in &self.moves {
            if !self.sources_of(one, condition)?.is_empty() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn sources_of(&self, one: &Move, condition: Condition) -> Proof<Relation> {
        let lands = self.lands(one, &|cell| condition(cell).and(is_member(cell)));
        Ok(self
            .holds(&in_some_turn(one, lands), &self.naming(&self.positions, &self.x)?)?
            .and(&self.open, self.logic)?)
    }
}

/// That each form of the rank is the same at this cell as at the coordinates.
fn keeps(rank: &[Linear], cell: &[Term]) -> Term {
    all(rank.iter().map(|form| form.term().at(cell).equals(form.term())))
}

/// The sum of the forms whose weights make each row at least 0, and have the least total.
fn least_weights(forms: &[Linear], rows: &[Vec<i128>]) -> Option<Linear> {
    let mut tableau = Tableau::new(forms.len(), rows.to_vec());
    loop {
        match tableau.step()? {
            Progress::Optimal => break,
            Progress::Infeasible => return None,
            Progress::Pivoted => {}
        }
    }
    let weights = Vec::from_iter((1..=forms.len()).map(|row| tableau.numerator(row)));
    let common = weights.iter().fold(0, |common, weight| weight.gcd(&common)).max(1);
    forms
        .iter()
        .zip(weights)
        .try_fold(Linear::default(), |sum, (form, weight)| sum.plus((weight / common).try_into().ok()?, form))
}
