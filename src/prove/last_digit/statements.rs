//! What must be shown of a claim and its game, as statements without inner loops.

use super::definitions::{Definition, Definitions};
use super::laws::{Lemma, half};
use super::steps::{Statement, Variable, Way};
use crate::base::{Budget, Result};
use crate::prove::linear::is_contradictory;
use crate::prove::rewrite::{Encoding, Problem, clauses_on, with_clamps_applied};
use crate::shape::{Callee, Claim, Linear, Move, Op, Step, Term, Var, all};
use crate::theory::Outcome;

const ZERO: Term = Term::Const(0);
const MOST_LOOPS: usize = 2;
const LARGEST_TERM: usize = 2000;

fn variables(count: usize) -> Vec<Term> {
    (0..count).map(Term::Var).collect()
}

/// The same term without labels, names and `&`. None if it has a loop, or may fail otherwise than by a divisor.
fn spelled_out(term: &Term) -> Option<Term> {
    fn simpler(term: &Term) -> Term {
        term.mapped(&|part| match part {
            Term::With(scope) => Some(simpler(&scope.0.iter().rfold(simpler(&scope.1), |body, step| match step {
                // A value that is never used must still be looked at.
                Step::Let(var, value) if body.reads(*var) || !value.may_fail() => body.given(&[(*var, value.clone())]),
                _ => Term::Fail,
            }))),
            // The sum is the nim-sum and twice the carries.
            Term::Apply(Op::AND, pair) => {
                let [a, b] = pair.each_ref().map(simpler);
                Some(half(&a.clone().apply(Op::ADD, b.clone()).apply(Op::SUBTRACT, a.apply(Op::XOR, b))))
            }
            _ => None,
        })
    }
    let term = simpler(&term.unlabelled());
    let is_beyond = |part: &Term| match part {
        Term::Const(_) | Term::Var(_) | Term::If(_) | Term::In(..) => false,
        Term::Apply(Op::ADD | Op::SUBTRACT | Op::XOR | Op::Min | Op::Max | Op::Equal | Op::AtMost, _) => false,
        Term::Apply(Op::MULTIPLY, pair) => !pair.iter().any(|side| matches!(side, Term::Const(_))),
        Term::Apply(Op::DIVIDE | Op::REMAINDER, pair) => matches!(pair[1], Term::Const(..=0)),
        _ => true,
    };
    (!term.is_larger_than(LARGEST_TERM) && !term.any(&mut |part| is_beyond(part))).then_some(term)
}

/// The variables of the loops, the condition that they are a turn, and the terms in that turn.
fn in_a_turn(steps: &[Step], terms: &[Term]) -> Option<(Vec<Var>, Term, Vec<Term>)> {
    let (mut lets, mut conditions) = (vec![], vec![]);
    for step in steps {
        match step {
            Step::Let(var, term) => lets.push((*var, spelled_out(&term.given(&lets))?)),
            _ => conditions.push(spelled_out(&step.condition().given(&lets))?),
        }
    }
    let terms = terms.iter().map(|term| spelled_out(&term.given(&lets))).collect::<Option<_>>()?;
    Some((steps.iter().filter_map(Step::loop_variable).collect(), all(conditions), terms))
}

fn divisors<'t>(terms: impl Iterator<Item = &'t Term>) -> Vec<Term> {
    let mut found = vec![];
    for term in terms {
        term.unlabelled().any(&mut |part| {
            if let Term::Apply(Op::DIVIDE | Op::REMAINDER, pair) = part
                && !matches!(pair[1], Term::Const(_))
                && !found.contains(&pair[1])
            {
                found.push(pair[1].clone());
            }
            false
        });
    }
    found
}

/// Each variable with the constant that is added to it before a nim-sum. One in a divisor is a parameter.
fn halved_in(names: &[String], term: &Term, divisors: &[Term]) -> Vec<Variable> {
    let variable = |(var, name): (Var, &String)| {
        let mut shift = 0;
        term.any(&mut |part| {
            let Term::Apply(Op::XOR, pair) = part else { return false };
            let excess = |operand: &Term| Linear::difference(operand, &Term::Var(var))?.as_constant();
            pair.iter().find_map(excess).inspect(|excess| shift = *excess).is_some()
        });
        Variable { name: name.clone(), shift: (!divisors.iter().any(|it| it.reads(var))).then_some(shift) }
    };
    names.iter().enumerate().map(variable).collect()
}

fn simply(title: &str, variables: &[Variable], premise: Term, holds: Term) -> Statement {
    Statement {
        title: title.into(),
        variables: variables.to_vec(),
        premise,
        ways: vec![Way { witnesses: vec![], holds }],
        bounds: vec![],
    }
}

