//! What a long computation reports.

use std::sync::Arc;
use std::time::Duration;

use super::words;

pub struct Progress {
    pub elapsed: Duration,
    pub positions: u64,
    /// Since the last report.
    pub positions_a_second: u64,
    pub memory: usize,
    /// Of a search for the winner: how many of the first moves are settled, and how many there are.
    pub first_moves: Option<(usize, usize)>,
}

impl Progress {
    /// "12 s, 85 MB, 3,000,000 positions (250,000/s), 3 of 14 first moves settled".
    pub fn in_words(&self) -> String {
        let mut text = format!("{} s, {}", self.elapsed.as_secs(), words::bytes(self.memory));
        if self.positions > 0 {
            let [all, rate] = [self.positions, self.positions_a_second].map(words::grouped);
            text += &format!(", {all} positions ({rate}/s)");
        }
        if let Some((settled, all)) = self.first_moves {
            text += &format!(", {settled} of {all} first moves settled");
        }
        text
    }
}

pub type ProgressHook = Arc<dyn Fn(&Progress) + Send + Sync>;
