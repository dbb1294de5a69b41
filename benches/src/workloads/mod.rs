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
mod stepper;

pub use self::{
    ability::{Deciding, Decisions},
    decay::{Decay, Decayed},
    lookahead::Lookahead,
    nearest::Nearest,
    path::{PathAnswer, PathBatch},
    scan::Scan,
    scenario::Settled,
    schedule::Schedule,
    spread::Spread,
};
use crate::Bench;

pub(crate) fn add_to(bench: Bench) -> Bench {
    use swarmbench_scenarios::{ants, arena, carts, creeps, hunters};

    bench
        .workload::<Decay>()
        .workload::<Spread>()
        .workload::<Lookahead>()
        .workload::<Scan>()
        .workload::<Nearest>()
        .workload::<PathBatch>()
        .workload::<Deciding>()
        .workload::<Schedule>()
        .workload::<Settled<ants::World>>()
        .workload::<Settled<carts::Carts>>()
        .workload::<Settled<hunters::World>>()
        .workload::<Settled<arena::Arena>>()
        .workload::<Settled<creeps::World>>()
}
