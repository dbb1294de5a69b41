//! `schedule` as a workload.

pub(super) fn add_to(bench: crate::Bench) -> crate::Bench {
    bench
}
