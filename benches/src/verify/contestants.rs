//! Judges the answers of the users' own programs.
//!
//! They are judged after our variants are settled, against an answer that has passed, so that nothing
//! they do can change another case's verdict.

use std::{sync::Arc, time::Duration};

use swarmbench_reports::Verified;

use super::{eviction, judge::Trusted};
use crate::{
    contract::{
        Fault, Request, Shape,
        erased::{Answer, Input},
    },
    measure::{CaseRun, Harness, set_metrics},
    protocol::{self, Cache},
    subject::{Contestant, ContestantCase, Group, InputFiles, ProgramCase, Subject},
};

/// Each sample that learns a quick variant's warm time.
const LEARNING_TIME: Duration = Duration::from_millis(2);

/// The cases of the group's contestants, with their verdicts. `ours` took the time `verifying`.
pub(super) fn verify(
    harness: &Harness,
    group: &Group,
    request: &Request,
    input: &Arc<Input>,
    trusted: Option<&Trusted>,
    ours: &mut [CaseRun],
    verifying: Duration,
) -> Vec<CaseRun> {
    if group.contestants.is_empty() {
        return Vec::new();
    }
    let description = &group.workload.description;
    let prepared = trusted
        .ok_or_else(|| Fault::skipped("none of our variants gave a whole answer to check it against"))
        .and_then(|trusted| {
            let threads = harness.settings.most_threads();
            let write = || InputFiles::write(description, request, input, &trusted.answer, threads);
            Ok((trusted, Arc::new(harness.pools.untimed(write)??)))
        });
    let timeout = harness.settings.timeout.unwrap_or(protocol::default_timeout(verifying));
    let our_best_ns = best_warm_ns(harness, ours);

    let mut runs = Vec::new();
    for contestant in &group.contestants {
        harness.progress.show(0.0, format!("verifying {}", contestant.name()));
        let admitted =
            prepared.clone().and_then(|prepared| Ok((prepared, contestant.variant_of(description.name)?)));
        for &threads in &harness.settings.threads {
            let run = runs.push_mut(CaseRun::new(
                harness.blank_case(group, request, contestant.name(), threads),
                input,
            ));
            run.attempt(|run| {
                let ((trusted, files), variant) = admitted.clone()?;
                let program = Arc::clone(&contestant.program);
                let case =
                    ProgramCase { program, load: files.load.clone(), variant, threads, timeout, our_best_ns };
                admit(harness, run, ContestantCase { case, files }, trusted)
                    .map_err(|fault| with_shape(fault, input))?;
                require_cache_mode(harness, contestant, run)
            });
        }
    }
    runs
}

/// Skips a program that would be timed as cold although it neither says nor shows that it evicts.
fn require_cache_mode(harness: &Harness, contestant: &Contestant, run: &CaseRun) -> Result<(), Fault> {
    let is_asked = harness.settings.time.is_some() && harness.settings.cache == Cache::Cold;
    if !is_asked
        || contestant.has_evicted.get().is_some()
        || contestant.program.start()?.text("caches").is_some()
    {
        return Ok(());
    }
    if let Subject::Contestant(own) = run.subject()? {
        eviction::require(&own.case, run.input.frames.len(), run.pass_ns)?;
        contestant.has_evicted.get_or_init(|| ());
    }
    Ok(())
}

/// Catches a program that its timed passes have corrupted. Other subjects are checked during the rounds.
pub(crate) fn check_again(harness: &Harness, run: &mut CaseRun) -> Result<(), Fault> {
    let (Subject::Contestant(contestant), Some(expected)) = (run.subject()?, &run.expected.answer) else {
        return Ok(());
    };
    let verdict = harness.pools.untimed(|| {
        let (answer, _) = contestant.answer(&run.input)?;
        judge(harness, contestant, &run.input, expected, &answer)
    });
    verdict.flatten().map(drop).map_err(|fault| fault.within("after its timed passes"))
}

/// The least that a warm pass of one of our variants takes. Only a timed run needs to know.
fn best_warm_ns(harness: &Harness, ours: &mut [CaseRun]) -> Option<f64> {
    harness.settings.time?;
    let mut times_ns = Vec::new();
    for run in ours {
        run.attempt(|run| run.least_warm_ns(harness, LEARNING_TIME).map(|ns| times_ns.push(ns)));
    }
    times_ns.into_iter().reduce(f64::min)
}

/// Verifies the first answer and, if it is right, makes `contestant` the subject of `run`.
fn admit(
    harness: &Harness,
    run: &mut CaseRun,
    contestant: ContestantCase,
    trusted: &Trusted,
) -> Result<(), Fault> {
    harness.pools.untimed(|| {
        let input = &run.input;
        let (answer, reply) = contestant.answer(input)?;
        let is_exact = judge(harness, &contestant, input, &trusted.answer, &answer)?;
        let setup_ns = reply.facts.optional::<f64>("setup_ns");
        let setup_ns = setup_ns.map_err(|cause| contestant.case.program.stop(Fault::failed(cause)))?;

        run.case.verified = Some(if is_exact { trusted.verified.clone() } else { Verified::Valid });
        run.case.checksum = Some(input.checksum(&answer).to_string());
        run.case.setup_ns = setup_ns.map(|ns| ns as u64);
        set_metrics(&mut run.case, &input.metrics(&answer));
        run.pass_ns = reply.wait.as_nanos() as f64 / input.window as f64;
        run.expected.answer = Some(Arc::clone(&trusted.answer));
        run.subject = Some(Subject::Contestant(contestant));
        Ok(())
    })?
}

/// Whether `answer` is exact, and not only valid. A wrong one stops the program.
fn judge(
    harness: &Harness,
    contestant: &ContestantCase,
    input: &Input,
    expected: &Answer,
    answer: &Answer,
) -> Result<bool, Fault> {
    let Err(inexact) = input.agree(expected, answer).and_then(|()| input.validate(answer)) else {
        return Ok(true);
    };
    let fault = match input.admits(expected, answer) {
        Ok(()) if harness.settings.admits_valid => return Ok(false),
        Ok(()) => Fault::wrong(inexact.reason + "; --check valid would accept it"),
        Err(fault) => fault,
    };
    Err(contestant.case.program.stop(fault))
}

/// A program that was written for single passes fails on a recording, and its author should learn why.
fn with_shape(fault: Fault, input: &Input) -> Fault {
    match input.shape {
        Shape::Sequence => fault.within(&format!("on a recording of {} frames", input.window)),
        _ => fault,
    }
}
