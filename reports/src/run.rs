//! The run file as a whole, and how it is read.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Capacity, Case, Status};

/// The format that this release writes, and the highest that it reads.
const FORMAT: u64 = 1;

/// All that was measured, and where.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    format: u64,
    /// The machines that [`Case::machine`] counts in.
    pub machines: Vec<Machine>,
    /// The cases, group by group.
    pub cases: Vec<Case>,
    /// What `capacity` found.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub capacities: Vec<Capacity>,
    /// A small PNG file in base64 for each input, by its workload and digest.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) pictures: BTreeMap<String, String>,
    /// Fields of a later release, which are written back as they came.
    #[serde(flatten)]
    pub(crate) unknown: Map<String, Value>,
}

/// One build on one computer, and the command that it was given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Machine {
    /// The processor's own name for itself.
    pub cpu: String,
    /// The logical cores that the process could use.
    pub cores: u64,
    /// The whole computer's physical cores, each of which may be several logical ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub physical_cores: Option<u64>,
    /// The vector instructions in use: `avx2`, `avx512`, `neon` or `off`.
    pub simd: String,
    /// The memory that the process could use, a container's limit included.
    pub memory_bytes: u64,
    /// The data caches of one core, from level 1 up. Empty where the processor does not say.
    pub cache_bytes: Vec<u64>,
    /// The operating system and its version.
    pub os: String,
    /// The computer's name, which tells the nodes of a cluster apart.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub host: String,
    /// The compiler's version.
    pub rustc: String,
    /// `release`, or `debug` for a build whose times mean nothing.
    pub profile: String,
    /// The compiler's `opt-level`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub opt_level: String,
    /// The processor features that the compiler could use everywhere, separated by commas.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub target_features: String,
    /// The commit of the program that ran, with `-dirty` if files had changed.
    pub commit: String,
    /// The commit of swarmbench, which differs from `commit` in a user's own program.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub swarmbench_commit: String,
    /// A digest of the executable.
    pub build_id: String,
    /// What `--label` calls the run in a history.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub label: String,
    /// When the run began, in RFC 3339.
    pub started: String,
    /// The program and arguments that repeat the run.
    pub command: Vec<String>,
    /// Whether the run reached its end. Older files do not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finished: Option<bool>,
    /// The part of a suite that `--shard` gave it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

/// One of the parts into which `--shard` split a run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Shard {
    /// Counted from 1.
    pub index: u64,
    /// How many parts there are.
    pub count: u64,
    /// A digest of the whole run's groups and their places, which all its shards share.
    pub plan: String,
    /// A digest of each thing that the shards of one run must have in common, by its name in messages.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub conditions: BTreeMap<String, String>,
    /// Whether all its groups have run.
    pub finished: bool,
}

impl Machine {
    /// Whether its run reached its end. One that does not say counts as finished.
    pub fn is_finished(&self) -> bool {
        self.finished.unwrap_or(true) && self.shard.as_ref().is_none_or(|shard| shard.finished)
    }

    /// Says whether its run has reached its end.
    pub fn set_finished(&mut self, is_finished: bool) {
        self.finished = Some(is_finished);
        self.shard.iter_mut().for_each(|shard| shard.finished = is_finished);
    }

    /// What must be equal for the times of two runs to be compared.
    pub(crate) fn hardware(&self) -> (&str, u64, &str) {
        (&self.cpu, self.cores, &self.simd)
    }

    /// Whether both stand for one run of one command, which one of them may have seen further along.
    pub(crate) fn is_same_run(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|machine| {
            let mut machine = machine.clone();
            machine.set_finished(true);
            machine
        });
        own == other
    }
}

/// Why a text is not a run that this release can read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// It is not JSON, is cut off, or has another shape.
    #[error("{}: {}", if .0.is_eof() { "the file is cut off" } else { "not a swarmbench run file" }, .0)]
    Json(#[from] serde_json::Error),
    /// It has this `format`.
    #[error("the file has format {0}, and this swarmbench reads format {FORMAT}: use a newer release")]
    Format(u64),
    /// The case at this index contradicts itself or the file, as the text says.
    #[error("case {0} (counted from 0) {1}")]
    Case(usize, &'static str),
    /// The capacity at this index does.
    #[error("capacity {0} (counted from 0) {1}")]
    Capacity(usize, &'static str),
}

impl ReadError {
    /// The line of the fault, counted from 1, where it has one.
    pub fn line(&self) -> Option<usize> {
        match self {
            Self::Json(error) => Some(error.line().max(1)),
            _ => None,
        }
    }
}

impl Run {
    /// A run on `machine` with no cases yet.
    pub fn new(machine: Machine) -> Self {
        Self { machines: vec![machine], ..Self::empty() }
    }

    pub(crate) fn empty() -> Self {
        Self {
            format: FORMAT,
            machines: Vec::new(),
            cases: Vec::new(),
            capacities: Vec::new(),
            pictures: BTreeMap::new(),
            unknown: Map::new(),
        }
    }

    /// Reads a run file.
    pub fn from_json(text: &str) -> Result<Self, ReadError> {
        // Read on its own first, since a later format may change the shape of everything else.
        #[derive(Deserialize)]
        #[serde(expecting = "an object with `format`, `machines` and `cases`")]
        struct Version {
            format: u64,
        }
        let Version { format } = serde_json::from_str(text)?;
        if format != FORMAT {
            return Err(ReadError::Format(format));
        }
        let run: Self = serde_json::from_str(text)?;
        for (index, case) in run.cases.iter().enumerate() {
            run.check(case).map_err(|fault| ReadError::Case(index, fault))?;
        }
        for (index, capacity) in run.capacities.iter().enumerate() {
            run.check(&capacity.case).map_err(|fault| ReadError::Capacity(index, fault))?;
        }
        Ok(run)
    }

    /// The text of the run file.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("all keys are strings") + "\n"
    }

    /// Whether every run that it holds reached its end.
    pub fn is_finished(&self) -> bool {
        self.machines.iter().all(Machine::is_finished)
    }

    /// Whether any case was wrong or failed.
    pub fn has_faults(&self) -> bool {
        self.all_cases().any(|case| matches!(case.status, Status::Wrong | Status::Failed))
    }

    /// The cases, then those of the capacities.
    pub(crate) fn all_cases(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().chain(self.capacities.iter().map(|capacity| &capacity.case))
    }

    fn check(&self, case: &Case) -> Result<(), &'static str> {
        if case.machine >= self.machines.len() {
            Err("names a machine that the file does not list")
        } else if case.samples_ns.iter().chain(&case.median_ns).any(|&time| time < 0.0) {
            Err("has a time below zero")
        } else if case.threads == 0 {
            Err("has no threads")
        } else {
            Ok(())
        }
    }
}
