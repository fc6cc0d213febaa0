//! The order in which a model puts the test pairs.

/// How many positives and negatives share one score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tie {
    /// Held-out edges.
    pub positives: f64,
    /// Non-edges.
    pub negatives: f64,
}

/// The test pairs from the highest score to the lowest, with equal scores as one step.
#[derive(Clone, Debug)]
pub struct Ranking {
    /// One entry per distinct score, best first.
    pub ties: Vec<Tie>,
    /// The sums over all steps.
    pub total: Tie,
}

impl Ranking {
    /// Ranks scores, or gives `None` if one is NaN. O(k log k) for k scores.
    pub fn new(positives: &[f64], negatives: &[f64]) -> Option<Self> {
        let labelled =
            positives.iter().map(|&score| (score, true)).chain(negatives.iter().map(|&score| (score, false)));
        let mut scores: Vec<_> = labelled.collect();
        if scores.iter().any(|(score, _)| score.is_nan()) {
            return None;
        }
        scores.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let ties = scores.chunk_by(|a, b| a.0 == b.0).map(|tie| {
            let positives = tie.iter().filter(|(_, positive)| *positive).count();
            Tie { positives: positives as f64, negatives: (tie.len() - positives) as f64 }
        });
        let total = Tie { positives: positives.len() as f64, negatives: negatives.len() as f64 };
        Some(Self { ties: ties.collect(), total })
    }
}
