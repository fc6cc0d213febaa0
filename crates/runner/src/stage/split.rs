//! The `split` stage.

use linklab_evaluate::split::{Split, TestPairs, split_seed};
use linklab_graph::Graph;

use crate::stage::data::{Made, Published};

pub const MODULE: &str = module_path!();

/// The inputs are the graph and its published split.
pub fn run(split: &Split, seed: u64, repeat: usize, inputs: &[Vec<u8>]) -> Made {
    let graph: Graph = postcard::from_bytes(&inputs[0])?;
    let seed = split_seed(&graph, seed, repeat);
    let drawn = match postcard::from_bytes(&inputs[1])? {
        None => split.draw(&graph, seed),
        Some(Published { train, positives, negatives }) => {
            let negatives = negatives.map_or_else(|| split.draw_negatives(&graph, positives.len(), seed), Ok);
            negatives.map(|negatives| (train, TestPairs { positives, negatives }))
        }
    };
    let (train, pairs) = drawn.map_err(|invalid| format!("{}; {}", invalid.message, invalid.hint))?;
    Ok((vec![postcard::to_stdvec(&train)?, postcard::to_stdvec(&pairs)?], Vec::new()))
}
