//! What the searches know of a game: numbered positions and the moves between them.

use std::sync::Arc;

use super::nodes::{FIRST_MARK, Node};
use super::refusal::Refusal;
use crate::base::{Budget, Error};
use crate::ir::Ending;
use crate::theory::{Convention, Player, Points};

/// Nothing is borrowed across a call, as a rule may start another search.
pub trait MoveGraph {
    fn budget(&self) -> &Budget;
    /// Appends a player's options. Each is a sum of nodes, closed by [`END`].
    fn push_options(&mut self, node: Node, player: Player, options: &mut Vec<Node>) -> Attempt<()>;
    /// How play ends at the node, if the rules declare that it does.
    fn ending(&mut self, _: Node) -> Attempt<Option<Verdict>> {
        Ok(None)
    }

    /// Whether one player is to move at both nodes, so that a move between them has earned another.
    fn has_same_mover(&self, _: Node, _: Node) -> bool {
        false
    }

    fn convention(&self) -> Convention {
        Convention::Normal
    }
}

/// For the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Loss,
    Draw,
    Win,
}

impl Verdict {
    /// From the worst to the best.
    pub const ALL: [Verdict; 3] = [Verdict::Loss, Verdict::Draw, Verdict::Win];

    #[inline]
    pub fn declared(ending: Ending, mover: Player) -> Verdict {
        ending.winner(mover).map_or(Verdict::Draw, |winner| if winner == mover { Verdict::Win } else { Verdict::Loss })
    }

    /// By the sign of the mover's lead.
    pub fn of_lead(lead: &Points) -> Verdict {
        Verdict::ALL[(lead.cmp(&Points::ZERO) as isize + 1) as usize]
    }

    /// How it goes for the other player.
    pub fn opposite(self) -> Verdict {
        Verdict::ALL[2 - self as usize]
    }

    /// How it goes for the player who has moved here.
    pub fn before(self, again: bool) -> Verdict {
        if again { self } else { self.opposite() }
    }

    pub fn without_a_move(convention: Convention) -> Verdict {
        if convention == Convention::Misere { Verdict::Win } else { Verdict::Loss }
    }
}

/// In a list of options, closes each one. An option is a sum of the nodes before it.
pub const END: Node = FIRST_MARK;

/// Why a search gave no value.
pub enum Halt {
    Error(Error),
    /// Each of these has a move to the next, and the last to the first. There are none for a loopy form.
    Cycle(Arc<[Node]>),
    /// A rule asked a question whose answer depends on that rule's own moves.
    Circular(Node),
    /// It was looking for a Grundy value, and met a partizan position.
    Partizan,
    /// It was looking for a value, and met a position where the rules declare how play ends, or have `again`.
    Declared(Node),
    /// It met more positions than it was allowed.
    Spent,
    /// The method does not suit the game, for this reason. Another may.
    Declined(Refusal),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Error(error)
    }
}

impl From<Refusal> for Halt {
    fn from(refusal: Refusal) -> Halt {
        Halt::Declined(refusal)
    }
}

pub type Attempt<T> = Result<T, Halt>;

/// The options in a list, each a sum of nodes.
pub fn sums(options: &[Node]) -> impl Iterator<Item = &[Node]> {
    options.split_inclusive(|&node| node == END).map(|option| &option[..option.len() - 1])
}
