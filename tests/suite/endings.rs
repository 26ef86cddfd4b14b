//! Declared endings, cycles and misère play on seeded random graphs, against their definitions.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::runner::script;

const SEEDS: u64 = 60;

/// The node of each part of a sum, sorted.
type State = Vec<usize>;

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Win,
    Lose,
    Draw,
}

#[derive(Clone, Copy, PartialEq)]
enum Play {
    Normal,
    Misere,
}

impl Play {
    fn game(self, state: &[usize]) -> String {
        let sum = state.iter().map(|node| format!("G({node})")).collect::<Vec<_>>().join(" + ");
        if self == Play::Misere { format!("misere({sum})") } else { sum }
    }
}

/// The options of each node. Without cycles, they are all lower nodes.
fn random_edges(rng: &mut Rng, nodes: usize, cycles: bool) -> Vec<Vec<usize>> {
    let options = |node| {
        let bound = if cycles { nodes } else { node };
        (0..bound).filter(|_| rng.usize(..bound + 1) < 2).collect()
    };
    (0..nodes).map(options).collect()
}

/// Every sum of this many parts.
fn states(nodes: usize, parts: usize) -> Vec<State> {
    (0..parts).fold(vec![vec![]], |states, _| {
        let longer = |state: State| {
            (state.last().copied().unwrap_or(0)..nodes).map(move |node| [state.as_slice(), &[node]].concat())
        };
        states.into_iter().flat_map(longer).collect()
    })
}

fn options(edges: &[Vec<usize>], state: &[usize]) -> Vec<State> {
    let mut found = Vec::new();
    for (part, &node) in state.iter().enumerate() {
        for &target in &edges[node] {
            let mut option = state.to_vec();
            option[part] = target;
            option.sort_unstable();
            found.push(option);
        }
    }
    found
}

/// The line that each question prints, all in one run.
fn ask(rules: &str, states: &[State], question: impl Fn(&State) -> String) -> Vec<String> {
    let questions: String = states.iter().map(|state| format!("print {}\n", question(state))).collect();
    let run = script(&format!("{rules}\n{questions}"));
    assert_eq!(run.status, Some(0), "{rules}\n{}", run.stderr);
    let lines: Vec<_> = run.stdout.lines().map(str::to_owned).collect();
    assert_eq!(lines.len(), states.len(), "{rules}\n{}", run.stdout);
    lines
}

struct Graph {
    /// Empty at a declared ending.
    edges: Vec<Vec<usize>>,
    endings: Vec<Option<Ending>>,
    rules: String,
}

impl Graph {
    fn random(rng: &mut Rng, cycles: bool, kinds: &[Ending]) -> Graph {
        let nodes = rng.usize(2..10);
        let mut edges = random_edges(rng, nodes, cycles);
        let moves = format!("move m for m in {edges:?}[n]");
        let mut endings = vec![None; nodes];
        let mut rules = String::from("game G(n) { ");
        // A node may be drawn twice, and then the first rule counts.
        for _ in 0..rng.usize(..4) {
            let Some(&kind) = rng.choice(kinds) else { break };
            let node = rng.usize(..nodes);
            let word = match kind {
                Ending::Win => "win",
                Ending::Lose => "lose",
                Ending::Draw => "draw",
            };
            rules += &format!("{word} if n == {node}; ");
            endings[node].get_or_insert(kind);
            edges[node].clear();
        }
        Graph { edges, endings, rules: format!("{rules}{moves} }}") }
    }

    fn declares(&self, state: &[usize], ending: Ending) -> bool {
        state.iter().any(|&node| self.endings[node] == Some(ending))
    }

    /// Whether the player to move wins, and the remoteness. Round k finds the states of remoteness k, and what is
    /// never found is drawn.
    fn decide(&self, states: &[State], play: Play) -> BTreeMap<State, (bool, usize)> {
        let mut decided: BTreeMap<State, (bool, usize)> = BTreeMap::new();
        for round in 0..states.len() {
            let wins = |state: &State| {
                let results: Vec<_> =
                    options(&self.edges, state).iter().map(|option| decided.get(option).map(|found| found.0)).collect();
                if self.declares(state, Ending::Draw) {
                    None
                } else if results.is_empty() {
                    let stuck_wins = play == Play::Misere && !self.declares(state, Ending::Lose);
                    Some(stuck_wins || self.declares(state, Ending::Win))
                } else if results.contains(&Some(false)) {
                    Some(true)
                } else {
                    (!results.contains(&None)).then_some(false)
                }
            };
            let open = states.iter().filter(|state| !decided.contains_key(*state));
            let found: Vec<_> = open.filter_map(|state| Some((state.clone(), (wins(state)?, round)))).collect();
            if found.is_empty() {
                break;
            }
            decided.extend(found);
        }
        decided
    }
}

/// Whether every path through these moves is finite.
fn always_ends(mut moves: BTreeMap<State, Vec<State>>) -> bool {
    while let Some((last, _)) = moves.iter().find(|(_, next)| next.iter().all(|state| !moves.contains_key(state))) {
        let last = last.clone();
        moves.remove(&last);
    }
    moves.is_empty()
}

