//! Forms, sums, negatives, order and outcomes of games that may be loopy. Each works on one side at a time, and an
//! offside is the negative of the negative's onside.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::Signed;

use super::onside::can_alternate;
use super::order::Draft;
use super::simplest::mapped;
use crate::base::{Budget, Error, Map, Result};
use crate::theory::graphs::Target;
use crate::theory::stoppers::{Node, Options, Sides};
use crate::theory::{Form, Forms, Player};

/// An option in a graph of positions.
pub type Vertex = Target<Sides>;

const ZERO: Node = Node::Short(Form::ZERO);

fn swapped([left, right]: Options) -> Options {
    [right, left]
}

impl Sides {
    pub const NAMES: [&str; 6] = ["on", "off", "over", "under", "upon", "dud"];
}

impl Forms {
    /// The game with one of [`Sides::NAMES`].
    pub fn named(&mut self, name: &str, budget: &Budget) -> Result<Sides> {
        let (pass, zero) = (|| vec![Target::Inner(0)], || vec![Target::Leaf(ZERO.into())]);
        let options = match name {
            "on" => [pass(), vec![]],
            "off" => [vec![], pass()],
            "over" => [zero(), pass()],
            "under" => [pass(), zero()],
            "upon" => [pass(), vec![Target::Leaf(self.nimber(1).into())]],
            _ => [pass(), pass()],
        };
        self.form(options, budget)
    }

    /// The value of each position of a graph.
    pub fn values(&mut self, graph: &[[Vec<Vertex>; 2]], budget: &Budget) -> Result<Vec<Sides>> {
        let draft = |side: fn(&Sides) -> Node| {
            let node = |vertex: &Vertex| match vertex {
                Target::Leaf(sides) => side(sides),
                Target::Inner(number) => Node::Draft(*number as u32),
            };
            Vec::from_iter(
                graph.iter().map(|options| options.each_ref().map(|own| Vec::from_iter(own.iter().map(node)))),
            )
        };
        let (on, off) = (draft(|sides| sides.on), draft(|sides| sides.off));
        let onsides = self.onsides(&on, budget)?;
        let is_stopper = on == off && !onsides.iter().any(|side| matches!(side, Node::Other(_))) && !can_alternate(&on);
        let offsides = if is_stopper { onsides.clone() } else { self.offsides(off, budget)? };
        Ok(onsides.into_iter().zip(offsides).map(|(on, off)| Sides { on, off }).collect())
    }

    pub(super) fn offsides(&mut self, mut draft: Vec<Options>, budget: &Budget) -> Result<Vec<Node>> {
        for options in &mut draft {
            options.swap(0, 1);
            options
                .iter_mut()
                .flatten()
                .try_for_each(|option| self.mirrored(*option, budget).map(|mirror| *option = mirror))?;
        }
        self.onsides(&draft, budget)?.into_iter().map(|side| self.mirrored(side, budget)).collect()
    }

    /// `{left | right}`. The option `Inner(0)` is `pass`.
    pub fn form(&mut self, options: [Vec<Vertex>; 2], budget: &Budget) -> Result<Sides> {
        let short = |side: &Vec<Vertex>| {
            side.iter().map(|option| if let Target::Leaf(its) = option { its.as_short() } else { None }).collect()
        };
        match options.each_ref().map::<_, Option<Vec<_>>>(short) {
            [Some(left), Some(right)] => self.build(&left, &right, budget).map(Into::into),
            _ => Ok(self.values(&[options], budget)?[0]),
        }
    }

