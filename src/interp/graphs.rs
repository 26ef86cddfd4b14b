//! The connected parts of a graph that is given as a list of edges.

use super::{Arguments, Host};
use crate::base::{Map, Result};
use crate::value::Value;

/// The two vertices of each edge.
pub fn ends(edges: &Value) -> Result<Vec<[&Value; 2]>> {
    const HINT: &str = "a graph is a list of edges, such as [(0, 1), (1, 2)]";
    let ends = |edge| match edge {
        &(Value::Tuple(ref ends) | Value::List(ref ends)) if let [a, b] = &ends[..] => Ok([a, b]),
        _ => Err(edge.is_not("a pair of vertices").hint(HINT)),
    };
    edges.items().ok_or_else(|| edges.is_not("a list of edges").hint(HINT))?.iter().map(ends).collect()
}

pub fn components(host: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    let (ends, mut numbers) = (ends(&arguments[0])?, Map::<&Value, usize>::default());
    let vertices = match arguments.get(1) {
        Some(Value::Set(vertices)) => vertices.iter().collect(),
        Some(other) => return Err(other.is_not("a set of vertices").hint("write `set(…)` around a list")),
        None => ends.concat(),
    };
    host.budget().spend(4 * (ends.len() + vertices.len()))?;
    for vertex in &vertices {
        let next = numbers.len();
        numbers.entry(vertex).or_insert(next);
    }
    // Union and find: each part is known by its first vertex.
    let mut parents: Vec<usize> = (0..numbers.len()).collect();
    let first = |parents: &mut [usize], mut vertex: usize| {
        while parents[vertex] != vertex {
            (parents[vertex], vertex) = (parents[parents[vertex]], parents[vertex]);
        }
        vertex
    };
    for (&a, &b) in ends.iter().filter_map(|[a, b]| numbers.get(a).zip(numbers.get(b))) {
        let (a, b) = (first(&mut parents, a), first(&mut parents, b));
        parents[a.max(b)] = a.min(b);
    }
    let (is_of_vertices, mut parts) = (arguments.len() > 1, vec![vec![]; numbers.len()]);
    for (index, item) in arguments[arguments.len() - 1].items().into_iter().flat_map(|items| items.iter()).enumerate() {
        let vertex = if is_of_vertices { item } else { ends[index][0] };
        parts[first(&mut parents, numbers[vertex])].push(item.clone());
    }
    Ok(parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .map(if is_of_vertices { Value::set } else { Value::list })
        .collect())
}
