//! Which engine answers what, and why one declines.
//!
//! A request goes down the plan to the first engine that takes its kind and whose needs are met. That engine may still
//! decline, with a reason of its own. `--stats` prints the reasons of the shortcuts.

use super::engines::*;
use super::positions::is_impartial;
use super::request::Request;
use super::request::Want::{self, Form, Grundy, Outcome, PPositions, Period, Remoteness, Solution, Verdict};
use super::state::Role::{self, Reduction, Search, Shortcut, SumShortcut};
use super::state::{Engine, Need, Stage};
use super::theorems::is_beyond_tables;
use crate::ir::{self, Player};
use crate::shape::Shape;
use crate::value::{Atom, Term};

pub static PLAN: &[Stage] = &[
    stage::<Sum>(Reduction, &[Grundy, Form], &[NORMAL, HAS_PARTS]),
    stage::<MisereTheory>(SumShortcut, &[LEFT_FIRST, RIGHT_FIRST, Outcome, Grundy], &[NO_LIMIT, IMPARTIAL, MISERE_SUM]),
    stage::<Scan>(Shortcut("scan"), &[LEFT_FIRST, RIGHT_FIRST], &[NO_LIMIT, ONLY_NUMBERS, NO_TABLE_OF_OUTCOMES]),
    stage::<Scan>(Shortcut("scan"), &[Remoteness], &[NO_LIMIT, ONLY_NUMBERS, NORMAL, MAY_END]),
    stage::<HeapSequence>(Shortcut("heap sequence"), &[Grundy, Period], &[NORMAL, ONE_HEAP, TAKE_AND_BREAK]),
    stage::<OutcomeSieve>(Shortcut("sieve"), &[Outcome], &[NORMAL, (TAKE_AND_BREAK.0, "")]),
    stage::<SlidingRuns>(Shortcut("sliding window"), &[Grundy, Outcome], &[NORMAL, RUNS]),
    stage::<Scan>(Shortcut("scan"), &[PPositions], &[FEW_MOVES_IN_A_BOX]),
    stage::<DenseTable<false>>(Shortcut("table of outcomes"), &[Outcome, PPositions], &[NATURALS, PLAIN_MOVES]),
    stage::<Scan>(
        Shortcut("scan"),
        &[Grundy],
        &[MAY_TABULATE, MAY_SEARCH, NORMAL, IMPARTIAL_RULES, ONLY_NUMBERS, NO_GAIN_FROM_TABLE],
    ),
    stage::<DenseTable<true>>(
        Shortcut("table"),
        &[Grundy],
        &[MAY_TABULATE, NO_BETTER_SHAPE, FEW_NATURALS, UNDIVIDED_IF_MISERE],
    ),
    stage::<ByValue>(Reduction, &[Form], &[IMPARTIAL_RULES]),
    stage::<Bitboards>(Shortcut("bitboards"), &[Grundy, Form], &[HAS_BOARD, ONLY_REWRITES]),
    stage::<Hackenbush>(Shortcut("theorems of Hackenbush"), &[Form], &[HACKENBUSH]),
    stage::<ProvedAutomaton>(Shortcut("automaton"), &[Outcome], &[HUGE, IMPARTIAL]),
    stage::<ProvedAutomaton>(Shortcut("automaton"), &[Grundy], &[HUGE, NORMAL]),
    stage::<Counting>(Shortcut("counting of moves"), &[Solution], &[]),
    stage::<Packed>(Shortcut("search for the winner"), &[LEFT_FIRST, RIGHT_FIRST], &[NO_LIMIT, NO_QUICK_VALUE]),
    stage::<SumWinner>(SumShortcut, &[LEFT_FIRST, RIGHT_FIRST], &[NO_LIMIT, NO_NIM_SUM, NO_LOOPY_FORM]),
    stage::<ByValue>(Reduction, &[LEFT_FIRST, RIGHT_FIRST], &[]),
    stage::<Packed>(Shortcut("packed search"), &[Grundy], &[]),
    stage::<Packed>(Shortcut("packed search"), &[Form, Solution], &[]),
    stage::<Packed>(Shortcut("packed search"), &[Remoteness], &[NORMAL, SURELY_ENDS]),
    stage::<Widening>(Search, &[Outcome], &[IMPARTIAL]),
    stage::<ByValue>(Reduction, &[Outcome], &[NORMAL]),
    stage::<DepthFirst>(Search, &[Grundy, Form], &[]),
    stage::<DepthFirst>(Search, &[Outcome], &[NO_LOOPY_FORM, NO_SUM_OF_VALUES]),
    stage::<Loopy>(Search, &[Outcome], &[]),
    stage::<DepthFirst>(Search, &[Remoteness], &[NORMAL, SURELY_ENDS]),
    stage::<PackedBackwards>(Shortcut("packed analysis"), &[Verdict, Remoteness], &[IMPARTIAL_RULES]),
    stage::<Backwards>(Search, &[Verdict, Remoteness], &[]),
    stage::<BreadthFirst>(Search, &[Solution], &[]),
];

