//! The compiler for the whole language: rules, recursive functions and query loops over numbers, lists, sets, strings
//! and grids.
//!
//! The parameters, the globals and the layout of the keys are known by now, so every expression gets a machine type.
//! Cases keep their written order. A list lives in a buffer that belongs to the place where it is built, so nothing is
//! allocated; a set is a bit mask; functions are inlined.

mod arrival;
mod builder;
mod calls;
mod cheap;
mod clauses;
mod collections;
mod compiler;
mod exprs;
mod folds;
mod graphs;
mod keys;
mod lookup;
mod nested;
mod numerals;
mod order;
mod passing;
mod programs;
mod queries;
mod rewrites;
mod rules;
mod scan;
mod sets;
mod sources;
mod strings;
mod tabulate;
mod types;
mod updates;

pub use programs::{PackedFunction, PackedMoves, PackedQuery, PackedScan};
