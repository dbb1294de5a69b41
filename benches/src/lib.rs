//! A benchmark engine for game-agent kernels.
//!
//! Goals, in order: never rank a wrong answer, time only the work, say how sure each ratio is. It
//! suits kernels from a microsecond to minutes that have several implementations; for a lone
//! function with no reference to check it against, use `criterion`.
//!
//! Implement [`Workload`] for an input, and a [`Bench`] gives it the whole command line:
//!
//! ```
//! use swarmbench::{Bench, Checksum, Description, Error, Footprint, Request, Variant, Workload};
//!
//! struct Heights(Vec<u64>);
//!
//! impl Workload for Heights {
//!     type Answer = u64;
//!
//!     fn describe() -> Description {
//!         Description::kernel("peak", "The greatest height").size(10_000)
//!     }
//!     fn variants() -> Vec<Variant<Self>> {
//!         vec![
//!             Variant::from_fn("reference", |Self(all)| all.iter().copied().max().unwrap_or(0)),
//!             Variant::from_fn("tuned", |Self(all)| all.iter().fold(0, |peak, &next| peak.max(next))),
//!         ]
//!     }
//!     fn footprint(request: &Request) -> Result<Footprint, Error> {
//!         Ok(Footprint::new(request.size() as f64 * 8.0, 0.0))
//!     }
//!     fn make(request: &Request) -> Result<Self, Error> {
//!         Ok(Self((0..request.size() as u64).map(|at| (at ^ request.seed()) % 977).collect()))
//!     }
//!     fn items(&self) -> usize {
//!         self.0.len()
//!     }
//!     fn digest(&self) -> Checksum {
//!         Checksum::of_rows(self.0.iter().copied())
//!     }
//!     fn checksum(peak: &u64) -> Checksum {
//!         Checksum::of_rows([*peak])
//!     }
//! }
//!
//! let status = Bench::new().workload::<Heights>().main_with(["bench", "verify", "peak"]);
//! assert_eq!(status, std::process::ExitCode::SUCCESS);
//! ```

#[cfg(doctest)]
#[doc = include_str!("../../docs/own-variant.md")]
struct OwnVariantPage;

mod bench;
mod cli;
mod contract;
mod host;
mod measure;
mod plan;
mod protocol;
mod subject;
mod timer;
mod verify;
pub mod workloads;

pub use bench::Bench;
pub use contract::{
    Array, Cost, Description, Dump, Element, Error, Footprint, Method, Param, Probe, Request, SetUp, Shape,
    Slice, Source, SpotCheck, Variant, Workload,
};
pub use glam;
pub use host::allocator::CountingAllocator;
pub use rayon;
pub use swarmbench_engine::{self as engine, Checksum};
pub use swarmbench_kernels as kernels;
pub use swarmbench_scenarios as scenarios;
pub use timer::Timer;
