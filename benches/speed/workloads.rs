//! What is measured. Each row is one line of the report.

use crate::peers::Peer::{self, ByHand, Cgt, Igsolve, Ogsolve};

pub struct Workload {
    pub name: &'static str,
    pub code: String,
    pub threads: usize,
    /// With its arguments. It must give the answer that the code prints.
    pub peer: Option<(Peer, String)>,
}

fn alone(name: &'static str, code: &str) -> Workload {
    Workload { name, code: code.to_owned(), threads: 1, peer: None }
}

fn beside(name: &'static str, peer: Peer, arguments: &str, code: &str) -> Workload {
    Workload { peer: Some((peer, arguments.to_owned())), ..alone(name, code) }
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
        beside("divisors", ByHand, "divisors 32", DIVISORS),
        beside("stairs", ByHand, "stairs 20", STAIRS),
        beside("clobber", ByHand, "clobber 5", CLOBBER),
        beside("letters", ByHand, "letters 28", LETTERS),
        beside("pancakes", ByHand, "pancakes 9", PANCAKES),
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
        alone("misere", "print len(p_positions(misere(Wythoff), 30_000))"),
        alone("heat-map", r#"save("map.png", plot(table(Wythoff, 0..<2000, 0..<2000)))"#),
        alone("points", r#"save("points.png", plot([(n % 400, n // 400, n % 400 xor n // 400) for n < 100_000]))"#),
    ]
}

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
