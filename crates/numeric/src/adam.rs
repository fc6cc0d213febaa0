//! The Adam optimiser.

/// Gradient descent scaled by bias-corrected running moments, with PyTorch's constants.
///
/// > θ ← θ − rate · m̂ / (√v̂ + 10⁻⁸), with decays 0.9 for m and 0.999 for v
///
/// # Reference
/// Kingma and Ba, "Adam: a method for stochastic optimization", ICLR 2015.
#[derive(Clone, Debug)]
pub struct Adam {
    rate: f32,
    steps: i32,
    moments: Vec<(f32, f32)>,
}

impl Adam {
    /// An optimiser that has taken no step.
    pub fn new(rate: f32) -> Self {
        Self { rate, steps: 0, moments: Vec::new() }
    }

    /// Moves `parameters` against `gradient`. O(parameters).
    pub fn step(&mut self, parameters: &mut [f32], gradient: &[f32]) {
        self.moments.resize(parameters.len(), (0.0, 0.0));
        self.steps += 1;
        let mean_correction = 1.0 - 0.9_f32.powi(self.steps);
        let square_correction = 1.0 - 0.999_f32.powi(self.steps);
        for ((parameter, slope), (mean, square)) in parameters.iter_mut().zip(gradient).zip(&mut self.moments) {
            *mean = 0.9 * *mean + 0.1 * slope;
            *square = 0.999 * *square + 0.001 * slope * slope;
            *parameter -= self.rate * (*mean / mean_correction) / ((*square / square_correction).sqrt() + 1e-8);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_constant_gradient_moves_by_the_rate() {
        let (mut adam, mut point) = (Adam::new(0.1), [0.0; 3]);
        for _ in 0..5 {
            adam.step(&mut point, &[30.0, -0.01, 0.0]);
        }
        assert!(point.iter().zip([-0.5, 0.5, 0.0]).all(|(a, b)| (a - b).abs() < 1e-4), "{point:?}");
    }
}
