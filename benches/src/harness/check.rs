//! Sets up each variant and verifies each case, before any is timed.

use std::sync::Arc;

use swarmbench_reports::{Status, units};

use super::{
    Fault, Harness, Pass, Plan,
    field::Entrant,
    forecast::{self, Ladder},
    guests::Witness,
    judge::{self, Truth},
    pass,
    setup::Prepared,
};
use crate::{
    Request, Slice,
    contract::{
        REFERENCE, TUNED,
        erased::{Answer, AnyInput, AnyMethod, AnyVariant},
        json_number,
    },
};

/// A longer pass is skipped. With its check and five rounds, this one makes two minutes.
pub(super) const PASS_LIMIT_S: f64 = 20.0;

/// The limit for a window of ticks. It is higher because a world cannot be sliced, and its reference
/// is wanted most at the sizes where it is slowest.
pub(super) const WINDOW_LIMIT_S: f64 = 45.0;

/// The limit for a pass that runs only once: when verifying, or on a batch that is timed in slices.
pub(super) const ONE_PASS_LIMIT_S: f64 = 180.0;

/// The limit for a reference that the user did not ask to see.
pub(super) const UNASKED_LIMIT_S: f64 = 30.0;

/// What a slice may take where the whole batch would take too long.
pub(super) const SLICE_S: f64 = 6.0;

pub(super) struct Checked {
    /// The selected cases with their verdicts.
    pub(super) entrants: Vec<Entrant>,
    /// For a batch, a whole answer that passed.
    pub(super) answer: Option<Answer>,
    pub(super) witness: Option<Witness>,
}

pub(super) fn run(
    harness: &Harness,
    plan: &Plan,
    request: &Request,
    input: &dyn AnyInput,
    input_bytes: u64,
    is_batch: bool,
) -> Checked {
    // The reference goes first whether selected or not, and if it is alone another variant joins it.
    let mut variants: Vec<&AnyVariant> = plan.workload.variant(REFERENCE).into_iter().collect();
    variants.extend(plan.variants.iter().filter(|variant| variant.name != REFERENCE));
    if variants.iter().all(|variant| variant.name == REFERENCE) {
        let any_other = plan.workload.variants.iter().rfind(|variant| variant.name != REFERENCE);
        variants.extend(plan.workload.variant(TUNED).or(any_other));
    }

    let ladder = Ladder::new(input, request);
    let mut check =
        Check { harness, plan, input, input_bytes, ladder: &ladder, truth: Truth::Unknown, passed: None };
    let (mut entrants, mut unasked) = (Vec::new(), Vec::new());
    for (done, &variant) in variants.iter().enumerate() {
        harness.show(done, variants.len(), format!("verifying {}", variant.name));
        let asked = plan.variants.iter().any(|selected| selected.name == variant.name);
        let threads = if asked { &harness.settings.threads[..] } else { &[harness.cores] };
        let blank = |&threads: &usize| Entrant::new(harness.blank_case(plan, request, variant.name, threads));
        let mut own: Vec<Entrant> = threads.iter().map(blank).collect();
        let examine = if is_batch { Check::batch } else { Check::whole };
        if let Err(fault) = examine(&mut check, variant, asked, &mut own) {
            own.iter_mut().for_each(|entrant| fault.mark(&mut entrant.case));
        }
        if asked { &mut entrants } else { &mut unasked }.extend(own);
    }

    let all = entrants.iter_mut().chain(&mut unasked);
    judge::settle(&mut all.map(|entrant| &mut entrant.case).collect::<Vec<_>>());
    for Entrant { case, .. } in
        unasked.iter().filter(|other| matches!(other.case.status, Status::Wrong | Status::Failed))
    {
        let reason = case.reason.as_deref().unwrap_or_default();
        let note = format!("{}, run only as a check, is marked {}: {reason}", case.variant, case.status);
        entrants.iter_mut().for_each(|entrant| entrant.case.notes.push(note.clone()));
    }
    let answer = match check.truth {
        Truth::Answer(Slice::WHOLE, answer) if is_batch => Some(answer),
        _ => check.passed.filter(|answer| {
            let checksum = Some(input.checksum(answer).to_string());
            entrants.iter().any(|entrant| entrant.is_running() && entrant.case.checksum == checksum)
        }),
    };
    Checked { witness: Witness::among(entrants.iter().chain(&unasked)), entrants, answer }
}

