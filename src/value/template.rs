//! The form of a parameter in which some numbers vary, as in `1..k` or `{1, a, a + b}`.

use super::{Range, Value};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Template {
    Known(i64),
    /// A natural number that varies.
    Free,
    /// Both ends are included.
    Range(Box<[Template; 2]>),
    /// Each member is a number, or a range that stands for its numbers.
    Set(Vec<Template>),
    List(Vec<Template>),
    Tuple(Vec<Template>),
}

impl Template {
    fn parts(&self) -> &[Template] {
        match self {
            Template::Known(_) | Template::Free => &[],
            Template::Range(ends) => &ends[..],
            Template::Set(parts) | Template::List(parts) | Template::Tuple(parts) => parts,
        }
    }

    /// How many of its numbers vary.
    pub fn free(&self) -> usize {
        if *self == Template::Free { 1 } else { self.parts().iter().map(Template::free).sum() }
    }

    /// The value that has the next of these numbers for each that varies.
    pub fn filled(&self, numbers: &mut dyn Iterator<Item = i64>) -> Value {
        let parts = Vec::from_iter(self.parts().iter().map(|part| part.filled(numbers)));
        let end = |place: usize| parts[place].small().unwrap_or(0);
        match self {
            Template::Known(number) => Value::Int(*number),
            Template::Free => Value::Int(numbers.next().unwrap_or(0)),
            Template::Range(_) => {
                Value::Range(Range { start: end(0).into(), end: (i128::from(end(1)) + 1).into() }.into())
            }
            Template::Set(_) => Value::set(parts.iter().flat_map(numbers_of).collect()),
            Template::List(_) => Value::list(parts),
            Template::Tuple(_) => Value::tuple(parts),
        }
    }
}

/// A member of a family only suggests a theorem, so a long range may be cut short.
fn numbers_of(member: &Value) -> Vec<Value> {
    let Value::Range(range) = member else { return vec![member.clone()] };
    let all = std::iter::successors(Some(range.start.clone()), |number| Some(number + 1));
    all.take_while(|number| *number < range.end).take(1 << 16).map(Value::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_has_each_number_once() {
        let range = Template::Range([Template::Known(2), Template::Free].into());
        let set = Template::Set(vec![Template::Free, range, Template::Known(1)]);
        assert_eq!(set.free(), 2);
        assert_eq!(set.filled(&mut [3, 4].into_iter()).brief(), "{1, 2, 3, 4}");
    }
}
