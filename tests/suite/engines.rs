//! On seeded random rulesets, the default engine prints just what `--engine plain` does.

use std::ops::RangeInclusive;

use fastrand::Rng;

use crate::runner::{root, run_in};

const NAMES: [&str; 4] = ["x", "y", "z", "w"];
const SEPARATOR: &str = "-----";

/// Runs a batch of programs, each of which defines `G` anew, in one process for each engine.
fn engines_agree(seed: u64, cases: usize, mut case: impl FnMut(&mut Rng) -> String) {
    let mut rng = Rng::with_seed(seed);
    let programs: Vec<String> = (0..cases).map(|_| case(&mut rng)).collect();
    let batch: String = programs.iter().map(|program| format!("{program}\nprint \"{SEPARATOR}\"\n")).collect();
    let outputs = |arguments: &[&str]| {
        let run = run_in(root(), arguments, &batch);
        let finished = run.stdout.matches(SEPARATOR).count();
        assert!(
            run.status == Some(0) && finished == cases,
            "{arguments:?} stopped in\n{:?}\n{}",
            programs.get(finished),
            run.stderr
        );
        run.stdout
    };
    let (plain, fast) = (outputs(&["--engine", "plain"]), outputs(&[]));
    for (program, (plain, fast)) in programs.iter().zip(plain.split(SEPARATOR).zip(fast.split(SEPARATOR))) {
        assert_eq!(fast, plain, "the default engine (left) differs from the plain one on\n{program}");
    }
}

pub fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

pub fn some(rng: &mut Rng, how_many: RangeInclusive<usize>, mut make: impl FnMut(&mut Rng) -> String) -> Vec<String> {
    (0..rng.usize(how_many)).map(|_| make(rng)).collect()
}

fn amounts(rng: &mut Rng, largest: u32) -> String {
    format!("{{{}}}", some(rng, 1..=4, |rng| rng.u32(1..=largest).to_string()).join(", "))
}

/// The coordinates as a target or a pattern.
fn tuple(items: &[impl AsRef<str>]) -> String {
    let joined = items.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if items.len() == 1 { joined } else { format!("({joined})") }
}

