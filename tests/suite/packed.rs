//! The searches on packed keys, against theorems and published results.

use crate::runner::run;

const VALUES: &str = "search on packed keys with native moves";
const WINNER: &str = "search for the winner on packed keys with native moves";

#[track_caller]
fn holds(code: &str, path: &str) {
    run(&["--stats", "-e", code]).fails(0, path);
}

/// Welter's function, as in Conway's On Numbers and Games, chapter 13.
#[test]
fn sets() {
    let code = "game Welter(s: set) { move s - {c} + {d} for c in s for d < c if d not in s }
        def welter(s) = nim_sum(s) xor nim_sum((a xor b) xor ((a xor b) - 1) for a in s for b in s if a < b)
        assert grundy(Welter(s)) == welter(s) for s in [{3, 7, 12, 15, 17}, {0, 5, 70}, {1, 130}]";
    holds(code, VALUES);
}

/// A list that drops its empty heaps is still Nim.
#[test]
fn lists_that_change_length() {
    let game = "game G(b: list) { move [h for h in b[0..<i] + [k] + b[i + 1..] if h > 0] for i < len(b) for k < b[i] }";
    holds(&format!("{game}; assert grundy(G([9, 14, 7, 11])) == 9 xor 14 xor 7 xor 11"), VALUES);
    holds(&format!("{game}; assert outcome(misere(G([9, 14, 7, 11, 11]))) == P"), WINNER);
}

/// Taking one or two neighbouring pins is Kayles.
#[test]
fn strings() {
    let code = r#"game G(s: any) {
          move s[0..<i] + "." * t + s[i + t..] for t in 1..2 for i <= len(s) - t if s[i..<i + t] == "I" * t
        }
        assert grundy(G("I" * n)) == grundy(Kayles(n)) for n in [11, 14]"#;
    holds(code, VALUES);
}

/// Breuker, Uiterwijk and van den Herik, Solving 8 × 8 Domineering, table 1.
#[test]
fn the_winner_on_a_board() {
    let code = r###"game G(b: grid) {
          left move b[r, c] = "#", b[r + 1, c] = "#" for (r, c) in cells(b, ".") if (r + 1, c) in cells(b, ".")
          right rewrite ".." -> "##"
        }
        assert outcome(G(grid(4, 4))) == N and outcome(G(grid(5, 5))) == P
        assert outcome(G(grid(5, 5)), first: L) == R and outcome(G(grid(4, 4)), first: R) == R"###;
    holds(code, WINNER);
}

#[test]
fn the_starter_may_be_named_for_any_game() {
    let code = "game G(n) { draw if n == 0; left subtract 1 }
        print outcome(G(1), first: L), outcome(G(1), first: R), outcome(Nim(1, 1), first: L), outcome(up + *, first: R)";
    assert_eq!(run(&["-e", code]).output(), "D L R R\n");
    run(&["-e", "outcome(Nim(1), first: P)"]).fails(2, "`L` or `R`");
}

/// The tower of Hanoi takes 2ⁿ − 1 moves.
#[test]
fn puzzles() {
    let code = "puzzle Hanoi(b: list) {
          move b[i] = to for i < len(b) for to < 3 if to != b[i] and b[i] not in b[0..<i] and to not in b[0..<i]
          goal all(peg == 2 for peg in b)
        }
        assert solve(Hanoi([0] * 8)).length == 255";
    holds(code, "breadth-first search on packed keys with native moves");
}

/// With four pegs, the Frame–Stewart numbers are least (Bousch, 2014): 25 moves for seven discs.
#[test]
fn lists_of_lists() {
    let code = "puzzle Hanoi(p: any) {
          move p[i] = p[i][1..], p[j] = p[i][0..<1] + p[j] for i < 4 for j < 4 if i != j and len(p[i]) > 0 and all(p[i][0] < d for d in p[j])
          goal len(p[3]) == 7
        }
        assert solve(Hanoi([list(1..7), [], [], []])).length == 25";
    holds(code, "breadth-first search on packed keys with native moves");
    let code = "game G(m: any) { move m[i][j] -= t for i < len(m) for j < len(m[i]) for t in 1..m[i][j] }
        assert grundy(G([[9, 14], [], [7, 11]])) == 9 xor 14 xor 7 xor 11";
    holds(code, VALUES);
}

