//! One step of FLAME GPU's Circles model.
//!
//! Each other agent at a distance `d` with `0 < d < radius` contributes the unit vector towards it, times
//! `0.05 × sin(−2 × 3.141 × d / radius)`. All agents move at once, each by the mean of its contributions.
//! Positions must be finite.
//!
//! The sine is a fixed polynomial and the sum is in fixed point, so every variant gives the same bits. For
//! coordinates under 1,000, an agent with no other within 1e-4 of the radius ends within 1e-4 of where the
//! same step in `f64` puts it.
//!
//! ```
//! use swarmbench_kernels::{circles::{self, Rule}, neighbours::Neighbours};
//!
//! // At a quarter of the radius, two agents push each other away hardest.
//! let position = [[0.0, 0.0, 0.0], [0.5, 0.0, 0.0]];
//! let mut result = position;
//! circles::tuned(&position, Rule::new(2.0), &mut result, &mut Neighbours::default());
//! assert!((result[0][0] + 0.05).abs() < 1e-5 && (result[1][0] - 0.55).abs() < 1e-5);
//! ```

mod block;
mod grid;
mod reference;

pub use block::block as tuned;
pub use grid::{TypicalScratch, typical};
use rayon::prelude::*;
pub use reference::{moved, reference};
use swarmbench_engine::{Split, job};

use crate::{
    neighbours::{array_of, delta, length_squared},
    spatial::point::assert_ids_fit,
};

/// `sin(−2 × 3.141 × t) / t` in rising powers of `t²`. The sine that it gives for `t` from 0 to 1 is off by
/// at most 3e-5. With `t = d / radius`, a contribution needs neither a root nor a division.
const SINE: [f32; 7] = [-6.281_646, 41.304_806, -81.378_96, 75.872_19, -40.122_787, 12.461_796, -1.854_240_7];

/// The length of the strongest contribution.
const STRENGTH: f64 = 0.05;

/// Contributions are rounded to whole steps, of which so many make one unit of length.
const STEPS_PER_UNIT: f64 = (1 << 20) as f64;

/// How far agents act on each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    radius: f32,
    /// `1 / radius²`.
    inverse_limit: f32,
    /// [`SINE`], scaled so that it turns a difference of positions into steps.
    weights: [f32; SINE.len()],
}

impl Rule {
    /// Agents act on those nearer than `radius`.
    ///
    /// # Panics
    ///
    /// Unless `radius` is finite and above 0.
    pub fn new(radius: f32) -> Self {
        assert!(radius.is_finite() && radius > 0.0, "the radius is {radius}, and must be finite and above 0");
        let wide = f64::from(radius);
        Self {
            radius: radius.min(f32::MAX.sqrt()),
            inverse_limit: ((1.0 / (wide * wide)) as f32).min(f32::MAX),
            weights: SINE
                .map(|coefficient| (f64::from(coefficient) * (STRENGTH * STEPS_PER_UNIT / wide)) as f32),
        }
    }

    /// The distance from which agents no longer act on each other. It is held to one whose square is finite.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The square of the radius.
    #[inline]
    pub fn limit(&self) -> f32 {
        self.radius * self.radius
    }

    /// Whether an agent that lies `delta` away contributes. A tiny delta does, though its square is 0.
    #[inline(always)]
    fn acts(&self, delta: [f32; 3]) -> bool {
        let magnitudes = (delta[0].to_bits() | delta[1].to_bits() | delta[2].to_bits()) & i32::MAX as u32;
        (length_squared(delta) < self.limit()) & (magnitudes != 0)
    }

    /// What it contributes if it [acts](Self::acts), in steps.
    #[inline(always)]
    fn contribution(&self, delta: [f32; 3]) -> [i32; 3] {
        // A sum with this has no bits left for a fraction, so it rounds to even. Unlike a cast, it vectorises.
        const ROUND: f32 = (3 << 22) as f32;
        let u = length_squared(delta) * self.inverse_limit;
        let u2 = u * u;
        let w = self.weights;
        // Estrin's scheme: Horner's is one long chain, for which vector code waits.
        let weight = (w[0] + w[1] * u) + (w[2] + w[3] * u) * u2 + ((w[4] + w[5] * u) + w[6] * u2) * (u2 * u2);
        array_of(|axis| (delta[axis] * weight + ROUND).to_bits().wrapping_sub(ROUND.to_bits()) as i32)
    }
}

/// The contributions to one agent's step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Force {
    steps: [i64; 3],
    count: i64,
}

impl Force {
    /// Adds the contribution of `other` to `own`, if it makes one.
    #[inline(always)]
    pub fn add(&mut self, rule: &Rule, own: [f32; 3], other: [f32; 3]) {
        let delta = delta(own, other);
        if length_squared(delta) < rule.limit() && rule.acts(delta) {
            self.count += 1;
            for (sum, steps) in self.steps.iter_mut().zip(rule.contribution(delta)) {
                *sum += i64::from(steps);
            }
        }
    }

    /// Where the agent at `own` ends.
    #[inline]
    pub fn moved(self, own: [f32; 3]) -> [f32; 3] {
        let units_per_step = (1.0 / STEPS_PER_UNIT) as f32 / self.count.max(1) as f32;
        array_of(|axis| own[axis] + self.steps[axis] as f32 * units_per_step)
    }
}

fn assert_one_row_an_agent(position: &[[f32; 3]], result: &[[f32; 3]]) {
    assert_eq!(position.len(), result.len(), "the columns differ in length");
    assert_ids_fit(position.len());
}

/// Writes where each agent has `moved`, in jobs that `split` cuts.
fn write_results(result: &mut [[f32; 3]], split: Split, moved: impl Fn(usize) -> [f32; 3] + Sync) {
    let length = split.length(result.len());
    result.par_chunks_mut(length).enumerate().for_each(|(index, result)| {
        job(|| (index * length..).zip(result).for_each(|(agent, result)| *result = moved(agent)));
    });
}
