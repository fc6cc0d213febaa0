//! CrossWalk.

use linklab_evaluate::scorer::Scorer;
use linklab_graph::{Graph, Seed, Size, TrainGraph};
use linklab_params::Invalid;

use crate::group_walks;
use crate::method::{Effort, Error, Fitted, Predictor};
use crate::skipgram::skipgram_parameters;
use crate::vectors::{self, VectorModel};

/// Without it, a neighbourhood far from the other group would have no weight at all.
const LEAST_PROXIMITY: f64 = 0.001;

skipgram_parameters! {
    /// A walk crosses to the other group with chance α where it can, and within a group prefers
    /// nodes near the boundary:
    ///
    /// > P(v → u) ∝ m(u)^p, where m(u) = 0.001 + the share of a uniform walk's next ℓ steps from u
    /// > that land outside its group
    ///
    /// m is computed exactly, in O(ℓ · edges), where the authors sample it. The trainer and its cost
    /// are [node2vec's](crate::skipgram).
    ///
    /// # Reference
    /// Khajehnejad and others, "CrossWalk: fairness-enhanced node representation learning", AAAI 2022.
    pub struct CrossWalk {
        /// False gives uniform walks, as a control.
        fair: bool = true;
        /// Chance of a step to the other group, where both are at hand (the paper's alpha).
        cross_share: f64 = 0.5, in 0.0..=1.0;
        /// Power of a node's proximity to the other group (the paper's p).
        proximity_power: f64 = 2.0, in 0.0..=50.0;
        /// Steps over which that proximity is measured.
        proximity_steps: usize = 5, in 1..=1000;
    }
}

/// The expected share of a uniform walk's first `steps` that end outside its start's group.
fn proximities(graph: &Graph, groups: &[bool], steps: usize) -> Vec<f64> {
    let (mut in_group_1, mut shares) =
        (groups.iter().map(|&group| f64::from(group)).collect::<Vec<_>>(), vec![0.0; groups.len()]);
    for _ in 0..steps {
        let mean = |node| {
            graph.neighbors(node).iter().map(|&other| in_group_1[other as usize]).sum::<f64>()
                / graph.degree(node) as f64
        };
        in_group_1 = graph.nodes().map(mean).collect();
        for ((share, chance), &group) in shares.iter_mut().zip(&in_group_1).zip(groups) {
            *share += (f64::from(group) - chance).abs() / steps as f64;
        }
    }
    shares
}

impl Predictor for CrossWalk {
    const NAME: &'static str = "crosswalk";
    const SUMMARY: &'static str = "Fair: skip-gram on walks that are drawn to the boundary between the groups";
    const NEEDS_GROUPS: bool = true;
    type Model = VectorModel;

    fn fit(&self, train: &TrainGraph, groups: &[bool], seed: Seed) -> Result<Fitted<VectorModel>, Error> {
        let weights = |graph: &Graph, groups: &[bool]| {
            proximities(graph, groups, self.proximity_steps)
                .iter()
                .map(|share| (LEAST_PROXIMITY + share).powf(self.proximity_power))
                .collect()
        };
        let vectors =
            group_walks::embed(&self.trainer(), train, self.fair.then_some(groups), self.cross_share, weights, seed);
        Ok(VectorModel::new(vectors, self.score, train, seed)?.into())
    }

    fn scorer(self, model: VectorModel, _: &TrainGraph) -> impl Scorer {
        model.scorer()
    }

    fn effort(&self, size: Size) -> Result<Effort, Invalid> {
        vectors::effort(size, self.dim, self.trainer().seconds(size)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::group_walks::step_chances;
    use crate::tests::{assert_near, toy};

    #[test]
    fn proximities_and_steps_match_the_worked_example() {
        let (graph, groups) = toy();
        let shares = proximities(&graph, &groups, 2);
        assert_near(&shares, &[11.0 / 36.0, 5.0 / 24.0, 1.0 / 3.0, 19.0 / 36.0, 1.0 / 3.0, 0.75], 1e-12);
        let weights: Vec<_> = shares.iter().map(|share| share * share).collect();
        let rows = [0, 1, 5].map(|node| step_chances(&graph, &groups, &weights, 0.75, node)).concat();
        assert_near(&rows, &[25.0 / 356.0, 16.0 / 89.0, 0.75, 121.0 / 265.0, 144.0 / 265.0, 1.0], 1e-12);
    }
}
