//! What stands in for the counters in a build that has none.

pub(crate) struct Counters;

impl Counters {
    pub(super) fn open() -> Self {
        Self
    }

    pub(super) fn refusal(&self) -> Option<String> {
        Some("counters need Linux and a build with the feature `counters`".to_owned())
    }

    pub(crate) fn is_empty(&self) -> bool {
        true
    }

    pub(crate) fn during<R>(&mut self, work: impl FnOnce() -> R) -> R {
        work()
    }

    pub(super) fn totals(self) -> impl Iterator<Item = (&'static str, Option<f64>)> {
        std::iter::empty()
    }
}
