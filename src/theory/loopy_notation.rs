//! Loopy values as the books write them. A cycle of several moves needs labels, which only CGSuite's notation has.

use std::fmt::{self, Write};

use num_traits::Zero;

use super::Player;
use super::canonical::{Canonical, Figure, Loopy, Shape};
use super::graphs::{Target, components};
use crate::base::stack::deep;

type Item = Target<Canonical>;
/// Writes a short value.
type Short<'a> = &'a dyn Fn(&Canonical, &mut dyn Write) -> fmt::Result;

impl Loopy {
    pub fn write(&self, out: &mut dyn Write, short: Short) -> fmt::Result {
        let Loopy { on, off, is_simplest } = self;
        if on.name(&on.root) == Some("on") && off.name(&off.root) == Some("off") {
            return out.write_str("dud");
        }
        let is_plain = *is_simplest && !on.has_long_cycle() && !off.has_long_cycle();
        let [open, between, close] = match (is_plain, on == off) {
            (true, true) => ["", "", ""],
            (true, false) => ["sided(", ", ", ")"],
            (false, _) => ["from_cgsuite(\"", " & ", "\")"],
        };
        for (lead, side) in [(open, on), (between, off)].into_iter().take(if on == off { 1 } else { 2 }) {
            out.write_str(lead)?;
            if is_plain {
                side.write(&side.root, out, short)?
            } else {
                side.write_labelled(&side.root, &mut vec![], out)?
            }
        }
        out.write_str(close)
    }
}

fn list<T>(
    out: &mut dyn Write,
    items: &[T],
    comma: &str,
    mut write: impl FnMut(&T, &mut dyn Write) -> fmt::Result,
) -> fmt::Result {
    for (place, item) in items.iter().enumerate() {
        out.write_str(if place == 0 { "" } else { comma })?;
        deep(|| write(item, out))?;
    }
    Ok(())
}

impl Figure {
    fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let inner = |from| move |option: &Item| if let Target::Inner(to) = option { Some((from, *to)) } else { None };
        self.positions
            .iter()
            .enumerate()
            .flat_map(move |(from, options)| options.iter().flatten().filter_map(inner(from)))
    }

    fn has_long_cycle(&self) -> bool {
        components(self.positions.len(), self.edges()).len() < self.positions.len()
    }

    /// Where one player can only pass: that player, and the other's options.
    fn passer(&self, position: &Item) -> Option<(Player, &[Item])> {
        let Target::Inner(number) = position else { return None };
        let options = &self.positions[*number];
        let passer =
            Player::BOTH.into_iter().find(|&player| options[player as usize] == std::slice::from_ref(position))?;
        Some((passer, &options[passer.other() as usize]))
    }

    fn name(&self, position: &Item) -> Option<&'static str> {
        let (passer, others) = self.passer(position)?;
        let nimber = if let [Target::Leaf(only)] = others {
            only.as_nimber().and_then(|size| u8::try_from(size).ok())
        } else {
            None
        };
        match (passer, others.len(), nimber) {
            (Player::Left, 0, _) => Some("on"),
            (Player::Right, 0, _) => Some("off"),
            (Player::Right, _, Some(0)) => Some("over"),
            (Player::Left, _, Some(0)) => Some("under"),
            (Player::Left, _, Some(1)) => Some("upon"),
            (Player::Right, _, Some(1)) => Some("-upon"),
            _ => None,
        }
    }

    fn write(&self, position: &Item, out: &mut dyn Write, short: Short) -> fmt::Result {
        let [left, right] = match (position, self.name(position), self.passer(position)) {
            (Target::Leaf(value), ..) => return short(value, out),
            (_, Some(name), _) => return out.write_str(name),
            (_, _, Some((passer, [Target::Leaf(number)]))) if number.as_number().is_some() => {
                short(number, out)?;
                return out.write_str(if passer == Player::Left { " + under" } else { " + over" });
            }
            (Target::Inner(number), ..) => &self.positions[*number],
        };
        let option = |option: &Item, out: &mut dyn Write| {
            if option == position { out.write_str("pass") } else { self.write(option, out, short) }
        };
        out.write_char('{')?;
        list(out, left, ", ", option)?;
        out.write_str([[" | ", " |"], ["| ", "|"]][usize::from(left.is_empty())][usize::from(right.is_empty())])?;
        list(out, right, ", ", option)?;
        out.write_char('}')
    }

    /// `above` has the positions whose braces are open.
    fn write_labelled(&self, position: &Item, above: &mut Vec<usize>, out: &mut dyn Write) -> fmt::Result {
        let number = match position {
            Target::Leaf(value) => return write_for_cgsuite(value, out),
            Target::Inner(number) if above.last() == Some(number) => return out.write_str("pass"),
            Target::Inner(number) if above.contains(number) => return write!(out, "a{number}"),
            Target::Inner(number) => *number,
        };
        let is_on_cycle = |component: &Vec<usize>| component.len() > 1 && component.contains(&number);
        if components(self.positions.len(), self.edges()).iter().any(is_on_cycle) {
            write!(out, "a{number}:")?;
        }
        above.push(number);
        for (lead, side) in ["{", "|"].into_iter().zip(&self.positions[number]) {
            out.write_str(lead)?;
            list(out, side, ",", |option, out| self.write_labelled(option, above, out))?;
        }
        above.pop();
        out.write_char('}')
    }
}

fn write_for_cgsuite(short: &Canonical, out: &mut dyn Write) -> fmt::Result {
    match &*short.0 {
        Shape::Compact(nus) => {
            if !nus.number.is_zero() || nus.as_number().is_some() {
                write!(out, "{}", nus.number)?;
            }
            if let Some(leader) = nus.leader() {
                write!(out, "{}{}", if leader == Player::Left { '^' } else { 'v' }, nus.ups.magnitude())?;
            }
            if nus.nimber.is_zero() { Ok(()) } else { write!(out, "*{}", nus.nimber) }
        }
        Shape::General(general) => {
            for (lead, side) in ["{", "|"].into_iter().zip(&general.options) {
                out.write_str(lead)?;
                list(out, side, ",", write_for_cgsuite)?;
            }
            out.write_char('}')
        }
        Shape::Loopy(_) => unreachable!("a figure's leaves are short"),
    }
}
