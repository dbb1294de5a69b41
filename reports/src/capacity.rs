//! What `capacity` found: how many agents fit in a budget.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Case, units};

/// The most agents, or items, whose pass keeps to a budget, for one variant on one thread count.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Capacity {
    /// What was run, and whether it was right. It has no samples.
    pub case: Case,
    /// The time that a pass may take.
    pub budget_ns: u64,
    /// The percentage of passes that must keep to it.
    pub percentile: f64,
    /// The share of the budget that the low end left unused, at least.
    pub spare: f64,
    /// The low end of the range: a count that fitted, or 0 if none did.
    pub agents: u64,
    /// The high end of the range, where it is known.
    pub agents_high: Option<u64>,
    /// What ended the search: `time`, `memory` or `size`.
    pub limit: String,
    /// The median pass at the low end.
    pub p50_ns: Option<u64>,
    /// The pass at `percentile` there.
    pub percentile_ns: Option<u64>,
    /// The longest pass there.
    pub max_ns: Option<u64>,
    /// The passes that those times come from.
    pub passes: u64,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

impl Capacity {
    /// The count in words, such as `120,000 to 126,000`.
    pub fn range(&self) -> String {
        match self.agents_high.filter(|&high| self.agents > 0 && high > self.agents) {
            Some(high) => format!("{} to {}", units::count(self.agents), units::count(high)),
            None => units::count(self.agents),
        }
    }
}
