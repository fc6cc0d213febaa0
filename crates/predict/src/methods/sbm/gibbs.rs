//! Heat-bath sweeps, which redraw each node's block from all blocks at once.
//!
//! With a node taken out, e^−cost of putting it in block s is a factor for the block's size and
//! degree sum, times 2 per neighbour in s, times Π (mₛₜ + j) over its neighbours, where a neighbour
//! is the j-th in its block t. That product runs down a row of the block matrix, so one vector
//! multiplication per neighbour prices sixteen blocks. One empty slot is always a candidate, so at
//! temperature 1 this samples the posterior over partitions, their number of blocks included.

use std::f64::consts::LOG2_E;

use linklab_graph::Stream;
use linklab_numeric::simd::*;
use linklab_numeric::vectorized;
use rand::RngExt;

use super::partition_counts::quick_ln_count;
use super::state::State;

/// The cost of a slot that is no candidate.
const CLOSED: f32 = 1e30;
/// A block this many bits behind the node's own is not worth pricing exactly.
const NEGLIGIBLE_BITS: f32 = 14.0;

/// Sweeps over a state whose graph has no loops. Costs are in bits.
pub struct Gibbs<'s, 'a> {
    state: &'s mut State<'a>,
    /// The part of each slot's cost that is the same for every node.
    base_costs: Vec<Lanes>,
    /// Each slot's cost per unit of the node's degree, in the plain model.
    degree_costs: Vec<Lanes>,
    /// ln q of each slot, in the corrected model.
    ln_counts: Vec<f64>,
    /// ln q of the block that the node was taken out of, with the node.
    own_ln_count: f64,
    /// The cost of one block more, by the number of blocks.
    opening_costs: Vec<f32>,
    /// The empty slot that is a candidate.
    vacancy: Option<usize>,
    /// The node's neighbours in each slot.
    links: Vec<u32>,
    /// For each neighbour, its block's row in the matrix and its rank j there.
    factors: Vec<(u32, u32)>,
    /// How many factors an `f32` can hold.
    factors_at_once: usize,
    weights: Vec<Lanes>,
}

impl<'s, 'a> Gibbs<'s, 'a> {
    pub fn new(state: &'s mut State<'a>) -> Self {
        let (model, slots) = (state.model, state.slots);
        let lanes = vec![Lanes::default(); slots / LANES];
        let opening = |blocks| ((model.block_count_cost(blocks + 1) - model.block_count_cost(blocks)) * LOG2_E) as f32;
        let mut gibbs = Self {
            state,
            base_costs: lanes.clone(),
            degree_costs: lanes.clone(),
            ln_counts: vec![0.0; slots],
            own_ln_count: 0.0,
            opening_costs: (0..=slots).map(opening).collect(),
            vacancy: None,
            links: vec![0; slots],
            factors: Vec::new(),
            factors_at_once: 126 / (model.edges.ilog2() as usize + 1),
            weights: lanes,
        };
        (0..slots).for_each(|slot| gibbs.refresh(slot, None));
        gibbs.offer_vacancy(None);
        gibbs
    }

    /// One sweep at each temperature.
    pub fn sweeps(&mut self, temperatures: impl IntoIterator<Item = f32>, stream: &mut Stream) {
        for temperature in temperatures {
            vectorized!(simd => for node in 0..self.state.model.nodes {
                let own = self.take_out(node);
                self.price(simd, node, own);
                let chosen = self.choose(simd, own, 1.0 / temperature, stream.random());
                self.put_in(node, chosen);
            });
        }
    }

    #[inline(always)]
    fn refresh(&mut self, slot: usize, known_ln_count: Option<f64>) {
        let (model, size, ends) = (self.state.model, self.state.sizes[slot], self.state.ends[slot]);
        let mut base = 0.0;
        if model.corrected {
            self.ln_counts[slot] = known_ln_count.unwrap_or_else(|| quick_ln_count(ends as usize, size as usize));
        } else {
            let larger = model.ln(size + 1);
            base = (f64::from(ends) * (larger - model.ln(size)) - larger) * LOG2_E;
            flat_mut(&mut self.degree_costs)[slot] = (larger * LOG2_E) as f32;
        }
        flat_mut(&mut self.base_costs)[slot] = if size == 0 { CLOSED } else { base as f32 };
    }

    /// Makes `slot`, or else the first empty one, the only empty slot that is a candidate.
    fn offer_vacancy(&mut self, slot: Option<usize>) {
        if let Some(old) = self.vacancy {
            self.refresh(old, None);
        }
        self.vacancy = slot.or_else(|| self.state.sizes.iter().position(|&size| size == 0));
        if let Some(vacancy) = self.vacancy {
            flat_mut(&mut self.base_costs)[vacancy] = self.opening_costs[self.state.blocks];
        }
    }

