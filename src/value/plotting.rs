//! Makes a plot of a value.

use foldhash::HashMap;
use num_traits::ToPrimitive;

use super::{Axis, Detail, Heat, Items, Layer, Marks, Origin, Plot, Record, Table, Value};
use crate::base::{Error, Result};
use crate::theory::{Outcome, Player};

const PLOTTED: &str = "a sequence, points, a table or a thermograph";

impl Plot {
    /// The default picture of a value.
    pub fn of(value: &Value) -> Result<Plot> {
        match value {
            Value::Record(record) if let Detail::Plot(plot) = &record.detail => Ok(plot.clone()),
            Value::Record(record) if record.name == "thermograph" => thermograph(record),
            Value::Table(table) => of_table(table),
            Value::List(items) | Value::Set(items) => of_items(items),
            Value::Ruleset(ruleset) => {
                let name = ruleset.brief();
                let hint = format!("plot `p_positions({name}, 30)`, or a `table({name}, …)`");
                Err(value.is_not(PLOTTED).hint(hint))
            }
            Value::Closure(_) | Value::Definition(_) => {
                Err(value.is_not(PLOTTED).hint("for a function's graph write `plot(table(f, 0..50))`"))
            }
            Value::Game(game) if game.has_position() => Err(value.is_not(PLOTTED).hint(
                "a `picture` among its rules says how a position looks; `save` also draws a graph or Hackenbush",
            )),
            _ => Err(value.is_not(PLOTTED)),
        }
    }

    /// A number as a coordinate.
    pub fn real(value: &Value) -> Result<f64> {
        if let Value::Int(n) = value {
            return Ok(*n as f64);
        }
        if let Value::Outcome(_) = value {
            let hint = "plot where it is `P`: `[(x, y) for … if outcome(…) == P]`";
            return Err(value.is_not("a number to plot").hint(hint));
        }
        if !value.is_number() {
            return Err(value.is_not("a number to plot"));
        }
        match if let Value::Surd(surd) = value { surd.approximately() } else { value.as_rational()?.to_f64() } {
            // The bound leaves room to square a coordinate.
            Some(x) if x.abs() < 1e150 => Ok(x),
            _ => Err(Error::new(format!("{} is too large to plot", value.brief())).hint("plot its number of digits")),
        }
    }

    fn new(title: String, names: &[impl ToString], marks: Marks) -> Result<Plot> {
        if matches!(&marks, Marks::Points(points) if points.is_empty()) {
            return Err(nothing());
        }
        let (names, layers) =
            (names.iter().map(ToString::to_string).collect(), vec![Layer { label: title.clone(), marks }]);
        Ok(Plot { title, names, view: None, layers, keeps_title: false })
    }
}

fn nothing() -> Error {
    Error::new("there is nothing to plot")
}

fn items(value: &Value) -> &[Value] {
    value.items().map_or(&[], |items| items)
}

fn coordinates(value: &Value) -> Option<&[Value]> {
    match value {
        Value::Tuple(items) | Value::List(items) => Some(items),
        Value::Game(game) => game.position().map(|position| &position.coords[..]),
        _ => None,
    }
}

fn point<'a>(coordinates: impl IntoIterator<Item = &'a Value>) -> Result<[f64; 3]> {
    let mut point = [0.0; 3];
    for (slot, coordinate) in point.iter_mut().zip(coordinates) {
        *slot = Plot::real(coordinate)?;
    }
    Ok(point)
}

fn is_present(value: &Value) -> bool {
    !matches!(value, Value::None)
}

fn of_items(items: &Items) -> Result<Plot> {
    let first = items.iter().find(|item| is_present(item)).ok_or_else(nothing)?;
    let Some(dimensions) = coordinates(first).map(<[Value]>::len) else {
        let terms = items.iter().enumerate().filter(|(_, term)| is_present(term));
        let points = terms.map(|(n, term)| point([&n.into(), term])).collect::<Result<_>>()?;
        return Plot::new(String::new(), &["n", "value"], Marks::Points(points));
    };
    let is_row = |row: &Value| matches!(row, Value::List(row) | Value::Tuple(row) if row.len() == dimensions);
    let has_no_place = |cell: &Value| matches!(cell, Value::Bool(_) | Value::Outcome(_));
    let are_points =
        (2..=3).contains(&dimensions) && !(matches!(first, Value::List(row) if row.iter().any(has_no_place)));
    if dimensions > 3
        && let Some(other) = items.iter().find(|row| !is_row(row))
    {
        return Err(other.is_not(&format!("a row of {dimensions} cells, like the first")));
    } else if dimensions > 1 && !are_points && items.iter().all(is_row) {
        let axis = |name: &str, length| Axis {
            name: name.into(),
            ticks: (0..length).map(Value::from).collect(),
            ranges: true,
        };
        let (axes, cells) = (vec![axis("row", items.len()), axis("column", dimensions)], Value::list(items.to_vec()));
        return of_table(&Table { subject: Value::None, title: String::new(), quantity: "value".into(), axes, cells });
    } else if !(2..=3).contains(&dimensions) {
        return Err(first.is_not("a point with two or three coordinates"));
    }
    let mut points = vec![];
    for item in items.iter().filter(|item| is_present(item)) {
        let own = coordinates(item).filter(|own| own.len() == dimensions);
        let own = own.ok_or_else(|| item.is_not(&format!("a point with {dimensions} coordinates, like the first")))?;
        if own.iter().all(is_present) {
            points.push(point(own)?);
        }
    }
    let named = match (items.origin.as_deref(), first) {
        (Some(Origin::Coordinates(names)), _) => Some((names.clone(), String::new())),
        (_, Value::Game(game)) => game.position().map(|its| (its.ruleset.coordinate_names(), its.ruleset.brief())),
        _ => None,
    };
    if let Some((names, title)) = named.filter(|(names, _)| names.len() == dimensions) {
        return Plot::new(title, &names, Marks::Points(points));
    }
    Plot::new(String::new(), &["x", "y", "z"][..dimensions], Marks::Points(points))
}

