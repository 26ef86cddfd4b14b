//! Fills a table of outcomes, of remoteness, of scores or of small Grundy values by a scan.
//!
//! One compiled loop fills it in the order of the keys. A cell that fails stays without an answer. Where a cell may need
//! a later one, the loop descends to that first, and the table grows to hold it.

use std::ops::Range;

use super::extents::{Extent, Job, KEY_BITS, bounds_for, has_endless_side, laid_out};
use super::growth::{Growth, growth};
use super::waiting::Questions;
use crate::algorithms::search::{Attempt, Halt, Refusal, Verdict};
use crate::algorithms::table::{Answers, PPositions, Quantity};
use crate::base;
use crate::ir::Kind;
use crate::jit::{Pending, Ran, Room, Scanned, Sweep, View};
use crate::lower::PackedScan;
use crate::shape::packing::Packing;
use crate::shape::{self, Shape};
use crate::solver::context::Context;
use crate::solver::engine::{Schedule, only_if};
use crate::solver::engines::heap_sequence::AHEAD;
use crate::solver::request::{Answer, Request, Want};
use crate::solver::shapes::has_few_moves;
use crate::solver::slots::Results;
use crate::theory::{Outcome, Player, Points};
use crate::value::Ruleset;

/// A search may need few of the cells, so it gets one step for so many.
const SHARE: f64 = 32.0;
/// The P-positions of a smaller box are found sooner without the compiler.
const CELLS_FOR_COMPILING: u64 = 20_000;
/// A run of the code that outlasts its turn is lost, so it is kept to about so many steps.
const STEPS_A_RUN: u64 = 200_000;
/// A cell this near to the filled ones is taken for the next case of a loop.
const NEAR: usize = 1 << 10;
const TOO_LARGE: Halt = Halt::Declined(Refusal::TooLarge);

#[derive(Default)]
pub struct Scan {
    answers: Option<Answers>,
    packing: Packing,
    code: Option<PackedScan>,
    room: Room,
    /// The cells outside these are passed over, as the running loop stops short of them.
    bounds: Vec<Extent>,
    /// For a game with an `int` coordinate: the questions before it had a table.
    questions: Questions,
    /// Of a game without a shape.
    has_few_moves: Option<bool>,
    /// None unless it descends.
    pending: Option<Pending>,
    /// The cells before this one are done.
    done: usize,
    cells_a_run: usize,
    /// Why it has declined for good.
    refusal: Option<Refusal>,
}

impl Results for Scan {
    fn known(&self, want: Want, cell: &[i64]) -> Option<u64> {
        let answers = want.among(&self.answers)?;
        if let Want::Score(starter) = want {
            return answers.score(cell, starter).map(|score| score as u64);
        }
        let answer = answers.get(cell)?.into();
        Some(if answers.quantity == Quantity::Grundy { want.known_from(answer) } else { answer })
    }

    fn view(&self, want: Want) -> Option<View<'_>> {
        // A loop reads one table, and that of a later engine has the answers that this one lacks.
        want.among(&self.answers)
            .filter(|_| self.refusal != Some(Refusal::UnknownCell))
            .map(|answers| answers.view(want.starter()))
    }

    fn bytes(&self) -> usize {
        self.answers.as_ref().map_or(0, |answers| answers.cells.bytes())
    }

    fn work(&self) -> Option<(String, usize)> {
        let kind = match self.answers.as_ref()?.quantity {
            Quantity::Outcome => "outcomes",
            Quantity::Remoteness => "remoteness",
            Quantity::Grundy => "Grundy values",
            Quantity::Scores(_) => "scores",
        };
        let filters = if self.code.as_ref().is_some_and(PackedScan::lists_turns) { ", filtered once" } else { "" };
        let order = if self.pending.is_some() { ", depth first" } else { "" };
        (self.done > 0).then(|| (format!("scan of {kind} (native moves{filters}){order}"), self.done))
    }
}

