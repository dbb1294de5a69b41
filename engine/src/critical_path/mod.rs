//! The least time that a tick could take on many cores, found on one.
//!
//! [`alone`] gives a pool in which work is cut for many threads and done by one, so no job waits for a
//! core or a cache. In it, [`record`] times every [`job`](crate::job) and the code between them. A parallel loop
//! needs its work divided by the threads, or its longest job if that is more. All else is serial, a
//! loop whose jobs are not marked too. Memory bandwidth and waking workers are left out, so it is a bound.
//!
//! ```
//! use std::time::Duration;
//!
//! use rayon::prelude::*;
//! use swarmbench_engine::{Phases, critical_path};
//!
//! let mut health = vec![0_u32; 1 << 20];
//! let tick = || {
//!     Phases::default().run("heal", |phase| {
//!         health.par_chunks_mut(1 << 14).for_each(|chunk| phase.job(|| chunk.fill(100)));
//!     });
//! };
//! let phases = critical_path::alone(16, Duration::from_secs(60), || critical_path::record(tick)).unwrap();
//! let heal = phases.iter().find(|time| time.phase == "heal").unwrap();
//! assert!(heal.work / 16 <= heal.least && heal.least <= heal.work);
//! ```

mod lone_worker;
pub(crate) mod marks;
#[cfg(test)]
mod tests;
mod timeline;

pub use lone_worker::alone;
pub use marks::record;
pub use timeline::PhaseTime;
