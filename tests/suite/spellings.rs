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

/// The P-positions of subtract-a-square are OEIS A030193, and those of subtract-a-prime A025043.
#[test]
fn a_filter_on_the_amount_is_tested_once() {
    for rule in ["subtract t for t in 1..n if is_square(t)", "move m for m < n if is_square(n - m)"] {
        let code = format!(
            "game G(n) {{ {rule} }}; game Usual(n) {{ subtract k^2 for k in 1..isqrt(n) }}
            assert grundy(G(n)) == grundy(Usual(n)) for n <= 9000
            assert [n for n < 45 if grundy(G(n)) == 0] == [0, 2, 5, 7, 10, 12, 15, 17, 20, 22, 34, 39, 44]"
        );
        reaches(&code, "G: table of Grundy values (native moves, filtered once)");
    }
    let code = "game G(n) { move n - p for p in 2..n if is_prime(p) }
        assert p_positions(G, 5000)[0..<12] == [0, 1, 9, 10, 25, 34, 35, 49, 55, 85, 91, 100]";
    reaches(code, "G: table of outcomes (native moves, filtered once)");
    let code =
        "game G(n) { subtract t for t in 1..n if is_square(t) }; game Usual(n) { subtract k^2 for k in 1..isqrt(n) }
        assert remoteness(G(n)) == remoteness(Usual(n)) for n <= 3000";
    reaches(code, "G: scan of remoteness (native moves, filtered once)");
}

/// Winning Ways, chapter 4: the nim-sequence of S(2, 5, 7) has period 22.
#[test]
fn a_compiled_loop_reads_a_sequence_past_its_period() {
    let code = r#"let known = [int(digit) for digit in "0011021322031001122332"]
        assert grundy(Subtraction[{2, 5, 7}](n)) == known[n % 22] for n < 300000"#;
    reaches(code, "native code");
}

