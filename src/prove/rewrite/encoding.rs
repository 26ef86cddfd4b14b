//! A game as an impartial one on cells of naturals. The player to move and the parameters are among those.

use super::counts::with_caps;
use crate::base::Span;
use crate::interp::Host;
use crate::ir::{Ending, Player};
use crate::lower::{self, Purpose};
use crate::prove::obstacle::{Obstacle, Proof, out_of_reach};
use crate::shape::{Constraint, Interval, Landing, Move, Rules, Step, Term, Var, all, variables};
use crate::value::Ruleset;

/// How often the clamps are applied in turn, at most, before they must have settled.
pub const MAX_PASSES: usize = 3;

#[derive(Clone)]
pub struct Encoding {
    pub ruleset: Ruleset,
    /// One for each entry of a cell.
    pub names: Vec<String>,
    /// With their labels. All are in reach, and each move leads to one cell.
    pub rules: Rules,
    /// Where each rule that moves is written, unless a rewriting has added it.
    pub places: Vec<Option<Span>>,
    /// What each ending of the rules declares for the player to move.
    pub endings: Vec<Ending>,
    /// A condition on the entries that no move changes. The proof is only about the cells that meet it.
    pub invariant: Term,
    /// The coordinates of the position that a cell stands for, and then the numbers that vary in its ruleset.
    /// It is empty if a cell stands for more than that.
    pub written: Vec<Term>,
    /// In a partizan game, the entry that is 0 when Left is to move and 1 when Right is.
    pub mover: Option<Var>,
    /// Whether some number is written as its quotient and its remainder.
    pub is_split: bool,
}

fn rules_in_reach(host: &mut dyn Host, ruleset: &Ruleset, mover: Player) -> Proof<Rules> {
    if ruleset.rules().has_gains() || ruleset.rules().is_puzzle {
        return out_of_reach("a puzzle, or a game with points or `again`");
    }
    let purpose = if ruleset.free().is_empty() { Purpose::PROOF } else { Purpose::FAMILY };
    let Some(mut rules) = lower::rules_for(host, ruleset, mover, purpose)? else {
        return out_of_reach("a game with a coordinate that is no number");
    };
    let (own, cell) = (rules.arity - ruleset.free_numbers(), variables(rules.arity));
    let keeps_parameters =
        |one: &Move| one.parts[0][own..].iter().map(Term::unlabelled).eq(cell[own..].iter().cloned());
    if let Some(span) = rules.out_of_reach() {
        return Err(Obstacle::OutOfReach("a part of the rules that is not linear arithmetic".into(), Some(span)));
    } else if rules.each_move().any(|one| one.parts.len() != 1) {
        return out_of_reach("a move that splits a position or builds a sum");
    } else if !rules.each_move().all(keeps_parameters) {
        return out_of_reach("a move to another member of a family");
    } else if rules.vars[..rules.arity].iter().any(|var| var.low < 0) {
        return out_of_reach("a game with `int` coordinates");
    } else if rules.each_move().any(|one| one.steps.iter().any(Step::is_endless)) {
        return out_of_reach("a position with infinitely many moves");
    }
    // A target that is written as a position, as in `self(n - 1)`, is an error unless it exists. Then no clamp changes it.
    let exists = all(cell.iter().map(|entry| Term::Const(0).at_most(entry.clone())).chain(rules.conditions()));
    for one in rules.moves.iter_mut().flatten().flatten().filter(|one| one.is_built) {
        one.steps.push(Step::demanding(exists.at(&one.parts[0])));
        one.is_built = false;
    }
    Ok(rules.mapped(&|term| with_caps(term, &rules.vars)))
}

/// The same rules without clamps: each move applies them itself, and they are requirements.
pub fn with_clamps_applied(rules: &Rules) -> Rules {
    let mut applied = rules.clone();
    if rules.clamps().next().is_none() {
        return applied;
    }
    let plain = rules.mapped(&Term::unlabelled);
    let (mut free, passes) = (rules.vars.len(), if plain.clamps_at_once() { 1 } else { MAX_PASSES });
    for one in applied.moves.iter_mut().flatten().flatten() {
        let mut landing = Landing { steps: one.steps.clone(), free, passes };
        one.parts = rules.land(one, false, &mut landing);
        (one.steps, free) = (landing.steps, landing.free);
    }
    applied.vars.resize(free, Interval::ALL);
    applied.constraints =
        rules.constraints.iter().map(|its| Constraint { clamps: None, term: its.condition() }).collect();
    applied
}

/// The rules with these terms for the entries of their cell. They follow so many other variables, with these intervals.
fn over(rules: &Rules, cell: &[Term], before: &[Interval]) -> Rules {
    let (shift, new) = (before.len(), |var: Var| var + before.len());
    let values = Vec::from_iter((shift..).zip(cell.iter().cloned()));
    let moved = rules.changed(&|one| one.renamed(&new), &|term| term.renamed(&new)).mapped(&|term| term.given(&values));
    Rules { vars: [before, &rules.vars].concat(), ..moved }
}