const LEFT_FIRST: Want = Want::Winner(Player::Left);
const RIGHT_FIRST: Want = Want::Winner(Player::Right);

// These tell only whether an engine is meant for such a request, so they give no reason.
const NORMAL: Need = (|request, _| !request.game.is_misere(), "");
const IMPARTIAL: Need = (|request, _| is_impartial(request.game), "");
const IMPARTIAL_RULES: Need = (|request, _| rules(request).is_some_and(|rules| !rules.is_partizan), "");
/// The Grundy value of a partizan position is read off its canonical form, as for a part of a sum.
const HAS_PARTS: Need =
    (|request, _| rules(request).is_none_or(|rules| rules.is_partizan && request.want == Grundy), "");
const ONE_HEAP: Need = (|request, _| rules(request).is_some_and(ir::Game::is_heap_game), "");
const HAS_BOARD: Need = (|request, _| rules(request).is_some_and(ir::Game::has_board), "");
const NATURALS: Need = (|_, shape| matches!(shape, Shape::Naturals(_)), "");
const NO_BETTER_SHAPE: Need =
    (|request, shape| matches!(shape, Shape::Naturals(_) | Shape::Other) && !HAS_BOARD.0(request, shape), "");
const RUNS: Need = (|_, shape| matches!(shape, Shape::Naturals(its) if its.runs.is_some()), "");
const HACKENBUSH: Need = (|_, shape| matches!(shape, Shape::Hackenbush), "");
const HUGE: Need = (|request, _| request.game.position().is_some_and(is_beyond_tables), "");
const MAY_TABULATE: Need = (|request, _| request.may_tabulate, "");
const MAY_SEARCH: Need = (|request, _| request.may_search, "");
/// A table would have no ray to gain from, and would list each cell's options or spend more on the cell than on them.
const NO_GAIN_FROM_TABLE: Need = (
    |request, shape| {
        has_few_moves(shape)
            || is_signed(request)
            || matches!(shape, Shape::Naturals(its) if its.rays.is_empty() && its.rules.all_moves().is_err())
    },
    "",
);
/// Lists and tuples count if they keep their lengths and have few moves.
const ONLY_NUMBERS: Need =
    (|request, shape| has_few_moves(shape) || rules(request).is_some_and(ir::Game::has_only_numbers), "");
