//! Misère canonical forms. Each is kept once, so two games are equal in every misère sum just if their ids are.

use num_bigint::BigUint;

use crate::base::{Budget, Map, Result, stack::deep};
use crate::theory::nimber::mex;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MisereForm(u32);

impl MisereForm {
    pub fn number(self) -> u32 {
        self.0
    }

    /// The number must be that of a form in the same store.
    pub fn numbered(number: u32) -> MisereForm {
        MisereForm(number)
    }
}

#[derive(Clone)]
pub struct Genus {
    /// The Grundy value under normal play.
    pub normal: usize,
    /// The misère Grundy values of g, g + *2, g + *2 + *2, …, up to the two that then alternate for ever.
    pub misere: Vec<usize>,
    /// Whether every position below has the first two values of some position of Nim.
    pub is_tame: bool,
}

impl Genus {
    fn at(&self, twos: usize) -> usize {
        let start = self.misere.len() - 2;
        self.misere[if twos < start { twos } else { start + (twos - start) % 2 }]
    }

    /// Whether it plays as a sum of heaps of one counter does: its two values differ.
    pub fn is_fickle(&self) -> bool {
        self.normal != self.misere[0]
    }
}

/// The misère Grundy value of a sum of tame games, each with its normal value and whether it is fickle. It is Bouton's rule.
pub fn tame_sum(parts: &[(BigUint, bool)]) -> BigUint {
    let start = BigUint::from(parts.iter().all(|(_, is_fickle)| *is_fickle));
    parts.iter().fold(start, |sum, (value, _)| sum ^ value)
}

struct Node {
    /// Ascending.
    options: Vec<MisereForm>,
    birthday: usize,
    is_nim_heap: bool,
    genus: Genus,
}

pub struct MisereForms {
    nodes: Vec<Node>,
    numbers: Map<Vec<MisereForm>, MisereForm>,
    sums: Map<(MisereForm, MisereForm), MisereForm>,
}

impl Default for MisereForms {
    fn default() -> MisereForms {
        let zero = Node {
            options: vec![],
            birthday: 0,
            is_nim_heap: true,
            genus: Genus { normal: 0, misere: vec![1, 2, 0], is_tame: true },
        };
        MisereForms { nodes: vec![zero], numbers: Map::from_iter([(vec![], MisereForms::ZERO)]), sums: Map::default() }
    }
}

impl MisereForms {
    pub const ZERO: MisereForm = MisereForm(0);

    pub fn options(&self, g: MisereForm) -> &[MisereForm] {
        &self.nodes[g.0 as usize].options
    }

    pub fn birthday(&self, g: MisereForm) -> usize {
        self.nodes[g.0 as usize].birthday
    }

    pub fn genus(&self, g: MisereForm) -> &Genus {
        &self.nodes[g.0 as usize].genus
    }

    pub fn is_nim_heap(&self, g: MisereForm) -> bool {
        self.nodes[g.0 as usize].is_nim_heap
    }

    pub fn build(&mut self, mut options: Vec<MisereForm>, budget: &Budget) -> Result<MisereForm> {
        options.sort_unstable();
        options.dedup();
        budget.spend(8 * options.len())?;
        if let Some(&known) = self.numbers.get(&options) {
            return Ok(known);
        }
        let form = self.simpler(&options, budget)?.unwrap_or_else(|| {
            let birthday = options.iter().map(|&option| self.birthday(option) + 1).fold(0, usize::max);
            let is_nim_heap = birthday == options.len() && options.iter().all(|&option| self.is_nim_heap(option));
            self.nodes.push(Node { genus: self.genus_from(&options), options: options.clone(), birthday, is_nim_heap });
            MisereForm(self.nodes.len() as u32 - 1)
        });
        self.numbers.insert(options, form);
        Ok(form)
    }

    /// Conway's rule: G equals H if it has all the options of H, and each other option has a move to H. If H is 0, the
    /// player to move must also win G. Such an H is an option of the option that is born last.
    fn simpler(&self, options: &[MisereForm], budget: &Budget) -> Result<Option<MisereForm>> {
        let has = |among: &[MisereForm], form: &MisereForm| among.binary_search(form).is_ok();
        let last = options.iter().copied().max_by_key(|&option| self.birthday(option)).unwrap_or(MisereForms::ZERO);
        let is_won = options.iter().any(|&option| self.genus(option).misere[0] == 0);
        for &h in self.options(last) {
            budget.tick()?;
            if options.iter().all(|option| has(self.options(h), option) || has(self.options(*option), &h))
                && self.options(h).iter().all(|option| has(options, option))
                && (h != MisereForms::ZERO || is_won)
            {
                return Ok(Some(h));
            }
        }
        Ok(None)
    }

    /// There is at least one option. A move in a *2 leaves the sum with one fewer, or that with *1 added.
    fn genus_from(&self, options: &[MisereForm]) -> Genus {
        let genera = || options.iter().map(|&option| self.genus(option));
        let normal = mex(genera().map(|genus| genus.normal), options.len());
        let settled = genera().map(|genus| genus.misere.len()).fold(0, usize::max);
        let mut misere: Vec<usize> = vec![];
        let repeats = |values: &[usize]| matches!(values, [.., a, _, b] if a == b);
        while misere.len() <= settled || !repeats(&misere) {
            let in_a_two = misere.last().into_iter().flat_map(|&last| [last, last ^ 1]);
            misere.push(mex(genera().map(|genus| genus.at(misere.len())).chain(in_a_two), options.len() + 2));
        }
        while repeats(&misere) {
            misere.pop();
        }
        let is_tame = genera().all(|genus| genus.is_tame) && (normal == misere[0] || normal + misere[0] == 1);
        Genus { normal, misere, is_tame }
    }

    pub fn add(&mut self, g: MisereForm, h: MisereForm, budget: &Budget) -> Result<MisereForm> {
        let (g, h) = (g.min(h), g.max(h));
        if let Some(known) = (g == MisereForms::ZERO).then_some(h).or_else(|| self.sums.get(&(g, h)).copied()) {
            return Ok(known);
        }
        let mut options = vec![];
        for (moved, rest) in [(g, h), (h, g)] {
            for place in 0..self.options(moved).len() {
                options.push(deep(|| self.add(self.options(moved)[place], rest, budget))?);
            }
        }
        let sum = self.build(options, budget)?;
        self.sums.insert((g, h), sum);
        Ok(sum)
    }
}
