//! Finds the filters of a loop that are the same at every position, so that a table tests each turn only once.
//!
//! `for p in 2..n if is_prime(p)` then runs over a list of the primes, as far as the last one that is at most `n`.

use std::sync::Arc;

use super::interval::Interval;
use super::linear::Linear;
use super::rules::{Move, Rules};
use super::term::{Op, Step, Term, Var};
use crate::base::Result;

const FURTHEST_TURN: i128 = 1 << 26;
/// Each list is made by code of its own.
const MOST_LISTS: usize = 16;
/// A word of a rank table has a bit for 2^this turns.
const WORD_BITS: i64 = 5;

/// A loop whose steps read nothing but its own variable.
pub struct Filtered {
    pub steps: Vec<Step>,
    pub var: Var,
    /// Its least turn and its greatest.
    ends: [i64; 2],
}

impl Filtered {
    pub fn turns(&self) -> usize {
        (self.ends[1] - self.ends[0] + 1) as usize
    }
}

/// Gives the turns that pass, in ascending order, or none if they are too costly or a filter fails.
pub type Lister<'a> = &'a mut dyn FnMut(&Filtered) -> Result<Option<Vec<i64>>>;

impl Rules {
    /// The rules with [`Move::listed`] for the positions within the sides. None if no loop gains a list.
    pub fn with_listed_turns(&self, sides: &[usize], list: Lister) -> Result<Option<Rules>> {
        let (mut moves, mut vars, mut lists) = (self.moves.clone(), self.vars.clone(), 0);
        vars.iter_mut().zip(sides).for_each(|(var, &side)| *var = Interval::new(0, side as i128 - 1));
        for one in moves.iter_mut().flatten().flatten() {
            let Some(place) = one.steps.iter().rposition(|step| step.loop_variable().is_some()) else { continue };
            let by_difference = over_differences(one, place, self.arity, &mut vars);
            for mut spelling in by_difference.into_iter().chain([one.clone()]) {
                let Some((filtered, rest)) = separated(&spelling.steps, place, self.arity, &vars) else { continue };
                lists += 1;
                if lists <= MOST_LISTS
                    && let Some(passing) = list(&filtered)?.filter(|passing| !passing.is_empty())
                    && let Step::Range { first, last, .. } = &spelling.steps[place]
                {
                    let index = vars.len();
                    vars.push(Interval::NATURAL);
                    let own = over_list(index, &filtered, [first, last], passing);
                    spelling.listed = Some([&spelling.steps[..place], &own, &rest].concat());
                    *one = spelling;
                    break;
                }
            }
        }
        vars[..sides.len()].copy_from_slice(&self.vars[..sides.len()]);
        let has_list = moves.iter().flatten().flatten().any(|one| one.listed.is_some());
        Ok(has_list.then(|| Rules { moves, vars, ..self.clone() }))
    }
}

/// The most that native code gives a term inside some steps.
fn most_in(steps: &[Step], term: Term, vars: &[Interval]) -> i128 {
    let as_linear = Linear::of(&term).map_or(i128::MAX, |linear| linear.upper_bound(steps, vars));
    Term::With(Arc::new((steps.to_vec(), term))).interval(vars).high.min(as_linear)
}

/// `move m for m < n if is_square(n - m)` as a loop over `n - m`, in which the filter reads no coordinate.
fn over_differences(one: &Move, place: usize, arity: usize, vars: &mut Vec<Interval>) -> Option<Move> {
    let (outer, [Step::Range { var, first, last }, inner @ ..]) = one.steps.split_at(place) else { return None };
    let difference = |axis: Var, var: Var| Term::Var(axis).apply(Op::SUBTRACT, Term::Var(var));
    let is_read = |&axis: &Var| {
        inner.iter().flat_map(Step::terms).any(|term| term.any(&mut |part| *part == difference(axis, *var)))
    };
    let (axis, amount) = ((0..arity).find(is_read)?, vars.len());
    let from_axis =
        |end: &Term| Some(Linear::difference(&Term::Var(axis), end).filter(|_| !end.can_fail(vars))?.term());
    let (first, last) = (from_axis(last)?, from_axis(first)?);
    vars.push(Interval::ALL);
    let respelled = |term: &Term| {
        term.mapped(&|part| match part {
            _ if *part == difference(axis, *var) => Some(Term::Var(amount)),
            _ => (*part == Term::Var(*var)).then(|| difference(axis, amount)),
        })
    };
    let own =
        [Step::Range { var: amount, first, last }].into_iter().chain(inner.iter().map(|step| step.mapped(&respelled)));
    let parts = one.parts.iter().map(|part| part.iter().map(respelled).collect()).collect();
    Some(Move { steps: outer.iter().cloned().chain(own).collect(), parts, ..one.clone() })
}

