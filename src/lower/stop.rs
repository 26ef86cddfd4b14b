//! Why the lowering of an expression may end without its value, and why its code may.

use crate::base::{Error, Span};
use crate::jit::Room;
use crate::shape::packing::Packing;

pub enum Stop {
    /// The code written last always gives up, so it has no value.
    Dead,
    Unsupported(Option<Span>),
    /// A constant set needs this wider layout.
    Needs(Box<Packing>),
    Error(Error),
}

impl Stop {
    /// Sets the place, unless a narrower one is known.
    pub fn at(self, span: Span) -> Stop {
        if matches!(self, Stop::Unsupported(None)) { Stop::Unsupported(Some(span)) } else { self }
    }
}

pub const UNSUPPORTED: Stop = Stop::Unsupported(None);
pub type Written<T> = Result<T, Stop>;

pub fn supported<T>(option: Option<T>) -> Written<T> {
    option.ok_or(UNSUPPORTED)
}

/// What the code can run out of.
#[derive(Clone, Copy)]
pub enum Shortage {
    Options,
    Items,
    /// Room on the stack.
    Depth,
    SetWords,
    /// Room in a word, for the items of a list.
    Bits,
    /// Room in a cell, for a score.
    ScoreBits,
    /// Knowledge, which the profile now has.
    Profile,
}

impl Shortage {
    pub const ALL: [Shortage; 7] = [
        Shortage::Options,
        Shortage::Items,
        Shortage::Depth,
        Shortage::SetWords,
        Shortage::Bits,
        Shortage::ScoreBits,
        Shortage::Profile,
    ];

    /// None if there can be no more.
    pub fn widened(self, room: Room) -> Option<Room> {
        let most = Room::MOST;
        match self {
            Shortage::Items if room.items < most.items => Some(Room { items: 8 * room.items, ..room }),
            Shortage::SetWords if room.set_words < most.set_words => {
                Some(Room { set_words: (2 * room.set_words).min(most.set_words), ..room })
            }
            Shortage::Bits => Some(Room { lists_fit_words: false, ..room }),
            Shortage::ScoreBits => Some(Room { has_wide_scores: true, ..room }),
            Shortage::Profile => Some(room),
            _ => None,
        }
    }
}
