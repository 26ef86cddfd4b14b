//! Short games as they are written, for the operations whose value depends on the form.

use super::{Form, Forms, Player};
use crate::base::{Budget, Map, Result, stack::deep};

/// A form in a [`Literals`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Literal(usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operation {
    Conjunctive,
    Selective,
    Ordinal,
}

#[derive(Default)]
pub struct Literals {
    nodes: Vec<([Vec<Literal>; 2], Form)>,
    numbers: Map<[Vec<Literal>; 2], Literal>,
    sums: Map<(Operation, Literal, Literal), Literal>,
    products: Map<(Literal, Literal), Form>,
}

impl Literals {
    pub fn form(&mut self, mut options: [Vec<Literal>; 2], forms: &mut Forms, budget: &Budget) -> Result<Literal> {
        for side in &mut options {
            side.sort_unstable_by_key(|option| option.0);
            side.dedup();
        }
        if let Some(&known) = self.numbers.get(&options) {
            return Ok(known);
        }
        let [left, right] =
            options.each_ref().map(|side| Vec::from_iter(side.iter().map(|&option| self.value(option))));
        self.nodes.push((options.clone(), forms.build(&left, &right, budget)?));
        Ok(*self.numbers.entry(options).or_insert(Literal(self.nodes.len() - 1)))
    }

    pub fn value(&self, g: Literal) -> Form {
        self.nodes[g.0].1
    }

    pub fn options(&self, g: Literal, player: Player) -> Vec<Literal> {
        self.nodes[g.0].0[player as usize].clone()
    }

    /// A move is made in both parts.
    pub fn conjunctive_sum(&mut self, g: Literal, h: Literal, forms: &mut Forms, budget: &Budget) -> Result<Literal> {
        self.sum(Operation::Conjunctive, g, h, forms, budget)
    }

    /// A move is made in either part, or in both.
    pub fn selective_sum(&mut self, g: Literal, h: Literal, forms: &mut Forms, budget: &Budget) -> Result<Literal> {
        self.sum(Operation::Selective, g, h, forms, budget)
    }

    /// A move in the base g also removes h.
    pub fn ordinal_sum(&mut self, g: Literal, h: Literal, forms: &mut Forms, budget: &Budget) -> Result<Literal> {
        self.sum(Operation::Ordinal, g, h, forms, budget)
    }

    fn sum(
        &mut self,
        operation: Operation,
        g: Literal,
        h: Literal,
        forms: &mut Forms,
        budget: &Budget,
    ) -> Result<Literal> {
        budget.spend(8)?;
        if let Some(&known) = self.sums.get(&(operation, g, h)) {
            return Ok(known);
        }
        let mut options = [vec![], vec![]];
        for (player, side) in Player::BOTH.into_iter().zip(&mut options) {
            let (mut in_g, mut in_h) = (self.options(g, player), self.options(h, player));
            match operation {
                Operation::Conjunctive => {}
                Operation::Selective => _ = (in_g.push(g), in_h.push(h)),
                Operation::Ordinal => *side = std::mem::replace(&mut in_g, vec![g]),
            }
            for (a, b) in in_g.iter().flat_map(|&a| in_h.iter().map(move |&b| (a, b))).filter(|&pair| pair != (g, h)) {
                side.push(deep(|| self.sum(operation, a, b, forms, budget))?);
            }
        }
        let sum = self.form(options, forms, budget)?;
        self.sums.insert((operation, g, h), sum);
        Ok(sum)
    }

    /// The options are g′h + gh′ − g′h′: Left's where both moves are one player's, and else Right's.
    pub fn conway_product(&mut self, g: Literal, h: Literal, forms: &mut Forms, budget: &Budget) -> Result<Form> {
        budget.spend(8)?;
        if let Some(&known) = self.products.get(&(g, h)) {
            return Ok(known);
        }
        let mut options = [vec![], vec![]];
        for (first, second) in Player::BOTH.into_iter().flat_map(|first| Player::BOTH.map(|second| (first, second))) {
            let in_h = self.options(h, second);
            for (a, b) in self.options(g, first).into_iter().flat_map(|a| in_h.iter().map(move |&b| (a, b))) {
                let mut product = |g, h| deep(|| self.conway_product(g, h, forms, budget));
                let (after_g, after_h, after_both) = (product(a, h)?, product(g, b)?, product(a, b)?);
                let sum = forms.add(after_g, after_h, budget)?;
                options[usize::from(first != second)].push(forms.subtract(sum, after_both, budget)?);
            }
        }
        let product = forms.build(&options[0], &options[1], budget)?;
        self.products.insert((g, h), product);
        Ok(product)
    }
}
