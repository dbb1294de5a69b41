//! The built-in workloads, each of which adapts a kernel or a scenario to the harness.
//!
//! Each type here is one input. Write a [`Variant`](crate::Variant) over it, and hand that to
//! [`Bench::variant`].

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
pub(crate) mod paces;
mod path;
#[cfg(feature = "peers")]
mod peers;
mod scan;
mod scenario;
mod schedule;
mod spread;

pub use self::{
    decay::{Decay, Decayed},
    lookahead::Lookahead,
    nearest::Nearest,
    path::{PathAnswer, PathBatch},
    scan::Scan,
    spread::Spread,
};
use crate::Bench;

pub(crate) fn add_to(bench: Bench) -> Bench {
    let bench = bench
        .workload::<Decay>()
        .workload::<Spread>()
        .workload::<Lookahead>()
        .workload::<Scan>()
        .workload::<Nearest>()
        .workload::<PathBatch>()
        .workload::<scenario::Settled<swarmbench_scenarios::ants::World>>()
        .workload::<scenario::Settled<swarmbench_scenarios::carts::Carts>>();
    creeps::add_to(arena::add_to(hunters::add_to(ability::add_to(schedule::add_to(bench)))))
}
