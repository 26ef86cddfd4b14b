//! Rows of exact numbers, from a contest's input, a b-file or a spreadsheet.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Zero;

use crate::base::files::Decoded;
use crate::base::{Budget, Error, Result, words};
use crate::value::Value;

/// More lines of text than this are no title and header.
const MOST_HEADINGS: usize = 30;
const MOST_DIGITS: usize = 1_000_000;
const MOST_EXPONENT: u32 = 10_000;
/// Spaces that join the digits of one number.
const UNBREAKABLE: [char; 3] = ['\u{a0}', '\u{202f}', '\u{2009}'];
/// A leading apostrophe is how `save` keeps a fraction from becoming a date.
const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];
/// What programs write in place of a number.
const MISSING: [&str; 8] = ["na", "n/a", "nan", "null", "none", "inf", "infinity", "missing"];

/// One line of the file.
#[derive(Default)]
struct Row {
    /// Its first byte.
    start: usize,
    numbers: Vec<Value>,
    /// How many items are no numbers, and the first of them.
    others: usize,
    other: String,
    starts_with_number: bool,
    has_word: bool,
    filled_cells: usize,
    /// The first cell with a comma between digits.
    decimal_comma: Option<String>,
}

#[derive(Default)]
struct Reader<'a> {
    name: &'a str,
    text: &'a str,
    separator: u8,
    rows: Vec<Value>,
    /// The lines above the first row of numbers.
    headings: Vec<Row>,
    /// For each column, whether a row has a number in it.
    filled: Vec<bool>,
    /// For each column, the start of the first row that leaves it empty and goes on.
    gaps: BTreeMap<usize, usize>,
    /// Where semicolons separate, `1.200` may be 1200: the first such cell, with the start of its row.
    thousands_point: Option<(usize, String)>,
    /// Whether another cell shows that the point is a decimal one.
    has_decimal_point: bool,
}

pub fn of_numbers(file: &Decoded, budget: &Budget) -> Result<Value> {
    budget.reserve::<u8>(file.text.len())?;
    let text: String = file.text.lines().flat_map(|line| [without_comment(line), "\n"]).collect();
    let separator = separator(&text);
    let mut cells =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let mut reader = Reader { name: &file.name, text: &text, separator, ..Reader::default() };
    let mut record = csv::StringRecord::new();
    while cells.read_record(&mut record).map_err(|error| Error::new(format!("cannot read {}: {error}", file.name)))? {
        reader.take(&record, budget)?;
    }
    reader.finish()
}

/// A spreadsheet writes a failed formula as `#N/A` or `#DIV/0!`, which is no comment.
fn without_comment(line: &str) -> &str {
    let Some((before, after)) = line.split_once('#') else { return line };
    let word = after.split([',', ';', '\t', '"']).next().unwrap_or("");
    let is_failure = word == "N/A"
        || (word.ends_with(['!', '?']) && word.len() > 3 && !word.contains(|c: char| c == ' ' || c.is_lowercase()));
    match before.matches('"').count() % 2 {
        _ if is_failure => line,
        0 => before,
        _ => before.strip_suffix('"').unwrap_or(line),
    }
}

/// What stands between the cells of the lines that have no words.
fn separator(text: &str) -> u8 {
    let is_used = |sign: char| {
        let has_word = |line: &str| line.contains(|c: char| c.is_alphabetic() && !matches!(c, 'e' | 'E'));
        text.contains(sign) && text.lines().any(|line| line.trim().contains(sign) && !has_word(line))
    };
    [b';', b'\t'].into_iter().find(|&sign| is_used(sign.into())).unwrap_or(b',')
}

fn is_between_digits(cell: &str, signs: &[char]) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    cell.match_indices(signs)
        .any(|(at, sign)| cell[..at].ends_with(is_digit) && cell[at + sign.len()..].starts_with(is_digit))
}

fn may_group_thousands(cell: &str) -> bool {
    cell.trim()
        .trim_start_matches(['-', '−', '+'])
        .split_once('.')
        .is_some_and(|(whole, places)| (1..=3).contains(&whole.len()) && !whole.starts_with('0') && places.len() == 3)
}

impl Row {
    fn has_missing_number(&self) -> bool {
        let item = self.other.trim_matches(QUOTES).trim_start_matches(['-', '+']).to_lowercase();
        self.others == 1 && (item.starts_with('#') || MISSING.contains(&&*item))
    }

    fn add(&mut self, cell: &str, budget: &Budget) -> Result<()> {
        if is_between_digits(cell, &[',']) {
            self.decimal_comma.get_or_insert_with(|| cell.to_owned());
        }
        let is_grouped = !cell.is_ascii() && is_between_digits(cell, &UNBREAKABLE);
        let items = cell.split(|c: char| matches!(c, ',' | ';') || (c.is_whitespace() && !is_grouped));
        for item in items.filter(|item| !item.is_empty()) {
            budget.spend(4 + item.len())?;
            let is_first = self.numbers.is_empty() && self.others == 0;
            let bare = item.trim_matches(QUOTES);
            self.starts_with_number |= is_first && bare.trim_start_matches(['-', '+']).starts_with(char::is_numeric);
            if let Some(number) = number(bare) {
                self.numbers.push(number);
                continue;
            }
            if self.others == 0 {
                item.clone_into(&mut self.other);
            }
            self.others += 1;
            self.has_word |= bare.chars().filter(|c| c.is_alphabetic()).count() > 1;
        }
        Ok(())
    }
}