fn are_positive(divisors: &[Term]) -> Term {
    all(divisors.iter().map(|divisor| Term::Const(1).at_most(divisor.clone())))
}

#[derive(Default)]
pub struct Statements {
    /// The claims follow from these.
    pub needed: Vec<Statement>,
    /// These may be false, and are tried only where a step fails without them.
    pub lemmas: Vec<(Statement, Lemma)>,
}

/// None if the claims or their game are not of this kind.
pub fn of(problem: &Problem, definitions: &mut Definitions, budget: &Budget) -> Result<Option<Statements>> {
    let mut statements = Statements::default();
    let game = match &problem.games[..] {
        [] => None,
        [game] if let Some(game) = Game::of(problem, game, definitions, &mut statements) => Some(game),
        _ => return Ok(None),
    };
    let mut has_a_case = false;
    for claim in &problem.claims {
        let Some([positive, own]) = of_claim(claim, game.as_ref()) else { return Ok(None) };
        has_a_case |= !is_contradictory([&own.premise], budget)?;
        statements.needed.splice(0..0, [positive, own]);
    }
    Ok(has_a_case.then_some(statements))
}

/// That its divisors are positive, and that it holds.
fn of_claim(claim: &Claim, game: Option<&Game>) -> Option<[Statement; 2]> {
    let (claim, calls) = (claim.mapped(&Term::unlabelled), claim.mapped(&Term::unlabelled).calls());
    // Each call becomes a variable, and then the candidate at its arguments.
    let (mut terms, call_of) = (vec![], |term: &Term| calls.iter().position(|(_, call)| call == term));
    terms.push(claim.holds.mapped(&|term| call_of(term).map(|place| Term::Var(claim.free + place))));
    terms.extend(calls.iter().flat_map(|(_, call)| call.children()).cloned());
    let (loops, premise, terms) = in_a_turn(&claim.steps, &terms)?;
    let place = |var: Var| loops.iter().position(|&own| own == var).unwrap_or(var + loops.len());
    let terms = Vec::from_iter(terms.iter().map(|term| term.renamed(&place)));
    let (mut values, mut are_positions, mut arguments) = (vec![], vec![], &terms[1..]);
    for (number, (callee, call)) in calls.iter().enumerate() {
        let (game, cell) = (game.filter(|game| game.callee == *callee)?, arguments.split_off(..call.children().len())?);
        let is_lost = |lost: Term| lost.choose(Term::Const(Outcome::P as i64), Term::Const(Outcome::N as i64));
        let value = if game.is_outcome { is_lost(game.candidate.at(cell)) } else { game.candidate.at(cell) };
        values.push((place(claim.free + number), value));
        are_positions.push(game.position.at(cell));
    }
    let (holds, written) = (all(are_positions).and(terms[0].given(&values)), divisors(claim.terms()));
    let parameters = Vec::from_iter(written.iter().flat_map(Term::free_variables));
    let known = spelled_out(&clauses_on(&claim, &parameters)).filter(|it| !it.may_fail())?.renamed(&place);
    let divisors = written.iter().map(|it| Some(spelled_out(it)?.renamed(&place))).collect::<Option<Vec<_>>>()?;
    parameters.iter().all(|var| loops.contains(var)).then_some(())?;
    let name =
        |var: &Var| claim.names.iter().find(|(own, _)| own == var).map_or("n".into(), |(_, name)| name.to_string());
    let names = halved_in(
        &Vec::from_iter(loops.iter().map(name)),
        &holds.unlabelled(),
        &self::divisors([&holds, &premise.renamed(&place)].into_iter()),
    );
    let are_natural = all(variables(loops.len()).into_iter().map(|var| ZERO.at_most(var)));
    Some([
        simply(
            "the clauses keep each divisor of the claim positive",
            &names,
            are_natural.and(known),
            are_positive(&divisors),
        ),
        simply(
            "the claim asks only about positions, and holds of the candidate",
            &names,
            premise.renamed(&place),
            holds,
        ),
    ])
}

struct Game {
    callee: Callee,
    is_outcome: bool,
    position: Definition,
    /// That a cell is a P-position, or else its Grundy value.
    candidate: Definition,
}

/// A move with its loops' variables after the cell. Where it can, each is the new value of an entry.
struct Turn {
    entries: Vec<Option<Var>>,
    is_offered: Term,
    target: Vec<Term>,
}

