//! The `evaluate` stage.

use linklab_evaluate::metric::{Evidence, Metric};
use linklab_evaluate::ranking::Ranking;
use linklab_params::Settings;
use linklab_predict::method::Method;

use crate::stage::data::Made;

pub const MODULE: &str = module_path!();

/// The inputs are the model, the training graph, the test pairs and the ideal AUC. The summary is
/// each metric's name and value.
pub fn run(method: &Method, settings: &Settings, metrics: &[&Metric], inputs: &[Vec<u8>]) -> Made {
    let train = postcard::from_bytes(&inputs[1])?;
    let scorer = (method.load)(settings, &inputs[0], &train)?;
    let ranking = Ranking::of(&*scorer, &postcard::from_bytes(&inputs[2])?)
        .ok_or("the model gives scores that are not numbers")?;
    let evidence = Evidence { ranking: &ranking, ideal_auc: postcard::from_bytes(&inputs[3])? };
    let values: Vec<_> = metrics.iter().map(|metric| (metric.name, (metric.compute)(evidence))).collect();
    Ok((Vec::new(), postcard::to_stdvec(&values)?))
}
