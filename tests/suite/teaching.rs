//! `explain`, the glossary and the graphs of values.

use serde_json::{Value, json};

use crate::runner::{root, run, script};

fn steps(code: &str) -> Vec<Value> {
    let line: Value = serde_json::from_str(&run(&["--json", "--ascii", "-e", code]).output()).unwrap();
    line["value"]["steps"].as_array().unwrap().clone()
}

/// These fields of each step of a kind.
fn fields(code: &str, kind: &str, names: &[&str]) -> Value {
    let own = steps(code).into_iter().filter(|step| step["step"] == kind);
    own.map(|step| Value::from_iter(names.iter().map(|name| step[name].clone()))).collect()
}

#[test]
fn a_confused_game_shows_how_each_player_wins() {
    let wins = fields("explain(up + *)", "winning move", &["player", "part", "to", "sign"]);
    assert_eq!(wins, json!([["Left", "*", 0, "positive"], ["Right", "up", "*", null]]));
}

#[test]
fn a_switch_has_a_mean_and_a_temperature() {
    assert_eq!(fields("explain({4 | 1})", "switch", &["mean", "temperature"]), json!([["5/2", "3/2"]]));
    assert_eq!(
        fields("explain({5 || 2 | 0})", "hot", &["left_stop", "right_stop", "mean", "temperature"]),
        json!([[5, 2, 3, 2]])
    );
}

#[test]
fn a_sum_names_the_part_to_play_in() {
    let code = "explain({2 | 0} + {5 | 1} - 4)";
    assert_eq!(fields(code, "winning move", &["player", "to"]), json!([["Left", 5], ["Right", 1]]));
    assert_eq!(fields(code, "hottest", &[]).as_array().unwrap().len(), 2);
    // A threat comes first: Right must answer it at once, and Left then takes the hotter switch too.
    assert_eq!(fields("explain({3 | -3} + {{20 | 2} | 0})", "winning move", &["player", "value"])[0][0], "Left");
}

#[test]
fn a_misere_outcome_goes_by_the_options() {
    assert_eq!(fields("explain(misere(Nim(1, 1)))", "option", &["opponent"]), json!([["loses"]]));
    assert!(steps("explain(misere(Nim(1, 1)))").iter().all(|step| step["step"] != "nim-sum"));
}

#[test]
fn every_step_has_its_kind_and_text() {
    for code in
        ["Nim(3, 4)", "Kayles(5)", "Domineering(grid(2, 3))", "up, *", "over + under", "over, up", "Nim(10^9) + up"]
    {
        let steps = steps(&format!("explain({code})"));
        assert!(
            steps.len() > 2 && steps.iter().all(|step| step["step"].is_string() && step["text"].is_string()),
            "{code}"
        );
    }
}

#[test]
fn each_word_of_the_glossary_has_an_example_that_runs() {
    let glossary = std::fs::read_to_string(root().join("src/render/glossary.txt")).unwrap();
    for word in glossary.split("\n\n").filter_map(|entry| entry.split([',', '\n']).next()) {
        let help = script(&format!(":help {word}")).output();
        let output = script(help.split_once("try: ").unwrap().1).output();
        if ["dominated", "reversible", "switch", "confused"].contains(&word) {
            assert!(output.contains(&format!("is {}{word}", if word == "switch" { "a " } else { "" })), "{output}");
        }
    }
    assert!(script(":help nim sum\n:help Temperature").output().contains("urgent"));
    script(":help reversable").fails(2, "reversible");
}

#[test]
fn the_graph_of_a_value_stops_at_numbers_and_nimbers() {
    assert_eq!(script("print g.nodes, g.edges with g = graph(value({100 || *5 | -3/4}))").output(), "5 4\n");
    assert_eq!(script("print graph(misere(*2)).nodes").output(), "3\n");
}
