//! One ruleset's packed keys as numbered nodes, for the searches of a [`MoveGraph`].

use super::keys::KeyGraph;
use crate::algorithms::memo::{KeyMemo, with_words};
use crate::algorithms::search::{Attempt, Halt, KeyMoves, MoveGraph, Node, Options, Refusal, Verdict};
use crate::base::Budget;
use crate::interp::Host;
use crate::ir::Player;
use crate::shape::packing::{FINISHED, MAX_KEY_WORDS, MORE_PARTS, Packing};
use crate::solver::keys::Keys;
use crate::solver::request::Request;
use crate::solver::state::Solver;
use crate::theory::Convention;
use crate::value::Value;

/// The node of the finished game. Those of the positions follow.
const ZERO: Node = 0;

#[derive(Default)]
pub struct NumberedKeys {
    keys: Keys,
    numbering: Numbering,
}

#[derive(Default)]
struct Numbering {
    /// The layout of the keys here, until they follow a wider one.
    packing: Packing,
    nodes: Option<KeyMemo>,
    words: Vec<u64>,
}

impl NumberedKeys {
    pub fn packing(&self) -> &Packing {
        &self.keys.packing
    }

    pub fn len(&self) -> usize {
        self.numbering.nodes.as_ref().map_or(0, KeyMemo::len)
    }

    pub fn bytes(&self) -> usize {
        self.numbering.nodes.as_ref().map_or(0, KeyMemo::bytes) + size_of_val(&self.numbering.words[..])
    }
}

impl Numbering {
    #[inline]
    fn node(&mut self, key: &[u64], budget: &Budget) -> Attempt<Node> {
        let Numbering { packing, nodes, words } = self;
        let nodes = nodes.get_or_insert_with(|| KeyMemo::new(packing.words, packing.bits));
        with_words!(packing.words, W => {
            let key: [u64; W] = std::array::from_fn(|word| key[word]);
            if let node @ 1.. = nodes.get(&key) {
                return Ok(node);
            }
            nodes.make_room::<W>(budget)?;
            words.extend(key);
            let node = Node::try_from(words.len() / W).ok().filter(|&node| node < Node::MAX / 2).ok_or(Refusal::Unpackable)?;
            nodes.set(&key, node);
            Ok(node)
        })
    }

    /// The same nodes in another layout.
    #[cold]
    fn follow(&mut self, keys: &mut Keys, budget: &Budget) -> Attempt<()> {
        let mut wider = Numbering { packing: keys.packing.clone(), ..Numbering::default() };
        for key in self.words.chunks(self.packing.words.max(1)) {
            wider.node(&keys.packing.pack(&self.packing.unpack(key)).ok_or(Refusal::Unpackable)?, budget)?;
            budget.spend(16)?;
        }
        (*self, keys.is_widened) = (wider, false);
        Ok(())
    }
}

pub struct KeyNodes<'a> {
    graph: KeyGraph<'a>,
    numbering: &'a mut Numbering,
    convention: Convention,
    /// Those of the node whose ending was asked for last.
    options: Options,
}

impl<'a> KeyNodes<'a> {
    pub fn new(solver: &'a mut Solver, request: &'a Request, numbered: &'a mut NumberedKeys) -> KeyNodes<'a> {
        let NumberedKeys { keys, numbering } = numbered;
        let graph = KeyGraph::new(solver, &request.position().ruleset, keys);
        KeyNodes { graph, numbering, convention: request.game.convention(), options: Options::default() }
    }

    pub fn host(&mut self) -> &mut dyn Host {
        self.graph.solver
    }

    pub fn node(&mut self, coords: &[Value]) -> Attempt<Node> {
        let KeyGraph { solver, keys, .. } = &mut self.graph;
        let key = keys.root(coords)?;
        if keys.is_widened {
            self.numbering.follow(keys, &solver.budget)?;
        }
        self.numbering.node(&key, &solver.budget)
    }

    /// Of a position of numbers that fit the layout.
    #[inline]
    pub fn node_at(&mut self, cell: &[i64]) -> Attempt<Node> {
        let mut key = [0; MAX_KEY_WORDS];
        self.numbering.packing.pack_cell(cell.iter().copied(), &mut key).ok_or(Refusal::Unpackable)?;
        self.numbering.node(&key, &self.graph.solver.budget)
    }
}

impl MoveGraph for KeyNodes<'_> {
    fn budget(&self) -> &Budget {
        self.graph.budget()
    }

    fn convention(&self) -> Convention {
        self.convention
    }

    /// The compiled code finds the ending and the options together.
    fn ending(&mut self, node: Node) -> Attempt<Option<Verdict>> {
        loop {
            let words = self.numbering.packing.words;
            self.options.length = 0;
            if node == ZERO {
                return Ok(None);
            }
            let key = &self.numbering.words[(node as usize - 1) * words..][..words];
            match self.graph.push_options(key, Player::Left, &mut self.options) {
                Err(Halt::Declined(_)) if self.graph.keys.is_widened => {
                    self.numbering.follow(self.graph.keys, &self.graph.solver.budget)?
                }
                ending => return Ok(ending?.map(|ending| Verdict::declared(ending, Player::Left))),
            }
        }
    }

    fn push_options(&mut self, _: Node, _: Player, options: &mut Vec<Node>) -> Attempt<()> {
        for key in self.options.words[..self.options.length].chunks_exact(self.numbering.packing.words) {
            options.push(match key[0] {
                flags if flags & MORE_PARTS != 0 => return Err(Refusal::Splits.into()),
                flags if flags & FINISHED != 0 => ZERO,
                _ => self.numbering.node(key, &self.graph.solver.budget)?,
            });
        }
        Ok(())
    }
}
