//! Imports run one way.

use std::fs;

use crate::runner::{files, root};

/// Lowest first. A layer may use only itself and those before it.
const LAYERS: &[&str] = &[
    "base", "builtin", "theory", "syntax", "ir", "value", "interp", "shape", "jit", "solve", "prove", "prelude",
    "session", "render", "system", "cli", "api",
];

/// The first segment of each path that starts at `crate::`, those in a `crate::{…}` group too.
fn modules_used(code: &str) -> Vec<&str> {
    let mut used = Vec::new();
    for path in code.split("crate::").skip(1) {
        let mut starts = vec![usize::from(path.starts_with('{'))];
        let mut depth = 0;
        for (at, letter) in path.char_indices() {
            match letter {
                '{' => depth += 1,
                '}' => depth -= 1,
                ',' if depth == 1 => starts.push(at + 1),
                _ => {}
            }
            if depth <= 0 {
                break;
            }
        }
        used.extend(
            starts.iter().filter_map(|&at| path[at..].trim_start().split(|c: char| !c.is_alphanumeric()).next()),
        );
    }
    used
}

#[test]
fn grouped_imports_are_seen() {
    assert_eq!(modules_used("use crate::{ir::{a, b}, cli}; crate::base::f(x, y)"), ["ir", "cli", "base"]);
}

#[test]
fn no_layer_uses_a_higher_one() {
    let source = root().join("src");
    let rank = |name: &str| LAYERS.iter().position(|layer| *layer == name);
    for path in files(&source, "rs") {
        let top = path.strip_prefix(&source).unwrap().iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        if top == "lib" || top == "main" {
            continue;
        }
        let own = rank(top).unwrap_or_else(|| panic!("`{top}` has no place among the layers"));
        let text = fs::read_to_string(&path).unwrap();
        let code: String = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        for used in modules_used(&code) {
            assert!(rank(used).is_none_or(|other| other <= own), "{} uses the higher layer `{used}`", path.display());
        }
    }
}
