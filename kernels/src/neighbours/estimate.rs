//! How much work a radius means, found before doing it.

use swarmbench_engine::{Random, vectorised};

use super::distance_squared;

/// Up to so many agents, all pairs are counted.
const LEAST_SAMPLE: usize = 1024;

/// About the sum over all agents of their number of neighbours within `radius`.
///
/// It tests `8 × position.len()` pairs of a random sample, so it errs by about a tenth at 12 neighbours
/// an agent, and by less where there are more. Up to 1,024 agents it is exact.
pub fn estimate_pairs<const D: usize>(position: &[[f32; D]], radius: f32) -> f64 {
    let agents = position.len();
    if agents < 2 {
        return 0.0;
    }
    let mut sample: Vec<usize> = (0..agents.min(LEAST_SAMPLE)).collect();
    if agents > LEAST_SAMPLE {
        let mut random = Random::new(0, 0, 0);
        let draws = LEAST_SAMPLE.max(4 * agents.isqrt());
        sample = (0..draws).map(|_| random.below(agents as u64) as usize).collect();
        sample.sort_unstable();
        sample.dedup();
    }
    let sample: Vec<[f32; D]> = sample.into_iter().map(|agent| position[agent]).collect();
    let limit = radius * radius;
    let mut hits = 0;
    vectorised(
        #[inline(always)]
        || {
            for (index, &own) in sample.iter().enumerate() {
                let mut own_hits = 0_u32;
                for &other in &sample[..index] {
                    own_hits += u32::from(distance_squared(own, other) <= limit);
                }
                hits += u64::from(own_hits);
            }
        },
    );
    let pairs = |count: usize| count as f64 * (count - 1) as f64;
    2.0 * hits as f64 * (pairs(agents) / pairs(sample.len()))
}
