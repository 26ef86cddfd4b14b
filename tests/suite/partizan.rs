//! Partizan values: their laws, their notation, and play by a program that shares no code with the solver.

use fastrand::Rng;

use crate::runner::{root, run, run_in, script};

/// A game tree: Left's options, then Right's.
struct Tree([Vec<Tree>; 2]);

impl Tree {
    fn random(rng: &mut Rng, depth: usize) -> Tree {
        let most = if depth == 0 { 0 } else { 2 };
        Tree([(); 2].map(|()| (0..rng.usize(..=most)).map(|_| Tree::random(rng, depth - 1)).collect()))
    }

    fn text(&self) -> String {
        let [left, right] = self.0.each_ref().map(|side| side.iter().map(Tree::text).collect::<Vec<_>>().join(", "));
        format!("{{{left} | {right}}}")
    }
}

/// Whether the player (0 is Left) wins `g - h` going first.
fn wins(player: usize, g: &Tree, h: &Tree) -> bool {
    let other = 1 - player;
    g.0[player].iter().any(|g| !wins(other, g, h)) || h.0[other].iter().any(|h| !wins(other, g, h))
}

const ATOMS: [&str; 16] =
    ["0", "1", "-1", "2", "1/2", "-3/4", "*", "*2", "*5", "up", "down", "↑3*2", "1*", "-1/2↓*", "tiny(1)", "miny(1/4)"];

fn form(rng: &mut Rng, depth: usize) -> String {
    if depth == 0 || rng.u8(..5) == 0 {
        return ATOMS[rng.usize(..ATOMS.len())].to_owned();
    }
    let mut side = || (0..rng.usize(1..=2)).map(|_| form(rng, depth - 1)).collect::<Vec<_>>().join(", ");
    format!("{{{} | {}}}", side(), side())
}

fn expression(rng: &mut Rng) -> String {
    match rng.u8(..5) {
        0 => format!("({}) + ({})", form(rng, 1), form(rng, 2)),
        1 => format!("({}) + {} * up + nimber({})", form(rng, 0), rng.i8(-4..=4), rng.u8(..4)),
        2 => format!("{{{0} | -({0})}} + ({1})", form(rng, 2), form(rng, 0)),
        _ => form(rng, 3),
    }
}

#[test]
fn canonical_forms_agree_with_play() {
    let mut rng = Rng::with_seed(1);
    let mut program = String::new();
    for _ in 0..400 {
        let (g, h) = (Tree::random(&mut rng, 4), Tree::random(&mut rng, 4));
        let (left, right) = (wins(0, &g, &h), wins(1, &g, &h));
        let outcome = [["P", "R"], ["L", "N"]][usize::from(left)][usize::from(right)];
        program += &format!(
            "let g = {}; let h = {}
             assert outcome(g - h) == {outcome} and outcome(value(g) - value(h)) == {outcome}
             assert (g >= h) == {} and (g <= h) == {}
             assert (str(value(g)) == str(value(h))) == {}\n",
            g.text(),
            h.text(),
            !right,
            !left,
            !left && !right
        );
    }
    script(&program).output();
}

#[test]
fn games_form_an_ordered_group() {
    let mut rng = Rng::with_seed(2);
    let games: Vec<String> = (0..12).map(|_| form(&mut rng, 2)).collect();
    let program = format!(
        "let games = [{}]
         assert g + 0 == g and g - g == 0 and -(-g) == g and 3 * g == g + g + g  for g in games
         assert value(g + h) == value(h + g) and (g <= h iff -h <= -g)  for g in games for h in games
         assert mean(g + h) == mean(g) + mean(h)  for g in games for h in games
         assert temperature(g + h) <= max(temperature(g), temperature(h))  for g in games for h in games
         assert value(g + h) + k == g + value(h + k)  for g in games for h in games for k in games
         assert g <= h iff g + k <= h + k  for g in games for h in games for k in games
         assert g <= h and h <= k implies g <= k  for g in games for h in games for k in games",
        games.join(", ")
    );
    script(&program).output();
}

#[test]
fn printed_values_read_back() {
    let mut rng = Rng::with_seed(3);
    let games: Vec<String> = (0..400).map(|_| expression(&mut rng)).collect();
    let program: String = games.iter().map(|game| format!("print value({game})\n")).collect();
    for flags in [&[][..], &["--ascii"]] {
        let output = run_in(root(), flags, &program).output();
        assert!(flags.is_empty() || output.is_ascii());
        assert_eq!(output.lines().count(), games.len());
        let claims: String =
            games.iter().zip(output.lines()).map(|(game, text)| format!("assert ({text}) == ({game})\n")).collect();
        script(&claims).output();
    }
}

#[test]
fn explanations() {
    let programs = [
        "explain(Hackenbush(\"BRB\"))",
        "explain({0, * | 1})",
        "explain({up | up})",
        "explain({2, 1 | -1, 0})",
        "explain(Kayles(4))",
        "explain(Nim(3, 4, 5))",
        "explain(Hackenbush(\"BR\") + Hackenbush(\"BR\"), 1)",
        "explain(up, *)",
        "explain(up, 0)",
    ];
    let shown = programs.map(|program| format!(">>> {program}\n{}\n", run(&["-e", program]).output()));
    insta::assert_snapshot!(shown.concat());
}

#[test]
fn huge_numbers_are_not_expanded() {
    script(
        "assert Hackenbush(\"B\" + \"R\" * 10_000) == 1 / 2^10_000
         assert Hackenbush(\"G\" * 10_000) == nimber(10_000)
         assert {10^12 |} == 10^12 + 1 and 10^12 + * > 10^12 - 1
         assert temperature({10^30 | -(10^30)}) == 10^30
         assert atomic_weight(10^9 * up) == 10^9 and nimber(10^9) + nimber(10^9) == 0",
    )
    .output();
}

/// A position has the value `{0 | {0 | … {0 | -1}}}`, which does not simplify.
const DEEP: &str =
    "game Deep(n) { left move zero; right move n - 1 if n > 0; right move -Hackenbush(\"B\") if n == 0 }";

#[test]
fn deep_values_do_not_overflow_the_stack() {
    let program = "def deep(n) = if n == 0 then -1 else value({n | deep(n - 1)}); let g = deep(20_000)
         assert -(-g) == g and left_stop(g) == 20_000 and birthday(g) > 20_000";
    script(program).output();
}

#[test]
fn summaries_of_large_values_are_short() {
    // Written out in full, this value would take gigabytes.
    let wide = "def wide(n) = if n == 0 then -1 else value(±{{4 * n | wide(n - 1)}, {5 * n || wide(n - 1) | -n}})";
    for program in
        [format!("{DEEP}; Deep(5000)"), format!("{wide}; wide(40) + Nim(0)"), "Hackenbush(\"BR\" * 5000)".to_owned()]
    {
        let output = run(&["-e", &program]).output();
        assert!(output.len() < 50_000, "{} bytes from {program}", output.len());
    }
}
