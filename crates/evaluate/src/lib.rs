//! Splits, negatives and metrics.

pub mod metric;
pub mod metrics;
pub mod ranking;
pub mod scorer;
pub mod split;
