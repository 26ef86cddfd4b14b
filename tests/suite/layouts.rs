//! Positions that mix kinds, whose keys the compiled code must read as they were packed.

use crate::runner::run;

#[track_caller]
fn holds(code: &str, path: &str) {
    run(&["--stats", "--timeout", "100s", "-e", code]).fails(0, path);
}

/// The walk ends beside the wall in the first column.
#[test]
fn every_pair_of_a_set_is_a_member() {
    let game = "game Walk(x, walls: set, other: any) { move x -= 1 if (x - 1, 0) not in walls }";
    for (wall, other) in [(6, "0"), (12, "0"), (6, "grid(2, 10)"), (9, "grid(1, 3)"), (45, "grid(2, 11)")] {
        let claim = format!("remoteness(Walk(9000, {{(0, 9), ({wall}, 0)}}, {other})) == 8999 - {wall}");
        holds(&format!("{game}; assert {claim}"), "packed keys with native moves");
    }
}

/// The second player wins Cram on an even board by copying. On 3 × 4 the value is 1 (Winning Ways, chapter 15).
#[test]
fn a_rewrite_goes_by_its_own_grid() {
    for pattern in [r###"".." -> "##" rotated"###, r##""." * k -> "#" * k rotated for k in 2..min(2, columns(b))"##] {
        let code = format!(
            "game G(before: any, b: grid, after: any) {{ rewrite {pattern} }}
            assert grundy(G(grid(1, 7), grid(4, 4), grid(1, 1))) == 0
            assert grundy(G(grid(1, 1), grid(3, 4), grid(5, 2))) == 1"
        );
        holds(&code, "packed keys with native moves");
    }
}

/// One counter goes at each move.
#[test]
fn a_set_of_sets_may_hold_large_members() {
    for member in [63, 64, 200, 600] {
        let code = format!(
            "game G(n, s: set) {{ move n -= len(t) for t in s }}
            assert grundy(G(n, {{{{{member}}}}})) == n % 2 for n in [9000, 9001]"
        );
        holds(&code, if member < 512 { "native moves" } else { "search" });
    }
}

#[test]
fn layouts_settle() {
    let code = "game G(n, a: set, b: set) { move n -= 1, a -= {(0, 30)} }
        assert grundy(G(9001, {(20, 0)}, {1000})) == 1";
    holds(code, "search");
    let code = r#"game Letters(n, s: any) { move n -= 1, s = chr(200 + n) }
        assert grundy(Letters(40001, "a")) == 1"#;
    holds(code, "search");
}
