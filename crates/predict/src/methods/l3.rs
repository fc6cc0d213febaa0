//! Degree-normalised paths of length three.

use linklab_evaluate::scorer::Scorer;
use linklab_graph::{Graph, Node, Pair, TrainGraph};
use linklab_params::parameters;
use rayon::prelude::*;

use crate::exact_sum;
use crate::method::Heuristic;
use crate::neighborhood::{inner_weights, sum_over_common};

parameters! {
    /// > s(u, v) = Σ 1 / √(k_a · k_b), over the paths u – a – b – v
    ///
    /// # Complexity
    /// Per pair, the paths of length two from the end with the lower degree. Hubs are searched.
    ///
    /// # Reference
    /// Kovács and others, Nature Communications 10, 1240 (2019).
    pub struct L3 {}
}

impl Heuristic for L3 {
    const NAME: &'static str = "l3";
    const SUMMARY: &'static str = "Degree-normalised paths of length three, which see squares";

    fn on(self, train: &TrainGraph) -> impl Scorer {
        Paths { graph: train, weights: inner_weights(train, |degree| degree.sqrt().recip()) }
    }
}

struct Paths<'a> {
    graph: &'a Graph,
    weights: Vec<u64>,
}

impl Paths<'_> {
    /// `marks` has a bit per node, and is clear between calls.
    fn score_one(&self, marks: &mut [u64], pair: Pair) -> f64 {
        let (graph, (u, v)) = (self.graph, pair.ends());
        let (u, v) = if graph.degree(u) <= graph.degree(v) { (u, v) } else { (v, u) };
        let weight = |node: Node| self.weights[node as usize];
        graph.neighbors(v).iter().for_each(|&b| marks[b as usize / 64] |= 1 << (b % 64));
        let onwards = |a: Node| {
            if graph.degree(a) > 32 * graph.degree(v) {
                return sum_over_common(graph, Pair::new(a, v), weight);
            }
            let marked = graph.neighbors(a).iter().filter(|&&b| marks[b as usize / 64] >> (b % 64) & 1 == 1);
            marked.map(|&b| u128::from(weight(b))).sum()
        };
        let sum = graph.neighbors(u).iter().map(|&a| u128::from(weight(a)) * onwards(a)).sum();
        graph.neighbors(v).iter().for_each(|&b| marks[b as usize / 64] = 0);
        exact_sum::total(sum, 2)
    }
}

impl Scorer for Paths<'_> {
    fn score(&self, pairs: &[Pair]) -> Vec<f64> {
        let marks = || vec![0; self.graph.node_count().div_ceil(64)];
        pairs.par_iter().with_min_len(256).map_init(marks, |marks, &pair| self.score_one(marks, pair)).collect()
    }
}
