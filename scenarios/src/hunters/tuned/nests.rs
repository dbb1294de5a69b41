//! New nests and raids.

use std::mem;

use rayon::prelude::*;
use swarmbench_engine::{PerJob, Phase, Split};
use swarmbench_kernels::nearest::LatticeIndex;

use super::{
    Sharing,
    hints::{for_each_hinted, prefetch_around},
};
use crate::hunters::{
    founding::{BASE_RADIUS_CELLS, Site},
    ground::Ground,
    index::{Indices, apply_changes},
};

/// The tries to found a nest, for some microseconds of work in a job.
const SPLIT: Split = Split::at_least(4).per_thread(1).shared_from(32);

/// The sites that each job has found.
#[derive(Debug)]
pub(super) struct Nests(PerJob<Vec<Site>>);

impl Nests {
    pub(super) fn new(ground: &Ground) -> Self {
        let attempts = ground.founding_attempts().len() + 1;
        let jobs = SPLIT.count(attempts);
        Self(PerJob::new(jobs, |_| Vec::with_capacity(attempts.div_ceil(jobs))))
    }

    /// Does what [`Ground::found_nests`] does. A new base never makes room, so all sites are found first.
    pub(super) fn found(&mut self, ground: &mut Ground, phase: Phase) {
        self.0.par_ranges(ground.founding_attempts()).for_each(|(attempts, sites)| {
            sites.clear();
            phase.job(|| sites.extend(attempts.filter_map(|attempt| ground.find_site(attempt))));
        });
        let hint = |Ground { enemies, .. }: &Ground, site: &Site| {
            let radius = BASE_RADIUS_CELLS as usize;
            let (x, y) = site.cell.xy();
            prefetch_around(&enemies.obstacles, (x, y), radius);
            prefetch_around(&enemies.avoided, (x, y), radius);
            (y.saturating_sub(radius)..=y + radius).for_each(|y| enemies.prefetch((x, y)));
        };
        for_each_hinted(ground, self.0.iter().flatten(), hint, |ground, site| ground.settle(site.clone()));
    }
}

/// Runs the raids, which change no list, while the indices catch up with the lists.
pub(super) fn raid_and_index(
    ground: &mut Ground,
    indices: &mut Indices<LatticeIndex>,
    sharing: Sharing,
    phase: Phase,
) {
    let mut of_targets = mem::take(&mut ground.target_lists.list_changes);
    let mut of_groups = mem::take(&mut ground.groups.list_changes);
    let index = || {
        phase.job(|| {
            apply_changes(&mut indices.fresh, &mut of_targets);
            apply_changes(&mut indices.unfilled, &mut of_groups);
        });
    };
    sharing.join(index, || ground.raid(phase));
    ground.target_lists.list_changes = of_targets;
    ground.groups.list_changes = of_groups;
}
