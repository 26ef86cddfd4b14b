//! The built-ins that take strings apart and put them together.

use super::{Arguments, Host, collections, to_vec};
use crate::base::{Error, Result};
use crate::value::Value;

fn string(host: &dyn Host, value: &Value) -> Result<String> {
    let letters = value.letters().ok_or_else(|| value.is_not("a string"))?;
    host.budget().spend(letters.len())?;
    Ok(letters.iter().collect())
}

fn listed<'a>(host: &dyn Host, pieces: impl Iterator<Item = &'a str>) -> Result<Value> {
    pieces.map(|piece| host.budget().spend(4).map(|()| Value::text(piece))).collect::<Result<_>>().map(Value::list)
}

pub fn lines(host: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    listed(host, string(host, &arguments[0])?.lines())
}

pub fn split(host: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    let text = string(host, &arguments[0])?;
    match arguments.get(1).map(|by| string(host, by)).transpose()? {
        None => listed(host, text.split_whitespace()),
        Some(by) if by.is_empty() => {
            Err(Error::new("`split` cannot cut at an empty string").hint("`list(s)` gives the letters"))
        }
        Some(by) => listed(host, text.split(&by)),
    }
}

pub fn join(host: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    let by = string(host, &arguments[1]).map_err(|error| error.hint(r#"the items come first: `join(xs, ", ")`"#))?;
    let mut text = String::new();
    for (index, item) in to_vec(host, &arguments[0])?.iter().enumerate() {
        text += if index == 0 { "" } else { &by };
        text += &collections::printed(host, item)?;
        host.budget().spend(4 + by.len())?;
    }
    host.budget().reserve::<char>(text.len())?;
    Ok(Value::text(&text))
}

pub fn ord(_: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    match arguments[0].letters().map(|letters| &letters[..]) {
        Some(&[letter]) => Ok(Value::Int(u32::from(letter).into())),
        _ => Err(arguments[0].is_not("a string of one letter")),
    }
}

pub fn chr(_: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    let letter = arguments[0].small().and_then(|code| char::from_u32(code.try_into().ok()?));
    let letter = letter.ok_or_else(|| arguments[0].is_not("the number of a letter in Unicode"))?;
    Ok(Value::text(letter.encode_utf8(&mut [0; 4])))
}
