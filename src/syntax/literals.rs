//! Reads numbers, strings and atoms such as `-1/2↑3*2`.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};

use super::tree::{ExprKind, Notation};
use super::{Builder, Node, Rule, children, next, next_if};
use crate::base::{Error, Result, Span, words};

const MAX_LITERAL_DIGITS: usize = 200_000;
pub const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

impl Builder<'_> {
    pub(super) fn numeral(&self, node: Node) -> Result<ExprKind> {
        self.refuse_thousands(self.span(&node))?;
        match node.as_str().parse() {
            Ok(small) => Ok(ExprKind::Int(small)),
            Err(_) => self.number(node).map(narrowed),
        }
    }

    /// The exponent of `x²`.
    pub(super) fn superscript(&self, node: &Node) -> Result<ExprKind> {
        let lowered = |sign| match SUPERSCRIPTS.chars().position(|digit| digit == sign) {
            Some(digit) => char::from(b'0' + digit as u8),
            None => '-',
        };
        let digits: String = node.as_str().chars().map(lowered).collect();
        Ok(narrowed(integer(&digits, self.span(node))?.into()))
    }

    pub(super) fn notation(&self, node: Node) -> Result<Notation> {
        let mut atom = Notation { number: Zero::zero(), ups: Zero::zero(), nimber: Zero::zero() };
        for part in node.into_inner() {
            match (part.as_rule(), part.as_str().chars().next()) {
                (Rule::signed, _) => {
                    let mut inner = children(part);
                    let is_negative = next_if(&mut inner, Rule::negate).is_some();
                    let size = self.number(next(&mut inner))?;
                    atom.number = if is_negative { -size } else { size };
                }
                (Rule::arrows, Some('↑')) => atom.ups = self.count(part)?,
                (Rule::arrows, Some('↓')) => atom.ups = -self.count(part)?,
                (Rule::arrows, Some('⇑')) => atom.ups = 2.into(),
                (Rule::arrows, _) => atom.ups = (-2).into(),
                _ => atom.nimber = self.count(part)?.into_parts().1,
            }
        }
        Ok(atom)
    }

    /// The number after an arrow or a star, which is 1 if it is left out.
    fn count(&self, node: Node) -> Result<BigInt> {
        match node.into_inner().find(|inner| inner.as_rule() == Rule::integer) {
            Some(count) => Ok(self.number(count)?.to_integer()),
            None => Ok(BigInt::one()),
        }
    }

    fn number(&self, node: Node) -> Result<BigRational> {
        let span = self.span(&node);
        match node.as_rule() {
            Rule::fraction => {
                let mut parts = children(node);
                let top = self.number(next(&mut parts))?;
                let Some(bottom) = parts.next() else { return Ok(top) };
                let bottom = self.number(bottom)?;
                if bottom.is_zero() { Err(Error::new("division by zero").at(span)) } else { Ok(top / bottom) }
            }
            Rule::vulgar => Ok(vulgar(node.as_str())),
            _ => decimal(node.as_str(), span),
        }
    }

    pub(super) fn string(&self, node: &Node) -> Result<String> {
        let mut chars = node.as_str().chars();
        chars.next();
        chars.next_back();
        let mut text = String::new();
        while let Some(letter) = chars.next() {
            if letter != '\\' {
                text.push(letter);
                continue;
            }
            match chars.next().expect("the grammar pairs a backslash with a letter") {
                'n' => text.push('\n'),
                't' => text.push('\t'),
                escaped @ ('"' | '\\' | '“' | '”') => text.push(escaped),
                other => {
                    let hint = r#"the escapes are \", \\, \n and \t"#;
                    return Err(Error::new(format!("unknown escape `\\{other}`")).at(self.span(node)).hint(hint));
                }
            }
        }
        Ok(text)
    }
}

fn narrowed(number: BigRational) -> ExprKind {
    match number.numer().to_i64() {
        Some(small) if number.is_integer() => ExprKind::Int(small),
        _ => ExprKind::Number(Box::new(number)),
    }
}

fn vulgar(text: &str) -> BigRational {
    let signs = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞";
    let tops = [1, 1, 3, 1, 1, 1, 1, 2, 1, 2, 3, 4, 1, 5, 1, 3, 5, 7];
    let bottoms = [4, 2, 4, 7, 9, 10, 3, 3, 5, 5, 5, 5, 6, 6, 8, 8, 8, 8];
    let index = signs.chars().position(|sign| text.starts_with(sign)).expect("the grammar lists these signs");
    BigRational::new(tops[index].into(), bottoms[index].into())
}

fn decimal(text: &str, span: Span) -> Result<BigRational> {
    let digits = text.replace('_', "");
    let Some((whole, decimals)) = digits.split_once('.') else { return Ok(integer(&digits, span)?.into()) };
    let top = integer(&format!("{whole}{decimals}"), span)?;
    Ok(BigRational::new(top, BigInt::from(10).pow(decimals.len() as u32)))
}

fn integer(digits: &str, span: Span) -> Result<BigInt> {
    if digits.len() > MAX_LITERAL_DIGITS {
        let limit = words::plural(MAX_LITERAL_DIGITS, "digit");
        return Err(Error::too_large(format!("this number is longer than the limit of {limit}")).at(span));
    }
    Ok(digits.parse().expect("the grammar admits only digits"))
}
