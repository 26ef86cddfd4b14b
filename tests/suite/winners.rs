//! The search for the winner, and sums that need no search, against published results and brute force.

use std::collections::HashMap;

use fastrand::Rng;

use crate::runner::run;

const REGIONS: &str = "search for the winner of sums of regions";
const ELEPHANTS: &str = r#"game G(strip: grid) { left rewrite "x." -> ".x"; right rewrite ".o" -> "o." }"#;

#[track_caller]
fn holds(code: &str, path: &str) {
    run(&["--stats", "-e", code]).fails(0, path);
}

/// The number after `before` in a line of `--stats`.
fn positions(stats: &str, before: &str) -> usize {
    let rest = &stats[stats.find(before).unwrap_or_else(|| panic!("{stats}"))..];
    rest.split(", ").nth(1).unwrap().replace(|letter: char| !letter.is_ascii_digit(), "").parse().unwrap()
}

/// Breuker, Uiterwijk and van den Herik, Solving 8 × 8 Domineering. Without bounds it takes millions of positions.
#[test]
fn bands_decide_domineering() {
    let code = "assert [outcome(Domineering(grid(n, n))) for n in 5..7] == [P, N, N]";
    assert!(positions(&run(&["--stats", "--threads", "1", "-e", code]).ends_with(0).stderr, REGIONS) < 50_000);
}