/// Taking a set and all that contain it, from the proper subsets of five points, is lost (Gale and Neyman, 1982).
#[test]
fn sets_of_sets() {
    let code = "game Takeaway(f: set) { move {a for a in f if c & a != c} for c in f }
        assert grundy(Takeaway({set(c) for k in 1..4 for c in subsets(1..5, k)})) == 0";
    holds(code, VALUES);
}

/// There are 3^k tuples of length k over three items, so every heap but 0 has its move.
#[test]
fn compiled_tuples_come_in_every_order() {
    let code = "game G(h) { subtract 1 if count(true for c in tuples(1..3, h % 4)) == 3^(h % 4) }
        assert grundy(G(h)) == h % 2 for h < 30_000";
    holds(code, "scan of Grundy values");
}

#[test]
fn the_least_or_greatest_of_lists_and_strings_is_no_number() {
    let code = r#"print min([n % 7, -n] for n < 30000), max(str(n) + "a" for n < 30000)"#;
    assert_eq!(run(&["--engine", "eager", "-e", code]).output(), "[0, -29995] 9a\n");
}

/// Three in a row is a draw on 3 × 3, also where it loses, and the first player's on 3 × 4.
#[test]
fn the_winner_where_rules_declare_draws() {
    let game = |ending: &str| {
        format!(
            "def lines(h, w) = [[w * (r + k * i) + c + k * j for k < 3] for r < h for c < w
               for (i, j) in [(0, 1), (1, 0), (1, 1), (1, -1)] if r + 2 * i < h and 0 <= c + 2 * j < w]
            game T[all_lines, size](me: set, you: set) {{
              {ending} if any(all(c in you for c in line) for line in all_lines)
              draw if len(me) + len(you) == size
              move (you, me + {{c}}) for c < size if c not in me and c not in you
            }}
            def start(h, w) = T[lines(h, w), h * w]({{}}, {{}})\n"
        )
    };
    holds(&(game("lose") + "assert outcome(start(3, 3)) == D"), WINNER);
    holds(&(game("lose") + "assert outcome(start(3, 4)) == N"), WINNER);
    holds(&(game("win") + "assert outcome(start(3, 3)) == D"), WINNER);
}

/// Lowering the second entry wins just where the first is odd or large, and raising the first can go on for ever.
#[test]
fn a_path_without_end_is_left_to_retrograde_analysis() {
    let code = "game G(b: list) { move b[0] += 1; move b[1] -= 1; lose if b[0] > 30000 and b[1] == 0 }
        assert outcome(G([0, 1]), limit: 10^7) == P";
    holds(code, "no packed search, as play may have no end");
}

#[test]
fn limits_end_them() {
    let game = "game G(s: set) { move s - {c} + {d} for c in s for d < c if d not in s }; let g = G({40..55})";
    for question in ["grundy(g)", "outcome(g)"] {
        let code = format!("{game}; print {question}");
        run(&["--stats", "--max-steps", "5000000", "-e", &code]).fails(3, "on packed keys with native moves");
    }
    run(&["--max-memory", "40M", "-e", &format!("{game}; print grundy(g)")]).fails(3, "memory");
}

/// The P-positions are those of Nakamura, Miyadera and others for k = 3. The `any` keeps the game from a table.
#[test]
fn clamps() {
    let code = "game G(x, y, z, unused: any) { clamp y <= (x + z) // 3; reduce x, y, z }
        assert (grundy(G(x, y, z, 0)) == 0) == (x xor y xor z == 0) for x < 25 for z < 25 for y <= (x + z) // 3";
    holds(code, VALUES);
}