    /// With the players' moves exchanged.
    fn mirrored(&mut self, node: Node, budget: &Budget) -> Result<Node> {
        let number = match node {
            Node::Short(form) => return self.negate(form, budget).map(Node::Short),
            Node::Draft(_) => return Ok(node),
            _ if let Some(&known) = self.stoppers.negatives.get(&node) => return Ok(known),
            Node::Stopper(number) | Node::Other(number) => number,
        };
        // The stoppers below another position are mirrored on their own.
        let is_alike = |other| {
            std::mem::discriminant(&other) == std::mem::discriminant(&node)
                && !self.stoppers.negatives.contains_key(&other)
        };
        let (mut draft, below) = self.with_positions_below(vec![[vec![node], vec![]]], is_alike);
        draft[0] = Options::default();
        for option in draft.iter_mut().flatten().flatten() {
            *option = self.mirrored(*option, budget)?;
        }
        let draft = Vec::from_iter(draft.into_iter().map(swapped));
        let mirrors = if node == Node::Stopper(number) {
            self.onsides(&draft, budget)?
        } else {
            let first = self.stoppers.options.len() as u32;
            let stored = |option| if let Node::Draft(place) = option { Node::Other(first + place) } else { option };
            self.stoppers.options.extend(draft.iter().map(|options| mapped(options, stored)));
            (first..).map(Node::Other).take(draft.len()).collect()
        };
        self.stoppers
            .negatives
            .extend(below.into_iter().zip(&mirrors[1..]).flat_map(|(own, &mirror)| [(own, mirror), (mirror, own)]));
        Ok(mirrors[1])
    }

    pub fn negative_of(&mut self, g: Sides, budget: &Budget) -> Result<Sides> {
        Ok(Sides { on: self.mirrored(g.off, budget)?, off: self.mirrored(g.on, budget)? })
    }

    fn known_sum(&mut self, (g, h): (Node, Node), budget: &Budget) -> Result<Option<Node>> {
        Ok(match (g, h) {
            (Node::Short(g), Node::Short(h)) => Some(Node::Short(self.add(g, h, budget)?)),
            (ZERO, other) | (other, ZERO) => Some(other),
            (on, _) | (_, on) if self.can_pass_alone(on, Player::Left) => Some(on),
            (off, Node::Short(_)) | (Node::Short(_), off) if self.can_pass_alone(off, Player::Right) => Some(off),
            _ => self.stoppers.sums.get(&(g, h)).copied(),
        })
    }

    fn onside_of_sum(&mut self, g: Node, h: Node, budget: &Budget) -> Result<Node> {
        if let Some(known) = self.known_sum((g, h), budget)? {
            return Ok(known);
        }
        let (mut pairs, mut numbers, mut draft) = (vec![(g, h)], Map::from_iter([((g, h), Node::Draft(0))]), vec![]);
        while let Some(&(g, h)) = pairs.get(draft.len()) {
            let mut options = Options::default();
            for player in Player::BOTH {
                let in_g = self.options_in(&[], g, player, budget)?.into_iter().map(|g| (g, h));
                for pair in in_g.chain(self.options_in(&[], h, player, budget)?.into_iter().map(|h| (g, h))) {
                    let new = || {
                        *numbers.entry(pair).or_insert_with(|| (Node::Draft(pairs.len() as u32), pairs.push(pair)).0)
                    };
                    options[player as usize].push(self.known_sum(pair, budget)?.unwrap_or_else(new));
                }
            }
            draft.push(options);
        }
        let sums = self.onsides(&draft, budget)?;
        self.stoppers.sums.extend(pairs.into_iter().zip(sums.iter().copied()));
        Ok(sums[0])
    }

    pub fn sum(&mut self, g: Sides, h: Sides, budget: &Budget) -> Result<Sides> {
        if let (Some(g), Some(h)) = (g.as_short(), h.as_short()) {
            return self.add(g, h, budget).map(Into::into);
        }
        let (minus_g, minus_h) = (self.mirrored(g.off, budget)?, self.mirrored(h.off, budget)?);
        let minus_off = self.onside_of_sum(minus_g, minus_h, budget)?;
        Ok(Sides { on: self.onside_of_sum(g.on, h.on, budget)?, off: self.mirrored(minus_off, budget)? })
    }

