//! The built-in workloads: each adapts a kernel or a scenario to the harness.

mod ants;
mod carts;
mod path;
mod scenario;

use crate::Bench;

pub(crate) fn add_to(bench: Bench) -> Bench {
    bench
        .workload::<path::Queries>()
        .workload::<scenario::Settled<swarmbench_scenarios::ants::World>>()
        .workload::<scenario::Settled<swarmbench_scenarios::carts::Carts>>()
}
