//! The `generate` stage of the `file` family.

use linklab_formats::{File, Files, Network, Options, PublishedSplit, read_network};
use linklab_graph::TrainGraph;
use linklab_params::{Invalid, parameters};

use crate::stage::data::{FullGraph, Made, Published};

pub const NAME: &str = "file";
pub const SUMMARY: &str = "Your own network: an edge list or GML, plain or gzip";

parameters! {
    /// A graph that is read from files, as undirected and simple.
    pub struct FileGraph {
        /// The edge list or GML file, relative to the spec.
        path: String;
        /// A table of nodes with their ids first; it may add isolated nodes.
        node_table: Option<String> = None;
        /// A published split's test edges; path is then the training graph.
        test_edges: Option<String> = None;
        /// A published split's negatives; without them they are drawn.
        test_non_edges: Option<String> = None;
        /// Accept test edges that are also training edges.
        allow_overlap: bool = false;
        /// A column of the node table, or a node attribute of the GML file.
        group: Option<String> = None;
        /// The value of group that is group 1; by default the rarer of two.
        sensitive: Option<String> = None;
        /// Keep only the largest connected component.
        largest_component: bool = false;
        /// Whether edge lists have a header, where that cannot be seen.
        header: Option<bool> = None;
        /// The header's names for the two ends of an edge, if they are unusual.
        edge_columns: Option<[String; 2]> = None;
        /// Skip this graph, with a notice, if a file is missing.
        optional: bool = false;
        /// Where to get the files, which is shown if one is missing.
        download: Option<String> = None;
    }
    resolved by FileGraph::with_what_each_option_needs;
}

/// The parameters that name files, in the order of [`FileGraph::paths`].
pub const FILE_PARAMETERS: [&str; 4] = ["path", "node_table", "test_edges", "test_non_edges"];

impl FileGraph {
    fn with_what_each_option_needs(self) -> Result<Self, Invalid> {
        let lacking = |given, needed| {
            Err(Invalid::new(
                given,
                format!("`{given}` needs `{needed}`"),
                format!("add `{needed}`, or remove `{given}`"),
            ))
        };
        if self.test_non_edges.is_some() && self.test_edges.is_none() {
            lacking("test_non_edges", "test_edges")
        } else if self.sensitive.is_some() && self.group.is_none() {
            lacking("sensitive", "group")
        } else {
            Ok(self)
        }
    }

    pub fn paths(&self) -> [Option<&String>; 4] {
        [Some(&self.path), self.node_table.as_ref(), self.test_edges.as_ref(), self.test_non_edges.as_ref()]
    }

    /// `files` are those of [`Self::paths`]. A fault in one is a [`linklab_formats::Error`].
    pub fn run(&self, files: [Option<File>; 4]) -> Made {
        let [graph, node_table, test_edges, test_non_edges] = files;
        let Self { header, edge_columns, group, sensitive, largest_component, allow_overlap, .. } = self.clone();
        let files = Files { graph: graph.ok_or("there is no graph file")?, node_table, test_edges, test_non_edges };
        let options = Options { header, edge_columns, group, sensitive, largest_component, allow_overlap };
        let Network { graph, cleaning, groups, split } = read_network(&files, &options)?;
        let published = split.map(|PublishedSplit { train, positives, negatives }| Published {
            train: TrainGraph(train),
            positives,
            negatives,
        });
        FullGraph { graph, truth: None, published, cleaning, groups }.made()
    }
}
