//! The `split` stage.

use linklab_evaluate::split::{Drawn, Split};

use crate::stage::data::Made;
use crate::stage::encode::encode;

pub const MODULE: &str = module_path!();

/// The inputs are the graph and what came with it.
pub fn run(split: &Split, seed: u64, repeat: usize, inputs: &[Vec<u8>]) -> Made {
    let drawn = split.draw(&postcard::from_bytes(&inputs[0])?, postcard::from_bytes(&inputs[1])?, seed, repeat);
    let Drawn { train, test, tuning, validation } =
        drawn.map_err(|invalid| format!("{}; {}", invalid.message, invalid.hint))?;
    let train = encode(&train)?;
    let tuning = tuning.map_or_else(|| Ok(train.clone()), |graph| encode(&graph))?;
    let validation = Some(validation).filter(|pairs| !pairs.positives.is_empty());
    Ok((vec![train, encode(&Some(test))?, tuning, encode(&validation)?], Vec::new()))
}
