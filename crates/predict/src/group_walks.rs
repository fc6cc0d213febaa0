//! First-order walks that share each step among the groups of a node's neighbours.

use linklab_graph::{Graph, Node, Seed, Stream};
use linklab_numeric::matrix::Matrix;

use crate::alias::Alias;
use crate::skipgram::{SkipGram, Vocabulary, Walks};

/// The chance of each of a node's neighbours. The other group gets `cross_share` of the whole if
/// both are present, and within a group chances follow `weights`. O(degree).
pub fn step_chances(graph: &Graph, groups: &[bool], weights: &[f64], cross_share: f64, node: Node) -> Vec<f64> {
    let side = |&other: &Node| usize::from(groups[other as usize] != groups[node as usize]);
    let mut totals = [0.0; 2];
    graph.neighbors(node).iter().for_each(|other| totals[side(other)] += weights[*other as usize]);
    let shares = if totals.contains(&0.0) { [1.0; 2] } else { [1.0 - cross_share, cross_share] };
    graph
        .neighbors(node)
        .iter()
        .map(|other| shares[side(other)] * weights[*other as usize] / totals[side(other)])
        .collect()
}

struct Weighted<'a> {
    graph: &'a Graph,
    steps: Vec<Alias>,
}

impl Walks for Weighted<'_> {
    fn fill(&self, _: usize, starts: &[Node], stream: &mut Stream, out: &mut [Node]) {
        crate::walks::first_order(starts, out, |node| {
            self.graph.neighbors(node)[self.steps[node as usize].draw(stream) as usize]
        });
    }
}

/// Skip-gram vectors from such walks. `weights` gives each node's, in a graph with its groups.
/// Without groups, the walks are uniform.
pub fn embed(
    trainer: &SkipGram,
    train: &Graph,
    groups: Option<&[bool]>,
    cross_share: f64,
    weights: impl Fn(&Graph, &[bool]) -> Vec<f64>,
    seed: Seed,
) -> Matrix {
    let vocabulary = Vocabulary::new(train, seed);
    let graph = &vocabulary.graph;
    let own: Vec<_> = vocabulary.nodes.iter().map(|&node| groups.is_some_and(|groups| groups[node as usize])).collect();
    let weights = weights(graph, &own);
    let table = |node| {
        Alias::new(
            &step_chances(graph, &own, &weights, cross_share, node)
                .into_iter()
                .map(|chance| chance as f32)
                .collect::<Vec<_>>(),
        )
    };
    trainer.train(&vocabulary, &Weighted { graph, steps: graph.nodes().map(table).collect() }, seed)
}
