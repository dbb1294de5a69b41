//! A tick as a list of named steps, for someone else to time.

use std::fmt;

use crate::critical_path::marks;

/// A stretch of a tick on one thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// The name of the phase.
    pub phase: &'static str,
    /// Whether this is one parallel job within the phase, rather than all of it.
    pub is_job: bool,
}

/// Whoever times the phases.
pub trait Observer: Sync {
    /// Calls `work` once, on this thread.
    fn observe(&self, span: Span, work: &mut dyn FnMut());
}

/// Runs the phases of a tick in view of an [`Observer`]. The default has none, and costs a branch.
///
/// ```
/// use rayon::prelude::*;
/// use swarmbench_engine::Phases;
///
/// fn tick(health: &mut [u32], phases: Phases) {
///     phases.run("heal", |phase| {
///         health.par_chunks_mut(4096).for_each(|chunk| phase.job(|| chunk.fill(100)));
///     });
///     phases.run("poison", |_| health[0] -= 1);
/// }
///
/// let mut health = [0, 50];
/// tick(&mut health, Phases::default());
/// assert_eq!(health, [99, 100]);
/// ```
#[derive(Clone, Copy, Default)]
pub struct Phases<'a> {
    observer: Option<&'a dyn Observer>,
}

/// A phase that is running.
#[derive(Clone, Copy, Debug)]
pub struct Phase<'a> {
    phases: Phases<'a>,
    name: &'static str,
}

impl<'a> Phases<'a> {
    /// Phases that `observer` sees.
    pub fn observed(observer: &'a dyn Observer) -> Self {
        Self { observer: Some(observer) }
    }

    /// Runs `work` as the phase `name`. Phases follow one another, and do not nest.
    pub fn run<R>(self, name: &'static str, work: impl FnOnce(Phase<'a>) -> R) -> R {
        marks::change_phase(Some(name));
        let result = self.within(Span { phase: name, is_job: false }, || work(Phase { phases: self, name }));
        marks::change_phase(None);
        result
    }

    fn within<R>(self, span: Span, work: impl FnOnce() -> R) -> R {
        // One call of `work` in the code, so that a large loop is not compiled twice.
        let mut work = Some(work);
        let mut result = None;
        let mut once = || result = work.take().map(|work| work());
        match self.observer {
            Some(observer) => observer.observe(span, &mut once),
            None => once(),
        }
        result.expect("an observer calls its work once")
    }
}

impl Phase<'_> {
    /// Runs `work` as one thread's part of the phase, so that a trace shows who did what and
    /// [`critical_path`](crate::critical_path) counts it as parallel. A job should take at least some microseconds.
    #[track_caller]
    pub fn job<R>(self, work: impl FnOnce() -> R) -> R {
        marks::job(|| self.phases.within(Span { phase: self.name, is_job: true }, work))
    }
}

impl fmt::Debug for Phases<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Phases").field("is_observed", &self.observer.is_some()).finish()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    #[test]
    fn an_observer_sees_each_job_end_before_its_phase() {
        struct Log(Mutex<Vec<(&'static str, bool)>>);
        impl Observer for Log {
            fn observe(&self, span: Span, work: &mut dyn FnMut()) {
                work();
                self.0.lock().unwrap().push((span.phase, span.is_job));
            }
        }
        let log = Log(Mutex::default());
        assert_eq!(Phases::observed(&log).run("walk", |phase| phase.job(|| 7)), 7);
        assert_eq!(*log.0.lock().unwrap(), [("walk", true), ("walk", false)]);
    }
}
