//! What is known of a region's Grundy value.

/// The value itself, or a set of small values that it is not. Four bytes fit the padding of the memo's entries.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Known(u32);

impl Known {
    /// Only values below this can be ruled out.
    pub const SMALL: u32 = 31;
    const EXACT: u32 = 1 << Known::SMALL;

    pub fn exactly(value: u32) -> Known {
        Known(Known::EXACT | value)
    }

    pub fn value(self) -> Option<u32> {
        (self.0 & Known::EXACT != 0).then_some(self.0 & !Known::EXACT)
    }

    /// Whether the value is `value`, if that is known.
    pub fn is(self, value: u32) -> Option<bool> {
        match self.value() {
            Some(own) => Some(own == value),
            None => (value < Known::SMALL && self.0 >> value & 1 != 0).then_some(false),
        }
    }

    pub fn rule_out(&mut self, value: u32) {
        if value < Known::SMALL && self.value().is_none() {
            self.0 |= 1 << value;
        }
    }

    /// What follows from both.
    pub fn and(self, other: Known) -> Known {
        self.value().or(other.value()).map_or(Known(self.0 | other.0), Known::exactly)
    }

    /// How many of the values below `value` are not ruled out.
    pub fn open_below(self, value: u32) -> u32 {
        (!self.0 & !(u32::MAX << value.min(Known::SMALL))).count_ones()
    }
}
