//! Scoring games against a minimax, on seeded random graphs and their sums, and against published results.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::runner::{run, script};

const SEEDS: u64 = 25;
const NODES: usize = 7;

/// Each node's moves for Left and for Right, as the option, the points and whether the mover goes on.
struct Graph {
    moves: Vec<[Vec<(usize, i128, bool)>; 2]>,
    /// What each node pays the player to move, Left and Right.
    finals: Vec<[i128; 3]>,
}

/// The node of each part, and whether it is negated.
type State = Vec<(usize, bool)>;

impl Graph {
    fn random(random: &mut Rng, is_partizan: bool) -> Graph {
        let mut side = |node: usize| {
            let count = if node == 0 { 0 } else { random.usize(..4) };
            Vec::from_iter((0..count).map(|_| (random.usize(..node), random.i128(-3..8), random.u8(..4) == 0)))
        };
        let both = |node| {
            let left = side(node);
            [if is_partizan { side(node) } else { left.clone() }, left]
        };
        let moves = (0..NODES).map(both).collect();
        let finals =
            (0..NODES).map(|_| [0, 1, 2].map(|who| if who == 0 || is_partizan { random.i128(-2..3) } else { 0 }));
        Graph { moves, finals: finals.collect() }
    }

    /// Each point counts `unit`.
    fn rules(&self, is_partizan: bool, unit: &str) -> String {
        let side = |player: usize| format!("{:?}", Vec::from_iter(self.moves.iter().map(|both| &both[player])));
        let rule = |lead: &str, name: &str| {
            format!("{lead} move w scoring p * {unit} again when a for (w, p, a) in {name}[v]")
        };
        let sided = format!(
            "{}; {}; left final f[v][1] * {unit}; right final f[v][2] * {unit}",
            rule("left", "l"),
            rule("right", "r")
        );
        let rules = if is_partizan { sided } else { rule("", "l") };
        format!(
            "let l = {}; let r = {}; let f = {:?}\ngame G(v) {{ {rules}; final f[v][0] * {unit} }}\n",
            side(0),
            side(1),
            self.finals
        )
    }

    /// Each move of player 0 or 1, with Left's lead from then on.
    fn options(&self, state: &State, mover: usize, memo: &mut BTreeMap<(State, usize), i128>) -> Vec<(State, i128)> {
        let mut found = vec![];
        for (part, &(node, is_negated)) in state.iter().enumerate() {
            for &(option, points, again) in &self.moves[node][mover ^ usize::from(is_negated)] {
                let mut next = state.clone();
                next[part].0 = option;
                let rest = self.minimax(&next, mover ^ usize::from(!again), memo);
                found.push((next, if mover == 0 { rest + points } else { rest - points }));
            }
        }
        found
    }

    /// Left's lead.
    fn minimax(&self, state: &State, mover: usize, memo: &mut BTreeMap<(State, usize), i128>) -> i128 {
        if let Some(&known) = memo.get(&(state.clone(), mover)) {
            return known;
        }
        let paid = |&(node, is_negated): &(usize, bool)| {
            let [movers, left, right] = self.finals[node];
            (if mover == 0 { movers } else { -movers }) + if is_negated { right - left } else { left - right }
        };
        let leads = self.options(state, mover, memo).into_iter().map(|(_, lead)| lead);
        let best = if mover == 0 { leads.max() } else { leads.min() }.unwrap_or_else(|| state.iter().map(paid).sum());
        *memo.entry((state.clone(), mover)).or_insert(best)
    }
}

fn spelled(state: &State) -> String {
    state
        .iter()
        .map(|&(node, is_negated)| format!(" {} G({node})", if is_negated { '-' } else { '+' }))
        .fold("zero".to_owned(), |sum, term| sum + &term)
}

