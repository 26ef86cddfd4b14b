//! Named winners, extra moves, best lines and periods of outcomes, against backward induction on seeded random games.

use fastrand::Rng;

use crate::runner::{run, script};

const SEEDS: u64 = 40;

/// The winner, 0 for Left and 1 for Right, and the moves that play lasts. None for a draw.
type Result = Option<(usize, u32)>;

struct Graph {
    /// For each node and player: the options, each with whether the mover goes on.
    moves: Vec<[Vec<(usize, bool)>; 2]>,
    /// The player who has won at each node, or 2 for a draw, or more.
    endings: Vec<usize>,
    is_misere: bool,
}

impl Graph {
    /// By node and mover. Round k decides the positions whose play lasts k moves.
    fn results(&self) -> Vec<[Result; 2]> {
        let mut all = vec![[None; 2]; self.moves.len()];
        for round in 0..=2 * all.len() as u32 {
            let before: Vec<[Result; 2]> = all.clone();
            for (node, mover) in (0..all.len()).flat_map(|node| [(node, 0), (node, 1)]) {
                let mut winners =
                    self.moves[node][mover].iter().map(|&one| after(&before, mover, one).map(|(winner, _)| winner));
                let winner = match self.endings[node] {
                    winner @ (0 | 1) => Some(winner),
                    2 => None,
                    _ if winners.len() == 0 => Some(mover ^ usize::from(!self.is_misere)),
                    _ if winners.clone().any(|winner| winner == Some(mover)) => Some(mover),
                    _ => winners.all(|winner| winner.is_some()).then_some(1 - mover),
                };
                all[node][mover] = all[node][mover].or(winner.map(|winner| (winner, round)));
            }
        }
        all
    }
}

fn after(results: &[[Result; 2]], mover: usize, (option, again): (usize, bool)) -> Result {
    results[option][mover ^ usize::from(!again)]
}

fn winner(result: Result) -> &'static str {
    result.map_or("D", |(winner, _)| ["L", "R"][winner])
}

#[test]
fn best_play_is_that_of_backward_induction() {
    for seed in 0..SEEDS {
        let (mut random, nodes) = (Rng::with_seed(seed), 12);
        let mut side = |node: usize| {
            let bound = if seed % 2 == 0 { nodes } else { node };
            let options = (0..bound).filter_map(|option| {
                let again = seed % 4 > 1 && random.u8(..4) == 0;
                (random.usize(..bound + 1) < 2).then_some((option, again))
            });
            Vec::from_iter(options)
        };
        let moves: Vec<_> = (0..nodes).map(|node| [side(node), side(node)]).collect();
        let graph =
            Graph { moves, endings: (0..nodes).map(|_| random.usize(..14)).collect(), is_misere: seed % 5 == 0 };
        let (results, again) = (graph.results(), if seed % 4 > 1 { "again when a" } else { "" });
        let mut program = format!("let moves = {:?}; let ends = {:?}\n", graph.moves, graph.endings);
        program += "game Any(at: list) { left wins if ends[at[0]] == 0; right wins if ends[at[0]] == 1; draw if ends[at[0]] == 2\n";
        program += &format!("move [w] {again} for (w, a) in moves[at[0]][int(mover == R)] }}\n");
        program += &format!("def G(v) = {}(Any([v]))\n", if graph.is_misere { "misere" } else { "" });
        for (node, mover) in (0..nodes).flat_map(|node| [(node, 0), (node, 1)]) {
            let (asked, own) = (format!("G({node}), first: {}", ["L", "R"][mover]), results[node][mover]);
            let is_best =
                |one: &&(usize, bool)| after(&results, mover, **one).map(|(winner, moves)| (winner, moves + 1)) == own;
            let best = Vec::from_iter(
                graph.moves[node][mover].iter().filter(|_| graph.endings[node] > 2).filter(is_best).map(|one| [one.0]),
            );
            let remoteness = own.map_or("none".to_owned(), |(_, moves)| moves.to_string());
            program += &format!("assert (outcome({asked}), remoteness({asked})) == ({}, {remoteness})\n", winner(own));
            program += &format!("assert [coords(p) for p in best_moves({asked})] == {best:?}\n");
            program +=
                &own.map_or(String::new(), |(_, moves)| format!("assert len(best_line({asked})) == {moves} + 1\n"));
        }
        for engine in ["plain", "eager"] {
            let ran = run(&["--engine", engine, "-e", &program]);
            assert_eq!(ran.status, Some(0), "seed {seed}, {engine}:\n{}", ran.stderr);
        }
    }
}

