//! The `train` stage.

use linklab_generate::truth::Truth;
use linklab_params::Settings;
use linklab_predict::method::{Fit, Fitted, Method, training_seed};

use crate::stage::data::Made;

pub const MODULE: &str = module_path!();

/// The one input is the training graph or, for an oracle, the truth. The summary is the diagnostics.
pub fn run(method: &Method, settings: &Settings, seed: u64, repeat: usize, input: &[u8]) -> Made {
    let Fitted { model, diagnostics } = match method.fit {
        Fit::Learner(fit) => {
            let train = postcard::from_bytes(input)?;
            fit(settings, &train, training_seed(&train, seed, repeat))?
        }
        Fit::Oracle(fit) => fit(&postcard::from_bytes::<Option<Truth>>(input)?.ok_or("this graph has no truth")?)?,
    };
    Ok((vec![model], postcard::to_stdvec(&diagnostics)?))
}
