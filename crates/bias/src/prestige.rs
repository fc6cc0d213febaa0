//! The adjacency matrix's leading eigenvector.

use faer::{Mat, Side};
use linklab_graph::Graph;

const BASIS: usize = 32;
const MOST_RESTARTS: usize = 5000;

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Restarted Lanczos from the vector of ones, to a relative residual of 10⁻¹². It seeks the largest
/// eigenvalue and not the largest in size, so bipartite graphs converge. Components that tie for it
/// share the vector. O(m + 32n) per step; `None` without edges or without convergence.
pub fn leading_eigenvector(graph: &Graph) -> Option<Vec<f64>> {
    let mut vector = vec![1.0 / (graph.node_count() as f64).sqrt(); graph.node_count()];
    for _ in 0..MOST_RESTARTS * usize::from(graph.edge_count() > 0) {
        let (mut basis, mut projected) = (vec![vector], Mat::<f64>::zeros(BASIS, BASIS));
        let remainder = loop {
            let last = basis.len() - 1;
            let mut next: Vec<f64> = graph
                .nodes()
                .map(|node| graph.neighbors(node).iter().map(|&other| basis[last][other as usize]).sum())
                .collect();
            // The last two matter in exact arithmetic; the pass over all removes rounding errors.
            for index in (last.saturating_sub(1)..=last).chain(0..=last) {
                let along = dot(&next, &basis[index]);
                projected[(last, index)] += along;
                next.iter_mut().zip(&basis[index]).for_each(|(entry, base)| *entry -= along * base);
            }
            let length = dot(&next, &next).sqrt();
            if basis.len() == BASIS || length < 1e-12 * projected[(0, 0)] {
                break length;
            }
            basis.push(next.iter().map(|entry| entry / length).collect());
        };
        let size = basis.len();
        let eigen = projected.submatrix(0, 0, size, size).self_adjoint_eigen(Side::Lower).ok()?;
        let weights = eigen.U().col(size - 1);
        vector = (0..graph.node_count())
            .map(|node| basis.iter().zip(weights.iter()).map(|(base, weight)| base[node] * weight).sum())
            .collect();
        if (remainder * weights[size - 1]).abs() < 1e-12 * eigen.S()[size - 1] {
            return Some(vector.into_iter().map(f64::abs).collect());
        }
    }
    None
}
