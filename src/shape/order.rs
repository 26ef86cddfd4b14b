//! How far moves can raise each coordinate, and an order of the coordinates in which they fall.

use super::interval::Interval;
use super::linear::Linear;
use super::rules::{Move, Rules};
use super::term::{Op, Step, Term};

impl Rules {
    /// For each position that a move reaches: the most by which each coordinate can rise.
    fn rises(&self, one: &Move) -> Vec<Vec<i128>> {
        let mut vars = self.vars.clone();
        one.steps.iter().for_each(|step| narrow_by(step, &mut vars));
        let rise = |(axis, new): (usize, &Term)| {
            let rise = Linear::difference(new, &Term::Var(axis)).filter(|_| new.is_integral(&vars));
            rise.map_or(1, |rise| rise.upper_bound(&one.steps, &vars))
        };
        one.parts.iter().map(|part| part.iter().enumerate().map(rise).collect()).collect()
    }

    /// Whether the move lowers some coordinate and raises none.
    pub fn always_falls(&self, one: &Move) -> bool {
        self.never_rises(one) && self.rises(one).iter().all(|rises| rises.iter().any(|&rise| rise < 0))
    }

    /// Like [`Rules::can_fail`], but it takes in what each guard says of the steps after it.
    pub fn can_fail_in_play(&self, one: &Move) -> bool {
        let mut vars = self.vars.clone();
        let step_fails = one.steps.iter().any(|step| {
            let fails = step.terms().iter().any(|term| term.can_fail(&vars));
            narrow_by(step, &mut vars);
            fails
        });
        step_fails || one.parts.iter().flatten().any(|term| term.can_fail(&vars))
    }

    /// Whether a coordinate of the move's target cannot be negative.
    pub fn stays_natural(&self, one: &Move, coordinate: &Term) -> bool {
        Linear::difference(&Term::Const(0), coordinate)
            .filter(|_| coordinate.is_integral(&self.vars))
            .is_some_and(|below| below.upper_bound(&one.steps, &self.vars) <= 0)
    }

    pub fn never_raises(&self, axis: usize) -> bool {
        self.moves.iter().flatten().flatten().flat_map(|one| self.rises(one)).all(|rises| rises[axis] <= 0)
    }

    pub fn never_rises(&self, one: &Move) -> bool {
        self.rises(one).iter().flatten().all(|&rise| rise <= 0)
    }
}

fn narrow_by(step: &Step, vars: &mut [Interval]) {
    if let Step::If(guard) = step {
        guard.conjuncts().into_iter().for_each(|part| narrow(part, vars));
    }
}

/// Raises the lower bounds that a guard such as `x > 0` or `x == 1` gives.
fn narrow(guard: &Term, vars: &mut [Interval]) {
    match guard {
        Term::Apply(Op::Equal, pair) if let [var @ Term::Var(_), least @ Term::Const(_)] = &**pair => {
            narrow(&least.clone().at_most(var.clone()), vars)
        }
        Term::Apply(Op::AtMost, pair)
            if let Term::Var(var) = pair[1]
                && vars[var].is_integral =>
        {
            let low = pair[0].proved_interval(vars).low.max(vars[var].low);
            vars[var] = Interval::new(low, vars[var].high.max(low));
        }
        _ => {}
    }
}

/// The coordinates, most significant first. Moves that can be seen to fall in some order fall in this one.
/// The flag tells whether every move does, so that play ends if the coordinates are natural.
pub fn fill_order(rules: &Rules) -> (Vec<usize>, bool) {
    let mut rises: Vec<Vec<i128>> = rules.moves.iter().flatten().flatten().flat_map(|one| rules.rises(one)).collect();
    let (mut order, mut left): (Vec<usize>, Vec<usize>) = (vec![], (0..rules.arity).collect());
    while let Some(place) = left.iter().position(|&axis| rises.iter().all(|rise| rise[axis] <= 0)) {
        let axis = left.remove(place);
        rises.retain(|rise| rise[axis] == 0);
        order.push(axis);
    }
    order.extend(left);
    (order, rises.is_empty() && rules.all_moves().is_ok())
}