    /// The sum of `n` copies of `g`, by doubling.
    pub fn copies(&mut self, n: &BigInt, g: Sides, budget: &Budget) -> Result<Sides> {
        if let Some(short) = g.as_short() {
            return self.multiple(n, short, budget).map(Into::into);
        }
        let mut sum = ZERO.into();
        for bit in (0..n.bits()).rev() {
            budget.tick()?;
            sum = self.sum(sum, sum, budget)?;
            if n.magnitude().bit(bit) {
                sum = self.sum(sum, g, budget)?;
            }
        }
        if n.is_negative() { self.negative_of(sum, budget) } else { Ok(sum) }
    }

    /// {0 || 0 | -g}.
    pub fn tiny(&mut self, g: Sides, budget: &Budget) -> Result<Sides> {
        let zero = || vec![Target::Leaf(ZERO.into())];
        let negative = self.negative_of(g, budget)?;
        let threat = self.form([zero(), vec![Target::Leaf(negative)]], budget)?;
        self.form([zero(), vec![Target::Leaf(threat)]], budget)
    }

    /// None if the games are confused.
    pub fn order_of(&mut self, g: Sides, h: Sides, budget: &Budget) -> Result<Option<Ordering>> {
        if let (Some(g), Some(h)) = (g.as_short(), h.as_short()) {
            return self.compare(g, h, budget);
        }
        let (minus_g, minus_h) = (self.mirrored(g.off, budget)?, self.mirrored(h.off, budget)?);
        let is_at_least = self.is_at_least(g.on, h.on, budget)? && self.is_at_least(minus_h, minus_g, budget)?;
        let is_at_most = self.is_at_least(h.on, g.on, budget)? && self.is_at_least(minus_g, minus_h, budget)?;
        Ok((is_at_least || is_at_most).then(|| is_at_least.cmp(&is_at_most)))
    }

    /// The player who can force the last move when this one starts; none for a draw.
    pub fn winner(&mut self, g: Sides, starter: Player, budget: &Budget) -> Result<Option<Player>> {
        let minus = self.mirrored(g.off, budget)?;
        Ok(if !self.survives(&mut Draft::default(), (g.on, ZERO, starter), budget)? {
            Some(Player::Right)
        } else {
            (!self.survives(&mut Draft::default(), (minus, ZERO, starter.other()), budget)?).then_some(Player::Left)
        })
    }

    /// Those of its simplest form, if it is a stopper.
    pub fn options_of(&mut self, g: Sides, player: Player, budget: &Budget) -> Result<Option<Vec<Sides>>> {
        let options = (g.is_stopper() == Some(true)).then(|| self.options_in(&[], g.on, player, budget)).transpose()?;
        Ok(options.map(|options| options.into_iter().map(Into::into).collect()))
    }

    /// G : H, from the options of the base G. A move in the base also removes H.
    pub fn ordinal_sum(&mut self, base: &[Vec<Sides>; 2], h: Sides, budget: &Budget) -> Result<Sides> {
        let mut draft = |root: Node, side: fn(&Sides) -> Node| {
            let (mut nodes, mut numbers, mut draft) = (vec![root], Map::from_iter([(root, Node::Draft(0))]), vec![]);
            while let Some(&node) = nodes.get(draft.len()) {
                let mut options: Options = base.each_ref().map(|own| own.iter().map(side).collect());
                for player in Player::BOTH {
                    for option in self.options_in(&[], node, player, budget)? {
                        options[player as usize].push(
                            *numbers
                                .entry(option)
                                .or_insert_with(|| (Node::Draft(nodes.len() as u32), nodes.push(option)).0),
                        );
                    }
                }
                draft.push(options);
            }
            Ok::<_, Error>(draft)
        };
        let (on, off) = (draft(h.on, |sides| sides.on)?, draft(h.off, |sides| sides.off)?);
        Ok(Sides { on: self.onsides(&on, budget)?[0], off: self.offsides(off, budget)?[0] })
    }
}
