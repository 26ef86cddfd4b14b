//! A dense table of partizan outcomes, of outcomes with declared endings, of remoteness, or of small Grundy values.
//!
//! One compiled loop fills it in the order of the keys. A cell that fails, or needs a later one, stays without an answer.

use super::turns::{Patience, take_turns};
use crate::algorithms::search::{Attempt, Halt, Verdict};
use crate::algorithms::table::{Answers, Quantity};
use crate::base::{self, Flow};
use crate::jit::{PackedScan, Ran, Room, Scanned, View};
use crate::shape::Shape;
use crate::shape::packing::Packing;
use crate::solver::native::Server;
use crate::solver::request::{Answer, Request, Want};
use crate::solver::rulesets::Results;
use crate::solver::state::{Engine, Solver};
use crate::theory::Outcome;
use crate::value::Value;

/// A search may need few of the cells, so it gets one step for so many.
const SHARE: u64 = 32;
/// A side jumps to the bound of the running loop when it is at least this fraction of it.
const JUMP: usize = 64;
/// This fraction more is filled, for the next cases of a loop.
const AHEAD: usize = 32;
/// A run of the code that outlasts its turn is lost, so it is kept to about so many steps.
const STEPS_A_RUN: u64 = 200_000;
/// A cell this near to the filled ones is taken for the next case of a loop.
const NEAR: usize = 1 << 10;
const KEY_BITS: u32 = 40;
const TOO_LARGE: Halt = Halt::Declined("as it would be too large");

#[derive(Default)]
pub struct Scan {
    answers: Option<Answers>,
    code: Option<PackedScan>,
    room: Room,
    /// The cells at or past one of these are passed over, as the running loop stops short of them.
    bounds: Vec<usize>,
    /// Whether play has needed a cell that was passed over.
    needs_whole_sides: bool,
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
        want.among(&self.answers).map(Answers::view)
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
        (self.done > 0).then(|| (format!("scan of {kind} (native moves{filters})"), self.done))
    }
}

impl Engine for Scan {
    fn solve(&mut self, solver: &mut Solver, request: &Request, _: &Shape) -> Attempt<Answer> {
        let cell = request.position().cell().ok_or(TOO_LARGE)?;
        if let Some(answer) = self.answer(&cell) {
            return Ok(answer);
        } else if let Some(reason) = self.refusal {
            return Err(Halt::Declined(reason));
        } else if let Some(reply) = self.patience.wait(solver, request) {
            return reply;
        }
        let mut reply = self.reach(solver, request, &cell);
        let is_trimmed = self.answers.as_ref().is_some_and(|answers| answers.layout.sides[1..] != self.bounds[1..]);
        if is_trimmed && self.refusal.take().is_some() {
            (self.answers, self.needs_whole_sides) = (None, true);
            reply = self.reach(solver, request, &cell);
        }
        reply
    }
}

