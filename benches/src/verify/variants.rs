//! Verifies our own variants on one input, within the time that each is allowed.

use std::sync::Arc;

use swarmbench_engine::Checksum;
use swarmbench_reports::{Verified, units};

use super::{
    forecast::{self, SmallerInputs},
    judge::{Judge, Trusted, Truth},
    limits::Allowance,
};
use crate::{
    contract::{
        Fault, REFERENCE, Shape, Slice,
        erased::{Answer, AnyMethod, AnyVariant, Input, Metrics},
    },
    host::allocator::Heap,
    measure::{CaseRun, FirstPass, Harness, Prepared, set_metrics},
    subject::Subject,
};

pub(super) struct VariantCheck<'a> {
    harness: &'a Harness,
    input: &'a Input,
    /// What the input adds to each variant's memory.
    input_bytes: u64,
    smaller: &'a SmallerInputs<'a>,
    judge: Judge<'a>,
    /// The answers to a sequence that have passed, if their checksums say all about them.
    known: Vec<(Verified, WholeAnswer)>,
}

/// A pass whose answer was right.
#[derive(Clone)]
struct RightPass {
    verified: Verified,
    /// `None` for a slice.
    whole: Option<WholeAnswer>,
    /// Scaled up to the whole input, as are the allocations.
    pass_ns: f64,
    allocations: Option<f64>,
    heap: Option<Heap>,
    item_ns: Option<Arc<[u64]>>,
    is_untaxed: bool,
}

/// What is kept of an answer to the whole input.
#[derive(Clone)]
struct WholeAnswer {
    checksum: Checksum,
    frame_checksums: Vec<Checksum>,
    metrics: Metrics,
}

impl<'a> VariantCheck<'a> {
    pub(super) fn new(
        harness: &'a Harness,
        input: &'a Input,
        input_bytes: u64,
        smaller: &'a SmallerInputs<'a>,
    ) -> Self {
        Self { harness, input, input_bytes, smaller, judge: Judge::new(), known: Vec::new() }
    }

    /// Gives each of the variant's `runs`, which are by rising threads, its verdict.
    pub(super) fn verify(&mut self, variant: &AnyVariant, allowance: &Allowance, runs: &mut [CaseRun]) {
        runs.iter_mut().for_each(|run| run.is_rationed = allowance.ration_s.is_some());
        let verdict = match self.input.shape {
            Shape::Batch => self.verify_batch(variant, allowance, runs),
            _ => self.verify_whole(variant, allowance, runs),
        };
        if let Err(fault) = verdict {
            runs.iter_mut().for_each(|run| run.reject(&fault));
        }
    }

    pub(super) fn into_trusted(self, runs: &[CaseRun]) -> Option<Trusted> {
        self.judge.into_trusted(runs)
    }

    /// Verifies a variant on an input that cannot be sliced.
    fn verify_whole(
        &mut self,
        variant: &AnyVariant,
        allowance: &Allowance,
        runs: &mut [CaseRun],
    ) -> Result<(), Fault> {
        let cores = self.harness.pools.cores;
        if !allowance.is_named {
            let threads = if allowance.ration_s.is_some() { cores } else { runs[0].case.threads };
            self.refuse_slow(variant, |input| variant.prepare(input), threads, allowance.whole_s)?;
        }
        let prepared = Prepared::new(self.harness, variant, self.input)?;

        // A rationed reference first answers on all cores, which is all that the other variants need of it.
        let mut on_all_cores = None;
        if let Some(time) = self.harness.settings.time.filter(|_| allowance.ration_s.is_some()) {
            let right = on_all_cores.insert(self.pass(variant, &prepared, cores, Slice::WHOLE)?);
            let window_s = right.pass_ns * self.input.window as f64 / 1e9;
            if allowance.is_selected && !allowance.affords_timing(&vec![window_s; runs.len()], time) {
                return Err(Allowance::past_ration(window_s));
            }
        }
        for run in runs {
            let threads = run.case.threads;
            let right = match &on_all_cores {
                Some(right) if threads == cores => Ok(right.clone()),
                _ => self
                    .judge
                    .judge_smaller(self.harness, variant, threads)
                    .and_then(|()| self.pass(variant, &prepared, threads, Slice::WHOLE)),
            };
            self.record(run, &prepared, right);
        }
        Ok(())
    }

