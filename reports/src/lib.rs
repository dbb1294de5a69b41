//! The run file of swarmbench, the statistics drawn from it, and its renderers.
//!
//! Goals, in order: claim no more than the samples support, open every run file ever written, keep
//! users' text as text. This crate depends on no other part of swarmbench.
//!
//! ```
//! use swarmbench_reports::{Run, terminal};
//!
//! let run = Run::from_json(r#"{"format": 1, "machines": [{"cpu": "Z80"}], "cases": [
//!     {"workload": "path", "variant": "tuned", "size": 10, "threads": 1, "status": "ok",
//!      "items": 10, "median_ns": 5000, "samples_ns": [5000, 4900, 5200, 5000, 5100]}]}"#)?;
//! assert!(terminal::timings(&run.cases).contains("500 ns"));
//! # Ok::<(), swarmbench_reports::ReadError>(())
//! ```

mod analysis;
mod budget;
mod capacity;
mod case;
mod columns;
mod compare;
mod contention;
mod document;
pub mod export;
mod frames;
mod gather;
mod history;
pub mod html;
mod ladder;
mod latency;
mod machines;
mod merge;
mod names;
mod phases;
mod pictures;
mod ranking;
mod ratio;
mod remarks;
mod run;
mod searches;
mod shard;
mod summary;
mod table;
pub mod terminal;
mod titles;
pub mod units;
mod verdict;
mod yardstick;

pub use capacity::Capacity;
pub use case::{Case, Input, Status, Verified};
pub use compare::{Comparison, Gate, GateResult};
pub use document::Document;
pub use frames::Frames;
pub use latency::{Latency, LatencyRecorder, Percentile};
pub use phases::Phase;
pub use ratio::Ratio;
pub use run::{Machine, ReadError, Run, Shard};
pub use yardstick::Yardstick;
