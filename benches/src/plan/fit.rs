//! Whether a group fits in memory, judged from the workload's estimate before anything is allocated.

use swarmbench_reports::units;

use crate::contract::{Error, Footprint, Shape, erased::AnyWorkload};

pub(crate) enum Fit {
    Whole,
    /// One world does, but not its snapshot too.
    WithoutSnapshot,
    /// The text says what it would need.
    Not(String),
}

impl Fit {
    /// How inputs of these `footprints` fit within `limit` bytes, and the bytes that they then need.
    pub(crate) fn of(workload: &AnyWorkload, footprints: &[Footprint], limit: u64) -> (Self, u64) {
        let inputs: f64 = footprints.iter().map(|footprint| footprint.input_bytes).sum();
        let working = footprints.iter().map(|footprint| footprint.working_bytes).fold(0.0, f64::max);
        let whole = (inputs + working) as u64;
        if whole <= limit {
            (Self::Whole, whole)
        } else if workload.description.shape == Shape::World && working <= limit as f64 {
            (Self::WithoutSnapshot, working as u64)
        } else {
            let reason = format!(
                "it needs about {} of memory, and the limit is {}",
                units::bytes(whole),
                units::bytes(limit)
            );
            (Self::Not(reason), whole)
        }
    }

    /// Refuses a `workload` that does not fit at all.
    pub(crate) fn require_some(&self, workload: &AnyWorkload) -> Result<(), Error> {
        match self {
            Self::Not(reason) => Err(Error::new(format!("{} does not fit: {reason}", workload.name()))),
            _ => Ok(()),
        }
    }

    /// Refuses a `workload` that does not fit with its snapshot.
    pub(crate) fn require_whole(&self, workload: &AnyWorkload) -> Result<(), Error> {
        match self {
            Self::WithoutSnapshot => Err(Error::new("the world and its snapshot do not both fit in memory")),
            _ => self.require_some(workload),
        }
    }
}
