//! How a parallel loop is cut into rayon jobs.

/// More jobs than threads let a thread that finishes early take work from one that was held up.
const JOBS_PER_THREAD: usize = 4;

/// The rule by which one loop is cut into jobs for the current rayon pool.
///
/// Small work, and any work in a pool of one thread, is one job. Rayon runs a lone job on the calling
/// thread, so it never pays for waking a worker.
///
/// The cut depends on the number of threads, so a result must not depend on the cut. Give each job
/// its own rows to write, and collect anything else in a [`PerJob`](crate::PerJob).
///
/// ```
/// use rayon::prelude::*;
/// use swarmbench_engine::Split;
///
/// /// About 20 µs of work, which is what waking a worker can cost.
/// const HEAL: Split = Split::at_least(1 << 16);
///
/// let mut health = vec![0_u32; 200_000];
/// let length = HEAL.length(health.len());
/// health.par_chunks_mut(length).for_each(|chunk| chunk.fill(100));
/// assert!(length >= 1 << 16);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Split {
    least_work: usize,
    jobs_per_thread: usize,
    most_jobs: usize,
    least_shared: usize,
}

impl Split {
    /// Jobs of at least `work` units on average, and up to four for each thread. The caller picks
    /// the unit: agents, cells or words.
    ///
    /// # Panics
    ///
    /// If `work` is 0.
    pub const fn at_least(work: usize) -> Self {
        assert!(work > 0, "a job needs some work");
        Self { least_work: work, jobs_per_thread: JOBS_PER_THREAD, most_jobs: usize::MAX, least_shared: 0 }
    }

    /// Up to so many `jobs` for each thread: 1 where each job repeats some work or holds much memory,
    /// and more than four where jobs are uneven.
    pub const fn per_thread(self, jobs: usize) -> Self {
        Self { jobs_per_thread: jobs, ..self }
    }

    /// Up to so many `jobs` in all, such as the length of a [`PerJob`](crate::PerJob) that was made earlier.
    pub const fn at_most(self, jobs: usize) -> Self {
        Self { most_jobs: jobs, ..self }
    }

    /// One job for anything under `work` units. It suits a loop whose data would otherwise move between
    /// cores, because the loops around it stay on one thread up to that size.
    pub const fn shared_from(self, work: usize) -> Self {
        Self { least_shared: work, ..self }
    }

    /// The number of jobs for `work` units. Never 0.
    #[inline]
    pub fn count(self, work: usize) -> usize {
        let threads = rayon::current_num_threads();
        if threads == 1 || work < self.least_shared {
            return 1;
        }
        let most = threads.saturating_mul(self.jobs_per_thread).min(self.most_jobs);
        (work / self.least_work).min(most).max(1)
    }

    /// The items in a job, when each is one unit of work. Never 0, so it suits `par_chunks_mut`, which
    /// then makes at most [`Self::count`] jobs.
    #[inline]
    pub fn length(self, items: usize) -> usize {
        self.rows(items, 1)
    }

    /// As [`Self::length`], for `rows` that are `row_work` units each.
    #[inline]
    pub fn rows(self, rows: usize, row_work: usize) -> usize {
        rows.div_ceil(self.count(rows.saturating_mul(row_work))).max(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::on_threads;

    const HUNDRED: Split = Split::at_least(100);

    #[test]
    fn one_thread_or_little_work_makes_one_job() {
        assert_eq!(on_threads(1, || HUNDRED.count(usize::MAX)), 1);
        assert_eq!(on_threads(3, || [0, 199, 200].map(|work| HUNDRED.count(work))), [1, 1, 2]);
        assert_eq!(on_threads(3, || [499, 500].map(|work| HUNDRED.shared_from(500).count(work))), [1, 5]);
    }

    #[test]
    fn each_limit_caps_the_jobs() {
        let splits = [HUNDRED, HUNDRED.per_thread(1), HUNDRED.at_most(5), HUNDRED.at_most(0)];
        assert_eq!(on_threads(3, || splits.map(|split| split.count(usize::MAX))), [12, 3, 5, 1]);
    }

    #[test]
    fn chunks_of_the_length_are_never_more_than_the_count() {
        on_threads(3, || {
            for items in 0..2000_usize {
                assert!(items.div_ceil(HUNDRED.length(items)) <= HUNDRED.count(items), "{items} items");
            }
            assert_eq!(HUNDRED.rows(10, 50), 2);
            assert_eq!(HUNDRED.rows(24, usize::MAX), 2);
        });
    }
}
