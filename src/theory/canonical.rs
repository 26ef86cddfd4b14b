//! Values that need no store, and their way into and out of one.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_bigint::BigUint;
use num_rational::BigRational;
use num_traits::Zero;

use super::dyadic::Dyadic;
use super::graphs::Target;
use super::nus::Nus;
use crate::base::{Set, stack::deep};

/// A canonical form, or the sides of a loopy game. Its `Ord` is a fixed order of structures, simpler ones first, and not the order of games.
#[derive(Clone)]
pub struct Canonical(pub(super) Arc<Shape>);

pub(super) enum Shape {
    Compact(Nus),
    General(General),
    Loopy(Loopy),
}

/// A game that equals no short game.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Loopy {
    pub on: Figure,
    pub off: Figure,
    /// Both sides are stoppers in simplest form. Otherwise equal games may differ here.
    pub is_simplest: bool,
}

/// One side, as a graph whose leaves are short.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Figure {
    pub positions: Vec<[Vec<Target<Canonical>>; 2]>,
    pub root: Target<Canonical>,
}

pub(super) struct General {
    /// Each player's, sorted.
    pub options: [Vec<Canonical>; 2],
    /// Whether the game is its own negative.
    pub symmetric: bool,
    /// How deep the braces nest.
    pub height: usize,
    pub hash: u64,
}

impl Drop for General {
    fn drop(&mut self) {
        deep(|| drop(std::mem::take(&mut self.options)));
    }
}

impl Canonical {
    /// None unless `x` is dyadic.
    pub fn number(x: &BigRational) -> Option<Canonical> {
        Some(Canonical(Arc::new(Shape::Compact(Dyadic::from_rational(x)?.into()))))
    }

    pub fn as_number(&self) -> Option<BigRational> {
        self.compact()?.as_number().map(Dyadic::to_rational)
    }

    pub fn is_loopy(&self) -> bool {
        matches!(*self.0, Shape::Loopy(_))
    }

    /// Whether every equal game has this very form.
    pub fn is_unique(&self) -> bool {
        !matches!(&*self.0, Shape::Loopy(loopy) if !loopy.is_simplest)
    }

    pub fn as_nimber(&self) -> Option<BigUint> {
        self.compact().filter(|nus| nus.number.is_zero() && nus.ups.is_zero()).map(|nus| nus.nimber.clone())
    }

    pub(super) fn compact(&self) -> Option<&Nus> {
        match &*self.0 {
            Shape::Compact(nus) => Some(nus),
            _ => None,
        }
    }

    pub(super) fn general(&self) -> Option<&General> {
        match &*self.0 {
            Shape::General(general) => Some(general),
            _ => None,
        }
    }

    /// `equal` holds the pairs already found equal, so that a shared part is walked once.
    fn cmp_sharing(&self, other: &Canonical, equal: &mut Set<(*const Shape, *const Shape)>) -> Ordering {
        let pair = (Arc::as_ptr(&self.0), Arc::as_ptr(&other.0));
        let (g, h) = match (&*self.0, &*other.0) {
            _ if pair.0 == pair.1 || equal.contains(&pair) => return Ordering::Equal,
            (Shape::Compact(g), Shape::Compact(h)) => return g.cmp(h),
            (Shape::Loopy(g), Shape::Loopy(h)) => return g.cmp(h),
            (_, Shape::Loopy(_)) | (Shape::Compact(_), Shape::General(_)) => return Ordering::Less,
            (Shape::Loopy(_), _) | (Shape::General(_), Shape::Compact(_)) => return Ordering::Greater,
            (Shape::General(g), Shape::General(h)) => (g, h),
        };
        let size = |g: &General| (g.height, g.options[0].len(), g.options[1].len());
        let order = size(g).cmp(&size(h)).then_with(|| {
            let pairs = g.options.iter().flatten().zip(h.options.iter().flatten());
            let difference = deep(|| pairs.map(|(g, h)| g.cmp_sharing(h, equal)).find(|order| order.is_ne()));
            difference.unwrap_or(Ordering::Equal)
        });
        if order.is_eq() {
            equal.insert(pair);
        }
        order
    }
}

impl Ord for Canonical {
    fn cmp(&self, other: &Canonical) -> Ordering {
        self.cmp_sharing(other, &mut Set::default())
    }
}

impl PartialOrd for Canonical {
    fn partial_cmp(&self, other: &Canonical) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Canonical {
    fn eq(&self, other: &Canonical) -> bool {
        self.general().map(|g| g.hash) == other.general().map(|h| h.hash) && self.cmp(other).is_eq()
    }
}

impl Eq for Canonical {}

impl Hash for Canonical {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &*self.0 {
            Shape::Compact(nus) => nus.hash(state),
            Shape::General(general) => general.hash.hash(state),
            Shape::Loopy(loopy) => loopy.hash(state),
        }
    }
}
