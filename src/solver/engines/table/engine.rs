//! A table of the answers for a box of positions, and the choice of how to fill it.
//!
//! Marking handles rays as wholes, and many moves in lanes. A scan is one compiled loop, which is quicker where moves are
//! few, and also takes two players, declared endings, scores and negative numbers. Where both suit, the scan goes first.

use super::marking::Marking;
use super::scan::Scan;
use crate::algorithms::search::{Attempt, Halt, Refusal};
use crate::jit::View;
use crate::shape::Shape;
use crate::solver::context::Context;
use crate::solver::engine::{Engine, Schedule, need, only_if};
use crate::solver::request::{Answer, Request, Want};
use crate::solver::slots::Results;

/// Each line of the plan has one of its own, so it holds one kind of answer.
#[derive(Default)]
pub struct Table {
    scan: Scan,
    marking: Marking,
    /// Which of the two the last schedule was for.
    is_scanning: bool,
}

impl Results for Table {
    fn known(&self, want: Want, cell: &[i64]) -> Option<u64> {
        self.scan.known(want, cell).or_else(|| self.marking.known(want, cell))
    }

    fn view(&self, want: Want) -> Option<View<'_>> {
        self.scan.view(want).into_iter().chain(self.marking.view(want)).max_by_key(|view| view.filled)
    }

    fn bytes(&self) -> usize {
        self.scan.bytes() + self.marking.bytes()
    }

    fn work(&self) -> Option<(String, usize)> {
        let both =
            |(first, cells), (second, more): (String, usize)| (format!("{first}, then {second}"), more.max(cells));
        self.scan.work().into_iter().chain(self.marking.work()).reduce(both)
    }
}

impl Engine for Table {
    fn takes_gains() -> bool {
        true
    }

    fn applies(request: &Request, shape: &Shape) -> Result<(), Refusal> {
        if suits_a_scan(request, shape) { Ok(()) } else { suits_marking(request, shape) }
    }

    fn schedule(&mut self, context: &mut Context, request: &Request, shape: &Shape) -> Attempt<Schedule> {
        self.is_scanning = suits_a_scan(request, shape);
        if self.is_scanning {
            match self.scan.schedule(context, request, shape) {
                Err(Halt::Declined(_)) if suits_marking(request, shape).is_ok() => self.is_scanning = false,
                schedule => return schedule,
            }
        }
        self.marking.schedule(context, request, shape)
    }

    fn step(&mut self, context: &mut Context, request: &Request, shape: &Shape) -> Attempt<Option<Answer>> {
        if self.is_scanning {
            self.scan.step(context, request, shape)
        } else {
            self.marking.step(context, request, shape)
        }
    }
}

fn suits_a_scan(request: &Request, shape: &Shape) -> bool {
    let (rules, is_normal) = (request.position().ruleset.rules(), !request.game.is_misere());
    let naturals = if let Shape::Naturals(naturals) = shape { Some(naturals) } else { None };
    let has_few_moves = naturals.is_some_and(|its| its.has_few_moves);
    // Lists and tuples count as numbers if they keep their lengths and have few moves.
    let has_numbers = has_few_moves || rules.has_only_numbers();
    let is_for_scans_alone = has_few_moves || rules.is_signed();
    let has_no_terms = || naturals.is_some_and(|its| its.rules.all_moves().is_err());
    match request.want {
        Want::Winner(_) | Want::Score(_) if rules.has_gains() => request.limit.is_none() && has_numbers,
        _ if rules.has_gains() => false,
        Want::Winner(_) => {
            let has_ending = !rules.endings.is_empty() && shape.ends();
            request.limit.is_none() && has_numbers && (is_for_scans_alone || rules.is_partizan || has_ending)
        }
        // Where the rules do not show that play ends, the scan finds out soon if moves are few or have no form as terms.
        Want::Remoteness => {
            request.limit.is_none()
                && has_numbers
                && is_normal
                && (shape.ends() || is_for_scans_alone || has_no_terms())
        }
        // A scan does not tell a cell that is no position from one at which a rule fails.
        Want::PPositions => {
            has_few_moves
                && naturals.is_some_and(|its| !its.rules.has_constraints() && its.ruleset.lengths().is_empty())
        }
        // Marking would have no ray to gain from, and would list each cell's options or spend more on the cell than on them.
        Want::Grundy => {
            let gains = || is_for_scans_alone || (has_no_terms() && naturals.is_some_and(|its| its.rays.is_empty()));
            request.may_search && is_normal && !rules.is_partizan && has_numbers && gains()
        }
        _ => false,
    }
}

fn suits_marking(request: &Request, shape: &Shape) -> Result<(), Refusal> {
    match (request.want, shape) {
        (Want::Outcome | Want::PPositions, Shape::Naturals(its)) => need(its.is_plain, Refusal::MovesNotPlain),
        (Want::Grundy, Shape::Naturals(its)) => {
            need(!request.game.is_misere() || its.is_undivided, Refusal::DividedUnderMisere)
        }
        (Want::Grundy, Shape::Other) if !request.game.has_gains() => {
            only_if(!request.position().ruleset.rules().has_board()).and(Err(Refusal::NotNaturals))
        }
        _ => Err(Refusal::Unsuited),
    }
}
