//! Limited-memory BFGS, for smooth convex objectives.

use std::collections::VecDeque;

const MEMORY: usize = 20;
const MAX_ITERATIONS: usize = 500;

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn plus(a: &[f64], factor: f64, b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a + factor * b).collect()
}

/// Minimises a convex function from `point`, until no entry of its gradient exceeds `tolerance`
/// or 500 iterations have passed.
///
/// Only gradients are needed: by convexity the slope along a step tells whether it went too far.
/// An iteration costs about one gradient and O(20 · dimensions).
///
/// # Reference
/// Liu and Nocedal, Mathematical Programming 45, 503 (1989).
pub fn minimize(mut point: Vec<f64>, tolerance: f64, mut gradient_at: impl FnMut(&[f64]) -> Vec<f64>) -> Vec<f64> {
    let mut gradient = gradient_at(&point);
    let mut history = VecDeque::new();
    for _ in 0..MAX_ITERATIONS {
        if gradient.iter().all(|slope| slope.abs() <= tolerance) {
            break;
        }
        let ascent = newton_direction(&gradient, &history);
        let slope = -dot(&gradient, &ascent);
        let mut length = 1.0;
        let (next, next_gradient) = loop {
            let next = plus(&point, -length, &ascent);
            let next_gradient = gradient_at(&next);
            let next_slope = -dot(&next_gradient, &ascent);
            if next_slope <= -0.5 * slope || length < 1e-10 {
                break (next, next_gradient);
            }
            // The secant's estimate of where the slope is zero.
            length *= (slope / (slope - next_slope)).max(0.1);
        };
        let (step, change) = (plus(&next, -1.0, &point), plus(&next_gradient, -1.0, &gradient));
        if dot(&step, &change) > 0.0 {
            history.truncate(MEMORY - 1);
            history.push_front((step, change));
        }
        (point, gradient) = (next, next_gradient);
    }
    point
}

/// The two-loop recursion over (step, change of gradient), newest first.
fn newton_direction(gradient: &[f64], history: &VecDeque<(Vec<f64>, Vec<f64>)>) -> Vec<f64> {
    let mut direction = gradient.to_vec();
    let mut weights = Vec::new();
    for (step, change) in history {
        let weight = dot(step, &direction) / dot(step, change);
        direction = plus(&direction, -weight, change);
        weights.push(weight);
    }
    if let Some((step, change)) = history.front() {
        let scale = dot(step, change) / dot(change, change);
        direction.iter_mut().for_each(|entry| *entry *= scale);
    }
    for ((step, change), weight) in history.iter().zip(weights).rev() {
        direction = plus(&direction, weight - dot(change, &direction) / dot(step, change), step);
    }
    direction
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_minimum_of_a_badly_scaled_function() {
        // Σ cᵢ · cosh(xᵢ − i/10), with c from 0.01 to 100.
        let gradient =
            |x: &[f64]| (0..).zip(x).map(|(i, x)| 10_f64.powi(i - 2) * (x - f64::from(i) / 10.0).sinh()).collect();
        let minimum = minimize(vec![0.0; 5], 1e-9, gradient);
        assert!((0..).zip(&minimum).all(|(i, x)| (x - f64::from(i) / 10.0).abs() < 1e-6), "{minimum:?}");
    }
}
