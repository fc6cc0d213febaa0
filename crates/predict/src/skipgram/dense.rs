//! The dense form: count every pair once, then sweep the exact gradient tile by tile.
//!
//! With N = 5·c·Pᵀ, the ascent matrix is G = C − (C + N) ⊙ σ(X·Yᵀ), and the gradients are G·Y and
//! Gᵀ·X. A tile's G and both products stay in cache, and its rows are stepped at once, which needs
//! far fewer passes than one step per pass. The tiles of one wrapped diagonal share no row, so
//! they run in parallel.

use linklab_numeric::product::{Left, multiply, transpose};
use linklab_numeric::simd::*;
use linklab_numeric::vectorized;
use rayon::prelude::*;

use super::corpus::Corpus;
use super::side::{Side, Tile};
use super::{NEGATIVES, RATE, SkipGram, TILE};

/// Vectors per row of a tile.
const WIDTH: usize = TILE / LANES;
/// Tokens that are counted at a time: few enough to stay in cache.
const CHUNK_TOKENS: usize = 1 << 20;
const DECAY: f32 = 0.95;

type Counts = [Lanes; TILE * WIDTH];

/// Passes over all pairs. What training needs is steps per row, and a row is stepped once per tile:
/// so an epoch is one pass on graphs of 8 to 24 tiles, more on smaller and less on larger ones.
pub fn passes(epochs: usize, nodes: usize) -> usize {
    let tiles = nodes.div_ceil(TILE);
    (epochs * tiles.clamp(8, 24)).div_ceil(tiles)
}

pub fn train(settings: &SkipGram, corpus: &mut Corpus<'_>, [centres, contexts]: &mut [Side; 2]) {
    let tiles = corpus.nodes.div_ceil(TILE);
    let counts = count_pairs(corpus, settings.walks, settings.walk_length);
    let totals: Vec<f32> = (0..tiles * TILE)
        .map(|node| {
            counts[node / TILE * tiles..][..tiles]
                .iter()
                .map(|tile| flat(&tile[node % TILE * WIDTH..][..WIDTH]).iter().sum::<f32>())
                .sum()
        })
        .collect();
    let mut noise = vec![Lanes::default(); tiles * WIDTH];
    flat_mut(&mut noise)[..corpus.nodes].copy_from_slice(&corpus.noise());
    centres.set_rates(&totals[..corpus.nodes]);
    contexts.set_rates(&totals[..corpus.nodes]);

    let diagonals = passes(settings.epochs, corpus.nodes) * tiles;
    let (mut centres, mut contexts) = (centres.tiles(DECAY), contexts.tiles(DECAY));
    for diagonal in 0..diagonals {
        let rate = RATE * (1.0 - diagonal as f32 / diagonals as f32);
        let pairs = centres.par_iter_mut().zip(&mut contexts).enumerate().with_min_len(4);
        pairs.for_each_init(
            || Scratch::new(settings.dim),
            |scratch, (j, (centres, contexts))| {
                let i = (j + diagonal) % tiles;
                let weights = (&counts[i * tiles + j], &totals[i * TILE..][..TILE], &noise[j * WIDTH..][..WIDTH]);
                vectorized!(simd => scratch.step(simd, centres, contexts, weights, rate));
            },
        );
        centres.rotate_left(1);
    }
}

/// The counts C, times the window, as tiles in row order.
pub fn count_pairs(corpus: &mut Corpus<'_>, rounds: usize, walk_length: usize) -> Vec<Counts> {
    let tiles = corpus.nodes.div_ceil(TILE);
    let mut counts = vec![[Lanes::default(); TILE * WIDTH]; tiles * tiles];
    let rounds_at_once = (CHUNK_TOKENS.max(corpus.nodes * corpus.nodes / 8) / (corpus.nodes * walk_length)).max(1);
    for first in (0..rounds).step_by(rounds_at_once) {
        corpus.load(first..rounds.min(first + rounds_at_once));
        counts.par_chunks_mut(tiles).enumerate().for_each(|(strip, counts)| count_followers(corpus, strip, counts));
    }
    // Only later tokens were counted; adding the transpose counts the earlier ones.
    let mut turned = [Lanes::default(); TILE * WIDTH];
    for i in 0..tiles {
        for j in 0..=i {
            transpose(&mut turned, &counts[j * tiles + i], WIDTH);
            flat_mut(&mut counts[i * tiles + j])
                .iter_mut()
                .zip(flat(&turned))
                .for_each(|(count, other)| *count += other);
            transpose(&mut turned, &counts[i * tiles + j], WIDTH);
            counts[j * tiles + i] = turned;
        }
    }
    counts
}

