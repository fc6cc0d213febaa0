//! Scores that are sums over a pair's common neighbours.

use linklab_evaluate::scorer::Scorer;
use linklab_graph::{Graph, Node, Pair};

use crate::exact_sum;
use crate::method::Pairwise;

/// Σ `weight(w)` over the common neighbours w of a pair.
///
/// O(k + K) for degrees k ≤ K, or O(k log K) if that is less.
#[inline]
pub fn sum_over_common(graph: &Graph, pair: Pair, weight: impl Fn(Node) -> u64) -> u128 {
    let (u, v) = pair.ends();
    let (mut short, mut long) = (graph.neighbors(u), graph.neighbors(v));
    if short.len() > long.len() {
        (short, long) = (long, short);
    }
    if long.len() > 16 * short.len() {
        return short.iter().filter(|w| long.binary_search(w).is_ok()).map(|&w| u128::from(weight(w))).sum();
    }
    let (mut i, mut j, mut sum) = (0, 0, 0);
    while let (Some(&a), Some(&b)) = (short.get(i), long.get(j)) {
        if a == b {
            sum += u128::from(weight(a));
        }
        i += usize::from(a <= b);
        j += usize::from(b <= a);
    }
    sum
}

/// The number of common neighbours.
pub fn common_count(graph: &Graph, pair: Pair) -> f64 {
    sum_over_common(graph, pair, |_| 1) as f64
}

/// `weight(degree)` of every node, as a fixed-point term. A node inside a path has two neighbours
/// or more, so the others get 0.
pub fn inner_weights(graph: &Graph, weight: fn(f64) -> f64) -> Vec<u64> {
    let of_degree = |degree| if degree < 2 { 0 } else { exact_sum::fixed(weight(degree as f64)) };
    graph.nodes().map(|node| of_degree(graph.degree(node))).collect()
}

/// Scores a pair by Σ `weight(degree of w)` over its common neighbours w.
pub fn weighted_by_degree(graph: &Graph, weight: fn(f64) -> f64) -> impl Scorer {
    let weights = inner_weights(graph, weight);
    Pairwise(move |pair| exact_sum::total(sum_over_common(graph, pair, |w| weights[w as usize]), 1))
}
