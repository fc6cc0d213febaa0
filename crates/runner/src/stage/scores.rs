//! The `train` stage of `scores`, which reads a table.

use linklab_formats::{File, ScoreList, read_scores};
use linklab_params::Value;
use linklab_predict::external::{Listed, Model};

use crate::stage::data::{Made, or_empty};
use crate::stage::encode::encode;

pub const MODULE: &str = module_path!();

/// The input is the graph's names.
pub fn run(file: &File, directed: Option<bool>, inputs: &[Vec<u8>]) -> Made {
    let read = read_scores(file, &or_empty(&inputs[0])?);
    let ScoreList { entries, ranked } = read.map_err(|error| format!("{error}; {}", error.hint))?;
    let diagnostics = vec![Value::from(entries.len())];
    let model = Model::Listed(Listed::new(entries, directed.unwrap_or(ranked)));
    Ok((vec![encode(&model)?], encode(&diagnostics)?))
}
