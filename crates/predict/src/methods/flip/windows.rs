//! FLIP's own skip-gram loss, on a batch of walks.

use linklab_graph::{Graph, Node, Seed, Stream};
use linklab_numeric::matrix::Matrix;
use linklab_numeric::rows::{add_rows, add_scaled, dots};
use linklab_numeric::simd::*;
use linklab_numeric::{unrolled, vectorized};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::alias::Alias;
use crate::walks;

const FREQUENT: f64 = 1e-4;
const LARGEST_RADIUS: usize = 9;
const NEGATIVES: usize = 5;
/// Logits are clamped here, so beyond it they have no gradient.
const LARGEST_LOGIT: f32 = 10.0;

/// One term of the loss, weight · ln(1 + exp(∓ centre · context)).
pub struct Term {
    pub centre: Node,
    pub context: Node,
    pub positive: bool,
    pub weight: f32,
}

pub struct Windows {
    /// The uniform walks, one after another.
    pub walks: Vec<Node>,
    pub length: usize,
    keep_chances: Vec<f32>,
    noise: Alias,
}

impl Windows {
    pub fn new(graph: &Graph, rounds: usize, length: usize, seed: Seed) -> Self {
        let (stream, mut starts) = (&mut seed.stream(), graph.linked_nodes().repeat(rounds));
        starts.shuffle(stream);
        let mut walks = vec![0; starts.len() * length];
        walks::uniform(graph, &starts, stream, &mut walks);
        let mut counts = vec![0.0_f64; graph.node_count()];
        walks.iter().for_each(|&node| counts[node as usize] += 1.0);
        let ratios = counts.iter().map(|count| FREQUENT * walks.len() as f64 / count);
        let noise: Vec<_> = counts.iter().map(|count| count.sqrt() as f32).collect();
        Self {
            keep_chances: ratios.map(|ratio| (ratio.sqrt() + ratio) as f32).collect(),
            noise: Alias::new(&noise),
            walks,
            length,
        }
    }

    /// The mean loss over the pairs of some walks. A centre's pairs share their negatives, which
    /// leaves the expectation as it is.
    pub fn terms(&self, walks: &[Node], stream: &mut Stream) -> Vec<Term> {
        let (mut terms, mut pairs) = (Vec::new(), 0.0);
        for walk in walks.chunks(self.length) {
            let kept: Vec<_> = walk
                .iter()
                .copied()
                .filter(|&node| stream.random::<f32>() < self.keep_chances[node as usize])
                .collect();
            let radius = stream.random_range(1..=LARGEST_RADIUS);
            for (place, &centre) in kept.iter().enumerate() {
                let (before, window) =
                    (terms.len(), &kept[place.saturating_sub(radius)..kept.len().min(place + radius)]);
                terms.extend(window.iter().filter(|&&context| context != centre).map(|&context| Term {
                    centre,
                    context,
                    positive: true,
                    weight: 1.0,
                }));
                let weight = (terms.len() - before) as f32;
                terms.extend((0..NEGATIVES).map(|_| Term {
                    centre,
                    context: self.noise.draw(stream),
                    positive: false,
                    weight,
                }));
                pairs += weight;
            }
        }
        terms.iter_mut().for_each(|term| term.weight /= f32::max(pairs, 1.0));
        terms
    }
}

/// Adds `factor` times the terms' gradient by the centre and the context vectors.
pub fn add_gradient(
    terms: &[Term],
    [centres, contexts]: &[Matrix; 2],
    factor: f32,
    [by_centres, by_contexts]: &mut [Matrix; 2],
) {
    let groups = terms.chunk_by(|a, b| a.centre == b.centre).flat_map(|own| own.chunks(LANES));
    let (context_lanes, by_contexts) = (contexts.lanes(), by_contexts.lanes_mut());
    vectorized!(simd => unrolled!(width in centres.width() => for terms in groups {
        let (centre, mut slopes) = (&centres.row(terms[0].centre as usize)[..width], Lanes::default());
        let logits = dots(simd, terms.len(), |place| [centre, &context_lanes[terms[place].context as usize * width..][..width]]);
        slopes.store(sigmoid(logits));
        for ((slope, logit), term) in slopes.0.iter_mut().zip(logits.to_array()).zip(terms) {
            *slope = f32::from(logit.abs() < LARGEST_LOGIT) * factor * term.weight * (*slope - f32::from(term.positive));
            add_scaled(simd, &mut by_contexts[term.context as usize * width..][..width], *slope, centre);
        }
        let rows = terms.iter().map(|term| term.context).zip(slopes.0.iter().copied());
        add_rows(simd, &mut by_centres.row_mut(terms[0].centre as usize)[..width], contexts, rows);
    }));
}
