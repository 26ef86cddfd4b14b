//! The built-ins that show something: `plot`, `save` and `play`.

use super::{Arguments, Host, to_vec};
use crate::base::{Error, Result};
use crate::value::{Detail, Plot, Record, Value};

pub fn plot(host: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    let mut plot = match &arguments[0] {
        lazy @ (Value::Range(_) | Value::Positions(_)) => Plot::of(&Value::list(to_vec(host, lazy)?))?,
        shown => Plot::of(shown)?,
    };
    if let Some(title) = arguments.option("title") {
        plot.title = title.as_text()?.iter().collect();
    }
    if let Some(view) = arguments.option("view") {
        plot.view = Some(direction(view, &plot.names)?);
    }
    Ok(Record::value("plot", vec![], Detail::Plot(plot)))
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
    let value = match value {
        Value::Positions(_) | Value::Range(_) => Value::list(to_vec(host, value)?),
        _ => value.clone(),
    };
    let detail = Detail::Save(name.iter().collect::<String>().into(), value);
    Ok(Record::value("save", vec![("path", path.clone())], detail))
}

pub fn play(_: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    Ok(Record::value("play", vec![], Detail::Play(arguments[0].as_two_player()?)))
}
