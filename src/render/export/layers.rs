//! Places linked boxes in rows, with few crossings and short links (after Sugiyama, Tagawa and Toda).

use std::iter::repeat_n;

const SWEEPS: usize = 24;

#[derive(Default)]
pub struct Layers {
    rows: Vec<Vec<usize>>,
    widths: Vec<f64>,
    /// For each box, its neighbours in the row before and in the row after.
    links: Vec<[Vec<usize>; 2]>,
}

impl Layers {
    /// Boxes are numbered as they are added. A width includes the space around the box.
    pub fn add(&mut self, row: usize, width: f64) -> usize {
        self.rows.resize(self.rows.len().max(row + 1), vec![]);
        self.rows[row].push(self.widths.len());
        self.widths.push(width);
        self.links.push(Default::default());
        self.widths.len() - 1
    }

    pub fn link(&mut self, earlier: usize, later: usize) {
        self.links[later][0].push(earlier);
        self.links[earlier][1].push(later);
    }

    /// The centre of each box along its row.
    pub fn centres(mut self) -> Vec<f64> {
        let mut centres = vec![0.0; self.widths.len()];
        let mut wishes = centres.clone();
        for row in &self.rows {
            self.pack(row, &wishes, &mut centres);
        }
        // The first sweeps go to and fro and choose the order. The others keep it, and straighten the links.
        for sweep in 0..=3 * SWEEPS {
            let (side, reorders) = (sweep % 2, sweep <= SWEEPS);
            for step in 0..self.rows.len() {
                let index = if side == 0 { step } else { self.rows.len() - 1 - step };
                for &item in &self.rows[index] {
                    let near = if reorders { self.links[item][side].clone() } else { self.links[item].concat() };
                    let sum: f64 = near.iter().map(|&other| centres[other]).sum();
                    wishes[item] = if near.is_empty() { centres[item] } else { sum / near.len() as f64 };
                }
                if reorders {
                    self.rows[index].sort_by(|&a, &b| wishes[a].total_cmp(&wishes[b]));
                }
                self.pack(&self.rows[index], &wishes, &mut centres);
            }
        }
        centres
    }

    /// As near to the wishes as the order allows: boxes that would overlap move as one block.
    fn pack(&self, row: &[usize], wishes: &[f64], centres: &mut [f64]) {
        let mut blocks: Vec<(f64, usize)> = vec![];
        let mut end = 0.0;
        for &item in row {
            centres[item] = end + self.widths[item] / 2.0;
            end += self.widths[item];
            let (mut shift, mut count) = (wishes[item] - centres[item], 1);
            while let Some((before, more)) = blocks.pop_if(|(before, _)| *before > shift) {
                shift = (shift * count as f64 + before * more as f64) / (count + more) as f64;
                count += more;
            }
            blocks.push((shift, count));
        }
        let shifts = blocks.into_iter().flat_map(|(shift, count)| repeat_n(shift, count));
        for (&item, shift) in row.iter().zip(shifts) {
            centres[item] += shift;
        }
    }
}
