//! Which rows of a layer's input each of its outputs reads.

use linklab_graph::{Graph, Node, Seed, Stream};
use rand::Rng;

use crate::walks::below;

/// For each output row, its own input row and those of its neighbours.
pub struct Aggregation {
    pub own: Vec<u32>,
    offsets: Vec<u32>,
    neighbors: Vec<u32>,
}

impl Aggregation {
    /// Every node, with all its neighbours.
    pub fn whole(graph: &Graph) -> Self {
        let (offsets, neighbors) = graph.offsets_and_arcs();
        Self { own: graph.nodes().collect(), offsets: offsets.to_vec(), neighbors: neighbors.to_vec() }
    }

    /// The input rows that an output row averages, and the weight of each.
    #[inline(always)]
    pub fn mean_of(&self, row: usize) -> (&[u32], f32) {
        let rows = &self.neighbors[self.offsets[row] as usize..self.offsets[row + 1] as usize];
        (rows, 1.0 / rows.len().max(1) as f32)
    }
}

/// Draws the part of the graph that a batch needs.
pub struct NeighborSampler<'a> {
    graph: &'a Graph,
    stream: Stream,
    /// Each node's row among those reached. All are `None` between calls.
    row_of: Vec<Option<u32>>,
}

impl<'a> NeighborSampler<'a> {
    pub fn new(graph: &'a Graph, seed: Seed) -> Self {
        Self { graph, stream: seed.stream(), row_of: vec![None; graph.node_count()] }
    }

    /// The aggregations of both layers. `nodes` become their rows in the second layer's output.
    pub fn around(&mut self, nodes: &mut [Node], [first_hop, second_hop]: [usize; 2]) -> [Aggregation; 2] {
        let mut reached = Vec::new();
        self.number(nodes, &mut reached);
        let mut last = self.sample(reached.clone(), first_hop);
        self.number(&mut last.own, &mut reached);
        self.number(&mut last.neighbors, &mut reached);
        reached.iter().for_each(|&node| self.row_of[node as usize] = None);
        // The first layer reads the features, whose rows are the nodes themselves.
        [self.sample(reached, second_hop), last]
    }

    /// Replaces nodes by their places in `reached`, adding those that are new.
    fn number(&mut self, nodes: &mut [Node], reached: &mut Vec<Node>) {
        for node in nodes {
            *node = *self.row_of[*node as usize].get_or_insert_with(|| {
                reached.push(*node);
                reached.len() as u32 - 1
            });
        }
    }

    /// All neighbours of a node that has at most `fanout`; otherwise so many, with replacement.
    fn sample(&mut self, own: Vec<Node>, fanout: usize) -> Aggregation {
        let (mut offsets, mut neighbors) = (vec![0], Vec::new());
        for all in own.iter().map(|&node| self.graph.neighbors(node)) {
            if all.len() <= fanout {
                neighbors.extend(all);
            } else {
                neighbors.extend((0..fanout).map(|_| all[below(self.stream.next_u32(), all.len())]));
            }
            offsets.push(neighbors.len() as u32);
        }
        Aggregation { own, offsets, neighbors }
    }
}
