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
        let changes =
            |(rises, part): (&Vec<i128>, _)| rises.iter().any(|&rise| rise < 0) || self.cannot_stay(one, part);
        self.never_rises(one) && self.rises(one).iter().zip(one.parts.iter().map(Vec::as_slice)).all(changes)
    }

    /// Whether a guard such as `s + t > 0`, or the bound of a loop, fails wherever the target is the position itself.
    fn cannot_stay(&self, one: &Move, target: &[Term]) -> bool {
        let guards = one.steps.iter().flat_map(|step| match step {
            Step::If(guard) => vec![guard.clone()],
            Step::Range { var, first, last } => {
                vec![first.clone().at_most(Term::Var(*var)), Term::Var(*var).at_most(last.clone())]
            }
            _ => vec![],
        });
        let mut guards: Vec<Term> = guards.filter(|guard| guard.is_integral(&self.vars)).collect();
        // Each coordinate that stays gives an equation, which is solved for one of the loops' variables.
        for (axis, new) in target.iter().enumerate().filter(|(_, new)| new.is_integral(&self.vars)) {
            let solved = Linear::difference(new, &Term::Var(axis)).and_then(|change| {
                let is_free = |(atom, factor): &&(Term, i64)| {
                    matches!(atom, Term::Var(var) if *var >= self.arity) && matches!(factor, 1 | -1)
                };
                let (atom, factor) = change.atoms.iter().find(is_free)?;
                Some((atom.clone(), change.replacing(atom, &Linear::default())?.times(-factor)?.term()))
            });
            if let Some((atom, value)) = solved {
                guards =
                    guards.iter().map(|guard| guard.mapped(&|part| (*part == atom).then(|| value.clone()))).collect();
            }
        }
        guards.iter().any(|guard| guard.mapped(&decided) == false.into())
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

    /// The same, or else one of the move's guards keeps it from being so.
    pub fn is_kept_natural(&self, one: &Move, coordinate: &Term) -> bool {
        let guards = one.steps.iter().filter_map(|step| if let Step::If(guard) = step { Some(guard) } else { None });
        let keeps = |guard: &Term| match guard {
            Term::Apply(Op::AtMost, pair) => {
                let slack = pair[1].clone().apply(Op::SUBTRACT, pair[0].clone());
                self.stays_natural(one, &coordinate.clone().apply(Op::SUBTRACT, slack))
            }
            _ => false,
        };
        self.stays_natural(one, coordinate) || guards.flat_map(Term::conjuncts).any(keeps)
    }

    pub fn never_raises(&self, axis: usize) -> bool {
        self.moves.iter().flatten().flatten().flat_map(|one| self.rises(one)).all(|rises| rises[axis] <= 0)
    }

    pub fn never_rises(&self, one: &Move) -> bool {
        self.rises(one).iter().flatten().all(|&rise| rise <= 0)
    }
}

/// A comparison, a minimum or a maximum whose sides differ by a constant.
fn decided(term: &Term) -> Option<Term> {
    let Term::Apply(op @ (Op::Equal | Op::AtMost | Op::Min | Op::Max), pair) = term else { return None };
    let [a, b] = pair.each_ref().map(|side| side.mapped(&decided));
    Some(match (op, Linear::difference(&a, &b).and_then(|excess| excess.as_constant())) {
        (_, None) => a.apply(*op, b),
        (Op::Equal | Op::AtMost, Some(excess)) => Term::Const(excess).apply(*op, Term::Const(0)),
        (_, Some(excess)) if (excess > 0) == (*op == Op::Max) => a,
        _ => b,
    })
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
    // A move that always falls does so in every order.
    let others = rules.moves.iter().flatten().flatten().filter(|one| !rules.always_falls(one));
    let mut rises: Vec<Vec<i128>> = others.flat_map(|one| rules.rises(one)).collect();
    let (mut order, mut left): (Vec<usize>, Vec<usize>) = (vec![], (0..rules.arity).collect());
    while let Some(place) = left.iter().position(|&axis| rises.iter().all(|rise| rise[axis] <= 0)) {
        let axis = left.remove(place);
        rises.retain(|rise| rise[axis] == 0);
        order.push(axis);
    }
    order.extend(left);
    (order, rises.is_empty() && rules.all_moves().is_ok())
}
