//! The `train` stage of Linklab's own methods.

use linklab_formats::data::Features;
use linklab_generate::truth::Truth;
use linklab_graph::{Groups, TrainGraph};
use linklab_numeric::matrix::Matrix;
use linklab_params::Settings;
use linklab_predict::method::{Fit, Fitted, Known, Method, training_seed};

use crate::stage::data::{Made, or_empty};
use crate::stage::encode::encode;

pub const MODULE: &str = module_path!();

/// The inputs are the training graph, the groups and the features; or for an oracle the truth. The
/// summary is the diagnostics.
pub fn run(method: &Method, settings: &Settings, seed: u64, repeat: usize, inputs: &[Vec<u8>]) -> Made {
    let Fitted { model, diagnostics } = match method.fit {
        Fit::Learner(fit) => {
            let train: TrainGraph = postcard::from_bytes(&inputs[0])?;
            let (groups, Features { columns }): (Groups, _) = (or_empty(&inputs[1])?, or_empty(&inputs[2])?);
            let features = (!columns.is_empty())
                .then(|| Matrix::from_fn(train.node_count(), columns.len(), |node, i| columns[i].1[node]));
            fit(
                settings,
                &train,
                Known { groups: groups.classes(), features: features.as_ref() },
                training_seed(&train, seed, repeat),
            )?
        }
        Fit::Oracle(fit) => fit(&postcard::from_bytes::<Option<Truth>>(&inputs[0])?.ok_or("this graph has no truth")?)?,
        Fit::External => return Err("this method has a stage of its own".into()),
    };
    Ok((vec![model], encode(&diagnostics)?))
}
