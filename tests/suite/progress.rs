//! Winning moves, hints and the program's moves in seeded random partizan graphs with cycles.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;

use crate::runner::{root, run_in};

const RULES: &str = "game Graph[edges](n) { move m for m in edges[n][if mover == L then 0 else 1] }
game Ended[edges](n) { win if n == 3; draw if n == 4; move m for m in edges[n][if mover == L then 0 else 1] }\n";
const NODES: usize = 5;
const SIDES: [&str; 2] = ["left", "right"];

/// Left's options and Right's, from each node.
type Graph = Vec<[Vec<usize>; 2]>;
/// A node of each graph, and the mover.
type State = (Vec<usize>, usize);

struct Game {
    /// The second is subtracted from the first.
    graphs: Vec<Graph>,
    is_misere: bool,
    has_endings: bool,
}

impl Game {
    fn random(rng: &mut Rng, kind: usize) -> Game {
        let mut side = || Vec::from_iter((0..NODES).filter(|_| rng.u8(..10) < 3));
        let graphs = (0..1 + usize::from(kind >= 3)).map(|_| (0..NODES).map(|_| [side(), side()]).collect()).collect();
        Game { graphs, is_misere: kind % 3 == 1, has_endings: kind == 2 }
    }

    fn spelled(&self, nodes: &[usize]) -> String {
        let name = if self.has_endings { "Ended" } else { "Graph" };
        let parts = Vec::from_iter(self.graphs.iter().zip(nodes).map(|(graph, n)| format!("{name}[{graph:?}]({n})")));
        format!("{}({})", if self.is_misere { "misere" } else { "" }, parts.join(" - "))
    }

    fn states(&self) -> Vec<State> {
        let count = self.graphs.len() as u32;
        let nodes = |code: usize| (0..count).map(|part| code / NODES.pow(part) % NODES).collect();
        (0..NODES.pow(count)).flat_map(|code| [(nodes(code), 0), (nodes(code), 1)]).collect()
    }

    fn options(&self, (nodes, mover): &State) -> Vec<State> {
        let mut options = vec![];
        for (part, graph) in self.graphs.iter().enumerate().filter(|_| !self.has_endings || nodes[0] < 3) {
            for &to in &graph[nodes[part]][mover ^ part] {
                let mut nodes = nodes.clone();
                nodes[part] = to;
                options.push((nodes, 1 - mover));
            }
        }
        options
    }

    /// Whether the mover wins each decided state, and in how many moves, if the winner chooses among `allowed`.
    fn solved(&self, allowed: impl Fn(&State) -> Vec<State>) -> HashMap<State, (bool, usize)> {
        let mut known = HashMap::<State, (bool, usize)>::new();
        for moves in 0.. {
            let decide = |state: State| {
                let is = |wins| {
                    let known = &known;
                    move |option: &State| known.get(option).is_some_and(|found| found.0 == wins)
                };
                let wins = match self.options(&state) {
                    _ if self.has_endings && state.0[0] >= 3 => (state.0[0] == 3).then_some(true),
                    options if options.is_empty() => Some(self.is_misere),
                    options if options.iter().all(is(true)) => Some(false),
                    _ => allowed(&state).iter().any(is(false)).then_some(true),
                };
                Some((state, (wins?, moves)))
            };
            let new =
                Vec::from_iter(self.states().into_iter().filter(|its| !known.contains_key(its)).filter_map(decide));
            if new.is_empty() {
                break;
            }
            known.extend(new);
        }
        known
    }
}

/// The nodes in the text of a game, or of several.
fn nodes_in(text: &str) -> Vec<usize> {
    text.split("](").skip(1).map(|rest| rest[..1].parse().unwrap()).collect()
}

/// Gives the games, each with its won states that have a move.
fn samples(seed: u64) -> Vec<(Game, Vec<State>)> {
    let mut rng = Rng::with_seed(seed);
    let sample = |kind| {
        let game = Game::random(&mut rng, kind);
        let solved = game.solved(|state| game.options(state));
        let mut won = game.states();
        won.retain(|state| matches!(solved.get(state), Some((true, 1..))));
        (game, won)
    };
    [0, 1, 2, 0, 1, 2, 3, 4].repeat(5).into_iter().map(sample).collect()
}

