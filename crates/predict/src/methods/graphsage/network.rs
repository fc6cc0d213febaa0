//! The two layers and the loss.

use linklab_graph::Stream;
use linklab_numeric::matrix::Matrix;
use linklab_numeric::rows::{add_scaled, dot, normalize};
use linklab_numeric::simd::*;
use linklab_numeric::{unrolled, vectorized};

use super::aggregation::Aggregation;
use super::layer::{Dropout, Layer};

pub struct Network {
    pub layers: [Layer; 2],
    /// The output of the last forward pass, in rows of unit length.
    pub vectors: Matrix,
    inverse_lengths: Vec<f32>,
    hidden: Matrix,
    by_vectors: Matrix,
    by_hidden: Matrix,
}

impl Network {
    pub fn new(inputs: usize, dim: usize, stream: &mut Stream) -> Self {
        let empty = Matrix::zeros(0, dim);
        Self {
            layers: [Layer::new(inputs, dim, stream), Layer::new(dim, dim, stream)],
            vectors: empty.clone(),
            inverse_lengths: Vec::new(),
            hidden: empty.clone(),
            by_vectors: empty.clone(),
            by_hidden: empty,
        }
    }

    /// Computes `vectors`. Each half of `salts` fixes one layer's dropout mask.
    pub fn forward(&mut self, features: &Matrix, aggregations: [&Aggregation; 2], dropout: f64, salts: u64) {
        let mask = |salt| Dropout { share: dropout, salt };
        self.layers[0].forward(features, aggregations[0], mask(salts as u32), &mut self.hidden);
        vectorized!(simd => for lanes in self.hidden.lanes_mut() {
            lanes.store(lanes.load(simd).max(0.0));
        });
        self.layers[1].forward(&self.hidden, aggregations[1], mask((salts >> 32) as u32), &mut self.vectors);
        self.inverse_lengths.resize(self.vectors.rows(), 0.0);
        vectorized!(simd => for (row, inverse) in self.inverse_lengths.iter_mut().enumerate() {
            *inverse = normalize(simd, self.vectors.row_mut(row));
        });
    }

    /// Sets each layer's gradient of the mean loss over triples of (centre, positive, negative) rows.
    pub fn backward(&mut self, last_aggregation: &Aggregation, triples: &[[u32; 3]]) {
        for (gradient, values) in [(&mut self.by_vectors, &self.vectors), (&mut self.by_hidden, &self.hidden)] {
            gradient.resize(0);
            gradient.resize(values.rows());
        }
        vectorized!(simd => unrolled!(width in self.vectors.width() => self.backward_through_loss(simd, triples, width)));
        self.layers[1].backward_to_weights(&self.by_vectors);
        self.layers[1].backward_to_input(&self.by_vectors, last_aggregation, &mut self.by_hidden);
        vectorized!(simd => for (slope, value) in self.by_hidden.lanes_mut().iter_mut().zip(self.hidden.lanes()) {
            slope.store(value.load(simd).simd_gt(0.0).select(slope.load(simd), f32x16::splat(simd, 0.0)));
        });
        self.layers[0].backward_to_weights(&self.by_hidden);
    }

    /// Leaves in `by_vectors` the gradient by the second layer's output, before it is normalised.
    #[inline(always)]
    fn backward_through_loss<S: Simd>(&mut self, simd: S, triples: &[[u32; 3]], width: usize) {
        let (vectors, slopes) = (self.vectors.lanes(), self.by_vectors.lanes_mut());
        let vector = |row: u32| &vectors[row as usize * width..][..width];
        let weight = 1.0 / triples.len() as f32;
        for group in triples.chunks(LANES) {
            let (mut pulls, mut pushes) = (Lanes::default(), Lanes::default());
            for (i, &[centre, near, far]) in group.iter().enumerate() {
                pulls.0[i] = dot(simd, vector(centre), vector(near));
                pushes.0[i] = dot(simd, vector(centre), vector(far));
            }
            pulls.store(sigmoid(-pulls.load(simd)) * -weight);
            pushes.store(sigmoid(pushes.load(simd)) * weight);
            for (i, &[centre, near, far]) in group.iter().enumerate() {
                for (other, slope) in [(near, pulls.0[i]), (far, pushes.0[i])] {
                    add_scaled(simd, &mut slopes[centre as usize * width..][..width], slope, vector(other));
                    add_scaled(simd, &mut slopes[other as usize * width..][..width], slope, vector(centre));
                }
            }
        }
        for ((slope, vector), &inverse) in
            slopes.chunks_exact_mut(width).zip(vectors.chunks_exact(width)).zip(&self.inverse_lengths)
        {
            let along = dot(simd, slope, vector);
            for (slope, vector) in slope.iter_mut().zip(vector) {
                slope.store(vector.load(simd).mul_add(-along, slope.load(simd)) * inverse);
            }
        }
    }
}
