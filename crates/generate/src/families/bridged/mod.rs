//! Disjoint structures, joined by bridge nodes.

use linklab_graph::{Graph, MAX_EDGES, MAX_NODES, Node, Pair, Seed, Size, Stream, distinct_below, permutation};
use linklab_params::{Invalid, choices, parameters};
use rand::RngExt;

use crate::family::{Generated, Generator};
use crate::truth::{Class, Truth};

mod counts;
#[cfg(test)]
mod tests;

choices! {
    /// The pattern of edges inside a structure.
    pub enum Structure {
        /// k nodes, all linked.
        Clique = "clique",
        /// A square grid of k × k nodes.
        Lattice = "lattice",
    }
}

choices! {
    /// How bridges are linked to structure nodes.
    pub enum BridgeEdges {
        /// A fixed number of distinct pairs, as in the authors' published graphs.
        Exact = "exact",
        /// Each pair on its own, as in the paper's text.
        Independent = "independent",
    }
}

parameters! {
    /// M disjoint structures with N_S nodes in all, and N_B bridges that link only to structure
    /// nodes, each pair with probability D_B / N_S.
    ///
    /// Graphs are not redrawn until they are connected.
    ///
    /// # Complexity
    /// O(m log m) time for m edges.
    ///
    /// # Reference
    /// Vlaskin and Altmann, "Synthetic graphs for link prediction benchmarking", section III.
    pub struct Bridged {
        /// A clique of k nodes, or a square lattice of k × k.
        structure: Structure;
        /// Nodes in a clique, or along a lattice's side.
        k: usize, in 2..=20_000;
        /// Diagonals in each cell of a lattice.
        diagonals: usize = 0, in 0..=2;
        /// Number of structures. Give two of structures, bridges, nodes and structure_share.
        structures: Option<usize> = None, in 1..=MAX_NODES;
        /// Number of bridge nodes.
        bridges: Option<usize> = None, in 0..=MAX_NODES;
        /// Number of nodes in all.
        nodes: Option<usize> = None, in 2..=MAX_NODES;
        /// Share of the nodes that are in structures.
        structure_share: Option<f64> = None, in 1e-7..=1.0;
        /// Mean degree of a bridge.
        bridge_degree: f64, in 0..=MAX_NODES;
        /// Exactly bridges × bridge_degree links, or an independent draw for each pair.
        bridge_edges: BridgeEdges = BridgeEdges::Exact;
    }
    resolved by Bridged::with_all_counts;
}

impl Bridged {
    fn with_all_counts(self) -> Result<Self, Invalid> {
        if self.structure == Structure::Clique && self.diagonals > 0 {
            let hint = "give cliques and lattices a [[graphs]] entry each, or zip `structure` with `diagonals`";
            return Err(Invalid::new("diagonals", "a clique has no diagonals to add", hint));
        }
        let (structures, bridges) = counts::structures_and_bridges(&self)?;
        let structure_nodes = structures * self.nodes_per_structure();
        let nodes = structure_nodes + bridges;
        if self.bridge_degree > structure_nodes as f64 {
            let message = format!(
                "a bridge cannot have {} links: there are only {structure_nodes} structure nodes",
                self.bridge_degree
            );
            return Err(Invalid::new("bridge_degree", message, "lower it, or add structures"));
        }
        let resolved = Self {
            structures: Some(structures),
            bridges: Some(bridges),
            nodes: Some(nodes),
            structure_share: Some(structure_nodes as f64 / nodes as f64),
            ..self
        };
        let edges = resolved.size().edges;
        if nodes > MAX_NODES || edges > MAX_EDGES {
            let message = format!("this graph would have {nodes} nodes and {edges} edges");
            let hint = format!("the limits are {MAX_NODES} nodes and {MAX_EDGES} edges");
            return Err(Invalid::new("k", message, hint));
        }
        Ok(resolved)
    }

    fn counts(&self) -> (usize, usize) {
        self.structures.zip(self.bridges).expect("the parameters are resolved")
    }

