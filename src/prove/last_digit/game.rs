//! The statements by which a candidate has a game's values: play ends, and the candidate meets the recurrence.

use super::definitions::{Definition, Definitions};
use super::laws::Lemma;
use super::steps::{Statement, Variable, Way};
use super::terms::{are_at_least, divisors, halved_in, in_a_turn, spelled_out};
use crate::prove::rewrite::{Encoding, with_clamps_applied};
use crate::shape::{Linear, Move, Op, Rules, Step, Term, Var, all, variables};

const ZERO: Term = Term::Const(0);
const MOST_LOOPS: usize = 2;

pub struct Game {
    pub is_outcome: bool,
    pub position: Definition,
    /// That a cell is a P-position, or else its Grundy value.
    pub candidate: Definition,
    pub needed: Vec<Statement>,
    /// These may be false, and are tried only where a step fails without them.
    pub lemmas: Vec<(Statement, Lemma)>,
    entries: Vec<Variable>,
}

/// The same move, in which each loop runs over the new value of an entry where it can; and the places of those entries.
fn over_new_values(one: &Move) -> (Move, Vec<Option<Var>>) {
    let (mut one, mut entries) = (one.clone(), vec![]);
    for var in Vec::from_iter(one.steps.iter().filter_map(Step::loop_variable)) {
        entries.push(one.over_new_value(var).map(|(axis, other)| {
            one = other;
            axis
        }));
    }
    (one, entries)
}

impl Game {
    /// None unless it is impartial, is under normal play, and divides only by its parameters.
    pub fn of(game: &Encoding, candidate: Term, is_outcome: bool, definitions: &mut Definitions) -> Option<Game> {
        let (written, cell) = (game.rules.mapped(&Term::unlabelled), variables(game.rules.arity));
        let divisors = divisors(written.terms().chain([&candidate]));
        let is_parameter = |divisor: &Term| {
            divisor.free_variables().iter().all(|&var| var < cell.len() && game.is_fixed(var))
                && spelled_out(divisor).as_ref() == Some(divisor)
        };
        (game.is_plain() && divisors.iter().all(is_parameter)).then_some(())?;
        let (invariant, constraints) =
            (spelled_out(&game.invariant).filter(|it| !it.may_fail())?, spelled_out(&all(written.conditions()))?);
        let entries = halved_in(&game.names, &candidate, &divisors);
        let mut define = |name: &str, comment: &str, body| definitions.define(name, &game.names, comment, body);
        let comment = "The numbers are natural, and the parameters meet their clauses.";
        let covered = define("covered", comment, are_at_least(0, &cell).and(invariant)).at(&cell);
        let position =
            define("position", "They also meet the constraints of the game.", covered.clone().and(constraints.clone()));
        let candidate = match is_outcome {
            true => define("lost", "The candidate for the P-positions.", candidate),
            false => define("value", "The candidate for the Grundy value.", candidate),
        };
        let needed =
            vec![Statement::new("each divisor of the game is positive", &entries, covered, are_at_least(1, &divisors))];
        let mut own = Game { is_outcome, position, candidate, needed, lemmas: vec![], entries };
        let (moves, places): (Vec<_>, Vec<_>) = written.each_move().map(over_new_values).unzip();
        let rules = with_clamps_applied(&Rules { moves: vec![Ok(moves)], ..written });
        let ways = (1..)
            .zip(rules.each_move().zip(places))
            .map(|(number, (one, places))| own.add_move(number, one, places, definitions));
        let ways = ways.collect::<Option<_>>()?;
        let bound = |condition: &Term| match condition {
            Term::Apply(Op::AtMost, pair) if let Term::Var(axis) = pair[0] => {
                own.entries[axis].shift.map(|_| (axis, pair[1].clone()))
            }
            _ => None,
        };
        let bounds = Vec::from_iter(constraints.conjuncts().into_iter().filter_map(bound));
        (1..).zip(&bounds).for_each(|(number, bound)| own.add_lemma(number, bound, definitions));
        own.add_ways(ways, bounds)?;
        Some(own)
    }

    fn cell(&self) -> Vec<Term> {
        variables(self.entries.len())
    }