struct Check<'a> {
    harness: &'a Harness,
    plan: &'a Plan<'a>,
    input: &'a dyn AnyInput,
    input_bytes: u64,
    ladder: &'a Ladder<'a>,
    truth: Truth<'a>,
    /// The first whole answer to a batch that passed without the reference having given one.
    passed: Option<Answer>,
}

/// A pass whose answer was right.
#[derive(Clone)]
struct Passed {
    verified: &'static str,
    /// Only a whole answer has these two.
    checksum: Option<String>,
    metrics: Vec<(&'static str, f64)>,
    pass_ns: f64,
    item_ns: Option<Arc<[u64]>>,
    heap: Option<crate::allocator::Heap>,
    allocations: Option<f64>,
    is_untaxed: bool,
}

impl Check<'_> {
    /// Verifies a variant on an input that cannot be sliced.
    fn whole(&mut self, variant: &AnyVariant, asked: bool, entrants: &mut [Entrant]) -> Result<(), Fault> {
        if !(asked && self.plan.named) {
            let limit_s =
                self.limit_s(asked, if self.input.window() > 1 { WINDOW_LIMIT_S } else { PASS_LIMIT_S });
            if let Some(trial) =
                self.ladder.too_slow(self.harness, variant, entrants[0].case.threads, limit_s)?
            {
                let fault = too_slow(trial.whole_s, &format!("size {}", units::count(trial.size as u64)));
                if variant.name == REFERENCE {
                    self.truth = Truth::Smaller(trial);
                }
                return Err(fault);
            }
        }
        let prepared = Prepared::new(self.harness, variant, self.input)?;
        for entrant in entrants {
            let threads = entrant.case.threads;
            let smaller = self.truth.judge_smaller(self.harness, variant, threads);
            let passed = smaller.and_then(|()| self.pass(variant, &*prepared.method, threads, None));
            self.record(entrant, &prepared, passed);
        }
        Ok(())
    }

    /// Verifies a variant on a batch. Where a case would be slow, the variant answers the whole
    /// batch once on all cores, and the case itself a slice.
    fn batch(&mut self, variant: &AnyVariant, asked: bool, entrants: &mut [Entrant]) -> Result<(), Fault> {
        let (harness, cores) = (self.harness, self.harness.cores);
        let prepared = Prepared::new(harness, variant, self.input)?;
        let core_s = forecast::from_slices(harness, &*prepared.method, self.input)?;
        let whole_s = |threads: usize| core_s / threads.min(cores) as f64;
        let slice = |threads| {
            let stride = ((whole_s(threads) / SLICE_S).ceil() as usize).next_power_of_two();
            Some(Slice::through(0, stride))
        };

        let mut on_all_cores = None;
        if whole_s(cores) > self.limit_s(asked, ONE_PASS_LIMIT_S) {
            if !(asked && self.plan.named) {
                if variant.name == REFERENCE {
                    self.pass(variant, &*prepared.method, cores, slice(cores))?;
                }
                return Err(too_slow(whole_s(cores), "a slice"));
            }
        } else if whole_s(entrants[0].case.threads) > PASS_LIMIT_S {
            harness.warn_of_wait(whole_s(cores), &format!("verifying {}", variant.name));
            on_all_cores = Some(self.pass(variant, &*prepared.method, cores, Some(Slice::WHOLE))?);
        }
        // The most threads go first, since the reference's first answer stands and theirs is largest.
        for entrant in entrants.iter_mut().rev() {
            let threads = entrant.case.threads;
            let part = if whole_s(threads) > PASS_LIMIT_S { slice(threads) } else { Some(Slice::WHOLE) };
            let passed = match &on_all_cores {
                Some(whole) if threads == cores => Ok(whole.clone()),
                _ => self.pass(variant, &*prepared.method, threads, part),
            };
            self.record(entrant, &prepared, passed);
            if let Some(whole) = on_all_cores.as_ref().filter(|_| entrant.is_running()) {
                whole.record_answer(entrant);
            }
        }
        Ok(())
    }

