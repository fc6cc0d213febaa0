//! Measures that look at most three steps from a node. Each is O(n + m), given the triangles.

use std::collections::BTreeMap;

use linklab_graph::{Graph, Node};

use crate::Profile;

/// The triangles through each node. Edges point to the end of higher degree, so it is O(m^1.5).
pub fn triangles(graph: &Graph) -> Vec<u64> {
    let upwards =
        |u: Node| graph.neighbors(u).iter().copied().filter(|&v| (graph.degree(v), v) > (graph.degree(u), u)).collect();
    let higher: Vec<Vec<Node>> = graph.nodes().map(upwards).collect();
    let (mut counts, mut marked_by) = (vec![0; higher.len()], vec![usize::MAX; higher.len()]);
    for (u, row) in higher.iter().enumerate() {
        row.iter().for_each(|&v| marked_by[v as usize] = u);
        for &v in row {
            let mut closed = 0;
            for &w in &higher[v as usize] {
                let found = u64::from(marked_by[w as usize] == u);
                counts[w as usize] += found;
                closed += found;
            }
            counts[u] += closed;
            counts[v as usize] += closed;
        }
    }
    counts
}

/// ω of Σ degree over the neighbours. It is not Burt's constraint.
pub fn constraint(profile: &Profile<'_>) -> f64 {
    let graph = profile.graph;
    profile.disparity(|node| graph.neighbors(node).iter().map(|&other| graph.degree(other) as f64).sum())
}

/// ω of 1 − (k + triangles) / (k(k + 1)/2), for degree k > 0.
pub fn density(profile: &Profile<'_>) -> f64 {
    profile.disparity(|node| {
        let degree = profile.graph.degree(node) as f64;
        1.0 - (degree + profile.triangles()[node as usize] as f64) / (degree * (degree + 1.0) / 2.0)
    })
}

/// ω of 1 − 2·|share of the neighbours in group 1 − ½|, for nodes that have neighbours.
pub fn heterogeneity(profile: &Profile<'_>) -> f64 {
    profile.disparity(|node| {
        let neighbors = profile.graph.neighbors(node);
        let share = neighbors.iter().map(|&other| profile.group(other)).sum::<usize>() as f64 / neighbors.len() as f64;
        1.0 - 2.0 * (share - 0.5).abs()
    })
}

/// (Σ e_gg − Σ a_g²) / (1 − Σ a_g²), for shares e of the edges and a of their ends (Newman, 2003).
pub fn assortativity(profile: &Profile<'_>) -> f64 {
    let (mut same, mut ends_in_1, edges) = (0.0, 0.0, profile.graph.edge_count() as f64);
    for (u, v) in profile.graph.edges().map(|edge| edge.ends()) {
        same += f64::from(profile.group(u) == profile.group(v));
        ends_in_1 += (profile.group(u) + profile.group(v)) as f64;
    }
    let share = ends_in_1 / (2.0 * edges);
    let chance = share * share + (1.0 - share) * (1.0 - share);
    (same / edges - chance) / (1.0 - chance)
}

/// κ₁/κ₀, for the least-squares slopes κ of ln(count) on ln(degree) over each group's degrees ≥ 1.
pub fn power_exponent_ratio(profile: &Profile<'_>) -> f64 {
    let slope = |group: usize| {
        let mut counts = BTreeMap::new();
        for node in profile.graph.linked_nodes().into_iter().filter(|&node| profile.group(node) == group) {
            *counts.entry(profile.graph.degree(node)).or_insert(0.0_f64) += 1.0;
        }
        // Measured from the first count, a flat histogram has a slope of exactly 0.
        let first = counts.values().next().copied().unwrap_or(1.0);
        let points: Vec<_> =
            counts.iter().map(|(&degree, count)| ((degree as f64).ln(), (count / first).ln())).collect();
        let mean = points.iter().map(|point| point.0).sum::<f64>() / points.len() as f64;
        points.iter().map(|(x, y)| (x - mean) * y).sum::<f64>()
            / points.iter().map(|(x, _)| (x - mean).powi(2)).sum::<f64>()
    };
    slope(1) / slope(0)
}

/// Largest minus smallest, over the pair classes 00, 11 and 01, of the class's sum of
///
/// > F = A/2 + A²/3 + A³/4, off the diagonal
///
/// over its divisor. A class without pairs is left out.
pub fn flow_range(profile: &Profile<'_>, divisors: [f64; 3]) -> f64 {
    let (graph, sizes) = (profile.graph, profile.group_sizes());
    let mut walks: Vec<_> =
        graph.nodes().map(|node| [0, 1].map(|group| f64::from(profile.group(node) == group))).collect();
    let mut sums = [[0.0; 2]; 2];
    for weight in [1.0 / 2.0, 1.0 / 3.0, 1.0 / 4.0] {
        let step = |node| {
            graph.neighbors(node).iter().fold([0.0; 2], |sum, &other| [0, 1].map(|i| sum[i] + walks[other as usize][i]))
        };
        walks = graph.nodes().map(step).collect();
        for (node, group) in graph.nodes().flat_map(|node| [(node, 0), (node, 1)]) {
            sums[profile.group(node)][group] += weight * walks[node as usize][group];
        }
    }
    for node in graph.nodes() {
        sums[profile.group(node)][profile.group(node)] -=
            graph.degree(node) as f64 / 3.0 + profile.triangles()[node as usize] as f64 / 2.0;
    }
    let classes = [(sums[0][0], sizes[0] > 1.0), (sums[1][1], sizes[1] > 1.0), (sums[0][1], true)];
    let values = || classes.iter().zip(divisors).filter(|(class, _)| class.1).map(|(class, divisor)| class.0 / divisor);
    if sizes.contains(&0.0) || values().count() < 2 {
        f64::NAN
    } else {
        values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min)
    }
}
