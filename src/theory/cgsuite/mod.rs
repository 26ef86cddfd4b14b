//! Reads games in the notations that CGSuite prints.

mod cursor;
mod misere;
mod partizan;
