//! The built-in workloads: each adapts a kernel or a scenario to the harness.

mod ants;
mod path;
mod scenario;

use crate::Bench;

pub(crate) fn add_to(bench: Bench) -> Bench {
    bench.workload::<path::Queries>().workload::<scenario::Settled<swarmbench_scenarios::ants::World>>()
}
