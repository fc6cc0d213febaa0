//! The Adamic-Adar index.

use linklab_evaluate::scorer::Scorer;
use linklab_graph::TrainGraph;
use linklab_params::parameters;

use crate::method::Heuristic;
use crate::neighborhood::weighted_by_degree;

parameters! {
    /// > s(u, v) = Σ 1 / ln k_w, over the common neighbours w
    ///
    /// # Complexity
    /// O(kᵤ + kᵥ) per pair, for degrees k in the training graph.
    ///
    /// # Reference
    /// Adamic and Adar, Social Networks 25, 211 (2003).
    pub struct AdamicAdar {}
}

impl Heuristic for AdamicAdar {
    const NAME: &'static str = "adamic_adar";
    const SUMMARY: &'static str = "Common neighbours, each weighted by 1 / ln(degree)";

    fn on(self, train: &TrainGraph) -> impl Scorer {
        weighted_by_degree(train, |degree| 1.0 / libm::log(degree))
    }
}
