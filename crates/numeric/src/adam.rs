//! The Adam optimiser.

use crate::matrix::Matrix;
use crate::simd::*;

const MEAN_DECAY: f32 = 0.9;
/// Added to the moments, so that without gradients they never decay into slow subnormal numbers.
const FLOOR: f32 = 1e-30;

/// Gradient descent scaled by bias-corrected running moments, with PyTorch's constants.
///
/// > θ ← θ − rate · m̂ / (√v̂ + 10⁻⁸), with decays 0.9 for m and 0.999 for v
///
/// # Reference
/// Kingma and Ba, "Adam: a method for stochastic optimization", ICLR 2015.
#[derive(Clone, Debug)]
pub struct Adam {
    rate: f32,
    square_decay: f64,
    steps: i32,
    moments: Vec<[Lanes; 2]>,
}

impl Adam {
    /// An optimiser that has taken no step.
    pub fn new(rate: f32) -> Self {
        Self { rate, square_decay: 0.999, steps: 0, moments: Vec::new() }
    }

    /// The same with another decay for v.
    #[must_use]
    pub fn with_square_decay(self, square_decay: f64) -> Self {
        Self { square_decay, ..self }
    }

    /// Moves `parameters` against `gradient`. O(parameters).
    pub fn step(&mut self, parameters: &mut Matrix, gradient: &Matrix) {
        self.moments.resize(parameters.lanes().len(), Default::default());
        self.steps = self.steps.saturating_add(1);
        let rate = self.rate / (1.0 - MEAN_DECAY.powi(self.steps));
        let correction = (1.0 - self.square_decay.powi(self.steps)).sqrt().recip() as f32;
        let (kept, fresh) = (self.square_decay as f32, (1.0 - self.square_decay) as f32);
        let entries = parameters.lanes_mut().iter_mut().zip(gradient.lanes()).zip(&mut self.moments);
        crate::vectorized!(simd => for ((parameter, slope), [mean, square]) in entries {
            let slope = slope.load(simd);
            mean.store(mean.load(simd).mul_add(MEAN_DECAY, slope.mul_add(1.0 - MEAN_DECAY, FLOOR)));
            square.store(square.load(simd).mul_add(kept, (slope * fresh).mul_add(slope, FLOOR)));
            let step = mean.load(simd) * rate / square.load(simd).sqrt().mul_add(correction, 1e-8);
            // The floor alone must not move a parameter: padding and unused weights stay zero.
            parameter.store(mean.load(simd).abs().simd_gt(100.0 * FLOOR).select(parameter.load(simd) - step, parameter.load(simd)));
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_constant_gradient_moves_by_the_rate() {
        let (mut adam, mut point) = (Adam::new(0.1), Matrix::zeros(1, 3));
        for _ in 0..5 {
            adam.step(&mut point, &Matrix::from_fn(1, 3, |_, i| [30.0, -0.01, 0.0][i]));
        }
        let point = point.values(0);
        assert!((point[0] + 0.5).abs() < 1e-4 && (point[1] - 0.5).abs() < 1e-4 && point[2] == 0.0, "{point:?}");
    }
}
