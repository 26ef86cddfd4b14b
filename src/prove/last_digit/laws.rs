//! The laws of `xor` and of division that a step may use, and the instances of them that it gets.

use super::definitions::{Definition, Definitions};
use crate::base::Name;
use crate::prove::rewrite::is_variable_division;
use crate::shape::{Op, Term};

/// A statement that has been proved, which is used wherever a definition is.
pub struct Lemma {
    pub about: Name,
    pub statement: Definition,
}

pub struct Laws {
    pub lemmas: Vec<Lemma>,
    xor_has_sign: Definition,
    xor_by_digits: Definition,
    remainder_is_small: Definition,
    division_by_digits: Definition,
    division_is_monotone: Definition,
}

pub fn half(number: &Term) -> Term {
    number.clone().apply(Op::DIVIDE, Term::Const(2))
}

fn last_digit(number: &Term) -> Term {
    number.clone().apply(Op::REMAINDER, Term::Const(2))
}

fn add(a: Term, b: Term) -> Term {
    a.apply(Op::ADD, b)
}

fn subtract(a: Term, b: Term) -> Term {
    a.apply(Op::SUBTRACT, b)
}

/// The operands of each `xor`, and the dividend and the divisor of each division by a variable.
#[derive(Default)]
struct Operands {
    xors: Vec<[Term; 2]>,
    divisions: Vec<[Term; 2]>,
}

impl Operands {
    fn of(terms: &[Term]) -> Operands {
        let mut found = Operands::default();
        for term in terms {
            term.unlabelled().any(&mut |part| {
                let (list, pair) = match part {
                    Term::Apply(Op::XOR, pair) => (&mut found.xors, pair),
                    Term::Apply(_, pair) if is_variable_division(part) => (&mut found.divisions, pair),
                    _ => return false,
                };
                list.extend(Some((**pair).clone()).filter(|pair| !list.contains(pair)));
                false
            });
        }
        found
    }

    fn halved(&self) -> Operands {
        Operands {
            xors: self.xors.iter().map(|pair| pair.each_ref().map(half)).collect(),
            divisions: self.divisions.iter().map(|[dividend, divisor]| [half(dividend), divisor.clone()]).collect(),
        }
    }
}

impl Laws {
    pub fn new(definitions: &mut Definitions) -> Laws {
        let [a, b, k] = [0, 1, 2].map(Term::Var);
        let xor = |a: Term, b: Term| a.apply(Op::XOR, b);
        let is_natural = |a: &Term| Term::Const(0).at_most(a.clone());
        let law = is_natural(&xor(a.clone(), b.clone())).equals(is_natural(&a).equals(is_natural(&b)));
        let xor_has_sign =
            definitions.define("xor_has_sign", &["a", "b"], "A nim-sum is negative if just one side is.", law);
        let digit = last_digit(&a).equals(last_digit(&b)).choose(Term::Const(0), Term::Const(1));
        let law = xor(a.clone(), b.clone()).equals(add(xor(half(&a), half(&b)).times(2), digit));
        let xor_by_digits = definitions.define("xor_by_digits", &["a", "b"], "A nim-sum is taken digit by digit.", law);

        let divided = |a: &Term, k: &Term| [Op::DIVIDE, Op::REMAINDER].map(|op| a.clone().apply(op, k.clone()));
        let if_positive = |k: &Term, law: Term| k.clone().at_most(Term::Const(0)).or(law);
        let [quotient, rest] = divided(&a, &b);
        let law = if_positive(&b, Term::Const(0).at_most(rest.clone()).and(rest.clone().plus(1).at_most(b.clone())));
        let remainder_is_small =
            definitions.define("remainder_is_small", &["a", "k"], "A remainder is less than its divisor.", law);

        let [earlier_quotient, earlier_rest] = divided(&half(&a), &b);
        let brought_down = add(earlier_rest.times(2), last_digit(&a));
        let with_digit = |digit: i64| {
            let is_quotient = quotient.clone().equals(earlier_quotient.clone().times(2).plus(digit));
            is_quotient.and(rest.clone().equals(if digit == 0 {
                brought_down.clone()
            } else {
                subtract(brought_down.clone(), b.clone())
            }))
        };
        let law = if_positive(&b, b.clone().at_most(brought_down.clone()).choose(with_digit(1), with_digit(0)));
        let division_by_digits = definitions.define(
            "division_by_digits",
            &["a", "k"],
            "This is the last step of long division in binary.",
            law,
        );

        // k times the quotient is the dividend less its remainder.
        let ([p, r], [q, s]) = (divided(&a, &k), divided(&b, &k));
        let (steps, gain) = (subtract(q, p), subtract(subtract(b.clone(), s), subtract(a.clone(), r)));
        let is = |count: i64| steps.clone().equals(Term::Const(count));
        let far = Term::Const(0)
            .at_most(steps.clone())
            .choose(k.clone().times(2).at_most(gain.clone()), gain.clone().at_most(k.clone().times(-2)));
        let near = [1, -1]
            .into_iter()
            .fold(far, |rest, count| is(count).choose(gain.clone().equals(k.clone().times(count)), rest));
        let law = if_positive(&k, is(0).choose(gain.equals(Term::Const(0)), near));
        let comment = "A dividend less its remainder is k times its quotient, so it grows by k with each step of that.";
        let division_is_monotone = definitions.define("division_is_monotone", &["a", "b", "k"], comment, law);
        Laws {
            lemmas: vec![],
            xor_has_sign,
            xor_by_digits,
            remainder_is_small,
            division_by_digits,
            division_is_monotone,
        }
    }

