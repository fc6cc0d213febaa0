use linklab_numeric::simd::{LANES, flat};
use linklab_numeric::vectorized;

use super::layer::Dropout;
use super::*;
use crate::tests::{Rows, assert_gradient, planted, rows_of};

const SALTS: u64 = 0x1234_5678_9abc_def0;

/// The model as its formula reads, in double precision.
fn naive_vectors(weights: &[Rows; 2], features: &Rows, hops: [&Aggregation; 2], dropout: f64) -> Rows {
    let layer = |index: usize, input: &Rows| -> Rows {
        let (weights, hop, inputs) = (&weights[index], hops[index], input[0].len());
        let (padded, outputs) = (inputs.next_multiple_of(LANES), weights[0].len());
        let mut mask = Matrix::from_fn(hop.own.len(), 2 * padded, |_, _| 1.0);
        vectorized!(simd => Dropout { share: dropout, salt: (SALTS >> (32 * index)) as u32 }.apply(simd, mask.lanes_mut(), 0));
        let entry = |row: usize, column: usize| {
            let others = hop.mean_of(row).0;
            let term = |i: usize| match column < outputs / 2 {
                true => (input[hop.own[row] as usize][i], i),
                false => (others.iter().map(|&other| input[other as usize][i] / others.len() as f64).sum(), padded + i),
            };
            let products =
                (0..inputs).map(term).map(|(value, i)| value * f64::from(mask.values(row)[i]) * weights[i][column]);
            products.sum::<f64>() + weights[2 * padded][column]
        };
        (0..hop.own.len()).map(|row| (0..outputs).map(|column| entry(row, column)).collect()).collect()
    };
    let hidden =
        layer(0, features).into_iter().map(|row| row.into_iter().map(|value| value.max(0.0)).collect()).collect();
    let unit = |row: Vec<f64>| {
        row.iter().map(|value| value / row.iter().map(|value| value * value).sum::<f64>().sqrt()).collect()
    };
    layer(1, &hidden).into_iter().map(unit).collect()
}

fn naive_loss(vectors: &Rows, triples: &[[u32; 3]]) -> f64 {
    let dot = |u: u32, v: u32| vectors[u as usize].iter().zip(&vectors[v as usize]).map(|(a, b)| a * b).sum::<f64>();
    triples.iter().map(|&[u, near, far]| (-dot(u, near)).exp().ln_1p() + dot(u, far).exp().ln_1p()).sum::<f64>()
        / triples.len() as f64
}

#[test]
fn gradients_match_finite_differences() {
    // The largest graph spans two chunks, and the widest layer two vectors.
    for (nodes, inputs, dim, dropout, sampled) in
        [(300, 3, 4, 0.3, false), (20, 18, 20, 0.0, false), (40, 16, 16, 0.1, true)]
    {
        let graph = planted(nodes, 2, [6.0 / f64::from(nodes), 0.002], 0);
        let stream = &mut Seed::new(1).stream();
        let features = Matrix::from_fn(nodes as usize, inputs, |_, _| stream.random_range(-1.0..1.0));
        let mut network = Network::new(inputs, dim, stream);
        for layer in &mut network.layers {
            let bias = layer.weights.rows() - 1;
            layer.weights.values_mut(bias).fill_with(|| stream.random_range(-0.3..0.3));
        }
        let mut triples = BatchSampler::new(&graph, 50, 4, Seed::new(2)).draw().to_vec();
        let whole = || Aggregation::whole(&graph);
        let hops = if sampled {
            NeighborSampler::new(&graph, Seed::new(3)).around(triples.as_flattened_mut(), [3, 2])
        } else {
            [whole(), whole()]
        };
        network.forward(&features, hops.each_ref(), dropout, SALTS);
        network.backward(&hops[1], &triples);

        let (weights, features) = (network.layers.each_ref().map(|layer| rows_of(&layer.weights)), rows_of(&features));
        let expected = naive_vectors(&weights, &features, hops.each_ref(), dropout);
        assert!(rows_of(&network.vectors).concat().iter().zip(expected.concat()).all(|(a, b)| (a - b).abs() < 1e-5));
        let loss = |weights: &_| naive_loss(&naive_vectors(weights, &features, hops.each_ref(), dropout), &triples);
        (0..2)
            .for_each(|layer| assert_gradient(&weights, layer, &rows_of(&network.layers[layer].gradient), loss, 1e-5));
    }
}

#[test]
fn sampling_every_neighbour_gives_the_full_vectors() {
    let graph = planted(60, 3, [0.15, 0.01], 0);
    let stream = &mut Seed::new(0).stream();
    let features = Matrix::from_fn(60, 5, |_, _| stream.random_range(-1.0..1.0));
    let (mut network, whole) = (Network::new(5, 8, stream), Aggregation::whole(&graph));
    network.forward(&features, [&whole, &whole], 0.0, 0);
    let (full, mut sampler) = (network.vectors.clone(), NeighborSampler::new(&graph, Seed::new(0)));
    for nodes in [[7, 3, 7, 41], [3, 59, 0, 1]] {
        let mut rows = nodes;
        network.forward(&features, sampler.around(&mut rows, [60, 60]).each_ref(), 0.0, 0);
        assert!(
            nodes
                .iter()
                .zip(rows)
                .all(|(&node, row)| full.values(node as usize) == network.vectors.values(row as usize))
        );
    }
}

#[test]
fn dropout_drops_its_share_and_keeps_the_mean() {
    let mut ones = Matrix::from_fn(4000, 32, |_, _| 1.0);
    vectorized!(simd => Dropout { share: 0.2, salt: 5 }.apply(simd, ones.lanes_mut(), 0));
    let dropped = flat(ones.lanes()).iter().filter(|&&value| value == 0.0).count() as f64 / 128_000.0;
    assert!((dropped - 0.2).abs() < 0.004 && flat(ones.lanes()).iter().all(|&value| value == 0.0 || value == 1.25));
}
