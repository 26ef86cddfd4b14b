//! The ways to write naturals as words, and the end from which an automaton reads them.

use std::fmt;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

/// With more digits, the letters of a few tracks would be too many.
const LARGEST_RADIX: u64 = 13;
const LONGEST_PERIOD: usize = 6;

/// A positional system. A number's word is the greedy one: each place, from the highest, takes all that it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum System {
    Base(u8),
    /// The weights are U₋₁ = U₀ = 1 and Uₙ₊₁ = aₙ·Uₙ + Uₙ₋₁. They belong to the irrational [0; 1, a₀, a₁, …].
    Ostrowski(Quotients),
}

/// The period of a continued fraction's partial quotients, followed by zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Quotients([u8; LONGEST_PERIOD]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    Lowest,
    Highest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digits {
    pub system: System,
    pub first: End,
}

impl Quotients {
    pub const fn constant(quotient: u8) -> Quotients {
        Quotients([quotient, 0, 0, 0, 0, 0])
    }

    pub fn period(self) -> usize {
        self.0.iter().take_while(|&&quotient| quotient != 0).count()
    }

    pub fn at(self, place: usize) -> u8 {
        self.0[place % self.period()]
    }

    /// Those of (p + √d) / q, where q divides d − p². None if they are too many or too large.
    fn of(mut p: i64, d: i64, mut q: i64) -> Option<Quotients> {
        let mut seen = vec![];
        while !seen.contains(&(p, q)) && seen.len() <= 2 * LONGEST_PERIOD {
            seen.push((p, q));
            p = (p + d.isqrt()) / q * q - p;
            q = (d - p * p) / q;
        }
        let period = &seen[seen.iter().position(|&pair| pair == (p, q))?..];
        let mut quotients = [0; LONGEST_PERIOD];
        for (place, (p, q)) in period.iter().enumerate() {
            *quotients.get_mut(place)? = u8::try_from((p + d.isqrt()) / q).ok()?;
        }
        quotients.iter().all(|&quotient| u64::from(quotient) < LARGEST_RADIX).then_some(Quotients(quotients))
    }
}

impl System {
    pub const BINARY: System = System::Base(2);
    pub const FIBONACCI: System = System::Ostrowski(Quotients::constant(1));

    /// The least base of which this number is a power, and the exponent.
    pub fn for_powers_of(number: u64) -> Option<(System, usize)> {
        (2..=LARGEST_RADIX).find_map(|base| {
            let exponent = number.checked_ilog(base).filter(|&times| times > 0 && base.pow(times) == number)?;
            Some((System::Base(base as u8), exponent as usize))
        })
    }

    /// The Ostrowski digits in which ⌊n·√d⌋ has an automaton.
    pub fn for_root_of(mut d: i64) -> Option<System> {
        for factor in (2..1000).map(|root| root * root) {
            while d > 0 && d % factor == 0 {
                d /= factor;
            }
        }
        if !(2..1 << 20).contains(&d) {
            return None;
        }
        let half = (d % 4 == 1).then(|| Quotients::of(1, d, 2)).flatten();
        half.or_else(|| Quotients::of(0, d, 1)).map(System::Ostrowski)
    }

    /// How many digits there are.
    pub fn radix(self) -> usize {
        match self {
            System::Base(base) => base.into(),
            System::Ostrowski(quotients) => 1 + usize::from(quotients.0.into_iter().fold(0, u8::max)),
        }
    }

    /// The weights of the places, from the lowest.
    pub fn weights(self) -> impl Iterator<Item = BigUint> {
        let (mut below, mut weight) = (BigUint::from(1u8), BigUint::from(1u8));
        (0..).map(move |place| {
            let above = match self {
                System::Base(base) => &weight * base,
                System::Ostrowski(quotients) => &weight * quotients.at(place) + &below,
            };
            below = std::mem::replace(&mut weight, above);
            below.clone()
        })
    }

    /// The weights up to a bound.
    pub fn weights_to(self, most: u64) -> Vec<u64> {
        self.weights().map_while(|weight| weight.to_u64().filter(|&weight| weight <= most)).collect()
    }

    /// A number's digits, lowest first. Zero has none.
    pub fn word(self, number: &BigUint) -> Vec<u8> {
        match self {
            _ if number.is_zero() => vec![],
            System::Base(base) => number.to_radix_le(base.into()),
            System::Ostrowski(_) => {
                let weights: Vec<_> = self.weights().take_while(|weight| weight <= number).collect();
                let (mut word, mut rest) = (vec![0; weights.len()], number.clone());
                for (digit, weight) in word.iter_mut().zip(&weights).rev() {
                    let (times, less) = rest.div_rem(weight);
                    (*digit, rest) = (times.to_u8().expect("a greedy digit is small"), less);
                }
                word
            }
        }
    }

    /// The letters that spell a tuple, lowest first. The digit of track i counts radix^i.
    pub fn spelled(self, tuple: &[BigUint]) -> Vec<usize> {
        let words: Vec<_> = tuple.iter().map(|entry| self.word(entry)).collect();
        let digit = |word: &Vec<u8>, place: usize| usize::from(word.get(place).copied().unwrap_or(0));
        let letter = |place| words.iter().rev().fold(0, |letter, word| letter * self.radix() + digit(word, place));
        (0..words.iter().map(Vec::len).max().unwrap_or(0)).map(letter).collect()
    }

    /// The tuple that letters spell, lowest first.
    pub fn read(self, tracks: usize, letters: impl IntoIterator<Item = usize>) -> Vec<BigUint> {
        let mut tuple = vec![BigUint::ZERO; tracks];
        letters.into_iter().zip(self.weights()).for_each(|(letter, weight)| self.add(&mut tuple, letter, &weight));
        tuple
    }

    /// Puts a letter in an empty place of this weight.
    pub fn add(self, tuple: &mut [BigUint], letter: usize, weight: &BigUint) {
        tuple.iter_mut().enumerate().for_each(|(track, entry)| *entry += weight * self.digit(letter, track));
    }

    #[inline]
    pub fn digit(self, letter: usize, track: usize) -> usize {
        match self.radix() {
            2 => letter >> track & 1,
            radix => letter / radix.pow(track as u32) % radix,
        }
    }

    pub fn from(self, first: End) -> Digits {
        Digits { system: self, first }
    }
}

impl fmt::Display for System {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            System::BINARY => write!(out, "binary"),
            System::FIBONACCI => write!(out, "fibonacci"),
            System::Base(base) => write!(out, "base {base}"),
            System::Ostrowski(quotients) => write!(out, "ostrowski {:?}", &quotients.0[..quotients.period()]),
        }
    }
}

impl End {
    pub fn other(self) -> End {
        if self == End::Lowest { End::Highest } else { End::Lowest }
    }

    pub fn name(self) -> &'static str {
        if self == End::Lowest { "lowest" } else { "highest" }
    }
}

impl Digits {
    pub const BINARY: Digits = Digits { system: System::BINARY, first: End::Lowest };

    pub fn reversed(self) -> Digits {
        self.system.from(self.first.other())
    }
}

/// One of each kind.
#[cfg(test)]
pub fn samples() -> Vec<Digits> {
    let roots = [2, 3].map(|d| System::for_root_of(d).unwrap());
    let systems = [System::BINARY, System::Base(3), System::FIBONACCI].into_iter().chain(roots);
    systems.flat_map(|system| [End::Lowest, End::Highest].map(|first| system.from(first))).collect()
}
