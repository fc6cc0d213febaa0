//! The `bias` stage.

use linklab_bias::{Measure, Profile};
use linklab_graph::{Graph, Sampling};

use crate::stage::data::{Made, or_empty};
use crate::stage::encode::encode;

pub const MODULE: &str = module_path!();

/// The inputs are a graph, full or for training, and its groups. The summary is each measure's
/// name and value.
pub fn run(measures: &[&Measure], sampling: Sampling, inputs: &[Vec<u8>]) -> Made {
    let (graph, groups): (Graph, _) = (postcard::from_bytes(&inputs[0])?, or_empty(&inputs[1])?);
    let profile = Profile::new(&graph, &groups).with_sampling(sampling);
    let values: Vec<_> = measures.iter().map(|measure| (measure.name, measure.of(&profile))).collect();
    Ok((Vec::new(), encode(&values)?))
}
