//! Loopy games on seeded random graphs, against play in their sums and differences.

use fastrand::Rng;

use crate::runner::{run, script};

const RULES: &str = "game Graph[edges](n) { move m for m in edges[n][if mover == L then 0 else 1] }\n";

/// Left's options and Right's, from each node. Play starts at node 0.
type Graph = Vec<[Vec<usize>; 2]>;

fn random(rng: &mut Rng) -> Graph {
    let nodes = rng.usize(2..=5);
    // Most moves lead on, so that not all games are drawn.
    let mut side = |from: usize| Vec::from_iter((0..nodes).filter(|&to| rng.u8(..12) < if to > from { 5 } else { 2 }));
    (0..nodes).map(|from| [side(from), side(from)]).collect()
}

fn negative(g: &Graph) -> Graph {
    g.iter().map(|[left, right]| [right.clone(), left.clone()]).collect()
}

fn spelled(g: &Graph) -> String {
    format!("Graph[{g:?}](0)")
}

/// Whether Left, in g + h with this mover, can either move last or have endless play that counts for her.
/// `counts` tells of g and of h whether endlessly many moves there do.
fn left_survives(g: &Graph, h: &Graph, mover: usize, counts: [bool; 2]) -> bool {
    let number = |a: usize, b: usize, mover: usize| (a * h.len() + b) * 2 + mover;
    let states = Vec::from_iter((0..g.len()).flat_map(|a| (0..h.len()).flat_map(move |b| [(a, b, 0), (a, b, 1)])));
    let mut safe = vec![true; states.len()];
    loop {
        let (mut forced, mut before) = (vec![false; states.len()], vec![]);
        while forced != std::mem::replace(&mut before, forced.clone()) {
            for &(a, b, mover) in &states {
                let in_g = g[a][mover].iter().map(|&a| (number(a, b, 1 - mover), counts[0]));
                let moves = in_g.chain(h[b][mover].iter().map(|&b| (number(a, b, 1 - mover), counts[1])));
                let suits = Vec::from_iter(moves.map(|(to, counts)| forced[to] || (counts && safe[to])));
                forced[number(a, b, mover)] = if mover == 0 { suits.contains(&true) } else { !suits.contains(&false) };
            }
        }
        if safe == forced {
            return safe[mover];
        }
        safe = forced;
    }
}

/// Siegel, theorem VI.1.10: on each side, Left must survive the difference going second.
fn is_at_least(g: &Graph, h: &Graph) -> bool {
    [[true, false], [false, true]].into_iter().all(|counts| left_survives(g, &negative(h), 1, counts))
}

fn winner(g: &Graph, h: &Graph, mover: usize) -> &'static str {
    match (left_survives(g, h, mover, [true; 2]), left_survives(g, h, mover, [false; 2])) {
        (_, true) => "L",
        (true, false) => "D",
        (false, false) => "R",
    }
}

fn sum(g: &Graph, h: &Graph) -> Graph {
    let options = |a: usize, b: usize, mover: usize| {
        g[a][mover].iter().map(|a| a * h.len() + b).chain(h[b][mover].iter().map(|b| a * h.len() + b)).collect()
    };
    (0..g.len()).flat_map(|a| (0..h.len()).map(move |b| [0, 1].map(|mover| options(a, b, mover)))).collect()
}

#[test]
fn order_and_outcomes_follow_play() {
    let (mut rng, mut program, mut comparable) = (Rng::with_seed(1), RULES.to_owned(), 0);
    for _ in 0..400 {
        let [g, h, x] = [(); 3].map(|()| random(&mut rng));
        program += &format!("let (g, h, x) = ({}, {}, {})\n", spelled(&g), spelled(&h), spelled(&x));
        let (at_least, at_most) = (is_at_least(&g, &h), is_at_least(&h, &g));
        comparable += usize::from(at_least || at_most);
        program += &format!(
            "assert (g >= h, value(g) <= value(h), g + h >= x) == ({at_least}, {at_most}, {})\n",
            is_at_least(&sum(&g, &h), &x)
        );
        for (mover, first) in ["L", "R"].into_iter().enumerate() {
            program +=
                &format!("assert outcome(g, first: {first}) == {}\n", winner(&g, &vec![[vec![], vec![]]], mover));
            program += &format!("assert outcome(g - h, first: {first}) == {}\n", winner(&g, &negative(&h), mover));
        }
    }
    assert!((100..390).contains(&comparable), "{comparable}");
    script(&program).output();
}