/// Adds to one strip of tiles what follows each of its nodes in the walks.
fn count_followers(corpus: &Corpus<'_>, strip: usize, counts: &mut [Counts]) {
    // One row at a time, which fits in the fastest cache. Its last entry takes the padding.
    let mut row = vec![0_u32; counts.len() * TILE + 1];
    for node in strip * TILE..corpus.nodes.min((strip + 1) * TILE) {
        for &place in corpus.places_of(node) {
            let followers = &corpus.tokens[place as usize + 1..][..corpus.window];
            for (weight, &follower) in (1..).zip(followers.iter().rev()) {
                row[follower as usize] = row[follower as usize].wrapping_add(weight);
            }
        }
        row[corpus.nodes] = 0;
        for (tile, part) in counts.iter_mut().zip(row.chunks_exact_mut(TILE)) {
            for (count, fresh) in flat_mut(&mut tile[node % TILE * WIDTH..][..WIDTH]).iter_mut().zip(part) {
                *count += std::mem::take(fresh) as f32;
            }
        }
    }
}

/// A tile's counts, its rows' totals, and its columns' noise probabilities.
type Weights<'a> = (&'a Counts, &'a [f32], &'a [Lanes]);

pub struct Scratch {
    ascent: Vec<Lanes>,
    pub centre_gradient: Vec<Lanes>,
    pub context_gradient: Vec<Lanes>,
}

impl Scratch {
    pub fn new(dim: usize) -> Self {
        let gradient = vec![Lanes::default(); TILE * dim.div_ceil(LANES)];
        Self {
            ascent: vec![Lanes::default(); TILE * WIDTH],
            centre_gradient: gradient.clone(),
            context_gradient: gradient,
        }
    }

    #[inline(always)]
    fn step<S: Simd>(
        &mut self,
        simd: S,
        centres: &mut Tile<'_>,
        contexts: &mut Tile<'_>,
        weights: Weights<'_>,
        rate: f32,
    ) {
        self.gradients(simd, centres.vectors, contexts.vectors, weights);
        centres.step(simd, &self.centre_gradient, rate);
        contexts.step(simd, &self.context_gradient, rate);
    }

    #[inline(always)]
    pub fn gradients<S: Simd>(
        &mut self,
        simd: S,
        centres: &[Lanes],
        contexts: &[Lanes],
        (counts, totals, noise): Weights<'_>,
    ) {
        let width = centres.len() / TILE;
        // The context gradient's space is free until the last product.
        transpose(&mut self.context_gradient, contexts, width);
        multiply(&mut self.ascent, Left::Plain(centres, width), &self.context_gradient, WIDTH);
        for ((ascent, counts), total) in self.ascent.chunks_exact_mut(WIDTH).zip(counts.chunks_exact(WIDTH)).zip(totals)
        {
            for ((ascent, counts), noise) in ascent.iter_mut().zip(counts).zip(noise) {
                let counts = counts.load(simd);
                let all = noise.load(simd).mul_add(NEGATIVES * total, counts);
                ascent.store(counts - all * sigmoid(ascent.load(simd)));
            }
        }
        multiply(&mut self.centre_gradient, Left::Plain(&self.ascent, WIDTH), contexts, width);
        multiply(&mut self.context_gradient, Left::Transposed(&self.ascent, WIDTH), centres, width);
    }
}
