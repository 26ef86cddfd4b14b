//! The part of a certificate that makes numbers of MONA's sets, and proves that its adder adds.

use super::witness::{predicate, width};
use crate::base::{Map, Set, words};
use crate::prove::{Digits, End, Logic, Proof, System, out_of_reach, set_of};
use crate::shape::{Op, Term};

pub struct Arithmetic<'a> {
    logic: &'a Logic<'a>,
    /// The predicates that have been asked for, each after those that it uses.
    definitions: String,
    defined: Set<String>,
    pub meanings: Map<String, String>,
}

/// How many of the highest digits are zeros in the numbers that a statement is about.
const SPARE_DIGITS: usize = 200;

const FINITE_WORDS: &str = "\
# The highest digit comes first, which keeps MONA's automata small, and the lowest ends just before the place End.
# So each End gives the numbers below some bound, and MONA checks every End. That covers all numbers: each case of a
# statement below rests on finitely many others, and a large enough End holds them all.
var1 End;
";

const ORDER: &str = "\
pred AtMost(var2 a, b) = ~Less(b, a);
pred Next(var2 a, b) = Less(a, b) & ~(ex2 c: Number(c) & Less(a, c) & Less(c, b));
";

const ADDITION: &str = "pred Plus(var2 a, b, c) = Number(a) & Number(b) & Number(c) & Adder(a, b, c);

# Each number has a larger, a + 0 = a, and a + (b + 1) = (a + b) + 1. So Plus is addition, by induction on b.
pred Arithmetic() = Number(empty) & (all2 a: Natural(a) => (ex2 b: Number(b) & Less(a, b)))
  & (all2 a, c: Number(a) => (Plus(a, empty, c) <=> a = c))
  & (all2 a, d, e: Number(d) & ~empty(d) => (Plus(a, d, e)
    <=> Number(e) & (ex2 b: Next(b, d) & (ex2 c: Next(c, e) & Plus(a, b, c)))));

pred Is0(var2 a) = empty(a);
pred Is1(var2 a) = Number(a) & Next(empty, a);
";