#[test]
fn values_read_back_and_are_unique() {
    let mut rng = Rng::with_seed(2);
    let games = Vec::from_iter((0..300).map(|_| random(&mut rng)));
    for style in [&[][..], &["--ascii"]] {
        let listing =
            format!("{RULES}print value(g) for g in [{}]", games.iter().map(spelled).collect::<Vec<_>>().join(", "));
        let output = run(&[style, &["-e", &listing]].concat()).output();
        let values = Vec::from_iter(output.lines());
        assert!(["sided", "pass", "over"].iter().all(|word| output.contains(word)), "{output}");
        let claims = games.iter().zip(&values).map(|(game, value)| format!("assert {} == {value}\n", spelled(game)));
        script(&format!("{RULES}{}", String::from_iter(claims))).output();
        for (a, b) in (0..80).flat_map(|a| (0..a).map(move |b| (a, b))) {
            assert_eq!(
                values[a] == values[b],
                is_at_least(&games[a], &games[b]) && is_at_least(&games[b], &games[a]),
                "{}",
                values[a]
            );
        }
    }
}

/// The left stop of g is where the numbers begin to be at least g, and the right stop where they cease to be at most g.
#[test]
fn stops_bound_the_numbers_that_are_confused_with_a_stopper() {
    let mut rng = Rng::with_seed(3);
    let mut program = RULES.to_owned()
        + "let numbers = [k / 8 for k in -48..48]
        def is_near(s, x) = x + under <= s <= x + over
        def check(g) = all(is_near(l, x) or (x > l iff x >= g) for x in numbers) and
            all(is_near(r, x) or (x < r iff x <= g) for x in numbers) and
            all(s == on or s == off or any(s in [x + under, x, x + over] for x in numbers) for s in [l, r]) and
            r <= l and right_stop(-g) == -l and left_stop(g + 1/2) == l + 1/2
            with (l, r) = (left_stop(g), right_stop(g))\n";
    for _ in 0..30 {
        let [g, h, x] = [(); 3].map(|()| spelled(&random(&mut rng)));
        program += &format!(
            "let (g, h) = (onside({g}), {{offside({h} + under) + 1 | onside({x} + over) - 1/2}})
            assert check(g) and check(h)
            print left_stop(g), right_stop(g), left_stop(h), right_stop(h)\n"
        );
    }
    let output = script(&program).output();
    assert!(["on", "off", "over", "under", "/2"].iter().all(|kind| output.contains(kind)), "{output}");
}

/// Bach's carousel, from CGSuite's tests.
#[test]
fn a_game_without_stopper_sides_still_compares() {
    let edges =
        "[[[4, 1], [4]], [[6], [6, 2]], [[5, 3], [5]], [[7], [7, 0]], [[], []], [[4], [4]], [[4], []], [[6], [6]]]";
    let game = format!("{RULES}let c = Graph[{edges}](0)\n");
    let value = script(&format!("{game}print value(c)")).output();
    script(&format!(
        "{game}assert c == {value}assert c + 1 > c and c + * != c and outcome(c - 2) == R and c + on == on"
    ))
    .output();
    for question in ["onside(c)", "is_stopper(c)"] {
        script(&format!("{game}{question}")).fails(3, "no stopper");
    }
}

#[test]
fn cycles_with_declared_endings_or_misere_play_have_outcomes() {
    let game = "game G(n) { win if n == 2; left move n + 1; right move n if n == 0; right subtract 1 }\n";
    assert_eq!(
        script(&format!("{game}print outcome(G(0), first: L), outcome(G(1), first: L), outcome(G(1), first: R)"))
            .output(),
        "D R D\n"
    );
    script(&format!("{game}value(G(0))")).fails(2, "no value");
    assert_eq!(script("print outcome(misere(on)), outcome(misere(over), first: L)").output(), "R R\n");
}

#[test]
fn what_a_loopy_game_cannot_do_is_named() {
    for (code, cause) in [
        ("print pass", "whole option"),
        ("{[pass] | 0}", "whole option"),
        ("birthday(upon)", "loopy"),
        ("left_stop(dud)", "stopper"),
        ("sided(0, 1)", "at least"),
        ("sided(dud, 0)", "stopper"),
        ("left_options(sided(1, 0))", "onside"),
        ("outcome({0 | dud})", "first"),
        ("from_cgsuite(\"{1pass|}\")", "whole option"),
    ] {
        run(&["-e", code]).fails(2, cause);
    }
    // The names are not reserved.
    script("let (on, pass) = (3, 4); assert {on | pass} == 7/2").output();
}

#[test]
fn a_summary_tells_a_half_drawn_game_by_its_starter() {
    let text = script("game G(n) { left move n if n > 0; right move n if n == 1; right move 0 if n == 2; left move 1 if n == 2 }; G(2)").output();
    assert!(text.starts_with("G(2): going first, Left draws and Right wins, value sided("), "{text}");
}
