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

/// Lowering the second entry wins just where the first is odd or large, and raising the first can go on for ever.
#[test]
fn a_path_without_end_is_left_to_retrograde_analysis() {
    let code = "game G(b: list) { move b[0] += 1; move b[1] -= 1; lose if b[0] > 30000 and b[1] == 0 }
        assert outcome(G([0, 1])) == P";
    holds(code, "no packed search, as play may have no end");
}

#[test]
fn limits_end_them() {
    let game = "game G(s: set) { move s - {c} + {d} for c in s for d < c if d not in s }; let g = G({40..55})";
    for question in ["grundy(g)", "outcome(g)"] {
        let code = format!("{game}; print {question}");
        run(&["--stats", "--timeout", "1s", "-e", &code]).fails(3, "on packed keys with native moves");
    }
    run(&["--max-memory", "40M", "-e", &format!("{game}; print grundy(g)")]).fails(3, "memory");
}
