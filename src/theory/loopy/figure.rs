//! Takes values that may be loopy out of a store and into one.

use std::sync::Arc;

use crate::base::{Budget, Result};
use crate::theory::canonical::{Figure, Loopy, Shape};
use crate::theory::graphs::{Target, ranks, relabelled};
use crate::theory::stoppers::{Node, Options, Sides};
use crate::theory::{Canonical, Forms};

impl Forms {
    pub fn export_sides(&mut self, g: Sides) -> Canonical {
        if let Some(short) = g.as_short() {
            return self.export(short);
        }
        let loopy = Loopy { on: self.figure(g.on), off: self.figure(g.off), is_simplest: g.is_stopper().is_some() };
        let value = Canonical(Arc::new(Shape::Loopy(loopy)));
        self.stoppers.imported.insert(value.clone(), g);
        value
    }

    /// Its positions are numbered in a way that does not depend on the store.
    fn figure(&mut self, node: Node) -> Figure {
        if let Node::Short(form) = node {
            return Figure { root: Target::Leaf(self.export(form)), positions: vec![] };
        }
        let (draft, _) = self.with_positions_below(vec![[vec![node], vec![]]], |_| true);
        let mut target = |option: &Node| match *option {
            Node::Short(form) => Target::Leaf(self.export(form)),
            Node::Draft(number) | Node::Stopper(number) | Node::Other(number) => Target::Inner(number as usize - 1),
        };
        let graph = Vec::from_iter(
            draft[1..]
                .iter()
                .map(|options| options.each_ref().map(|side| Vec::from_iter(side.iter().map(&mut target)))),
        );
        let ranks = ranks(&graph);
        let mut positions = vec![Default::default(); ranks.iter().max().map_or(0, |most| most + 1)];
        graph.iter().zip(&ranks).for_each(|(options, &rank)| positions[rank] = relabelled(options, &ranks));
        Figure { root: Target::Inner(ranks[0]), positions }
    }

    pub fn import_sides(&mut self, value: &Canonical, budget: &Budget) -> Result<Sides> {
        let Shape::Loopy(loopy) = &*value.0 else { return self.import(value, budget).map(Into::into) };
        if let Some(&known) = self.stoppers.imported.get(value) {
            return Ok(known);
        }
        let mut side = |figure: &Figure, settle: fn(&mut Forms, Vec<Options>, &Budget) -> Result<Vec<Node>>| {
            let mut node = |target: &Target<Canonical>| match target {
                Target::Leaf(short) => self.import(short, budget).map(Node::Short),
                Target::Inner(number) => Ok(Node::Draft(*number as u32)),
            };
            let (root, mut draft) = (node(&figure.root)?, vec![]);
            for [left, right] in &figure.positions {
                draft.push([
                    left.iter().map(&mut node).collect::<Result<_>>()?,
                    right.iter().map(&mut node).collect::<Result<_>>()?,
                ]);
            }
            settle(self, draft, budget)
                .map(|values| if let Node::Draft(number) = root { values[number as usize] } else { root })
        };
        let sides = Sides {
            on: side(&loopy.on, |forms, draft, budget| forms.onsides(&draft, budget))?,
            off: side(&loopy.off, Forms::offsides)?,
        };
        self.stoppers.imported.insert(value.clone(), sides);
        Ok(sides)
    }
}