impl Scan {
    pub fn schedule(&mut self, context: &mut Context, request: &Request, shape: &Shape) -> Attempt<Schedule> {
        let cell = shape::entries(&request.position().coords).ok_or(TOO_LARGE)?;
        let written = request.position().ruleset.under(request.game.convention());
        if written.rules().is_signed() && self.answers.is_none() && self.refusal.is_none() {
            self.bounds = self.questions.box_once_due(&cell, context.budget()).ok_or(Refusal::Unsuited)?;
        }
        let wants_box = request.want == Want::PPositions;
        if !wants_box && self.answer(&cell).is_some() {
            return Ok(Schedule::Alone);
        } else if let Some(refusal) = self.refusal {
            return Err(refusal.into());
        } else if wants_box {
            let cells = cell.iter().fold(1u64, |cells, &most| cells.saturating_mul(base::index(most) as u64 + 1));
            only_if(cells >= context.budget().threshold(CELLS_FOR_COMPILING))?;
        } else if let Some(wait) = Schedule::before_compiling(context, request) {
            return Ok(wait);
        }
        if self.has_few_moves.is_none() && (written.rules().is_signed() || written.rules().has_gains()) {
            self.has_few_moves = Some(has_few_moves(context.host(), &written)?);
        }
        let rises =
            || matches!(shape, Shape::Naturals(its) if !(0..cell.len()).all(|axis| its.rules.never_raises(axis)));
        if self.answers.is_none() && self.may_descend(request) && rises() {
            self.pending = Some(Pending::default());
        }
        let index = self.make_room(context, &self.job(request, shape, &written, &cell)).ok_or(TOO_LARGE)?;
        // A descent may go far from a near cell.
        let is_near = index < self.next_end() && self.pending.is_none();
        Ok(if is_near || wants_box { Schedule::Alone } else { Schedule::Alternate(SHARE) })
    }

    /// It keeps a refusal for its next schedule.
    pub fn step(&mut self, context: &mut Context, request: &Request, shape: &Shape) -> Attempt<Option<Answer>> {
        let cell = shape::entries(&request.position().coords).ok_or(TOO_LARGE)?;
        let written = request.position().ruleset.under(request.game.convention());
        match self.reach(context, &self.job(request, shape, &written, &cell)) {
            Err(Halt::Declined(Refusal::UnknownCell)) if self.may_descend(request) => {
                (self.answers, self.pending) = (None, Some(Pending::default()));
            }
            Err(Halt::Declined(refusal)) => {
                self.refusal = Some(refusal);
                self.answers.take_if(|_| refusal == Refusal::LeavesTable);
            }
            reply => return reply.map(Some),
        }
        Ok(None)
    }

    fn job<'a>(&self, request: &'a Request, shape: &'a Shape, written: &'a Ruleset, cell: &'a [i64]) -> Job<'a> {
        let (ruleset, has_few_moves) = match shape {
            Shape::Naturals(its) => (&its.ruleset, its.has_few_moves),
            _ => (written, self.has_few_moves == Some(true)),
        };
        Job { request, ruleset, cell, has_few_moves, has_wide_scores: self.room.has_wide_scores }
    }

    /// A descent takes the first entry for the most significant, which that of a list is not.
    fn may_descend(&self, request: &Request) -> bool {
        let coordinates = &request.position().ruleset.rules().coordinates;
        self.pending.is_none() && coordinates.iter().all(|coordinate| coordinate.kind != Kind::List)
    }

    /// Fills the table as far as the cell.
    fn reach(&mut self, context: &mut Context, job: &Job) -> Attempt<Answer> {
        let wants_box = job.request.want == Want::PPositions;
        // A caller that gets only its own verdict does not search the whole game for cycles, of which a scan has none.
        let as_asked = |answer| match (answer, job.request.want) {
            (Answer::Verdicts(both), Want::Winner(starter)) => Answer::Starter(both[starter as usize]),
            (answer, _) => answer,
        };
        if let Some(answer) = self.answer(job.cell).filter(|_| !wants_box) {
            return Ok(as_asked(answer));
        }
        while let Some(index) = self.answers.as_ref().and_then(|answers| answers.index(job.cell))
            && index >= self.done
            && let Some(extents) = self.fill(context, job, (index + 1).max(self.next_end()))?
        {
            self.start(job, &extents).ok_or(TOO_LARGE)?;
        }
        let answer = match self.answers.as_ref().filter(|_| wants_box) {
            Some(answers) => {
                PPositions::among(answers, job.cell, context.budget())?.map(Box::new).map(Answer::PPositions)
            }
            None => self.answer(job.cell).map(as_asked),
        };
        Ok(answer.ok_or(Refusal::UnknownCell)?)
    }

    /// How far it fills for the next case of a loop.
    fn next_end(&self) -> usize {
        self.done + self.done / AHEAD + NEAR
    }

    fn answer(&self, cell: &[i64]) -> Option<Answer> {
        let answers = self.answers.as_ref()?;
        let verdict = |answer: u32, own: Outcome| {
            if [Outcome::N, own].contains(&Outcome::ALL[answer as usize]) { Verdict::Win } else { Verdict::Loss }
        };
        let score = |starter| answers.score(cell, starter).map(Points::Small);
        Some(match answers.quantity {
            Quantity::Outcome => answers
                .get(cell)
                .map(|answer| Answer::Verdicts([Outcome::L, Outcome::R].map(|own| verdict(answer, own))))?,
            Quantity::Remoteness => Answer::Remoteness(Some(answers.get(cell)?)),
            Quantity::Grundy => Answer::Grundy(u64::from(answers.get(cell)?).into()),
            Quantity::Scores(_) => Answer::Scores([score(Player::Left)?, score(Player::Right)?]),
        })
    }

