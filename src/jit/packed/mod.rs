//! The compiler for the whole language: rules, recursive functions and query loops.
//!
//! The parameters, the globals and the layout of the keys are known by now, so every expression gets a machine type, or
//! else is a handle to a value in the interpreter. Cases keep their written order. A list lives in a buffer that belongs
//! to the place where it is built, so nothing is allocated; a set is a bit mask; functions that do not recurse are inlined.

mod arrival;
mod builder;
mod calls;
mod cheap;
mod clauses;
mod code;
mod collections;
mod compiler;
mod constants;
mod data;
mod dicts;
mod exprs;
mod folds;
mod fractions;
mod functions;
mod graphs;
mod helpers;
mod interpreted;
mod keys;
mod lookup;
mod nested;
mod numerals;
mod order;
mod passing;
mod positions;
mod programs;
mod queries;
mod questions;
mod recursion;
mod rewrites;
mod rules;
mod scan;
mod sets;
mod sources;
mod stack;
mod strings;
mod tabulate;
mod updates;

pub use programs::{PackedFunction, PackedMoves, PackedQuery, PackedScan};
