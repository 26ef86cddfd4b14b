//! Imports run one way, and the core does no input or output.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::runner::{files, root};

/// Lowest first. A layer may use only itself and those before it.
const LAYERS: &str = "base builtin theory syntax ir value interp mir passes backend shape jit lower algorithms prove solver prelude session render analysis playground system lsp cli api";
const SOLVER_LAYERS: &str = "request report clauses codec keys recursions store slots rulesets shapes state native positions smith scores searches answers outcomes passes sides misere summands puzzles theorems context engine scheduler engines plan questions functions loops rules sweeps host";
/// The layers that may read files, clocks or the environment, or write to a terminal.
const OUTSIDE: [&str; 5] = ["system", "lsp", "cli", "api", "main"];

type Module = Vec<String>;

/// The paths in a `use` tree such as `a::{b, c::d}`, or the one path at the start of an expression.
fn paths(text: &mut &str) -> Vec<Module> {
    *text = text.trim_start();
    if let Some(rest) = text.strip_prefix('{') {
        let mut all = vec![];
        *text = rest;
        while !text.starts_with('}') {
            all.extend(paths(text));
            *text = text[text.find([',', '}']).unwrap()..].trim_start_matches(',').trim_start();
        }
        *text = &text[1..];
        return all;
    }
    let name;
    (name, *text) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
    let Some(rest) = text.strip_prefix("::") else { return vec![vec![name.to_owned()]] };
    *text = rest;
    paths(text).into_iter().map(|tail| [vec![name.to_owned()], tail].concat()).collect()
}

/// Each module's code, without its comments and tests.
fn modules() -> BTreeMap<Module, String> {
    let source = root().join("src");
    let read = |path: &Path| {
        let name = path.strip_prefix(&source).unwrap().with_extension("");
        let module = name.iter().map(|part| part.to_str().unwrap().to_owned()).filter(|part| part != "mod").collect();
        let text = fs::read_to_string(path).unwrap();
        let lines =
            text.lines().take_while(|line| *line != "mod tests {").filter(|line| !line.trim_start().starts_with("//"));
        (module, lines.collect::<Vec<_>>().join(" "))
    };
    files(&source, "rs").iter().map(|path| read(path)).collect()
}

/// What the code names through `crate::` or `super::`, as whole paths.
fn imports(module: &[String], code: &str) -> Vec<Module> {
    let starts = ["crate::", "super::"].into_iter().flat_map(|start| code.match_indices(start));
    let whole = |path: Module| {
        let ups = path.iter().take_while(|part| *part == "super").count();
        if ups == 0 { path[1..].to_vec() } else { [&module[..module.len() - ups], &path[ups..]].concat() }
    };
    starts
        .filter(|(at, _)| !code[..*at].ends_with("::"))
        .flat_map(|(at, _)| paths(&mut &code[at..]))
        .map(whole)
        .collect()
}

/// For each folder, which of its files and subfolders use which others. A name that the folder's `mod.rs` only passes
/// on counts for the file that has it.
fn uses() -> BTreeMap<Module, BTreeSet<(String, String)>> {
    let (modules, mut uses) = (modules(), BTreeMap::<Module, BTreeSet<_>>::new());
    for (module, code) in &modules {
        for path in imports(module, code) {
            let depth = module.iter().zip(&path).take_while(|(a, b)| a == b).count();
            let (Some(user), Some(name)) = (module.get(depth), path.get(depth)) else { continue };
            let folder = &module[..depth];
            let is_child = |name: &String| modules.contains_key(&[folder, std::slice::from_ref(name)].concat());
            let passed_on = modules
                .get(folder)
                .into_iter()
                .flat_map(|code| code.split("use ").skip(1))
                .flat_map(|mut tree| paths(&mut tree));
            let owners = passed_on.filter(|path| path.last() == Some(name)).map(|path| path[0].clone());
            if let Some(used) = [name.clone()].into_iter().chain(owners).find(is_child).filter(|used| used != user) {
                uses.entry(folder.to_vec()).or_default().insert((user.clone(), used));
            }
        }
    }
    uses
}

#[test]
fn grouped_and_relative_imports_are_seen() {
    let found = imports(&["a".into(), "b".into()], "use crate::{ir::{x, y as z}, cli}; super::c::f(1)");
    assert_eq!(found.iter().map(|path| path.join("::")).collect::<Vec<_>>(), ["ir::x", "ir::y", "cli", "a::c::f"]);
    assert!(uses()[&vec!["theory".to_owned()]].contains(&("thermal".into(), "forms".into())));
}

#[test]
fn no_layer_uses_a_higher_one() {
    for (folder, layers) in [(vec![], LAYERS), (vec!["solver".to_owned()], SOLVER_LAYERS)] {
        let rank = |name: &str| {
            layers.split(' ').position(|layer| layer == name).unwrap_or_else(|| panic!("`{name}` is in no layer"))
        };
        for (user, used) in &uses()[&folder] {
            assert!(rank(used) < rank(user), "`{user}` uses the higher layer `{used}`");
        }
    }
}

#[test]
fn no_imports_form_a_circle() {
    let mut circles = vec![];
    for (folder, mut edges) in uses() {
        // An edge is on no circle if nothing leads to its start, or nothing follows its end.
        let is_loose = |edges: &BTreeSet<(String, String)>, (from, to): &(String, String)| {
            edges.iter().all(|(_, other)| other != from) || edges.iter().all(|(other, _)| other != to)
        };
        while let Some(loose) = edges.iter().find(|edge| is_loose(&edges, edge)).cloned() {
            edges.remove(&loose);
        }
        circles.extend((!edges.is_empty()).then(|| format!("{}: {edges:?}", folder.join("/"))));
    }
    assert!(circles.is_empty(), "{}", circles.join("\n"));
}

#[test]
fn the_core_does_no_input_or_output() {
    let signs = [
        "std::fs",
        "std::env",
        "std::process",
        "Instant",
        "SystemTime",
        "io::std",
        "println!",
        ".exists()",
        ".canonicalize()",
        ".is_dir()",
        "sysinfo",
        "memory_stats",
    ];
    for (module, code) in
        modules().iter().filter(|(module, _)| !OUTSIDE.contains(&&*module[0]) && module[module.len() - 1] != "tests")
    {
        assert_eq!(signs.iter().find(|sign| code.contains(*sign)), None, "in {}", module.join("/"));
    }
}

/// An engine has the solver only through its context, and only the scheduler runs one.
#[test]
fn engines_see_only_their_context() {
    for (module, code) in modules() {
        let is_engine = module.starts_with(&["solver".to_owned(), "engines".to_owned()]);
        assert!(!is_engine || !code.contains("Solver"), "{module:?} names the solver");
        let names_engines = code.contains("super::engines") || code.contains("solver::engines");
        assert!(is_engine || !names_engines || module == ["solver", "plan"], "{module:?} goes round the plan");
    }
}