fn of_table(table: &Table) -> Result<Plot> {
    let (ranging, fixed): (Vec<&Axis>, Vec<&Axis>) = table.axes.iter().partition(|axis| axis.ranges);
    let mut title = table.title.clone();
    for axis in fixed {
        title.extend(axis.ticks.iter().map(|tick| format!(", {} = {}", axis.name, tick.brief())));
    }
    let cells = items(&table.cells);
    match ranging[..] {
        [x] if x.ticks.iter().chain(cells).all(|value| value.is_number() || !is_present(value)) => {
            let terms = x.ticks.iter().zip(cells).filter(|(_, cell)| is_present(cell));
            let points = terms.map(|(tick, cell)| point([tick, cell])).collect::<Result<_>>()?;
            Plot::new(title, &[&*x.name, &*table.quantity], Marks::Points(points))
        }
        [x] if table.scoring_rules().is_some() && x.ticks.iter().all(Value::is_number) => {
            let layer = |starter: Player| {
                let leads = x
                    .ticks
                    .iter()
                    .zip(cells)
                    .filter_map(|(tick, cell)| Some([tick, items(cell).get(starter as usize)?]));
                let marks = Marks::Points(leads.map(point).collect::<Result<_>>()?);
                Plot::new(format!("{starter} starts"), &[&*x.name, "Left's lead"], marks)
            };
            Ok(Plot { title, keeps_title: true, ..layer(Player::Left)?.plus(&layer(Player::Right)?)? })
        }
        [x] => Plot::new(title, &[&*x.name, ""], heat(table, [x.ticks.clone(), vec![Value::None]], cells.iter())?),
        [x, y] => {
            let marks = heat(table, [x.ticks.clone(), y.ticks.clone()], cells.iter().flat_map(items))?;
            Plot::new(title, &[&x.name, &y.name], marks)
        }
        [_, _, _] if !matches!(table.subject, Value::Ruleset(_)) => {
            Err(Error::new("a table of a function needs one or two ranges to be plotted")
                .hint("give the third as one number"))
        }
        [x, y, z] => {
            let mut points = vec![];
            for (a, layer) in x.ticks.iter().zip(cells) {
                for (b, row) in y.ticks.iter().zip(items(layer)) {
                    for (c, _) in z.ticks.iter().zip(items(row)).filter(|(_, cell)| table.is_p_position(cell)) {
                        points.push(point([a, b, c])?);
                    }
                }
            }
            Plot::new(format!("P-positions of {title}"), &[&x.name, &y.name, &z.name], Marks::Points(points))
        }
        _ => Err(Error::new(format!("a table to plot needs one, two or three ranges, not {}", ranging.len()))
            .hint("give each other coordinate as one number")),
    }
}

fn heat<'a>(table: &Table, ticks: [Vec<Value>; 2], cells: impl Iterator<Item = &'a Value> + Clone) -> Result<Marks> {
    // Where only some positions have a value, the P-positions are both `0` and `P`. They make one level.
    let p = cells.clone().find(|cell| matches!(cell, Value::Outcome(Outcome::P)));
    let cells = cells.map(|cell| if table.is_p_position(cell) { p.unwrap_or(cell) } else { cell });
    let mut seen: HashMap<&Value, u32> = HashMap::default();
    let number = |cell| {
        let next = seen.len() as u32;
        *seen.entry(cell).or_insert(next)
    };
    let mut cells: Vec<u32> = cells.map(number).collect();
    let mut codes = vec![0; seen.len()];
    let mut levels: Vec<_> = seen.into_iter().filter(|(level, _)| is_present(level)).collect();
    if levels.is_empty() {
        return Err(nothing());
    }
    levels.sort();
    for (code, (_, number)) in (1..).zip(&levels) {
        codes[*number as usize] = code;
    }
    for cell in &mut cells {
        *cell = codes[*cell as usize];
    }
    let (levels, has_scores) =
        (Vec::from_iter(levels.into_iter().map(|(level, _)| level.clone())), table.scoring_rules().is_some());
    // The P-positions of a scoring game have many scores.
    let p_level = levels.iter().position(|level| table.is_p_position(level)).filter(|_| !has_scores);
    Ok(Marks::Heat(Heat { ticks, levels, p_level, quantity: table.quantity.clone(), cells }))
}

fn thermograph(record: &Record) -> Result<Plot> {
    let wall = |side| -> Result<Vec<[f64; 2]>> {
        items(&record.field(side)?).iter().map(|corner| point(items(corner)).map(|[t, x, _]| [x, t])).collect()
    };
    let title = format!("mean {}, temperature {}", record.field("mean")?.brief(), record.field("temperature")?.brief());
    Plot::new(title, &["value", "temperature"], Marks::Walls([wall("left")?, wall("right")?]))
}