    fn limit_s(&self, asked: bool, when_timed: f64) -> f64 {
        match (self.harness.settings.time, asked) {
            (None, true) => ONE_PASS_LIMIT_S,
            (Some(_), true) => when_timed,
            (_, false) => UNASKED_LIMIT_S,
        }
    }

    /// Runs and judges one pass, over a slice of a batch or over an input that has none.
    fn pass(
        &mut self,
        variant: &AnyVariant,
        method: &dyn AnyMethod,
        threads: usize,
        of_batch: Option<Slice>,
    ) -> Result<Passed, Fault> {
        let (harness, input, slice) = (self.harness, self.input, of_batch.unwrap_or(Slice::WHOLE));
        let is_whole = slice == Slice::WHOLE;
        let sliced = if is_whole { None } else { harness.untimed(|| input.slice(slice))? };
        let part = sliced.as_deref().unwrap_or(input);
        let Pass { answer, metrics, time, item_ns, heap, allocations } =
            harness.on(threads, || Pass::run(method, part, of_batch.is_some()))?;

        let defines = variant.name == REFERENCE && matches!(self.truth, Truth::Unknown);
        let judge = || match defines {
            true => part
                .validate(&answer)
                .map(|()| if is_whole { judge::FULL } else { judge::SAMPLED })
                .map_err(Fault::wrong),
            false => self.truth.judge(part, slice, &answer),
        };
        let verified = harness.untimed(judge)??;
        let checksum = harness.untimed(|| is_whole.then(|| input.checksum(&answer).to_string()))?;
        if defines {
            self.truth = Truth::Answer(slice, answer);
        } else if is_whole && of_batch.is_some() && verified != judge::FULL {
            self.passed.get_or_insert(answer);
        }
        Ok(Passed {
            verified,
            checksum,
            metrics: if is_whole { metrics } else { Vec::new() },
            pass_ns: time.as_nanos() as f64 * slice.stride as f64 / input.window() as f64,
            item_ns: item_ns.map(Arc::from),
            heap,
            allocations: allocations.map(|count| count as f64 * slice.stride as f64 / input.window() as f64),
            is_untaxed: pass::is_untaxed(time, heap),
        })
    }

    fn record(&self, entrant: &mut Entrant, prepared: &Prepared, passed: Result<Passed, Fault>) {
        let passed = match passed {
            Ok(passed) => passed,
            Err(fault) => return fault.mark(&mut entrant.case),
        };
        prepared.record(&mut entrant.case, passed.heap, self.input_bytes);
        entrant.method = Some(Arc::clone(&prepared.method));
        (entrant.pass_ns, entrant.first_allocations) = (passed.pass_ns, passed.allocations);
        if let Some(times) = passed.item_ns.as_ref().filter(|_| passed.is_untaxed) {
            times.iter().for_each(|&ns| entrant.latency.record(ns));
        }
        passed.record_answer(entrant);
    }
}

impl Passed {
    fn record_answer(&self, entrant: &mut Entrant) {
        entrant.case.verified = Some(self.verified.to_owned());
        entrant.case.checksum.clone_from(&self.checksum);
        entrant.case.metrics =
            self.metrics.iter().map(|&(name, value)| (name.into(), json_number(value))).collect();
        entrant.weights = self.item_ns.as_deref().filter(|_| self.checksum.is_some()).map(weights);
    }
}

/// Item times as weights. The longest hundredth is cut down to the rest, or one stall of the machine
/// during the check would inflate every sample that is scaled by them.
fn weights(item_ns: &[u64]) -> Vec<u64> {
    let cap = *item_ns.to_vec().select_nth_unstable((item_ns.len() - 1) * 99 / 100).1;
    item_ns.iter().map(|&ns| ns.min(cap)).collect()
}

fn too_slow(whole_s: f64, trial: &str) -> Fault {
    let time = units::time(whole_s * 1e9);
    Fault::skipped(format!(
        "one pass would take about {time}, judged from {trial}; name it in --variant to run it"
    ))
}
