//! Code that fills a table key by key. It reads the options' cells as it makes the moves, and never lists them.

mod answers;
mod cell;
mod descent;
mod scores;
