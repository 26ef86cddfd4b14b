//! A dense table of outcomes, of remoteness, or of small Grundy values.
//!
//! One compiled loop fills it in the order of the keys. A cell that fails stays without an answer. Where a cell may need
//! a later one, the loop descends to that first, and the table grows to hold it.

use std::ops::Range;

use super::growth::{Growth, LEAVES, growth};
use super::sizing::{Extent, Job, KEY_BITS, bounds_for, has_endless_side, laid_out};
use super::waiting::Questions;
use crate::algorithms::search::{Attempt, Halt, Verdict};
use crate::algorithms::table::{Answers, PPositions, Quantity};
use crate::base::{self, Flow};
use crate::ir::Kind;
use crate::jit::{Pending, Ran, Room, Scanned, Sweep, View};
use crate::lower::PackedScan;
use crate::shape::packing::Packing;
use crate::shape::{self, Shape};
use crate::solver::engines::turns::{Patience, take_turns};
use crate::solver::native::Server;
use crate::solver::request::{Answer, Request, Want};
use crate::solver::rulesets::Results;
use crate::solver::shapes::has_few_signed_moves;
use crate::solver::state::{Engine, Solver};
use crate::theory::Outcome;

/// A search may need few of the cells, so it gets one step for so many.
const SHARE: u64 = 32;
/// The P-positions of a smaller box are found sooner without the compiler.
const CELLS_FOR_COMPILING: u64 = 20_000;
/// This fraction more is filled, for the next cases of a loop.
const AHEAD: usize = 32;
/// A run of the code that outlasts its turn is lost, so it is kept to about so many steps.
const STEPS_A_RUN: u64 = 200_000;
/// A cell this near to the filled ones is taken for the next case of a loop.
const NEAR: usize = 1 << 10;
const NO_ANSWER: &str = "as play meets a cycle, a draw, an error or a value over 61";
const TOO_LARGE: Halt = Halt::Declined("as it would be too large");

#[derive(Default)]
pub struct Scan {
    answers: Option<Answers>,
    packing: Packing,
    code: Option<PackedScan>,
    room: Room,
    /// The cells outside these are passed over, as the running loop stops short of them.
    bounds: Vec<Extent>,
    /// For a game with an `int` coordinate: the questions before it had a table, and then whether its moves are few.
    questions: Questions,
    has_few_signed_moves: Option<bool>,
    /// None unless it descends.
    pending: Option<Pending>,
    /// The cells before this one are done.
    done: usize,
    cells_a_run: usize,
    patience: Patience,
    /// Why it has declined for good.
    refusal: Option<&'static str>,
}

impl Results for Scan {
    fn known(&self, want: Want, cell: &[i64]) -> Option<u64> {
        let answers = want.among(&self.answers)?;
        let answer = answers.get(cell)?.into();
        Some(if answers.quantity == Quantity::Grundy { want.known_from(answer) } else { answer })
    }

    fn view(&self, want: Want) -> Option<View<'_>> {
        // A loop reads one table, and that of a later engine has the answers that this one lacks.
        want.among(&self.answers).filter(|_| self.refusal != Some(NO_ANSWER)).map(Answers::view)
    }

    fn bytes(&self) -> usize {
        self.answers.as_ref().map_or(0, |answers| answers.cells.bytes())
    }

    fn work(&self) -> Option<(String, usize)> {
        let kind = match self.answers.as_ref()?.quantity {
            Quantity::Outcome => "outcomes",
            Quantity::Remoteness => "remoteness",
            Quantity::Grundy => "Grundy values",
        };
        let filters = if self.code.as_ref().is_some_and(PackedScan::lists_turns) { ", filtered once" } else { "" };
        let order = if self.pending.is_some() { ", depth first" } else { "" };
        (self.done > 0).then(|| (format!("scan of {kind} (native moves{filters}){order}"), self.done))
    }
}

