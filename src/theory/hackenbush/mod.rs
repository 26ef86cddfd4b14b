//! Hackenbush on any graph.
//!
//! By the colon principle, what hangs from one vertex counts only by its value. So a picture is valued block by
//! block, from the top down, and only a block that no theorem covers is searched.

mod blocks;
mod branch;
#[cfg(test)]
mod tests;

use blocks::Block;
pub use blocks::grounded;
use branch::Branch;
use num_bigint::BigUint;

use super::forms::Options;
use super::{Form, Forms, Player};
use crate::base::stack::deep;
use crate::base::{Budget, Map, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Colour {
    Blue,
    Red,
    Green,
}

impl Colour {
    pub fn from_letter(letter: char) -> Option<Colour> {
        match letter.to_ascii_uppercase() {
            'B' | 'L' => Some(Colour::Blue),
            'R' => Some(Colour::Red),
            'G' | 'E' => Some(Colour::Green),
            _ => None,
        }
    }

    pub fn is_cut_by(self, player: Player) -> bool {
        !matches!((self, player), (Colour::Blue, Player::Right) | (Colour::Red, Player::Left))
    }
}

/// Vertex 0 is the ground, and the vertices are numbered densely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Edge {
    pub ends: (usize, usize),
    pub colour: Colour,
}

/// The value of a picture. Edges that do not reach the ground count for nothing.
pub fn value(edges: &[Edge], forms: &mut Forms, budget: &Budget) -> Result<Form> {
    let loads = vec![Branch::default(); blocks::vertex_count(edges)];
    Solver { forms, budget, searched: Map::default(), raised: Map::default() }.picture(edges, loads)
}

/// A block that stands on vertex 0, with the value that hangs from each vertex.
#[derive(PartialEq, Eq, Hash)]
struct Loaded {
    edges: Vec<Edge>,
    loads: Vec<Form>,
}

struct Solver<'a> {
    forms: &'a mut Forms,
    budget: &'a Budget,
    searched: Map<Loaded, Form>,
    raised: Map<(Colour, Form), Form>,
}

impl Solver<'_> {
    /// The value of `edges` with `loads[v]` hanging from each vertex `v`.
    fn picture(&mut self, edges: &[Edge], mut loads: Vec<Branch>) -> Result<Form> {
        self.budget.spend(16 * edges.len())?;
        for block in blocks::from_the_top(edges, loads.len()) {
            let branch = self.block(&block, &mut loads)?;
            let beside = std::mem::take(&mut loads[block.root]);
            loads[block.root] = beside.add(branch, self.forms, self.budget)?;
        }
        Ok(loads[0].form(self.forms))
    }

    /// The value of a block with all that it carries, which is taken out of `loads`.
    fn block(&mut self, block: &Block, loads: &mut [Branch]) -> Result<Branch> {
        if let [Edge { ends: (a, b), colour }] = block.edges[..] {
            let top = if a == block.root { b } else { a };
            let load = if a == b { Branch::default() } else { std::mem::take(&mut loads[top]) };
            return self.raise(colour, load);
        }
        let (vertices, edges) = block.renumbered();
        let mut carried = vec![Form::ZERO];
        carried.extend(vertices.iter().map(|&vertex| std::mem::take(&mut loads[vertex]).form(self.forms)));
        self.cyclic(Loaded { edges, loads: carried }).map(Branch::Other)
    }

    /// The ordinal sum of one edge and `load`.
    fn raise(&mut self, colour: Colour, load: Branch) -> Result<Branch> {
        self.budget.spend(load.cost())?;
        let load = match load.raised(colour, self.forms) {
            Ok(branch) => return Ok(branch),
            Err(load) => load,
        };
        if let Some(&known) = self.raised.get(&(colour, load)) {
            return Ok(Branch::Other(known));
        }
        // Raising keeps the order of games, so the load's canonical options stay canonical. A cut of a green edge is
        // confused with them all. A cut of any other is dominated: that load is no number, so both players have options.
        let mut sides = [Options::new(), Options::new()];
        for (side, player) in sides.iter_mut().zip(Player::BOTH) {
            if colour == Colour::Green {
                side.push(Form::ZERO);
            }
            for option in self.forms.unsorted_options(load, player, self.budget)? {
                side.push(deep(|| self.raise(colour, Branch::Other(option)))?.form(self.forms));
            }
        }
        let form = self.forms.with_canonical_options(sides);
        self.raised.insert((colour, load), form);
        Ok(Branch::Other(form))
    }

    /// The value of a block in which every edge lies on a cycle.
    fn cyclic(&mut self, block: Loaded) -> Result<Form> {
        self.budget.spend(block.edges.len())?;
        if let Some(&known) = self.searched.get(&block) {
            return Ok(known);
        }
        let form = match self.fused(&block) {
            Some(form) => form,
            None => deep(|| self.search(&block))?,
        };
        self.budget.count(1);
        self.searched.insert(block, form);
        Ok(form)
    }

    /// The fusion principle: in an impartial picture a cycle shrinks to a point, and each of its edges to a loop.
    fn fused(&mut self, block: &Loaded) -> Option<Form> {
        if block.edges.iter().any(|edge| edge.colour != Colour::Green) {
            return None;
        }
        let mut nimber = BigUint::from(block.edges.len() % 2);
        for &load in &block.loads {
            nimber ^= Branch::nimber_of(load, self.forms)?;
        }
        Some(Branch::nimber(nimber).form(self.forms))
    }

    /// A move cuts an edge of the block, or is made in one of the loads.
    fn search(&mut self, block: &Loaded) -> Result<Form> {
        let mut sides = [vec![], vec![]];
        for (index, edge) in block.edges.iter().enumerate() {
            if index > 0 && block.edges[index - 1] == *edge {
                continue;
            }
            let mut rest = block.edges.clone();
            rest.remove(index);
            let option = self.picture(&rest, block.loads.iter().copied().map(Branch::Other).collect())?;
            for (side, player) in sides.iter_mut().zip(Player::BOTH) {
                side.extend(edge.colour.is_cut_by(player).then_some(option));
            }
        }
        for (vertex, &load) in block.loads.iter().enumerate().filter(|&(_, &load)| load != Form::ZERO) {
            for (side, player) in sides.iter_mut().zip(Player::BOTH) {
                for option in self.forms.options(load, player, self.budget)? {
                    let mut loads = block.loads.clone();
                    loads[vertex] = option;
                    side.push(self.cyclic(Loaded { edges: block.edges.clone(), loads })?);
                }
            }
        }
        self.forms.build(&sides[0], &sides[1], self.budget)
    }
}
