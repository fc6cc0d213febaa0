//! Node names, numbered as they are met.

use indexmap::IndexSet;
use linklab_graph::Node;

use crate::rows::tidy;

#[derive(Default)]
pub struct Nodes(IndexSet<Box<str>, foldhash::fast::RandomState>);

impl Nodes {
    pub fn find(&self, name: &str) -> Option<Node> {
        self.0.get_index_of(tidy(name)).map(|index| index as Node)
    }

    pub fn add(&mut self, name: &str) -> Node {
        self.find(name).unwrap_or_else(|| self.0.insert_full(tidy(name).into()).0 as Node)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn name(&self, node: Node) -> &str {
        &self.0[node as usize]
    }

    /// The nodes in order of a hash of their names. Unlike the order of a file, it gives no
    /// structure away, and it is the same however the file's rows are sorted.
    pub fn hashed_order(&self) -> Vec<Node> {
        let mut order: Vec<_> = (0..self.count() as Node).collect();
        order.sort_by_cached_key(|&node| *blake3::hash(self.name(node).as_bytes()).as_bytes());
        order
    }
}

/// One attribute of the nodes, and the names of all there are.
#[derive(Default)]
pub struct Attribute {
    /// The nodes that have a value for the attribute that was asked for.
    pub values: Vec<(Node, String)>,
    pub available: IndexSet<String>,
}
