//! The registry of metrics.

use crate::metric::Metric;

pub mod auc;
pub mod average_precision;
pub mod ceiling_share;

/// Every metric.
pub static METRICS: &[Metric] = &[auc::METRIC, average_precision::METRIC, ceiling_share::METRIC];
