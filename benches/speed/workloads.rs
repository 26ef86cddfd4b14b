//! What is measured. Each row is one line of the report.

use crate::peers::Peer::{self, ByHand, Cgt, Igsolve, Ogsolve};
use crate::programs::*;

pub struct Workload {
    pub name: &'static str,
    pub code: String,
    pub threads: usize,
    /// With its arguments. It must give the answer that the code prints.
    pub peer: Option<(Peer, String)>,
    /// Whether it belongs to the survey: a game written as a user first would.
    pub is_ordinary: bool,
}

impl Workload {
    pub fn answers_to(&self, name: &str) -> bool {
        name == self.name || (name == "survey" && self.is_ordinary)
    }
}

fn alone(name: &'static str, code: &str) -> Workload {
    Workload { name, code: code.to_owned(), threads: 1, peer: None, is_ordinary: false }
}

fn beside(name: &'static str, peer: Peer, arguments: &str, code: &str) -> Workload {
    Workload { peer: Some((peer, arguments.to_owned())), ..alone(name, code) }
}

fn ordinary(name: &'static str, size: u32, code: &str) -> Workload {
    Workload { is_ordinary: true, ..beside(name, ByHand, &format!("{name} {size}"), code) }
}

const TWO_AMOUNTS: &str = "prove outcome(Subtraction[{a, b}](n)) == P iff (r // a) mod 2 == 0 and r < b
    for b in naturals for a in 1..<b for n in naturals with r = n mod (a + b)";
const TRIANGLE_BARS: &str = "prove outcome(TriangleChocolate[4 * m + 3](x, y, z)) == P iff x xor y xor z == 0
    for m in naturals for (x, y, z) in positions(TriangleChocolate[4 * m + 3])";

pub fn all() -> Vec<Workload> {
    vec![
        beside("chocolate", ByHand, "chocolate 300", CHOCOLATE),
        beside("wythoff", ByHand, "wythoff 1500", WYTHOFF),
        beside("squares", ByHand, "squares 2000000", SQUARES),
        beside("irregular", ByHand, "irregular 1200", IRREGULAR),
        beside("octal-dense", Ogsolve, "0.007 -n 100000 -m naive", r#"print grundy(Octal["0.007"](100000))"#),
        beside("octal-sparse", Ogsolve, "0.6 -n 500000 -m rc2", OFFICERS),
        beside("cram", Igsolve, "cram -r 5 -c 8", CRAM),
        beside("chomp", Igsolve, "chomp-sl -r 11 -c 11", "print grundy(Chomp([11] * 11))"),
        beside("domineering", Cgt, &format!("domineering {0}|{0}", ".".repeat(16)), DOMINEERING),
        beside("toads", Cgt, "toads TTTTT.....FFFFF", r#"print temperature(ToadsAndFrogs("TTTTT.....FFFFF"))"#),
        ordinary("divisors", 32, DIVISORS),
        ordinary("stairs", 20, STAIRS),
        ordinary("clobber", 5, CLOBBER),
        ordinary("letters", 28, LETTERS),
        ordinary("pancakes", 9, PANCAKES),
        ordinary("knights", 6, KNIGHTS),
        ordinary("halving", 4000, HALVING),
        ordinary("wrapping", 3_000_000, WRAPPING),
        ordinary("dawson", 70, DAWSON),
        ordinary("coins", 26, COINS),
        alone("start-up", "print 1"),
        alone("marbles", include_str!("../../examples/marbles.game")),
        alone("search-1m", &search(1_000)),
        alone("search-10m", &search(10_000)),
        alone("retrograde-1m", &retrograde(1_000)),
        alone("retrograde-10m", &retrograde(10_000)),
        alone("sweep-1", SWEEP),
        Workload { threads: 2, ..alone("sweep-2", SWEEP) },
        alone("table-1", DEAR_TABLE),
        Workload { threads: 2, ..alone("table-2", DEAR_TABLE) },
        alone("board-1", CRAM),
        Workload { threads: 2, ..alone("board-2", CRAM) },
        alone("clobber-strip", r#"print outcome(Clobber("xo" * 17), first: L)"#),
        alone("elephants", ELEPHANTS),
        alone("nogo", "print outcome(NoGo(grid(1, 21)), first: L)"),
        alone("winner", WINNER),
        alone("four-1", CONNECT_FOUR),
        Workload { threads: 2, ..alone("four-2", CONNECT_FOUR) },
        alone("boxes", "print score(dots_and_boxes(3, 3))"),
        alone("kalah", "print score(kalah(5, 4))"),
        alone("hex", "print outcome(Hex(grid(4, 5)), first: R)"),
        alone("best-line", "print len(best_line(Hex(grid(4, 4)), first: L))"),
        alone("quotient", "assert quotient(Kayles).proved"),
        alone("fox-and-geese", FOX),
        alone("step-bar-7", "assert automaton(StepChocolate[7]).proved"),
        alone("step-bar-15", "assert guess(StepChocolate[15]).proved"),
        alone("step-bar-31", STEP_BAR),
        alone("wythoff-pass", PASS),
        alone("two-amounts", TWO_AMOUNTS),
        alone("triangle-bars", TRIANGLE_BARS),
        alone("read-1m", r#"save("a.txt", [n * n for n < 500_000]); print len(read_numbers("a.txt"))"#),
        alone("misere", "print len(p_positions(misere(Wythoff), 30_000))"),
        alone("heat-map", r#"save("map.png", plot(table(Wythoff, 0..<2000, 0..<2000)))"#),
        alone("points", r#"save("points.png", plot([(n % 400, n // 400, n % 400 xor n // 400) for n < 100_000]))"#),
    ]
}