impl Encoding {
    /// Its cell has the coordinates, the mover if the game is partizan, and the numbers that vary in the ruleset.
    pub fn of(host: &mut dyn Host, ruleset: &Ruleset) -> Proof<Encoding> {
        let (game, rules) = (ruleset.rules(), rules_in_reach(host, ruleset, Player::Left)?);
        let mut names = Vec::from_iter(ruleset.coordinate_names().iter().map(|name| name.to_string()));
        names.resize(rules.arity, "p".into());
        let own = Encoding {
            ruleset: ruleset.clone(),
            places: game.moves.iter().filter(|rule| rule.is_for(Player::Left)).map(|rule| Some(rule.span)).collect(),
            endings: game.endings.iter().map(|(ending, _)| *ending).collect(),
            invariant: true.into(),
            written: variables(rules.arity),
            mover: None,
            is_split: false,
            names,
            rules,
        };
        Ok(if game.is_partizan { own.in_turns(&rules_in_reach(host, ruleset, Player::Right)?) } else { own })
    }

    /// Adds Right's rules to Left's. Each player's moves need its turn, and give the turn to the other.
    fn in_turns(mut self, right: &Rules) -> Encoding {
        let (mover, arity) = (self.ruleset.arity(), self.rules.arity + 1);
        let is_turn_of = |player: Player| Term::Var(mover).equals(Term::Const(player as i64));
        let are_endings_alike = Vec::from_iter(self.rules.endings.iter().zip(&right.endings).map(|(a, b)| a == b));
        self.written = variables(arity).into_iter().filter(|entry| *entry != Term::Var(mover)).collect();
        let mut left = over(&with_clamps_applied(&self.rules), &self.written, &vec![Interval::NATURAL; arity]);
        let mut right = over(&with_clamps_applied(right), &self.written, &left.vars);
        for (rules, player) in [&mut left, &mut right].into_iter().zip(Player::BOTH) {
            for one in rules.moves.iter_mut().flatten().flatten() {
                one.steps.insert(0, Step::If(is_turn_of(player)));
                one.parts[0].insert(mover, Term::Const(player.other() as i64));
            }
        }
        let mut endings = vec![];
        let conditions = left.endings.iter().flatten().zip(right.endings.iter().flatten()).zip(are_endings_alike);
        for (ending, ((left, right), are_alike)) in self.endings.iter().zip(conditions) {
            let holds =
                if are_alike { left.clone() } else { is_turn_of(Player::Left).choose(left.clone(), right.clone()) };
            match *ending {
                Ending::Winner(winner) => {
                    endings.extend([(Ending::Win, is_turn_of(winner).and(holds.clone())), (Ending::Lose, holds)]);
                }
                ending => endings.push((ending, holds)),
            }
        }
        left.constraints.insert(0, Constraint { clamps: None, term: Ok(Term::Var(mover).at_most(Term::Const(1))) });
        (self.endings, left.endings) = endings.into_iter().map(|(ending, holds)| (ending, Ok(holds))).unzip();
        left.moves.extend(right.moves);
        self.places.extend(
            self.ruleset.rules().moves.iter().filter(|rule| rule.is_for(Player::Right)).map(|it| Some(it.span)),
        );
        self.names.insert(mover, "mover".into());
        Encoding { rules: Rules { arity, vars: right.vars, ..left }, mover: Some(mover), ..self }
    }

    /// The entries before the numbers that vary in the ruleset.
    pub fn own_entries(&self) -> usize {
        self.ruleset.arity() + usize::from(self.mover.is_some())
    }

    /// With these terms for the numbers that vary. Their variables, which are named, take the places of those in the cell.
    pub(super) fn with_parameters(mut self, numbers: &[Term], parameters: &[(Var, String)]) -> Encoding {
        let own = self.own_entries();
        let arity = own + parameters.len();
        let place = |var: Var| parameters.iter().position(|(its, _)| *its == var).map(|place| own + place);
        // The variables that the numbers bind come between the cell and those of the rules.
        let bound = numbers.iter().map(Term::unused_variable).max().unwrap_or(0);
        let numbers =
            Vec::from_iter(numbers.iter().map(|number| number.renamed(&|var| place(var).unwrap_or(arity + var))));
        let before = [vec![Interval::NATURAL; arity], vec![Interval::ALL; bound]].concat();
        // The rules were read for natural numbers.
        let may_be_negative = |number: &&Term| number.may_fail() || number.interval(&before).low < 0;
        self.invariant =
            all(numbers.iter().filter(may_be_negative).map(|number| Term::Const(0).at_most(number.clone())));
        let cell = [variables(own), numbers].concat();
        let rules = over(&self.rules, &cell, &before);
        let keeping =
            |one: &Move| Move { parts: vec![[&one.parts[0][..own], &variables(arity)[own..]].concat()], ..one.clone() };
        self.rules = Rules { arity, ..rules.changed(&keeping, &Term::clone) };
        self.written = self.written.iter().map(|entry| entry.at(&cell)).collect();
        self.names.splice(own.., parameters.iter().map(|(_, name)| name.clone()));
        self
    }

    /// Whether it is impartial, and the player without a move loses.
    pub fn is_plain(&self) -> bool {
        self.mover.is_none() && self.endings.is_empty() && !self.ruleset.is_misere()
    }

    /// Whether no move changes this entry.
    pub fn is_fixed(&self, axis: Var) -> bool {
        self.rules.clamps().all(|(own, _)| own != axis)
            && self.rules.each_move().all(|one| one.parts[0][axis] == Term::Var(axis))
    }

    /// The condition that a cell is a position, and one that the proof is about.
    pub fn is_position(&self) -> Term {
        self.invariant.clone().and(all(self.rules.conditions())).unlabelled()
    }
}
