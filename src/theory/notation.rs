//! Values as the books write them. Whatever is written here reads back as the same value.

use std::fmt::{self, Write};

use num_traits::{One, ToPrimitive, Zero};

use super::canonical::{General, Shape};
use super::dyadic::Dyadic;
use super::nus::Nus;
use super::{Canonical, Player};
use crate::base::stack::deep;

impl Canonical {
    /// The text can be exponentially longer than the value; the first error from `out` ends the walk.
    pub fn write(&self, out: &mut dyn Write, ascii: bool) -> fmt::Result {
        let mut writer = Writer { out, ascii };
        writer.value(self)
    }
}

impl fmt::Debug for Canonical {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.write(f, false)
    }
}

/// x + tiny(g) or x + miny(g).
struct Tiny<'a> {
    number: &'a Dyadic,
    name: &'static str,
    argument: Nus,
}

impl General {
    fn only(&self, player: Player) -> Option<&Canonical> {
        if let [only] = &self.options[player as usize][..] { Some(only) } else { None }
    }

    /// x + tiny(g) is {x || x | x - g}. Only a compact g that is more than infinitesimal gets the name.
    fn as_tiny(&self) -> Option<Tiny<'_>> {
        Player::BOTH.into_iter().find_map(|player| {
            let number = self.only(player)?.compact()?.as_number()?;
            let threat = self.only(player.other())?.general().filter(|g| g.only(player) == self.only(player))?;
            let gain = threat.only(player.other())?.compact()? + &Nus::from(-number);
            let (name, argument) = if player == Player::Left { ("tiny", -&gain) } else { ("miny", gain) };
            (argument.number > Dyadic::ZERO).then_some(Tiny { number, name, argument })
        })
    }
}

struct Writer<'a> {
    out: &'a mut dyn Write,
    ascii: bool,
}

impl Writer<'_> {
    fn value(&mut self, value: &Canonical) -> fmt::Result {
        match &*value.0 {
            Shape::Compact(nus) => self.compact(nus),
            Shape::General(general) => deep(|| self.general(general)),
            Shape::Loopy(loopy) => loopy.write(self.out, &|short, out| short.write(out, self.ascii)),
        }
    }

    fn compact(&mut self, nus: &Nus) -> fmt::Result {
        let has_number = !nus.number.is_zero() || nus.as_number().is_some();
        if has_number {
            write!(self.out, "{}", nus.number)?;
        }
        if let Some(leader) = nus.leader() {
            self.plus_if(self.ascii && has_number)?;
            let (word, single, double) =
                if leader == Player::Left { ("up", '↑', '⇑') } else { ("down", '↓', '⇓') };
            let count = nus.ups.magnitude();
            match (self.ascii, count.to_u8()) {
                (true, Some(1)) => self.out.write_str(word),
                (true, _) => write!(self.out, "{count} * {word}"),
                (false, Some(1)) => self.out.write_char(single),
                (false, Some(2)) => self.out.write_char(double),
                (false, _) => write!(self.out, "{single}{count}"),
            }?;
        }
        if nus.nimber.is_zero() {
            return Ok(());
        }
        let has_arrows = !nus.ups.is_zero();
        // 2*3 would be a product.
        let ambiguous = has_number && !has_arrows && !nus.nimber.is_one();
        self.plus_if(ambiguous || self.ascii && (has_number || has_arrows))?;
        if nus.nimber.is_one() { self.out.write_char('*') } else { write!(self.out, "*{}", nus.nimber) }
    }

    fn plus_if(&mut self, needed: bool) -> fmt::Result {
        if needed { self.out.write_str(" + ") } else { Ok(()) }
    }

    fn general(&mut self, g: &General) -> fmt::Result {
        let [left, right] = &g.options;
        if let Some(Tiny { number, name, argument }) = g.as_tiny() {
            if !number.is_zero() {
                write!(self.out, "{number} + ")?;
            }
            write!(self.out, "{name}(")?;
            self.compact(&argument)?;
            self.out.write_char(')')
        } else if g.symmetric && !self.ascii {
            self.plus_minus(left)
        } else {
            self.list("{", left, " | ")?;
            self.list("", right, "}")
        }
    }

    fn plus_minus(&mut self, options: &[Canonical]) -> fmt::Result {
        let [only] = options else { return self.list("±{", options, "}") };
        let bare = match &*only.0 {
            Shape::Compact(nus) => nus.as_number().is_some(),
            Shape::General(general) => !general.symmetric && general.as_tiny().is_none(),
            Shape::Loopy(_) => false,
        };
        if bare { self.list("±", options, "") } else { self.list("±(", options, ")") }
    }

    fn list(&mut self, open: &str, options: &[Canonical], close: &str) -> fmt::Result {
        self.out.write_str(open)?;
        for (index, option) in options.iter().enumerate() {
            if index > 0 {
                self.out.write_str(", ")?;
            }
            self.value(option)?;
        }
        self.out.write_str(close)
    }
}
