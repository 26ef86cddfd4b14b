//! Combinatorial game theory, free of the language: outcomes, nimbers, and the values of short games.

mod arithmetic;
mod atomic;
mod canonical;
mod cgsuite;
mod dyadic;
mod exchange;
mod forms;
pub mod hackenbush;
#[cfg(test)]
mod laws;
pub mod nimber;
mod notation;
mod nus;
mod order;
mod outcome;
mod simplify;
mod thermal;
mod thermograph;

pub use canonical::Canonical;
pub use forms::{Form, Forms};
pub use outcome::{Convention, Outcome, Player};
pub use thermograph::Thermograph;
