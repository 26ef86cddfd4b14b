//! `read`, `read_numbers` and `read_rows`.

use crate::base::files::Decoded;
use crate::base::{Budget, Result};
use crate::builtin::Builtin;
use crate::interp::{Arguments, rows};
use crate::solver::state::Solver;
use crate::value::Value;

pub fn text(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    read(solver, Builtin::Read, arguments, |file, budget| {
        budget.reserve::<char>(file.text.len())?;
        file.whole_text().map(Value::text)
    })
}

pub fn numbers(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    read(solver, Builtin::ReadNumbers, arguments, rows::of_numbers)
}

pub fn cells(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    read(solver, Builtin::ReadRows, arguments, rows::of_cells)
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
    let value = parse(&solver.ledger.read(&solver.inputs, &key.1)?, &solver.budget)?;
    solver.data.insert(key, value.clone());
    Ok(value)
}