    fn nodes_per_structure(&self) -> usize {
        match self.structure {
            Structure::Clique => self.k,
            Structure::Lattice => self.k * self.k,
        }
    }

    fn edges_per_structure(&self) -> usize {
        let k = self.k;
        match self.structure {
            Structure::Clique => k * (k - 1) / 2,
            Structure::Lattice => 2 * k * (k - 1) + self.diagonals * (k - 1) * (k - 1),
        }
    }

    fn expected_bridge_edges(&self) -> usize {
        (self.counts().1 as f64 * self.bridge_degree).round() as usize
    }

    /// The edges of one structure, on nodes numbered from 0.
    fn pattern(&self) -> Vec<(Node, Node)> {
        let k = self.k as Node;
        if self.structure == Structure::Clique {
            return (0..k).flat_map(|u| (u + 1..k).map(move |v| (u, v))).collect();
        }
        let mut edges = Vec::new();
        for node in 0..k * k {
            let (has_right, has_below) = (node % k + 1 < k, node / k + 1 < k);
            edges.extend(has_right.then_some((node, node + 1)));
            edges.extend(has_below.then_some((node, node + k)));
            if has_right && has_below {
                edges.extend(&[(node, node + k + 1), (node + 1, node + k)][..self.diagonals]);
            }
        }
        edges
    }
}

/// Each number below `total`, with probability `chance`, by geometric gaps.
fn independent_below(total: u64, chance: f64, stream: &mut Stream) -> Vec<u64> {
    let mut drawn = Vec::new();
    let mut next = 0.0;
    loop {
        // libm's logarithms are the same on every machine.
        next += (libm::log1p(-stream.random::<f64>()) / libm::log1p(-chance)).floor();
        if chance == 0.0 || next >= total as f64 {
            return drawn;
        }
        drawn.push(next as u64);
        next += 1.0;
    }
}

impl Generator for Bridged {
    const NAME: &'static str = "bridged";
    const SUMMARY: &'static str = "Cliques or lattices joined by random bridge nodes, with a known best AUC";
    const HAS_TRUTH: bool = true;
    const HAS_GROUPS: bool = false;

    fn size(&self) -> Size {
        let (structures, bridges) = self.counts();
        Size {
            nodes: structures * self.nodes_per_structure() + bridges,
            edges: structures * self.edges_per_structure() + self.expected_bridge_edges(),
        }
    }

    fn draw(&self, seed: Seed) -> Result<Generated, String> {
        let (structures, bridges) = self.counts();
        let members = self.nodes_per_structure();
        let nodes = self.size().nodes;
        let order = permutation(nodes, &mut seed.with("order").stream());
        let (structure_nodes, bridge_nodes) = order.split_at(structures * members);

        let pattern = self.pattern();
        let mut structure_of = vec![None; nodes];
        let mut edges = Vec::with_capacity(self.size().edges);
        for (structure, own) in (0..).zip(structure_nodes.chunks(members)) {
            own.iter().for_each(|&node| structure_of[node as usize] = Some(structure));
            edges.extend(pattern.iter().map(|&(u, v)| Pair::new(own[u as usize], own[v as usize])));
        }
        let within = Class { pairs: (structures * members * (members - 1) / 2) as u64, edges: edges.len() as u64 };
        let certain = Graph::new(nodes, edges.clone());

        let targets = structure_nodes.len() as u64;
        let pairs = bridges as u64 * targets;
        let stream = &mut seed.with("bridges").stream();
        let links = match self.bridge_edges {
            BridgeEdges::Exact => distinct_below(pairs, self.expected_bridge_edges(), stream),
            BridgeEdges::Independent => independent_below(pairs, self.bridge_degree / targets as f64, stream),
        };
        edges.extend(links.iter().map(|link| {
            Pair::new(bridge_nodes[(link / targets) as usize], structure_nodes[(link % targets) as usize])
        }));

        let bridging = Class { pairs, edges: links.len() as u64 };
        Ok(Generated {
            graph: Graph::new(nodes, edges),
            truth: Some(Truth { structure_of, certain, within, bridging }),
            groups: None,
        })
    }
}
