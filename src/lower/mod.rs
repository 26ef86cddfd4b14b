//! The one lowering of the language: rules, functions, query loops and claims.
//!
//! The parameters, the globals and the layout of the keys are known by now, so every expression gets a machine type, or
//! else is a handle to a value in the interpreter. Cases keep their written order. A list lives in a buffer that belongs
//! to the place where it is built, so nothing is allocated; a set is a bit mask; functions that do not recurse are inlined.
//!
//! Its integers are terms. `control.rs` puts them in blocks, for the back ends, or in steps, for the plan and the prover.

mod amounts;
mod arrival;
mod builder;
mod calls;
mod cheap;
mod clauses;
mod code;
mod collections;
mod comparisons;
mod compiler;
mod constants;
mod control;
mod data;
mod dicts;
mod exprs;
mod families;
mod folds;
mod fractions;
mod functions;
mod fusion;
mod gains;
mod given;
mod graphs;
mod helpers;
mod interpreted;
mod keys;
mod listed;
mod lookup;
mod memory;
mod nested;
mod numerals;
mod order;
mod packed;
mod passing;
mod path;
mod positions;
mod predication;
mod programs;
mod queries;
mod questions;
mod reading;
mod recursion;
mod rewrites;
mod rules;
mod scan;
mod scope;
mod sets;
mod sources;
mod stack;
mod steps;
mod stop;
mod strings;
mod surds;
mod tabulate;
mod totals;
mod turns;
mod updates;

pub use given::Given;
pub use path::Purpose;
pub use programs::{PackedFunction, PackedMoves, PackedQuery, PackedScan};
pub use reading::{Mapping, claims, mapping, rules, rules_for};
pub use rules::Wanted;
