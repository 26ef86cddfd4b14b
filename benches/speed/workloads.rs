//! What is measured. Each row is one line of the report.

use crate::peers::Peer::{self, ByHand, Cgt, Igsolve, Ogsolve};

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
        alone("winner-1", WINNER),
        Workload { threads: 2, ..alone("winner-2", WINNER) },
        alone("quotient", "assert quotient(Kayles).proved"),
        alone("fox-and-geese", FOX),
        alone("step-bar-7", "assert automaton(StepChocolate[7]).proved"),
        alone("step-bar-15", "assert guess(StepChocolate[15]).proved"),
        alone("step-bar-31", STEP_BAR),
        alone("wythoff-pass", PASS),
        alone("read-1m", r#"save("a.txt", [n * n for n < 500_000]); print len(read_numbers("a.txt"))"#),
        alone("misere", "print len(p_positions(misere(Wythoff), 30_000))"),
        alone("heat-map", r#"save("map.png", plot(table(Wythoff, 0..<2000, 0..<2000)))"#),
        alone("points", r#"save("points.png", plot([(n % 400, n // 400, n % 400 xor n // 400) for n < 100_000]))"#),
    ]
}

const FOX: &str = r#"assert FoxAndGeese("........|........|.x.x.x.x|........|........|o.......") == {4* | 7/2}"#;

const STEP_BAR: &str = "
let k = 31
def g(y, z) = if (y + z) % 2 == 0 then z + (y + 1) // 2 else min(z - (y + 1) // 2, ((2 * k + 1) * (z - y) - 1) // (2 * k))
prove outcome(StepChocolate[k](x, y, z)) == P iff x == g(y, z) for (x, y, z) in positions(StepChocolate[k])";

const PASS: &str = "
game G(x, y, p) { require p <= 1; reduce x, y; move x -= t, y -= t for t in 1..min(x, y); move p -= 1 if x + y > 0 }
assert automaton(G, limit: 600_000).proved";

const CHOCOLATE: &str = "
game Triangle(x, y, z) {
  clamp y <= (x + z) // 3
  reduce x, y, z
}
print sum(grundy(Triangle(x, y, z)) for (x, y, z) in positions(Triangle, 300))";

const WYTHOFF: &str = "
game Queen(x, y) {
  move (u, y)         for u < x
  move (x, v)         for v < y
  move (x - t, y - t) for t in 1..min(x, y)
}
print sum(grundy(Queen(x, y)) for x <= 1500 for y <= 1500)";

const SQUARES: &str = "
game Squares(n) { subtract k^2 for k in 1..isqrt(n) }
print sum(grundy(Squares(n)) for n <= 2_000_000)";

const IRREGULAR: &str = "
game Irregular(x, y) {
  move (x - t, y - min(y, t % 4)) for t in 1..x if ((t xor x) + y) % 3 != 0
  move (x, y - t)                 for t in 1..y if (t * y + x) % 5 < 2
}
print sum(grundy(Irregular(x, y)) for x <= 1200 for y <= 1200)";

const OFFICERS: &str = "
game Officers(n) { move (a, n - 1 - a) for a in 1..<n }
print grundy(Officers(500000))";

const CRAM: &str = r###"
game G(b: grid) { rewrite ".." -> "##" rotated }
print grundy(G(grid(5, 8)))"###;

const DOMINEERING: &str = r###"
game G(b: grid) { left rewrite ".|." -> "#|#"; right rewrite ".." -> "##" }
print temperature(G(grid(2, 16)))"###;

const DIVISORS: &str = "
game Divisors(s: set) { move {d for d in s if k % d != 0} for k in s }
print grundy(Divisors({1..32}))";

const STAIRS: &str = "
game Stairs(b: list) {
  move b[0] -= t for t in 1..b[0]
  move b[i] -= t, b[i - 1] += t for i in 1..<len(b) for t in 1..min(b[i], 20 - b[i - 1])
}
print grundy(Stairs([20] * 5))";

const CLOBBER: &str = r#"
game G(b: grid) { left rewrite "xo" -> ".x" rotated; right rewrite "ox" -> ".o" rotated }
print int(outcome(G("xoxox|oxoxo|xoxox|oxoxo"), first: L) == L)"#;

const LETTERS: &str = r#"
game Letters(s: any) { move s[0..<i] + s[i + 1..] for i < len(s) - 1 if s[i] != s[i + 1] }
print grundy(Letters("abbabaabbaababbabaababbaabba"))"#;

const PANCAKES: &str = "
puzzle Pancakes(b: list) {
  move reversed(b[0..<k]) + b[k..] for k in 2..len(b)
  goal b == sorted(b)
}
print solve(Pancakes([4 * i % 9 for i < 9])).length";

const KNIGHTS: &str = "
let edges = [((r, c), (s, t)) for r < 6 for c < 6 for s < 6 for t < 6 if abs(r - s) * abs(c - t) == 2]
print grundy(NodeKayles(edges))";

const HALVING: &str = "
game Halving(x, y) {
  left  move (x - t, y) for t in [1, 3, 8]
  left  move (x, y // 2) if y > 0
  right move (x, y - t) for t in [2, 3, 7]
  right move (x // 2, y) if x > 0
}
print count(outcome(Halving(x, y)) == L for x <= 4000 for y <= 4000)";

const WRAPPING: &str = "
game Wrapping(h) { move h // 3 if h > 0; move (2 * h + 1) % 3_000_000 if h > 0 }
print count(outcome(Wrapping(h)) == D for h < 3_000_000)";

const DAWSON: &str = "
game Row(k) { move (a, k - 2 - a) for a in 0..k - 2 }
print sum(k for k <= 70 if outcome(misere(Row(k))) == P)";

const COINS: &str = "
def wins(s) = any(not wins(s - {c} - {d}) for c in s for d in s if c < d and (c + d) % 3 != 0 and d - c < 6)
print int(wins({0..<26}))";

const WINNER: &str = "print outcome(Domineering(grid(6, 6)))";

const SWEEP: &str = "
game G[k](x, y) {
  move (x - t, y - min(y, t % 4)) for t in 1..x if ((t xor x) + y) % k != 0
  reduce y
}
print [sum(grundy(G[k](x, y)) for x <= 400 for y <= 400) for k in 2..49]";

const DEAR_TABLE: &str = "
game G(n) { move n - t for t in 1..n if (t xor n) % 3 == 0 }
print sum(grundy(G(n)) for n < 100_000)";

/// A thousand positions a row. Coordinates of the kind `int` rule out a table.
fn search(rows: usize) -> String {
    format!(
        "game G(x: int, y: int) {{ move x -= 1 if x > 0; move y -= 1 if y > 0; move x -= 1, y -= 2 if x > 0 and y > 1 }}
         print grundy(G({rows} - 1, 999))"
    )
}

/// A thousand positions a row, on a torus. The start is a draw, which is only known once all have been met.
fn retrograde(rows: usize) -> String {
    format!(
        "game G(x, y) {{ move x = (x + 1) % {rows}; move y = (y + 1) % 1000; lose if x == {rows} - 1 and y == 999 }}
         print outcome(G(0, 0))"
    )
}
