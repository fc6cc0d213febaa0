//! Effective resistances of a large graph, estimated from random projections.
//!
//! With B the incidence matrix and Q random signs over √k, the rows z of L⁺·Bᵀ·Q have ‖zᵤ − zᵥ‖² = Rᵤᵥ
//! in expectation. One value is off by about √(2/k), but most of that is a node's own, and leaves a
//! group's mean. What many nodes share lies in the slowest modes, so a space near those is treated
//! exactly. A maximum would keep the noise, so the farthest nodes' columns of L⁺ are solved for too.
//!
//! O(k · m) for each step of conjugate gradients: tens of steps on social networks, √n on lattices.
//!
//! # Reference
//! Spielman and Srivastava, SIAM J. Comput. 40, 1913 (2011).

use std::array;

use faer::{Mat, Side};
use linklab_graph::{Graph, Node, Seed};
use linklab_numeric::simd::prefetch;
use linklab_numeric::vectorized;
use rand::Rng;
use rayon::prelude::*;

use crate::resistance::Resistances;

/// Systems that are solved together, so that a node's entries fill one cache line.
const WIDE: usize = 8;
/// Arcs by which fetching runs ahead of summing, since a large graph's rows are not in cache.
const AHEAD: usize = 32;
const SLOW_PARTS: u64 = 2;
const FAR_NODES: usize = 2 * WIDE;
/// The slowest modes weigh most in a resistance and least in the residual, so that must become tiny.
const TOLERANCE: f64 = 1e-8;
/// Nodes and arcs that one solve may visit: some minutes' worth.
const MOST_VISITS: usize = 100_000_000_000;

type Row = [f64; WIDE];

#[inline(always)]
fn each(value: impl FnMut(usize) -> f64) -> Row {
    array::from_fn(value)
}

/// L⁺ times columns that sum to 0, by conjugate gradients scaled by the degrees. `None` if that takes too long.
fn solve(graph: &Graph, mut residual: Vec<Row>) -> Option<Vec<Row>> {
    let nodes = graph.node_count();
    let scales: Vec<_> = graph.nodes().map(|node| 1.0 / graph.degree(node) as f64).collect();
    let [mut solution, mut direction, mut image] = [0; 3].map(|_| vec![[0.0; WIDE]; nodes]);
    let ratio = |a: Row, b: Row| each(|k| if b[k] > 0.0 { a[k] / b[k] } else { 0.0 });
    let first =
        residual.iter().zip(&scales).fold([0.0; WIDE], |sum, (r, scale)| each(|k| sum[k] + r[k] * r[k] * scale));
    let (mut size, mut kept) = (first, [0.0; WIDE]);
    for _ in 0..MOST_VISITS / (nodes + 2 * graph.edge_count()) {
        // A column that is done stays as it is, since further steps would only amplify rounding errors.
        let open = each(|k| if size[k] > TOLERANCE * TOLERANCE * first[k] { size[k] } else { 0.0 });
        if open == [0.0; WIDE] {
            let mean = solution.iter().fold([0.0; WIDE], |sum, x| each(|k| sum[k] + x[k] / nodes as f64));
            return Some(solution.into_iter().map(|x| each(|k| x[k] - mean[k])).collect());
        }
        let (mut curvature, mut next_size) = ([0.0; WIDE], [0.0; WIDE]);
        vectorized!(_ => {
            for ((p, r), scale) in direction.iter_mut().zip(&residual).zip(&scales) {
                *p = each(|k| r[k] * scale + kept[k] * p[k]);
            }
            let mut ahead = graph.offsets_and_arcs().1.iter().skip(AHEAD);
            for ((node, image), own) in graph.nodes().zip(&mut image).zip(&direction) {
                let mut sum = each(|k| own[k] * graph.degree(node) as f64);
                for &other in graph.neighbors(node) {
                    ahead.next().inspect(|&&later| prefetch(&direction[later as usize]));
                    sum = each(|k| sum[k] - direction[other as usize][k]);
                }
                *image = sum;
                curvature = each(|k| curvature[k] + own[k] * image[k]);
            }
            let step = ratio(open, curvature);
            for (((x, r), (p, image)), scale) in solution.iter_mut().zip(&mut residual).zip(direction.iter().zip(&image)).zip(&scales) {
                (*x, *r) = (each(|k| x[k] + step[k] * p[k]), each(|k| r[k] - step[k] * image[k]));
                next_size = each(|k| next_size[k] + r[k] * r[k] * scale);
            }
        });
        (kept, size) = (ratio(next_size, open), next_size);
    }
    None
}

/// Some of the columns z, not yet divided by √k.
fn project(graph: &Graph, seed: Seed) -> Option<Vec<Row>> {
    let (stream, mut currents) = (&mut seed.stream(), vec![[0.0; WIDE]; graph.node_count()]);
    for (u, v) in graph.edges().map(|edge| edge.ends()) {
        let bits = stream.next_u32();
        for (node, bits) in [(u as usize, bits), (v as usize, !bits)] {
            currents[node] = each(|k| currents[node][k] + f64::from(bits >> k & 1) * 2.0 - 1.0);
        }
    }
    solve(graph, currents)
}

