//! Labelled pairs for a classifier of links.

use linklab_graph::{Graph, Pair, Stream};

/// The training edges, and then as many non-edges of the training graph, or all that it has. Each
/// comes with whether it is an edge.
pub fn balanced(train: &Graph, stream: &mut Stream) -> Vec<(Pair, bool)> {
    let count = (train.edge_count() as u64).min(train.size().non_edges()) as usize;
    let negatives = train.sample_non_edges(count, stream);
    train.edges().map(|edge| (edge, true)).chain(negatives.into_iter().map(|pair| (pair, false))).collect()
}