/// The output of a program, which is too long for an argument.
fn output(program: &str, engine: &str, input: &str) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), program).unwrap();
    run_in(root(), &["--engine", engine, file.path().to_str().unwrap()], input).output()
}

/// With the move that it makes or hints at in each state, no defence lasts for ever.
#[test]
fn the_program_and_its_hints_win_against_any_stalling() {
    let samples = samples(1);
    for (engine, is_hint) in [("auto", false), ("auto", true), ("eager", false), ("plain", false)] {
        let (mut program, mut input) = (RULES.to_owned(), String::new());
        for (game, (nodes, mover)) in samples.iter().flat_map(|(game, won)| won.iter().map(move |state| (game, state)))
        {
            program += &format!("play({})\n", game.spelled(nodes));
            let (side, replies) = if is_hint { (*mover, "1\nhint") } else { (1 - mover, "2") };
            input += &format!("{}\n{replies}\n", SIDES[side]);
            // The program's move may end the game. A spare game then takes `quit`, and the next one refuses `2`.
            program += if is_hint { "" } else { "play(Nim(1))\n" };
            input += if is_hint { "quit\n" } else { "quit\n2\n" };
        }
        let text = output(&program, engine, &input);
        let lead = if is_hint { "You can win" } else { "The program moves" };
        let mut lines = text.lines().filter(|line| line.starts_with(lead) && line.contains("]("));
        for (game, won) in &samples {
            let choose = |state: &State| (state.clone(), (nodes_in(lines.next().unwrap()), 1 - state.1));
            let chosen: HashMap<State, State> = won.iter().map(choose).collect();
            assert!(chosen.iter().all(|(state, option)| game.options(state).contains(option)));
            let solved = game.solved(|state| chosen.get(state).cloned().into_iter().collect());
            for state in won {
                assert!(matches!(solved.get(state), Some((true, _))), "{engine}: {}", game.spelled(&state.0));
            }
        }
    }
}

#[test]
fn a_winning_move_is_quicker_or_cannot_be_undone() {
    let (samples, mut program, mut expected, mut dropped) = (samples(2), RULES.to_owned(), vec![], 0);
    for (game, won) in &samples {
        let solved = game.solved(|state| game.options(state));
        let is_lost = |state: &State| matches!(solved.get(state), Some((false, _)));
        let can_reach = |from: &State, goal: &State| {
            let (mut pending, mut seen) = (vec![from.clone()], HashSet::new());
            while let Some(state) = pending.pop() {
                let options = game.options(&state).into_iter().filter(|option| is_lost(&state) || is_lost(option));
                pending.extend(options.filter(|option| seen.insert(option.clone())));
            }
            seen.contains(goal)
        };
        for state in won {
            let (kept, stalling): (Vec<_>, Vec<_>) = (game.options(state).into_iter().filter(is_lost))
                .partition(|option| solved[option].1 < solved[state].1 || !can_reach(option, state));
            dropped += stalling.len();
            program += &format!("print {}_winning_moves({})\n", SIDES[state.1], game.spelled(&state.0));
            expected.push((game, HashSet::<Vec<usize>>::from_iter(kept.into_iter().map(|option| option.0))));
        }
    }
    assert!(dropped > 20, "{dropped}");
    for engine in ["auto", "eager", "plain"] {
        let text = output(&program, engine, "");
        assert_eq!(text.lines().count(), expected.len());
        for ((line, (game, kept)), question) in text.lines().zip(&expected).zip(program.lines().skip(2)) {
            let listed = HashSet::from_iter(nodes_in(line).chunks(game.graphs.len()).map(<[usize]>::to_vec));
            assert_eq!(listed, *kept, "{engine}: {question}");
        }
    }
}
