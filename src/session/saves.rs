//! Carries out `save`, so that what follows it reads the new file.

use std::path::Path;

use super::{Console, Event};
use crate::base::{Result, Set, Sources};
use crate::builtin::Builtin;
use crate::solver::Solver;
use crate::value::{Detail, Linked, Value};

/// How far into a collection to look for functions and games: how many items, and how many levels.
const ITEMS_SEARCHED: usize = 100;
const LEVELS_SEARCHED: usize = 2;

/// The paths and contents, if the value is a `save` or a list of them.
pub fn requests(value: &Value) -> Option<Vec<(&Path, &Value)>> {
    fn request(value: &Value) -> Option<(&Path, &Value)> {
        match value {
            Value::Record(record) if let Detail::Save(path, content) = &record.detail => Some((path, content)),
            _ => None,
        }
    }
    match value.items() {
        Some(items) if !items.is_empty() => items.iter().map(request).collect(),
        _ => Some(vec![request(value)?]),
    }
}

pub fn carry_out(all: &[(&Path, &Value)], solver: &Solver, console: &mut dyn Console, sources: &Sources) -> Result<()> {
    for &(path, content) in all {
        console.emit(Event::Save(path.to_owned(), content.clone()), sources)?;
        solver.ledger.note_saved(&solver.inputs, path);
    }
    Ok(())
}

/// Whether the statement may read a file that it has saved itself, through the definitions that it names.
pub fn may_read_back(statement: &Linked) -> bool {
    let (mut saves, mut reads, mut seen) = (false, false, Set::default());
    let mut waiting = vec![(Value::Definition(statement.clone()), LEVELS_SEARCHED)];
    while let Some((value, levels)) = waiting.pop() {
        let (linked, inner) = match &value {
            Value::Builtin(builtin) => {
                saves |= *builtin == Builtin::Save;
                reads |= matches!(builtin, Builtin::Read | Builtin::ReadNumbers | Builtin::ReadRows);
                continue;
            }
            Value::Definition(linked) => (Some(linked), None),
            Value::Closure(closure) => (Some(&closure.owner), Some(&*closure.captured)),
            Value::Ruleset(ruleset) => (Some(ruleset.definition()), Some(&**ruleset.parameters())),
            Value::Game(game) => {
                waiting.extend(
                    game.positions().take(ITEMS_SEARCHED).map(|its| (Value::Ruleset(its.ruleset.clone()), levels)),
                );
                continue;
            }
            _ => (None, value.items()),
        };
        if let Some(linked) = linked.filter(|linked| seen.insert(linked.id)) {
            let globals = (0..linked.globals.len()).filter_map(|index| linked.global(index));
            waiting.extend(globals.map(|global| (global, LEVELS_SEARCHED)));
        }
        if let Some(items) = inner.filter(|_| levels > 0) {
            waiting.extend(items.iter().take(ITEMS_SEARCHED).map(|item| (item.clone(), levels - 1)));
        }
    }
    saves && reads
}
