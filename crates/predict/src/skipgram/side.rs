//! One of the two sets of vectors, and its optimiser.

use linklab_graph::Seed;
use linklab_numeric::matrix::Matrix;
use linklab_numeric::rows::{add_scaled, dot};
use linklab_numeric::simd::*;
use rand::RngExt;

use super::TILE;

/// Vectors, padded with rows of zeros to whole tiles.
pub struct Side {
    pub vectors: Matrix,
    optimisers: Vec<TileOptimiser>,
}

#[derive(Clone)]
struct TileOptimiser {
    /// Each row's running mean square of its gradient's entries.
    squares: [Lanes; TILE / LANES],
    /// Each row's multiple of the learning rate.
    rates: [Lanes; TILE / LANES],
    /// The share of `squares` that still comes from its start at zero.
    unfilled: f32,
}

/// The rows of one tile, which a thread may step on its own.
pub struct Tile<'a> {
    pub vectors: &'a mut [Lanes],
    optimiser: &'a mut TileOptimiser,
    dim: usize,
    decay: f32,
}

/// The centre and context vectors, started as in word2vec: uniform in ±1/dim, and zero.
pub fn start(nodes: usize, dim: usize, seed: Seed) -> [Side; 2] {
    let mut stream = seed.stream();
    let centres = Matrix::from_fn(nodes, dim, |_, _| stream.random_range(-1.0..1.0) / dim as f32);
    [centres, Matrix::zeros(nodes, dim)].map(|mut vectors| {
        // One more row is zero for good, and stands for the padding between walks.
        vectors.resize((nodes + 1).next_multiple_of(TILE));
        let optimiser = TileOptimiser { squares: Default::default(), rates: Default::default(), unfilled: 1.0 };
        Side { vectors, optimisers: vec![optimiser; nodes.div_ceil(TILE)] }
    })
}

impl Side {
    /// Gives each node the rate √(weight / mean weight). Plain gradient ascent moves frequent
    /// nodes further, and without this the embedding ranks pairs unlike word2vec's.
    pub fn set_rates(&mut self, weights: &[f32]) {
        let mean = weights.iter().map(|&weight| f64::from(weight)).sum::<f64>() / weights.len() as f64;
        let rates = self.optimisers.iter_mut().flat_map(|optimiser| flat_mut(&mut optimiser.rates));
        for (rate, &weight) in rates.zip(weights) {
            *rate = (f64::from(weight) / mean.max(1e-9)).sqrt() as f32;
        }
    }

    /// The tiles, whose running mean squares keep `decay` of their value at each step.
    pub fn tiles(&mut self, decay: f32) -> Vec<Tile<'_>> {
        let (dim, width) = (self.vectors.columns(), self.vectors.width());
        let tiles = self.vectors.lanes_mut().chunks_mut(TILE * width).zip(&mut self.optimisers);
        tiles.map(|(vectors, optimiser)| Tile { vectors, optimiser, dim, decay }).collect()
    }
}

impl Tile<'_> {
    /// Moves each row along `ascent`, divided by the row's running root mean square.
    #[inline(always)]
    pub fn step<S: Simd>(&mut self, simd: S, ascent: &[Lanes], rate: f32) {
        let width = ascent.len() / TILE;
        let (optimiser, decay) = (&mut *self.optimiser, self.decay);
        optimiser.unfilled = if optimiser.unfilled > 1e-9 { optimiser.unfilled * decay } else { 0.0 };
        let mut factors = [Lanes::default(); TILE / LANES];
        for (factor, row) in flat_mut(&mut factors).iter_mut().zip(ascent.chunks_exact(width)) {
            *factor = dot(simd, row, row);
        }
        for ((factors, squares), rates) in factors.iter_mut().zip(&mut optimiser.squares).zip(&optimiser.rates) {
            let fresh = factors.load(simd).mul_add((1.0 - decay) / self.dim as f32, 1e-24);
            squares.store(squares.load(simd).mul_add(decay, fresh));
            factors.store(rates.load(simd) * (rate * (1.0 - optimiser.unfilled).sqrt()) / squares.load(simd).sqrt());
        }
        let rows = self.vectors.chunks_exact_mut(width).zip(ascent.chunks_exact(width));
        for ((row, ascent), &factor) in rows.zip(flat(&factors)) {
            add_scaled(simd, row, factor, ascent);
        }
    }
}
