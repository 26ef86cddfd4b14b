//! Games against the program, through a pipe.

use crate::runner::{root, run_in};

const WON: &str = "You win.";
const LOST: &str = "The program wins.";
const DRAWN: &str = "It is a draw.";

/// All that a game writes, on either stream.
#[track_caller]
fn transcript(program: &str, lines: &[&str]) -> String {
    let input: String = lines.iter().flat_map(|line| [line, "\n"]).collect();
    let run = run_in(root(), &["-e", program], &input).ends_with(0);
    run.stdout + &run.stderr
}

#[track_caller]
fn ends(program: &str, lines: &[&str], verdict: Option<&str>) {
    let text = transcript(program, lines);
    let found: Vec<&str> = [WON, LOST, DRAWN].into_iter().filter(|verdict| text.contains(verdict)).collect();
    assert_eq!(found, verdict.as_slice(), "{program} with {lines:?}:\n{text}");
}

#[test]
fn whoever_starts_takes_the_last_counter() {
    ends("play(Nim(1))", &["1", "1"], Some(WON));
    ends("play(Nim(1))", &["2"], Some(LOST));
    ends("play(Nim(0))", &["1"], Some(LOST));
}

#[test]
fn a_move_may_be_given_by_its_position() {
    ends("play(Wythoff(2, 2))", &["1", "(0, 0)"], Some(WON));
    ends("play(Wythoff(2, 2))", &["1", "Wythoff(0, 0)"], Some(WON));
    ends("play(Wythoff(2, 2))", &["1", "(1, 1)"], Some(LOST));
}

#[test]
fn sums_are_played() {
    ends("play(Nim(1) + Kayles(1))", &["1", "1"], Some(LOST));
    ends("play(Nim(1) + Kayles(1))", &["2", "1"], Some(WON));
}