/// A scan does not tell a cell that is no position from one at which a rule fails.
const FEW_MOVES_IN_A_BOX: Need = (
    |_, shape| matches!(shape, Shape::Naturals(its) if its.has_few_moves && !its.rules.has_constraints() && its.ruleset.lengths().is_empty()),
    "",
);
/// That table has neither two players nor endings, and is slow where moves are few.
const NO_TABLE_OF_OUTCOMES: Need = (
    |request, shape| {
        has_few_moves(shape)
            || is_signed(request)
            || rules(request).is_some_and(|rules| rules.is_partizan || (!rules.endings.is_empty() && shape.ends()))
    },
    "",
);
/// The parts of a sum do not give its winner by their Grundy values, and no table or theorem has the whole.
const NO_NIM_SUM: Need = (
    |request, shape| {
        let is_whole = matches!(shape, Shape::Naturals(its) if its.is_undivided)
            || matches!(shape, Shape::Rewrites(_) | Shape::Hackenbush);
        !is_whole && (request.game.is_misere() || (request.game.has_position() && !is_impartial(request.game)))
    },
    "",
);
/// A sum, or a heap that moves split into one.
const MISERE_SUM: Need = (|request, shape| request.game.is_misere() && NO_NIM_SUM.0(request, shape), "");
/// Where no ending is declared, only a cycle keeps a sum from having a canonical form, and then its parts have sides.
const NO_SUM_OF_VALUES: Need = (
    |request, _| {
        let declares =
            |term: &Term| matches!(&term.atom, Atom::Position(its) if !its.ruleset.rules().endings.is_empty());
        request.game.is_misere() || request.game.terms().len() < 2 || request.game.terms().iter().any(declares)
    },
    "",
);
const NO_LOOPY_FORM: Need = (|request, _| !request.game.has_loopy_form(), "");
const NO_LIMIT: Need = (|request, _| request.limit.is_none(), "");
/// Tables, heap sequences, theorems and the regions of an impartial board give a Grundy value sooner than a winner.
const NO_QUICK_VALUE: Need = (
    |request, shape| {
        matches!(shape, Shape::Other) || (matches!(shape, Shape::Rewrites(_)) && !IMPARTIAL_RULES.0(request, shape))
    },
    "",
);
/// Where the rules do not show that play ends, the scan finds out soon if moves are few or have no form as terms.
const MAY_END: Need = (
    |request, shape| {
        shape.ends()
            || is_signed(request)
            || matches!(shape, Shape::Naturals(its) if its.has_few_moves || its.rules.all_moves().is_err())
    },
    "",
);
const SURELY_ENDS: Need = (|request, shape| shape.ends() && request.limit.is_none(), "");

const TAKE_AND_BREAK: Need =
    (|_, shape| matches!(shape, Shape::Heaps(_)), "which needs subtraction or take-and-break rules");
const FEW_NATURALS: Need = (NATURALS.0, "which needs at most eight coordinates, all natural numbers");
const PLAIN_MOVES: Need = (
    |_, shape| matches!(shape, Shape::Naturals(naturals) if naturals.is_plain),
    "which needs moves that all fall and cannot split or fail, and no declared ending",
);
const UNDIVIDED_IF_MISERE: Need = (
    |request, shape| !request.game.is_misere() || matches!(shape, Shape::Naturals(naturals) if naturals.is_undivided),
    "as under misère play no move may split a position, and no ending be declared",
);
const ONLY_REWRITES: Need =
    (|_, shape| matches!(shape, Shape::Rewrites(_)), "which need normal play, and only rules that are fixed patterns");

/// Those of the game, if it is one position.
fn rules<'a>(request: &Request<'a>) -> Option<&'a ir::Game> {
    Some(request.game.position()?.ruleset.rules())
}

/// Of the tables, only a scan has cells for negative numbers.
fn is_signed(request: &Request) -> bool {
    rules(request).is_some_and(ir::Game::is_signed)
}

fn has_few_moves(shape: &Shape) -> bool {
    matches!(shape, Shape::Naturals(its) if its.has_few_moves)
}

const fn stage<E: Engine + Default + 'static>(role: Role, wants: &'static [Want], needs: &'static [Need]) -> Stage {
    Stage { role, wants, needs, start: || Box::new(E::default()) }
}
