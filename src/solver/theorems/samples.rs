//! The tables from which formulas are guessed and automata are learned.

use std::collections::BTreeMap;

use num_traits::ToPrimitive;

use crate::base::{self, Budget, Error, Flow, Result};
use crate::builtin::Builtin;
use crate::interp::{self, Host};
use crate::prove::{
    Encoding, Game, Measure, Points, Proof, Subject, System, Topic, attempted, either_way, set_of, system_for,
};
use crate::shape::{self, Move, Shape, Step, Term};
use crate::solver::answers::{answer, grundy, listed_p_positions, outcome, prospect, prospects};
use crate::solver::request::{Answer, Want};
use crate::solver::state::Solver;
use crate::theory::{Outcome, Player};
use crate::value::{Ruleset, Value};

/// The binary logarithm of the most cells in a table, by how dear a cell is.
const BITS_BY_RAYS: u32 = 33;
const BITS_BY_TABLE: u32 = 24;
const BITS_BY_ROWS: u32 = 18;
pub const BITS_BY_POSITIONS: u32 = 18;
const STEPS_FOR_A_TABLE: u64 = 1 << 29;
/// By how deeply the loops of the moves are nested.
const LONGEST_SIDES: [i64; 3] = [1 << 18, 1 << 12, 1 << 10];
/// The most cells whose values are taken one by one, whatever `limit:` allows.
const MOST_CELLS: f64 = (1 << 26) as f64;
const MOST_ENCODED_CELLS: usize = 1 << 20;

fn numbered(value: &Value) -> Result<i64> {
    Ok(if let Value::Outcome(outcome) = value { *outcome as i64 } else { value.as_count()? as i64 })
}

/// The Grundy value of one position, or the number of its outcome.
pub fn value_at(solver: &mut Solver, ruleset: &Ruleset, measure: Measure, coords: &[Value]) -> Result<i64> {
    let game = Value::from(ruleset.game_at(coords.iter().cloned())).as_two_player()?;
    match measure {
        Measure::Outcome => Ok(outcome(&game, prospects(solver, &game, None)?)? as i64),
        Measure::Grundy(_) => numbered(&grundy(solver, &Value::from(game).as_unscored()?)?),
    }
}

/// Visits each position of the topic with coordinates up to the bounds, and its value.
pub fn each_value(
    solver: &mut Solver,
    topic: &Topic,
    bounds: &[i64],
    visit: &mut dyn FnMut(&[i64], i64),
) -> Result<()> {
    if let Some(encoding) = &topic.encoding {
        return each_encoded_value(solver, topic, encoding, bounds, visit);
    }
    let (ruleset, mut cell) = (&topic.ruleset, vec![0; bounds.len()]);
    interp::each_position(solver, ruleset, &Vec::from_iter(bounds.iter().copied().map(Some)), &mut |solver, coords| {
        cell.iter_mut().zip(coords).for_each(|(entry, coord)| *entry = coord.small().unwrap_or(0));
        visit(&cell, value_of_cell(solver, ruleset, topic.measure, &cell)?);
        Ok(Flow::Continue)
    })
    .map(drop)
}

fn value_of_cell(solver: &mut Solver, ruleset: &Ruleset, measure: Measure, cell: &[i64]) -> Result<i64> {
    match solver.look_up(if measure == Measure::Outcome { Builtin::Outcome } else { Builtin::Grundy }, ruleset, cell) {
        Some(value) => numbered(&value),
        None => value_at(solver, ruleset, measure, &Vec::from_iter(cell.iter().copied().map(Value::Int))),
    }
}

/// The cells whose entries are below the side, in lexicographic order.
pub fn cube(arity: usize, side: i64) -> impl Iterator<Item = Vec<i64>> {
    (0..side.pow(arity as u32)).map(move |n| (0..arity as u32).rev().map(|place| n / side.pow(place) % side).collect())
}

/// The cells up to the bounds that meet a condition, in lexicographic order.
pub fn cells_where(condition: &Term, bounds: &[i64], budget: &Budget) -> Result<Vec<Vec<i64>>> {
    let in_box = shape::all(bounds.iter().enumerate().map(|(axis, &most)| Term::Var(axis).at_most(Term::Const(most))));
    let cells = either_way(system_for(condition).unwrap_or(System::BINARY), budget, |logic| {
        Ok(set_of(&in_box.clone().and(condition.clone()), bounds.len(), &[], logic)?
            .members(MOST_ENCODED_CELLS, logic)?)
    });
    let cells = attempted(cells)?.flatten().ok_or_else(|| Error::too_large("this table of a family is too large"))?;
    Ok(cells.iter().map(|cell| cell.iter().filter_map(ToPrimitive::to_i64).collect()).collect())
}

