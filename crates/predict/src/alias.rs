//! Weighted draws in constant time.

use std::hint::select_unpredictable;

use linklab_graph::Stream;
use rand::Rng;

use crate::walks::below;

/// Walker's alias table. A draw takes one random number and no branch, for inner loops.
pub struct Alias {
    /// For each index, the chance of keeping it, and the index to give otherwise.
    slots: Vec<(u32, u32)>,
}

impl Alias {
    /// A table for indices in proportion to `weights`, or uniform if all are zero. O(weights).
    pub fn new(weights: &[f32]) -> Self {
        let total: f64 = weights.iter().map(|&weight| f64::from(weight)).sum();
        let scale = weights.len() as f64 / total.max(f64::from(f32::MIN_POSITIVE));
        let mut masses: Vec<_> = weights.iter().map(|&weight| f64::from(weight) * scale).collect();
        let mut slots: Vec<_> = (0..weights.len() as u32).map(|index| (u32::MAX, index)).collect();
        let (mut light, mut heavy): (Vec<_>, Vec<_>) = (0..weights.len()).partition(|&index| masses[index] < 1.0);
        while let (Some(index), Some(&donor)) = (light.pop(), heavy.last()) {
            slots[index] = ((masses[index] * f64::from(u32::MAX)) as u32, donor as u32);
            masses[donor] -= 1.0 - masses[index];
            if masses[donor] < 1.0 {
                light.extend(heavy.pop());
            }
        }
        Self { slots }
    }

    /// One index.
    #[inline(always)]
    pub fn draw(&self, stream: &mut Stream) -> u32 {
        let bits = stream.next_u64();
        let index = below((bits >> 32) as u32, self.slots.len());
        let (keep_below, other) = self.slots[index];
        select_unpredictable((bits as u32) < keep_below, index as u32, other)
    }
}

#[cfg(test)]
mod tests {
    use linklab_graph::Seed;

    use super::*;

    #[test]
    fn draws_follow_the_weights() {
        let weights = [0.1, 0.0, 0.55, 0.05, 0.3];
        let (alias, stream) = (Alias::new(&weights), &mut Seed::new(0).stream());
        let mut shares = [0.0_f64; 5];
        (0..100_000).for_each(|_| shares[alias.draw(stream) as usize] += 1e-5);
        assert!(
            shares.iter().zip(weights).all(|(share, weight)| (share - f64::from(weight)).abs() < 0.005),
            "{shares:?}"
        );
        assert_eq!(shares[1], 0.0);
    }
}
