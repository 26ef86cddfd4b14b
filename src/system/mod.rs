//! All that a session needs of the operating system.

pub mod certificates;
mod files;
mod limits;
pub mod saving;
mod share;

use std::sync::Arc;

pub use files::Disk;
pub use limits::MAPPED_A_THREAD;
pub use share::Share;

use crate::session::Options;

/// For a session with this machine's files, clock, memory and cores.
pub fn options(max_memory: Option<usize>, threads: Option<usize>) -> Options {
    Options { limits: limits::limits(max_memory, threads), files: Some(Arc::new(Disk)), ..Options::default() }
}
