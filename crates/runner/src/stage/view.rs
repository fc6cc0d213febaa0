//! The `view` stage: what figures need of graphs and models. Each summary is one of the report's views.

use std::collections::BTreeMap;

use linklab_analysis::clusters::clusters;
use linklab_analysis::layout::layout;
use linklab_evaluate::ranking::Ranking;
use linklab_evaluate::roc::true_positive_rates;
use linklab_evaluate::scorer::Learned;
use linklab_evaluate::split::TestPairs;
use linklab_graph::{Graph, Groups, Pair};
use linklab_params::Settings;
use linklab_predict::method::Method;

use crate::stage::data::{Made, or_empty};
use crate::stage::encode::encode;

pub const MODULE: &str = module_path!();

fn summary(view: &impl serde::Serialize) -> Made {
    Ok((Vec::new(), encode(view)?))
}

/// The inputs are the model, the training graph and the test pairs. There is a curve only if all of
/// those are ranked together.
pub fn roc(method: &Method, settings: &Settings, inputs: &[Vec<u8>]) -> Made {
    let (train, pairs): (_, TestPairs) = (postcard::from_bytes(&inputs[1])?, or_empty(&inputs[2])?);
    let scorer = (method.load)(settings, &inputs[0], &train)?;
    let ranking = Ranking::new(&scorer.score(&pairs.positives), &scorer.score(&pairs.negatives));
    if pairs.positives.is_empty() || pairs.own_counts.is_some() {
        return summary(&Vec::<f32>::new());
    }
    summary(&true_positive_rates(&ranking.ok_or("the model gives scores that are not numbers")?))
}

/// The inputs are the model, the training graph and the planted blocks.
pub fn learned(method: &Method, settings: &Settings, count: Option<usize>, inputs: &[Vec<u8>]) -> Made {
    let (train, planted): (_, Option<Vec<u32>>) =
        (postcard::from_bytes(&inputs[1])?, postcard::from_bytes(&inputs[2])?);
    let planted = planted.and_then(|blocks| Some(1 + *blocks.iter().max()? as usize));
    match (method.load)(settings, &inputs[0], &train)?.learned() {
        Learned::Blocks(blocks) => summary(&blocks),
        Learned::Vectors(vectors) => summary(&clusters(&vectors, count.or(planted).unwrap_or(2))),
        Learned::Nothing => summary(&Vec::<u32>::new()),
    }
}

/// The inputs are a graph, and its groups.
pub fn degrees(inputs: &[Vec<u8>]) -> Made {
    let (graph, groups): (Graph, Groups) = (postcard::from_bytes(&inputs[0])?, or_empty(&inputs[1])?);
    let mut counts = BTreeMap::<(u32, u32), u32>::new();
    for node in graph.nodes() {
        let group = groups.classes().get(node as usize).map_or(0, |&group| u32::from(group));
        *counts.entry((group, graph.degree(node) as u32)).or_default() += 1;
    }
    summary(&Vec::from_iter(counts))
}

/// The input is a graph.
pub fn edges(inputs: &[Vec<u8>]) -> Made {
    let graph: Graph = postcard::from_bytes(&inputs[0])?;
    summary(&(graph.node_count(), graph.edges().map(Pair::ends).collect::<Vec<_>>()))
}

/// The input is a graph.
pub fn positions(inputs: &[Vec<u8>]) -> Made {
    summary(&layout(&postcard::from_bytes(&inputs[0])?))
}

/// The input is the groups.
pub fn group_classes(inputs: &[Vec<u8>]) -> Made {
    summary(&or_empty::<Groups>(&inputs[0])?.classes().iter().map(|&class| u32::from(class)).collect::<Vec<_>>())
}

/// The input is the planted blocks.
pub fn planted_classes(inputs: &[Vec<u8>]) -> Made {
    summary(&postcard::from_bytes::<Option<Vec<u32>>>(&inputs[0])?.ok_or("this graph has no planted blocks")?)
}
