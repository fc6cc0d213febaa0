//! Reads graph files, node tables and published splits, as people really save them.

mod edge_list;
mod file;
mod gml;
mod network;
mod node_table;
mod nodes;
mod rows;
#[cfg(test)]
mod tests;

pub use file::{Error, File, MAX_BYTES};
pub use network::{Files, Network, Options, PublishedSplit, read_network};