/// The coordinates of the position that a cell stands for, and then the numbers that vary in its ruleset.
pub fn written(terms: &[Term], cell: &[i64]) -> Result<Vec<i64>> {
    let cell = Vec::from_iter(cell.iter().copied().map(Term::Const));
    let number = |term: &Term| if let Term::Const(number) = term.at(&cell) { Some(number) } else { None };
    terms.iter().map(number).collect::<Option<_>>().ok_or_else(|| Error::too_large("this family has no table"))
}

fn each_encoded_value(
    solver: &mut Solver,
    topic: &Topic,
    encoding: &Encoding,
    bounds: &[i64],
    visit: &mut dyn FnMut(&[i64], i64),
) -> Result<()> {
    let (arity, mut members) = (encoding.ruleset.arity(), BTreeMap::<_, Vec<_>>::new());
    for cell in cells_where(&topic.in_region().and(encoding.is_position()), bounds, &solver.budget)? {
        let mut coordinates = written(&encoding.written, &cell)?;
        members.entry(coordinates.split_off(arity)).or_default().push((cell, coordinates));
    }
    for (numbers, positions) in members {
        let ruleset = encoding.ruleset.member(&numbers);
        for (cell, coordinates) in positions {
            solver.budget.spend(16)?;
            let value = match encoding.mover.map(|axis| Player::BOTH[cell[axis] as usize]) {
                Some(mover) => {
                    let game = Value::from(ruleset.game_at(coordinates.into_iter().map(Value::Int))).as_two_player()?;
                    outcome(&game, [prospect(solver, &game, mover, None)?; 2])? as i64
                }
                None => value_of_cell(solver, &ruleset, topic.measure, &coordinates)?,
            };
            visit(&cell, value);
        }
    }
    Ok(())
}

pub fn having(solver: &mut Solver, topic: &Topic, outcome: Outcome, bounds: &[i64]) -> Result<Points> {
    let mut points = Points::new(bounds.len());
    if outcome == Outcome::P
        && topic.encoding.is_none()
        && let Some(lost) = listed_p_positions(solver, &topic.ruleset, bounds)?
    {
        solver.budget.reserve::<u32>(lost.len() * bounds.len())?;
        lost.cells().for_each(|cell| points.push(cell));
        return Ok(points);
    }
    each_value(solver, topic, bounds, &mut |cell, value| {
        if value == outcome as i64 {
            points.push(cell.iter().copied());
        }
    })?;
    Ok(points)
}

/// The quickest way to the points of a set.
enum Method {
    /// This coordinate is a Nim heap, which in a P-position is the Grundy value of the rest.
    NimHeap(usize),
    Rows(usize),
    Table,
}

/// Gives a subject's P-positions, or its pairs of a position and a value below the cap, in ever larger boxes.
pub struct Sampler<'a> {
    subject: &'a Subject,
    extents: Vec<Option<i64>>,
    method: Method,
    /// Unless more is asked for.
    most_cells: f64,
    longest_side: i64,
}

