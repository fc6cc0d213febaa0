//! The symmetric matrices that `svd` and `nmf` factor, which are never formed.

use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::{Accum, Mat, MatMut, MatRef, Par};
use linklab_graph::Graph;
use linklab_numeric::vectorized;
use linklab_params::choices;
use rayon::prelude::*;

choices! {
    /// Which matrix of a graph is factored.
    pub enum Which {
        /// A.
        Adjacency = "adjacency",
        /// TopoFair's: the normalised Laplacian, with a constant added that makes every entry positive.
        Laplacian = "laplacian",
    }
}

/// X = diagonal + sign · S·A·S + shift · 11ᵀ, for a diagonal S.
pub struct GraphMatrix<'a> {
    graph: &'a Graph,
    /// The diagonal's entry at nodes that have an edge. It is 0 at the others.
    diagonal: f64,
    sign: f64,
    scales: Vec<f64>,
    shift: f64,
}

/// Numbers that lie row by row, as a matrix.
pub fn by_rows(entries: &[f64], columns: usize) -> MatRef<'_, f64> {
    MatRef::from_row_major_slice(entries, entries.len() / columns, columns)
}

/// MᵀM, for a matrix M that lies row by row. Its parts are fixed, so threads do not change the sums.
pub fn gram(entries: &[f64], columns: usize) -> Mat<f64> {
    let lower = |part: &[f64]| {
        let (mut lower, part, whole) =
            (Mat::zeros(columns, columns), by_rows(part, columns), BlockStructure::Rectangular);
        matmul(
            &mut lower,
            BlockStructure::TriangularLower,
            Accum::Replace,
            part.transpose(),
            whole,
            part,
            whole,
            1.0,
            Par::Seq,
        );
        lower
    };
    let parts: Vec<_> = entries.par_chunks(columns * 4096.max(16 * columns)).map(lower).collect();
    let lower = parts.into_iter().reduce(|sum, part| sum + part).unwrap_or_else(|| Mat::zeros(columns, columns));
    Mat::from_fn(columns, columns, |i, j| lower[(i.max(j), i.min(j))])
}

/// A matrix's numbers, row by row.
pub fn to_rows(matrix: &Mat<f64>) -> Vec<f64> {
    let mut entries = vec![0.0; matrix.nrows() * matrix.ncols()];
    MatMut::from_row_major_slice_mut(&mut entries, matrix.nrows(), matrix.ncols()).copy_from(matrix);
    entries
}

impl<'a> GraphMatrix<'a> {
    /// The matrix of a graph.
    pub fn new(graph: &'a Graph, which: Which) -> Self {
        if which == Which::Adjacency {
            return Self { graph, diagonal: 0.0, sign: 1.0, scales: vec![1.0; graph.node_count()], shift: 0.0 };
        }
        let scales: Vec<_> = graph.nodes().map(|node| (graph.degree(node).max(1) as f64).sqrt().recip()).collect();
        let lowest = graph
            .edges()
            .map(|edge| scales[edge.ends().0 as usize] * scales[edge.ends().1 as usize])
            .fold(0.0, f64::max);
        Self { graph, diagonal: 1.0, sign: -1.0, scales, shift: 1e-6 + lowest }
    }

    /// The mean of the entries, and the sum of their squares.
    pub fn mean_and_square(&self) -> (f64, f64) {
        let off_diagonal = self.graph.edges().flat_map(|edge| {
            [self.sign * self.scales[edge.ends().0 as usize] * self.scales[edge.ends().1 as usize]; 2]
        });
        let sparse = off_diagonal.chain(self.graph.linked_nodes().into_iter().map(|_| self.diagonal));
        let (sum, square) = sparse.fold((0.0, 0.0), |(sum, square), entry| (sum + entry, square + entry * entry));
        let entries = (self.scales.len() as f64).powi(2);
        (sum / entries + self.shift, square + 2.0 * self.shift * sum + entries * self.shift * self.shift)
    }

    /// X times a matrix with a row per node, both row by row. O((n + m) · columns).
    pub fn times(&self, input: &[f64]) -> Vec<f64> {
        let columns = input.len() / self.scales.len();
        let mut shifts = vec![0.0; columns];
        if self.shift != 0.0 {
            vectorized!(_ => for row in input.chunks(columns) {
                shifts.iter_mut().zip(row).for_each(|(shift, entry)| *shift += self.shift * entry);
            });
        }
        let mut output = vec![0.0; input.len()];
        output.par_chunks_mut(256 * columns).enumerate().for_each(|(chunk, output)| {
            vectorized!(_ => for (node, output) in (256 * chunk..).zip(output.chunks_mut(columns)) {
                let neighbors = self.graph.neighbors(node as u32);
                let done = self.sum_panels::<48>(neighbors, input, output, 0);
                let done = self.sum_panels::<32>(neighbors, input, output, done);
                let done = self.sum_panels::<16>(neighbors, input, output, done);
                self.sum_panels::<1>(neighbors, input, output, done);
                let (outer, diagonal) = (self.sign * self.scales[node], if neighbors.is_empty() { 0.0 } else { self.diagonal });
                for ((entry, own), shift) in output.iter_mut().zip(&input[node * columns..]).zip(&shifts) {
                    *entry = outer * *entry + diagonal * own + shift;
                }
            });
        });
        output
    }

    /// Sums scaled `rows` of the input into as many panels of `out` as fit after column `first`, and gives
    /// the column that they reach. A panel stays in registers.
    #[inline(always)]
    fn sum_panels<const WIDE: usize>(&self, rows: &[u32], input: &[f64], out: &mut [f64], mut first: usize) -> usize {
        let stride = out.len();
        for panel in out[first..].as_chunks_mut::<WIDE>().0 {
            let mut sums = [0.0; WIDE];
            for &row in rows {
                let (scale, entries) = (self.scales[row as usize], &input[row as usize * stride + first..][..WIDE]);
                sums.iter_mut().zip(entries).for_each(|(sum, entry)| *sum += scale * entry);
            }
            (*panel, first) = (sums, first + WIDE);
        }
        first
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use crate::tests::{assert_near, planted};

    /// The matrix by its definition.
    pub fn dense(graph: &Graph, which: Which) -> Mat<f64> {
        let (nodes, degree) = (graph.node_count(), |node: usize| graph.degree(node as u32) as f64);
        let adjacency = Mat::from_fn(nodes, nodes, |u, v| f64::from(graph.neighbors(u as u32).contains(&(v as u32))));
        let laplacian = Mat::from_fn(nodes, nodes, |u, v| {
            (f64::from(u == v) * degree(u) - adjacency[(u, v)]) / (degree(u) * degree(v)).max(1.0).sqrt()
        });
        let least = to_rows(&laplacian).into_iter().fold(0.0, f64::min);
        if which == Which::Adjacency {
            adjacency
        } else {
            Mat::from_fn(nodes, nodes, |u, v| laplacian[(u, v)] + 1e-6 - least)
        }
    }

    #[test]
    fn products_match_the_dense_matrix() {
        let graph = planted(300, 3, [0.02, 0.001], 0);
        let input: Vec<_> = (0..300 * 19).map(|index| f64::from(index * index % 23)).collect();
        for which in [Which::Adjacency, Which::Laplacian] {
            let (matrix, expected) = (GraphMatrix::new(&graph, which), dense(&graph, which));
            assert_near(&matrix.times(&input), &to_rows(&(&expected * by_rows(&input, 19))), 1e-8);
            assert_near(
                &<[f64; 2]>::from(matrix.mean_and_square()),
                &[expected.sum() / 9e4, expected.squared_norm_l2()],
                1e-6,
            );
        }
    }
}
