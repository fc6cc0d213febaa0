//! A two-layer graph convolution on identity features, and its gradients.

use linklab_graph::{Graph, Node, Stream};
use linklab_numeric::adam::Adam;
use linklab_numeric::matrix::Matrix;
use linklab_numeric::rows::add_rows;
use linklab_numeric::simd::{flat, flat_mut};
use linklab_numeric::vectorized;
use rand::RngExt;
use rayon::prelude::*;

/// Weights that are uniform in ±√(6 / (rows + fan_out)), after Glorot and Bengio.
pub fn glorot(rows: usize, columns: usize, fan_out: usize, stream: &mut Stream) -> Matrix {
    let bound = (6.0 / (rows + fan_out) as f32).sqrt();
    Matrix::from_fn(rows, columns, |_, _| stream.random_range(-bound..bound))
}

/// A sparse matrix Â with an entry for each node and itself, and for each edge both ways.
#[derive(Clone)]
pub struct Propagation {
    /// For each node, the columns and values of its row, ascending.
    pub rows: Vec<Vec<(Node, f32)>>,
}

impl Propagation {
    /// The matrix whose entries are `weight(degree of the row + 1, degree of the column + 1)`.
    pub fn new(graph: &Graph, weight: fn(f32, f32) -> f32) -> Self {
        let size = |node| (graph.degree(node) + 1) as f32;
        let row = |u: Node| {
            let mut row: Vec<_> =
                graph.neighbors(u).iter().chain([&u]).map(|&v| (v, weight(size(u), size(v)))).collect();
            row.sort_by_key(|entry| entry.0);
            row
        };
        Self { rows: graph.nodes().map(row).collect() }
    }

    /// Âᵀ.
    #[must_use]
    pub fn transposed(&self) -> Self {
        let mut rows: Vec<_> = self.rows.iter().map(|row| Vec::with_capacity(row.len())).collect();
        for (u, row) in (0..).zip(&self.rows) {
            row.iter().for_each(|&(v, weight)| rows[v as usize].push((u, weight)));
        }
        Self { rows }
    }

    /// Â times a matrix. O(m · columns).
    pub fn times(&self, input: &Matrix) -> Matrix {
        let (mut output, width) = (Matrix::zeros(input.rows(), input.columns()), input.width());
        output.lanes_mut().par_chunks_mut(256 * width).zip(self.rows.par_chunks(256)).for_each(|(output, rows)| {
            vectorized!(simd => for (output, row) in output.chunks_mut(width).zip(rows) {
                add_rows(simd, output, input, row.iter().copied());
            });
        });
        output
    }
}

/// `output = Â · relu(Â · W₀) · W₁`.
#[derive(Clone)]
pub struct Encoder {
    /// W₀, with a row per node, and W₁.
    pub weights: [Matrix; 2],
}

/// The values of one forward pass.
pub struct Pass {
    /// relu(Â · W₀).
    pub hidden: Matrix,
    /// Â times that.
    mixed: Matrix,
    /// The encoder's output.
    pub output: Matrix,
}

/// A loss's gradients.
pub struct Slopes {
    /// By W₀ and W₁.
    pub weights: [Matrix; 2],
    /// By the results of the first product with Â, and of the second.
    pub products: [Matrix; 2],
}

impl Encoder {
    /// Runs the network.
    pub fn forward(&self, propagation: &Propagation) -> Pass {
        let mut hidden = propagation.times(&self.weights[0]);
        flat_mut(hidden.lanes_mut()).iter_mut().for_each(|entry| *entry = entry.max(0.0));
        let mixed = propagation.times(&hidden);
        Pass { output: mixed.times(&self.weights[1]), hidden, mixed }
    }

    /// The gradients, from that by a pass's output, and Âᵀ.
    pub fn backward(&self, transposed: &Propagation, pass: &Pass, by_output: &Matrix) -> Slopes {
        let by_mixed = by_output.times(&self.weights[1].transposed());
        let mut by_hidden = transposed.times(&by_mixed);
        for (slope, &value) in flat_mut(by_hidden.lanes_mut()).iter_mut().zip(flat(pass.hidden.lanes())) {
            *slope *= f32::from(value > 0.0);
        }
        Slopes {
            weights: [transposed.times(&by_hidden), pass.mixed.transposed_times(by_output)],
            products: [by_hidden, by_mixed],
        }
    }

    /// One step of each weight's optimiser.
    pub fn step(&mut self, optimisers: &mut [Adam; 2], slopes: &Slopes) {
        for ((weights, optimiser), slopes) in self.weights.iter_mut().zip(optimisers).zip(&slopes.weights) {
            optimiser.step(weights, slopes);
        }
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use crate::tests::Rows;

    /// The output in double precision, from dense Â, W₀ and W₁.
    pub fn naive_output([propagation, first, second]: &[Rows; 3]) -> Rows {
        let times = |a: &Rows, b: &Rows| -> Rows {
            a.iter()
                .map(|row| (0..b[0].len()).map(|j| row.iter().zip(b).map(|(a, b)| a * b[j]).sum()).collect())
                .collect()
        };
        let hidden = times(propagation, first)
            .into_iter()
            .map(|row| row.into_iter().map(|entry| entry.max(0.0)).collect())
            .collect();
        times(&times(propagation, &hidden), second)
    }

    pub fn naive_parts(propagation: &Propagation, encoder: &Encoder) -> [Rows; 3] {
        let entry = |row: &[(Node, f32)], v: usize| {
            row.iter().find(|entry| entry.0 as usize == v).map_or(0.0, |entry| f64::from(entry.1))
        };
        let dense =
            propagation.rows.iter().map(|row| (0..propagation.rows.len()).map(|v| entry(row, v)).collect()).collect();
        [dense, crate::tests::rows_of(&encoder.weights[0]), crate::tests::rows_of(&encoder.weights[1])]
    }
}
