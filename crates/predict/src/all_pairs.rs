//! A logistic loss over every pair of nodes, without an n × n matrix.

use linklab_graph::Size;
use linklab_numeric::matrix::Matrix;
use linklab_numeric::product::{Left, multiply};
use linklab_numeric::rows::add_scaled;
use linklab_numeric::simd::*;
use linklab_numeric::vectorized;
use linklab_params::Invalid;
use rayon::prelude::*;

const ROWS: usize = 48;
const COLUMNS: usize = 64;
const MAX_NODES: usize = 50_000;

/// The seconds for so many passes over all pairs of vectors of this length.
///
/// # Errors
/// If the graph is too large for a quadratic method.
pub fn seconds(size: Size, passes: usize, dim: usize) -> Result<f64, Invalid> {
    if size.nodes > MAX_NODES {
        let message =
            format!("this method is quadratic and takes at most {MAX_NODES} nodes, but the graph has {}", size.nodes);
        return Err(Invalid::new("method", message, "run it on smaller graphs, in a spec of its own"));
    }
    Ok(6e-11 * (size.nodes as f64).powi(2) * (passes * dim.next_multiple_of(LANES)) as f64)
}

/// Row i of the result is Σⱼ σ(leftᵢ · rightⱼ) · rightⱼ, with j = i included. O(n² · columns).
pub fn sigmoid_sums(left: &Matrix, right: &Matrix) -> Matrix {
    let width = right.width();
    let turned = |first: usize| {
        Matrix::from_fn(right.columns(), COLUMNS, |i, j| {
            if first + j < right.rows() { right.values(first + j)[i] } else { 0.0 }
        })
    };
    let turned: Vec<_> = (0..right.rows()).step_by(COLUMNS).map(turned).collect();
    let mut sums = Matrix::zeros(left.rows(), right.columns());
    sums.lanes_mut().par_chunks_mut(ROWS * width).zip(left.lanes().par_chunks(ROWS * width)).for_each(
        |(sums, left)| {
            let (mut chances, mut part) = (Matrix::zeros(left.len() / width, COLUMNS), sums.to_vec());
            vectorized!(simd => for (turned, right) in turned.iter().zip(right.lanes().chunks(COLUMNS * width)) {
                multiply(chances.lanes_mut(), Left::Plain(left, width), turned.lanes(), COLUMNS / LANES);
                for logits in chances.lanes_mut() {
                    logits.store(sigmoid(logits.load(simd)));
                }
                multiply(&mut part, Left::Plain(chances.lanes(), COLUMNS / LANES), right, width);
                add_scaled(simd, sums, 1.0, &part);
            });
        },
    );
    sums
}
