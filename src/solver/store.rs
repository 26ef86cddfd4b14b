//! The positions that the searches have met, as numbered nodes, and what they have found of them.

use std::sync::Arc;

use smallvec::SmallVec;

use super::codec::Codec;
use crate::algorithms::search::nodes::{Nodes, read_number};
use crate::algorithms::search::{Node, NodeMemo, Retrograde, ScoreCodes, Verdict};
use crate::base::Map;
use crate::theory::{Convention, Gain, Player, Sides, SmithValue};

/// The head of a key that lists the nodes of a sum.
pub const SUM: u64 = 0;
/// The head of a key for a form or a negated position.
pub const OTHER: u64 = 1;
/// The heads from here on are those of the rulesets.
pub const FIRST_RULESET: u64 = 2;

pub type Parts = SmallVec<[Node; 8]>;

/// What a depth-first search of nodes computes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Grundy(Convention),
    Verdicts(Convention),
    Form,
    MisereForm,
    Remoteness,
    /// Of positions with their movers. Left is always to move in an impartial game.
    Score {
        is_impartial: bool,
    },
}

/// One player's moves in a part.
#[derive(Default)]
pub struct Moves {
    /// Each is a sum of nodes, closed by `END`.
    pub options: Vec<Node>,
    /// One for each option, or none if the rules have no gains.
    pub gains: Vec<Gain>,
}

/// What the searches of one kind have found.
#[derive(Default)]
pub struct Found {
    pub values: NodeMemo,
    /// For a node without a value, a cycle that play reaches from it.
    pub cycles: Map<Node, Arc<[Node]>>,
}

#[derive(Default)]
pub struct Store {
    pub nodes: Nodes,
    pub codec: Codec,
    /// Room to write a key in.
    pub key: Vec<u8>,
    /// Room for packed keys.
    pub words: Vec<u64>,
    /// The options of the positions that stand in sums, where each is asked for many times.
    pub options: Map<(Node, Player), Arc<Moves>>,
    found: [Found; 9],
    pub scores: ScoreCodes,
    pub smith: Map<Node, SmithValue>,
    pub sides: Map<Node, Sides>,
    /// These are by convention.
    pub loopy_verdicts: [Map<Node, [Verdict; 2]>; 2],
    pub retrograde: [Retrograde; 2],
    /// The same for positions with their movers.
    pub alternating: [Retrograde; 2],
}

impl Store {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn found(&mut self, kind: Kind) -> &mut Found {
        &mut self.found[match kind {
            Kind::Grundy(convention) => convention as usize,
            Kind::Verdicts(convention) => 2 + convention as usize,
            Kind::Form => 4,
            Kind::MisereForm => 5,
            Kind::Remoteness => 6,
            Kind::Score { is_impartial } => 7 + usize::from(is_impartial),
        }]
    }

    pub fn bytes(&self) -> usize {
        2 * self.nodes.bytes() + self.retrograde.iter().chain(&self.alternating).map(Retrograde::bytes).sum::<usize>()
    }

    /// The nodes that a node is the sum of: just itself, if it is one position.
    pub fn parts(&self, node: Node) -> Parts {
        let mut key = self.nodes.key(node);
        if read_number(&mut key) != SUM {
            return smallvec::smallvec![node];
        }
        std::iter::from_fn(|| (!key.is_empty()).then(|| read_number(&mut key) as Node)).collect()
    }
}
