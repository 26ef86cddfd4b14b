//! Graphs, as lists of edges.

use super::{Arguments, Host};
use crate::base::{Error, Map, Result};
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

/// Reads nauty's format: the number of vertices, then the upper triangle of the adjacency matrix, column by column.
/// Each letter is 63 more than six bits.
pub fn from_graph6(host: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    let whole = String::from_iter(arguments[0].as_text()?);
    let text = whole.trim().trim_start_matches(">>graph6<<");
    let refuse = |why: &str| Error::new(format!("{} is no graph6: {why}", arguments[0].brief()));
    if text.starts_with([':', ';']) || text.starts_with(">>sparse6<<") {
        return Err(refuse("it is sparse6").hint("nauty's `copyg -g` converts it"));
    } else if text.starts_with('&') || text.starts_with(">>digraph6<<") {
        return Err(refuse("it is digraph6, a directed graph").hint("nauty's `underlyingg` gives the undirected one"));
    } else if let Some(other) = text.chars().find(|letter| !('?'..='~').contains(letter)) {
        return Err(match other {
            ' ' | '\n' => refuse("it holds several").hint("`split(read(path))` gives the graphs of a file one by one"),
            _ => refuse(&format!("`{other}` is none of its letters")),
        });
    }
    let (size, matrix) = match text.as_bytes() {
        [b'~', b'~', rest @ ..] => rest.split_at_checked(6),
        [b'~', rest @ ..] => rest.split_at_checked(3),
        bytes => bytes.split_at_checked(1),
    }
    .ok_or_else(|| refuse("it ends before the number of vertices"))?;
    let count = size.iter().fold(0, |count, letter| count << 6 | u128::from(letter - 63));
    let needed = (count * count.saturating_sub(1) / 2).div_ceil(6);
    if matrix.len() as u128 != needed {
        return Err(refuse(&format!("{count} vertices need {needed} more letters, and it has {}", matrix.len())));
    }
    let (mut edges, mut is_lone) = (vec![], vec![true; count as usize]);
    for (bit, (a, b)) in (0..count as usize).flat_map(|b| (0..b).map(move |a| (a, b))).enumerate() {
        host.budget().tick()?;
        if (matrix[bit / 6] - 63) & (32 >> (bit % 6)) != 0 {
            (is_lone[a], is_lone[b]) = (false, false);
            edges.push((a, b));
        }
    }
    edges.extend((0..is_lone.len()).filter(|&vertex| is_lone[vertex]).map(|vertex| (vertex, vertex)));
    edges.sort_unstable();
    host.budget().reserve::<[Value; 8]>(edges.len())?;
    Ok(edges.into_iter().map(|(a, b)| Value::tuple(vec![a.into(), b.into()])).collect())
}