impl Engine for Scan {
    fn solve(&mut self, solver: &mut Solver, request: &Request, shape: &Shape) -> Attempt<Answer> {
        let cell = shape::entries(&request.position().coords).ok_or(TOO_LARGE)?;
        let written = request.position().ruleset.under(request.game.convention());
        let naturals = if let Shape::Naturals(naturals) = shape { Some(naturals) } else { None };
        if written.rules().is_signed() && self.answers.is_none() && self.refusal.is_none() {
            self.bounds = self.questions.box_once_due(&cell, &solver.budget).ok_or(Halt::Declined(""))?;
            if self.has_few_signed_moves.is_none() {
                self.has_few_signed_moves = Some(has_few_signed_moves(solver, &written)?);
            }
        }
        let has_few_moves = naturals.map(|its| its.has_few_moves).or(self.has_few_signed_moves).unwrap_or(false);
        let job = Job { request, ruleset: naturals.map_or(&written, |its| &its.ruleset), cell: &cell, has_few_moves };
        if let Some(answer) = self.answer(&cell).filter(|_| request.want != Want::PPositions) {
            return Ok(answer);
        } else if let Some(reason) = self.refusal {
            return Err(Halt::Declined(reason));
        } else if request.want == Want::PPositions {
            let cells = cell.iter().fold(1u64, |cells, &most| cells.saturating_mul(base::index(most) as u64 + 1));
            (cells >= solver.budget.threshold(CELLS_FOR_COMPILING)).then_some(()).ok_or(Halt::Declined(""))?;
        } else if let Some(reply) = self.patience.wait(solver, request) {
            return reply;
        }
        // A descent takes the first entry for the most significant, which that of a list is not.
        let has_list = written.rules().coordinates.iter().any(|coordinate| coordinate.kind == Kind::List);
        let may_descend = self.pending.is_none() && !has_list;
        let rises = || naturals.is_some_and(|its| !(0..cell.len()).all(|axis| its.rules.never_raises(axis)));
        if !(may_descend && self.answers.is_none() && rises()) {
            let reply = self.reach(solver, &job);
            if !may_descend || self.refusal != Some(NO_ANSWER) {
                return reply;
            }
        }
        (self.answers, self.pending, self.refusal) = (None, Some(Pending::default()), None);
        self.reach(solver, &job)
    }
}

impl Scan {
    /// Fills the table as far as the cell.
    fn reach(&mut self, solver: &mut Solver, job: &Job) -> Attempt<Answer> {
        let is_near = self.make_room(solver, job).ok_or(TOO_LARGE)? < self.next_end();
        // A descent may go far from a near cell.
        let is_near = is_near && self.pending.is_none();
        let wants_box = job.request.want == Want::PPositions;
        let mut work = |solver: &mut Solver, _| {
            while let Some(index) = self.answers.as_ref().and_then(|answers| answers.index(job.cell))
                && index >= self.done
                && let Some(extents) = self.fill(solver, job, (index + 1).max(self.next_end()))?
            {
                self.start(job, &extents).ok_or(TOO_LARGE)?;
            }
            let answer = match self.answers.as_ref().filter(|_| wants_box) {
                Some(answers) => {
                    PPositions::among(answers, job.cell, &solver.budget)?.map(Box::new).map(Answer::PPositions)
                }
                None => self.answer(job.cell),
            };
            answer.ok_or(Halt::Declined(NO_ANSWER))
        };
        let reply = if is_near || wants_box { work(solver, 0) } else { take_turns(solver, job.request, SHARE, work) };
        if let Err(Halt::Declined(reason)) = reply {
            self.refusal = Some(reason);
            self.answers.take_if(|_| reason == LEAVES);
        }
        reply
    }

    /// How far it fills for the next case of a loop.
    fn next_end(&self) -> usize {
        self.done + self.done / AHEAD + NEAR
    }

    fn answer(&self, cell: &[i64]) -> Option<Answer> {
        let answers = self.answers.as_ref()?;
        let answer = answers.get(cell)?;
        let verdict = |own: Outcome| {
            if [Outcome::N, own].contains(&Outcome::ALL[answer as usize]) { Verdict::Win } else { Verdict::Loss }
        };
        Some(match answers.quantity {
            Quantity::Outcome => Answer::Verdicts([Outcome::L, Outcome::R].map(verdict)),
            Quantity::Remoteness => Answer::Remoteness(Some(answer)),
            Quantity::Grundy => Answer::Grundy(u64::from(answer).into()),
        })
    }

