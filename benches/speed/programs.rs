//! The longer programs of the workloads. A test runs small versions of them.

pub const FOX: &str = r#"assert FoxAndGeese("........|........|.x.x.x.x|........|........|o.......") == {4* | 7/2}"#;

pub const STEP_BAR: &str = "
let k = 31
def g(y, z) = if (y + z) % 2 == 0 then z + (y + 1) // 2 else min(z - (y + 1) // 2, ((2 * k + 1) * (z - y) - 1) // (2 * k))
prove outcome(StepChocolate[k](x, y, z)) == P iff x == g(y, z) for (x, y, z) in positions(StepChocolate[k])";

pub const PASS: &str = "
game G(x, y, p) { require p <= 1; reduce x, y; move x -= t, y -= t for t in 1..min(x, y); move p -= 1 if x + y > 0 }
assert automaton(G, limit: 600_000).proved";

pub const CHOCOLATE: &str = "
game Triangle(x, y, z) {
  clamp y <= (x + z) // 3
  reduce x, y, z
}
print sum(grundy(Triangle(x, y, z)) for (x, y, z) in positions(Triangle, 300))";

pub const WYTHOFF: &str = "
game Queen(x, y) {
  move (u, y)         for u < x
  move (x, v)         for v < y
  move (x - t, y - t) for t in 1..min(x, y)
}
print sum(grundy(Queen(x, y)) for x <= 1500 for y <= 1500)";

pub const SQUARES: &str = "
game Squares(n) { subtract k^2 for k in 1..isqrt(n) }
print sum(grundy(Squares(n)) for n <= 2_000_000)";

pub const IRREGULAR: &str = "
game Irregular(x, y) {
  move (x - t, y - min(y, t % 4)) for t in 1..x if ((t xor x) + y) % 3 != 0
  move (x, y - t)                 for t in 1..y if (t * y + x) % 5 < 2
}
print sum(grundy(Irregular(x, y)) for x <= 1200 for y <= 1200)";

pub const OFFICERS: &str = "
game Officers(n) { move (a, n - 1 - a) for a in 1..<n }
print grundy(Officers(500000))";

pub const CRAM: &str = r###"
game G(b: grid) { rewrite ".." -> "##" rotated }
print grundy(G(grid(5, 8)))"###;

pub const DOMINEERING: &str = r###"
game G(b: grid) { left rewrite ".|." -> "#|#"; right rewrite ".." -> "##" }
print temperature(G(grid(2, 16)))"###;

pub const DIVISORS: &str = "
game Divisors(s: set) { move {d for d in s if k % d != 0} for k in s }
print grundy(Divisors({1..32}))";

pub const STAIRS: &str = "
game Stairs(b: list) {
  move b[0] -= t for t in 1..b[0]
  move b[i] -= t, b[i - 1] += t for i in 1..<len(b) for t in 1..min(b[i], 20 - b[i - 1])
}
print grundy(Stairs([20] * 5))";

pub const CLOBBER: &str = r#"
game G(b: grid) { left rewrite "xo" -> ".x" rotated; right rewrite "ox" -> ".o" rotated }
print int(outcome(G("xoxox|oxoxo|xoxox|oxoxo"), first: L) == L)"#;

pub const LETTERS: &str = r#"
game Letters(s: any) { move s[0..<i] + s[i + 1..] for i < len(s) - 1 if s[i] != s[i + 1] }
print grundy(Letters("abbabaabbaababbabaababbaabba"))"#;

pub const PANCAKES: &str = "
puzzle Pancakes(b: list) {
  move reversed(b[0..<k]) + b[k..] for k in 2..len(b)
  goal b == sorted(b)
}
print solve(Pancakes([4 * i % 9 for i < 9])).length";

pub const KNIGHTS: &str = "
let edges = [((r, c), (s, t)) for r < 6 for c < 6 for s < 6 for t < 6 if abs(r - s) * abs(c - t) == 2]
print grundy(NodeKayles(edges))";

pub const HALVING: &str = "
game Halving(x, y) {
  left  move (x - t, y) for t in [1, 3, 8]
  left  move (x, y // 2) if y > 0
  right move (x, y - t) for t in [2, 3, 7]
  right move (x // 2, y) if x > 0
}
print count(outcome(Halving(x, y)) == L for x <= 4000 for y <= 4000)";

pub const WRAPPING: &str = "
game Wrapping(h) { move h // 3 if h > 0; move (2 * h + 1) % 3_000_000 if h > 0 }
print count(outcome(Wrapping(h)) == D for h < 3_000_000)";

pub const DAWSON: &str = "
game Row(k) { move (a, k - 2 - a) for a in 0..k - 2 }
print sum(k for k <= 70 if outcome(misere(Row(k))) == P)";

pub const COINS: &str = "
def wins(s) = any(not wins(s - {c} - {d}) for c in s for d in s if c < d and (c + d) % 3 != 0 and d - c < 6)
print int(wins({0..<26}))";

pub const WINNER: &str = "print outcome(Domineering(grid(7, 7)))";

pub const ELEPHANTS: &str = r#"
game G(strip: grid) { left rewrite "x." -> ".x"; right rewrite ".o" -> "o." }
print outcome(G("x..x..o..o" * 6), first: L)"#;

pub const CONNECT_FOUR: &str = "
def lines(m, n) = [{(r + t * i) * n + c + t * j for t < 4} for r < m for c < n
  for (i, j) in [(0, 1), (1, 0), (1, 1), (1, -1)] if 0 <= r + 3 * i < m and 0 <= c + 3 * j < n]
game G[m, n, wins](mine: set, theirs: set) {
  lose if any(line & theirs == line for line in wins)
  draw if len(mine) + len(theirs) == m * n
  move (theirs, mine + {v}) for v < m * n if v not in mine + theirs if v < n or v - n in mine + theirs
}
print outcome(G[5, 6, lines(5, 6)]({}, {}))";

pub const SWEEP: &str = "
game G[k](x, y) {
  move (x - t, y - min(y, t % 4)) for t in 1..x if ((t xor x) + y) % k != 0
  reduce y
}
print [sum(grundy(G[k](x, y)) for x <= 400 for y <= 400) for k in 2..49]";

pub const DEAR_TABLE: &str = "
game G(n) { move n - t for t in 1..n if (t xor n) % 3 == 0 }
print sum(grundy(G(n)) for n < 100_000)";

/// A thousand positions a row. Coordinates of the kind `int` rule out a table.
pub fn search(rows: usize) -> String {
    format!(
        "game G(x: int, y: int) {{ move x -= 1 if x > 0; move y -= 1 if y > 0; move x -= 1, y -= 2 if x > 0 and y > 1 }}
         print grundy(G({rows} - 1, 999))"
    )
}

/// A thousand positions a row, on a torus. The start is a draw, which is only known once all have been met.
pub fn retrograde(rows: usize) -> String {
    format!(
        "game G(x, y) {{ move x = (x + 1) % {rows}; move y = (y + 1) % 1000; lose if x == {rows} - 1 and y == 999 }}
         print outcome(G(0, 0))"
    )
}
