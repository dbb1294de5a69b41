//! Where a scenario's tick goes.

use serde::{Deserialize, Serialize};

/// One named step of a tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Phase {
    /// What the scenario calls it.
    pub name: String,
    /// Its mean time per tick, counting the ticks that go without it. It is measured apart from the
    /// samples, so a case's phases add up to about its median, not exactly.
    pub ns: f64,
}

impl Phase {
    /// A phase that takes `ns` per tick.
    pub fn new(name: impl Into<String>, ns: f64) -> Self {
        Self { name: name.into(), ns }
    }
}
