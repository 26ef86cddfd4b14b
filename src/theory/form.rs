//! The name of a short game within a store.

/// A canonical form in a [`Forms`](super::Forms). Its `Ord` is the order of creation, not that of games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Form(pub(super) u32);

impl Form {
    pub fn number(self) -> u32 {
        self.0
    }

    /// The number must be that of a form in the same store.
    pub fn numbered(number: u32) -> Form {
        Form(number)
    }

    /// Zero, in every store.
    pub const ZERO: Form = Form(0);
}
