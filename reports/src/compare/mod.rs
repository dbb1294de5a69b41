//! Did a change make it slower? Pairs the cases of two runs, judges each pair, and applies the gate.

mod findings;
mod gate;
mod judge;
mod load;
mod pairing;
mod readings;
mod render;

pub use gate::{Comparison, Gate, GateResult};
pub(crate) use load::saw_scarce_cores;
