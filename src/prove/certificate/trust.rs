//! The steps of a proof that its file does not check. The header names those that the proof took.

use crate::base::words;
use crate::prove::Rewriting;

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
        item(text)
    }
}

fn item(text: &str) -> String {
    format!("# - {}\n", text.replace('\n', "\n#   "))
}

/// As such an item.
pub fn rewriting(rewriting: &Rewriting) -> String {
    match rewriting {
        Rewriting::Counts => item(
            "that a count which is only compared with numbers below some cap may be cut off there. It is at least n just if\n\
             one turn of its loops counts, and n - 1 earlier turns do.",
        ),
        Rewriting::Parameters => item(
            "that a family of games is one game whose positions also hold the variables of the parameters, which no move changes.",
        ),
        Rewriting::Turns => item(
            "that a partizan game is an impartial one whose positions also hold `mover`, 0 for Left and 1 for Right: a move needs\n\
             its player's turn and passes it on, and a named winner is a win for that player as the mover, and else a loss.",
        ),
        Rewriting::NimHeap => item(
            "the Sprague-Grundy theorem, by which a position has the value v just if its sum with a Nim heap of v counters is\n\
             lost. The game below is that sum, and `heap` is the heap.",
        ),
        Rewriting::Modulus { text, names, .. } => {
            let written = names.iter().map(|name| format!("{name} = {name}Q * p + {name}R"));
            item(&format!(
                "division with remainder by p = {text}: each number is q * p + r for just one q and one r with 0 <= r < p.\n\
                 {}Sums are taken in q and r apart. If c * p <= r < (c + 1) * p, then q * p + r has the quotient q + c and the\n\
                 remainder r - c * p, and numbers compare as those pairs do. The file has a case for each carry c, and\n\
                 checks that p is positive and that no other carry arises.",
                if names.is_empty() { String::new() } else { format!("Here {}.\n", words::list(written, "and")) },
            ))
        }
    }
}
