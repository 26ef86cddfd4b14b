//! Every `game` block of the manual runs, and prints the `output` block that follows it.

use std::fs;

use crate::runner::{files, root, run_in};

/// The language and the body of each fenced block.
fn blocks(page: &str) -> Vec<(&str, &str)> {
    page.split("\n```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap_or((block, ""))).collect()
}

#[test]
fn snippets_run_and_print_what_the_page_shows() {
    let mut ran = 0;
    for path in files(&root().join("docs"), "md").into_iter().chain([root().join("README.md")]) {
        let page = fs::read_to_string(&path).unwrap();
        let blocks = blocks(&page);
        // Snippets may save files.
        let folder = tempfile::tempdir().unwrap();
        for (index, (_, code)) in blocks.iter().enumerate().filter(|(_, (language, _))| *language == "game") {
            let run = run_in(folder.path(), &[], code);
            assert_eq!(run.status, Some(0), "{}:\n{code}\n{}", path.display(), run.stderr);
            if let Some(("output", shown)) = blocks.get(index + 1) {
                assert_eq!(run.stdout.trim_end(), *shown, "{}:\n{code}", path.display());
            }
            ran += 1;
        }
    }
    assert!(ran > 0, "no snippet was found");
}

#[test]
fn the_examples_of_plot_save_and_play_do_their_work() {
    let folder = tempfile::tempdir().unwrap();
    let run_example = |name: &str, replies: &str| {
        let help = run_in(folder.path(), &[], &format!(":help {name}")).output();
        run_in(folder.path(), &["--ascii", "-e", help.split_once("example: ").unwrap().1], replies).output()
    };
    // Up to 20, Wythoff's game has the P-position (0, 0) and eight pairs, from (1, 2) to (12, 20).
    assert_eq!(run_example("plot", "").matches('*').count(), 17);
    run_example("save", "");
    let table = fs::read_to_string(folder.path().join("wythoff.csv")).unwrap();
    assert_eq!(table.lines().nth(2), Some("1,1,2,0,4,5,3,7,8,6,10"));
    assert!(run_example("play", "2\n").contains("The program moves to Nim(1) + Nim(4) + Nim(5)."));
}