fn side_by_side(parts: Vec<Vec<Row>>) -> Mat<f64> {
    Mat::from_fn(parts[0].len(), parts.len() * WIDE, |node, column| parts[column / WIDE][node][column % WIDE])
}

/// A vector for each node, row by row, whose squared distances estimate the resistances; and their length.
fn embed(graph: &Graph, parts: usize, seed: Seed) -> Option<(Vec<f32>, usize)> {
    let slow_part = |part: u64| {
        let image = project(graph, seed.with("slow").index(part))?;
        Some((solve(graph, image.clone())?, image))
    };
    let (slow, images): (Vec<_>, Vec<_>) =
        (0..SLOW_PARTS).into_par_iter().map(slow_part).collect::<Option<Vec<_>>>()?.into_iter().unzip();
    let (slow, images) = (side_by_side(slow), side_by_side(images));
    // Combinations V of the slow columns with VᵀLV = I, so that V·Vᵀ is their exact part of L⁺.
    let eigen = (images.transpose() * &slow).self_adjoint_eigen(Side::Lower).ok()?;
    let (energies, count) = (eigen.S(), slow.ncols());
    let scale = |j: usize| if energies[j] > 1e-6 * energies[count - 1] { energies[j].sqrt().recip() } else { 0.0 };
    let mixture = Mat::from_fn(count, count, |i, j| eigen.U()[(i, j)] * scale(j));
    let (slow, images) = (slow * &mixture, images * &mixture);

    let rest_part = |part: usize| {
        let columns = side_by_side(vec![project(graph, seed.index(part as u64))?]);
        let rest = &columns - &slow * (images.transpose() * &columns);
        Some(Mat::from_fn(rest.nrows(), WIDE, |node, k| (rest[(node, k)] / ((parts * WIDE) as f64).sqrt()) as f32))
    };
    let rest: Vec<_> = (0..parts).into_par_iter().map(rest_part).collect::<Option<_>>()?;
    let (slow, rest) = (&slow, &rest);
    let vector = |node: usize| {
        let own = rest.iter().flat_map(move |part| (0..WIDE).map(move |k| part[(node, k)]));
        (0..count).map(move |k| slow[(node, k)] as f32).chain(own)
    };
    Some(((0..graph.node_count()).flat_map(vector).collect(), count + parts * WIDE))
}

impl Resistances {
    /// From at least `columns` projections.
    pub fn sketched(whole: &Graph, columns: usize, seed: Seed) -> Option<Self> {
        let component = Some(whole.components().largest()).filter(|component| component.len() > 1)?;
        let (graph, nodes) = (whole.induced(&component), component.len());
        let (vectors, columns) = &embed(&graph, columns.div_ceil(WIDE), seed)?;
        let vector = |node: usize| &vectors[node * columns..][..*columns];
        let distance = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| f64::from(a - b).powi(2)).sum::<f64>();
        let distances_to =
            |point: &[f32]| (0..nodes).into_par_iter().map(|node| distance(vector(node), point)).collect::<Vec<_>>();

        // The diagonal of L⁺; then nodes that are far from the centre, and from one another.
        let diagonal = distances_to(&vec![0.0; *columns]);
        let (mut far, mut apart) = (Vec::new(), diagonal.clone());
        while far.len() < FAR_NODES {
            far.extend((0..nodes).max_by(|&a, &b| apart[a].total_cmp(&apart[b])));
            apart
                .iter_mut()
                .zip(distances_to(vector(*far.last()?)))
                .for_each(|(apart, distance)| *apart = apart.min(distance));
        }
        let largest_to = |far: &[usize]| {
            let exact = solve(
                &graph,
                (0..nodes).map(|node| each(|k| f64::from(node == far[k]) - 1.0 / nodes as f64)).collect(),
            )?;
            let beyond = |row: &Row| (0..WIDE).map(|k| exact[far[k]][k] - 2.0 * row[k]).fold(f64::MIN, f64::max);
            Some(exact.iter().zip(&diagonal).map(|(row, own)| own + beyond(row)).collect::<Vec<_>>())
        };
        let largest: Vec<_> = far.par_chunks(WIDE).map(largest_to).collect::<Option<_>>()?;

        let trace: f64 = diagonal.iter().sum();
        let to_neighbors = |node: Node| {
            graph.neighbors(node).iter().map(|&other| distance(vector(node as usize), vector(other as usize))).sum()
        };
        Some(Self {
            total: diagonal.iter().map(|own| nodes as f64 * own + trace).collect(),
            largest: (0..nodes).map(|node| largest.iter().map(|part| part[node]).fold(0.0, f64::max)).collect(),
            to_neighbors: graph.nodes().into_par_iter().map(to_neighbors).collect(),
            nodes: component,
        })
    }
}
