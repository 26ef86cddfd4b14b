//! The stops of a stopper. Play stops at a number, at a number plus `over` or `under`, or at `on` or `off`.

use std::cmp::Ordering;

use num_rational::BigRational;

use crate::base::stack::deep;
use crate::base::{Budget, Map, Result};
use crate::theory::graphs::Target;
use crate::theory::stoppers::{Node, Sides};
use crate::theory::{Forms, Player};

/// They are in the order of games.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Pseudonumber {
    Off,
    /// A number plus `under`, nothing or `over`.
    Near(BigRational, Ordering),
    On,
}

type Stops = Map<(Node, Player), Pseudonumber>;

impl Forms {
    /// Where best play stops when this player starts. `g` must be a stopper.
    pub fn stop_of(&mut self, g: Sides, starter: Player, budget: &Budget) -> Result<Sides> {
        let (number, side) = match self.reached(g.on, starter, &mut Stops::default(), budget)? {
            Pseudonumber::Off => return self.named("off", budget),
            Pseudonumber::On => return self.named("on", budget),
            Pseudonumber::Near(number, side) => (self.nus(&number, &Default::default(), &Default::default()), side),
        };
        let (fixed, pass) = (vec![Target::Leaf(number.into())], vec![Target::Inner(0)]);
        match side {
            Ordering::Less => self.form([pass, fixed], budget),
            Ordering::Equal => Ok(number.into()),
            Ordering::Greater => self.form([fixed, pass], budget),
        }
    }

    /// The recursion ends, as no play in a stopper alternates for ever.
    fn reached(&mut self, node: Node, mover: Player, known: &mut Stops, budget: &Budget) -> Result<Pseudonumber> {
        if let Node::Short(form) = node {
            return Ok(Pseudonumber::Near(self.stop(form, mover, budget)?, Ordering::Equal));
        }
        if let Some(stop) = known.get(&(node, mover)).cloned().or_else(|| self.as_pseudonumber(node)) {
            return Ok(stop);
        }
        let mut best = if mover == Player::Left { Pseudonumber::Off } else { Pseudonumber::On };
        for option in self.options_in(&[], node, mover, budget)? {
            let stop = deep(|| self.reached(option, mover.other(), known, budget))?;
            best = if mover == Player::Left { best.max(stop) } else { best.min(stop) };
        }
        known.insert((node, mover), best.clone());
        Ok(best)
    }

    /// A stopper is in simplest form, so its options tell: x + `over` is {x | pass}.
    fn as_pseudonumber(&self, node: Node) -> Option<Pseudonumber> {
        let Node::Stopper(index) = node else { return None };
        let near = |x, side| Some(Pseudonumber::Near(self.as_number(x)?, side));
        match self.stoppers.options[index as usize].each_ref().map(Vec::as_slice) {
            [&[pass], []] if pass == node => Some(Pseudonumber::On),
            [[], &[pass]] if pass == node => Some(Pseudonumber::Off),
            [&[Node::Short(x)], &[pass]] if pass == node => near(x, Ordering::Greater),
            [&[pass], &[Node::Short(x)]] if pass == node => near(x, Ordering::Less),
            _ => None,
        }
    }
}
