//! Which engine answers what.
//!
//! A request goes down the plan to the first engine that takes its kind and does not decline.

use super::engines::*;
use super::request::Want::*;
use super::request::{Answer, Request};
use super::scheduler::Role::{Reduction, Search, Shortcut, SumShortcut};
use super::scheduler::{self, Stage};
use super::state::Solver;
use crate::algorithms::search::Attempt;

/// An engine on several lines is kept once for each.
macro_rules! plan {
    ($($engine:ty, $role:expr, $wants:pat,)*) => {
        &[$(Stage::of::<$engine>($role, |want| matches!(want, $wants))),*]
    };
}

static PLAN: &[Stage] = plan! {
    Sum,               Reduction,                          Grundy | Form | Smith,
    OutcomePeriod,     Shortcut("period of outcomes"),     Winner(_),
    MisereTheory,      SumShortcut,                        Winner(_) | Outcome | Grundy,
    HeapSequence,      Shortcut("heap sequence"),          Grundy | Period,
    OutcomeSieve,      Shortcut("sieve"),                  Outcome,
    SlidingRuns,       Shortcut("sliding window"),         Grundy | Outcome,
    Table,             Shortcut("table"),                  Grundy,
    Table,             Shortcut("table of outcomes"),      Outcome | PPositions,
    Table,             Shortcut("table of winners"),       Winner(_) | Score(_),
    Table,             Shortcut("table of remoteness"),    Remoteness,
    Rows,              Shortcut("rows"),                   PPositionsOfRows(_),
    ByValue,           Reduction,                          Form,
    Bitboards,         Shortcut("bitboards"),              Grundy | Form,
    Hackenbush,        Shortcut("theorems of Hackenbush"), Form,
    ProvedAutomaton,   Shortcut("automaton"),              Outcome | WinningMoves,
    ProvedAutomaton,   Shortcut("automaton"),              Grundy,
    Counting,          Shortcut("counting of moves"),      Solution,
    BoardWinner,       SumShortcut,                        Winner(_),
    KeyWinner,         Shortcut("search for the winner"),  Winner(_) | Score(_),
    KeyWinner,         Shortcut("search for the winner"),  Remoteness | RemotenessFor(_),
    SumWinner,         SumShortcut,                        Winner(_),
    PackedScores,      Shortcut("packed search"),          Winner(_) | Score(_),
    SumScores,         SumShortcut,                        Winner(_) | Score(_),
    Scores,            Search,                             Winner(_) | Score(_),
    Turns<false>,      Search,                             Winner(_) | Outcome | Remoteness,
    ByValue,           Reduction,                          Winner(_) | RemotenessFor(_),
    Packed,            Shortcut("packed search"),          Grundy,
    Packed,            Shortcut("packed search"),          Form | Solution,
    Packed,            Shortcut("packed search"),          Remoteness,
    Widening,          Search,                             Outcome,
    ByValue,           Reduction,                          Outcome,
    DepthFirst,        Search,                             Grundy | Form | MisereForm | Outcome | Remoteness,
    Loopy,             Search,                             Outcome,
    SmithSum,          SumShortcut,                        Verdict,
    PackedBackwards,   Shortcut("packed analysis"),        Verdict | Remoteness,
    Backwards,         Search,                             Verdict | Remoteness | Smith,
    Turns<true>,       Search,                             Outcome | Remoteness | RemotenessFor(_),
    BreadthFirst,      Search,                             Solution,
};

pub fn by_the_plan(solver: &mut Solver, request: Request) -> Attempt<Answer> {
    scheduler::run(PLAN, solver, request)
}
