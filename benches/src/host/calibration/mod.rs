//! Measures this machine's bandwidth and timing noise.

mod noise;
mod streams;

pub(crate) use self::{noise::*, streams::*};
