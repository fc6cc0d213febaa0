//! The registry of metrics.

use crate::metric::{Chosen, Metric};

pub mod auc;
pub mod average_precision;
pub mod ceiling_share;
pub mod fairness;
pub mod ranks;
#[cfg(test)]
mod tests;
pub mod top_k;

/// Every metric.
pub static METRICS: &[Metric] = &[
    auc::METRIC,
    average_precision::METRIC,
    ceiling_share::METRIC,
    ranks::MRR,
    ranks::PAIR_HITS,
    top_k::HIT,
    top_k::AP,
    top_k::RECALL,
    top_k::NDCG,
    top_k::COVERAGE,
    fairness::SP,
    fairness::EO,
    fairness::SP_EXCESS,
    fairness::EXPOSURE_GAP,
    fairness::RECALL_GAP,
    fairness::AUC_GAP,
];

/// The metric with this name. See [`Metric::named`].
pub fn find(name: &str) -> Option<Chosen> {
    METRICS.iter().find_map(|metric| metric.named(name))
}
