//! One mean-aggregator layer, and its gradients.

use linklab_graph::Stream;
use linklab_numeric::matrix::Matrix;
use linklab_numeric::product::{Left, multiply};
use linklab_numeric::rows::{add_rows, add_scaled};
use linklab_numeric::simd::*;
use linklab_numeric::vectorized;
use rand::RngExt;
use rayon::prelude::*;

use super::aggregation::Aggregation;

/// Rows that stay in cache together, as one job for a thread.
const CHUNK: usize = 256;

/// A dropout mask. It is a hash of each entry's place, so the backward pass needs no copy of it.
#[derive(Clone, Copy, Default)]
pub struct Dropout {
    pub share: f64,
    pub salt: u32,
}

impl Dropout {
    /// Applies the mask to part of a matrix, which starts `first` vectors into it.
    #[inline(always)]
    pub fn apply<S: Simd>(self, simd: S, part: &mut [Lanes], first: usize) {
        let threshold = (self.share * f64::from(1 << 24)) as i32;
        let (kept, dropped) = (f32x16::splat(simd, 1.0 / (1.0 - self.share as f32)), f32x16::splat(simd, 0.0));
        let mut places = u32x16::from_fn(simd, |lane| (first * LANES + lane) as u32);
        for lanes in part {
            let hash = (places + self.salt) * 0x9e37_79b1;
            let hash = (hash ^ (hash >> 15)) * 0x85eb_ca6b;
            let hash = (hash ^ (hash >> 13)) * 0xc2b2_ae35;
            lanes.store(lanes.load(simd) * (hash >> 8).cast_signed().simd_lt(threshold).select(dropped, kept));
            places += LANES as u32;
        }
    }
}

/// `output = dropout([own ‖ mean of neighbours]) · W + b`.
///
/// W is block-diagonal, so that one product fills both halves of the output.
pub struct Layer {
    /// The rows of W, then b.
    pub weights: Matrix,
    /// The loss's gradient by `weights`.
    pub gradient: Matrix,
    /// The input of the product in the last forward pass.
    joined: Matrix,
    dropout: Dropout,
}

impl Layer {
    /// A layer with Glorot-uniform weights and no bias.
    pub fn new(inputs: usize, outputs: usize, stream: &mut Stream) -> Self {
        let padded = inputs.next_multiple_of(LANES);
        let bound = (6.0 / (inputs + outputs / 2) as f32).sqrt();
        let weights = Matrix::from_fn(2 * padded + 1, outputs, |row, column| {
            let used = row % padded < inputs && row / padded == 2 * column / outputs;
            if used { stream.random_range(-bound..bound) } else { 0.0 }
        });
        Self { gradient: weights.clone(), weights, joined: Matrix::zeros(0, 2 * padded), dropout: Dropout::default() }
    }

    pub fn forward(&mut self, input: &Matrix, aggregation: &Aggregation, dropout: Dropout, output: &mut Matrix) {
        self.dropout = dropout;
        self.joined.resize(aggregation.own.len());
        output.resize(aggregation.own.len());
        let (joined_width, width) = (self.joined.width(), output.width());
        let (weights, bias) = self.weights.lanes().split_at(self.joined.columns() * width);
        let chunks = self
            .joined
            .lanes_mut()
            .par_chunks_mut(CHUNK * joined_width)
            .zip(output.lanes_mut().par_chunks_mut(CHUNK * width));
        chunks.enumerate().for_each(|(chunk, (joined, output))| {
            vectorized!(simd => {
                for (row, joined) in (chunk * CHUNK..).zip(joined.chunks_exact_mut(joined_width)) {
                    let (own, mean) = joined.split_at_mut(input.width());
                    for ((own, mean), input) in own.iter_mut().zip(mean.iter_mut()).zip(input.row(aggregation.own[row] as usize)) {
                        own.store(input.load(simd));
                        mean.store(f32x16::splat(simd, 0.0));
                    }
                    let (neighbors, weight) = aggregation.mean_of(row);
                    add_rows(simd, mean, input, neighbors.iter().map(|&neighbor| (neighbor, weight)));
                }
                dropout.apply(simd, joined, chunk * CHUNK * joined_width);
                multiply(output, Left::Plain(joined, joined_width), weights, width);
                for output in output.chunks_exact_mut(width) {
                    add_scaled(simd, output, 1.0, bias);
                }
            });
        });
    }

    /// Sets `gradient`, from the loss's gradient by the last forward pass's output.
    pub fn backward_to_weights(&mut self, by_output: &Matrix) {
        let (joined_width, width, depth) = (self.joined.width(), by_output.width(), self.joined.columns());
        let chunks =
            self.joined.lanes().par_chunks(CHUNK * joined_width).zip(by_output.lanes().par_chunks(CHUNK * width));
        let parts: Vec<_> = chunks
            .map(|(joined, by_output)| {
                let mut part = vec![Lanes::default(); (depth + 1) * width];
                let (by_weights, by_bias) = part.split_at_mut(depth * width);
                multiply(by_weights, Left::Transposed(joined, joined_width), by_output, width);
                vectorized!(simd => for by_output in by_output.chunks_exact(width) {
                    add_scaled(simd, by_bias, 1.0, by_output);
                });
                part
            })
            .collect();
        self.gradient.lanes_mut().fill(Lanes::default());
        vectorized!(simd => for part in &parts {
            add_scaled(simd, self.gradient.lanes_mut(), 1.0, part);
        });
        for row in 0..depth {
            let (own, mean) = self.gradient.values_mut(row).split_at_mut(by_output.columns() / 2);
            if row < depth / 2 { mean } else { own }.fill(0.0);
        }
    }

    /// Adds the loss's gradient by the input to `by_input`. This overwrites what
    /// [`Self::backward_to_weights`] needs, so it comes second.
    pub fn backward_to_input(&mut self, by_output: &Matrix, aggregation: &Aggregation, by_input: &mut Matrix) {
        let (joined_width, width, dropout) = (self.joined.width(), by_output.width(), self.dropout);
        let turned =
            Matrix::from_fn(by_output.columns(), self.joined.columns(), |row, column| self.weights.values(column)[row]);
        let chunks = self
            .joined
            .lanes_mut()
            .par_chunks_mut(CHUNK * joined_width)
            .zip(by_output.lanes().par_chunks(CHUNK * width));
        chunks.enumerate().for_each(|(chunk, (by_joined, by_output))| {
            multiply(by_joined, Left::Plain(by_output, width), turned.lanes(), joined_width);
            vectorized!(simd => dropout.apply(simd, by_joined, chunk * CHUNK * joined_width));
        });
        let (input_width, by_input) = (by_input.width(), by_input.lanes_mut());
        vectorized!(simd => for (row, by_joined) in self.joined.lanes().chunks_exact(joined_width).enumerate() {
            let (neighbors, weight) = aggregation.mean_of(row);
            for lane in 0..input_width {
                let own = &mut by_input[aggregation.own[row] as usize * input_width + lane];
                own.store(own.load(simd) + by_joined[lane].load(simd));
                let share = by_joined[input_width + lane].load(simd) * weight;
                for &neighbor in neighbors {
                    let other = &mut by_input[neighbor as usize * input_width + lane];
                    other.store(other.load(simd) + share);
                }
            }
        });
    }
}
