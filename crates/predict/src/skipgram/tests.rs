use linklab_graph::Pair;
use linklab_numeric::simd::{LANES, flat};
use rand::RngExt;

use super::corpus::Corpus;
use super::*;

struct Uniform(Graph);

impl Walks for Uniform {
    fn fill(&self, _: usize, starts: &[Node], stream: &mut Stream, out: &mut [Node]) {
        crate::walks::uniform(&self.0, starts, stream, out);
    }
}

const NODES: usize = 70;
const SETTINGS: SkipGram = SkipGram { dim: 20, walks: 6, walk_length: 400, window: 4, epochs: 1, form: Form::Auto };

/// A ring with a hub, so that frequencies differ.
fn wheel(nodes: usize) -> Uniform {
    let spokes = (2..nodes as Node).step_by(3).map(|node| Pair::new(0, node));
    Uniform(Graph::new(
        nodes,
        (0..nodes as Node).map(|node| Pair::new(node, (node + 1) % nodes as Node)).chain(spokes).collect(),
    ))
}

/// The counts by their definition, times the window.
fn naive_counts(corpus: &Corpus<'_>) -> Vec<Vec<f64>> {
    let mut counts = vec![vec![0.0; NODES]; NODES];
    for walk in corpus.tokens.split(|&token| token as usize == NODES) {
        for (i, j) in (0..walk.len()).flat_map(|i| (0..walk.len()).map(move |j| (i, j))).filter(|(i, j)| i != j) {
            counts[walk[i] as usize][walk[j] as usize] += (corpus.window + 1).saturating_sub(i.abs_diff(j)) as f64;
        }
    }
    counts
}

fn random_vectors(seed: u64) -> Matrix {
    let stream = &mut Seed::new(seed).stream();
    let mut vectors = Matrix::from_fn(NODES, SETTINGS.dim, |_, _| stream.random_range(-0.6..0.6));
    vectors.resize(2 * TILE);
    vectors
}

/// The objective's slope along one entry of one side, by finite differences, over the terms of the
/// first `reach` centres and contexts.
fn naive_slope(
    counts: &[Vec<f64>],
    noise: &[f32],
    sides: [&Matrix; 2],
    (side, row, column): (usize, usize, usize),
    reach: usize,
) -> f64 {
    let objective = |shift: f64| {
        let entry = |of: usize, node: usize, i: usize| {
            f64::from(sides[of].values(node)[i]) + if (of, node, i) == (side, row, column) { shift } else { 0.0 }
        };
        let term = |(u, v): (usize, usize)| {
            let logit: f64 = (0..SETTINGS.dim).map(|i| entry(0, u, i) * entry(1, v, i)).sum();
            -counts[u][v] * (-logit).exp().ln_1p()
                - 5.0 * counts[u].iter().sum::<f64>() * f64::from(noise[v]) * logit.exp().ln_1p()
        };
        (0..reach).map(|other| if side == 0 { (row, other) } else { (other, row) }).map(term).sum::<f64>()
    };
    (objective(1e-5) - objective(-1e-5)) / 2e-5
}

#[test]
fn frequent_nodes_are_kept_with_word2vecs_probability() {
    let walks = wheel(NODES);
    let mut corpus = Corpus::new(&SETTINGS, NODES, &walks, Seed::new(0));
    corpus.load(0..6);
    for node in 0..NODES {
        let (count, places) = (corpus.frequencies[node] as f64, corpus.places_of(node));
        let ratio = 1e-3 * (6 * NODES * 400) as f64 / count;
        assert!((places.len() as f64 / count - (ratio.sqrt() + ratio)).abs() < 2.0 / count.sqrt());
        assert!(places.iter().all(|&place| corpus.tokens[place as usize] as usize == node));
    }
}

#[test]
fn the_dense_form_counts_and_climbs_the_objective() {
    let walks = wheel(NODES);
    let mut corpus = Corpus::new(&SETTINGS, NODES, &walks, Seed::new(0));
    let tiles = dense::count_pairs(&mut corpus, 6, 400);
    let (counts, noise) = (naive_counts(&corpus), corpus.noise());
    for (u, v) in (0..NODES).flat_map(|u| (0..NODES).map(move |v| (u, v))) {
        assert_eq!(f64::from(flat(&tiles[u / TILE * 2 + v / TILE])[u % TILE * TILE + v % TILE]), counts[u][v]);
    }

    let (centres, contexts, mut scratch) = (random_vectors(1), random_vectors(2), dense::Scratch::new(SETTINGS.dim));
    let totals: Vec<_> = counts.iter().map(|row| row.iter().sum::<f64>() as f32).collect();
    let noise_row = Matrix::from_fn(1, TILE, |_, node| noise[node]);
    let [x, y] = [&centres, &contexts].map(|side| &side.lanes()[..TILE * side.width()]);
    linklab_numeric::vectorized!(simd => scratch.gradients(simd, x, y, (&tiles[0], &totals[..TILE], noise_row.row(0))));
    for (side, gradient) in [&scratch.centre_gradient, &scratch.context_gradient].into_iter().enumerate() {
        for (row, column) in (0..TILE).flat_map(|row| [(row, 0), (row, 19)]) {
            let slope = naive_slope(&counts, &noise, [&centres, &contexts], (side, row, column), TILE);
            assert!(
                (f64::from(flat(gradient)[row * 2 * LANES + column]) - slope).abs() < 1e-5 * f64::from(totals[row])
            );
        }
    }
}

#[test]
fn the_sampled_form_estimates_the_same_gradient() {
    const DRAWS: usize = 4000;
    let walks = wheel(NODES);
    let mut corpus = Corpus::new(&SETTINGS, NODES, &walks, Seed::new(0));
    corpus.load(0..6);
    let (counts, noise, sides) = (naive_counts(&corpus), corpus.noise(), [random_vectors(1), random_vectors(2)]);
    let frequencies: Vec<_> = (0..NODES).map(|node| corpus.places_of(node).len() as f32).collect();
    for (side, sampler) in sampled::Sampler::for_both_sides(&corpus, &frequencies).iter().enumerate() {
        let (own, other) = (&sides[side].lanes()[..TILE * 2], &sides[1 - side]);
        let (mut scratch, stream, mut means) = (sampled::Scratch::new(other), &mut Seed::new(3).stream(), [0.0; TILE]);
        for _ in 0..DRAWS {
            linklab_numeric::vectorized!(simd => sampler.estimate(simd, &mut scratch, 0, own, other, stream));
            means
                .iter_mut()
                .enumerate()
                .for_each(|(row, mean)| *mean += f64::from(scratch.gradient.values(row)[17]) / DRAWS as f64);
        }
        for (row, mean) in means.into_iter().enumerate() {
            // A node with a whole window on both sides adds 2 · (4 + 3 + 2 + 1) to its counts.
            let slope = naive_slope(&counts, &noise, sides.each_ref(), (side, row, 17), NODES)
                / f64::from(20.0 * frequencies[row]);
            assert!((mean - slope).abs() < 0.012, "side {side}, row {row}: {mean}, expected {slope}");
        }
    }
}
