//! One normal form of a ruleset, and what can be read from it.
//!
//! [`Rules`] is a ruleset with its parameters filled in, its functions inlined and its short loops unrolled, as terms
//! over integers. Whatever does not fit that form is marked out of reach and left to the interpreter.

mod additions;
mod calls;
mod claim;
mod classify;
mod constraints;
mod filters;
mod goals;
mod heaps;
mod increments;
mod interval;
mod linear;
mod loops;
mod nests;
mod normal;
mod order;
pub mod packing;
mod partial;
mod patterns;
mod powers;
mod ranges;
mod rays;
mod rules;
mod runs;
pub mod schema;
mod slope;
mod specialise;
mod surds;
mod term;

pub use additions::{Additions, entries};
pub use claim::Claim;
pub use classify::{Naturals, Shape, has_few_signed_moves};
pub use constraints::Landing;
pub use filters::Filtered;
pub use goals::{Condition, Relation};
pub use heaps::{HeapRules, Take};
pub use interval::Interval;
pub use linear::Linear;
pub use nests::{Nest, join};
pub use order::fill_order;
pub use partial::Partial;
pub use powers::{Powers, over_powers};
pub use rules::{Move, Rules};
pub use specialise::specialised;
pub use surds::times_root;
pub use term::{Callee, Digital, ENDLESS, FoldKind, Op, Step, Term, Var};

pub use crate::value::Rewrite;
