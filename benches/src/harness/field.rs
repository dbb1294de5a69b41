//! One input, and the cases that compete on it.

use std::{sync::Arc, time::Instant};

use swarmbench_reports::{Case, LatencyRecorder, Status};

use super::{
    Fault, Harness, Plan,
    check::{self, Checked},
    guests::{self, Seat},
    judge,
};
use crate::{
    Error, Request, Slice, allocator,
    bandwidth::Stream,
    contract::erased::{Answer, AnyMethod, Input},
};

pub(crate) struct Field {
    pub(super) input: Input,
    /// Whether the input has slices, and items that are timed one by one.
    pub(super) is_batch: bool,
    pub(super) is_scenario: bool,
    /// The workload's estimate of one state and all beside it.
    pub(super) working_bytes: f64,
    /// For a batch, an answer that passed its check, against which timed slices are checked.
    pub(super) answer: Option<Answer>,
    pub(crate) entrants: Vec<Entrant>,
}

pub(crate) struct Entrant {
    pub(crate) case: Case,
    /// `None` if set-up gave none.
    pub(super) method: Option<Arc<dyn AnyMethod>>,
    /// In place of a method, for an outside program.
    pub(super) seat: Option<Seat>,
    /// About what a pass takes.
    pub(super) pass_ns: f64,
    /// The allocations of a pass from a new state.
    pub(super) first_allocations: Option<f64>,
    /// What each item of a batch costs this variant, by which a slice's time is scaled to the whole.
    pub(super) weights: Option<Vec<u64>>,
    pub(super) latency: LatencyRecorder,
    /// For a plain pass over memory, which is no variant, its kind and the bytes that it moves.
    pub(super) plain: Option<(Stream, f64)>,
}

impl Entrant {
    pub(super) fn new(case: Case) -> Self {
        Self {
            case,
            method: None,
            seat: None,
            pass_ns: 0.0,
            first_allocations: None,
            weights: None,
            latency: LatencyRecorder::default(),
            plain: None,
        }
    }

    /// Why it is not running.
    pub(super) fn fault(&self) -> Option<Fault> {
        self.case.reason.clone().map(|reason| Fault { status: self.case.status, reason })
    }

    pub(super) fn is_running(&self) -> bool {
        self.case.status == Status::Ok
    }
}

/// An input with the bytes that count towards each variant's memory.
pub(crate) struct Made {
    pub(crate) input: Input,
    pub(super) bytes: u64,
}

impl Made {
    /// The outer error is the user's, and the inner a generator's panic.
    pub(crate) fn new(
        harness: &Harness,
        plan: &Plan,
        request: &Request,
    ) -> Result<Result<Self, Fault>, Error> {
        harness.show(0, 1, "making the input".to_owned());
        let request = &Request { progress: Some(harness.progress.clone()), ..request.clone() };
        let (input, heap) = match harness.untimed(|| allocator::counted(|| (plan.workload.make)(request))) {
            Ok((input, heap)) => (input?, heap),
            Err(fault) => {
                return Ok(Err(Fault { reason: format!("making the input, {}", fault.reason), ..fault }));
            }
        };
        if let Some(asked) = request
            .asked_size
            .filter(|&asked| !request.files.is_empty() && request.folder.is_none() && asked != input.size())
        {
            let (name, held) = (request.input_name(), input.size());
            return Err(Error::new(format!("--size is {asked}, but {name} has size {held}")));
        }
        Ok(Ok(Self { input, bytes: heap.map_or(0, |heap| heap.kept_bytes) }))
    }

    /// Adds what the input says of itself to `cases`.
    pub(super) fn describe<'a>(&self, request: &Request, cases: impl IntoIterator<Item = &'a mut Case>) {
        let (digest, notes) = (self.input.digest().to_string(), self.input.notes());
        for case in cases {
            case.size = if request.files.is_empty() { request.size() } else { self.input.size() } as u64;
            case.items = self.input.items() as u64;
            case.input.digest.clone_from(&digest);
            case.notes.splice(..0, notes.iter().cloned());
        }
    }
}

impl Field {
    /// Makes the input and verifies every case on it. Errors are as for [`Made::new`].
    pub(crate) fn checked(
        harness: &Harness,
        plan: &Plan,
        request: &Request,
    ) -> Result<Result<Self, Fault>, Error> {
        let working_bytes = (plan.workload.footprint)(request)?.working_bytes;
        Ok(Made::new(harness, plan, request)?.and_then(|made| {
            let description = &plan.workload.description;
            let is_batch = harness.untimed(|| made.input.slice(Slice::through(0, 1 << 30)).is_some())?;
            let input_bytes = if description.input_is_snapshot { 0 } else { made.bytes };
            let begun = Instant::now();
            let Checked { mut entrants, answer, witness } =
                check::run(harness, plan, request, &*made.input, input_bytes, is_batch);
            entrants.extend(guests::enter(harness, plan, request, &*made.input, witness, begun.elapsed()));
            harness
                .untimed(|| made.describe(request, entrants.iter_mut().map(|entrant| &mut entrant.case)))?;
            let is_scenario = description.is_scenario;
            Ok(Self { input: made.input, is_batch, is_scenario, working_bytes, answer, entrants })
        }))
    }

    pub(super) fn into_cases(self) -> Vec<Case> {
        let mut cases: Vec<Case> = self.entrants.into_iter().map(|entrant| entrant.case).collect();
        judge::spread_wrong(&mut cases.iter_mut().collect::<Vec<_>>());
        cases
    }
}
