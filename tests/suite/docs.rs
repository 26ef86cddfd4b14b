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