    /// Gives the index of the cell.
    fn make_room(&mut self, solver: &mut Solver, job: &Job) -> Option<usize> {
        let is_outside = |(axis, (&coord, bound)): (usize, (&i64, &Extent))| {
            coord < bound.start || (coord >= bound.end && (axis > 0 || !has_endless_side(job.ruleset)))
        };
        if self.answers.is_none() || job.cell.iter().zip(&self.bounds).enumerate().any(is_outside) {
            let bounds = bounds_for(&self.bounds, job, &solver.entry(job.ruleset).hints)?;
            let index = laid_out(job, &bounds)?.0.index(job.cell)?;
            solver.budget.has_room(index.saturating_mul(4)).then_some(())?;
            self.start(job, &bounds)?;
            self.bounds = bounds;
        }
        let index = self.answers.as_ref()?.index(job.cell).filter(|&index| (index as u64) < 1 << (KEY_BITS - 2))?;
        let bytes =
            index.saturating_sub(self.done).saturating_mul(if job.request.want == Want::Remoteness { 4 } else { 1 });
        solver.budget.has_room(bytes).then_some(index)
    }

    fn start(&mut self, job: &Job, extents: &[Extent]) -> Option<()> {
        let (answers, packing) = laid_out(job, extents)?;
        (self.answers, self.packing, self.code, self.done) = (Some(answers), packing, None, 0);
        self.pending.iter_mut().for_each(Pending::clear);
        Some(())
    }

    /// Fills so many cells, unless it gives the wider box that play needs.
    fn fill(&mut self, solver: &mut Solver, job: &Job, count: usize) -> Attempt<Option<Vec<Extent>>> {
        let count = (count as u64).min(1 << self.packing.bits) as usize;
        while self.done < count {
            let keys = self.done..count.min(self.done + 1 + self.cells_a_run);
            let before = solver.budget.steps();
            if let Some(extents) = self.run(solver, job, keys.clone())? {
                return Ok(Some(extents));
            }
            solver.budget.count(self.done - keys.start);
            solver.budget.spend(16 + 4 * (self.done - keys.start))?;
            let fitting = keys.len() as u64 * STEPS_A_RUN / (solver.budget.steps() - before);
            self.cells_a_run = fitting.min(2 * self.cells_a_run as u64 + 1) as usize;
        }
        Ok(None)
    }

    /// One run of the code, which may end before the last key.
    fn run(&mut self, solver: &mut Solver, job: &Job, keys: Range<usize>) -> Attempt<Option<Vec<Extent>>> {
        let Some(answers) = &mut self.answers else { return Err(TOO_LARGE) };
        let scanned = match answers.quantity {
            Quantity::Outcome => Scanned::Outcomes(job.request.game.convention()),
            Quantity::Remoteness => Scanned::Remoteness,
            Quantity::Grundy => Scanned::Grundy,
        };
        let sweep =
            Sweep { scanned, bounds: &self.bounds, descends: self.pending.is_some(), has_few_moves: job.has_few_moves };
        let code = match &mut self.code {
            Some(code) => code,
            None => self.code.insert(
                PackedScan::compile(
                    &solver.jit.clone(),
                    solver,
                    &job.request.position().ruleset,
                    sweep,
                    (&self.packing, self.room),
                )?
                .map_err(|_| Halt::Declined("which needs moves that can be compiled, each to one position"))?,
            ),
        };
        answers.cells.resize(keys.end.max(answers.cells.len()));
        let top = |pending: &Option<Pending>| pending.as_ref().and_then(Pending::top);
        let (top_before, server) = (top(&self.pending), &mut Server { solver, emit: &mut |_, _| Ok(Flow::Continue) });
        match (code.run(keys, answers.for_scan(), self.pending.as_mut(), server)?, top_before) {
            // The code also gives up when its fuel is gone, so it is stuck only where a run does nothing.
            (Ran::Done(end), _) if end > self.done || top(&self.pending) != top_before => self.done = end,
            (Ran::Done(_), None) => self.done += 1,
            (Ran::Done(_), Some((_, key))) => match growth(solver, job, answers, key, &self.bounds)? {
                Growth::Cells(count) => answers.cells.resize(count),
                Growth::Box(extents) => return Ok(Some(extents)),
                Growth::None => {
                    self.pending.iter_mut().for_each(Pending::clear);
                    self.done += 1;
                }
            },
            (Ran::Needs(room), _) => (self.room, self.code) = (room, None),
            (Ran::GaveUp, _) => return Err(Halt::Declined("as the rules build too much")),
        }
        Ok(None)
    }
}
