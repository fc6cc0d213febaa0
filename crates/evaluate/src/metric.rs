//! What a metric provides, and what it is computed from.

use crate::ranking::Ranking;

/// What is known about one run.
#[derive(Clone, Copy, Debug)]
pub struct Evidence<'a> {
    /// The model's order of the test pairs.
    pub ranking: &'a Ranking,
    /// The best expected AUC, if the graph's family knows it.
    pub ideal_auc: Option<f64>,
}

/// A measure of a model's quality.
#[derive(Debug)]
pub struct Metric {
    /// Its name in a spec and in the tables.
    pub name: &'static str,
    /// One line for `runner list`.
    pub summary: &'static str,
    /// The module that defines it, from which the code's fingerprint is traced.
    pub module: &'static str,
    /// Whether it fits only graphs with a known ceiling.
    pub needs_ceiling: bool,
    /// The value, or `None` where it is undefined.
    pub compute: fn(Evidence<'_>) -> Option<f64>,
}
