//! A sheet as CSV that a spreadsheet reads without running or reinterpreting anything.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Signed;

use super::sheet::{self, Sheet};
use crate::base::{Error, Result};
use crate::value::{Style, Value};

pub fn write(sheet: &Sheet, style: Style) -> Result<Vec<u8>> {
    // A header alone would read back as text without numbers.
    if sheet.rows.is_empty() {
        return Ok(vec![]);
    }
    let failed = |error: &dyn std::error::Error| Error::new(format!("cannot write CSV: {error}"));
    let mut writer = ::csv::Writer::from_writer(vec![]);
    for row in [&sheet.header].into_iter().chain(&sheet.rows) {
        writer.write_record(row.iter().map(|cell| field(cell, style))).map_err(|error| failed(&error))?;
    }
    writer.into_inner().map_err(|error| failed(&error))
}

/// A leading apostrophe is how spreadsheets mark text.
fn field(cell: &Value, style: Style) -> String {
    if let Value::Fraction(fraction) = cell
        && let Some(decimal) = decimal(fraction)
    {
        return decimal;
    }
    let text = sheet::text(cell, style);
    if cell.is_integer() {
        return text;
    }
    let start = text.trim_start();
    let is_date = start.contains(['/', '-']) && start.chars().all(|c| c.is_ascii_digit() || "/- ".contains(c));
    let mut field = String::from(if is_date || is_formula(&text) || text.starts_with(['\t', '\r']) { "'" } else { "" });
    // A spreadsheet that splits at another sign does not see the field's quotes, so a cell may start after any of these.
    for (index, piece) in text.split_inclusive([';', '\t', '\n', '\r']).enumerate() {
        field.extend((index > 0 && is_formula(piece)).then_some('\''));
        field.push_str(piece);
    }
    field
}

fn is_formula(cell: &str) -> bool {
    cell.trim_start_matches(|c: char| c.is_whitespace() || c == '"').starts_with(['=', '+', '-', '@'])
}

/// Exact, and only for the fractions that games have: n / 2^k is n·5^k / 10^k.
fn decimal(fraction: &BigRational) -> Option<String> {
    let places = u16::try_from(fraction.denom().trailing_zeros()?).ok()?;
    if fraction.denom().bits() != u64::from(places) + 1 {
        return None;
    }
    let digits = (fraction.numer().abs() * BigInt::from(5).pow(places.into())).to_string();
    let (whole, rest) = digits.split_at(digits.len().saturating_sub(places.into()));
    let sign = if fraction.is_negative() { "-" } else { "" };
    Some(format!("{sign}{whole:0>1}.{rest:0>width$}", width = places.into()))
}
