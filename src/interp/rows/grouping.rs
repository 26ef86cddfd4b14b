//! Finds a comma, a space or a point that may belong inside one number.

use std::collections::BTreeMap;

use super::Flaw;
use super::lines::{Line, QUOTES, Word};
use super::number::SIGNS;
use crate::base::words;

/// The gaps that may stand between thousands, by name.
const JOINTS: [(&str, &str); 2] = [(",", "comma"), (" ", "space")];

/// What the lines so far show of one of the joints.
#[derive(Default)]
struct Evidence {
    /// Where it first may stand between thousands.
    groups: Option<Flaw>,
    /// Whether it stands anywhere else, so that it surely separates.
    separates: bool,
    /// Whether something else separates too.
    has_rival: bool,
}

#[derive(Default)]
pub struct Grouping {
    separator: char,
    joints: [Evidence; 2],
    /// For each width of a line, the first such line with a comma that may stand between thousands.
    widths: BTreeMap<usize, Option<Flaw>>,
    /// The most cells that a line keeps if all such commas do.
    widest_joined: usize,
    /// Where semicolons separate, `1.200` may be 1200.
    point: Option<Flaw>,
    /// Whether another number shows that the point is a decimal one.
    has_decimal_point: bool,
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a number may start with these digits, before a separator of thousands.
fn is_first_group(text: &str) -> bool {
    let digits = text.trim_start_matches(SIGNS);
    (1..=3).contains(&digits.len()) && !digits.starts_with('0') && is_digits(digits)
}

fn is_later_group(text: &str) -> bool {
    text.split_at_checked(3).is_some_and(|(group, rest)| (rest.is_empty() || rest.starts_with('.')) && is_digits(group))
}

fn thousands(place: usize, name: &str, text: &str) -> Flaw {
    let message = format!("the {name} in `{}` may stand between thousands", words::clip(text, 40));
    Flaw { place, message, hint: "write 1500 for one number; for two, use one separator throughout, as in `1, 500`" }
}

pub(super) fn decimal_comma(place: usize, text: &str) -> Flaw {
    let message =
        format!("the comma in `{}` may be a decimal point, or stand between thousands", words::clip(text, 40));
    Flaw { place, message, hint: "write 1.5 or 1500 for one number; for two, put a space after the comma" }
}

fn spelled(left: &Word, right: &Word) -> String {
    [left.text, right.gap, right.text].concat()
}

impl Grouping {
    pub fn new(separator: char) -> Grouping {
        Grouping { separator, ..Grouping::default() }
    }

    /// A header is as wide as the rows should be.
    pub fn expect_width(&mut self, header: &Line) {
        self.widths.entry(header.filled_cells().count()).or_default();
    }

    pub(super) fn observe(&mut self, line: &Line) -> Result<(), Flaw> {
        let (mut joined, mut first_joined, has_whole_cells) = (0, None, line.has_whole_cells());
        for (left, right) in line.words.iter().zip(&line.words[1..]) {
            let may_group = right.number.is_some() && is_later_group(right.text) && is_first_group(left.text);
            for (evidence, (gap, name)) in self.joints.iter_mut().zip(JOINTS) {
                let flaw = || thousands(line.place, name, &spelled(left, right));
                if right.gap != gap {
                    // Spaces that line columns up are no second separator beside a single one.
                    evidence.has_rival |= gap == "," || right.gap.contains([',', ';', '\t']);
                } else if !may_group {
                    evidence.separates = true;
                } else if right.text.starts_with('0') && (!has_whole_cells || left.column != right.column) {
                    // Nobody writes a number of its own as `000` or `050`.
                    return Err(flaw());
                } else {
                    evidence.groups.get_or_insert_with(flaw);
                }
            }
            if may_group && right.gap == "," && left.column != right.column {
                (joined, first_joined) = (joined + 1, first_joined.or(Some((left, right))));
            }
        }
        let width = line.filled_cells().count();
        self.widest_joined = self.widest_joined.max(width - joined);
        let first = self.widths.entry(width).or_default();
        if first.is_none() {
            *first = first_joined.map(|(left, right)| thousands(line.place, "comma", &spelled(left, right)));
        }
        self.observe_points(line);
        if has_whole_cells { Ok(()) } else { self.refuse_mixed_commas(line) }
    }

    /// A comma between digits separates them only where nothing else does.
    fn refuse_mixed_commas(&self, line: &Line) -> Result<(), Flaw> {
        let pairs = || line.words.iter().zip(&line.words[1..]);
        let is_tight = |(left, right): &(&Word, &Word)| {
            right.gap == "," && left.text.ends_with(char::is_numeric) && right.text.starts_with(char::is_numeric)
        };
        let is_mixed = self.separator != ',' || pairs().any(|(left, right)| left.column == right.column);
        pairs()
            .find(is_tight)
            .filter(|_| is_mixed)
            .map_or(Ok(()), |(left, right)| Err(decimal_comma(line.place, &spelled(left, right))))
    }

    fn observe_points(&mut self, line: &Line) {
        for word in line.words.iter().filter(|word| self.separator == ';' && word.number.is_some()) {
            let Some((whole, places)) = word.text.trim_matches(QUOTES).split_once('.') else { continue };
            if is_first_group(whole) && is_later_group(places) {
                let hint = "write 1200 without a point; for a fraction, write 1.2 or 1.2000";
                self.point.get_or_insert_with(|| Flaw { hint, ..thousands(line.place, "point", word.text) });
            } else {
                self.has_decimal_point = true;
            }
        }
    }

    pub(super) fn finish(mut self) -> Result<(), Flaw> {
        // Lines of several widths are suspect if they would all be equally wide without such commas.
        let narrowest = self.widths.pop_first().map_or(0, |(width, _)| width);
        let too_wide = self.widths.into_values().flatten().filter(|_| self.widest_joined <= narrowest);
        let mixed = self.joints.into_iter().filter_map(|its| its.groups.filter(|_| its.has_rival && !its.separates));
        let point = self.point.filter(|_| !self.has_decimal_point);
        too_wide.chain(mixed).chain(point).min_by_key(|flaw| flaw.place).map_or(Ok(()), Err)
    }
}
