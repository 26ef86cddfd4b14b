//! Numbers the positions that a search meets. A position is known by a string of bytes, which is compared whole.

use hashbrown::HashTable;

use crate::base::{Budget, Error, Result, hash_of};

pub type Node = u32;

/// The numbers from here on are free to serve as marks.
pub const FIRST_MARK: Node = Node::MAX - 8;

#[derive(Default)]
pub struct Nodes {
    keys: Vec<u8>,
    ends: Vec<u32>,
    /// With each node its hash, so that growing the table reads no key.
    table: HashTable<(Node, u32)>,
}

fn spread(hash: u32) -> u64 {
    u64::from(hash) * 0x1_0000_0001
}

impl Nodes {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn bytes(&self) -> usize {
        self.keys.len() + size_of_val(&self.ends[..]) + self.table.allocation_size()
    }

    pub fn key(&self, node: Node) -> &[u8] {
        let start = node.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.keys[start as usize..self.ends[node as usize] as usize]
    }

    pub fn intern(&mut self, key: &[u8], budget: &Budget) -> Result<Node> {
        let hash = hash_of(key) as u32;
        if let Some((node, _)) = self.table.find(spread(hash), |&(node, own)| own == hash && self.key(node) == key) {
            return Ok(*node);
        }
        let node = self.len() as Node;
        if self.keys.len() + key.len() >= FIRST_MARK as usize {
            return Err(Error::too_large("the search has reached its limit of 4 GB of coordinates"));
        }
        if self.table.len() == self.table.capacity() {
            budget.reserve::<u8>(2 * self.table.allocation_size())?;
        }
        self.keys.extend_from_slice(key);
        self.ends.push(self.keys.len() as u32);
        self.table.insert_unique(spread(hash), (node, hash), |&(_, hash)| spread(hash));
        budget.spend(4 + key.len() / 8)?;
        Ok(node)
    }
}

/// Appends a number in as few bytes as it needs, seven bits to each.
pub fn write_number(key: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        key.push(number as u8 | 0x80);
        number >>= 7;
    }
    key.push(number as u8);
}

pub fn read_number(key: &mut &[u8]) -> u64 {
    let length = key.iter().position(|byte| *byte < 0x80).map_or(key.len(), |last| last + 1);
    let (own, rest) = key.split_at(length);
    *key = rest;
    own.iter().rev().fold(0, |number, byte| number << 7 | u64::from(byte & 0x7f))
}
