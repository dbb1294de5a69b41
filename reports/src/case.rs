//! One row of a run file.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Frames, Latency, Phase, Yardstick, names::Varied};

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
    /// What the workload computes, in a line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    /// What the variant does and which function a game calls, in a line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant_about: Option<String>,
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
    /// The parameters that were at their defaults. Older files do not say.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub defaults: Vec<String>,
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
    /// As `key`, but from the places of the files and not their contents. A group with the same origin
    /// and another key is stale.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    /// The folder of maps that the input is one of. Its groups get a summary.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// The command of an outside program, which timed its own passes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contestant: Option<String>,
    /// A digest of the files that the command names, and of the options that judge its replies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contestant_key: Option<String>,
    /// Whether the case may be ranked.
    pub status: Status,
    /// Why it may not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Whether it was skipped to save time.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub too_slow: bool,
    /// Whether it was skipped for lack of memory.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub too_large: bool,
    /// The check that the answer got.
    pub verified: Option<Verified>,
    /// A digest of the whole answer.
    pub checksum: Option<String>,
    /// The items in one pass.
    #[serde(default)]
    pub items: u64,
    /// What one item is called, such as `query`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    /// The time that `--time` gave the case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_ns: Option<u64>,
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
    /// The mode of `--cache`: `warm`, `cold` or `frame`. Older files have only `cold`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cache: Option<String>,
    /// The time that `--budget` allows a pass.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget_ns: Option<u64>,
    /// The variant that `--baseline` named.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<String>,
    /// The workload's default baseline: the variant that a good programmer would write in an afternoon.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub typical: Option<String>,
    /// The workload's variants of which each changes one thing in the one before.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ladder: Vec<String>,
    /// The parameter that `--across` named.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub across: Option<String>,
    /// The times of single queries, ticks or passes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latency: Option<Latency>,
    /// For a batch, whose `latency` is of its items, the times of whole passes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pass_latency: Option<Latency>,
    /// For a sequence, whose pass is the mean frame, the time of each frame.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frames: Option<Frames>,
    /// Where a scenario's tick goes, in the order in which the phases first ran.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub phases: Vec<Phase>,
    /// The phase that costs the metric [`Case::BOUND`] most.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limiting_phase: Option<String>,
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
    /// A picture of the input on its way to [`Run::add_cases`](crate::Run::add_cases): a PNG file in base64.
    #[serde(skip)]
    pub picture: Option<String>,
    /// What differs among the workload's cases in a report, and so is named even at its default.
    #[serde(skip)]
    pub(crate) varied: Varied,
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

/// The check that an answer got.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verified {
    /// The whole answer equals the reference's.
    Full,
    /// A sample of its rows is right.
    Sampled,
    /// The whole answer equals that of other code than the reference.
    Independent,
    /// It passes validation, and equals the reference's in full at a smaller size.
    Invariants,
    /// An outside program's answer differs only by rounding or ties.
    Valid,
    /// Nothing has confirmed it.
    None,
    /// A check that a later release has added.
    #[serde(untagged)]
    Other(String),
}

/// The word in the run file.
impl fmt::Display for Verified {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Case {
    /// The metric that holds the most that 16 cores could gain over one, by a tick's work and critical path.
    /// It is timed, so unlike the other metrics it differs from run to run.
    pub const BOUND: &'static str = "bound_16_cores";

    /// Records the samples, and their median.
    pub fn set_samples(&mut self, samples_ns: Vec<f64>) {
        self.median_ns = crate::ratio::median(&samples_ns);
        self.samples_ns = samples_ns;
    }

    /// Records the mode of `--cache`.
    pub fn set_cache(&mut self, mode: &str) {
        self.cold = mode != "warm";
        self.cache = Some(mode.to_owned());
    }

    /// The mode of `--cache`, in a file of any release.
    pub fn cache_mode(&self) -> &str {
        self.cache.as_deref().unwrap_or(if self.cold { "cold" } else { "warm" })
    }

    /// Takes the case out of the ranking, and drops its times.
    pub fn reject(&mut self, status: Status, reason: impl Into<String>) {
        self.status = status;
        self.reason = Some(reason.into());
        self.latency = None;
        self.pass_latency = None;
        self.frames = None;
        self.sliced = None;
        self.phases.clear();
        self.limiting_phase = None;
        self.metrics.remove(Self::BOUND);
        self.counters.clear();
        self.allocations = None;
        self.set_samples(Vec::new());
    }

    /// The time of a pass, if the case may be ranked by it.
    pub(crate) fn time_ns(&self) -> Option<f64> {
        self.median_ns.filter(|&time| self.status == Status::Ok && time > 0.0)
    }

    /// The time that stands for the case in words and tables: its mean frame, or else its median pass.
    pub(crate) fn usual_ns(&self) -> Option<f64> {
        let mean_frame_ns = self.frames.as_ref().map(|frames| frames.mean_ns).filter(|&ns| ns > 0.0);
        self.time_ns().map(|median_ns| mean_frame_ns.unwrap_or(median_ns))
    }

    pub(crate) fn time_per_item_ns(&self) -> Option<f64> {
        self.time_ns().filter(|_| self.items > 0).map(|time| time / self.items as f64)
    }

    /// Whether both are scenarios that end with the same value of every metric. A world's checksum may cover its
    /// rules, and so differ although nothing that happened did.
    pub(crate) fn counts_the_same_as(&self, other: &Self) -> bool {
        let own = self.metrics.iter().filter(|&(name, _)| name != Self::BOUND);
        let others = other.metrics.iter().filter(|&(name, _)| name != Self::BOUND);
        !self.phases.is_empty() && own.clone().next().is_some() && own.eq(others)
    }

    pub(crate) fn bound(&self) -> Option<f64> {
        self.metrics.get(Self::BOUND)?.as_f64()
    }

    /// What a pass is called: `tick`, `frame` or `pass`.
    pub(crate) fn pass_name(&self) -> &'static str {
        match &self.latency {
            _ if self.frames.is_some() => "frame",
            Some(latency) if latency.of == "tick" => "tick",
            _ => "pass",
        }
    }

    pub(crate) fn item_name(&self) -> &str {
        self.item.as_deref().unwrap_or("item")
    }

    /// The value of the parameter that `--across` named.
    pub(crate) fn across_value(&self) -> Option<&Value> {
        self.params.get(self.across.as_ref()?)
    }
}
