//! The `evaluate` stage, and the `select` stage that evaluates candidates on the validation pairs.

use linklab_evaluate::assess::Trial;
use linklab_evaluate::metric::Chosen;
use linklab_params::Settings;
use linklab_predict::method::Method;

use crate::stage::data::{Failure, Made, or_empty};
use crate::stage::encode::encode;

pub const MODULE: &str = module_path!();
pub const PLANTED_LENGTH: &str = "fit_planted_description_length";

/// The inputs are the model, the training graph, the pairs, the ideal AUC, the groups and the planted
/// blocks. Gives each metric's name and value, and then a block model's description length with
/// those blocks.
fn assess<'a>(
    method: &Method,
    settings: &Settings,
    metrics: &'a [Chosen],
    sample: Option<usize>,
    inputs: &[Vec<u8>],
) -> Result<Vec<(&'a str, Option<f64>)>, Failure> {
    let train = postcard::from_bytes(&inputs[1])?;
    let scorer = (method.load)(settings, &inputs[0], &train)?;
    let (pairs, groups) = (&or_empty(&inputs[2])?, &or_empty(&inputs[4])?);
    let trial = Trial { train: &train, pairs, groups, ideal_auc: postcard::from_bytes(&inputs[3])?, sample };
    let values = trial.assess(&*scorer, metrics).ok_or("the model gives scores that are not numbers")?;
    let planted: Option<Vec<u32>> = postcard::from_bytes(&inputs[5])?;
    let length =
        planted.and_then(|blocks| scorer.description_length(&blocks)).map(|length| (PLANTED_LENGTH, Some(length)));
    Ok(metrics.iter().map(|metric| metric.name.as_str()).zip(values).chain(length).collect())
}

/// The summary is what [`assess`] gives.
pub fn run(
    method: &Method,
    settings: &Settings,
    metrics: &[Chosen],
    sample: Option<usize>,
    inputs: &[Vec<u8>],
) -> Made {
    Ok((Vec::new(), encode(&assess(method, settings, metrics, sample, inputs)?)?))
}

/// One link of a chain that keeps the best candidate, so that no task holds more than two models.
/// After the inputs of [`assess`] come the parts of the link before, if there is one. The summary is
/// this candidate's value, and whether it has taken the lead. Of equals the earlier keeps it.
pub fn select(
    method: &Method,
    settings: &Settings,
    id: [u8; 32],
    metric: &Chosen,
    sample: Option<usize>,
    inputs: &[Vec<u8>],
) -> Made {
    let value = assess(method, settings, std::slice::from_ref(metric), sample, inputs)?[0].1;
    let value = value
        .ok_or_else(|| format!("`{}` is undefined on the validation pairs; select by another metric", metric.name))?;
    let (earlier, merit) = (&inputs[6..], |value| metric.metric.better.merit(value));
    let best = earlier.last().map(|best| postcard::from_bytes(best)).transpose()?;
    let leads = best.is_none_or(|best| merit(value) > merit(best));
    let parts = if leads { vec![inputs[0].clone(), id.to_vec(), encode(&value)?] } else { earlier.to_vec() };
    Ok((parts, encode(&(value, leads))?))
}