fn check_play(play: Play, parts: usize, kinds: &[Ending]) {
    for seed in 0..SEEDS {
        let mut rng = Rng::with_seed(seed);
        let cycles = seed % 4 != 0;
        let graph = Graph::random(&mut rng, cycles, kinds);
        let mut states = states(graph.edges.len(), parts);
        let decided = graph.decide(&states, play);
        // Results are kept between questions, so their order must not matter.
        rng.shuffle(&mut states);
        let lines = ask(&graph.rules, &states, |state| {
            let game = play.game(state);
            let moves = format!("[[coords(p) for p in parts(g)] for g in winning_moves({game})]");
            format!("outcome({game}), remoteness({game}), \"|\", {moves}")
        });

        let mut strategy = BTreeMap::new();
        for (state, line) in states.iter().zip(lines) {
            let context = format!("{}; {} gave {line}", graph.rules, play.game(state));
            let (answer, listed) = line.split_once(" | ").unwrap();
            let expected = match decided.get(state) {
                Some((true, remoteness)) => format!("N {remoteness}"),
                Some((false, remoteness)) => format!("P {remoteness}"),
                None => "D none".to_owned(),
            };
            assert_eq!(answer, expected, "{context}");

            let mut listed: Vec<State> = serde_json::from_str(listed).unwrap();
            listed.iter_mut().for_each(|option| option.sort_unstable());
            let all = options(&graph.edges, state);
            let Some(&(true, remoteness)) = decided.get(state) else {
                assert!(listed.is_empty(), "{context}");
                if decided.contains_key(state) {
                    strategy.insert(state.clone(), all);
                }
                continue;
            };
            let lost: Vec<_> =
                all.into_iter().filter(|option| matches!(decided.get(option), Some((false, _)))).collect();
            assert!(listed.iter().all(|option| lost.contains(option)), "a move does not win: {context}");
            let mut required = lost.iter().filter(|option| !cycles || decided[*option].1 < remoteness);
            assert!(required.all(|option| listed.contains(option)), "a move is missing: {context}");
            strategy.insert(state.clone(), listed);
        }
        assert!(always_ends(strategy), "the winning moves go round in {}", graph.rules);
    }
}

#[test]
fn positions_with_cycles_and_endings() {
    check_play(Play::Normal, 1, &[]);
    check_play(Play::Normal, 1, &[Ending::Win, Ending::Lose, Ending::Draw]);
}

#[test]
fn sums_with_cycles_and_endings() {
    check_play(Play::Normal, 2, &[Ending::Lose, Ending::Draw]);
    check_play(Play::Normal, 3, &[Ending::Lose]);
}

#[test]
fn misere_positions_with_cycles_and_endings() {
    check_play(Play::Misere, 1, &[Ending::Win, Ending::Lose, Ending::Draw]);
}

#[test]
fn misere_sums_with_cycles_and_draws() {
    check_play(Play::Misere, 2, &[Ending::Draw]);
    check_play(Play::Misere, 3, &[]);
}

/// Sums of one to three parts, each after all of its options if moves only lower nodes.
fn small_sums(nodes: usize) -> Vec<State> {
    (1..=3).flat_map(|parts| states(nodes, parts)).collect()
}

fn check_grundy(play: Play, kinds: &[Ending]) {
    for seed in 0..SEEDS {
        let mut rng = Rng::with_seed(seed);
        let graph = Graph::random(&mut rng, false, kinds);
        let mut states = small_sums(graph.edges.len());
        let mut values: BTreeMap<State, usize> = BTreeMap::new();
        for state in &states {
            let seen: BTreeSet<_> = options(&graph.edges, state).iter().map(|option| values[option]).collect();
            let mex = (0..=seen.len()).find(|value| !seen.contains(value)).unwrap();
            values.insert(state.clone(), if seen.is_empty() && play == Play::Misere { 1 } else { mex });
        }
        rng.shuffle(&mut states);
        let lines = ask(&graph.rules, &states, |state| format!("grundy({})", play.game(state)));
        for (state, line) in states.iter().zip(lines) {
            assert_eq!(line, values[state].to_string(), "{}; {}", graph.rules, play.game(state));
        }
    }
}

#[test]
fn misere_grundy_values() {
    check_grundy(Play::Misere, &[]);
}

#[test]
fn grundy_values_with_declared_losses() {
    check_grundy(Play::Normal, &[Ending::Lose]);
}

#[test]
fn partizan_misere_outcomes() {
    for seed in 0..SEEDS {
        let mut rng = Rng::with_seed(seed);
        let nodes = rng.usize(2..8);
        let edges = [(); 2].map(|()| random_edges(&mut rng, nodes, false));
        let [left, right] = &edges;
        let rules = format!("game G(n) {{ left move m for m in {left:?}[n]; right move m for m in {right:?}[n] }}");
        let mut states = small_sums(nodes);
        let mut starter_wins: BTreeMap<State, [bool; 2]> = BTreeMap::new();
        for state in &states {
            let wins = [0, 1].map(|player| {
                let options = options(&edges[player], state);
                options.is_empty() || options.iter().any(|option| !starter_wins[option][1 - player])
            });
            starter_wins.insert(state.clone(), wins);
        }
        rng.shuffle(&mut states);
        let lines = ask(&rules, &states, |state| format!("outcome({})", Play::Misere.game(state)));
        for (state, line) in states.iter().zip(lines) {
            let expected = match starter_wins[state] {
                [true, true] => "N",
                [true, false] => "L",
                [false, true] => "R",
                [false, false] => "P",
            };
            assert_eq!(line, expected, "{rules}; {}", Play::Misere.game(state));
        }
    }
}
