//! One row of a run file.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Latency, Phase, Yardstick, units};

/// The names in [`Case::counters`], in the order in which they are shown.
pub(crate) const COUNTERS: [&str; 4] = ["cycles", "instructions", "cache_misses", "branch_misses"];

/// One workload × parameters × size × variant × threads. What was not measured is `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Case {
    /// The workload's name.
    pub workload: String,
    /// Rises whenever the work changes. Checksums are promised within one version.
    #[serde(default)]
    pub workload_version: u32,
    /// The variant's name.
    pub variant: String,
    /// The size, in the workload's own unit.
    pub size: u64,
    /// The threads of the rayon pool.
    pub threads: usize,
    /// The seed of whatever was generated.
    #[serde(default)]
    pub seed: u64,
    /// The value of each parameter that applies.
    #[serde(default)]
    pub params: BTreeMap<String, Value>,
    /// Where the input came from.
    #[serde(default)]
    pub input: Input,
    /// An index into [`Run::machines`](crate::Run::machines).
    #[serde(default)]
    pub machine: usize,
    /// Cases with one number were sampled in the same rounds.
    #[serde(default)]
    pub group: usize,
    /// A digest of what the group was asked to run on, by which `--resume` knows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// The folder of maps that the input is one of. Its groups get a summary.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// The command of an outside program, which timed its own passes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contestant: Option<String>,
    /// Whether the case may be ranked.
    pub status: Status,
    /// Why it may not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The check that the answer got: `full`, `sampled`, `independent`, `invariants`, `valid` or `none`.
    pub verified: Option<String>,
    /// A digest of the whole answer.
    pub checksum: Option<String>,
    /// The items in one pass.
    #[serde(default)]
    pub items: u64,
    /// What one item is called, such as `query`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    /// The median of the samples.
    pub median_ns: Option<f64>,
    /// The wall-clock time of one pass over all items, round by round.
    #[serde(default)]
    pub samples_ns: Vec<f64>,
    /// What two fixed loops took, on as many threads, after each sample.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub yardstick: Option<Yardstick>,
    /// The share of the items that a round timed, where samples are scaled up from a slice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sliced: Option<f64>,
    /// Whether the samples were taken apart from the rest of the group, without restoring.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unpaired: bool,
    /// Whether the caches were evicted before each pass.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cold: bool,
    /// The variant that `--baseline` named.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<String>,
    /// The parameter that `--across` named.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub across: Option<String>,
    /// The times of single queries, ticks or passes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latency: Option<Latency>,
    /// Where a scenario's tick goes, in the order in which the phases first ran.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub phases: Vec<Phase>,
    /// The time of the work done once per map, 0 where there is none.
    pub setup_ns: Option<u64>,
    /// The threads that set-up ran on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setup_threads: Option<usize>,
    /// The heap that set-up leaves in use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setup_bytes: Option<u64>,
    /// The variant's peak heap in set-up or in a pass, input included, without the harness's snapshot.
    pub heap_bytes: Option<u64>,
    /// The heap allocations of one warm pass or tick, on all threads.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allocations: Option<f64>,
    /// The processor's events for each item, on all threads: `cycles`, `instructions`, `cache_misses`
    /// and `branch_misses`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub counters: BTreeMap<String, f64>,
    /// The workload's own figures for one pass.
    #[serde(default)]
    pub metrics: BTreeMap<String, Value>,
    /// What a reader should know about the input.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

/// The identity of a case's input.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Input {
    /// `generated`, or the names of the files.
    pub name: String,
    /// A digest of the contents.
    pub digest: String,
}

/// What became of a case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// Its answer passed the check.
    #[default]
    Ok,
    /// Its answer did not.
    Wrong,
    /// It panicked or, as an outside program, crashed, hung or broke the protocol.
    Failed,
    /// It was not run.
    Skipped,
}

/// The word in the run file.
impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Case {
    /// Records the samples, and their median.
    pub fn set_samples(&mut self, samples_ns: Vec<f64>) {
        self.median_ns = crate::ratio::median(&samples_ns);
        self.samples_ns = samples_ns;
    }

    /// Takes the case out of the ranking, and drops its times.
    pub fn reject(&mut self, status: Status, reason: impl Into<String>) {
        (self.status, self.reason, self.latency, self.sliced) = (status, Some(reason.into()), None, None);
        self.phases.clear();
        self.counters.clear();
        self.allocations = None;
        self.set_samples(Vec::new());
    }

    /// The time of a pass, if the case may be ranked by it.
    pub(crate) fn time_ns(&self) -> Option<f64> {
        self.median_ns.filter(|&time| self.status == Status::Ok && time > 0.0)
    }

    pub(crate) fn time_per_item_ns(&self) -> Option<f64> {
        self.time_ns().filter(|_| self.items > 0).map(|time| time / self.items as f64)
    }

    pub(crate) fn item_name(&self) -> &str {
        self.item.as_deref().unwrap_or("item")
    }

    /// The input, parameters and seed in words, leaving out the parameter `without`.
    pub(crate) fn conditions(&self, without: Option<&str>) -> String {
        let params = self.params.iter().filter(|(name, _)| Some(name.as_str()) != without);
        let mut parts = Vec::from_iter((!self.input.name.is_empty()).then(|| self.input.name.clone()));
        parts.extend(params.map(|(name, value)| format!("{name}={}", units::value(value))));
        parts.push(format!("seed {}", self.seed));
        parts.extend(self.cold.then(|| "cold caches".to_owned()));
        parts.join(", ")
    }

    /// All that tells this case from others, in words.
    pub(crate) fn name(&self) -> String {
        if self.threads == 0 {
            // An older build's variant, which was listed but never run.
            return format!("{} {}", self.workload, self.variant);
        }
        let (size, threads) = (units::count(self.size), units::threads(self.threads));
        format!("{} {}, size {size}, {threads}, {}", self.workload, self.variant, self.conditions(None))
    }

    /// The value of the parameter that `--across` named.
    pub(crate) fn across_value(&self) -> Option<&Value> {
        self.params.get(self.across.as_ref()?)
    }
}
