//! Output and scratch memory for each job of a parallel loop.

use std::ops::Range;

use rayon::prelude::*;

use crate::padded::Padded;

/// One `T` for each job, on cache lines of its own: a list of effects, some counters, a scratch grid.
///
/// Job `n` takes the `n`th run of rows and writes to the `n`th value, with no lock. Reading the values
/// in turn then gives the order of the rows, however many jobs there are. Keep it between ticks, and
/// lists that are drained or cleared stop allocating.
///
/// ```
/// use rayon::prelude::*;
/// use swarmbench_engine::{PerJob, Split};
///
/// let mut health: Vec<u32> = (0..10_000).map(|id| id % 4000 + 1).collect();
/// let mut deaths = PerJob::new(Split::at_least(1000).count(health.len()), |_| Vec::new());
///
/// let length = deaths.job_length(health.len());
/// let jobs = deaths.par_ranges(0..health.len()).zip(health.par_chunks_mut(length));
/// jobs.for_each(|((ids, deaths), health)| {
///     for (id, health) in ids.zip(health) {
///         *health -= 1;
///         deaths.extend((*health == 0).then_some(id));
///     }
/// });
///
/// let dead: Vec<usize> = deaths.iter_mut().flat_map(|deaths| deaths.drain(..)).collect();
/// assert_eq!(dead, [0, 4000, 8000]);
/// ```
///
/// Rayon's `zip` stops at the shorter side. Cut the rows by [`Self::job_length`], or by a
/// [`Split`](crate::Split) that is [`at_most`](crate::Split::at_most) this long, and none is left out
/// even if the pool has grown.
#[derive(Clone, Debug)]
pub struct PerJob<T> {
    values: Vec<Padded<T>>,
}

impl<T> PerJob<T> {
    /// Calls `make` with the number of each of so many `jobs`.
    pub fn new(jobs: usize, make: impl FnMut(usize) -> T) -> Self {
        (0..jobs).map(make).collect()
    }

    /// Changes the number of jobs. The first ones keep their values, and `make` gives the new ones.
    pub fn resize_with(&mut self, jobs: usize, mut make: impl FnMut() -> T) {
        self.values.resize_with(jobs, || Padded(make()));
    }

    /// Drops the values of all but the first `jobs`.
    pub fn truncate(&mut self, jobs: usize) {
        self.values.truncate(jobs);
    }

    /// The number of jobs.
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether there are no jobs.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The items in a job, when all jobs share `items` evenly. Never 0.
    ///
    /// # Panics
    ///
    /// If there are items and no jobs.
    #[inline]
    pub fn job_length(&self, items: usize) -> usize {
        assert!(items == 0 || !self.is_empty(), "there is no job for {items} items");
        items.div_ceil(self.len().max(1)).max(1)
    }

    /// The values, in the order of their jobs.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &T> + Clone {
        self.values.iter().map(|value| &value.0)
    }

    /// The values, in the order of their jobs, to change or drain.
    #[inline]
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = &mut T> {
        self.values.iter_mut().map(|value| &mut value.0)
    }

    /// The values, to zip with the jobs of a later loop that reads them.
    #[inline]
    pub fn par_iter(&self) -> impl IndexedParallelIterator<Item = &T>
    where
        T: Sync,
    {
        self.values.par_iter().map(|value| &value.0)
    }

    /// The values, to zip with the jobs that write them.
    #[inline]
    pub fn par_iter_mut(&mut self) -> impl IndexedParallelIterator<Item = &mut T>
    where
        T: Send,
    {
        self.values.par_iter_mut().map(|value| &mut value.0)
    }

    /// Every value with its job's run of `items`, which is [`Self::job_length`] long. The last runs
    /// may be shorter or empty.
    ///
    /// # Panics
    ///
    /// If there are items and no jobs.
    #[inline]
    pub fn par_ranges(
        &mut self,
        items: Range<usize>,
    ) -> impl IndexedParallelIterator<Item = (Range<usize>, &mut T)>
    where
        T: Send,
    {
        let length = self.job_length(items.len());
        let start = move |job: usize| items.end.min(items.start + job * length);
        self.par_iter_mut().enumerate().map(move |(job, value)| (start(job)..start(job + 1), value))
    }
}

/// No jobs.
impl<T> Default for PerJob<T> {
    fn default() -> Self {
        Self { values: Vec::new() }
    }
}

impl<T> FromIterator<T> for PerJob<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self { values: values.into_iter().map(Padded).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::on_threads;

    #[test]
    fn output_is_in_the_order_of_the_items_for_any_jobs_and_threads() {
        for threads in [1, 3] {
            on_threads(threads, || {
                for jobs in [1, 2, 7, 64] {
                    let mut lists = PerJob::new(jobs, |_| Vec::new());
                    for items in [5..5, 5..6, 5..13, 0..1000] {
                        lists.par_ranges(items.clone()).for_each(|(run, list)| list.extend(run));
                        assert!(lists.iter_mut().flat_map(|list| list.drain(..)).eq(items));
                    }
                }
            });
        }
    }

    #[test]
    fn a_job_with_no_items_still_runs() {
        let mut lengths = PerJob::new(4, |_| usize::MAX);
        lengths.par_ranges(0..5).for_each(|(run, length)| *length = run.len());
        assert!(lengths.iter().eq(&[2, 2, 1, 0]));
    }

    #[test]
    fn no_two_values_share_a_pair_of_cache_lines() {
        let counters = PerJob::new(3, |_| 0_u8);
        assert!(counters.iter().all(|counter| std::ptr::from_ref(counter).addr().is_multiple_of(128)));
    }

    #[test]
    #[should_panic(expected = "no job for 3 items")]
    fn items_are_not_dropped_for_want_of_a_job() {
        PerJob::<u8>::default().job_length(3);
    }
}
