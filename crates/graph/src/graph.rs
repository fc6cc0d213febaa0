use std::ops::{Deref, Range};

use petgraph::graph::UnGraph;
use serde::{Deserialize, Serialize};

use crate::{Node, Pair};

/// The most nodes that a graph may have.
pub const MAX_NODES: usize = 20_000_000;
/// The most edges that a graph may have.
pub const MAX_EDGES: usize = 200_000_000;

/// A simple undirected graph on nodes `0..n`, as sorted adjacency rows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Graph {
    offsets: Vec<u32>,
    arcs: Vec<Node>,
}

/// The numbers of nodes and edges, known before a graph is built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    /// Nodes, isolated ones included.
    pub nodes: usize,
    /// Undirected edges.
    pub edges: usize,
}

impl Size {
    /// Pairs of distinct nodes that are not linked.
    pub fn non_edges(self) -> u64 {
        let nodes = self.nodes as u64;
        nodes * nodes.saturating_sub(1) / 2 - self.edges as u64
    }
}

/// What was removed from a list of pairs to make it simple.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cleaning {
    /// Records that joined a node to itself.
    pub self_loops: usize,
    /// Later records of a pair, in either direction.
    pub duplicates: usize,
}

impl Cleaning {
    /// Sorts `pairs`, removes loops and repeats, and adds them to the counts.
    pub fn simplify(&mut self, pairs: &mut Vec<Pair>) {
        let records = pairs.len();
        pairs.retain(|pair| pair.ends().0 != pair.ends().1);
        let without_loops = pairs.len();
        pairs.sort_unstable();
        pairs.dedup();
        self.self_loops += records - without_loops;
        self.duplicates += without_loops - pairs.len();
    }
}

impl Graph {
    /// The graph with these edges, less loops and repeats. O(n + m) if they are sorted.
    ///
    /// # Panics
    /// If an edge names a node of `nodes` or above.
    pub fn new(nodes: usize, mut edges: Vec<Pair>) -> Self {
        Cleaning::default().simplify(&mut edges);
        let mut offsets = vec![0; nodes + 1];
        for (u, v) in edges.iter().map(|edge| edge.ends()) {
            offsets[u as usize + 1] += 1;
            offsets[v as usize + 1] += 1;
        }
        for node in 0..nodes {
            offsets[node + 1] += offsets[node];
        }
        // Sorted edges fill every row in ascending order.
        let mut next = offsets.clone();
        let mut arcs = vec![0; 2 * edges.len()];
        for (u, v) in edges.iter().map(|edge| edge.ends()) {
            for (from, to) in [(u, v), (v, u)] {
                arcs[next[from as usize] as usize] = to;
                next[from as usize] += 1;
            }
        }
        Self { offsets, arcs }
    }

    /// The number of nodes.
    #[inline]
    pub fn node_count(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The number of edges.
    pub fn edge_count(&self) -> usize {
        self.arcs.len() / 2
    }

    /// The numbers of nodes and edges.
    pub fn size(&self) -> Size {
        Size { nodes: self.node_count(), edges: self.edge_count() }
    }

    /// Every node.
    pub fn nodes(&self) -> Range<Node> {
        0..self.node_count() as Node
    }

    /// The nodes that have an edge, ascending.
    pub fn linked_nodes(&self) -> Vec<Node> {
        self.nodes().filter(|&node| self.degree(node) > 0).collect()
    }

    /// The adjacency rows: node `u`'s neighbours are `arcs[offsets[u]..offsets[u + 1]]`.
    #[inline]
    pub fn offsets_and_arcs(&self) -> (&[u32], &[Node]) {
        (&self.offsets, &self.arcs)
    }

    /// A node's neighbours, ascending.
    #[inline]
    pub fn neighbors(&self, node: Node) -> &[Node] {
        let node = node as usize;
        &self.arcs[self.offsets[node] as usize..self.offsets[node + 1] as usize]
    }

    /// A node's number of neighbours.
    #[inline]
    pub fn degree(&self, node: Node) -> usize {
        (self.offsets[node as usize + 1] - self.offsets[node as usize]) as usize
    }

    /// Whether the pair is an edge. O(log degree).
    pub fn contains(&self, pair: Pair) -> bool {
        let (u, v) = pair.ends();
        self.neighbors(u).binary_search(&v).is_ok()
    }

    /// The edges, ascending.
    pub fn edges(&self) -> impl Iterator<Item = Pair> + '_ {
        self.nodes().flat_map(|u| self.higher_neighbors(u).iter().map(move |&v| Pair::new(u, v)))
    }

    pub(crate) fn higher_neighbors(&self, node: Node) -> &[Node] {
        let row = self.neighbors(node);
        &row[row.partition_point(|&other| other < node)..]
    }

    /// The graph among `kept`, in which `kept[i]` is node `i`.
    pub fn induced(&self, kept: &[Node]) -> Self {
        let mut numbers = vec![Node::MAX; self.node_count()];
        for (number, &node) in kept.iter().enumerate() {
            numbers[node as usize] = number as Node;
        }
        let edges = self.edges().map(|edge| edge.renumbered(&numbers));
        Self::new(kept.len(), edges.filter(|edge| edge.ends().1 != Node::MAX).collect())
    }

    /// A hash of the nodes and edges that does not depend on how they are stored.
    pub fn digest(&self) -> [u8; 32] {
        let mut bytes = Vec::with_capacity(8 * (1 + self.edge_count()));
        bytes.extend((self.node_count() as u64).to_le_bytes());
        self.edges().for_each(|edge| bytes.extend(edge.code().to_le_bytes()));
        blake3::hash(&bytes).into()
    }
}

impl From<&Graph> for UnGraph<(), ()> {
    fn from(graph: &Graph) -> Self {
        let mut converted = Self::with_capacity(graph.node_count(), graph.edge_count());
        for _ in graph.nodes() {
            converted.add_node(());
        }
        converted.extend_with_edges(graph.edges().map(Pair::ends));
        converted
    }
}

impl<N, E> From<&UnGraph<N, E>> for Graph {
    fn from(graph: &UnGraph<N, E>) -> Self {
        let edges = graph.raw_edges().iter();
        let edges = edges.map(|edge| Pair::new(edge.source().index() as Node, edge.target().index() as Node));
        Self::new(graph.node_count(), edges.collect())
    }
}

/// A graph from which the test edges are gone: all that a predictor is given.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrainGraph(pub Graph);

impl Deref for TrainGraph {
    type Target = Graph;

    fn deref(&self) -> &Graph {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn agrees_with_a_set_of_pairs(records in prop::collection::vec((0..12u32, 0..12u32), 0..60)) {
            let mut pairs: Vec<_> = records.iter().map(|&(u, v)| Pair::new(u, v)).collect();
            let set: BTreeSet<_> = pairs.iter().copied().filter(|p| p.ends().0 != p.ends().1).collect();
            let graph = Graph::new(12, pairs.clone());
            prop_assert!(graph.edges().eq(set.iter().copied()));
            for u in graph.nodes() {
                let row: Vec<_> = (0..12).filter(|&v| set.contains(&Pair::new(u, v))).collect();
                prop_assert_eq!(graph.neighbors(u), row);
            }
            let mut cleaning = Cleaning::default();
            cleaning.simplify(&mut pairs);
            prop_assert_eq!(set.len() + cleaning.self_loops + cleaning.duplicates, records.len());

            let converted = UnGraph::from(&graph);
            prop_assert_eq!(graph.components().count(), petgraph::algo::connected_components(&converted));
            prop_assert_eq!(Graph::from(&converted), graph);
        }
    }
}
