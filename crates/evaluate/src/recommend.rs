//! Each node's best candidates: every node but itself and its training neighbours.

use linklab_graph::{Graph, Node, Pair, mix};
use rayon::prelude::*;

use crate::scorer::Scorer;

/// Nodes whose scores are held at a time, as one job for a thread.
const BLOCK: usize = 16;

/// The recommendations to every node, best first.
#[derive(Clone, Debug, Default)]
pub struct Lists {
    /// Each candidate, and whether it is a test edge.
    lists: Vec<Vec<(Node, bool)>>,
    test_degrees: Vec<usize>,
}

/// The first K recommendations to one node.
#[derive(Clone, Copy, Debug)]
pub struct List<'a> {
    /// The node.
    pub node: Node,
    /// Each candidate, and whether it is a test edge.
    pub entries: &'a [(Node, bool)],
    /// The node's number of test edges.
    pub test_edges: usize,
}

impl List<'_> {
    /// The places, from 0, of the test edges in it.
    pub fn hits(&self) -> impl Iterator<Item = usize> + '_ {
        self.entries.iter().enumerate().filter(|(_, entry)| entry.1).map(|(place, _)| place)
    }
}

/// The `k` best of one row of scores. Ties go by a hash of the pair, never by node number.
fn best(node: Node, scores: &[f64], train: &Graph, k: usize, salt: u64) -> Vec<Node> {
    let order = |a: &(f64, u64, Node), b: &(f64, u64, Node)| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1));
    let (mut kept, mut floor) = (Vec::new(), (f64::NEG_INFINITY, 0));
    for (other, &score) in (0..).zip(scores) {
        if score < floor.0 {
            continue;
        }
        let hash = mix(mix(Pair::new(node, other).code()) ^ salt);
        if (score > floor.0 || hash >= floor.1) && other != node && train.neighbors(node).binary_search(&other).is_err()
        {
            // Adding zero makes -0.0 tie with 0.0.
            kept.push((score + 0.0, hash, other));
            if kept.len() == 2 * k {
                let (_, last, _) = kept.select_nth_unstable_by(k - 1, order);
                floor = (last.0, last.1);
                kept.truncate(k);
            }
        }
    }
    kept.sort_unstable_by(order);
    kept.iter().take(k).map(|entry| entry.2).collect()
}

impl Lists {
    /// Scores all n² pairs, a few rows at a time: O(n · K) memory. `None` if a score is NaN.
    pub fn new(scorer: &dyn Scorer, train: &Graph, test_edges: &[Pair], k: usize) -> Option<Self> {
        let (nodes, test) = (train.node_count(), Graph::new(train.node_count(), test_edges.to_vec()));
        let salt = u64::from_le_bytes(*train.digest().first_chunk()?);
        let block = |scores: &mut Vec<f64>, first: usize| {
            let sources = first as Node..nodes.min(first + BLOCK) as Node;
            scores.resize(sources.len() * nodes, 0.0);
            scorer.score_rows(sources.clone(), scores);
            let list = |(node, row)| {
                best(node, row, train, k, salt)
                    .into_iter()
                    .map(|other| (other, test.contains(Pair::new(node, other))))
                    .collect()
            };
            (!scores.iter().fold(false, |any, score| any | score.is_nan()))
                .then(|| sources.zip(scores.chunks(nodes)).map(list).collect::<Vec<_>>())
        };
        let blocks: Option<Vec<_>> = (0..nodes).into_par_iter().step_by(BLOCK).map_init(Vec::new, block).collect();
        Some(Self {
            lists: blocks?.into_iter().flatten().collect(),
            test_degrees: test.nodes().map(|node| test.degree(node)).collect(),
        })
    }

    /// Every node's first `k`.
    pub fn at(&self, k: usize) -> impl Iterator<Item = List<'_>> {
        let nodes = (0..).zip(&self.lists).zip(&self.test_degrees);
        nodes.map(move |((node, list), &test_edges)| List { node, entries: &list[..k.min(list.len())], test_edges })
    }

    /// The distinct pairs among them, ascending.
    pub fn pairs_at(&self, k: usize) -> Vec<Pair> {
        let mut pairs: Vec<_> =
            self.at(k).flat_map(|list| list.entries.iter().map(move |entry| Pair::new(list.node, entry.0))).collect();
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }
}

/// The mean of a value over those lists whose node has a test edge.
pub fn mean_over_tested<'a>(lists: impl Iterator<Item = List<'a>>, value: impl Fn(List<'a>) -> f64) -> f64 {
    let values: Vec<_> = lists.filter(|list| list.test_edges > 0).map(value).collect();
    values.iter().sum::<f64>() / values.len() as f64
}

#[cfg(test)]
mod tests {
    use linklab_graph::Seed;

    use super::*;

    #[test]
    fn the_best_are_the_head_of_a_full_sort_and_ties_ignore_node_numbers() {
        let train = Graph::new(200, Graph::new(200, Vec::new()).sample_non_edges(900, &mut Seed::new(0).stream()));
        let scores: Vec<_> =
            (0..200).map(|other| [f64::NEG_INFINITY, -0.0, 0.0, 1.0][mix(other) as usize % 4]).collect();
        let mut sum_of_firsts = 0;
        for node in train.nodes() {
            let all = best(node, &scores, &train, 1000, 7);
            assert!(
                all.len() == 199 - train.degree(node)
                    && all.is_sorted_by(|&a, &b| scores[a as usize] >= scores[b as usize])
            );
            assert!(all.iter().all(|&other| other != node && !train.contains(Pair::new(node, other))));
            [1, 3, 60].into_iter().for_each(|k| assert_eq!(best(node, &scores, &train, k, 7), all[..k]));
            sum_of_firsts += best(node, &[0.0; 200], &train, 1, 7)[0];
        }
        assert!((85..115).contains(&(sum_of_firsts / 200)));
    }
}
