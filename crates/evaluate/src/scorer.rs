//! What evaluation needs from a trained model.

use linklab_graph::Pair;

/// Scores pairs of nodes: the higher, the likelier an edge.
///
/// A pair's score depends on that pair alone, never on the others asked for or on their order.
pub trait Scorer: Sync {
    /// One score per pair, never NaN.
    fn score(&self, pairs: &[Pair]) -> Vec<f64>;
}