    /// Removes a node from the counts, and returns its block.
    #[inline(always)]
    fn take_out(&mut self, node: usize) -> usize {
        let state = &mut *self.state;
        let (model, slots, own) = (state.model, state.slots, state.block_of[node] as usize);
        let neighbors = model.neighbors(node);
        let (between, links, block_of) = (&mut state.between[..], &mut self.links[..], &state.block_of[..]);
        self.factors.clear();
        self.factors.extend(neighbors.iter().map(|&neighbor| {
            let block = block_of[neighbor as usize] as usize;
            links[block] += 1;
            between[own * slots + block] -= 1;
            between[block * slots + own] = between[own * slots + block];
            ((block * slots) as u32, links[block])
        }));
        state.sizes[own] -= 1;
        state.ends[own] -= neighbors.len() as u32;
        if model.corrected {
            state.degree_counts[model.degree_class[node] as usize * slots + own] -= 1;
        }
        self.own_ln_count = self.ln_counts[own];
        self.refresh(own, None);
        if self.state.sizes[own] == 0 {
            self.state.blocks -= 1;
            self.offer_vacancy(Some(own));
        }
        own
    }

    #[inline(always)]
    fn put_in(&mut self, node: usize, slot: usize) {
        let state = &mut *self.state;
        let (model, slots) = (state.model, state.slots);
        let (between, links, block_of) = (&mut state.between[..], &mut self.links[..], &state.block_of[..]);
        for &neighbor in model.neighbors(node) {
            let block = block_of[neighbor as usize] as usize;
            links[block] = 0;
            between[slot * slots + block] += 1;
            between[block * slots + slot] = between[slot * slots + block];
        }
        let stays = std::mem::replace(&mut state.block_of[node], slot as u32) == slot as u32;
        state.sizes[slot] += 1;
        state.ends[slot] += self.factors.len() as u32;
        if model.corrected {
            state.degree_counts[model.degree_class[node] as usize * slots + slot] += 1;
        }
        self.refresh(slot, stays.then_some(self.own_ln_count));
        if self.state.sizes[slot] == 1 {
            self.state.blocks += 1;
            self.offer_vacancy(None);
        }
    }

    /// Sets `weights` to minus the cost of each slot.
    #[inline(always)]
    fn price<S: Simd>(&mut self, simd: S, node: usize, own: usize) {
        let degree = self.factors.len() as f32;
        for (index, weights) in self.weights.iter_mut().enumerate() {
            let columns = &self.state.between[index * LANES..];
            let mut bits: f32x16<S> =
                u32x16::from_slice(simd, &self.links[index * LANES..][..LANES]).cast_signed().to_float();
            let mut product = f32x16::splat(simd, 1.0);
            for factors in self.factors.chunks(self.factors_at_once) {
                for &(row, rank) in factors {
                    let counts = u32x16::from_slice(simd, &columns[row as usize..][..LANES]) + rank;
                    product *= counts.cast_signed().to_float::<f32x16<S>>();
                }
                let (exponent, mantissa) = exponent_and_mantissa(product);
                bits += exponent;
                product = mantissa;
            }
            let costs = self.degree_costs[index].load(simd).mul_add(degree, self.base_costs[index].load(simd));
            weights.store(bits + log2(product) - costs);
        }
        if self.state.model.corrected {
            self.price_degrees(node, own);
        }
    }

    /// Adds the corrected model's terms for the block's size, degree sum and degree counts.
    #[inline(always)]
    fn price_degrees(&mut self, node: usize, own: usize) {
        let state = &*self.state;
        let (model, degree) = (state.model, self.factors.len() as u32);
        let alike = &state.degree_counts[model.degree_class[node] as usize * state.slots..][..state.slots];
        let weights = flat_mut(&mut self.weights);
        for ((weight, &ends), &alike) in weights.iter_mut().zip(&state.ends).zip(alike) {
            *weight -=
                ((model.ln_factorial(ends + degree) - model.ln_factorial(ends) - model.ln(alike + 1)) * LOG2_E) as f32;
        }
        // q only grows with a node, so a slot that is far behind stays so, and a rough price will do.
        let growth = |slot: usize| {
            let grown = quick_ln_count((state.ends[slot] + degree) as usize, state.sizes[slot] as usize + 1);
            ((grown - self.ln_counts[slot]) * LOG2_E) as f32
        };
        let own_growth = ((self.own_ln_count - self.ln_counts[own]) * LOG2_E) as f32;
        let floor = weights[own] - own_growth - NEGLIGIBLE_BITS;
        for (slot, weight) in weights.iter_mut().enumerate() {
            *weight -= if *weight > floor && slot != own { growth(slot) } else { own_growth };
        }
    }

    /// Draws a slot in proportion to 2^(sharpness · weight).
    #[inline(always)]
    fn choose<S: Simd>(&mut self, simd: S, own: usize, sharpness: f32, uniform: f32) -> usize {
        let mut highest = f32x16::splat(simd, -CLOSED);
        for weights in &self.weights {
            highest = highest.max(weights.load(simd));
        }
        let (highest, mut total) = (highest.reduce_max(), f32x16::splat(simd, 0.0));
        for weights in &mut self.weights {
            weights.store(exp2((weights.load(simd) - highest) * sharpness));
            total += weights.load(simd);
        }
        // Most nodes stay, so their own block is tried first.
        let weights = flat_mut(&mut self.weights);
        let mut left = uniform * total.reduce_sum() - std::mem::take(&mut weights[own]);
        if left < 0.0 {
            return own;
        }
        let passes = |weight: &f32| {
            left -= weight;
            left < 0.0
        };
        weights.iter().position(passes).unwrap_or(own)
    }
}