impl Reader<'_> {
    fn take(&mut self, record: &csv::StringRecord, budget: &Budget) -> Result<()> {
        let mut row = Row { start: record.position().map_or(0, |position| position.byte() as usize), ..Row::default() };
        record.iter().try_for_each(|cell| row.add(cell, budget))?;
        row.filled_cells = record.iter().filter(|cell| !cell.trim().is_empty()).count();
        if row.others > 0 {
            if !self.rows.is_empty() {
                return Err(self.not_a_number(&row));
            }
            self.headings.push(row);
            return if self.headings.len() > MOST_HEADINGS {
                Err(self.not_a_number(&self.headings[0]))
            } else {
                Ok(())
            };
        } else if row.numbers.is_empty() {
            return Ok(());
        }
        if self.rows.is_empty()
            && let Some(line) = self.damaged_row(&row)
        {
            return Err(self.not_a_number(line));
        }
        for cell in record.iter().filter(|cell| self.separator == b';' && cell.contains('.')) {
            match may_group_thousands(cell) {
                true => _ = self.thousands_point.get_or_insert_with(|| (row.start, cell.trim().to_owned())),
                false => self.has_decimal_point = true,
            }
        }
        if let Some(cell) = &row.decimal_comma {
            let message = format!("the comma in `{}` may be a decimal point", words::clip(cell, 40));
            return Err(self.error(row.start, &message).hint("write 1.5 for a fraction, and 1000 without a comma"));
        }
        let last = (0..record.len()).rfind(|&column| !record[column].trim().is_empty()).unwrap_or(0);
        self.filled.resize(self.filled.len().max(last + 1), false);
        for (column, cell) in record.iter().take(last + 1).enumerate() {
            match cell.trim().is_empty() {
                true => _ = self.gaps.entry(column).or_insert(row.start),
                false => self.filled[column] = true,
            }
        }
        row.numbers.shrink_to_fit();
        self.rows.push(Value::list(row.numbers));
        Ok(())
    }

    /// A first row with a slip in it must not pass for a title or a header.
    fn damaged_row(&self, first: &Row) -> Option<&Row> {
        let mut has_header = false;
        self.headings.iter().find(|line| {
            let has_as_many_items = line.numbers.len() + line.others == first.numbers.len();
            let fits = if first.filled_cells > 1 { line.filled_cells == first.filled_cells } else { has_as_many_items };
            let is_under_header = has_header && line.others == 1 && !line.numbers.is_empty();
            has_header |= fits && line.numbers.is_empty();
            (line.starts_with_number && (!line.has_word || has_as_many_items))
                || (fits && (is_under_header || line.has_missing_number()))
        })
    }

    fn finish(self) -> Result<Value> {
        if let Some(line) = self
            .headings
            .iter()
            .find(|line| self.rows.is_empty() && (line.starts_with_number || !line.numbers.is_empty()))
        {
            return Err(self.not_a_number(line));
        }
        if let Some((start, cell)) = self.thousands_point.as_ref().filter(|_| !self.has_decimal_point) {
            let error = self.error(*start, &format!("the point in `{cell}` may stand between thousands"));
            return Err(error.hint("write 1200 without a point; for a fraction, write 1.2 or 1.2000"));
        }
        // Tabs may be repeated only to line the columns up.
        let length = |row: &Value| row.items().map(|items| items.len());
        let is_aligned = self.separator == b'\t' && self.rows.iter().all(|row| length(row) == length(&self.rows[0]));
        let gap = self.gaps.iter().filter(|(column, _)| self.filled[**column]).min_by_key(|(_, start)| **start);
        match gap.filter(|_| !is_aligned) {
            Some((column, &start)) => Err(self
                .error(start, &format!("cell {} is empty, so the numbers after it would change columns", column + 1))
                .hint("fill the cell, or take the lines apart with `split`")),
            None => Ok(Value::list(self.rows)),
        }
    }

    fn not_a_number(&self, row: &Row) -> Error {
        let hint = match row.other.contains(UNBREAKABLE) {
            true => "write a number without spaces between its digits",
            false => "start a comment or a title with `#`; for a file with words, use `lines(read(path))` and `split`",
        };
        self.error(row.start, &format!("`{}` is not a number", words::clip(&row.other, 40))).hint(hint)
    }

    fn error(&self, start: usize, message: &str) -> Error {
        // A record starts with the blank lines before it.
        let start = self.text.len() - self.text[start..].trim_start_matches('\n').len();
        Error::new(format!("{}, line {}: {message}", self.name, self.text[..start].matches('\n').count() + 1))
    }
}

/// An integer, a decimal, which may have an exponent, or a fraction.
fn number(item: &str) -> Option<Value> {
    if let Ok(small) = item.parse() {
        return Some(Value::Int(small));
    }
    let natural = |digits: &str| {
        (digits.len() <= MOST_DIGITS && digits.bytes().all(|digit| digit.is_ascii_digit()))
            .then(|| digits.parse::<BigInt>().ok())?
    };
    let (sign, size) =
        item.strip_prefix(['-', '−']).map_or((1, item.strip_prefix('+').unwrap_or(item)), |size| (-1, size));
    if let Some((top, bottom)) = size.split_once('/') {
        let bottom = natural(bottom).filter(|bottom| !bottom.is_zero())?;
        return Some(BigRational::new(natural(top)? * sign, bottom).into());
    }
    let (mantissa, exponent) = size.split_once(['e', 'E']).unwrap_or((size, "0"));
    let exponent = exponent.parse::<i32>().ok().filter(|exponent| exponent.unsigned_abs() <= MOST_EXPONENT)?;
    let (whole, places) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits: BigInt = natural(&[whole, places].concat())? * sign;
    let shift = exponent - places.len() as i32;
    let scale = BigInt::from(10).pow(shift.unsigned_abs());
    Some(if shift >= 0 { (digits * scale).into() } else { BigRational::new(digits, scale).into() })
}