impl<'a> Sampler<'a> {
    pub fn new(solver: &mut Solver, subject: &'a Subject) -> Proof<Sampler<'a>> {
        let Topic { ruleset, measure, .. } = &subject.topic;
        let system = subject.system().unwrap_or(System::BINARY);
        let extents = either_way(system, &solver.budget, |logic| Game::new(subject, logic)?.extents())?;
        let shape = if subject.topic.encoding.is_none() { solver.shape(ruleset)? } else { Shape::Other.into() };
        let naturals = if let Shape::Naturals(its) = &*shape { Some(its).filter(|its| its.is_plain) } else { None };
        let (is_outcome, has_only_rays) =
            (*measure == Measure::Outcome, naturals.is_some_and(|its| its.has_only_rays()));
        let is_endless = |axis: &usize| is_outcome && extents[*axis].is_none();
        let heap = subject.rules.nim_heap().filter(|axis| is_endless(axis) && !ruleset.is_misere());
        let rows = naturals.and_then(|its| its.row_axis()).filter(is_endless);
        let (method, bits) = match (heap, rows) {
            (Some(axis), _) if has_only_rays => (Method::NimHeap(axis), BITS_BY_TABLE),
            (_, Some(axis)) if extents.iter().filter(|most| most.is_none()).count() <= 2 => {
                (Method::Rows(axis), BITS_BY_ROWS)
            }
            _ if is_outcome && has_only_rays => (Method::Table, BITS_BY_RAYS),
            _ if naturals.is_some() && (is_outcome || has_only_rays) => (Method::Table, BITS_BY_TABLE),
            _ => (Method::Table, BITS_BY_POSITIONS),
        };
        let loops = |one: &Move| one.steps.iter().filter(|step| matches!(step, Step::Range { .. })).count();
        let depth = subject.rules.each_move().map(loops).max().unwrap_or(0);
        let is_cheap = has_only_rays || matches!(method, Method::Rows(..));
        let longest_side = LONGEST_SIDES[if is_cheap { 0 } else { depth.min(2) }];
        Ok(Sampler { subject, extents, method, most_cells: 2f64.powi(bits as i32), longest_side })
    }

    /// The bounds of a box that holds every position whose coordinates are below the side.
    pub fn bounds(&self, side: i64) -> Vec<i64> {
        let bounds =
            self.extents.iter().map(|most| Some(base::index(most.map_or(side - 1, |most| most.min(side - 1)))));
        self.subject.rules.clamped(&Vec::from_iter(bounds)).into_iter().flatten().map(|most| most as i64).collect()
    }

    fn cells(&self, side: i64) -> f64 {
        let mut bounds = self.bounds(side);
        if let Method::NimHeap(axis) | Method::Rows(axis) = self.method {
            bounds[axis] = 0;
        }
        bounds.iter().map(|&most| most as f64 + 1.0).product()
    }

    /// Whether it is among the last few tables that are reasonable.
    pub fn is_large(&self, side: i64) -> bool {
        self.cells(side) * 64.0 >= self.most_cells
    }

    /// Whether a table that took so many steps is the last. Rays take few for their cells, which bound them.
    pub fn is_too_slow(&self, steps: u64) -> bool {
        steps > STEPS_FOR_A_TABLE && self.most_cells < 2f64.powi(BITS_BY_RAYS as i32)
    }

    /// The sides of the tables to try: they double, up to the limit or as far as is reasonable.
    pub fn sides(&self, limit: Option<usize>) -> Vec<i64> {
        const FIRST: i64 = 8;
        let last = limit.map_or(self.longest_side, |limit| limit.clamp(2, u32::MAX as usize) as i64);
        let most_cells = match self.method {
            _ if limit.is_none() => self.most_cells,
            Method::NimHeap(_) => MOST_CELLS,
            _ => f64::INFINITY,
        };
        let doubled = std::iter::successors(Some(FIRST), |side| Some(2 * side)).take_while(|&side| side < last);
        doubled.chain([last]).take_while(|&side| side <= FIRST || self.cells(side) <= most_cells).collect()
    }

    pub fn points(&self, solver: &mut Solver, side: i64) -> Result<Points> {
        let (topic, mut bounds) = (&self.subject.topic, self.bounds(side));
        match (&self.method, topic.measure) {
            (&Method::Rows(axis), _) => {
                let corner = topic.ruleset.game_at(bounds.into_iter().map(Value::Int));
                let Answer::Points(points) = answer(solver, Want::PPositionsOfRows(axis), &corner, None)? else {
                    unreachable!("it was wanted")
                };
                Ok(*points)
            }
            (&Method::NimHeap(axis), _) => {
                let (rest, mut points) =
                    (Topic { measure: Measure::Grundy(None), ..topic.clone() }, Points::new(bounds.len()));
                bounds[axis] = 0;
                each_value(solver, &rest, &bounds, &mut |cell, value| {
                    points.push((0..cell.len()).map(|other| if other == axis { value } else { cell[other] }));
                })?;
                Ok(points)
            }
            (_, Measure::Outcome) => having(solver, topic, Outcome::P, &bounds),
            (_, Measure::Grundy(cap)) => {
                let mut points = Points::new(bounds.len() + 1);
                each_value(solver, topic, &bounds, &mut |cell, value| {
                    if value < cap.unwrap_or(side) {
                        points.push(cell.iter().copied().chain([value]));
                    }
                })?;
                Ok(points)
            }
        }
    }
}
