//! Reads and cuts the pictures of Hackenbush: a stalk in a string, or a list of edges.

use std::sync::Arc;

use super::{Arguments, Host};
use crate::base::{Error, Map, Result};
use crate::theory::Player;
use crate::theory::hackenbush::{Colour, Edge, grounded};
use crate::value::Value;

fn colour(letter: char) -> Result<Colour> {
    Colour::from_letter(letter).ok_or_else(|| {
        Error::new(format!("`{letter}` is no colour of Hackenbush"))
            .hint("write B or L for blue, R for red, and G or E for green")
    })
}

/// The edges in their written order. Every one reaches the ground.
pub fn edges(picture: &Value) -> Result<Vec<Edge>> {
    let listed = match picture {
        Value::Text(stalk) => {
            return stalk
                .iter()
                .zip(0..)
                .map(|(&letter, low)| Ok(Edge { ends: (low, low + 1), colour: colour(letter)? }))
                .collect();
        }
        Value::List(items) | Value::Set(items) => items,
        _ => {
            return Err(picture
                .is_not("a stalk or a list of edges")
                .hint(r#"write "BRB", or [(0, 1, "B"), (1, 2, "R")]"#));
        }
    };
    let mut numbers: Map<&Value, usize> = [(&Value::Int(0), 0)].into_iter().collect();
    let mut edges = vec![];
    for item in listed.iter() {
        let wrong = || item.is_not(r#"an edge such as (0, 1, "B")"#);
        let (Value::Tuple(parts) | Value::List(parts)) = item else { return Err(wrong()) };
        let [a, b, Value::Text(letters)] = &parts[..] else { return Err(wrong()) };
        let [letter] = letters[..] else { return Err(wrong()) };
        let [a, b] = [a, b].map(|vertex| {
            let next = numbers.len();
            *numbers.entry(vertex).or_insert(next)
        });
        edges.push(Edge { ends: (a, b), colour: colour(letter)? });
    }
    match grounded(&edges).iter().position(|is_grounded| !is_grounded) {
        Some(index) => Err(Error::new(format!("the edge {} does not reach the ground", listed[index].brief()))
            .hint("the ground is the vertex 0")),
        None => Ok(edges),
    }
}

/// What is left when the edge with this index is cut, and all that no longer reaches the ground falls.
pub fn cut(picture: &Value, edges: &[Edge], index: usize) -> Value {
    if let Value::Text(stalk) = picture {
        return Value::Text(Arc::new(stalk[..index].into()));
    }
    let stays = grounded(&[&edges[..index], &edges[index + 1..]].concat());
    let others = picture.items().into_iter().flat_map(|items| items[..index].iter().chain(&items[index + 1..]));
    others.zip(stays).filter(|(_, stays)| *stays).map(|(edge, _)| edge.clone()).collect()
}

pub fn checked_edges(host: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    let edges = edges(&arguments[0])?;
    host.budget().spend(edges.len())?;
    let letter = |colour| match colour {
        Colour::Blue => "B",
        Colour::Red => "R",
        Colour::Green => "G",
    };
    let triple =
        |edge: &Edge| Value::tuple(vec![edge.ends.0.into(), edge.ends.1.into(), Value::text(letter(edge.colour))]);
    Ok(edges.iter().map(triple).collect())
}

pub fn cuts(host: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    let (picture, edges) = (&arguments[0], edges(&arguments[0])?);
    host.budget().spend(edges.len())?;
    let is_mover = |player: &Player| arguments[1] == Value::Outcome(player.outcome());
    let player = Player::BOTH.into_iter().find(is_mover).ok_or_else(|| arguments[1].is_not("L or R"))?;
    let cuts = (0..edges.len()).filter(|&index| edges[index].colour.is_cut_by(player));
    cuts.map(|index| host.budget().spend(edges.len()).map(|()| cut(picture, &edges, index)))
        .collect::<Result<Vec<_>>>()
        .map(Value::list)
}
