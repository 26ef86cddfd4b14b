//! The only evaluator, and the built-ins that need no solver. It asks about games through [`Host`].

mod arithmetic;
pub mod boards;
mod call;
pub mod collections;
mod compare;
mod constraints;
mod coordinates;
mod empty_sums;
mod eval;
mod fold;
mod forms;
pub mod graphs;
pub mod hackenbush;
mod index;
mod iterate;
mod loops;
mod machine;
mod memo;
mod moves;
pub mod numbers;
mod pictures;
mod query;
mod recursion;
pub mod rows;
mod rule_frame;
mod scoring;
pub mod showing;
pub mod strings;
mod sweep;

use std::cmp::Ordering;

pub use call::{apply, invoke_anew};
pub use compare::member;
pub use constraints::Constraints;
pub use coordinates::{exists, position};
pub use empty_sums::may_sum_positions;
pub use iterate::{each_position, refuse_signed, to_vec};
use memo::Memo;
pub use memo::Remembered;
pub use moves::{Label, Reached, labelled_moves, moves};
use num_bigint::BigInt;
pub use pictures::picture_if_small;
pub use recursion::{MAX_CALL_DEPTH, with_own_chain};
pub use rule_frame::rule_frame;
pub use scoring::final_points;
use smallvec::SmallVec;

use crate::base::forecast::Forecast;
use crate::base::{Budget, Flow, Map, Name, Result, Sources, Span};
use crate::builtin::Builtin;
use crate::ir::{Expr, Notation, Slot, Step};
use crate::theory::Canonical;
use crate::value::{Coords, Game, Linked, Ruleset, Value};

/// What the evaluator needs from the session. Nothing of the host is borrowed while the evaluator runs, so a rule may
/// ask about another game.
pub trait Host: std::any::Any {
    fn budget(&self) -> &Budget;
    fn sources(&self) -> &Sources;
    fn calls(&mut self) -> &mut Calls;
    /// Answers a built-in whose entry in the registry names a function.
    fn ask(&mut self, question: Builtin, arguments: &Arguments) -> Result<Value>;
    /// `grundy`, `outcome` or `remoteness` of a position, if a table already has it. Such a position is known to exist.
    fn look_up(&mut self, question: Builtin, ruleset: &Ruleset, cell: &[i64]) -> Option<Value>;
    /// What `p_positions` would list, if a table can give them one at a time.
    fn stream(&mut self, arguments: &Arguments) -> Result<Option<Stream>>;
    /// Says how far a loop will take each coordinate, so that a table can be sized once.
    fn expect(&mut self, ruleset: &Ruleset, bounds: &[Option<i64>]);
    /// The order of two games by value; none if they are confused.
    fn compare(&mut self, g: &Game, h: &Game) -> Result<Option<Ordering>>;
    /// The canonical form of a multiple of a game.
    fn canonical(&mut self, times: &BigInt, game: &Game) -> Result<Canonical>;
    /// The form with Left's options and Right's, in which each may also be able to pass.
    fn build(&mut self, options: [Vec<Game>; 2], passes: [bool; 2]) -> Result<Game>;
    /// Whether two impartial games are alike in every misère sum.
    fn are_equal_in_misere_play(&mut self, g: &Game, h: &Game) -> Result<bool>;
    fn atom(&mut self, notation: &Notation) -> Canonical;
    /// Runs a whole loop as native code. None if the interpreter must go on; else the goal's total, or `none` if
    /// `take` got the cases.
    fn run_natively(
        &mut self,
        owner: &Linked,
        slots: &[Value],
        steps: &[Step],
        goal: Goal,
        take: CaseTaker,
    ) -> Result<Option<Value>>;
    /// Runs the clauses of a player's rule, by its index, as native code. False if the interpreter must give `take` the
    /// cases that it has not got yet.
    fn run_clauses(
        &mut self,
        ruleset: &Ruleset,
        rule: (usize, crate::ir::Player),
        slots: &[Value],
        take: CaseTaker,
    ) -> Result<bool>;
    /// The result of a recursive function from native code, or none if the interpreter must make the call.
    fn call_natively(&mut self, function: &Linked, arguments: &[Value]) -> Result<Option<Value>>;
    /// How many times the session has waited for machine code.
    fn compilations(&self) -> u64;
    fn has_idle_threads(&self) -> bool;
    /// Does a job for each frame's worth of slots. `take` gets the results in order, and none for a job that failed.
    fn sweep(&mut self, owner: &Linked, cases: &[Vec<Value>], job: Job, take: JobTaker) -> Result<Flow>;
}

/// What a loop is run for.
#[derive(Clone, Copy)]
pub enum Goal<'e> {
    Cases,
    /// Only a case in which the claim does not hold matters.
    Counterexample(&'e Expr),
    Fold(Builtin, &'e Expr),
}

pub type CaseTaker<'t> = &'t mut dyn FnMut(&mut dyn Host, &mut Vec<Value>) -> Result<Flow>;
pub type Job<'j> = &'j (dyn Fn(&mut Frame) -> Result<Vec<Value>> + Sync);
pub type JobTaker<'t> = &'t mut dyn FnMut(&mut dyn Host, usize, Option<Vec<Value>>) -> Result<Flow>;

pub type Stream = Box<dyn Iterator<Item = Coords>>;
pub type Values = SmallVec<[Value; 4]>;

#[derive(Default)]
pub struct Arguments {
    pub unnamed: Values,
    pub named: Vec<(Name, Value)>,
    /// Where the first argument is written.
    pub first_place: Option<Span>,
}

impl Arguments {
    pub fn limit(&self) -> Result<Option<usize>> {
        self.option("limit").map(Value::as_count).transpose()
    }

    pub fn option(&self, name: &str) -> Option<&Value> {
        self.named.iter().find(|(own, _)| **own == *name).map(|(_, value)| value)
    }
}

impl std::ops::Deref for Arguments {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.unnamed
    }
}

type Integers = SmallVec<[i64; 4]>;

/// The state that function calls keep between them.
#[derive(Default)]
pub struct Calls {
    pub memo: Memo,
    pub depth: usize,
    chain: recursion::Chain,
    /// For each loop, how many of its steps choose its rulesets.
    splits: Map<(u64, Span), Option<usize>>,
    /// For each loop that has run for a while, whether its next run should wait for the compiler.
    forecasts: Map<(u64, Span), Forecast>,
    /// For each place that calls a member of a family, its latest parameters and that member.
    pub members: Map<(u64, Span), (Integers, Value)>,
}

/// One activation of a unit.
pub struct Frame<'a> {
    pub host: &'a mut dyn Host,
    pub owner: &'a Linked,
    pub slots: Vec<Value>,
    /// The last value of each counting loop that is running.
    ends: SmallVec<[(Slot, i64); 4]>,
    pub horizon: Option<Horizon>,
}

/// Cuts the loops that have no end short, to check the first cases of a `prove`.
#[derive(Clone, Copy, Default)]
pub struct Horizon {
    pub bound: i64,
    /// The largest number that those loops hold in the present case.
    pub largest: i64,
    /// Whether any loop has been cut.
    pub is_reached: bool,
}

impl<'a> Frame<'a> {
    pub fn new(host: &'a mut dyn Host, owner: &'a Linked) -> Frame<'a> {
        Frame::with_slots(host, owner, vec![Value::None; owner.unit.slots.len()])
    }

    pub fn with_slots(host: &'a mut dyn Host, owner: &'a Linked, slots: Vec<Value>) -> Frame<'a> {
        Frame { host, owner, slots, ends: SmallVec::new(), horizon: None }
    }
}
