//! The store of loopy positions, beside that of the short games.

use super::{Canonical, Form, Player};
use crate::base::Map;

/// A position in which endless play has a fixed winner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Node {
    Short(Form),
    /// In simplest form, and kept once. No play in it alternates for ever.
    Stopper(u32),
    /// No stopper was found for it.
    Other(u32),
    /// A position of the graph in hand, which is not in the store yet.
    Draft(u32),
}

/// Left's, then Right's.
pub type Options = [Vec<Node>; 2];

/// A game's onside and offside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Sides {
    pub(super) on: Node,
    pub(super) off: Node,
}

impl From<Node> for Sides {
    fn from(stopper: Node) -> Sides {
        Sides { on: stopper, off: stopper }
    }
}

impl From<Form> for Sides {
    fn from(form: Form) -> Sides {
        Node::Short(form).into()
    }
}

impl Sides {
    pub fn as_short(self) -> Option<Form> {
        if let (Node::Short(form), true) = (self.on, self.on == self.off) { Some(form) } else { None }
    }

    /// The side on which this player wins endless play, if a stopper was found for it.
    pub fn side(self, player: Player) -> Option<Sides> {
        Some(if player == Player::Left { self.on } else { self.off })
            .filter(|side| !matches!(side, Node::Other(_)))
            .map(Into::into)
    }

    /// None unless both sides have been found.
    pub fn is_stopper(self) -> Option<bool> {
        Some(self.side(Player::Left)? == self.side(Player::Right)?)
    }

    /// The game with the onside of this one, and the offside of the other.
    pub fn and(self, other: Sides) -> Sides {
        Sides { on: self.on, off: other.off }
    }
}

/// Whether Left survives in the difference of two positions, when this player is to move.
pub type Survivals = Map<(Node, Node, Player), bool>;

#[derive(Default)]
pub struct Stoppers {
    /// Of the stoppers and the others alike.
    pub options: Vec<Options>,
    pub by_options: Map<Options, Node>,
    /// The first number of each strongly connected set of stoppers, by its options in a standard order.
    pub cycles: Map<Vec<Options>, u32>,
    pub survivals: Survivals,
    pub negatives: Map<Node, Node>,
    /// The onsides of sums.
    pub sums: Map<(Node, Node), Node>,
    pub imported: Map<Canonical, Sides>,
}
