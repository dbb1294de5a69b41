//! Hands an input to the users' own programs, judges their answers and takes their samples.
//!
//! They are judged after our variants are settled, against an answer that has passed, so that nothing
//! they do can change another case's verdict.

use std::{path::Path, sync::Arc, time::Duration};

use tempfile::TempDir;

use super::{Fault, Harness, Pass, Plan, field::Entrant, judge};
use crate::{
    Dump, Error, Request, Source,
    contract::{
        REFERENCE,
        erased::{Answer, AnyInput, AnyMethod, Metrics},
        json_number,
    },
    protocol::{self, Facts, Guest},
};

/// Two clocks that time one stretch agree far better than this.
const CLOCK_SLACK: f64 = 1.1;

/// The quickest variant whose whole answer passed, selected or not.
pub(super) struct Witness {
    method: Arc<dyn AnyMethod>,
    /// The check that an equal answer has had.
    verified: String,
}

impl Witness {
    pub(super) fn among<'a>(entrants: impl Iterator<Item = &'a Entrant>) -> Option<Self> {
        let passed = entrants.filter(|entrant| entrant.is_running() && entrant.case.checksum.is_some());
        let Entrant { method, case, .. } = passed.min_by(|a, b| a.pass_ns.total_cmp(&b.pass_ns))?;
        let verified = if case.variant == REFERENCE { judge::FULL } else { case.verified.as_deref()? };
        Some(Self { method: method.clone()?, verified: verified.to_owned() })
    }
}

/// One input on disk, with a right answer to it.
struct Table {
    folder: TempDir,
    load: Facts,
    truth: Answer,
    verified: String,
    patience: Duration,
}

/// A guest's place at a table, for one thread count.
pub(super) struct Seat {
    guest: Arc<Guest>,
    table: Arc<Table>,
    /// The variant and the threads.
    case: Facts,
}

/// The cases of the plan's guests, with their verdicts. Our own took the time `verifying`.
pub(super) fn enter(
    harness: &Harness,
    plan: &Plan,
    request: &Request,
    input: &dyn AnyInput,
    witness: Option<Witness>,
    verifying: Duration,
) -> Vec<Entrant> {
    if plan.guests.is_empty() {
        return Vec::new();
    }
    let table = witness
        .ok_or_else(|| Fault::skipped("none of our variants gave a whole answer to check it against"))
        .and_then(|witness| Table::new(harness, plan, request, input, &witness, verifying).map(Arc::new));
    let mut entrants = Vec::new();
    for guest in &plan.guests {
        harness.show(0, 1, format!("verifying {}", guest.invitation.name));
        let admitted =
            table.clone().and_then(|table| Ok((table, guest.admit(plan.workload.description.name)?)));
        for &threads in &harness.settings.threads {
            let mut entrant =
                Entrant::new(harness.blank_case(plan, request, &guest.invitation.name, threads));
            let seated = admitted.clone().and_then(|(table, variant)| {
                let case = Facts::default().with("variant", variant).with("threads", threads);
                Seat { guest: Arc::clone(guest), table, case }.take(harness, input, &mut entrant)
            });
            seated.unwrap_or_else(|fault| fault.mark(&mut entrant.case));
            entrants.push(entrant);
        }
    }
    entrants
}

impl Table {
    fn new(
        harness: &Harness,
        plan: &Plan,
        request: &Request,
        input: &dyn AnyInput,
        witness: &Witness,
        verifying: Duration,
    ) -> Result<Self, Fault> {
        let description = &plan.workload.description;
        let truth = harness.untimed(|| Pass::run(&*witness.method, input, false).answer)?;
        let folder = tempfile::Builder::new().prefix("swarmbench-").tempdir().map_err(no_files)?;
        let arrays = std::path::absolute(folder.path().join("input")).map_err(no_files)?;
        let write = || -> Result<(), Error> {
            let (dump, params) = Dump::create(&arrays)?;
            input.dump(&truth, &mut dump.withholding(description.answer_arrays))?;
            params.save(&request.params_json())
        };
        harness.untimed(write)?.map_err(no_files)?;

        // What only steered a generator is in the arrays now, and no concern of the guest's.
        let mut request = request.clone();
        for param in description.params.iter().filter(|param| param.replaced_by.is_some()) {
            request.params.remove(param.name);
        }
        let load = Facts::default().with("workload", description.name).with("threads", request.threads);
        let load = load.with(&Source::Input.fact(), arrays.display()).with_params(description, &request);
        let patience = harness.settings.timeout.unwrap_or(protocol::patience(verifying));
        Ok(Self { folder, load, truth, verified: witness.verified.clone(), patience })
    }
}

