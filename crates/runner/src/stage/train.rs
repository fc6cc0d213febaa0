//! The `train` stage.

use linklab_generate::truth::Truth;
use linklab_params::Settings;
use linklab_predict::method::{Fit, Fitted, Method, training_seed};

use crate::stage::data::{Made, groups};

pub const MODULE: &str = module_path!();

/// The inputs are the training graph and perhaps the groups, or for an oracle the truth. The summary
/// is the diagnostics.
pub fn run(method: &Method, settings: &Settings, seed: u64, repeat: usize, inputs: &[Vec<u8>]) -> Made {
    let Fitted { model, diagnostics } = match method.fit {
        Fit::Learner(fit) => {
            let train = postcard::from_bytes(&inputs[0])?;
            fit(settings, &train, &groups(inputs.get(1))?, training_seed(&train, seed, repeat))?
        }
        Fit::Oracle(fit) => fit(&postcard::from_bytes::<Option<Truth>>(&inputs[0])?.ok_or("this graph has no truth")?)?,
    };
    Ok((vec![model], postcard::to_stdvec(&diagnostics)?))
}