/// The innermost loop over all that its turns can be, with the filters that read only them; and its other steps.
fn separated(steps: &[Step], place: usize, arity: usize, vars: &[Interval]) -> Option<(Filtered, Vec<Step>)> {
    let (outer, [Step::Range { var, first, last }, inner @ ..]) = steps.split_at(place) else { return None };
    let (least, greatest) = (-most_in(outer, first.clone().negated(), vars), most_in(outer, last.clone(), vars));
    (-FURTHEST_TURN <= least && least <= greatest && greatest <= FURTHEST_TURN).then_some(())?;
    let ends = [least as i64, greatest as i64];
    let [first, last] = ends.map(Term::Const);
    let (mut own, mut rest) = (vec![Step::Range { var: *var, first, last }], vec![]);
    let mut varying: Vec<Var> = (0..arity).chain(outer.iter().filter_map(Step::bound_variable)).collect();
    let conjuncts = |step: &Step| match step {
        Step::If(filter) => filter.conjuncts().into_iter().cloned().map(Step::If).collect(),
        _ => vec![step.clone()],
    };
    // A filter may move ahead only of steps that cannot fail.
    let mut may_move = true;
    for step in inner.iter().flat_map(conjuncts) {
        let term = step.terms()[0];
        if may_move && !varying.iter().any(|&var| term.reads(var)) {
            rest.extend(step.bound_variable().map(|_| step.clone()));
            own.push(step);
        } else {
            may_move &= !term.can_fail(vars);
            varying.extend(step.bound_variable());
            rest.push(step);
        }
    }
    let has_filter = own.iter().any(|step| matches!(step, Step::If(_)));
    has_filter.then_some((Filtered { steps: own, var: *var, ends }, rest))
}

/// The steps that give the loop's variable the listed values between the ends. `index` is a fresh variable.
/// They fail past the turns that were tested, which leaves such a position to the interpreter.
fn over_list(index: Var, filtered: &Filtered, [first, last]: [&Term; 2], passing: Vec<i64>) -> [Step; 2] {
    let (least, span) = (passing[0], passing[passing.len() - 1] - passing[0] + 1);
    let mut words = vec![0i64; (span >> WORD_BITS) as usize + 1];
    for offset in passing.iter().map(|value| value - least) {
        words[(offset >> WORD_BITS) as usize] |= 1 << (offset % (1 << WORD_BITS));
    }
    let count_before =
        |count: &mut i64, word: &i64| Some(std::mem::replace(count, *count + i64::from(word.count_ones())));
    let (counts, words): (Arc<[i64]>, Arc<[i64]>) = (words.iter().scan(0, count_before).collect(), words.into());
    // How many values are less than the bound.
    let rank = |bound: Term| {
        let offset = bound.plus(-least).apply(Op::Max, Term::Const(0)).apply(Op::Min, Term::Const(span));
        let word = Arc::new(offset.clone().apply(Op::SHIFT_RIGHT, Term::Const(WORD_BITS)));
        let bit = offset.apply(Op::AND, Term::Const((1 << WORD_BITS) - 1));
        let below =
            Term::Item(word.clone(), words.clone()).apply(Op::AND, Term::Const(1).apply(Op::SHIFT_LEFT, bit).plus(-1));
        Term::Item(word, counts.clone()).apply(Op::ADD, Term::Popcount(Arc::new(below)))
    };
    let [least_tested, greatest_tested] = filtered.ends.map(Term::Const);
    let first = least_tested.at_most(first.clone()).choose(rank(first.clone()), Term::Fail);
    let last = last.clone().at_most(greatest_tested).choose(rank(last.clone().plus(1)).plus(-1), Term::Fail);
    [
        Step::Range { var: index, first, last },
        Step::Let(filtered.var, Term::Item(Arc::new(Term::Var(index)), passing.into())),
    ]
}
