//! What a group is to run, how a run measures, and whether the two fit in memory.

use std::{sync::Arc, time::Duration};

use swarmbench_reports::units;

use crate::{
    Error, Footprint, Request,
    contract::erased::{AnyVariant, AnyWorkload},
    machine,
    protocol::Guest,
};

/// The cases of one group.
#[derive(Clone)]
pub(crate) struct Plan<'a> {
    pub(crate) workload: &'a AnyWorkload,
    pub(crate) variants: Vec<&'a AnyVariant>,
    pub(crate) guests: Vec<Arc<Guest>>,
    /// Whether `--variant` named them, so that none is skipped for being slow.
    pub(crate) named: bool,
    /// One, or one for each value of `across`.
    pub(crate) requests: Vec<Request>,
    pub(crate) across: Option<String>,
}

impl Plan<'_> {
    /// The variants, then the guests.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> + Clone {
        let guests = self.guests.iter().map(|guest| guest.invitation.name.as_str());
        self.variants.iter().map(|variant| variant.name).chain(guests)
    }

    /// The workload's estimate for each request. It allocates no input.
    pub(crate) fn footprints(&self) -> Result<Vec<Footprint>, Error> {
        self.requests.iter().map(self.workload.footprint).collect()
    }
}

/// How a run measures.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    /// Rising, and not empty.
    pub(crate) threads: Vec<usize>,
    /// The target for each case, or `None` to verify only.
    pub(crate) time: Option<Duration>,
    pub(crate) cold: bool,
    pub(crate) counters: bool,
    pub(crate) baseline: Option<String>,
    pub(crate) memory_bytes: u64,
    /// Whether a guest's answer may differ by rounding or ties.
    pub(crate) admits_valid: bool,
    /// The wait for a guest's reply, if the user chose one.
    pub(crate) timeout: Option<Duration>,
}

/// Whether a group fits in memory.
pub(crate) enum Fit {
    Whole,
    /// One world does, but not its snapshot too.
    WithoutSnapshot,
    Not(String),
}

impl Settings {
    /// No timing, and nine tenths of the machine's memory.
    pub(crate) fn verifying(threads: Vec<usize>) -> Self {
        Self {
            threads,
            time: None,
            cold: false,
            counters: false,
            baseline: None,
            memory_bytes: machine::memory_bytes() / 10 * 9,
            admits_valid: false,
            timeout: None,
        }
    }

    /// How a plan of these `footprints` fits, and the bytes that it then needs.
    pub(crate) fn fit(&self, plan: &Plan, footprints: &[Footprint]) -> (Fit, u64) {
        let inputs: f64 = footprints.iter().map(|footprint| footprint.input_bytes).sum();
        let working = footprints.iter().map(|footprint| footprint.working_bytes).fold(0.0, f64::max);
        let (whole, limit) = ((inputs + working) as u64, self.memory_bytes);
        if whole <= limit {
            (Fit::Whole, whole)
        } else if plan.workload.description.is_scenario && working <= limit as f64 {
            (Fit::WithoutSnapshot, working as u64)
        } else {
            let (needed, limit) = (units::bytes(whole), units::bytes(limit));
            (Fit::Not(format!("it needs about {needed} of memory, and the limit is {limit}")), whole)
        }
    }
}
