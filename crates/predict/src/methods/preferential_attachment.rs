//! The product of the degrees.

use linklab_evaluate::scorer::Scorer;
use linklab_graph::{Pair, TrainGraph};
use linklab_params::parameters;

use crate::method::{Heuristic, Pairwise};

parameters! {
    /// > s(u, v) = kᵤ · kᵥ
    ///
    /// # Complexity
    /// O(1) per pair.
    ///
    /// # Reference
    /// Liben-Nowell and Kleinberg, J. Am. Soc. Inf. Sci. Technol. 58, 1019 (2007).
    pub struct PreferentialAttachment {}
}

impl Heuristic for PreferentialAttachment {
    const NAME: &'static str = "preferential_attachment";
    const SUMMARY: &'static str = "The product of the two degrees";

    fn on(self, train: &TrainGraph) -> impl Scorer {
        Pairwise(|pair: Pair| {
            let (u, v) = pair.ends();
            train.degree(u) as f64 * train.degree(v) as f64
        })
    }
}