impl Turn {
    /// `raw` is the move before its clamps were applied.
    fn of(one: &Move, raw: &Move, arity: usize) -> Option<Turn> {
        let (loops, is_offered, target) = in_a_turn(&one.steps, &one.parts[0])?;
        let (_, _, raw) = in_a_turn(&raw.steps, &raw.parts[0]).filter(|_| loops.len() <= MOST_LOOPS)?;
        let (mut entries, mut values) = (vec![], vec![]);
        for (new, &var) in (arity..).zip(&loops) {
            // The entry is ±var + rest, so var = ±(entry − rest), and the turns correspond one to one.
            let solved = |entry: &Term| {
                let linear = Linear::of(entry)?;
                let (sign, rest) = (linear.coefficient(var), linear.replacing(&Term::Var(var), &Linear::default())?);
                (sign.abs() == 1 && loops.iter().all(|&own| !rest.term().reads(own))).then_some(())?;
                Some(Linear::var(new).plus(-1, &rest)?.times(sign)?.term())
            };
            let found = raw.iter().enumerate().find_map(|(axis, entry)| Some((axis, solved(entry)?)));
            entries.push(found.as_ref().map(|(axis, _)| *axis));
            values.push((var, found.map_or(Term::Var(new), |(_, value)| value)));
        }
        Some(Turn {
            entries,
            is_offered: is_offered.given(&values),
            target: target.iter().map(|it| it.given(&values)).collect(),
        })
    }
}

/// What a claim that asks about one cell says of its value, in the entries of that cell.
fn described(claim: &Claim) -> Option<(Callee, Term)> {
    let claim = claim.mapped(&Term::unlabelled);
    let (callee @ Callee::Rewritten { is_outcome, .. }, call) = claim.calls().into_iter().next()? else { return None };
    let part = *claim.conjuncts().iter().rfind(|part| part.any(&mut |term| *term == call))?;
    let with = |outcome: Outcome| part.mapped(&|term| (*term == call).then_some(Term::Const(outcome as i64)));
    let candidate = match part {
        _ if is_outcome => match with(Outcome::N) {
            Term::Apply(Op::Equal, pair)
                if let Some(side) = pair.iter().position(|side| *side == ZERO)
                    && pair[1 - side].is_condition() =>
            {
                pair[1 - side].clone()
            }
            holds_if_won => holds_if_won.not(),
        },
        Term::Apply(Op::Equal, pair) if let Some(side) = pair.iter().position(|side| *side == call) => {
            pair[1 - side].clone()
        }
        _ => return None,
    };
    let (_, _, terms) =
        in_a_turn(&claim.steps, &[vec![candidate], call.children().into_iter().cloned().collect()].concat())?;
    let axis = |var: Var| terms[1..].iter().position(|argument| *argument == Term::Var(var));
    let is_of_the_cell = terms[0].free_variables().into_iter().all(|var| axis(var).is_some());
    is_of_the_cell.then(|| (callee, terms[0].renamed(&|var| axis(var).unwrap_or(var))))
}

