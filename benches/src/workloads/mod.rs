//! The built-in workloads: each adapts a kernel or a scenario to the harness.

mod ability;
mod ants;
mod arena;
mod carts;
mod columns;
mod creeps;
mod decay;
mod hunters;
mod indices;
mod lookahead;
mod nearest;
mod path;
#[cfg(feature = "peers")]
mod peers;
mod scan;
mod scenario;
mod schedule;
mod spread;

use crate::Bench;

pub(crate) fn add_to(bench: Bench) -> Bench {
    let bench = bench
        .workload::<decay::Field>()
        .workload::<spread::Pollution>()
        .workload::<lookahead::Vehicles>()
        .workload::<scan::Map>()
        .workload::<nearest::Hunt>()
        .workload::<path::Queries>()
        .workload::<scenario::Settled<swarmbench_scenarios::ants::World>>()
        .workload::<scenario::Settled<swarmbench_scenarios::carts::Carts>>();
    creeps::add_to(arena::add_to(hunters::add_to(ability::add_to(schedule::add_to(bench)))))
}
