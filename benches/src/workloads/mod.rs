//! The built-in workloads, each of which adapts a kernel or a scenario to the harness.
//!
//! Each type here is one input. Write a [`Variant`](crate::Variant) over it, and hand that to
//! [`Bench::variant`](crate::Bench::variant).

mod ability;
mod ants;
mod arena;
mod carts;
mod circles;
mod columns;
mod creeps;
mod decay;
mod drawing;
mod flock;
mod hunters;
mod indices;
mod level;
mod lookahead;
mod nearest;
mod path;
#[cfg(feature = "peers")]
mod peers;
mod points;
mod recording;
mod scan;
mod scenario;
mod schedule;
mod spread;
mod stepper;

pub use self::{
    ability::{Deciding, Decisions},
    circles::Circles,
    decay::{Decay, Decayed},
    flock::{Flock, Tallies},
    lookahead::Lookahead,
    nearest::Nearest,
    path::{PathAnswer, PathBatch, Replan},
    scan::Scan,
    scenario::{Listed, MapCheck, Settled},
    schedule::Schedule,
    spread::Spread,
};
use crate::contract::erased::AnyWorkload;

/// The one list that the command line, `criterion` and the tests read.
pub(crate) fn all() -> Vec<AnyWorkload> {
    use swarmbench_scenarios::{ants, arena, carts, creeps, hunters};

    vec![
        AnyWorkload::new::<Decay>(),
        AnyWorkload::new::<Spread>(),
        AnyWorkload::new::<Lookahead>(),
        AnyWorkload::new::<Flock>(),
        AnyWorkload::new::<Circles>(),
        AnyWorkload::new::<Scan>(),
        AnyWorkload::new::<Nearest>(),
        AnyWorkload::new::<PathBatch>(),
        AnyWorkload::new::<Replan>(),
        AnyWorkload::new::<Deciding>(),
        AnyWorkload::new::<Schedule>(),
        AnyWorkload::new::<Settled<ants::World>>(),
        AnyWorkload::new::<Settled<carts::Carts>>(),
        AnyWorkload::new::<Settled<hunters::World>>(),
        AnyWorkload::new::<Settled<arena::Arena>>(),
        AnyWorkload::new::<Settled<creeps::World>>(),
    ]
}
