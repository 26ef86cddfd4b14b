//! The operations on words.

/// An operation on one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    CountOnes,
    /// It is 64 for 0.
    TrailingZeros,
    /// The square root, rounded down, of a natural number below 2^52. A double gives that exactly.
    Root,
}

/// An operation on two words. A shift goes by its second word modulo 64, and no divisor may be 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    /// The upper word of the unsigned product.
    MultiplyHigh,
    DivideUnsigned,
    RemainderUnsigned,
    And,
    /// The bits of the first word that the second lacks.
    AndNot,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    Min,
    Max,
    MinUnsigned,
}

/// How two words compare. `Below`, `Above` and `NotBelow` take them as unsigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Below,
    Above,
    NotBelow,
}

/// The size of a number in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    Bits8,
    Bits16,
    Bits32,
    Bits64,
}

impl Width {
    pub fn of_bytes(bytes: usize) -> Option<Width> {
        [Width::Bits8, Width::Bits16, Width::Bits32, Width::Bits64]
            .into_iter()
            .find(|its| its.bytes() as usize == bytes)
    }

    pub fn bytes(self) -> u32 {
        1 << self as u32
    }

    pub fn bits(self) -> u32 {
        8 * self.bytes()
    }
}