    /// Skips a variant whose window would take over `limit_s`. A reference still leaves its largest answer.
    fn refuse_slow(
        &mut self,
        variant: &AnyVariant,
        prepare: impl Fn(&Input) -> Result<Arc<dyn AnyMethod>, Fault> + Sync,
        threads: usize,
        limit_s: f64,
    ) -> Result<(), Fault> {
        let Some(trial) = self.smaller.too_slow(self.harness, prepare, threads, limit_s)? else {
            return Ok(());
        };
        let fault = too_slow(trial.whole_s, &format!("size {}", units::count(trial.size as u64)));
        if variant.name == REFERENCE {
            self.judge.truth = Truth::Smaller(trial);
        }
        Err(fault)
    }

    /// Verifies a variant on a batch. Where a case would be slow, the variant answers the whole
    /// batch once on all cores, and the case itself a slice.
    fn verify_batch(
        &mut self,
        variant: &AnyVariant,
        allowance: &Allowance,
        runs: &mut [CaseRun],
    ) -> Result<(), Fault> {
        let cores = self.harness.pools.cores;
        let prepared = Prepared::new(self.harness, variant, self.input)?;
        if !prepared.method.can_be_sliced(&**self.input) {
            return self.verify_unsliced(variant, &prepared, allowance, runs);
        }
        runs.iter_mut().for_each(|run| run.can_be_sliced = true);
        let all_cores_s =
            forecast::from_slices(self.harness, &*prepared.method, self.input, allowance.whole_s)?;
        let whole_s = |threads: usize| all_cores_s * cores as f64 / threads.min(cores) as f64;
        let slice_of = |threads: usize, seconds: f64| {
            Slice::through(0, ((whole_s(threads) / seconds).ceil() as usize).next_power_of_two())
        };

        let mut on_all_cores = None;
        if all_cores_s > allowance.whole_s && !allowance.is_named {
            if variant.name == REFERENCE {
                let seconds =
                    if allowance.ration_s.is_some() { allowance.whole_s } else { allowance.slice_s };
                on_all_cores = Some(self.pass(variant, &prepared, cores, slice_of(cores, seconds))?);
            }
            // Slices may still be timed within a ration.
            if allowance.ration_s.is_none() {
                return Err(too_slow(all_cores_s, "a slice"));
            }
        } else if all_cores_s <= allowance.whole_s && whole_s(runs[0].case.threads) > allowance.unsliced_s {
            self.harness.progress.warn_of_wait(all_cores_s, &format!("verifying {}", variant.name));
            on_all_cores = Some(self.pass(variant, &prepared, cores, Slice::WHOLE)?);
        }

        // The most threads go first, since the reference's first answer stands and theirs is largest.
        for run in runs.iter_mut().rev() {
            let threads = run.case.threads;
            let is_sliced = whole_s(threads) > allowance.unsliced_s;
            let slice = if is_sliced { slice_of(threads, allowance.slice_s) } else { Slice::WHOLE };
            let right = match &on_all_cores {
                Some(right) if threads == cores => Ok(right.clone()),
                _ => self.pass(variant, &prepared, threads, slice),
            };
            self.record(run, &prepared, right);
            if let Some(right) = on_all_cores.as_ref().filter(|_| run.is_running()) {
                right.record_answer(run);
            }
        }
        Ok(())
    }

    /// Verifies a variant that shares work among the items of a batch, and so answers it whole.
    fn verify_unsliced(
        &mut self,
        variant: &AnyVariant,
        prepared: &Prepared,
        allowance: &Allowance,
        runs: &mut [CaseRun],
    ) -> Result<(), Fault> {
        if !allowance.is_named {
            let is_timed = self.harness.settings.time.is_some();
            let limit_s = if is_timed { allowance.unsliced_s } else { allowance.whole_s };
            self.refuse_slow(variant, |_| Ok(Arc::clone(&prepared.method)), runs[0].case.threads, limit_s)?;
        }
        for run in runs {
            let right = self.pass(variant, prepared, run.case.threads, Slice::WHOLE);
            self.record(run, prepared, right);
        }
        Ok(())
    }