#[test]
fn a_partizan_game_asks_for_a_side() {
    ends(r#"play(Hackenbush("B"))"#, &["left", "1", "1"], Some(WON));
    ends(r#"play(Hackenbush("B"))"#, &["right", "1"], Some(LOST));
}

#[test]
fn the_last_move_loses_a_misere_game() {
    ends("play(misere(Nim(1)))", &["1", "1"], Some(LOST));
    ends("play(misere(Nim(1)))", &["2"], Some(WON));
}

#[test]
fn the_program_prefers_a_draw_to_a_loss() {
    let program = "game G(n) { draw if n == 0; win if n == 1; move m for m in [1, 0] }; play(G(2))";
    ends(program, &["2"], Some(DRAWN));
}

#[test]
fn a_hint_names_the_winning_move() {
    let mentions = |lines| transcript("play(Wythoff(2, 3))", lines).matches("(2, 1)").count();
    assert!(mentions(&["1", "hint", "quit"]) > mentions(&["1", "quit"]));
}

#[test]
fn undo_takes_back_a_move_and_its_reply() {
    ends("play(Wythoff(4, 4))", &["1", "(3, 4)", "undo", "moves", "(0, 0)"], Some(WON));
    ends("play(Nim(1))", &["1", "undo", "1"], Some(WON));
}

#[test]
fn bad_input_is_asked_for_again() {
    let lines = ["perhaps", "1", "0", "99", "99999999999999999999999", "(7, 7)", "((", "½", "(0, 0)"];
    ends("play(Wythoff(2, 2))", &lines, Some(WON));
}

#[test]
fn a_game_may_be_left_unfinished() {
    for lines in [&[][..], &["1"], &["quit"], &["1", "quit", "1"]] {
        ends("play(Nim(1))", lines, None);
    }
}

#[test]
fn the_program_wins_every_won_game() {
    let games: [(&str, &[&str]); 6] = [
        ("Nim(3, 4, 5)", &["2"]),
        ("Wythoff(6, 10)", &["1"]),
        ("Kayles(7) + Nim(4)", &["2"]),
        ("TriangleChocolate[3](2, 2, 5)", &["2"]),
        ("misere(Nim(2, 3, 4))", &["2"]),
        (r#"Hackenbush("BRRB") + Hackenbush("BR") + Hackenbush("RB")"#, &["right", "1"]),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for (game, opening) in games {
        for _ in 0..5 {
            // A number that is not on the list is refused, and the next is tried.
            let moves: Vec<String> = (0..400).map(|_| random.u8(1..=9).to_string()).collect();
            let lines: Vec<&str> = opening.iter().copied().chain(moves.iter().map(String::as_str)).collect();
            ends(&format!("play({game})"), &lines, Some(LOST));
        }
    }
}

#[test]
fn moves_on_a_board_go_by_their_cells() {
    let text = transcript(r#"play(Clobber("xo|o."))"#, &["left", "1", "A2 A1"]);
    assert!(
        text.contains("2  x o\n1  o .\n   a b\n") && text.contains("a2-b2") && text.contains("You play a2-a1."),
        "{text}"
    );
    // The last board is drawn too.
    assert!(text.contains("2  . o\n1  x .\n   a b\nPlay ends") && text.contains(WON), "{text}");
    ends("play(Domineering(grid(2, 2)))", &["left", "1", "b1b2"], Some(WON));
    ends(r#"play(Amazons("x.o"))"#, &["left", "1", "a1-b1/a1"], Some(WON));
    ends(r#"play(Cram("..") + Cram("..") + Cram("..."))"#, &["1", "3:b1-c1", "1"], Some(WON));
    // A step has a direction.
    assert!(transcript(r#"play(Clobber("xo"))"#, &["left", "1", "b1-a1"]).contains("is not a move"));
}

#[test]
fn a_loss_can_be_undone() {
    let text = transcript("play(Nim(2))", &["1", "Nim(1)", "undo", "Nim(0)"]);
    assert!(text.find(LOST) < text.find(WON) && text.contains(LOST), "{text}");
    // In a pipe, the next line belongs to the next game.
    assert!(transcript("play(Nim(2)); play(Nim(1))", &["1", "Nim(1)", "1", "1"]).contains(WON));
}

const BACKSLIDING: &str = r#"game Back(strip: grid) {
    left rewrite "T." -> ".T"; left rewrite ".T" -> "T."; left rewrite "TF." -> ".FT"
    right rewrite ".F" -> "F."; right rewrite "F." -> ".F"; right rewrite ".TF" -> "FT."
}"#;

#[test]
fn the_program_does_not_shuffle_in_a_won_game() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..8 {
        let moves = (0..60).map(|_| ["1", "2"][random.usize(..2)]);
        let lines = Vec::from_iter(["right", "2"].into_iter().chain(moves));
        ends(&format!(r#"{BACKSLIDING}; play(Back("T.T.F"))"#), &lines, Some(LOST));
    }
}

#[test]
fn the_program_leaves_a_cycle_of_loopy_forms() {
    for game in ["{1, pass | pass}", "-{pass | pass, -1}", "{pass, 1 |} + over", "misere({pass, -1 | pass})"] {
        ends(&format!("play({game})"), &[&["right", "2"][..], &["1"; 12]].concat(), Some(LOST));
    }
}

/// The search for the winner meets no cycle, and Right's many moves hide it from a look at the nearest positions.
#[test]
fn the_program_leaves_a_cycle_once_a_position_recurs() {
    let program = "game Ring(n: int) {
        move (n + 1) % 4 if n >= 0; left move -1 if n in [0, 2]; right move -k for k in 2..2100 if n in [0, 2]
    }; play(Ring(0))";
    let text = run_in(root(), &["--engine", "eager", "-e", program], "right\n2\n1\n1\n1\n").output();
    assert!(text.contains(LOST), "{text}");
}

#[test]
fn the_points_are_counted_and_the_turn_may_stay() {
    let game = "game Keep(n) { subtract t scoring t again when t == 2 for t in 1..2; final 1/2 }; play(Keep(5))";
    let text = transcript(game, &["1", "2", "1"]);
    let told = [
        "2  Keep(3) (+2, again)",
        "You score 2 and keep the turn.",
        "Score: you 2, the program 0.",
        "Final score: you 3, the program 5/2.",
    ];
    assert!(told.iter().all(|line| text.contains(line)) && text.contains(WON), "{text}");
}
