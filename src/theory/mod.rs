//! Combinatorial game theory, free of the language: outcomes, nimbers, and the values of short, loopy and misère games.

mod arithmetic;
mod atomic;
mod canonical;
mod cgsuite;
mod dyadic;
mod exchange;
mod form;
mod forms;
mod graphs;
pub mod hackenbush;
#[cfg(test)]
mod laws;
mod literal;
mod loopy;
mod loopy_notation;
pub mod misere;
pub mod nimber;
mod notation;
mod nus;
mod operators;
mod order;
mod outcome;
mod scoring;
mod simplify;
mod smith;
mod stoppers;
mod thermal;
mod thermograph;

pub use atomic::Weights;
pub use canonical::Canonical;
pub use form::Form;
pub use forms::Forms;
pub use graphs::{Target, components};
pub use literal::{Literal, Literals};
pub use loopy::Vertex;
pub use operators::Uptimal;
pub use outcome::{Convention, Outcome, Player};
pub use scoring::{Gain, Points};
pub use smith::{SmithValue, smith_values};
pub use stoppers::Sides;
pub use thermograph::Thermograph;
