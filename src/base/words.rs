//! Small pieces of English for messages.

use std::fmt::Display;

/// `1 row`, `2 rows`.
pub fn plural(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as u64), if count == 1 { "" } else { "s" })
}

/// `1,234,567`.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1.5 GB`, in powers of 1024.
pub fn bytes(count: usize) -> String {
    let units = ["bytes", "kB", "MB", "GB", "TB"];
    let power = (count.max(1).ilog2() as usize / 10).min(units.len() - 1);
    let size = format!("{:.1}", count as f64 / (1u64 << (10 * power)) as f64);
    format!("{} {}", size.trim_end_matches(".0"), units[power])
}

pub fn join(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// `a, b or c`.
pub fn list(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// `2 * a - b + 1`, from each name with its factor. The constant has no name.
pub fn sum(summands: impl IntoIterator<Item = (i64, String)>) -> String {
    let mut text = String::new();
    for (factor, name) in summands {
        text += [["", "-"], [" + ", " - "]][usize::from(!text.is_empty())][usize::from(factor < 0)];
        text += &match factor.unsigned_abs() {
            size if name.is_empty() => size.to_string(),
            1 => name,
            size => format!("{size} * {name}"),
        };
    }
    if text.is_empty() { "0".into() } else { text }
}

/// The text, or its first `most` characters and an ellipsis.
pub fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// The known name that `name` is most likely a slip for.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (lower, most) = (name.to_lowercase(), name.chars().count() / 3);
    known
        .into_iter()
        .filter(|other| *other != name && other.len().abs_diff(name.len()) <= 8)
        .map(|other| (strsim::osa_distance(&lower, &other.to_lowercase()), strsim::osa_distance(name, other), other))
        .filter(|(distance, ..)| *distance <= most)
        .min()
        .map(|(.., other)| other)
}

/// A hint that offers the [`nearest`] name.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(name, known).map(|near| format!("did you mean `{near}`?"))
}