/// Node Kayles on the queens' graph is OEIS A344227, and on a path it is Dawson's Chess.
#[test]
fn graphs_as_masks() {
    let code = "def attack(r, c, s, t) = r == s or c == t or abs(r - s) == abs(c - t)
        def queens(n) = NodeKayles([((r, c), (s, t)) for r < n for c < n for s < n for t < n if attack(r, c, s, t)])
        assert [grundy(queens(n)) for n in 1..7] == [1, 1, 2, 1, 3, 1, 2]";
    holds(code, VALUES);
    holds(r#"assert NodeKayles([(v, v + 1) for v < 69]) == Octal["0.137"](70)"#, VALUES);
}

/// With one odd amount each, only the parity of the heap counts. The remoteness of {1, 2} is 2 for each three counters.
#[test]
fn scans() {
    let code = "game G(h) { left subtract {1, 3}; right subtract {1, 5} }
        assert outcome(G(h)) == (if h % 2 == 0 then P else N) for h < 300_000";
    holds(code, "scan of outcomes");
    let code = "assert remoteness(G(h)) == 2 * (h // 3) + min(h % 3, 1) for h < 300_000 with G = Subtraction[{1, 2}]";
    holds(code, "scan of remoteness");
}

/// A heap's digits in a large base are just the heap, so this takes one to k counters.
#[test]
fn a_scan_of_grundy_values_hands_large_ones_to_the_table() {
    let game = "game G[k](h) { subtract t for d in digits(h, base: 10^6) for t in 1..min(d, k) }";
    holds(&format!("{game}; assert grundy(G[61](h)) == h % 62 for h < 20_000"), "scan of Grundy values");
    holds(&format!("{game}; assert (outcome(G[3](h)) == P) == (h % 4 == 0) for h < 200_000"), "scan of Grundy values");
    holds(&format!("{game}; assert grundy(G[62](h)) == h % 63 for h < 20_000"), "then table of Grundy values");
}

/// Winning Ways, chapter 15, lists the first P-positions of Epstein's game.
#[test]
fn cycles() {
    let code = "game G(h) { draw if h > 200_000; move h + sign * isqrt(h)^2 if h > 0 for sign in [-1, 1] }
        assert [h for h < 50_000 if outcome(G(h)) == P][0..<8] == [0, 5, 20, 29, 45, 80, 101, 116]";
    holds(code, "dense retrograde analysis");
    // A pass changes nothing where the mover wins anyway. This loop has no last box.
    let code = "game G(h) { move h if h % 3 > 0; subtract {1, 2} }
        assert first(h for h in naturals if (outcome(G(h)) == P) != (h % 3 == 0) or h == 50_000) == 50_000";
    holds(code, "box by box");
}

/// The token walks round a ring either way, and whoever brings it to 0 wins. So only the neighbours of 0 are won, and
/// their neighbours can turn away for ever. The last coordinate is not counted by the loop.
#[test]
fn outcomes_and_remoteness_come_from_one_analysis() {
    let code = "game G(x, y, turn) { lose if x == 0; move ((x + d) % 200, y, 1 - turn) for d in [-1, 1] }
        assert sum(remoteness(G(x, y, 0)) + 1 for y < 200 for x < 200 if outcome(G(x, y, 0)) != D) == 200 * 5";
    let stats = run(&["--stats", "-e", code]).fails(0, "dense retrograde analysis with native moves, 80,000 positions");
    assert_eq!(stats.stderr.matches("dense retrograde").count(), 1);
}

/// No move makes y zero, so from a positive y play never ends.
#[test]
fn one_position_of_a_large_graph_with_cycles() {
    let code = "game G(x, y) { move x = (x + 1) % 250 if y > 0; move x = 7 * x % 250, y = 1 + 3 * y % 250 if y > 0; move y -= 1 if y > 1 }
        assert outcome(G(0, 1)) == D and outcome(G(3, 0)) == P";
    holds(code, "dense retrograde analysis");
}

/// Taking a digit away leaves just the multiples of ten lost, rooks that pass each other are Nim, and taking members one
/// by one depends on their parity.
#[test]
fn digits_tuples_and_sets_of_any_members() {
    let code = "game G(n) { move n - d for d in digits(n) if d > 0 }
        assert outcome(G(n)) == P iff n % 10 == 0 for n < 100_000";
    holds(code, "scan of Grundy values (native moves)");
    let code = "game G(rooks: any) { move rooks[i] = (x, y) for i < 2 with (a, b) = rooks[i] for x <= a for y <= b if (x == a) != (y == b) }
        assert grundy(G([(7, 9), (12, 5)])) == 7 xor 9 xor 12 xor 5";
    holds(code, "packed keys with native moves");
    for member in ["(n, n + 100)", "n * 1000", "str(n)"] {
        let code = format!(
            "game G(s: set) {{ move s - {{m}} for m in s }}
            assert grundy(G({{{member} for n < k}})) == k % 2 for k in [13, 14]"
        );
        holds(&code, "packed keys with native moves");
    }
}

/// Sibert and Conway, Mathematical Kayles: the single rows that lose in misère play.
#[test]
fn misere_sums() {
    holds("assert [n for n in 1..30 if outcome(misere(Kayles(n))) == P] == [1, 4, 9, 12, 20]", "winner of sums");
}

/// A game and its negative cancel, and the first player wins the star that is left.
#[test]
fn partizan_sums() {
    let code = "game G(x, y) { left reduce x; right reduce y; move (x - 1, y - 1) }
        assert outcome(G(2, 3) - G(2, 3) + *) == N and outcome(G(2, 3) - G(2, 3) - 1/2) == R";
    run(&["--stats", "--engine", "eager", "-e", code]).fails(0, "winner of sums");
}

/// In this game the first player takes every large number. The partitions of 200 are MacMahon's count.
#[test]
fn recursive_functions() {
    let code = "def best(a, i, j) = if i == j then 0 else max(a[i] - best(a, i + 1, j), a[j - 1] - best(a, i, j - 1))
        assert best([1000, 1] * 200, 0, 400) == 200 * 999";
    holds(code, "def best: native code");
    let parts =
        "def p(n, most) = if n == 0 then 1 else if most == 0 or n < 0 then 0 else p(n - most, most) + p(n, most - 1)";
    holds(&format!("{parts}; assert p(200, 200) == 3972999029388"), "def p: native code");
    holds(&format!("{parts}; assert p(500, 500) == 2300165032574323995027"), "def p: left to the interpreter");
}

/// Euler: as many partitions have distinct parts as have odd ones; for 40 that is 1113.
#[test]
fn loops_over_data() {
    holds("assert count(all(k % 2 == 1 for k in p) for p in partitions(40)) == 1113", ": native code");
}

/// Breuker, Uiterwijk and van den Herik again.
#[test]
fn threads_share_the_search_for_the_winner() {
    for (code, method) in [
        ("assert outcome(Domineering(grid(5, 5))) == P and outcome(Domineering(grid(4, 4))) == N", "of regions"),
        ("assert outcome(NoGo(grid(3, 3))) == N", "native moves"),
    ] {
        run(&["--stats", "--engine", "eager", "--threads", "2", "-e", code])
            .fails(0, &format!("{method} on 2 threads"));
    }
}

#[test]
fn a_long_interpreted_run_says_so_once() {
    let code = "game G(n) { move self(n - t) + Nim(0) for t in 1..n if len([t] * 5000) > 0 }
        print count(grundy(G(n)) >= 0 for n < 200)";
    let errors = run(&["-e", code]).fails(0, "self(n - t) + Nim(0)").stderr;
    assert_eq!(errors.matches("are interpreted, which is slow").count(), 1);
}

#[test]
fn coordinates_at_the_end_of_the_machine_word() {
    let code = "game G(x, y: int) { move (x - t, y % 1000) for t in 1..3; move (x - 1, y + 3) }
        assert outcome(G(x, y)) == (if x % 4 == 0 then P else N) for x <= 9 for y in [2^63 - 1, 2^63 - 2]";
    run(&["--engine", "eager", "-e", code]).ends_with(0);
}

/// No square leaves 3 on division by 7, so the program never calls `bad`.
#[test]
fn a_call_that_only_the_compiler_tries_raises_no_error() {
    let code = "def bad(n) = if n == 0 then [1][2] else bad(n - 1) + [n]
        def f(n) = if n == 0 then [] else f(n - 1) + [count(i * i % 7 == 3 and len(bad(90)) > 0 for i < 30)]
        print f(2)";
    assert_eq!(run(&["--engine", "eager", "-e", code]).output(), "[0, 0]\n");
}

/// The compiler tries `h` for each `v` from 1 to 7, and with 2 it calls itself for ever. The program fails at 7.
#[test]
fn a_call_that_only_the_compiler_tries_may_have_no_end() {
    let code = r#"let words = {"bba", "b"}
        def h(s) = any(not h(s - {v} - {v % 9, 3}) for v in s
            if ("bba" + "b" * (last([w for l in partitions(v % 5) for w in l] + [v]) % 3))[0..<v] in words)
        print h({1, 3, 7})"#;
    run(&["--engine", "eager", "--timeout", "60s", "-e", code]).fails(2, "the index 0..6 is out of range");
}

/// The first player wins Notakto on one board (Plambeck and Whitehead), and loses Dots and Boxes on 2 × 3 by two
/// boxes (Wilson). No position holds all the members of the constant sets when the code is compiled.
#[test]
fn constant_sets_widen_the_layout() {
    let code = "let spots = [(r, c, 0) for r < 3 for c < 3]
        let lines = [{(r + k * i, c + k * j, 0) for k < 3} for (r, c, _) in spots
            for (i, j) in [(0, 1), (1, 0), (1, 1), (1, -1)] if (r + 2 * i, c + 2 * j, 0) in spots]
        game G(s: set) { move s + {p} for p in spots if p not in s and not any(l - s == {p} for l in lines) }
        assert grundy(G({})) > 0";
    run(&["--stats", "--engine", "eager", "-e", code]).fails(0, VALUES);
    let code = "let boxes = [{(0, r, c), (0, r + 1, c), (1, r, c), (1, r, c + 1)} for r < 2 for c < 3]
        def score(free) = max((if k > 0 then k + score(free - {e}) else -score(free - {e}))
            for e in free with k = count(b & free == {e} for b in boxes), default: 0)
        assert score({e for b in boxes for e in b}) == -2";
    holds(code, "def score: native code");
}

/// Maundy Cake, as in Winning Ways, chapter 2.
#[test]
fn multiples_of_a_position() {
    let code = "game M(a, b) {
          left move k * self(a, b // k) for k in 2..b if b % k == 0
          right move k * self(a // k, b) for k in 2..a if a % k == 0
        }
        assert value(M(999, 1000)) == 6";
    run(&["--stats", "--engine", "eager", "-e", code]).fails(0, VALUES);
}

/// The first game is the number x − y. The second lasts until x is 0 or y is 400, which is past the loop's bound.
#[test]
fn a_scan_stops_at_a_winning_move_and_at_the_bound_of_the_loop() {
    let code = "game G(x, y) { left reduce x; right reduce y }
        assert outcome(G(x, y)) == (if x > y then L else if x < y then R else P) for x <= 300 for y <= 300";
    holds(code, "scan of outcomes");
    let code = "game G(x, y) { lose if y >= 400; move (x - 1, y + 1) }
        assert outcome(G(x, y)) == P iff min(x, 400 - y) % 2 == 0 for x <= 500 for y <= 300";
    holds(code, "scan of outcomes");
}

/// Many of these pairs share a place among the results that the code keeps.
#[test]
fn kept_results_of_a_function_of_two_numbers() {
    let code = "def euclid(a, b) = if b == 0 then a else euclid(b, a % b)
        assert euclid(a, b) == gcd(a, b) for again < 2 for a < 30 for b < 600";
    holds(code, ": native code");
}
