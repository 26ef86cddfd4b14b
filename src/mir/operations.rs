//! The operations on words, and what each gives.

/// An operation on one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    CountOnes,
    /// It is 64 for 0.
    TrailingZeros,
    /// The square root, rounded down, of a natural number. It is that of a double, so from 2^52 on it may be 1 off.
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

impl Unary {
    pub fn apply(self, word: i64) -> i64 {
        match self {
            Unary::CountOnes => word.count_ones().into(),
            Unary::TrailingZeros => word.trailing_zeros().into(),
            Unary::Root => (word as f64).sqrt() as i64,
        }
    }
}

impl Binary {
    /// None for a divisor of 0.
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        let (x, y) = (a as u64, b as u64);
        Some(match self {
            Binary::Add => a.wrapping_add(b),
            Binary::Subtract => a.wrapping_sub(b),
            Binary::Multiply => a.wrapping_mul(b),
            Binary::MultiplyHigh => ((u128::from(x) * u128::from(y)) >> 64) as i64,
            Binary::DivideUnsigned => x.checked_div(y)? as i64,
            Binary::RemainderUnsigned => x.checked_rem(y)? as i64,
            Binary::And => a & b,
            Binary::AndNot => a & !b,
            Binary::Or => a | b,
            Binary::Xor => a ^ b,
            Binary::ShiftLeft => a.wrapping_shl(b as u32),
            Binary::ShiftRight => a.wrapping_shr(b as u32),
            Binary::ShiftRightUnsigned => x.wrapping_shr(b as u32) as i64,
            Binary::Min => a.min(b),
            Binary::Max => a.max(b),
            Binary::MinUnsigned => x.min(y) as i64,
        })
    }

    /// Only a sum, a difference or a product can.
    pub fn overflows(self, a: i64, b: i64) -> bool {
        match self {
            Binary::Add => a.checked_add(b).is_none(),
            Binary::Subtract => a.checked_sub(b).is_none(),
            Binary::Multiply => a.checked_mul(b).is_none(),
            _ => false,
        }
    }
}

impl Relation {
    pub fn holds(self, a: i64, b: i64) -> bool {
        match self {
            Relation::Equal => a == b,
            Relation::Unequal => a != b,
            Relation::Less => a < b,
            Relation::AtMost => a <= b,
            Relation::Greater => a > b,
            Relation::AtLeast => a >= b,
            Relation::Below => (a as u64) < b as u64,
            Relation::Above => a as u64 > b as u64,
            Relation::NotBelow => a as u64 >= b as u64,
        }
    }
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
