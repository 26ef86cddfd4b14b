//! The steps of a proof that its file does not check. The header names those that the proof took.

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    Translation,
    Digits,
    FiniteWords,
    Induction,
    Sums,
    Cap,
    Powers,
    Ostrowski,
}

impl Trust {
    /// As an item of a list in a comment.
    pub fn item(self) -> String {
        let text = match self {
            Trust::Translation => {
                "sprague's translation of the source text into the formulas under it. It puts definitions and parameters in\n\
                 place, spells out each kind of rule and each built-in, unrolls loops that it finds short, and computes\n\
                 each part that has no variable, even the value of a fixed position."
            }
            Trust::Digits => {
                "that the digits have the weights stated below, so that `xor` and powers can be read off them."
            }
            Trust::FiniteWords => "that what holds for every large End holds of all numbers, as is argued below.",
            Trust::Induction => "induction: where play ends, only the true values meet their recurrence.",
            Trust::Sums => {
                "the Sprague-Grundy theorem, wherever the claim has a sum of games: its value is the nim-sum of the parts'."
            }
            Trust::Cap => {
                "that the claim treats alike all Grundy values from the cap on, as it compares them only with smaller constants."
            }
            Trust::Powers => {
                "that a loop over an exponent k is a loop over its powers b^k, which grow with k and exceed it, and that\n\
                 k <= ilog(n) means 2^k <= n. A constant bound on k is written as a bound on b^k."
            }
            Trust::Ostrowski => {
                "Ostrowski's theorem, by which floor(n * sqrt(d)) follows from a shift of the digits of n, and the algebra\n\
                 that brings each irrational term to that form."
            }
        };
        format!("# - {}\n", text.replace('\n', "\n#   "))
    }
}
