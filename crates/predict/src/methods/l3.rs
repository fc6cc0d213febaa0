//! Degree-normalised paths of length three.

use linklab_evaluate::scorer::Scorer;
use linklab_graph::{Pair, TrainGraph};
use linklab_params::parameters;

use crate::exact_sum;
use crate::method::{Heuristic, Pairwise};
use crate::neighborhood::{inner_weights, sum_over_common};

parameters! {
    /// > s(u, v) = Σ 1 / √(k_a · k_b), over the paths u – a – b – v
    ///
    /// # Complexity
    /// One intersection of two adjacency rows per neighbour of the end with the lower degree.
    ///
    /// # Reference
    /// Kovács and others, Nature Communications 10, 1240 (2019).
    pub struct L3 {}
}

impl Heuristic for L3 {
    const NAME: &'static str = "l3";
    const SUMMARY: &'static str = "Degree-normalised paths of length three, which see squares";

    fn on(self, train: &TrainGraph) -> impl Scorer {
        let weights = inner_weights(train, |degree| degree.sqrt().recip());
        Pairwise(move |pair: Pair| {
            let (u, v) = pair.ends();
            let (u, v) = if train.degree(u) <= train.degree(v) { (u, v) } else { (v, u) };
            let through =
                |&a| u128::from(weights[a as usize]) * sum_over_common(train, Pair::new(a, v), |b| weights[b as usize]);
            exact_sum::total(train.neighbors(u).iter().map(through).sum(), 2)
        })
    }
}
