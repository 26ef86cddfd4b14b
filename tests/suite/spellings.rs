//! A rule gets the same engine and the same answers however it is spelled.

use crate::runner::run;

#[track_caller]
fn reaches(code: &str, engine: &str) {
    run(&["--stats", "-e", code]).fails(0, engine);
}

#[test]
fn a_filter_that_is_a_bound_leaves_a_ray() {
    for diagonal in ["t in 1..x if t <= y", "t in 1..x + y if t <= x and y - t >= 0", "t in 0..y if 0 < t < x + 1"] {
        let game = format!("game G(x, y) {{ reduce x, y; move (x - t, y - t) for {diagonal} }}");
        let claim = "assert grundy(G(x, y)) == grundy(Wythoff(x, y)) for x < 60 for y < 60";
        reaches(&format!("{game}; {claim}"), "G: table of Grundy values (3 rays)");
    }
}

/// The P-positions are those of Nakamura, Miyadera and others for k = 4m + 3.
#[test]
fn a_requirement_that_the_moves_keep_is_a_clamp() {
    let code = "game G(x, y, z) {
          require y <= (x + z) // 3
          move (u, min(y, (u + z) // 3), z) for u < x
          move (x, v, z) for v < y
          move (x, min((x + w) // 3, y), w) for w < z
        }
        assert grundy(G(x, y, z)) == 0 iff x xor y xor z == 0 for (x, y, z) in positions(G, 30)";
    reaches(code, "G: table of Grundy values (3 rays)");
}

#[test]
fn a_helper_may_list_the_splits() {
    let code = "def splits(m) = [(a, m - a) for a in 0..m]
        game G(n) { move (a, b) for t in 1..2 for (a, b) in splits(n - t) }
        assert grundy(G(10^30)) == grundy(Kayles(10^30))";
    reaches(code, "G: heap sequence (proved period)");
}

#[test]
fn wide_ranges_and_large_amounts() {
    let code = "game G(n) { subtract 3000..14000 }; assert grundy(G(n)) == n % 17000 // 3000 for n < 20000";
    reaches(code, "heap sequence (sliding window)");
    // Every third value is new, and the others repeat an earlier one: Levine, Fractal sequences and restricted Nim.
    let code = "game G(n) { subtract 1..n // 3 }
        assert grundy(G(n)) == (if n % 3 == 0 then n // 3 else grundy(G(n - n // 3 - 1))) for n < 20000";
    reaches(code, "G: sliding window");
    let code = "assert outcome(Subtraction[{1, 2, 5000}](n)) == P iff n % 3 == 0 for n < 20000";
    reaches(code, "sieve of outcomes");
}
