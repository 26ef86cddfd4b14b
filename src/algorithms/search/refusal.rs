//! Why an engine does not answer a request.

/// `--stats` prints it after the engine's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The engine is not meant for such a request, or not yet. Users are not told of this one.
    Unsuited,
    /// The layout of the keys has widened, so the work must start again.
    Widened,

    // These follow from the rules.
    NotTakeAndBreak,
    NotNaturals,
    MovesNotPlain,
    DividedUnderMisere,
    NotPatterns,
    TooManySymbols,
    NotAdditions,
    Unpackable,
    NotCompiled,
    NotCompiledToOne,

    // These are met during the work.
    Cycle,
    Splits,
    TooDeep,
    DeclaredEnding,
    Partizan,
    PointsNotSmall,
    RuleFails,
    OtherGame,
    TooLarge,
    BuildsTooMuch,
    MostlyUnreachable,
    LeavesTable,
    UnknownCell,
    CycleOrLongSide,
    CountsDoNotSettle,
    NoAutomaton,
}

impl Refusal {
    /// It completes "no table, …". None if users are not told.
    pub fn reason(self) -> Option<&'static str> {
        Some(match self {
            Refusal::Unsuited | Refusal::Widened => return None,
            Refusal::NotTakeAndBreak => "which needs subtraction or take-and-break rules",
            Refusal::NotNaturals => "which needs at most eight coordinates, all natural numbers",
            Refusal::MovesNotPlain => {
                "which needs moves that all fall and cannot split or fail, and no declared ending"
            }
            Refusal::DividedUnderMisere => {
                "as under misère play no move may split a position, and no ending be declared"
            }
            Refusal::NotPatterns => "which need normal play, and only rules that are fixed patterns",
            Refusal::TooManySymbols => "as the patterns have too many symbols, or none",
            Refusal::NotAdditions => "which needs moves that add constants",
            Refusal::Unpackable => {
                "which needs positions of numbers, tuples, lists, sets, strings or grids, in 510 bits"
            }
            Refusal::NotCompiled => "which needs rules that can be compiled",
            Refusal::NotCompiledToOne => "which needs moves that can be compiled, each to one position",
            Refusal::Cycle => "as play has a cycle",
            Refusal::Splits => "as a move splits a position",
            Refusal::TooDeep => "as play may have no end",
            Refusal::DeclaredEnding => "as the rules declare an ending",
            Refusal::Partizan => "as play reaches a partizan position",
            Refusal::PointsNotSmall => "as the points are fractions, or too many",
            Refusal::RuleFails => "as a rule fails, or a position has moves without end",
            Refusal::OtherGame => "as a move leads to another game",
            Refusal::TooLarge => "as it would be too large",
            Refusal::BuildsTooMuch => "as the rules build too much",
            Refusal::MostlyUnreachable => "as most of it would be unreachable",
            Refusal::LeavesTable => "as play goes far beyond it",
            Refusal::UnknownCell => "as play leaves it, or meets a cycle, a declared ending or an error",
            Refusal::CycleOrLongSide => "as play has a cycle, or a side of the board is too long",
            Refusal::CountsDoNotSettle => "as the counts do not settle the puzzle",
            Refusal::NoAutomaton => "as none was found and proved",
        })
    }
}
