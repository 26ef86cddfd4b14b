//! What the threads of one search for the winner tell each other.
//!
//! Each has a memo of its own, so the inner loop shares nothing. Now and then a thread passes on the results that took
//! much work, and the path that it is on, so that the others turn to different options.

use std::sync::{Mutex, PoisonError};

use crate::ir::Player;

/// Who is to move, and with what aim. Where the rules declare draws, one player of the two counts a draw as a win.
#[derive(Clone, Copy)]
pub struct Turn {
    pub player: Player,
    pub is_draw_enough: bool,
}

/// A position, whose turn it is, and whether that player wins.
pub type Finding<const W: usize> = ([u64; W], Turn, bool);

pub struct Exchange<const W: usize>(Mutex<Vec<Mailbox<W>>>);

#[derive(Clone, Default)]
struct Mailbox<const W: usize> {
    findings: Vec<Finding<W>>,
    path: Vec<[u64; W]>,
}

/// One thread's end of an exchange.
pub struct Member<'a, const W: usize> {
    exchange: &'a Exchange<W>,
    number: usize,
    pub outbox: Vec<Finding<W>>,
    /// Those of the other threads, at the last swap.
    paths: Vec<Vec<[u64; W]>>,
}

impl<const W: usize> Exchange<W> {
    pub fn new(threads: usize) -> Exchange<W> {
        Exchange(Mutex::new(vec![Mailbox::default(); threads]))
    }

    pub fn member(&self, number: usize) -> Member<'_, W> {
        Member { exchange: self, number, outbox: vec![], paths: vec![] }
    }
}

impl<const W: usize> Member<'_, W> {
    /// Sends the outbox and the path, and gives what the others have found.
    pub fn swap(&mut self, path: Vec<[u64; W]>) -> Vec<Finding<W>> {
        let mut all = self.exchange.0.lock().unwrap_or_else(PoisonError::into_inner);
        self.paths.clear();
        for (_, other) in all.iter_mut().enumerate().filter(|(number, _)| *number != self.number) {
            other.findings.extend(&self.outbox);
            self.paths.push(other.path.clone());
        }
        self.outbox.clear();
        all[self.number].path = path;
        std::mem::take(&mut all[self.number].findings)
    }

    /// Whether another thread is searching this position, so many moves below the root.
    pub fn is_taken(&self, key: &[u64; W], depth: usize) -> bool {
        self.paths.iter().any(|path| path.get(depth) == Some(key))
    }
}