/// The first player wins every such strip but one (the results page of MCGS).
#[test]
fn small_parts_of_clobber_are_replaced() {
    holds(r#"assert (outcome(Clobber("xo" * n)) == P) == (n == 3) for n in 1..20"#, REGIONS);
    holds(r#"assert outcome(g - g + up) == L with g = Clobber("xoxoxo|oxoxox|xoxoxo|oxoxox|xoxoxo")"#, REGIONS);
}

fn elephants_win(strip: &mut Vec<u8>, is_left: bool, known: &mut HashMap<(Vec<u8>, bool), bool>) -> bool {
    if let Some(&wins) = known.get(&(strip.clone(), is_left)) {
        return wins;
    }
    let wins = (1..strip.len()).any(|at| {
        strip[at - 1..=at] == *if is_left { b"x." } else { b".o" } && {
            strip.swap(at - 1, at);
            let replies = elephants_win(strip, !is_left, known);
            strip.swap(at - 1, at);
            !replies
        }
    });
    *known.entry((strip.clone(), is_left)).or_insert(wins)
}

#[test]
fn pieces_that_cannot_meet_are_apart() {
    let (mut random, mut code) = (Rng::with_seed(1), format!("{ELEPHANTS}\n"));
    for _ in 0..60 {
        let mut strip = Vec::from_iter((0..18).map(|_| b"xo...."[random.usize(..6)]));
        let winner = if elephants_win(&mut strip, true, &mut HashMap::new()) { "L" } else { "R" };
        code += &format!("assert outcome(G({:?}), first: L) == {winner}\n", String::from_utf8(strip).unwrap());
    }
    run(&["--engine", "eager", "--stats", "-e", &code]).fails(0, REGIONS);
    // Each part is its own negative, and the strip is longer than any one part may be.
    holds(&format!(r#"{ELEPHANTS}; assert outcome(G("x..x..o..o" * 40)) == P"#), "bitboards");
}

const CONNECT_FOUR: &str = "def row(b, d) = b & (b >> d) & (b >> 2 * d) & (b >> 3 * d) != 0
    game Four[w, h](mine, theirs) {
      lose if any(row(theirs, d) for d in [1, h, h + 1, h + 2])
      draw if popcount(mine + theirs) == w * h
      move (theirs, mine + (1 << c * (h + 1) + r)) for c < w with r = popcount((mine + theirs) >> c * (h + 1) & 2^h - 1) if r < h
    }";

/// The second player wins on 6 × 4, and 5 × 4 is drawn (John Tromp's table).
#[test]
fn a_search_goes_on_when_memory_is_full() {
    let code = format!("{CONNECT_FOUR}; print outcome(Four[6, 4](0, 0)), outcome(Four[5, 4](0, 0))");
    let table_megabytes = |memory: usize| {
        let run = run(&["--stats", "--threads", "1", "--max-memory", &format!("{memory}M"), "-e", &code]);
        (run.status != Some(3)).then(|| {
            assert_eq!(run.stdout, "P D\n");
            let line = run.stderr.lines().find(|line| line.contains("search for the winner on packed keys")).unwrap();
            line.rsplit(", ").next().unwrap().strip_suffix(" MB").unwrap().parse::<f64>().unwrap()
        })
    };
    let in_least_memory = (35..120).step_by(5).find_map(table_megabytes).unwrap();
    assert!(in_least_memory < table_megabytes(1000).unwrap());
}

/// A player with two ways to complete a row wins, however many other moves there are.
#[test]
fn a_double_threat_is_seen_at_once() {
    let code = "game G(mine: set, theirs: set) {
          lose if any({v, v + 1, v + 2} & theirs == {v, v + 1, v + 2} for v < 38)
          move (theirs, mine + {v}) for v < 40 if v not in mine + theirs
        }
        assert outcome(G({30}, {5})) == N";
    assert!(
        positions(&run(&["--stats", "--threads", "1", "-e", code]).ends_with(0).stderr, "winner on packed") < 200_000
    );
}

/// On a strip of odd length the first player takes the centre and copies.
#[test]
fn copying_is_tried_first() {
    let stats = run(&["--stats", "--threads", "1", "-e", "assert outcome(NoGo(grid(1, 17)), first: L) == L"])
        .ends_with(0)
        .stderr;
    assert!(positions(&stats, "winner on packed") < 60_000);
}

#[test]
fn multiples_cost_no_more_than_their_values() {
    let code = r#"let k = 10^30
        assert grundy((k + 1) * Kayles(5)) == 4 and outcome(k * (Nim(3) + Kayles(5))) == P
        assert value(k * Hackenbush("BRR")) == k / 4 and k * Clobber("xxo") == k * up
        assert outcome(k * Hackenbush("BR") - (k + 1) * Hackenbush("BR")) == R
        assert [outcome(misere(n * Nim(1))) for n in [k, k + 1]] == [N, P]
        assert outcome(misere(k * Kayles(2) + Kayles(4))) == outcome(misere(4 * Kayles(2) + Kayles(4)))
        assert outcome(misere(66 * *2)) == P and len(winning_moves(101 * Nim(k) + Nim(1))) == 1
        assert len(parts(100 * Nim(1, 2))) == 200 and value(misere(70 * Nim(1))) == misere(0)
        print winning_moves((k + 1) * Nim(2)), -k * (Nim(1) - *2)"#;
    let k = format!("1{}", "0".repeat(30));
    assert_eq!(run(&["-e", code]).output(), format!("[Nim(0) + {k} * Nim(2)] -{k} * Nim(1) + {k} * (*2)\n"));
    run(&["-e", "parts(10^18 * Nim(1))"]).fails(3, "too many parts");
}

/// A multiple answers as the sum of its copies does.
#[test]
fn multiples_agree_with_their_copies() {
    let code = r#"game Ring(n) { move (n + 1) % 3 if n > 0; move n if n == 2 }
        game Split(n) { move 66 * self(n - 1) + self(0) if n > 0 }
        def copies(g) = sum(g for i < 67)
        let games = [Nim(2), Ring(1), Ring(2), Split(2), Hackenbush("BR") - 1/2, Domineering("..|..") + *]
        assert outcome(67 * g + h) == outcome(copies(g) + h) for g in games for h in [0, *2]
        assert len(left_options(67 * g)) == len(left_options(copies(g))) for g in games
        assert len(left_winning_moves(67 * g)) == len(left_winning_moves(copies(g))) for g in [games[0], games[5]]"#;
    run(&["-e", code]).ends_with(0);
}

/// From 5 the move to 6 can be answered by going to 0. From 3 a player can wait for ever.
#[test]
fn cycles_have_grundy_values_where_smith_gives_finite_ones() {
    let game = "game G(v) { move w for w in [[], [0], [0, 1, 4], [2, 3], [2, 0], [1, 6], [5, 0]][v] }";
    let claims = "assert [grundy(G(v)) for v in [0, 1, 5, 6]] == [0, 1, 0, 1]
        assert outcome(10^18 * G(6) + G(5)) == P and G(6) == *
        assert [outcome(G(3) + Nim(n)) for n < 2] == [D, D] and outcome(G(3) + G(3)) == D";
    holds(&format!("{game}; {claims}"), "sum of Smith's values");
    run(&["-e", &format!("{game}; grundy(G(3))")]).fails(2, "cycle");
}

/// Northcott's game is Nim on the gaps.
#[test]
fn northcott_has_short_values() {
    let code = "game Row[width](a, b) { left move (u, b) for u < b if u != a; right move (a, u) for u in a + 1..<width if u != b }
        assert value(Row[20](a, b)) == nimber(b - a - 1) for b < 20 for a < b";
    run(&["--max-steps", "100000000", "-e", code]).ends_with(0);
}

/// The first player wins an odd number of empty boards (Plambeck and Whitehead, The secrets of Notakto).
#[test]
fn misere_parts_are_replaced_by_their_forms() {
    let code = "let lines = [{0, 4, 8}, {2, 4, 6}] + [{3 * k, 3 * k + 1, 3 * k + 2} for k < 3] + [{k, k + 3, k + 6} for k < 3]
        game Board(taken: set) { move taken + {v} if not any(line & taken == line for line in lines) for v < 9 if v not in taken }
        assert [outcome(misere(k * Board({}))) for k in 2..5] == [P, N, P, N]
        assert len(winning_moves(misere(5 * Board({})))) == 9";
    holds(code, "search for the winner of sums");
}

/// Steps count the work exactly, so this compares costs without a clock.
#[test]
fn many_questions_about_a_cycle_cost_no_more_than_the_graph() {
    let steps = |size: usize| {
        let code = format!(
            "game G(x) {{ left move (x + 1) % {size}; right move (x + 2) % {size} }}
            assert outcome(G(x), first: L) == D for x < {size}"
        );
        let told = run(&["--stats", "--count-steps", "--threads", "1", "-e", &code]).ends_with(0).stderr;
        told.lines().last().unwrap().replace(|letter: char| !letter.is_ascii_digit(), "").parse::<u64>().unwrap()
    };
    assert!(steps(20_000) < 5 * steps(5_000));
}

/// `* + *` is no zero beside a partizan game.
#[test]
fn misere_forms_stand_in_only_among_impartial_games() {
    let code = r#"print [outcome(misere(g)) for g in [{* | *} + Kayles(4), {* | *} + { | 2}, {* | *} + Domineering(grid(2, 3))]]
        game Turns(n) { move Domineering(grid(2, 3)) if n == 1; subtract 1 if n > 1 }
        print [outcome(misere({* | *} + Turns(n)), first: L) for n < 4]"#;
    let [plain, eager] = ["plain", "eager"].map(|engine| run(&["--engine", engine, "-e", code]).output());
    assert!(plain == eager && plain.contains(", R, P]"), "{plain}{eager}");
}

/// Each of Left's dominoes on a free cell also destroys her move beside it.
#[test]
fn a_move_that_its_own_player_can_overwrite_is_not_kept_in_reserve() {
    let code = r###"game G(b: grid) { left rewrite "a" -> "#"; left rewrite ".?" -> "##"; right rewrite ".|." -> "#|#" }
        let g = G(".a|" * 7 + ".a")
        assert outcome(g - n) == outcome(value(g) - n) for n in 5..12"###;
    run(&["--engine", "eager", "--stats", "-e", code]).fails(0, REGIONS);
}