/// One ending lies far out, so a period that shows before it is false.
#[test]
fn a_proved_period_of_outcomes_is_the_least_that_lasts() {
    const HEAPS: usize = 1500;
    for seed in 0..SEEDS / 2 {
        let mut random = Rng::with_seed(seed);
        let [left, right] = [(); 2].map(|()| [(); 2].map(|()| random.usize(1..7)));
        let (modulus, kind, far) = (random.usize(2..9), random.usize(..4), random.usize(100..400));
        let options = |heap: usize, amounts: [usize; 2]| {
            Vec::from_iter(amounts.iter().filter_map(|&t| Some((heap.checked_sub(t)?, false))))
        };
        let endings = (0..HEAPS)
            .map(|heap| {
                if heap == far {
                    0
                } else if heap % modulus == 1 {
                    kind
                } else {
                    3
                }
            })
            .collect();
        let graph = Graph {
            moves: (0..HEAPS).map(|heap| [options(heap, left), options(heap, right)]).collect(),
            endings,
            is_misere: false,
        };
        let winners = Vec::from_iter(graph.results().into_iter().map(|both| both.map(winner)));
        let start = |period: usize| {
            (0..HEAPS - period).rfind(|&heap| winners[heap] != winners[heap + period]).map_or(0, |heap| heap + 1)
        };
        let period = (1..200).find(|&period| start(period) < 800).unwrap();
        let ending = ["left wins", "right wins", "draw"]
            .get(kind)
            .map_or(String::new(), |word| format!("{word} if n % {modulus} == 1"));
        let program = format!(
            "game G(n) {{ left wins if n == {far}; {ending}; left subtract {left:?}; right subtract {right:?} }}
             print found.period, found.preperiod, found.proved with found = outcome_period(G)
             print outcome(G({period} * 10^30 + 1000), first: who) for who in [L, R]"
        );
        assert_eq!(
            script(&program).output(),
            format!("{period} {} true\n{}\n", start(period), winners[1000].join("\n")),
            "{program}"
        );
    }
}

#[test]
fn rules_that_do_not_repeat_prove_no_period() {
    for rules in
        ["lose if is_square(n); subtract 1", "subtract 1; move n // 2 if n > 10^9", "subtract 1; move (n - 2, 1)"]
    {
        let program =
            format!("game G(n) {{ {rules} }}; assert found == none or not found.proved with found = outcome_period(G)");
        script(&program).ends_with(0);
    }
}

/// Hex is a first player's win on a square (Nash), and else the win of the player whose sides are nearer (Gardner). The
/// results of Connect Four are Tromp's.
#[test]
fn the_games_of_the_prelude_have_their_winners() {
    let claims = "assert [outcome(Hex(grid(m, n))) for (m, n) in [(1, 1), (3, 3), (4, 4), (3, 4), (4, 3)]] == [N, N, N, L, R]
        assert [outcome(MNK[k](grid(m, n))) for (m, n, k) in [(3, 3, 3), (3, 4, 3), (2, 2, 2), (1, 6, 3)]] == [D, N, N, D]
        assert outcome(ConnectFour(grid(4, 4))) == D
        assert remoteness(ConnectFour(\".......|.......|.......|.......|..oo...|..xx...\"), first: L) == 3";
    let stats = run(&["--stats", "-e", claims]).ends_with(0).stderr;
    assert!(stats.contains("Hex: search for the winner on packed keys with native moves"), "{stats}");
}

#[test]
fn a_pass_that_makes_a_draw_is_shown() {
    let ran = script("game G(n) { move n - k for k in 0..2 }; print outcome(G(9))").ends_with(0);
    assert!(ran.stdout == "D\n" && ran.stderr.contains("`move n - k for k in 0..2`"), "{}", ran.stderr);
    script("game G(n) { subtract 1; move n if n == 3 }; genus(G(5))").fails(2, "moves G(3) to itself");
    assert_eq!(script("game G(n) { move (n + 1) % 3 }; print outcome(G(0))").ends_with(0).stderr, "");
}

#[test]
fn a_summary_does_not_wait_for_a_value() {
    let summary = script("PartizanSubtraction[{2, 3}, {1, 6}](10^18 + 3)").output();
    assert!(summary.contains("L-position, value not computed\nLeft's winning moves: Partizan"), "{summary}");
}

#[test]
fn impartial_rules_that_lead_to_named_winners_are_told_for_each_player() {
    let rules = "game W(n) { left wins if n == 0; right wins if n == 1; subtract {2, 3} }\ngame G(n) { move W(n) }\n";
    // Whoever moves at W(2) can only go to W(0), where Left has won.
    let summary = script(&format!("{rules}G(2)")).output();
    assert_eq!(summary, "G(2): L-position\nLeft's winning moves: W(2)\nRight's winning moves: none\n");
    assert!(script(&format!("{rules}explain(G(2))")).output().contains("Going first, Right"));
    script(&format!("{rules}winning_moves(G(2))")).fails(2, "needs the player who starts");
}

#[test]
fn an_only_winning_move_is_the_best_without_a_search_for_the_remoteness() {
    assert_eq!(script("print best_moves(Nim(100_000))").output(), "[Nim(0)]\n");
}