/// A target some steps of `t` away, and the first coordinate that changes. That one falls, so play ends.
fn direction(rng: &mut Rng, names: &[&'static str]) -> (String, &'static str) {
    let lead = rng.usize(..names.len());
    let coordinate = |(index, name): (usize, &&str)| {
        let changes: &[&str] = match index.cmp(&lead) {
            std::cmp::Ordering::Less => &[""],
            std::cmp::Ordering::Equal => &[" - t", " - t", " - 2 * t"],
            std::cmp::Ordering::Greater => &["", "", " - t", " - t", " - 2 * t", " + t"],
        };
        format!("{name}{}", pick(rng, changes))
    };
    (tuple(&names.iter().enumerate().map(coordinate).collect::<Vec<_>>()), names[lead])
}

fn ray(rng: &mut Rng, names: &[&'static str]) -> String {
    let (a, b) = (pick(rng, names), pick(rng, names));
    let (target, lead) = direction(rng, names);
    match rng.u8(..8) {
        0 => format!("reduce {}", names.join(", ")),
        1 => format!("reduce {a}"),
        2 => format!("move {a} = u for u < {a}"),
        3 => format!("move {} for u < {a}", tuple(names).replace(a, "u")),
        4 => format!("move {a} -= t, {b} -= t for t in 1..min({a}, {b})"),
        5 => format!("move {a} -= i * t, {b} -= j * t for (i, j) in [(1, 0), (1, 1), (1, 2)] for t in 1..{a}"),
        _ => format!("move {target} for t in 1..{lead}"),
    }
}

/// A move that looks like a ray but starts late, stops short or has gaps.
fn near_ray(rng: &mut Rng, names: &[&'static str]) -> String {
    let (target, lead) = direction(rng, names);
    let (other, k) = (pick(rng, names), rng.u8(2..5));
    let steps = [
        format!("1..<{lead}"),
        format!("{k}..{lead}"),
        format!("1..{lead} // {k}"),
        format!("1..{k}"),
        format!("1..{other}"),
        format!("1..min({lead}, {other} + 1)"),
        format!("1..{lead} if t != {k}"),
        format!("1..{lead} if t % {k} == 1"),
        format!("1..{lead} if {other} % {k} != 0"),
        format!("1..{lead} if {other} > {k}"),
    ];
    format!("move {target} for t in {}", pick(rng, &steps))
}

fn irregular(rng: &mut Rng, names: &[&'static str]) -> String {
    let (a, b, k) = (pick(rng, names), pick(rng, names), rng.u8(2..5));
    let moves = [
        format!("subtract {} from {a}", amounts(rng, 6)),
        format!("subtract t^2 from {a} for t in 1..isqrt({a})"),
        format!("move {a} = {a} // {k} if {a} > 0"),
        format!("move {a} -= 1 + {b} % {k}"),
        format!("move {a} = {a} xor t for t in 1..{k} if {a} xor t < {a}"),
        format!("move {a} -= t * {b} if {b} > 0 for t in 1..{a} // {b}"),
        format!("move zero if {a} == {b} + {k}"),
    ];
    pick(rng, &moves)
}

fn any_move(rng: &mut Rng, names: &[&'static str]) -> String {
    pick(rng, &[ray, ray, near_ray, irregular])(rng, names)
}

fn clamp(rng: &mut Rng, names: &[&'static str]) -> String {
    let mut names = names.to_vec();
    rng.shuffle(&mut names);
    let (a, b, c, k) = (names[0], names[1 % names.len()], pick(rng, &names), rng.u8(1..5));
    let bounds = [
        b.to_owned(),
        format!("{b} // {k}"),
        format!("({b} + {c}) / {k}"),
        format!("{b} % {k} + 1"),
        format!("{b} - {k}"),
        format!("7 - {b}"),
        format!("abs({b} - {k})"),
        format!("max({b}, {k})"),
    ];
    format!("clamp {a} <= {}", pick(rng, &bounds))
}

fn require(rng: &mut Rng, names: &[&'static str]) -> String {
    let (a, b, k) = (pick(rng, names), pick(rng, names), rng.u8(2..5));
    let conditions = [
        format!("{a} <= {b} + 1"),
        format!("({a} + {b}) % {k} != 1"),
        format!("{a} != {k}"),
        format!("{a} + {b} >= {k}"),
    ];
    format!("require {}", pick(rng, &conditions))
}

/// `G`, and questions about its positions up to a bound. Their order varies, as it decides how tables grow.
fn with_questions(rng: &mut Rng, names: &[&str], rules: &[String], bound: usize) -> String {
    let (cell, arguments) = (tuple(names), names.join(", "));
    let shuffled = format!("for {cell} in [cells[(i * 7919 + {}) % len(cells)] for i < len(cells)]", rng.u32(..1000));
    let mut questions = [
        format!("print [grundy(G({arguments})) {shuffled}]"),
        format!("print [outcome(G({arguments})) for {cell} in positions(G, {bound})]"),
        format!("print p_positions(G, {})", rng.usize(..=bound)),
        format!("print [{cell} for {cell} in p_positions(G, {})]", rng.usize(..=bound)),
        format!("print [winning_moves(G({arguments})) for {cell} in cells[max(len(cells) - 3, 0)..]]"),
    ];
    rng.shuffle(&mut questions);
    format!(
        "game G({arguments}) {{\n  {}\n}}\nlet cells = list(positions(G, {bound}))\n{}",
        rules.join("\n  "),
        questions.join("\n")
    )
}

fn tables_agree(seed: u64, rules: impl Fn(&mut Rng, &[&'static str]) -> Vec<String>) {
    engines_agree(seed, 400, |rng| {
        let (dimensions, bound) = pick(rng, &[(1, 70), (2, 13), (2, 13), (3, 5), (3, 5), (4, 2)]);
        let names = &NAMES[..dimensions];
        let rules = rules(rng, names);
        with_questions(rng, names, &rules, bound)
    });
}

#[test]
fn rays() {
    tables_agree(1, |rng, names| some(rng, 1..=3, |rng| ray(rng, names)));
}

#[test]
fn near_rays() {
    tables_agree(2, |rng, names| {
        [some(rng, 1..=2, |rng| near_ray(rng, names)), some(rng, 0..=1, |rng| ray(rng, names))].concat()
    });
}

#[test]
fn rays_under_clamps() {
    tables_agree(3, |rng, names| {
        [some(rng, 1..=3, |rng| clamp(rng, names)), some(rng, 1..=3, |rng| ray(rng, names))].concat()
    });
}

#[test]
fn rays_over_missing_positions() {
    tables_agree(4, |rng, names| {
        [some(rng, 1..=2, |rng| require(rng, names)), some(rng, 1..=3, |rng| ray(rng, names))].concat()
    });
}

#[test]
fn rules_of_every_kind_together() {
    tables_agree(5, |rng, names| {
        let constraints = [some(rng, 0..=2, |rng| clamp(rng, names)), some(rng, 0..=1, |rng| require(rng, names))];
        [constraints.concat(), some(rng, 2..=4, |rng| any_move(rng, names))].concat()
    });
}

#[test]
fn misere_tables() {
    engines_agree(20, 200, |rng| {
        let (dimensions, bound) = pick(rng, &[(1, 50), (2, 11), (2, 11), (3, 4)]);
        let names = &NAMES[..dimensions];
        let constraints = [some(rng, 0..=1, |rng| clamp(rng, names)), some(rng, 0..=1, |rng| require(rng, names))];
        let rules = [constraints.concat(), some(rng, 1..=3, |rng| any_move(rng, names))].concat();
        let program = with_questions(rng, names, &rules, bound);
        program.replace("game G", "game Normal").replace("let cells", "let G = misere(Normal)\nlet cells")
    });
}

#[test]
fn splits_with_two_coordinates() {
    engines_agree(6, 20, |rng| {
        let names = &NAMES[..2];
        let split = format!("move self(a, y) + self(x - {} - a, y) for a in 1..<x - 2", rng.u8(..3));
        let rules = [split, format!("reduce {}", pick(rng, names)), irregular(rng, names)];
        with_questions(rng, names, &rules, 9)
    });
}

#[test]
fn values_above_one_byte() {
    engines_agree(7, 6, |rng| {
        let other =
            pick(rng, &["move x -= t, y -= t for t in 1..min(x, y)", "clamp y <= x // 90", "subtract 1 from y"]);
        format!(
            "game G(x, y) {{ reduce x, y; {other} }}\nprint grundy(G(9, 0)), [grundy(G(x, y)) for x in 250..290 for y <= 2]"
        )
    });
}

#[test]
fn errors_at_positions_that_nobody_reaches() {
    engines_agree(8, 12, |rng| {
        // Each divides by zero where y is odd, and y stays even.
        let trap =
            pick(rng, &["move x -= 1 // (1 - y % 2)", "require x // (1 - y % 2) >= 0", "clamp x <= 30 // (1 - y % 2)"]);
        let step = 2 * rng.u8(1..3);
        format!(
            "game G(x, y) {{ reduce x; subtract {step} from y; {trap} }}\nprint [grundy(G(x, 2 * h)) for x <= 12 for h <= 6]"
        )
    });
}

/// A heap game, asked first about a large heap or its period so that later answers come from what that left behind.
fn heap_game(rng: &mut Rng, rules: &str, bound: usize) -> String {
    let opening =
        [format!("print grundy(G({bound}))"), format!("let found = period(G, limit: {})", bound / 2), String::new()];
    let opening = pick(rng, &opening);
    format!(
        "{rules}\n{opening}\nprint [grundy(G(n)) for n <= {bound}], winning_moves(G({bound}, {}))",
        rng.usize(..bound)
    )
}

#[test]
fn subtraction_sets() {
    engines_agree(9, 60, |rng| {
        let (set, other, k) = (amounts(rng, 14), amounts(rng, 70), rng.u32(20..300));
        let spellings = [
            format!("let G = Subtraction[{set}]"),
            format!("game G(n) {{ subtract {set}; subtract {other} }}"),
            format!("game G(n) {{ move n - t for t in {set} if t <= n }}"),
            format!("game G(n) {{ subtract {set}; subtract {other} if n < {k} }}"),
            format!("game G(n) {{ subtract {set}; subtract {other} if n > {k} }}"),
            format!("game G(n) {{ subtract {set}; subtract {other} if n % 3 == 0 }}"),
            format!("game G(n) {{ subtract {set}; move 0 if n == {k} }}"),
        ];
        let rules = pick(rng, &spellings);
        heap_game(rng, &rules, 700)
    });
}

#[test]
fn all_but_sets() {
    engines_agree(10, 20, |rng| {
        let set = amounts(rng, 12);
        let spellings =
            [format!("let G = AllBut[{set}]"), format!("game G(n) {{ move m for m < n if n - m not in {set} }}")];
        let rules = pick(rng, &spellings);
        heap_game(rng, &rules, 150)
    });
}

#[test]
fn take_and_break_codes() {
    engines_agree(11, 40, |rng| {
        let (base, bound) = pick(rng, &[(8, 200), (8, 200), (16, 40)]);
        let digits = some(rng, 1..=4, |rng| rng.digit(base).to_ascii_uppercase().to_string()).concat();
        let rules = format!("let G = Octal[\"{}.{digits}\"]", pick(rng, &[0, 0, 0, 4]));
        heap_game(rng, &rules, bound)
    });
}

fn take_and_break(rng: &mut Rng) -> String {
    let (k, edge) = (rng.u8(1..5), rng.u8(5..60));
    let moves = [
        format!("subtract {k}"),
        format!("move [] if n == {k}"),
        format!("move n - {k} if n > {k}"),
        format!("move (a, n - {k} - a) for a <= n - {k}"),
        format!("move [a, n - t - a] for t in 1..{k} for a in 1..<n - t"),
        format!("move (a, b) for a in 1..(n - {k}) // 2 with b = n - {k} - a"),
        format!("move self(a) + self(n - {k} - a) for a in 1..<n - {k}"),
        format!("move (a, n - a) for a in {k}..(n - 1) // 2"),
        format!("move (a, n - {k} - a) for a in 1..<n - {k} if a != n - {k} - a"),
        format!("move (a, n - {k} - a) for a in 1..<n - {k} if a % 2 == 0"),
        format!("move (a, n - {k} - a) for a in 1..<n - {k} if n < {edge}"),
        format!("move (a, n - {k} - a) if n > {edge} for a in 1..n // 3"),
        format!("move (a, n - {k} - a) for a in 2..{edge}"),
    ];
    pick(rng, &moves)
}

#[test]
fn take_and_break_spelled_out() {
    engines_agree(12, 70, |rng| {
        let rules = format!("game G(n) {{ {} }}", some(rng, 1..=3, take_and_break).join("; "));
        heap_game(rng, &rules, 160)
    });
}

#[test]
fn breaks_into_three_heaps() {
    engines_agree(13, 15, |rng| {
        let (k, least) = (rng.u8(1..4), rng.u8(..2));
        let three = format!("move (a, b, n - {k} - a - b) for a in {least}..n for b in {least}..n - {k} - a - {least}");
        let rules = format!("game G(n) {{ {three}; {} }}", take_and_break(rng));
        heap_game(rng, &rules, 36)
    });
}

fn cells(rng: &mut Rng, rows: usize, columns: usize, symbols: &str) -> String {
    let row = |_| (0..columns).map(|_| char::from(pick(rng, symbols.as_bytes()))).collect::<String>();
    (0..rows).map(row).collect::<Vec<_>>().join("|")
}

/// A rule that fills a free cell and frees none, so play ends.
fn rewrite(rng: &mut Rng) -> String {
    let (rows, columns) = pick(rng, &[(1, 1), (1, 2), (1, 2), (2, 1), (1, 3), (3, 1), (2, 2), (2, 3)]);
    let mut from = cells(rng, rows, columns, "....??x#").into_bytes();
    let mut to = cells(rng, rows, columns, "??##x").into_bytes();
    let filled = rng.usize(..rows) * (columns + 1) + rng.usize(..columns);
    (from[filled], to[filled]) = (b'.', pick(rng, b"#x"));
    let [from, to] = [from, to].map(|pattern| String::from_utf8(pattern).unwrap());
    let (player, turns) = (pick(rng, &["", "left ", "right "]), pick(rng, &["", " rotated"]));
    format!("{player}rewrite \"{from}\" -> \"{to}\"{turns}")
}

/// Two boards for each ruleset, so that the second meets what the first left in the tables.
fn board_case(rng: &mut Rng, rules: &str, symbols: &str) -> String {
    let symbols = if rules.contains('x') { symbols.to_owned() } else { symbols.replace('x', "#") };
    let boards = some(rng, 2..=2, |rng| {
        let (rows, columns) = pick(rng, &[(1, 8), (7, 1), (2, 4), (4, 2), (3, 3), (2, 5)]);
        format!("\"{}\"", cells(rng, rows, columns, &symbols))
    });
    format!(
        "game G(b: grid) {{ {rules} }}
         print value(G(b)), outcome(G(b)), [str(coords(p)) for p in left_winning_moves(G(b))] for b in [{}]",
        boards.join(", ")
    )
}

#[test]
fn patterns_that_fill_cells() {
    engines_agree(31, 200, |rng| {
        let rules = some(rng, 1..=3, rewrite).join("; ");
        board_case(rng, &rules, "......x#")
    });
}

#[test]
fn patterns_that_move_pieces() {
    // Each takes a piece, or moves one to the right or down.
    let patterns = [
        "\"x.\" -> \".x\"",
        "\"x|.\" -> \".|x\"",
        "\"x?.\" -> \".?x\"",
        "\"x#.\" -> \".#x\"",
        "\"x?|?.\" -> \".?|?x\"",
        "\"xx\" -> \".x\" rotated",
        "\"xx.\" -> \"..x\" rotated",
        "\"x#\" -> \"..\" rotated",
        "\"x?\" -> \"..\" rotated",
    ];
    engines_agree(32, 150, |rng| {
        let rule = |rng: &mut Rng| format!("{}rewrite {}", pick(rng, &["", "left ", "right "]), pick(rng, &patterns));
        let rules = some(rng, 2..=3, rule).join("; ");
        board_case(rng, &rules, "...xxx#")
    });
}

#[test]
fn hackenbush_pictures() {
    engines_agree(33, 200, |rng| {
        let colours = pick(rng, &[&["B", "R"][..], &["G"], &["B", "R", "G"]]);
        let mut vertices = 1;
        let edges = some(rng, 1..=7, |rng| {
            let from = rng.usize(..vertices);
            let to = if rng.u8(..3) == 0 { rng.usize(..vertices) } else { vertices };
            vertices = vertices.max(to + 1);
            format!("({from}, {to}, \"{}\")", pick(rng, colours))
        });
        let stalk = some(rng, 0..=7, |rng| pick(rng, colours).to_owned()).concat();
        format!("print value(Hackenbush([{}])), value(Hackenbush(\"{stalk}\"))", edges.join(", "))
    });
}