    /// Adds that the move lowers the rank and changes the value. Gives that it reaches a lost position, or a given value.
    fn add_move(
        &mut self,
        number: usize,
        one: &Move,
        places: Vec<Option<Var>>,
        definitions: &mut Definitions,
    ) -> Option<Way> {
        let (cell, arity) = (self.cell(), self.entries.len());
        let (loops, is_offered, target) = in_a_turn(&one.steps, &one.parts[0]).filter(|it| it.0.len() <= MOST_LOOPS)?;
        // The variables of the loops come after the cell.
        let place = |var: Var| loops.iter().position(|&own| own == var).map_or(var, |place| arity + place);
        let target = Vec::from_iter(target.iter().map(|entry| entry.renamed(&place)));
        let witness = |place: &Option<Var>| match place.map(|axis| &self.entries[axis]) {
            Some(entry) => Variable { name: format!("{}New", entry.name), shift: entry.shift },
            None => Variable { name: "turn".into(), shift: Some(0) },
        };
        let own = [self.entries.clone(), places.iter().map(witness).collect()].concat();
        let (names, turn) = (Vec::from_iter(own.iter().map(|it| &it.name)), variables(own.len()));
        let comment = format!("The move {number} is offered, and leads to a position once the clamps are applied.");
        let is_move = definitions.define(
            &format!("move{number}"),
            &names,
            &comment,
            is_offered.renamed(&place).and(self.position.at(&target)),
        );
        let name = format!("{}_after{number}", self.candidate.label.name);
        let there = definitions.define(&name, &names, "The candidate there.", self.candidate.at(&target));

        let sum = |cell: &[Term]| cell.iter().cloned().fold(ZERO, |sum, entry| sum.apply(Op::ADD, entry));
        let (premise, here) = (self.position.at(&cell).and(is_move.at(&turn)), self.candidate.at(&cell));
        let differs = match self.is_outcome {
            true => ("joins no two lost positions", here.and(there.at(&turn)).not()),
            false => ("changes the value", here.equals(there.at(&turn)).not()),
        };
        for (title, holds) in
            [("lowers the sum of the numbers, so that play ends", sum(&target).plus(1).at_most(sum(&cell))), differs]
        {
            self.needed.push(Statement::new(&format!("the move {number} {title}"), &own, premise.clone(), holds));
        }
        // The given value comes between the cell and the witnesses.
        let turn =
            [cell, turn[arity..].iter().map(|var| var.renumbered(usize::from(!self.is_outcome))).collect()].concat();
        let arrives = if self.is_outcome { there.at(&turn) } else { there.at(&turn).equals(Term::Var(arity)) };
        Some(Way {
            witnesses: own[arity..].iter().cloned().zip(places).collect(),
            holds: is_move.at(&turn).and(arrives),
        })
    }

    /// Adds that the moves reach all that the recurrence needs.
    fn add_ways(&mut self, ways: Vec<Way>, bounds: Vec<(Var, Term)>) -> Option<()> {
        let (is_position, here) = (self.position.at(&self.cell()), self.candidate.at(&self.cell()));
        let (mut variables, smaller) = (self.entries.clone(), Term::Var(self.entries.len()));
        let (title, needs_a_move) = if self.is_outcome {
            ("from each position that is not lost, a move leads to one that is", here.not())
        } else {
            self.needed.push(Statement::new(
                "the candidate is natural",
                &variables,
                is_position.clone(),
                ZERO.at_most(here.clone()),
            ));
            variables.push(Variable {
                name: "smaller".into(),
                shift: Some(Linear::of(&self.candidate.body)?.constant.checked_neg()?),
            });
            (
                "from each position a move leads to each smaller value",
                ZERO.at_most(smaller.clone()).and(smaller.plus(1).at_most(here)),
            )
        };
        self.needed.push(Statement {
            title: title.into(),
            variables,
            premise: is_position.and(needs_a_move),
            ways,
            bounds,
        });
        Some(())
    }

    /// Doubling may break a bound that is met exactly, so it helps to know that no lost position meets it so.
    fn add_lemma(&mut self, number: usize, (axis, bound): &(Var, Term), definitions: &mut Definitions) {
        let (Term::Apply(Op::DIVIDE, pair), true, cell) = (bound, self.is_outcome, self.cell()) else { return };
        let is_exact = Term::Var(*axis)
            .equals(bound.clone())
            .and(pair[0].clone().apply(Op::REMAINDER, pair[1].clone()).equals(ZERO));
        let premise = self.position.at(&cell).and(self.candidate.at(&cell)).and(is_exact);
        let is_origin =
            all(self.entries.iter().zip(cell).filter(|it| it.0.shift.is_some()).map(|it| it.1.equals(ZERO)));
        let title = format!("only the origin is lost and meets the bound {number} exactly");
        let statement = definitions.define(
            &format!("lemma{number}"),
            &Vec::from_iter(self.entries.iter().map(|entry| &entry.name)),
            &format!("This is used only once it is checked that {title}."),
            premise.clone().not().or(is_origin.clone()),
        );
        let lemma = Lemma { about: self.candidate.label.name.clone(), statement };
        self.lemmas.push((Statement::new(&title, &self.entries, premise, is_origin), lemma));
    }
}
