//! The walks, made a few rounds at a time and indexed by node.

use std::ops::Range;

use linklab_graph::{Node, Seed};
use rand::Rng;
use rayon::prelude::*;

use super::{SkipGram, Walks};

/// Walks that share a stream, as one job for a thread.
const BATCH: usize = 512;
/// The most tokens in one round.
pub const MAX_TOKENS: usize = 1 << 30;
/// gensim's threshold for subsampling.
const FREQUENT: f64 = 1e-3;

/// Some rounds of walks. A round is one walk from every node.
pub struct Corpus<'a> {
    walks: &'a dyn Walks,
    seed: Seed,
    length: usize,
    /// The window, which is also the least gap between two walks in `tokens`.
    pub window: usize,
    /// The number of nodes. As a token, it is padding.
    pub nodes: usize,
    /// How often each node has appeared in any round so far, before subsampling.
    pub frequencies: Vec<u64>,
    /// The subsampled walks, padded so that no window reaches another walk or leaves the list.
    pub tokens: Vec<Node>,
    /// Places in `tokens`, sorted by node.
    places: Vec<u32>,
    first_place: Vec<u32>,
}

impl<'a> Corpus<'a> {
    pub fn new(settings: &SkipGram, nodes: usize, walks: &'a dyn Walks, seed: Seed) -> Self {
        Self {
            walks,
            seed,
            length: settings.walk_length,
            window: settings.window,
            nodes,
            frequencies: vec![0; nodes],
            tokens: Vec::new(),
            places: Vec::new(),
            first_place: Vec::new(),
        }
    }

    /// Where a node appears in `tokens`.
    #[inline(always)]
    pub fn places_of(&self, node: usize) -> &[u32] {
        &self.places[self.first_place[node] as usize..self.first_place[node + 1] as usize]
    }

    /// The noise distribution: frequency^¾, normalised.
    pub fn noise(&self) -> Vec<f32> {
        let weights: Vec<_> = self.frequencies.iter().map(|&count| (count as f64).powf(0.75)).collect();
        let total: f64 = weights.iter().sum();
        weights.iter().map(|weight| (weight / total) as f32).collect()
    }

    /// Replaces the walks with those of `rounds`.
    pub fn load(&mut self, rounds: Range<usize>) {
        let (length, window, padding) = (self.length, self.window, self.nodes as Node);
        let starts: Vec<_> = (0..padding).collect();
        let seed_of = |round: usize, batch: usize| self.seed.index(round as u64).index(batch as u64);

        // `places` is rebuilt below, so it holds the raw walks until then.
        let mut raw = std::mem::take(&mut self.places);
        raw.resize(rounds.len() * self.nodes * length, 0);
        raw.par_chunks_mut(self.nodes * length).zip(rounds.clone()).for_each(|(raw, round)| {
            raw.par_chunks_mut(BATCH * length).zip(starts.par_chunks(BATCH)).enumerate().for_each(
                |(batch, (raw, starts))| {
                    self.walks.fill(round, starts, &mut seed_of(round, batch).stream(), raw);
                },
            );
        });
        raw.iter().for_each(|&node| self.frequencies[node as usize] += 1);

        let total = self.frequencies.iter().sum::<u64>() as f64;
        let keep_below = |&count: &u64| {
            let ratio = FREQUENT * total / count as f64;
            ((ratio.sqrt() + ratio) * f64::from(u32::MAX)) as u32
        };
        let keep_below: Vec<_> = self.frequencies.iter().map(keep_below).collect();
        let mut stream = self.seed.with("subsample").index(rounds.start as u64).stream();
        self.tokens.resize(window + raw.len() / length * (length + window), padding);
        self.tokens[..window].fill(padding);
        self.first_place.clear();
        self.first_place.resize(self.nodes + 2, 0);
        for (walk, out) in raw.chunks(length).zip(self.tokens[window..].chunks_mut(length + window)) {
            let mut kept = 0;
            for &node in walk {
                let keep = stream.next_u32() <= keep_below[node as usize];
                out[kept] = node;
                kept += usize::from(keep);
                self.first_place[node as usize + 2] += u32::from(keep);
            }
            out[kept..].fill(padding);
        }

        // A counting sort, in which entry u + 1 moves from the start of u's places to their end.
        for node in 1..self.first_place.len() {
            self.first_place[node] += self.first_place[node - 1];
        }
        for (place, &node) in self.tokens.iter().enumerate().filter(|&(_, &node)| node != padding) {
            let next = &mut self.first_place[node as usize + 1];
            raw[*next as usize] = place as u32;
            *next += 1;
        }
        self.places = raw;
    }
}
