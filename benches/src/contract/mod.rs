//! What a workload and its variants promise the harness.

pub(crate) mod arrays;
mod cost;
mod description;
pub(crate) mod erased;
mod error;
mod fault;
pub(crate) mod files;
mod level_options;
pub(crate) mod numbers;
mod param;
mod probe;
mod request;
mod shape;
pub(crate) mod simulation;
mod slice;
mod source;
mod stream;
mod variant;
mod workload;

pub use arrays::{Array, Dump, Element};
pub use cost::Cost;
pub use description::Description;
pub use error::Error;
pub(crate) use fault::{Failure, Fault};
pub(crate) use level_options::{LevelFormat, LevelOptions};
pub use param::Param;
pub use probe::Probe;
pub(crate) use request::InputFile;
pub use request::{Footprint, Request};
pub use shape::Shape;
pub use slice::Slice;
pub use source::Source;
pub(crate) use stream::{BYTES_MOVED, MemoryBound, Stream};
pub use variant::{Method, Variant};
pub use workload::{SetUp, SpotCheck, Workload};

/// The variant that defines the right answer.
pub(crate) const REFERENCE: &str = "reference";
/// The variant that we would ship.
pub(crate) const TUNED: &str = "tuned";
/// The variant that is the default baseline, unless its workload names another.
pub(crate) const TYPICAL: &str = "typical";
