//! Where the nodes of a diagram stand, and the way that each edge takes between them.

use super::canvas::Point;
use super::layers::Layers;

/// The space at each side of a node, which no edge enters.
const NODE_MARGIN: f64 = 18.0;
const EDGE_PITCH: f64 = 14.0;
const LEAST_GAP: f64 = 54.0;
const MOST_GAP: f64 = 200.0;
/// The share of a gap in which an edge turns.
const EASE: f64 = 0.35;

pub struct Link {
    pub from: usize,
    pub to: usize,
    /// The size of its label.
    pub label: Point,
}

/// A loop has no bends.
#[derive(Default)]
pub struct Route {
    /// The points that pull on the curve, without its ends.
    pub bends: Vec<Point>,
    /// The bend that has room for the label.
    pub labelled: usize,
}

/// The centre of each node, and the route of each link. A width includes what is drawn beside the node.
pub fn lay_out(sizes: &[Point], links: &[Link]) -> (Vec<Point>, Vec<Route>) {
    let mut plan = Plan::default();
    // Nodes take the even rows, so that each edge has a bend of its own, with room for its label.
    for (rank, (width, height)) in ranks(sizes.len(), links).into_iter().zip(sizes) {
        plan.add(2 * rank, (width + 2.0 * NODE_MARGIN, *height));
    }
    let chains: Vec<Chain> = links.iter().map(|link| plan.chain(link)).collect();
    let Plan { layers, rows, mut heights } = plan;
    let xs = layers.centres();
    // A gap grows with the sideways travel in it, or its edges would lie flat along the nodes.
    for stops in chains.iter().flat_map(|chain| chain.stops.windows(3).step_by(2)) {
        let (gap, travel) = (rows[stops[1]], (xs[stops[2]] - xs[stops[0]]).abs());
        heights[gap] = heights[gap].max((travel * 0.4).clamp(LEAST_GAP, MOST_GAP));
    }
    let middle = |row: usize| heights[..row].iter().sum::<f64>() + heights[row] / 2.0;
    let middles: Vec<f64> = (0..heights.len()).map(middle).collect();
    let place = |item: usize| (xs[item], middles[rows[item]]);

    let route = |chain: &Chain| {
        let mut route = Route::default();
        for (index, &stop) in chain.stops.iter().enumerate() {
            let row = rows[stop];
            if Some(row) == chain.bend_row {
                route.labelled = route.bends.len();
                route.bends.push(place(stop));
            } else if row % 2 == 0 && index > 0 && index + 1 < chain.stops.len() {
                let [before, after] = [chain.stops[index - 2], chain.stops[index + 2]].map(place);
                let slope = slope(before, place(stop), after, heights[row]);
                for gap in [chain.stops[index - 1], chain.stops[index + 1]].map(|stop| rows[stop]) {
                    // Bends that reach well into the gaps keep the curve nearly straight between the nodes.
                    let down = (heights[row] / 2.0 + EASE * heights[gap]).copysign(middles[gap] - middles[row]);
                    route.bends.push((xs[stop] + slope * down, middles[row] + down));
                }
            }
        }
        route
    };
    ((0..sizes.len()).map(place).collect(), chains.iter().map(route).collect())
}

/// Nodes and bends in rows.
#[derive(Default)]
struct Plan {
    layers: Layers,
    /// The row of each node, and then of each bend.
    rows: Vec<usize>,
    heights: Vec<f64>,
}

struct Chain {
    /// The link's ends, and its place in each row between them.
    stops: Vec<usize>,
    /// The gap in which it bends, for its label or to part from its twin. A long link without a label has none.
    bend_row: Option<usize>,
}

impl Plan {
    fn add(&mut self, row: usize, (width, height): Point) -> usize {
        self.heights.resize(self.heights.len().max(row + 1), 0.0);
        self.heights[row] = self.heights[row].max(height);
        self.rows.push(row);
        self.layers.add(row, width)
    }

    fn chain(&mut self, &Link { from, to, label }: &Link) -> Chain {
        let (top, bottom) = if self.rows[from] < self.rows[to] { (from, to) } else { (to, from) };
        let label_row = ((self.rows[top] + self.rows[bottom]) / 2) | 1;
        if from == to {
            return Chain { stops: vec![], bend_row: None };
        }
        let mut stops = vec![top];
        for row in self.rows[top] + 1..self.rows[bottom] {
            let size = if row == label_row { (3.0 * label.0, label.1 + 36.0) } else { (0.0, 0.0) };
            stops.push(self.add(row, (EDGE_PITCH + size.0, size.1)));
        }
        stops.push(bottom);
        for pair in stops.windows(2) {
            self.layers.link(pair[0], pair[1]);
        }
        if top != from {
            stops.reverse();
        }
        let has_bend = stops.len() == 3 || label.0 > 0.0;
        Chain { stops, bend_row: has_bend.then_some(label_row) }
    }
}

/// The sideways drift, for each step down, with which an edge crosses a row of nodes. It stays in their margins.
fn slope(before: Point, at: Point, after: Point, height: f64) -> f64 {
    let [entry, exit] = [before, after].map(|(x, y)| (x - at.0) / (y - at.1));
    if entry * exit <= 0.0 {
        return 0.0;
    }
    entry.abs().min(exit.abs()).min(1.5 * NODE_MARGIN / height).copysign(entry)
}

/// Linked nodes differ in rank, and every link leads down unless the graph has a cycle.
fn ranks(count: usize, links: &[Link]) -> Vec<usize> {
    let links: Vec<&Link> = links.iter().filter(|link| link.from != link.to).collect();
    let mut ranks: Vec<Option<usize>> = vec![None; count];
    for _ in 0..count {
        let mut is_waiting = vec![false; count];
        for link in links.iter().filter(|link| ranks[link.from].is_none()) {
            is_waiting[link.to] = true;
        }
        let open = (0..count).filter(|&node| ranks[node].is_none());
        let Some(node) = open.min_by_key(|&node| node != 0 && is_waiting[node]) else { break };
        let ends = links.iter().flat_map(|link| [(link.from, link.to), (link.to, link.from)]);
        let above = ends.filter(|&(own, _)| own == node).filter_map(|(_, other)| ranks[other]).max();
        ranks[node] = Some(above.map_or(0, |rank| rank + 1));
    }
    ranks.into_iter().flatten().collect()
}