    /// Those of the lemmas, at the arguments of the calls in these terms.
    pub fn lemmas_for(&self, terms: &[Term]) -> Vec<Term> {
        let mut instances = vec![];
        for (lemma, term) in self.lemmas.iter().flat_map(|lemma| terms.iter().map(move |term| (lemma, term))) {
            term.any(&mut |part| {
                let call = part.as_labelled().filter(|(label, ..)| label.name == lemma.about);
                instances
                    .extend(call.map(|(_, _, cell)| lemma.statement.at(cell)).filter(|it| !instances.contains(it)));
                false
            });
        }
        instances
    }

    /// Instances for so many last digits of the numbers in `whole`. Those in `halves` have one digit less.
    pub fn instances(&self, whole: &[Term], halves: &[Term], digits: usize) -> Vec<Term> {
        let (mut level, mut instances) = (Operands::of(whole), vec![]);
        for place in 0..=digits {
            if place == 1 {
                let more = Operands::of(halves);
                level.xors.extend(more.xors);
                level.divisions.extend(more.divisions);
            }
            instances.extend(level.divisions.iter().map(|pair| self.remainder_is_small.at(pair)));
            instances.extend(level.xors.iter().map(|pair| self.xor_has_sign.at(pair)));
            // A lower digit only tells a parity.
            for (count, [a, k]) in level.divisions.iter().enumerate().filter(|_| place <= 1) {
                let others = level.divisions[..count].iter().filter(|[_, divisor]| divisor == k);
                instances.extend(others.map(|[b, _]| self.division_is_monotone.at(&[a.clone(), b.clone(), k.clone()])));
            }
            if place < digits {
                instances.extend(level.xors.iter().map(|pair| self.xor_by_digits.at(pair)));
                instances.extend(level.divisions.iter().map(|pair| self.division_by_digits.at(pair)));
                level = level.halved();
            }
        }
        instances
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_law_holds_of_small_integers() {
        let mut definitions = Definitions::default();
        Laws::new(&mut definitions);
        for law in definitions.0 {
            for cell in (0..23 * 23 * 8).map(|n| [n % 23 - 11, n / 23 % 23 - 11, n / 529].map(Term::Const)) {
                assert!(law.body.at(&cell) == true.into(), "{}", law.label.name);
            }
        }
    }
}