impl Scan {
    /// Fills the table as far as the cell.
    fn reach(&mut self, solver: &mut Solver, request: &Request, cell: &[i64]) -> Attempt<Answer> {
        let index = self.make_room(solver, request, cell).ok_or(TOO_LARGE)?;
        let is_near = index < self.done + self.done / AHEAD + NEAR;
        let mut work = |solver: &mut Solver, _| {
            self.fill(solver, request, (index + 1).max(self.done + self.done / AHEAD + NEAR))?;
            self.answer(cell)
                .ok_or(Halt::Declined("as a move does not fall, or meets a draw, an error or a value over 61"))
        };
        let reply = if is_near { work(solver, 0) } else { take_turns(solver, request, SHARE, work) };
        if let Err(Halt::Declined(reason)) = reply {
            self.refusal = Some(reason);
        }
        reply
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

    /// Gives the index of the cell. Each side but the first is a power of two, so that this is its key.
    fn make_room(&mut self, solver: &mut Solver, request: &Request, cell: &[i64]) -> Option<usize> {
        let is_passed_over = cell.iter().zip(&self.bounds).skip(1).any(|(&coord, &bound)| base::index(coord) >= bound);
        if is_passed_over || self.answers.as_ref().is_none_or(|answers| answers.layout.index(cell).is_none()) {
            let hints = &solver.entry(&request.position().ruleset.under(request.game.convention())).hints;
            let bound = |axis: usize| {
                let (needed, old) = (base::index(cell[axis]) + 1, self.bounds.get(axis).copied().unwrap_or(2));
                match hints[axis].map(|bound| bound + 1).filter(|&hint| hint / JUMP <= needed) {
                    // A bound that grows takes the whole side, or loops that grow one by one would each start the table anew.
                    Some(hint) if !self.needs_whole_sides && needed <= hint && (hint <= old || hint >= 2 * old) => {
                        Some(hint.max(old))
                    }
                    hint => needed.max(old).max(hint.unwrap_or(0)).checked_next_power_of_two(),
                }
            };
            let bounds = (0..cell.len()).map(bound).collect::<Option<Vec<_>>>()?;
            let sides = bounds.iter().map(|bound| bound.checked_next_power_of_two()).collect::<Option<Vec<_>>>()?;
            let answers = Answers::new(&sides, request.want.quantity())?;
            answers.layout.index(cell).filter(|&index| solver.budget.has_room(index.saturating_mul(4)))?;
            (self.answers, self.bounds, self.code, self.done) = (Some(answers), bounds, None, 0);
        }
        let index = self.answers.as_ref()?.layout.index(cell).filter(|&index| (index as u64) < 1 << (KEY_BITS - 2))?;
        let bytes = index.saturating_sub(self.done) * if request.want == Want::Remoteness { 4 } else { 1 };
        solver.budget.has_room(bytes).then_some(index)
    }

    fn fill(&mut self, solver: &mut Solver, request: &Request, count: usize) -> Attempt<()> {
        let Some(answers) = &mut self.answers else { return Err(TOO_LARGE) };
        while self.done < count {
            let code = match &mut self.code {
                Some(code) => code,
                None => self.code.insert(compile(solver, request, answers, &self.bounds, self.room)?),
            };
            let keys = self.done..count.min(self.done + 1 + self.cells_a_run);
            let before = solver.budget.steps();
            answers.cells.resize(keys.end.max(answers.cells.len()));
            let mut server = Server { solver, emit: &mut |_, _| Ok(Flow::Continue) };
            match code.run(keys.clone(), answers.for_scan(), &mut server)? {
                // The code also gives up when its fuel is gone, so only the first cell of a run is passed over.
                Ran::Done(end) => self.done = end.max(self.done + 1),
                Ran::Needs(room) => (self.room, self.code) = (room, None),
                Ran::GaveUp => return Err(Halt::Declined("as the rules build too much")),
            }
            solver.budget.count(self.done - keys.start);
            solver.budget.spend(16 + 4 * (self.done - keys.start))?;
            let fitting = keys.len() as u64 * STEPS_A_RUN / (solver.budget.steps() - before);
            self.cells_a_run = (fitting as usize).min(2 * self.cells_a_run + 1);
        }
        Ok(())
    }
}

fn compile(
    solver: &mut Solver,
    request: &Request,
    answers: &Answers,
    bounds: &[usize],
    room: Room,
) -> Attempt<PackedScan> {
    let mut corner: Vec<Value> = answers.layout.sides.iter().map(|side| (side - 1).into()).collect();
    corner[0] = ((1 << KEY_BITS) / answers.layout.strides[0] as i64 - 1).into();
    let packing = Packing::default().widened(&corner).ok_or(TOO_LARGE)?;
    let scanned = match answers.quantity {
        Quantity::Outcome => Scanned::Outcomes(request.game.convention()),
        Quantity::Remoteness => Scanned::Remoteness,
        Quantity::Grundy => Scanned::Grundy,
    };
    PackedScan::compile(solver, &request.position().ruleset, (scanned, bounds), (&packing, room))?
        .map_err(|_| Halt::Declined("which needs moves that can be compiled, each to one position"))
}
