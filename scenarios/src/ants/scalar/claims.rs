//! Gathers the claims of all jobs, and grants them as if the ants had come in order of id.

use swarmbench_engine::{PerJob, Split};

use crate::ants::food::AntClaim;

/// The fewest ants worth a job of `walk`: about 50 µs of work.
const WALK: Split = Split::at_least(4096);

/// The claims of one tick.
#[derive(Debug)]
pub(super) struct Claims {
    /// The claims that each job of `walk` found.
    pub(super) by_job: PerJob<Vec<AntClaim>>,
    all: Vec<AntClaim>,
}

impl Claims {
    /// Empty lists for so many `ants`.
    pub(super) fn new(ants: usize) -> Self {
        let jobs = WALK.count(ants);
        let list = |ants| Vec::with_capacity(AntClaim::room(ants));
        Self { by_job: PerJob::new(jobs, |_| list(ants.div_ceil(jobs))), all: list(ants) }
    }

    /// Empties the lists of the jobs, and gives their claims in the order for granting.
    pub(super) fn sorted(&mut self) -> &[AntClaim] {
        self.all.clear();
        self.by_job.iter_mut().for_each(|claims| self.all.append(claims));
        self.all.sort_unstable_by_key(AntClaim::rank);
        &self.all
    }
}