/// A number is odd if its digits in base 3 add up to an odd one, and the first k odd numbers add up to k².
#[test]
fn a_loop_goes_on_past_its_list_of_turns() {
    let code =
        "def total(n) = if n == 0 then 0 else total(n // 2) + sum(t for t in 1..n if sum(digits(t, base: 3)) % 2 == 1)
        def closed(n) = if n == 0 then 0 else closed(n // 2) + ((n + 1) // 2)^2
        assert total(n) == closed(n) for n in [1200001, 1200000, 9]";
    run(&["--stats", "--engine", "eager", "-e", code]).fails(0, "def total: native code");
}

/// No order of the coordinates suits the knight, and play leaves the loop's box.
#[test]
fn a_scan_descends_where_a_move_raises_a_coordinate() {
    const SIDE: usize = 150;
    let mut values = vec![vec![0u32; 2 * SIDE + 1]; 2 * SIDE + 1];
    for (x, y) in (0..2 * SIDE).flat_map(|sum| (0..=sum).map(move |x| (x, sum - x))) {
        let option = |(dx, dy): (isize, isize)| Some(values[x.checked_add_signed(dx)?][y.checked_add_signed(dy)?]);
        let options: Vec<u32> = [(-2, 1), (-2, -1), (-1, -2), (1, -2)].into_iter().filter_map(option).collect();
        values[x][y] = (0..).find(|value| !options.contains(value)).unwrap();
    }
    let total: usize = (0..SIDE * SIDE).map(|cell| cell * values[cell / SIDE][cell % SIDE] as usize).sum();
    let code = format!(
        "game G(x, y) {{ move (x - 2, y + 1); move (x - 2, y - 1); move (x - 1, y - 2); move (x + 1, y - 2) }}
        assert sum((x * {SIDE} + y) * grundy(G(x, y)) for x < {SIDE} for y < {SIDE}) == {total}"
    );
    reaches(&code, "G: scan of Grundy values (native moves), depth first");
    let code = format!(
        "game G(p: any) {{ move (p[0] + i, p[1] + j) for (i, j) in [(-2, 1), (-2, -1), (-1, -2), (1, -2)] if p[0] + i >= 0 and p[1] + j >= 0 }}
        assert sum((x * {SIDE} + y) * grundy(G((x, y))) for x < {SIDE} for y < {SIDE}) == {total}"
    );
    reaches(&code, "G: scan of Grundy values (native moves), depth first");
}

/// This is the race to 30,000, which its multiples of 3 lose.
#[test]
fn a_scan_grows_to_where_play_ends() {
    let code = "game G(n) { move n + t for t in 1..2 if n + t <= 30000 }
        assert outcome(G(n)) == P iff n % 3 == 0 for n <= 30000";
    reaches(code, "G: scan of outcomes (native moves), depth first");
}

#[test]
fn a_loop_over_rulesets_is_compiled_for_each_on_one_thread() {
    let code = "game G[k](n) { subtract 1..k }; assert grundy(G[k](n)) == n % (k + 1) for k in 1..12 for n < 50000";
    run(&["--stats", "--threads", "1", "-e", code]).fails(0, "native code");
}

#[test]
fn a_tuple_is_as_many_coordinates() {
    let code = "game G(p: any) { move (u, p[1]) for u < p[0]; move (p[0], v) for v < p[1] }
        assert grundy(G((x, y))) == x xor y for x < 100 for y < 100";
    reaches(code, "G: table of Grundy values (2 rays)");
    // An entry may be negative, so this has a move from (0, y), which a table of naturals would not make.
    let code = "game G(p: any) { move (p[0] - 1, p[1]) if p[0] > -1 }
        assert grundy(G((x, y))) == (x + 1) % 2 for x < 100 for y < 100";
    run(&["-e", code]).output();
}

#[test]
fn a_helper_that_adds_up_lists_hides_no_ray() {
    let code = "def straight(x, y) = [(u, y) for u < x] + [(x, v) for v < y]
        def after(x, y) = straight(x, y) + [] + [(x - t, y - t) for t in 1..m] with m = min(x, y)
        game G(x, y) { move p for p in after(x, y) }
        assert grundy(G(x, y)) == grundy(Wythoff(x, y)) for x < 60 for y < 60";
    reaches(code, "G: table of Grundy values (3 rays)");
}

/// Each game is Nim with at most three taken, on heaps that are counted from a negative floor.
#[test]
fn an_int_coordinate_gets_a_table() {
    let claim = "assert grundy(G(x, y)) == (x + 40) % 4 xor (y + 90) % 4";
    let game = "game G(x: int, y: int) { require x >= -40 and y >= -90; move x -= t for t in 1..3; move y -= t for t in 1..3 }";
    reaches(&format!("{game}; {claim} for x in -40..90 for y in -90..90"), "G: scan of Grundy values (native moves),");
    // Play leaves the box of this loop at its lower sides.
    reaches(
        &format!("{game}; {claim} for x in -9..90 for y in -5..150"),
        "G: scan of Grundy values (native moves), depth first",
    );
}

#[test]
fn short_lists_are_coordinates() {
    let code = "game G(h: list) { reduce h[i] for i < 2; move h[0] -= t, h[1] -= t for t in 1..min(h) }
        assert grundy(G([x, y])) == grundy(Wythoff(x, y)) for x < 200 for y < 200";
    reaches(code, "G: table of Grundy values (3 rays)");
}

/// Berlekamp, Blockbusting and Domineering: the 2 × 5 board is 1/2, and the 2 × 4 board is −tiny(2).
#[test]
fn guarded_updates_are_patterns() {
    let code = r##"def free(b, r, c) = r < rows(b) and c < columns(b) and b[r, c] == "."
        game G(b: grid) {
          left  move b[r, c] = "#", b[r + 1, c] = "#" for (r, c) in cells(b, ".") if free(b, r + 1, c)
          right move b[r, c] = "#", b[r, c - 1] = "#" for r < rows(b) for c in 1..<columns(b) if b[r, c] == "." and b[r, c - 1] == "."
        }
        assert G(grid(2, 5)) == 1/2 and G(grid(2, 4)) == miny(2)"##;
    reaches(code, "G: bitboards");
}

/// Whinihan, Fibonacci Nim: the opening positions that lose are the Fibonacci numbers.
#[test]
fn a_coordinate_that_only_bounds_a_loop() {
    let code = "game G(h, most) { move (h - t, 2 * t) for t in 1..min(h, most) }
        assert [h for h in 1..400 if grundy(G(h, h - 1)) == 0] == [1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377]";
    reaches(code, "each once a row");
}

#[test]
fn a_long_row_is_a_heap() {
    reaches("assert grundy(Cram(grid(1, n))) == grundy(DawsonsKayles(n)) for n in [2000, 2001, 777]", "bitboards");
}

/// Moore's theorem: the P-positions of Nim on two heaps at a time have a multiple of three 1s in each binary place.
#[test]
fn a_filter_may_be_what_makes_a_move_fall() {
    let claim =
        "assert outcome(G(h)) == P iff all(sum(x >> k & 1 for x in h) % 3 == 0 for k < 3) for h in tuples(0..5, 4)";
    for filter in ["s + t > 0", "s > 0 or t > 0", "(s, t) != (0, 0)", "max(s, t) >= 1"] {
        let rule = format!("move h[i] -= s, h[j] -= t for j < 4 for i < j for s <= h[i] for t <= h[j] if {filter}");
        reaches(&format!("game G(h: list) {{ {rule} }}; {claim}"), "G: table of outcomes");
    }
}

/// A player who would lose at 3 passes there instead.
#[test]
fn a_filter_that_lets_a_position_stay_is_no_fall() {
    let code = "game G(x) { move u for u in x - 2..x if u < x or x == 3 }
        assert outcome(G(x)) == (if x == 0 then P else if x < 3 then N else D) for x < 3000";
    reaches(code, "retrograde analysis");
}

/// Coins that move down a step leave any box. The odd steps play Nim.
#[test]
fn a_table_that_play_widens_stays_small() {
    let code = "game Stairs(step: list) { move step[i] -= t, step[i - 1] += t for i in 1..<len(step) for t in 1..step[i] }
        assert grundy(Stairs([0, a, b, c, d, e])) == a xor c xor e for a <= 3 for b <= 3 for c <= 3 for d <= 3 for e <= 3";
    run(&["--max-memory", "200M", "-e", code]).ends_with(0);
}