    /// Gives the index of the cell.
    fn make_room(&mut self, context: &mut Context, job: &Job) -> Option<usize> {
        let is_outside = |(axis, (&coord, bound)): (usize, (&i64, &Extent))| {
            coord < bound.start || (coord >= bound.end && (axis > 0 || !has_endless_side(job.ruleset)))
        };
        if self.answers.is_none() || job.cell.iter().zip(&self.bounds).enumerate().any(is_outside) {
            let bounds = bounds_for(&self.bounds, job, context.hints(job.ruleset))?;
            let index = laid_out(job, &bounds)?.0.index(job.cell)?;
            context.budget().has_room(index.saturating_mul(4)).then_some(())?;
            self.start(job, &bounds)?;
            self.bounds = bounds;
        }
        let index = self.answers.as_ref()?.index(job.cell).filter(|&index| (index as u64) < 1 << (KEY_BITS - 2))?;
        let bytes = index.saturating_sub(self.done).saturating_mul(job.bytes_a_cell());
        context.budget().has_room(bytes).then_some(index)
    }

    fn start(&mut self, job: &Job, extents: &[Extent]) -> Option<()> {
        let (answers, packing) = laid_out(&Job { has_wide_scores: self.room.has_wide_scores, ..*job }, extents)?;
        (self.answers, self.packing, self.code, self.done) = (Some(answers), packing, None, 0);
        self.pending.iter_mut().for_each(Pending::clear);
        Some(())
    }

    /// Fills so many cells, unless it gives the wider box that play needs.
    fn fill(&mut self, context: &mut Context, job: &Job, count: usize) -> Attempt<Option<Vec<Extent>>> {
        let count = (count as u64).min(1 << self.packing.bits) as usize;
        while self.done < count {
            let keys = self.done..count.min(self.done + 1 + self.cells_a_run);
            let before = context.budget().steps();
            if let Some(extents) = self.run(context, job, keys.clone())? {
                return Ok(Some(extents));
            }
            context.budget().count(self.done - keys.start);
            context.budget().spend(16 + 4 * (self.done - keys.start))?;
            let fitting = keys.len() as u64 * STEPS_A_RUN / (context.budget().steps() - before);
            self.cells_a_run = fitting.min(2 * self.cells_a_run as u64 + 1) as usize;
        }
        Ok(None)
    }

    /// One run of the code, which may end before the last key.
    fn run(&mut self, context: &mut Context, job: &Job, keys: Range<usize>) -> Attempt<Option<Vec<Extent>>> {
        let Some(answers) = &mut self.answers else { return Err(TOO_LARGE) };
        let scanned = match answers.quantity {
            Quantity::Outcome => Scanned::Outcomes(job.request.game.convention()),
            Quantity::Remoteness => Scanned::Remoteness,
            Quantity::Grundy => Scanned::Grundy,
            Quantity::Scores(scores) => Scanned::Scores(scores),
        };
        let sweep =
            Sweep { scanned, bounds: &self.bounds, descends: self.pending.is_some(), has_few_moves: job.has_few_moves };
        let code = match &mut self.code {
            Some(code) => code,
            None => self.code.insert(
                PackedScan::compile(
                    &context.jit().clone(),
                    context.host(),
                    &job.request.position().ruleset,
                    sweep,
                    (&self.packing, self.room),
                )?
                .map_err(|_| Refusal::NotCompiledToOne)?,
            ),
        };
        answers.resize(keys.end.max(answers.len()));
        let top = |pending: &Option<Pending>| pending.as_ref().and_then(Pending::top);
        let top_before = top(&self.pending);
        match (context.run(|runtime| code.run(keys, answers.for_scan(), self.pending.as_mut(), runtime))?, top_before) {
            // The code also gives up when its fuel is gone, so it is stuck only where a run does nothing.
            (Ran::Done(end), _) if end > self.done || top(&self.pending) != top_before => self.done = end,
            (Ran::Done(_), None) => self.done += 1,
            (Ran::Done(_), Some((_, key))) => match growth(context, job, answers, key, &self.bounds)? {
                Growth::Cells(count) => answers.resize(count),
                Growth::Box(extents) => return Ok(Some(extents)),
                Growth::None => {
                    self.pending.iter_mut().for_each(Pending::clear);
                    self.done += 1;
                }
            },
            (Ran::Needs(room), _) => {
                if room.has_wide_scores {
                    context
                        .budget()
                        .has_room(2 * answers.cells.bytes())
                        .then(|| answers.widen_scores())
                        .ok_or(TOO_LARGE)?;
                }
                (self.room, self.code) = (room, None)
            }
            (Ran::GaveUp, _) => return Err(Refusal::BuildsTooMuch.into()),
        }
        Ok(None)
    }
}
