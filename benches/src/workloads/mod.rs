//! The built-in workloads: each adapts a kernel or a scenario to the harness.

mod ants;
mod carts;
mod columns;
mod decay;
mod indices;
mod lookahead;
mod nearest;
mod path;
#[cfg(feature = "peers")]
mod peers;
mod scan;
mod scenario;
mod spread;

use crate::Bench;

pub(crate) fn add_to(bench: Bench) -> Bench {
    bench
        .workload::<decay::Field>()
        .workload::<spread::Pollution>()
        .workload::<lookahead::Vehicles>()
        .workload::<scan::Map>()
        .workload::<nearest::Hunt>()
        .workload::<path::Queries>()
        .workload::<scenario::Settled<swarmbench_scenarios::ants::World>>()
        .workload::<scenario::Settled<swarmbench_scenarios::carts::Carts>>()
}
