//! Holding out edges, and drawing non-edges to compare them with.

use linklab_graph::{Graph, MAX_EDGES, Pair, Seed, Size, TrainGraph, distinct_below};
use linklab_params::{Invalid, choices, parameters};
use serde::{Deserialize, Serialize};

choices! {
    /// How negatives are drawn.
    pub enum Negatives {
        /// Every non-edge of the full graph is equally likely.
        Uniform = "uniform",
    }
}

parameters! {
    /// A uniform split of the edges, with distinct non-edges of the full graph as negatives.
    ///
    /// Nodes that are left without a training edge stay. The edges and the negatives come from
    /// separate streams, so a change to the negatives leaves the training graph as it was.
    ///
    /// # Complexity
    /// O(n + m + k log k) time for k held-out pairs.
    pub struct Split {
        /// Share of the edges held out for testing.
        test: f64 = 0.1, in 1e-6..=0.99;
        /// How non-edges are drawn.
        negatives: Negatives = Negatives::Uniform;
        /// Non-edges drawn per test edge.
        negative_ratio: f64 = 1.0, in 0.001..=1e6;
    }
}

/// The pairs that a predictor is tested on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestPairs {
    /// Held-out edges, ascending.
    pub positives: Vec<Pair>,
    /// Non-edges of the full graph, ascending.
    pub negatives: Vec<Pair>,
}

/// The streams of one split of a graph.
pub fn split_seed(graph: &Graph, seed: u64, repeat: usize) -> Seed {
    Seed::new(seed).with("split").with(graph.digest()).index(repeat as u64)
}

impl Split {
    /// The number of test edges in a graph of this size.
    ///
    /// # Errors
    /// If that leaves nothing to test or to train on.
    pub fn positive_count(&self, size: Size) -> Result<usize, Invalid> {
        let count = (self.test * size.edges as f64).round() as usize;
        let refuse = |what, hint| {
            let message = format!("holding out {} of {} edges leaves none to {what}", self.test, size.edges);
            Err(Invalid::new("test", message, hint))
        };
        match count {
            0 => refuse("test on", "raise `test`, or use a larger graph"),
            _ if count == size.edges => refuse("train on", "lower `test`, or use a larger graph"),
            _ => Ok(count),
        }
    }

    /// The number of negatives for so many test edges.
    ///
    /// # Errors
    /// If a full graph of this size has too few non-edges.
    pub fn negative_count(&self, size: Size, positives: usize) -> Result<usize, Invalid> {
        let count = ((self.negative_ratio * positives as f64).round() as usize).max(1);
        let available = size.non_edges();
        let most = available.min(MAX_EDGES as u64);
        if count as u64 <= most {
            return Ok(count);
        }
        let message = if most == available {
            format!("{count} negatives are needed, but the graph has only {available} non-edges")
        } else {
            format!("{count} negatives are needed, but the limit is {most}")
        };
        let largest = (most as f64 / positives as f64 * 1000.0).floor() / 1000.0;
        let hint = if largest > 0.0 {
            format!("lower `negative_ratio` to {largest} or less")
        } else {
            "use a sparser graph".to_owned()
        };
        Err(Invalid::new("negative_ratio", message, hint))
    }

    /// Draws the negatives for so many test edges.
    ///
    /// # Errors
    /// See [`Self::negative_count`].
    pub fn draw_negatives(&self, full: &Graph, positives: usize, seed: Seed) -> Result<Vec<Pair>, Invalid> {
        let count = self.negative_count(full.size(), positives)?;
        Ok(full.sample_non_edges(count, &mut seed.with("negatives").stream()))
    }

    /// Splits a graph.
    ///
    /// # Errors
    /// See [`Self::positive_count`] and [`Self::negative_count`].
    pub fn draw(&self, full: &Graph, seed: Seed) -> Result<(TrainGraph, TestPairs), Invalid> {
        let count = self.positive_count(full.size())?;
        let held = distinct_below(full.edge_count() as u64, count, &mut seed.with("edges").stream());
        let mut held = held.into_iter().peekable();
        let mut ranks = 0..;
        let (positives, train) =
            full.edges().partition(|_| ranks.next().is_some_and(|rank| held.next_if_eq(&rank).is_some()));
        let negatives = self.draw_negatives(full, count, seed)?;
        Ok((TrainGraph(Graph::new(full.node_count(), train)), TestPairs { positives, negatives }))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn split(test: f64, negative_ratio: f64) -> Split {
        Split { test, negatives: Negatives::Uniform, negative_ratio }
    }

    fn random_graph(nodes: usize, edges: usize, seed: u64) -> Graph {
        Graph::new(nodes, Graph::new(nodes, Vec::new()).sample_non_edges(edges, &mut Seed::new(seed).stream()))
    }

    #[test]
    fn splits_never_change() {
        let ring = Graph::new(20, (0..20).map(|u| Pair::new(u, (u + 1) % 20)).collect());
        let (_, pairs) = split(0.15, 1.0).draw(&ring, split_seed(&ring, 3, 1)).unwrap();
        let ends: Vec<_> = pairs.positives.iter().chain(&pairs.negatives).map(|pair| pair.ends()).collect();
        assert_eq!(ends, [(0, 19), (5, 6), (16, 17), (1, 7), (8, 10), (11, 15)]);
    }

    #[test]
    fn impossible_splits_are_refused() {
        let refusal = |split: Split, edges| split.draw(&random_graph(5, edges, 0), Seed::new(0)).unwrap_err();
        assert!(refusal(split(0.1, 1.0), 4).message.ends_with("none to test on"));
        assert!(refusal(split(0.9, 1.0), 4).message.ends_with("none to train on"));
        assert_eq!(refusal(split(0.5, 1.0), 8).hint, "lower `negative_ratio` to 0.5 or less");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn splits_are_complete_disjoint_and_clean(edges in 10..100usize, test in 0.1..0.9, seed: u64) {
            let graph = random_graph(25, edges, seed);
            let (train, pairs) = split(test, 2.0).draw(&graph, Seed::new(seed)).unwrap();
            let mut all: Vec<_> = train.edges().chain(pairs.positives.iter().copied()).collect();
            all.sort();
            prop_assert!(graph.edges().eq(all));
            prop_assert_eq!(pairs.positives.len(), (test * edges as f64).round() as usize);
            prop_assert_eq!(pairs.negatives.len(), 2 * pairs.positives.len());
            prop_assert!(pairs.negatives.is_sorted_by(|a, b| a < b));
            prop_assert!(pairs.negatives.iter().all(|&pair| !graph.contains(pair) && pair.ends().0 != pair.ends().1));
            prop_assert_eq!(split(test, 1.0).draw(&graph, Seed::new(seed)).unwrap().0, train);
        }
    }
}
