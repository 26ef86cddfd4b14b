//! One normal form of a ruleset, and what can be read from it.
//!
//! [`Rules`] is a ruleset with its parameters filled in, its functions inlined and its short loops unrolled, as terms
//! over integers. `lower` writes it. Whatever does not fit that form is marked out of reach, and gets only native code.

mod additions;
mod amounts;
mod claim;
mod classify;
mod constraints;
mod filters;
mod goals;
mod heaps;
mod increments;
mod interval;
mod labels;
mod linear;
mod nests;
mod normal;
mod order;
pub mod packing;
mod patterns;
mod powers;
mod ranges;
mod rays;
mod repetition;
mod rules;
mod runs;
pub mod schema;
mod slope;
mod surds;
mod term;
mod variables;

pub use additions::{Additions, entries, lengths};
pub use claim::{Binding, Claim};
pub use classify::{Naturals, Shape};
pub use constraints::Landing;
pub use filters::Filtered;
pub use goals::{Condition, Relation};
pub use heaps::{HeapRules, Take, heap_rules};
pub use interval::Interval;
pub use linear::Linear;
pub use nests::{Nest, join};
pub use order::fill_order;
pub use patterns::patterns;
pub use powers::{Powers, has_exponent, lists_powers, over_powers};
pub use repetition::{Repetition, repetition};
pub use rules::{Constraint, Move, Part, Rules};
pub use surds::times_root;
pub use term::{Callee, Digital, ENDLESS, FoldKind, Label, MAX_TABLE_ARITY, Op, Step, Term, Var};
pub use variables::{all, any, precedes, variables};

pub use crate::value::Rewrite;
