//! The `train` stage of `command`, which runs a user's program on a folder of files.

use std::path::Path;

use linklab_evaluate::split::TestPairs;
use linklab_graph::{Graph, Pair, Seed, TrainGraph, permutation};
use linklab_params::Value;
use linklab_predict::external::{Listed, Model};
use linklab_predict::method::training_seed;
use linklab_predict::vectors::{Score, VectorModel};

use self::answer::Answer;
use crate::stage::data::{Failure, or_empty};
use crate::stage::encode::encode;

mod answer;
mod question;

pub const MODULE: &str = module_path!();
/// The most pairs that a program is asked to score for top-K metrics.
pub const MAX_CANDIDATES: u64 = 10_000_000;

/// What a program is told, and asked for.
#[derive(Clone, Debug)]
pub struct Call {
    pub params: serde_json::Value,
    pub seed: u64,
    pub repeat: usize,
    pub score: Score,
    /// Whether the validation pairs need scores too.
    pub selects: bool,
    /// Whether every candidate pair does.
    pub lists: bool,
}

/// The parts, the summary, and whether the model can score any pair.
type Answered = (Vec<Vec<u8>>, Vec<u8>, bool);

/// Distinct, and in an order that follows from their set alone.
fn pairs_to_score(call: &Call, train: &Graph, held_out: &[&TestPairs], seed: Seed) -> Vec<Pair> {
    let mut pairs: Vec<_> =
        held_out.iter().flat_map(|pairs| pairs.positives.iter().chain(&pairs.negatives)).copied().collect();
    if call.lists && train.size().non_edges() <= MAX_CANDIDATES {
        let all = train.nodes().flat_map(|u| (u + 1..train.nodes().end).map(move |v| Pair::new(u, v)));
        pairs.extend(all.filter(|&pair| !train.contains(pair)));
    }
    pairs.sort();
    pairs.dedup();
    permutation(pairs.len(), &mut seed.with("pairs").stream()).into_iter().map(|place| pairs[place as usize]).collect()
}

/// The inputs are the training graph, the groups, the features, the names, the validation pairs and
/// the test pairs. `launch` runs the program on a folder.
pub fn run(
    call: &Call,
    inputs: &[Vec<u8>],
    launch: impl FnOnce(&Path) -> Result<String, String>,
) -> Result<Answered, Failure> {
    let train: TrainGraph = postcard::from_bytes(&inputs[0])?;
    let (validation, test): (TestPairs, TestPairs) = (or_empty(&inputs[4])?, or_empty(&inputs[5])?);
    let seed = training_seed(&train, call.seed, call.repeat);
    let pairs = pairs_to_score(call, &train, &[&test, &validation][..1 + usize::from(call.selects)], seed);

    let folder = tempfile::Builder::new().prefix("linklab-task-").tempdir()?;
    question::write(folder.path(), call, &train, &inputs[1..4], &validation, &pairs)?;
    let error_output = launch(folder.path())?;
    let model = match answer::read(folder.path(), train.node_count(), &pairs).map_err(|cause| cause + &error_output)? {
        Answer::Vectors(vectors) => Model::Vectors(VectorModel::new(vectors, call.score, &train, seed)?),
        Answer::Scores(_) if call.lists && train.size().non_edges() > MAX_CANDIDATES => {
            return Err(format!(
                "top-K metrics of more than {MAX_CANDIDATES} candidate pairs need vectors, but it wrote scores"
            )
            .into());
        }
        Answer::Scores(scores) => Model::Listed(Listed::new(
            pairs.iter().zip(scores).map(|(pair, score)| (pair.ends().0, pair.ends().1, score)).collect(),
            false,
        )),
    };
    Ok((vec![encode(&model)?], encode(&Vec::<Value>::new())?, matches!(model, Model::Vectors(_))))
}
