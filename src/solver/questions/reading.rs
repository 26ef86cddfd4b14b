//! `read` and `read_numbers`.

use std::path::Path;

use crate::base::files::Decoded;
use crate::base::{Budget, Result};
use crate::builtin::Builtin;
use crate::interp::{Arguments, rows};
use crate::solver::state::Solver;
use crate::value::Value;

const MAX_DATA_BYTES: usize = 128 << 20;

pub fn text(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    read(solver, Builtin::Read, arguments, |file, budget| {
        budget.reserve::<char>(file.text.len()).map(|()| Value::text(&file.text))
    })
}

pub fn numbers(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    read(solver, Builtin::ReadNumbers, arguments, rows::of_numbers)
}

/// A statement reads each file once, however often it asks.
fn read(
    solver: &mut Solver,
    builtin: Builtin,
    arguments: &Arguments,
    parse: fn(&Decoded, &Budget) -> Result<Value>,
) -> Result<Value> {
    let name =
        arguments[0].as_text().map_err(|error| error.hint(r#"give a file's name, or "-" for standard input"#))?;
    let key = (builtin, String::from_iter(name));
    if let Some(known) = solver.data.get(&key) {
        return Ok(known.clone());
    }
    let (inputs, name) = (&solver.inputs, &*key.1);
    let file = match inputs.resolve(name) {
        _ if name == "-" => inputs.standard_input(MAX_DATA_BYTES)?,
        path => inputs.read(&path, MAX_DATA_BYTES).map_err(|error| {
            let is_elsewhere = inputs.identity(&path).is_none() && inputs.identity(Path::new(name)).is_some();
            error.maybe_hint(is_elsewhere.then(|| {
                format!(
                    "a file is read from the program's folder, and {name} is in the current one; give its whole path"
                )
            }))
        })?,
    };
    let value = parse(&file, &solver.budget)?;
    solver.notes.extend(file.note);
    solver.data.insert(key, value.clone());
    Ok(value)
}
