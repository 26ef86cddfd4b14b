//! Impartial games under misère play: canonical forms, the genus, and quotients.

mod forms;
mod monoid;
mod quotient;
mod transitions;

pub use forms::{Genus, MisereForm, MisereForms, tame_sum};
pub use monoid::Monoid;
pub use quotient::Quotient;