/// The units make the scores small, larger than the table of bounds, than 32 and 64 bits, and fractions.
#[test]
fn scores_and_best_moves_are_those_of_a_minimax() {
    for seed in 0..SEEDS {
        let (mut random, is_partizan) = (Rng::with_seed(seed), seed % 2 == 1);
        let (graph, unit) =
            (Graph::random(&mut random, is_partizan), ["1", "5000", "10^9", "10^18", "(1/6)"][seed as usize % 5]);
        let (mut program, mut memo) = (graph.rules(is_partizan, unit), BTreeMap::new());
        let lone = (0..NODES).map(|node| vec![(node, false)]);
        let sums = [2, 2, 3, 4].map(|parts| Vec::from_iter((0..parts).map(|_| (random.usize(..NODES), random.bool()))));
        for (state, mover) in lone.chain(sums).flat_map(|state| [(state.clone(), 0), (state, 1)]) {
            let (game, first, best) = (spelled(&state), ["L", "R"][mover], graph.minimax(&state, mover, &mut memo));
            program += &format!("assert score({game}, first: {first}) == {best} * {unit}\n");
            program += &format!(
                "assert outcome({game}, first: {first}) == {}\n",
                ["R", "D", "L"][(best.signum() + 1) as usize]
            );
            let options = graph.options(&state, mover, &mut memo);
            let ahead = |lead: i128| if mover == 0 { lead > 0 } else { lead < 0 };
            for (question, holds) in
                [("best_moves", &(|lead| lead == best) as &dyn Fn(i128) -> bool), ("winning_moves", &ahead)]
            {
                let nodes =
                    Vec::from_iter(options.iter().filter(|(_, lead)| holds(*lead)).map(|(option, _)| option[0].0));
                let claim =
                    format!("assert {{coords(p) for p in {question}({game}, first: {first})}} == set({nodes:?})\n");
                program += if matches!(state[..], [(_, false)]) { &claim } else { "" };
            }
        }
        for engine in ["plain", "auto", "eager"] {
            let ran = run(&["--engine", engine, "-e", &program]);
            assert_eq!(ran.status, Some(0), "seed {seed}, {engine}:\n{}", ran.stderr);
        }
    }
}

#[track_caller]
fn holds_by(claims: &str, method: &str) {
    let stats = run(&["--stats", "-e", claims]).ends_with(0).stderr;
    assert!(stats.contains(method), "{stats}");
}

/// The scores of Dots and Boxes and Kalah are from exhaustive searches written in C++.
#[test]
fn the_games_of_the_prelude_have_their_scores() {
    let search = "search for the score on packed keys with native moves";
    holds_by(
        "assert [score(dots_and_boxes(m, n)) for (m, n) in [(1, 1), (1, 2), (2, 2), (2, 3)]] == [-1, 0, 2, -2]",
        search,
    );
    holds_by("assert [score(kalah(2, s)) for s in 1..6] == [2, -2, -2, -10, 6, 8] and score(kalah(4, 4)) == 2", search);
}

/// The starter takes the coins at even places or those at odd ones. Here that is best, as all the others are empty.
#[test]
fn a_table_widens_for_scores_beyond_32_bits() {
    let game = "game Ends(i, j) { move i += 1 scoring (1 - i % 2) * 10^9 if i < j; move j -= 1 scoring j % 2 * 10^9 if i < j }";
    holds_by(&format!("{game}; assert score(Ends(0, 1000)) == 500 * 10^9"), "scan of scores");
}

#[test]
fn a_cycle_is_an_error_only_where_the_score_depends_on_it() {
    let game = "game Wait(n) { subtract 1 scoring 4 - n; move n }";
    assert_eq!(
        script(&format!("{game}; print score(Wait(1))")).ends_with(2).stderr.matches("moves Wait(0) to itself").count(),
        1
    );
    let game = "game Wait(n) { subtract 1 scoring 4 - n; move n if n > 0 }";
    assert_eq!(script(&format!("{game}; print score(Wait(1))")).output(), "3\n");
    script(&format!("{game}; print score(Wait(2))")).fails(2, "Wait(2) -> Wait(2)");
}

#[test]
fn a_question_without_sense_names_one_that_has_it() {
    let games = "game K(n) { subtract t scoring t for t in 1..2 }; game B(n) { subtract 1; subtract 3 again }; game S(n) { move B(n) }";
    let cases = [
        ("grundy(K(4))", "`score(g)`"),
        ("value(K(4) - K(2))", "`score(g)`"),
        ("K(3) <= K(4)", "`score(g)`"),
        ("{K(3) | 0}", "`score(g)`"),
        ("remoteness(K(3))", "`score`"),
        ("misere(K)", "no misère form"),
        ("K(3) + 1", "no sum"),
        ("score(Nim(3))", "`outcome`"),
        ("grundy(B(4))", "`again`"),
        ("value(S(4))", "`again`"),
        ("sum(grundy(B(n)) for n < 10^6)", "`again`"),
        ("game T(n) { move K(n) }; outcome(T(2))", "`scoring 0`"),
        ("game T(n) { subtract 1 scoring n > 1 }; score(T(2))", "`int(b)`"),
        ("game T(n) { subtract 1 for t < 2 scoring 1 }", "and then the clauses"),
        ("puzzle T(n) { subtract 1 again; goal n == 0 }", "no meaning in a puzzle"),
    ];
    for (question, advice) in cases {
        script(&format!("{games}; {question}")).fails(2, advice);
    }
    assert_eq!(
        script(&format!("{games}; print outcome(S(3)), outcome(S(5)), score(sum(K(n) for n < 0) + K(2))")).output(),
        "P N 2\n"
    );
}
