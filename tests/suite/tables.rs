//! Tables as a pipe gets them.

use crate::runner::script;

#[test]
fn the_marked_cells_are_the_p_positions() {
    for ruleset in ["Wythoff", "misere(Wythoff)", "Cutcake"] {
        let table = script(&format!("table({ruleset}, 1..6, 1..6)")).output();
        let cells = table.lines().skip(3).take(6).flat_map(|row| {
            let cells = row.split_once('│').unwrap().1.replace('[', " [");
            cells.split_whitespace().map(|cell| format!("{}\n", cell.starts_with('['))).collect::<Vec<_>>()
        });
        let outcomes = script(&format!("print outcome({ruleset}(a, b)) == P for a in 1..6 for b in 1..6")).output();
        assert_eq!(cells.collect::<String>(), outcomes, "{table}");
    }
}

#[test]
fn a_pipe_gets_every_row_and_column() {
    let table = script("table(Wythoff, 1..300, 1..100)").output();
    assert_eq!(table.lines().filter(|line| line.contains('│')).count(), 301);
}
