//! The built-ins that show something: `plot`, `save` and `play`.

use std::path::PathBuf;

use super::iterate::{listed, to_vec};
use super::pictures::picture;
use super::{Arguments, Host};
use crate::base::{Error, Result, Span, words};
use crate::value::{Detail, Marks, Origin, Picture, Plot, Record, Table, Value};

const LONGEST_NAME: usize = 40;

pub fn plot(host: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    let shown = listed(host, &arguments[0])?;
    let text = |name| arguments.option(name).map(|text| text.as_text().map(String::from_iter)).transpose();
    if let Value::Game(game) = &shown
        && let Some(picture) = picture(host, game)?.or_else(|| game.board().cloned().map(Picture::Board))
    {
        if let Some(name) = ["label", "axes", "line", "view"].into_iter().find(|name| arguments.option(name).is_some())
        {
            return Err(
                Error::new(format!("the picture of a position has no `{name}`")).hint("it takes only a `title`")
            );
        }
        return Ok(Record::picture(picture, text("title")?.unwrap_or_default()));
    }
    let mut plot = Plot::of(&shown)?;
    let written = |span: &Span| written(host, *span);
    if let Some(Origin::Comprehension(entries)) = shown.items().and_then(|items| items.origin.as_deref())
        && plot.heat().is_none()
    {
        plot.names = entries.iter().map(written).collect();
    }
    if let Some(axes) = arguments.option("axes") {
        let names = axes.items().filter(|names| names.len() == plot.names.len());
        let names = names
            .ok_or_else(|| axes.is_not(&words::plural(plot.names.len(), "name")).hint(r#"write `axes: ("m", "n")`"#))?;
        plot.names = names.iter().map(|name| name.as_text().map(String::from_iter)).collect::<Result<_>>()?;
    }
    let (title, label) = (text("title")?, text("label")?);
    if let [layer] = &mut plot.layers[..] {
        let source = arguments
            .first_place
            .as_ref()
            .map(written)
            .filter(|_| !matches!(&shown, Value::Record(its) if its.name == "plot"));
        layer.label = match (label.clone().or(title.clone()), source) {
            (Some(given), _) => given,
            (None, Some(source)) if matches!(layer.marks, Marks::Walls(_)) => format!("{source}: {}", layer.label),
            (None, source) => source.unwrap_or(layer.label.clone()),
        };
    }
    if let Some(title) = title {
        (plot.title, plot.keeps_title) = (title, label.is_some() || plot.layers.len() > 1 || plot.heat().is_some());
    }
    if arguments.option("line").map(Value::as_bool).transpose()? == Some(true) {
        for layer in &mut plot.layers {
            match &mut layer.marks {
                Marks::Points(points) | Marks::Line(points) if plot.names.len() == 2 => {
                    layer.marks = Marks::Line(std::mem::take(points))
                }
                _ => return Err(Error::new("only a sequence, or points in two dimensions, can be joined by a line")),
            }
        }
    }
    if let Some(view) = arguments.option("view") {
        plot.view = Some(direction(view, &plot.names)?);
    }
    Ok(Record::plot(plot))
}

fn direction(view: &Value, names: &[String]) -> Result<[f64; 3]> {
    let [a, b, c] = names else {
        return Err(Error::new("only points in three dimensions have a `view`"));
    };
    let direction = match (view.letters(), view.items().map(|items| &items[..])) {
        (Some(letters), _) => {
            let name: String = letters.iter().collect();
            // The plot's own names come first: a game may call its first coordinate `y`.
            let axis = [a.as_str(), b, c, "x", "y", "z"].iter().position(|own| *own == name);
            axis.map(|axis| std::array::from_fn(|index| f64::from(index == axis % 3)))
        }
        (_, Some([x, y, z])) => Some([Plot::real(x)?, Plot::real(y)?, Plot::real(z)?]),
        _ => None,
    };
    direction.filter(|direction| *direction != [0.0; 3]).ok_or_else(|| {
        view.is_not("an axis or a direction to look along")
            .hint(format!("give \"{a}\", \"{b}\", \"{c}\" or a direction such as (1, 1, 1)"))
    })
}

pub fn save(host: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    let (path, value) = (&arguments[0], &arguments[1]);
    let name = path.as_text().map_err(|error| error.hint(r#"the file's name comes first: `save("a.svg", x)`"#))?;
    let (file, mut value) = (PathBuf::from(String::from_iter(name)), listed(host, value)?);
    if let Value::Game(game) = &value
        && !file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
        && let Some(picture) = picture(host, game)?
    {
        value = Record::picture(picture, String::new());
    }
    let detail = Detail::Save(file, with_columns(host, value, arguments.option("columns"))?);
    Ok(Record::value("save", vec![("path", path.clone())], detail))
}

/// The value with the names of its columns: those that are given, or else the entries of its comprehension.
fn with_columns(host: &mut dyn Host, value: Value, given: Option<&Value>) -> Result<Value> {
    let Some(given) = given else {
        let Some(Origin::Comprehension(entries)) = value.items().and_then(|items| items.origin.as_deref()) else {
            return Ok(value);
        };
        let names = Vec::from_iter(entries.iter().map(|entry| written(host, *entry)));
        // A heading such as `1` would be read back as a row, and a comment is no part of one.
        if names.iter().any(|name| !name.contains(char::is_alphabetic) || name.contains('#')) {
            return Ok(value);
        }
        return Ok(Value::points(to_vec(host, &value)?, Origin::Columns(names)));
    };
    let refusal = |what: &str| given.is_not(what).hint(r#"write `columns: ["k", "period"]`"#);
    let names = given.items().filter(|_| !matches!(given, Value::Set(_))).ok_or_else(|| refusal("a list of names"))?;
    let names = names.iter().map(|name| name.as_text().map(String::from_iter)).collect::<Result<Vec<_>>>()?;
    let has = |count: usize| if names.len() == count { Ok(()) } else { Err(refusal(&words::plural(count, "name"))) };
    match &value {
        Value::Table(table) => {
            let mut table = Table::clone(table);
            let ranging = Vec::from_iter(table.axes.iter_mut().filter(|axis| axis.ranges));
            // A grid has no column for its values.
            if (ranging.len(), names.len()) != (2, 2) {
                has(ranging.len() + 1)?;
                table.quantity = names[ranging.len()].as_str().into();
            }
            ranging.into_iter().zip(&names).for_each(|(axis, name)| axis.name = name.as_str().into());
            Ok(Value::Table(table.into()))
        }
        Value::List(_) | Value::Set(_) | Value::Tuple(_) | Value::Range(_) => {
            let mut rows = to_vec(host, &value)?;
            if names.len() == 1 && rows.iter().all(|row| row.items().is_none()) {
                rows = rows.into_iter().map(|item| Value::tuple(vec![item])).collect();
            }
            let widths = Vec::from_iter(rows.iter().map(|row| row.items().map_or(0, |cells| cells.len())));
            // Any other list is saved as its indices and its items.
            has(widths.first().map_or(names.len(), |&first| {
                if first > 0 && widths.iter().all(|&own| own == first) { first } else { 2 }
            }))?;
            Ok(Value::points(rows, Origin::Columns(names)))
        }
        _ => Err(value.is_not("a list or a table, which has `columns`")),
    }
}

/// An expression as it is written, short enough for a heading.
fn written(host: &dyn Host, span: Span) -> String {
    words::clip(&words::join(host.sources().text(span).split_whitespace(), " "), LONGEST_NAME)
}

pub fn play(_: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    Ok(Record::value("play", vec![], Detail::Play(arguments[0].as_two_player()?)))
}