impl<'a> Arithmetic<'a> {
    pub fn new(logic: &'a Logic<'a>) -> Arithmetic<'a> {
        Arithmetic {
            logic,
            definitions: String::new(),
            defined: ["Is0".into(), "Is1".into()].into_iter().collect(),
            meanings: Map::default(),
        }
    }

    pub fn system(&self) -> System {
        self.logic.digits.system
    }

    fn is_lowest_first(&self) -> bool {
        self.logic.digits.first == End::Lowest
    }

    /// Whether each set spells a number.
    pub fn is_any_set_a_number(&self) -> bool {
        self.logic.digits == Digits::BINARY
    }

    /// The places after which the rules on digits repeat.
    fn stride(&self) -> usize {
        width(self.system()) * if let System::Ostrowski(quotients) = self.system() { quotients.period() } else { 1 }
    }

    /// A theorem, for the values of `End` that it is meant for.
    pub fn stated(&self, theorem: &str) -> String {
        match self.is_lowest_first() {
            true => theorem.into(),
            false => format!(
                "End > {} & (ex1 p: p = End & {})\n=> {theorem}",
                SPARE_DIGITS * width(self.system()),
                is_multiple(self.stride())
            ),
        }
    }

    fn has(&self, name: &str) -> bool {
        self.defined.contains(name)
    }

    /// Gives the name back.
    pub fn define(&mut self, name: String, parameters: &str, body: &str) -> String {
        if self.defined.insert(name.clone()) {
            self.definitions += &format!("pred {name}({parameters}) = {body};\n");
        }
        name
    }

    /// Defines a predicate that is known by its meaning, which stands before it as a comment.
    pub fn numbered(&mut self, meaning: String, parameters: &str, body: &str) -> String {
        let name = format!("Linear{}", self.meanings.len() + 1);
        self.definitions += &format!("# {meaning}\npred {name}({parameters}) = {body};\n");
        self.meanings.insert(meaning, name.clone());
        name
    }

    /// The predicate that holds of this number alone.
    pub fn constant(&mut self, n: u128) -> String {
        let name = format!("Is{n}");
        if self.has(&name) {
            return name;
        }
        let body = match n % 2 {
            0 => format!("ex2 h: {}(h) & Plus(h, h, a)", self.constant(n / 2)),
            _ => format!("Number(a) & (ex2 h: {}(h) & Next(h, a))", self.constant(n - 1)),
        };
        self.define(name, "var2 a", &body)
    }

    /// The predicate that its second number is so many times the first. The factor is at least 2.
    pub fn times(&mut self, factor: u128) -> String {
        let body = match factor {
            2 => "Plus(a, a, b)".into(),
            _ if factor.is_multiple_of(2) => format!("ex2 h: {}(a, h) & Plus(h, h, b)", self.times(factor / 2)),
            _ => format!("ex2 h: {}(a, h) & Plus(h, a, b)", self.times(factor - 1)),
        };
        self.define(format!("Times{factor}"), "var2 a, b", &body)
    }

    pub fn is_power_of(&mut self, base: u64) -> Proof<String> {
        let Some((_, exponent)) = System::for_powers_of(base).filter(|(system, _)| *system == self.system()) else {
            return out_of_reach("powers in other digits");
        };
        let stride = exponent * width(self.system());
        let body = match self.is_lowest_first() {
            true => format!("ex1 p: a = {{p}} & {}", is_multiple(stride)),
            false => {
                format!("ex1 p: a = {{p}} & (ex2 S: p in S & (all1 q: q in S => q + 1 = End | q + {stride} in S))")
            }
        };
        Ok(self.define(format!("IsPowerOf{base}"), "var2 a", &body))
    }

    /// The predicate that its second number has the digits of the first, one period higher.
    pub fn shift(&mut self) -> String {
        let body = format!("{} + {}", if self.is_lowest_first() { "b = a" } else { "a = b" }, self.stride());
        self.define("Shift".into(), "var2 a, b", &body)
    }

    /// What the digits of a set must be to spell a number.
    fn rules_on_digits(&self) -> String {
        let (width, is_lowest_first) = (width(self.system()), self.is_lowest_first());
        // Digits are counted here from the place p, in the order of the places.
        let is = |offset: usize, digit: u8| {
            let has = |bit: usize| digit >> if is_lowest_first { bit } else { width - 1 - bit } & 1 == 1;
            let bit = |bit| format!("p + {} {} a", offset * width + bit, if has(bit) { "in" } else { "notin" });
            words::join((0..width).map(bit), " & ")
        };
        let at_most = |offset, most: u8| format!("({})", words::join((0..=most).map(|digit| is(offset, digit)), " | "));
        let conditions = match self.system() {
            System::Base(base) if base.is_power_of_two() => return "true".into(),
            System::Base(base) => vec![at_most(0, base - 1)],
            System::Ostrowski(quotients) => {
                let period = quotients.period();
                let most = |offset| quotients.at(if is_lowest_first { offset } else { period - 1 - offset });
                let own = |offset: usize| {
                    let (higher, lower) = if is_lowest_first { (offset + 1, offset) } else { (offset, offset + 1) };
                    format!("{} & ({} => {})", at_most(offset, most(offset)), is(higher, most(higher)), is(lower, 0))
                };
                (0..period).map(own).collect()
            }
        };
        format!("(all1 p: {}\n  => {})", is_multiple(self.stride()), conditions.join("\n  & "))
    }

    pub fn text(&self) -> Proof<String> {
        let (system, width, digits) = (self.system(), width(self.system()), self.rules_on_digits());
        let weights = words::join(system.weights().take(6), ", ");
        let layout = match width {
            1 => "the set of the places of its digits 1".to_owned(),
            _ => format!("a set in which each digit takes {width} places, as a binary number"),
        };
        let (numbers, before) = match self.is_lowest_first() {
            true => (format!("pred Number(var2 a) = {digits};\npred Natural(var2 a) = Number(a);"), ">"),
            false => {
                let spare = SPARE_DIGITS * width;
                let numbers = format!(
                    "{FINITE_WORDS}pred Number(var2 a) = (all1 p: p in a => p < End) & {digits};\n\
                     # A number that a statement is about. It leaves room for sums.\n\
                     pred Natural(var2 a) = Number(a) & (all1 p: p in a => p >= {spare});"
                );
                (numbers, "<")
            }
        };
        let sum = Term::Var(0).apply(Op::ADD, Term::Var(1)).apply(Op::Equal, Term::Var(2));
        Ok(format!(
            "\n# ---- Numbers\n# The digits are {system}, with the weights {weights}, and so on.\n# A number is {layout}.\n{numbers}\n\
             pred Less(var2 a, b) = ex1 p: p in b & p notin a & (all1 q: q {before} p => (q in a <=> q in b));\n{ORDER}\n{}{ADDITION}{}",
            predicate("Adder", &set_of(&sum, 3, &[], self.logic)?, self.logic)?,
            self.definitions,
        ))
    }
}

/// That the place p is a multiple of a stride.
fn is_multiple(stride: usize) -> String {
    match stride {
        1 => "true".into(),
        _ => format!("(ex2 S: p in S & (all1 q: q in S => q = 0 | (ex1 r: r in S & q = r + {stride})))"),
    }
}
