//! The `evaluate` stage.

use linklab_evaluate::assess::Trial;
use linklab_evaluate::metric::Chosen;
use linklab_params::Settings;
use linklab_predict::method::Method;

use crate::stage::data::{Made, groups};

pub const MODULE: &str = module_path!();

/// The inputs are the model, the training graph, the test pairs, the ideal AUC and perhaps the groups.
/// The summary is each metric's name and value.
pub fn run(method: &Method, settings: &Settings, metrics: &[Chosen], inputs: &[Vec<u8>]) -> Made {
    let train = postcard::from_bytes(&inputs[1])?;
    let scorer = (method.load)(settings, &inputs[0], &train)?;
    let (pairs, groups) = (&postcard::from_bytes(&inputs[2])?, &groups(inputs.get(4))?);
    let trial = Trial { train: &train, pairs, groups, ideal_auc: postcard::from_bytes(&inputs[3])? };
    let values = trial.assess(&*scorer, metrics).ok_or("the model gives scores that are not numbers")?;
    let values: Vec<_> = metrics.iter().map(|metric| &metric.name).zip(values).collect();
    Ok((Vec::new(), postcard::to_stdvec(&values)?))
}
