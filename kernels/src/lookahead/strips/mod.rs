//! Cut the world into tall strips, sort each along its length, and test each vehicle against its neighbours
//! in that order.
//!
//! It sorts once where the [grid](super::grid) sorts twice, because a probe travels with its vehicle. That
//! suits traffic that is sparse at the scale of a probe's reach. It declines anything else.

mod chunk;
mod columns;
mod layout;
mod strip;

use chunk::{CHUNK, Chunk};
use glam::Vec2;
use layout::Sample;
use rayon::prelude::*;
use strip::Strip;
use swarmbench_engine::job;

use super::{LEAST_SHARED, Rule};
use crate::spatial::slot_sort::BandScratch;

/// Working memory: 24 bytes a vehicle, and a strip for each thread.
#[derive(Debug, Default)]
pub(super) struct Strips {
    sample: Sample,
    chunks: Vec<Chunk>,
    strips: BandScratch<Strip>,
}

impl Strips {
    /// Finds each vehicle's blocker, unless strips do not suit the input, and says whether it did.
    pub(super) fn answer(
        &mut self,
        position: &[Vec2],
        heading: &[Vec2],
        rule: Rule,
        blocker: &mut [i32],
    ) -> bool {
        let Self { sample, chunks, strips } = self;
        let count = position.len();
        let Some(layout) = sample.layout(position, heading, rule) else { return false };
        chunks.resize_with(chunks.len().max(count.div_ceil(CHUNK)), Chunk::default);
        let chunks = &mut chunks[..count.div_ceil(CHUNK)];
        // Until the last step, `blocker` holds where each vehicle went in its chunk.
        let jobs = (
            &mut *chunks,
            position.par_chunks(CHUNK),
            heading.par_chunks(CHUNK),
            blocker.par_chunks_mut(CHUNK),
        );
        let is_grouped = jobs
            .into_par_iter()
            .with_max_len(1)
            .all(|(chunk, position, heading, places)| job(|| chunk.fill(position, heading, layout, places)));
        if !is_grouped {
            return false;
        }

        let chunks = &*chunks;
        let all = 0..layout.strips.cells();
        strips.prepare(count, all.len(), rayon::current_num_threads());
        strips.reserve(all.clone().map(|strip| strip::length(chunks, strip)));
        strips.iter_mut().for_each(|strip| strip.start(layout));
        let job_strips = if count < LEAST_SHARED { all.len() } else { 1 };
        let is_answered = all
            .into_par_iter()
            .with_min_len(job_strips)
            .all(|strip| job(|| strips.with(strip, |scratch| scratch.answer(chunks, layout, strip))));
        if is_answered {
            chunks
                .par_iter()
                .zip(blocker.par_chunks_mut(CHUNK))
                .for_each(|(chunk, places)| job(|| chunk.ungroup(places)));
        }
        is_answered
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use swarmbench_engine::Random;

    use super::*;
    use crate::lookahead::{TypicalScratch, all_pairs, typical};

    const RULE: Rule = Rule::new(1.1, 1.5);

    /// Vehicles on half tiles, where many distances tie.
    fn traffic(count: usize, seed: u64) -> (Vec<Vec2>, Vec<Vec2>) {
        let mut random = Random::new(seed, 0, 0);
        let side = 2 * (12 * count).isqrt() as u64;
        let mut vehicle = || {
            let position = vec2(random.below(side) as f32, random.below(side) as f32) / 2.0 - 100.0;
            (position, [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y, Vec2::ZERO][random.below(5) as usize])
        };
        (0..count).map(|_| vehicle()).unzip()
    }

    /// Whether the strips answered. If so, the answer is checked.
    fn answers(strips: &mut Strips, position: &[Vec2], heading: &[Vec2]) -> bool {
        let mut expected = vec![-2; position.len()];
        typical(position, heading, RULE, &mut expected, &mut TypicalScratch::default());
        let mut blocker = vec![-3; position.len()];
        let has_answered = strips.answer(position, heading, RULE, &mut blocker);
        assert!(!has_answered || blocker == expected, "{} vehicles", position.len());
        has_answered
    }

    #[test]
    fn sparse_traffic_is_answered_exactly_at_awkward_sizes() {
        let mut strips = Strips::default();
        for (seed, count) in (0..).zip([CHUNK + 1, all_pairs::MOST_VEHICLES + 1, 3 * CHUNK, 1001, CHUNK - 1])
        {
            let (position, heading) = traffic(count, seed);
            assert!(answers(&mut strips, &position, &heading), "{count} vehicles");
        }
    }

    #[test]
    fn a_long_probe_or_a_pile_that_the_sample_may_miss_is_declined() {
        let mut strips = Strips::default();
        let (mut position, mut heading) = traffic(40_000, 1);
        position[7] = Vec2::ZERO;
        heading[7] = vec2(0.0, 500.0);
        assert!(!answers(&mut strips, &position, &heading));
        heading[7] = Vec2::X;
        position[..500].fill(Vec2::ONE);
        assert!(!answers(&mut strips, &position, &heading));
    }
}