impl Game {
    /// Adds the statements by which the candidate is right: play ends, and it meets the recurrence.
    fn of(
        problem: &Problem,
        game: &Encoding,
        definitions: &mut Definitions,
        statements: &mut Statements,
    ) -> Option<Game> {
        (game.mover.is_none() && game.endings.is_empty() && !game.ruleset.is_misere()).then_some(())?;
        let ((callee, candidate), arity) = (problem.claims.iter().find_map(described)?, game.rules.arity);
        let (is_outcome, cell) = (matches!(callee, Callee::Rewritten { is_outcome: true, .. }), variables(arity));
        let raw = game.rules.mapped(&Term::unlabelled);
        let rules = with_clamps_applied(&raw);
        let divisors = divisors(raw.terms().chain([&candidate]));
        let is_of_the_cell = |divisor: &Term| {
            divisor.free_variables().iter().all(|&var| var < arity && game.is_fixed(var))
                && spelled_out(divisor).as_ref() == Some(divisor)
        };
        divisors.iter().all(is_of_the_cell).then_some(())?;
        let names = halved_in(&game.names, &candidate, &divisors);

        let invariant = spelled_out(&game.invariant).filter(|it| !it.may_fail())?;
        let body = all(cell.iter().map(|entry| ZERO.at_most(entry.clone()))).and(invariant);
        let covered = definitions.define(
            "covered",
            &game.names,
            "The numbers are natural, and the parameters meet their clauses.",
            body,
        );
        let constraints = spelled_out(&all(rules.conditions()))?;
        let body = covered.at(&cell).and(constraints.clone());
        let position = definitions.define("position", &game.names, "They also meet the constraints of the game.", body);
        let (name, comment) = if is_outcome {
            ("lost", "The candidate for the P-positions.")
        } else {
            ("value", "The candidate for the Grundy value.")
        };
        let candidate = definitions.define(name, &game.names, comment, candidate);
        let (here, is_position) = (candidate.at(&cell), position.at(&cell));
        statements.needed.push(simply(
            "each divisor of the game is positive",
            &names,
            covered.at(&cell),
            are_positive(&divisors),
        ));
        if !is_outcome {
            statements.needed.push(simply(
                "the candidate is natural",
                &names,
                is_position.clone(),
                ZERO.at_most(here.clone()),
            ));
        }

        let mut ways = vec![];
        for (number, (one, raw)) in (1..).zip(rules.each_move().zip(raw.each_move())) {
            let Turn { entries, is_offered, target } = Turn::of(one, raw, arity)?;
            let witness = |entry: &Option<Var>| match entry.map(|axis| &names[axis]) {
                Some(own) => Variable { name: format!("new_{}", own.name), shift: own.shift },
                None => Variable { name: "turn".into(), shift: Some(0) },
            };
            let own = [names.clone(), entries.iter().map(witness).collect()].concat();
            let (parameters, all) = (Vec::from_iter(own.iter().map(|it| &it.name)), variables(own.len()));
            let comment = format!("The move {number} is offered, and leads to a position once the clamps are applied.");
            let is_move = definitions.define(
                &format!("move{number}"),
                &parameters,
                &comment,
                is_offered.and(position.at(&target)),
            );
            let there = definitions.define(
                &format!("{name}_after{number}"),
                &parameters,
                "The candidate there.",
                candidate.at(&target),
            );
            let sum = |cell: &[Term]| cell.iter().cloned().fold(ZERO, |sum, entry| sum.apply(Op::ADD, entry));
            let premise = is_position.clone().and(is_move.at(&all));
            let title = format!("the move {number} lowers the sum of the numbers, so that play ends");
            statements.needed.push(simply(&title, &own, premise.clone(), sum(&target).plus(1).at_most(sum(&cell))));
            let (title, is_alike) = match is_outcome {
                true => (format!("the move {number} joins no two lost positions"), here.clone().and(there.at(&all))),
                false => (format!("the move {number} changes the value"), here.clone().equals(there.at(&all))),
            };
            statements.needed.push(simply(&title, &own, premise, is_alike.not()));
            // A smaller value comes between the cell and the witnesses.
            let later =
                [cell.clone(), all[arity..].iter().map(|var| var.renumbered(usize::from(!is_outcome))).collect()]
                    .concat();
            let arrives = if is_outcome { there.at(&later) } else { there.at(&later).equals(Term::Var(arity)) };
            ways.push(Way {
                witnesses: own[arity..].iter().cloned().zip(entries).collect(),
                holds: is_move.at(&later).and(arrives),
            });
        }

        let (mut variables, smaller) = (names, Term::Var(arity));
        let (title, needs_a_move) = match is_outcome {
            true => ("that is not lost, a move leads to one that is", here.not()),
            false => {
                variables.push(Variable {
                    name: "smaller".into(),
                    shift: Some(Linear::of(&candidate.body)?.constant.checked_neg()?),
                });
                ("a move leads to each smaller value", ZERO.at_most(smaller.clone()).and(smaller.plus(1).at_most(here)))
            }
        };
        let bound = |condition: &Term| match condition {
            Term::Apply(Op::AtMost, pair) if let Term::Var(axis) = pair[0] => Some((axis, pair[1].clone())),
            _ => None,
        };
        let bounds: Vec<_> = constraints
            .conjuncts()
            .into_iter()
            .filter_map(bound)
            .filter(|it| variables[it.0].shift.is_some())
            .collect();
        for (number, (axis, bound)) in (1..).zip(&bounds).filter(|_| is_outcome) {
            // Halving may turn a bound that is met exactly into one that is broken.
            let Term::Apply(Op::DIVIDE, pair) = bound else { continue };
            let is_exact = cell[*axis]
                .clone()
                .equals(bound.clone())
                .and(pair[0].clone().apply(Op::REMAINDER, pair[1].clone()).equals(ZERO));
            let is_origin =
                all(variables.iter().zip(&cell).filter(|it| it.0.shift.is_some()).map(|it| it.1.clone().equals(ZERO)));
            let (premise, title) = (
                is_position.clone().and(candidate.at(&cell)).and(is_exact),
                format!("only the origin is lost and meets the bound {number} exactly"),
            );
            let statement = definitions.define(
                &format!("lemma{number}"),
                &game.names,
                &format!("This is used only once it is checked that {title}."),
                premise.clone().not().or(is_origin.clone()),
            );
            statements
                .lemmas
                .push((simply(&title, &variables, premise, is_origin), Lemma { about: name.into(), statement }));
        }
        let (title, premise) = (format!("from each position {title}"), is_position.and(needs_a_move));
        statements.needed.push(Statement { title, variables, premise, ways, bounds });
        Some(Game { callee, is_outcome, position, candidate })
    }
}