    /// Runs and judges one window over `slice` of the input.
    fn pass(
        &mut self,
        variant: &AnyVariant,
        prepared: &Prepared,
        threads: usize,
        slice: Slice,
    ) -> Result<RightPass, Fault> {
        let pools = &self.harness.pools;
        let sliced = pools.untimed(|| self.input.part(slice))?;
        let part = sliced.as_ref().unwrap_or(self.input);
        let method = &*prepared.method;
        let is_by_checksums = part.shape == Shape::Sequence && part.is_checksum_complete();
        let run = if is_by_checksums { FirstPass::by_checksums } else { FirstPass::timing_items };
        let first = pools.on(threads, || run(method, part))?;
        let is_untaxed = first.is_untaxed();
        let FirstPass { answer, mut metrics, frame_checksums, time, item_ns, heap, allocations } = first;

        let (verified, mut whole) = match is_by_checksums {
            true => self.judge_frames(variant, method, threads, frame_checksums)?,
            false => self.judge_answer(variant, part, slice, answer, frame_checksums)?,
        };
        if let Some(whole) = &mut whole {
            metrics.append(&mut whole.metrics);
            whole.metrics = metrics;
        }
        Ok(RightPass {
            verified,
            whole,
            pass_ns: time.as_nanos() as f64 * slice.stride as f64 / part.window as f64,
            allocations: allocations.map(|count| count * slice.stride as f64),
            heap,
            item_ns: item_ns.map(Arc::from),
            is_untaxed,
        })
    }

    /// Judges the `answer` to `part`, which is `slice` of the input.
    fn judge_answer(
        &mut self,
        variant: &AnyVariant,
        part: &Input,
        slice: Slice,
        answer: Answer,
        frame_checksums: Vec<Checksum>,
    ) -> Result<(Verified, Option<WholeAnswer>), Fault> {
        let defines = variant.name == REFERENCE && matches!(self.judge.truth, Truth::Unknown);
        let judge = &mut self.judge;
        self.harness.pools.untimed(|| {
            let whole = (slice == Slice::WHOLE).then(|| WholeAnswer {
                checksum: part.checksum(&answer),
                frame_checksums,
                metrics: part.metrics(&answer),
            });
            let verified =
                if defines { judge.define(part, slice, answer) } else { judge.judge(part, slice, answer) };
            Ok((verified?, whole))
        })?
    }

    /// Judges a replay by the checksums of its frames. Only if they are new is it run again to keep its answers,
    /// which can outweigh the recording. So one answer is held, and none counts as the variant's memory.
    fn judge_frames(
        &mut self,
        variant: &AnyVariant,
        method: &dyn AnyMethod,
        threads: usize,
        frame_checksums: Vec<Checksum>,
    ) -> Result<(Verified, Option<WholeAnswer>), Fault> {
        let known = self.known.iter().find(|(_, whole)| whole.frame_checksums == frame_checksums);
        if let Some((verified, whole)) = known {
            return Ok((verified.clone(), Some(whole.clone())));
        }
        let again = self.harness.pools.on(threads, || FirstPass::run(method, self.input))?;
        if let Some(frame) = frame_checksums.iter().zip(&again.frame_checksums).position(|(a, b)| a != b) {
            return Err(Fault::wrong(format!(
                "its answer to frame {frame} differs from one replay to the next"
            )));
        }
        let (verified, whole) =
            self.judge_answer(variant, self.input, Slice::WHOLE, again.answer, frame_checksums)?;
        self.known.extend(whole.clone().map(|whole| (verified.clone(), whole)));
        Ok((verified, whole))
    }

    fn record(&self, run: &mut CaseRun, prepared: &Prepared, right: Result<RightPass, Fault>) {
        let right = match right {
            Ok(right) => right,
            Err(fault) => return run.reject(&fault),
        };
        prepared.record(&mut run.case, right.heap, self.input_bytes);
        run.subject = Some(Subject::Variant(Arc::clone(&prepared.method)));
        run.pass_ns = right.pass_ns;
        run.first_allocations = right.allocations;
        if let Some(times) = right.item_ns.as_ref().filter(|_| right.is_untaxed) {
            times.iter().for_each(|&ns| run.latency.record(ns));
        }
        right.record_answer(run);
    }
}

impl RightPass {
    fn record_answer(&self, run: &mut CaseRun) {
        run.case.verified = Some(self.verified.clone());
        if let Some(whole) = &self.whole {
            run.case.checksum = Some(whole.checksum.to_string());
            run.expected.frame_checksums.clone_from(&whole.frame_checksums);
            set_metrics(&mut run.case, &whole.metrics);
            run.weights = self.item_ns.as_deref().map(weights);
        }
    }
}

/// Item times as weights. The longest hundredth is cut down to the rest, or one stall of the machine
/// during the check would inflate every sample that is scaled by them.
fn weights(item_ns: &[u64]) -> Arc<[u64]> {
    let cap = *item_ns.to_vec().select_nth_unstable((item_ns.len() - 1) * 99 / 100).1;
    item_ns.iter().map(|&ns| ns.min(cap)).collect()
}

fn too_slow(whole_s: f64, trial: &str) -> Fault {
    Fault::too_slow(&format!("one pass would take about {}, judged from {trial}", units::time(whole_s * 1e9)))
}
