//! Outcome classes.

/// Who wins with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Outcome {
    /// The previous player.
    P,
    /// The next player.
    N,
    /// Left, whoever starts.
    L,
    /// Right, whoever starts.
    R,
    /// Nobody: a draw.
    D,
}

impl Outcome {
    pub fn impartial(mover_loses: bool) -> Outcome {
        if mover_loses { Outcome::P } else { Outcome::N }
    }
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        std::fmt::Debug::fmt(self, f)
    }
}