fn no_files(cause: impl std::fmt::Display) -> Fault {
    Fault::failed(format!("the arrays for it cannot be written: {cause}"))
}

impl Seat {
    /// Verifies the first answer and, if it is right, gives `entrant` the seat.
    fn take(self, harness: &Harness, input: &dyn AnyInput, entrant: &mut Entrant) -> Result<(), Fault> {
        let Judged { reply, took, verified, checksum, metrics } = self.answer(harness, input)?;
        let case = &mut entrant.case;
        (case.verified, case.checksum) = (Some(verified), Some(checksum));
        case.metrics = metrics.into_iter().map(|(name, value)| (name.into(), json_number(value))).collect();
        let setup_ns =
            reply.optional::<f64>("setup_ns").map_err(|cause| self.guest.dismiss(Fault::failed(cause)))?;
        case.setup_ns = setup_ns.map(|ns| ns as u64);
        (entrant.pass_ns, entrant.seat) = (took.as_nanos() as f64, Some(self));
        Ok(())
    }

    /// Catches a program that its timed passes have corrupted.
    pub(super) fn check_again(&self, harness: &Harness, input: &dyn AnyInput) -> Result<(), Fault> {
        let late =
            |fault: Fault| Fault { reason: format!("after its timed passes, {}", fault.reason), ..fault };
        self.answer(harness, input).map(drop).map_err(late)
    }

    fn answer(&self, harness: &Harness, input: &dyn AnyInput) -> Result<Judged, Fault> {
        let Table { folder, load, patience, .. } = &*self.table;
        let out = tempfile::tempdir_in(folder).map_err(no_files)?;
        let facts =
            self.case.clone().with("out", std::path::absolute(out.path()).map_err(no_files)?.display());
        let (reply, took) = self.guest.ask(load, "answer", &facts, *patience)?;
        let judged = harness.untimed(|| self.judge(input, out.path(), harness.settings.admits_valid));
        let (verified, checksum, metrics) = judged.flatten().map_err(|fault| self.guest.dismiss(fault))?;
        Ok(Judged { reply, took, verified, checksum, metrics })
    }

    fn judge(
        &self,
        input: &dyn AnyInput,
        out: &Path,
        admits_valid: bool,
    ) -> Result<(String, String, Metrics), Fault> {
        let Table { truth, verified, .. } = &*self.table;
        let answer = input.read_answer(out).map_err(|error| {
            let cause =
                error.to_string().replace(&format!("{}{}", out.display(), std::path::MAIN_SEPARATOR), "");
            Fault::wrong(format!("its answer cannot be read: {cause}"))
        })?;
        let exact =
            judge::agree(input, truth, &answer).and_then(|()| input.validate(&answer).map_err(Fault::wrong));
        let verified = match exact {
            Ok(()) => verified.as_str(),
            Err(fault) => match (input.admits(truth, &answer), admits_valid) {
                (Ok(()), true) => judge::VALID,
                (Ok(()), false) => {
                    return Err(Fault::wrong(fault.reason + "; --check valid would accept it"));
                }
                (Err(cause), _) => return Err(Fault::wrong(cause)),
            },
        };
        Ok((verified.to_owned(), input.checksum(&answer).to_string(), input.metrics(&answer)))
    }

    /// The mean time of a pass in one sample, by the guest's clock.
    pub(super) fn sample(&self, harness: &Harness, budget: Duration, expect_ns: f64) -> Result<f64, Fault> {
        let facts =
            self.case.clone().with("budget_ns", budget.as_nanos()).with("expect_ns", expect_ns as u64);
        let facts = facts.with("cache", if harness.settings.cold { "cold" } else { "warm" });
        let (reply, took) = self.guest.ask(&self.table.load, "time", &facts, self.table.patience + budget)?;
        let pass_ns = reply.pass_ns().map_err(String::from).and_then(|ns| {
            match ns <= CLOCK_SLACK * took.as_nanos() as f64 {
                true => Ok(ns),
                false => {
                    Err(format!("it gave a pass_ns of {ns}, but its reply took only {} ns", took.as_nanos()))
                }
            }
        });
        pass_ns.map_err(|cause| self.guest.dismiss(Fault::failed(cause)))
    }
}

/// An answer that passed.
struct Judged {
    reply: Facts,
    took: Duration,
    verified: String,
    checksum: String,
    metrics: Metrics,
}
