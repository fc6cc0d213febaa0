//! Link predictors.
//!
//! A predictor is one module in [`methods`] and one line in its registry. The other modules hold
//! what several predictors share. A method's cache fingerprint covers the modules that it names,
//! so shared code belongs there and not in another method's module.

pub mod alias;
pub mod exact_sum;
pub mod logistic;
pub mod method;
pub mod methods;
pub mod neighborhood;
pub mod oracle;
pub mod skipgram;
#[cfg(test)]
mod tests;
pub mod vectors;
pub mod walks;
