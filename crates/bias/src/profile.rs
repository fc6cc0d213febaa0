use std::cell::OnceCell;

use linklab_graph::{Graph, Node};

use crate::paths::PathSums;
use crate::resistance::Resistances;

/// A graph with two groups. Passes that several measures need are made once, when first asked for.
pub struct Profile<'a> {
    pub(crate) graph: &'a Graph,
    /// Whether each node is in group 1.
    pub(crate) groups: &'a [bool],
    triangles: OnceCell<Vec<u64>>,
    paths: OnceCell<PathSums>,
    resistances: OnceCell<Option<Resistances>>,
}

/// A sum and a count for each group.
#[derive(Clone, Copy, Default)]
pub(crate) struct GroupMeans(pub [(f64, f64); 2]);

impl GroupMeans {
    /// Mean in group 0 minus mean in group 1.
    pub fn gap(self) -> f64 {
        let [first, second] = self.0.map(|(sum, count)| sum / count);
        first - second
    }

    /// ω: the gap over the mean of all nodes (TopoFair, Definition 3.1).
    pub fn disparity(self) -> f64 {
        let [first, second] = self.0;
        self.gap() / ((first.0 + second.0) / (first.1 + second.1))
    }
}

impl<'a> Profile<'a> {
    /// Computes nothing yet. `groups` says whether each node is in group 1.
    pub fn new(graph: &'a Graph, groups: &'a [bool]) -> Self {
        Self { graph, groups, triangles: OnceCell::new(), paths: OnceCell::new(), resistances: OnceCell::new() }
    }

    pub(crate) fn group(&self, node: Node) -> usize {
        usize::from(self.groups[node as usize])
    }

    pub(crate) fn means(&self, values: impl IntoIterator<Item = (Node, f64)>) -> GroupMeans {
        let mut means = GroupMeans::default();
        for (node, value) in values {
            let (sum, count) = &mut means.0[self.group(node)];
            (*sum, *count) = (*sum + value, *count + 1.0);
        }
        means
    }

    /// ω of a node measure, leaving out the nodes where it is NaN.
    pub(crate) fn disparity(&self, value: impl Fn(Node) -> f64) -> f64 {
        self.means(self.graph.nodes().map(|node| (node, value(node))).filter(|(_, value)| !value.is_nan())).disparity()
    }

    pub(crate) fn group_sizes(&self) -> [f64; 2] {
        self.means(self.graph.nodes().map(|node| (node, 0.0))).0.map(|(_, count)| count)
    }

    pub(crate) fn triangles(&self) -> &[u64] {
        self.triangles.get_or_init(|| crate::local::triangles(self.graph))
    }

    pub(crate) fn paths(&self) -> &PathSums {
        self.paths.get_or_init(|| PathSums::new(self.graph, self.groups))
    }

    pub(crate) fn resistances(&self) -> Option<&Resistances> {
        self.resistances.get_or_init(|| Resistances::new(self.graph)).as_ref()
    }
}
