//! What a workload and its variants promise the harness.

mod description;
pub(crate) mod erased;
mod param;
mod probe;
mod request;
pub(crate) mod simulation;
mod slice;
mod variant;
mod workload;

pub use description::{Description, Source};
pub use param::Param;
pub(crate) use param::json_number;
pub use probe::Probe;
pub use request::{Footprint, Request};
pub use slice::Slice;
pub use variant::{Method, Variant};
pub use workload::{SetUp, SpotCheck, Workload};

/// The variant that defines the right answer.
pub(crate) const REFERENCE: &str = "reference";
/// The variant that we would ship.
pub(crate) const TUNED: &str = "tuned";
