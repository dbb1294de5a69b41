//! Takes times. docs/method.md gives the reason for each step.
//!
//! [`passes`] is the one loop that starts, warms, restores and times, and [`instruments`] watch it.
//! [`rounds`] is the one scheduler, which a policy steers.

pub(crate) mod bandwidth;
mod bound;
mod caller;
pub(crate) mod capacity;
mod case_run;
mod extras;
mod first_pass;
mod harness;
mod input;
mod instruments;
mod passes;
#[cfg(all(feature = "profile", unix))]
pub(crate) mod profile;
pub(crate) mod rounds;
mod sample;
mod setup;
mod tail;
mod thumbnail;
pub(crate) mod unpaired;

pub(crate) use self::{
    caller::Caller,
    case_run::{CaseRun, set_metrics},
    first_pass::FirstPass,
    harness::{Harness, Settings},
    input::MadeInput,
    passes::{Ended, LONGEST_WARM_UP_NS},
    sample::sample_here,
    setup::Prepared,
};
