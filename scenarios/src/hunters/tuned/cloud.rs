//! A tick's slice of the cloud, as bands of rows that are spread, fed and marked side by side.

use rayon::prelude::*;
use swarmbench_engine::{PerJob, Phase, Split, vectorised};
use swarmbench_kernels::spread;

use crate::{
    hunters::cloud::{Cloud, RULE, SPREAD_TICKS, emit},
    scenario::bits::bits_where,
};

/// The chunks for about 15 µs of work in a band. A band copies two rows, so a thread has only one.
const SPLIT: Split = Split::at_least(1 << 15).per_thread(1).shared_from(1 << 18);

#[derive(Debug)]
pub(super) struct Bands(PerJob<Band>);

#[derive(Debug)]
struct Band {
    /// The old values of the rows just outside the band.
    above: Vec<u32>,
    below: Vec<u32>,
    scratch: spread::Scratch,
}

impl Bands {
    pub(super) fn new(cloud: &Cloud) -> Self {
        let side = cloud.pollution.width();
        Self(PerJob::new(SPLIT.count(side * side.div_ceil(SPREAD_TICKS as usize)), |_| {
            let mut band =
                Band { above: vec![0; side], below: vec![0; side], scratch: spread::Scratch::default() };
            // One row gives the scratch all the memory that it needs.
            spread::tuned_band(&mut vec![0; side], &band.above, &band.below, RULE, &mut band.scratch);
            band
        }))
    }

    /// Does what [`Cloud::sweep`] does.
    pub(super) fn sweep(&mut self, cloud: &mut Cloud, now: u32, phase: Phase) {
        let side = cloud.pollution.width();
        let due = cloud.rows_due(now);
        if due.is_empty() {
            return;
        }
        // All edges are copied before any band is overwritten, so the order of the bands cannot show.
        self.0.par_ranges(due.clone()).for_each(|(rows, band)| {
            phase.job(|| {
                let follows_last_tick = rows.start == due.start && due.start > 0;
                let above = if follows_last_tick {
                    &cloud.carried
                } else {
                    cloud.pollution.row(rows.start.saturating_sub(1))
                };
                band.above.copy_from_slice(above);
                band.below.copy_from_slice(cloud.pollution.row(rows.end.min(side - 1)));
            });
        });
        cloud.carried.copy_from_slice(cloud.pollution.row(due.end - 1));

        let length = self.0.job_length(due.len());
        let stride = cloud.polluted.words_per_row();
        let pollution =
            cloud.pollution.cells_mut()[due.start * side..due.end * side].par_chunks_mut(length * side);
        let bits =
            cloud.polluted.words_mut()[due.start * stride..due.end * stride].par_chunks_mut(length * stride);
        (self.0.par_ranges(due), pollution, bits).into_par_iter().for_each(
            |((rows, band), pollution, bits)| {
                phase.job(|| {
                    spread::tuned_band(pollution, &band.above, &band.below, RULE, &mut band.scratch);
                    emit(&cloud.sources, rows, side, pollution);
                    vectorised(
                        #[inline(always)]
                        || {
                            pollution
                                .chunks(side)
                                .zip(bits.chunks_mut(stride))
                                .for_each(|(row, bits)| mark(row, bits))
                        },
                    );
                });
            },
        );
    }
}

/// Sets a bit for each chunk of a row that holds pollution.
#[inline(always)]
fn mark(row: &[u32], bits: &mut [u64]) {
    let (groups, rest) = row.as_chunks();
    for (word, group) in bits.iter_mut().zip(groups) {
        *word = bits_where(group, |held| held > 0);
    }
    if let Some(word) = bits.get_mut(groups.len()) {
        *word = rest.iter().rev().fold(0, |word, &held| word << 1 | u64::from(held > 0));
    }
}
