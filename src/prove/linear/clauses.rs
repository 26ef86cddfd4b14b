//! Propositional satisfiability, by conflict-driven clause learning.

use std::ops::Not;

use crate::base::{Budget, Result};

/// After each conflict, the earlier ones count so much less.
const DECAY: f64 = 0.95;

/// Twice its variable, and one more if that is negated.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Literal(usize);

impl Literal {
    pub fn variable(self) -> usize {
        self.0 / 2
    }

    pub fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }
}

impl Not for Literal {
    type Output = Literal;

    fn not(self) -> Literal {
        Literal(self.0 ^ 1)
    }
}

#[derive(Clone, Default)]
struct Variable {
    is_assigned: bool,
    /// It is tried first when the variable is next decided.
    truth: bool,
    level: usize,
    /// The clause that forced it, in which it stands first.
    reason: Option<usize>,
    activity: f64,
}

#[derive(Default)]
pub struct Clauses {
    clauses: Vec<Vec<Literal>>,
    /// By literal: the clauses that have it among their first two.
    watchers: Vec<Vec<usize>>,
    variables: Vec<Variable>,
    trail: Vec<Literal>,
    /// The place in the trail of each decision.
    decisions: Vec<usize>,
    propagated: usize,
    bump: f64,
    is_contradictory: bool,
}

impl Clauses {
    pub fn variables(&self) -> usize {
        self.variables.len()
    }

    pub fn fresh(&mut self) -> Literal {
        self.variables.push(Variable::default());
        self.watchers.extend([vec![], vec![]]);
        Literal(2 * self.variables.len() - 2)
    }

    pub fn truth(&self, literal: Literal) -> Option<bool> {
        let variable = &self.variables[literal.variable()];
        variable.is_assigned.then_some(variable.truth != literal.is_negated())
    }

    /// How many decisions its truth came after.
    pub fn level(&self, literal: Literal) -> usize {
        self.variables[literal.variable()].level
    }

    /// One of them must hold. This comes before any search.
    pub fn add(&mut self, mut clause: Vec<Literal>) {
        clause.sort_unstable();
        clause.dedup();
        match clause[..] {
            [] => self.is_contradictory = true,
            [only] if self.truth(only).is_none() => self.assign(only, None),
            [only] => self.is_contradictory |= self.truth(only) == Some(false),
            _ => _ = self.watched(clause),
        }
    }

    /// They all hold now, and must never do so again.
    pub fn forbid(&mut self, literals: impl Iterator<Item = Literal>) {
        self.learn(literals.map(Literal::not).collect());
    }

    /// Gives each variable a truth so that each clause holds, if that can be done.
    pub fn satisfy(&mut self, budget: &Budget) -> Result<bool> {
        let mut order: Vec<usize> = vec![];
        while !self.is_contradictory {
            if let Some(conflict) = self.propagate(budget)? {
                self.learn(self.clauses[conflict].clone());
                order.clear();
                continue;
            }
            if order.is_empty() {
                order.extend((0..self.variables.len()).rev().filter(|&it| !self.variables[it].is_assigned));
                order.sort_by(|&a, &b| self.variables[a].activity.total_cmp(&self.variables[b].activity));
                budget.spend(self.variables.len())?;
            }
            match order.pop() {
                None => return Ok(true),
                Some(next) if self.variables[next].is_assigned => {}
                Some(next) => {
                    self.decisions.push(self.trail.len());
                    self.assign(Literal(2 * next + usize::from(!self.variables[next].truth)), None);
                }
            }
        }
        Ok(false)
    }

    fn watched(&mut self, clause: Vec<Literal>) -> usize {
        clause[..2].iter().for_each(|literal| self.watchers[literal.0].push(self.clauses.len()));
        self.clauses.push(clause);
        self.clauses.len() - 1
    }

    fn assign(&mut self, literal: Literal, reason: Option<usize>) {
        let variable = &mut self.variables[literal.variable()];
        (variable.is_assigned, variable.truth) = (true, !literal.is_negated());
        (variable.level, variable.reason) = (self.decisions.len(), reason);
        self.trail.push(literal);
    }

    /// Makes true each literal that is the last hope of its clause. Gives a clause that has none.
    fn propagate(&mut self, budget: &Budget) -> Result<Option<usize>> {
        while let Some(&literal) = self.trail.get(self.propagated) {
            self.propagated += 1;
            let (fallen, mut conflict) = (!literal, None);
            let mut watchers = std::mem::take(&mut self.watchers[fallen.0]);
            budget.spend(watchers.len())?;
            watchers.retain(|&number| {
                if self.clauses[number][0] == fallen {
                    self.clauses[number].swap(0, 1);
                }
                let clause = &self.clauses[number];
                let first = clause[0];
                if conflict.is_some() || self.truth(first) == Some(true) {
                    return true;
                }
                match (2..clause.len()).find(|&place| self.truth(clause[place]) != Some(false)) {
                    Some(place) => {
                        self.watchers[clause[place].0].push(number);
                        self.clauses[number].swap(1, place);
                        return false;
                    }
                    None if self.truth(first).is_none() => self.assign(first, Some(number)),
                    None => conflict = Some(number),
                }
                true
            });
            self.watchers[fallen.0] = watchers;
            if conflict.is_some() {
                return Ok(conflict);
            }
        }
        Ok(None)
    }

    /// Resolves a false clause until one of its literals is from the latest level, and goes back to where that is forced.
    fn learn(&mut self, conflict: Vec<Literal>) {
        let top = conflict.iter().map(|&literal| self.level(literal)).max().unwrap_or(0);
        if top == 0 {
            self.is_contradictory = true;
            return;
        }
        self.bump = self.bump.max(1.0) / DECAY;
        if self.bump > 1e100 {
            self.variables.iter_mut().for_each(|variable| variable.activity /= 1e100);
            self.bump = 1.0;
        }
        let (mut is_seen, mut learned, mut open) = (vec![false; self.variables.len()], vec![], 0);
        let (mut literals, mut place) = (conflict, self.trail.len());
        let last = loop {
            for literal in literals {
                let variable = &mut self.variables[literal.variable()];
                if variable.level > 0 && !std::mem::replace(&mut is_seen[literal.variable()], true) {
                    variable.activity += self.bump;
                    if variable.level == top { open += 1 } else { learned.push(literal) }
                }
            }
            place = self.trail[..place].iter().rposition(|it| is_seen[it.variable()]).expect("a literal is open");
            open -= 1;
            match self.variables[self.trail[place].variable()].reason {
                Some(reason) if open > 0 => literals = self.clauses[reason][1..].to_vec(),
                _ => break !self.trail[place],
            }
        };
        learned.sort_by_key(|&literal| std::cmp::Reverse(self.level(literal)));
        let level = learned.first().map_or(0, |&literal| self.level(literal));
        self.propagated = self.decisions[level];
        self.decisions.truncate(level);
        self.trail.drain(self.propagated..).for_each(|literal| self.variables[literal.variable()].is_assigned = false);
        learned.insert(0, last);
        let reason = (learned.len() > 1).then(|| self.watched(learned));
        self.assign(last, reason);
    }
}
