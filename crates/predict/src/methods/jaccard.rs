//! The Jaccard coefficient.

use linklab_evaluate::scorer::Scorer;
use linklab_graph::{Pair, TrainGraph};
use linklab_params::parameters;

use crate::method::{Heuristic, Pairwise};
use crate::neighborhood::common_count;

parameters! {
    /// > s(u, v) = |N(u) ∩ N(v)| / |N(u) ∪ N(v)|, and 0 for two isolated nodes
    ///
    /// # Complexity
    /// O(kᵤ + kᵥ) per pair, for degrees k in the training graph.
    ///
    /// # Reference
    /// Liben-Nowell and Kleinberg, J. Am. Soc. Inf. Sci. Technol. 58, 1019 (2007).
    pub struct Jaccard {}
}

impl Heuristic for Jaccard {
    const NAME: &'static str = "jaccard";
    const SUMMARY: &'static str = "Common neighbours as a share of all neighbours of either node";

    fn on(self, train: &TrainGraph) -> impl Scorer {
        Pairwise(|pair: Pair| {
            let (u, v) = pair.ends();
            let common = common_count(train, pair);
            common / ((train.degree(u) + train.degree(v)) as f64 - common).max(1.0)
        })
    }
}
