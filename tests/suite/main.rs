//! The integration tests. They run the `sprague` binary, and form one crate so that they link once.

mod brute_force;
mod command;
mod docs;
mod endings;
mod engines;
mod errors;
mod exports;
mod fuzz;
mod graphs;
mod lanes;
mod language;
mod layering;
mod limits;
mod native;
mod packed;
mod partizan;
mod play;
mod proofs;
mod puzzles;
mod runner;
mod saving;
mod spellings;
mod stats;
mod strangers;
mod tables;
