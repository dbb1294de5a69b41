//! The run file as a whole, and how it is read.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Case, Shard, Status};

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
    /// The commit of swarmbench, with `-dirty` if files had changed.
    pub commit: String,
    /// A digest of the executable.
    pub build_id: String,
    /// When the run began, in RFC 3339.
    pub started: String,
    /// The program and arguments that repeat the run.
    pub command: Vec<String>,
    /// The part of a suite that `--shard` gave it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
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
        Self { format: FORMAT, machines: Vec::new(), cases: Vec::new(), unknown: Map::new() }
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
        Ok(run)
    }

    /// The text of the run file.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("all keys are strings") + "\n"
    }

    /// Whether any case was wrong or failed.
    pub fn has_faults(&self) -> bool {
        self.cases.iter().any(|case| matches!(case.status, Status::Wrong | Status::Failed))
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
