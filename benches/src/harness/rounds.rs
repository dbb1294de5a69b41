//! Samples a group in interleaved rounds, each in a new order.

use std::{
    mem,
    time::{Duration, Instant},
};

use swarmbench_engine::Random;
use swarmbench_reports::Yardstick;

use super::{
    Fault, Field, Harness, Stop, allocations, counters, judge, phases,
    sample::{Sampler, Watch},
    yardstick,
};
use crate::{
    Slice,
    contract::erased::{AnyInput, State},
};

pub(super) const MIN_ROUNDS: usize = 5;

/// Past this, longer samples do more for the interval than more of them, and keep the file small.
const MAX_ROUNDS: usize = 100;

/// A slice takes about this share of `--time`, and a batch is sliced once it takes twice that.
const SLICE_SHARE: f64 = 0.125;

/// With fewer items for each thread, waiting for the last one would show in a slice's time.
const SLICE_ITEMS: usize = 48;

/// From this length on, items or passes are timed singly within the sample, at a cost under 0.3%.
const WATCHED_NS: f64 = 20_000.0;

/// Shorter ones are timed singly in a sample of their own, once in so many rounds.
const LATENCY_EVERY: usize = 4;

/// A first pass shorter than this may be mostly page faults and cache misses.
const COLD_START_NS: f64 = 10e6;

/// A case in the rounds.
struct Lane {
    field: usize,
    entrant: usize,
    stride: usize,
    samples_ns: Vec<f64>,
    yardstick: Yardstick,
    /// Sampling, less four times the checking of answers. An answer is checked while it is positive.
    check_credit_s: f64,
}

pub(super) fn run(harness: &Harness, fields: &mut [Field], time: Duration) {
    let mut lanes = Vec::new();
    let mut longest_ns = 1.0_f64;
    for (number, field) in fields.iter_mut().enumerate() {
        for entrant in 0..field.entrants.len() {
            if !field.entrants[entrant].is_running() {
                continue;
            }
            let stride = stride(field, entrant, time);
            harness.show(0, 1, format!("warming up {}", field.entrants[entrant].case.variant));
            if let Err(fault) = warm_up(harness, field, entrant, time) {
                fault.mark(&mut field.entrants[entrant].case);
            }
            longest_ns =
                longest_ns.max(field.entrants[entrant].pass_ns * field.input.window() as f64 / stride as f64);
            lanes.push(Lane {
                field: number,
                entrant,
                stride,
                samples_ns: Vec::new(),
                yardstick: yardstick::new(),
                check_credit_s: 0.0,
            });
        }
    }

    let planned = (time.as_nanos() as f64 / (2.0 * longest_ns)).clamp(10.0, MAX_ROUNDS as f64);
    let (budget, total_s) = (time.div_f64(planned), time.as_secs_f64() * lanes.len() as f64);
    let (begun, mut random) = (Instant::now(), Random::new(std::process::id().into(), 0, 0));
    for round in 0..MAX_ROUNDS {
        let spent = begun.elapsed().as_secs_f64() / total_s;
        if lanes.is_empty() || (round >= MIN_ROUNDS && spent >= 1.0) {
            break;
        }
        let done = spent.max(round as f64 / MAX_ROUNDS as f64).min(round as f64 / MIN_ROUNDS as f64);
        harness.show((100.0 * done) as usize, 100, format!("round {}", round + 1));
        random.shuffle(&mut lanes);
        // Every slice of this round holds this item, so equal strides give equal slices.
        let pivot = random.next_u64() as usize;
        for lane in &mut lanes {
            let field = &mut fields[lane.field];
            if field.entrants[lane.entrant].is_running()
                && let Err(fault) = lane.sample(harness, field, Slice::through(pivot, lane.stride), budget)
            {
                fault.mark(&mut field.entrants[lane.entrant].case);
            }
        }
    }
    for lane in &lanes {
        let field = &mut fields[lane.field];
        let entrant = &field.entrants[lane.entrant];
        if entrant.is_running() && entrant.plain.is_none() {
            harness.show(1, 1, format!("looking into {}", entrant.case.variant));
            if let Err(fault) = lane.look_into(harness, field, time) {
                fault.mark(&mut field.entrants[lane.entrant].case);
            }
        }
    }
    lanes.into_iter().for_each(|lane| lane.finish(fields));
}

/// The stride of the slices in which an entrant is timed, 1 for the whole input.
pub(super) fn stride(field: &Field, entrant: usize, time: Duration) -> usize {
    let entrant = &field.entrants[entrant];
    let wanted = entrant.pass_ns / (SLICE_SHARE * time.as_nanos().max(1_000_000) as f64);
    let most = field.input.items() / (SLICE_ITEMS * entrant.case.threads);
    if field.is_batch && entrant.seat.is_none() { 1 << (wanted as usize).min(most).max(1).ilog2() } else { 1 }
}

/// Learns what a short pass takes once it is warm, which its check cannot tell.
fn warm_up(harness: &Harness, field: &mut Field, index: usize, time: Duration) -> Result<(), Fault> {
    let entrant = &mut field.entrants[index];
    if let Some(seat) = &entrant.seat {
        entrant.pass_ns = seat.sample(harness, time / 100, entrant.pass_ns)?;
    } else if entrant.pass_ns < COLD_START_NS {
        field.sample(harness, index, Stop::After(time / 100))?;
    }
    Ok(())
}

impl Lane {
    fn sample(
        &mut self,
        harness: &Harness,
        field: &mut Field,
        slice: Slice,
        budget: Duration,
    ) -> Result<(), Fault> {
        let (begun, entrant) = (Instant::now(), &field.entrants[self.entrant]);
        if let Some(seat) = &entrant.seat {
            self.samples_ns.push(seat.sample(harness, budget, entrant.pass_ns)?);
            return harness
                .on(entrant.case.threads, || yardstick::read(&mut self.yardstick, begun.elapsed()));
        }
        let mut latency = mem::take(&mut field.entrants[self.entrant].latency);
        let entrant = &field.entrants[self.entrant];
        let (mut sampler, mut budget) = (field.sampler(harness, entrant), budget);
        let sliced =
            if slice == Slice::WHOLE { None } else { harness.untimed(|| field.input.slice(slice))? };
        let mut share = 1.0;
        if let Some(input) = sliced.as_deref() {
            budget = sampler.narrow_to(input);
            share = match &entrant.weights {
                Some(times) => {
                    slice.pick(times.iter()).sum::<u64>() as f64 / times.iter().sum::<u64>() as f64
                }
                None => input.items() as f64 / field.input.items() as f64,
            };
        }

        let (threads, mut watch) = (entrant.case.threads, Watch::Nothing);
        let (watching, watched_ns) = match field.is_batch {
            true => (Watch::Items(&mut latency), entrant.pass_ns / field.input.items().max(1) as f64),
            false => (Watch::Passes(&mut latency), entrant.pass_ns),
        };
        if watched_ns >= WATCHED_NS {
            watch = watching;
        } else if self.samples_ns.len().is_multiple_of(LATENCY_EVERY) {
            harness.on(threads, || drop(sampler.sample(Stop::After(budget / 2), watching)))?;
        }
        let (pass_ns, state) = harness.on(threads, || {
            let sample = sampler.sample(Stop::After(budget), watch);
            yardstick::read(&mut self.yardstick, begun.elapsed());
            sample
        })?;
        self.samples_ns.push(pass_ns / share);

        self.check_credit_s += begun.elapsed().as_secs_f64();
        if self.check_credit_s > 0.0 && entrant.plain.is_none() {
            let begun = Instant::now();
            self.check_answer(harness, field, &sampler, slice, state)?;
            self.check_credit_s -= 4.0 * begun.elapsed().as_secs_f64();
        } else {
            harness.on(entrant.case.threads, || drop(state))?;
        }
        field.entrants[self.entrant].latency = latency;
        Ok(())
    }

    /// Finds what would tax a sample, in passes after the rounds.
    fn look_into(&self, harness: &Harness, field: &mut Field, time: Duration) -> Result<(), Fault> {
        if let Some(seat) = &field.entrants[self.entrant].seat {
            return seat.check_again(harness, &*field.input);
        }
        if field.is_scenario {
            phases::measure(harness, field, self.entrant, time)?;
        }
        let slice = Slice::through(self.stride / 2, self.stride);
        let sliced = harness.untimed(|| (self.stride > 1).then(|| field.input.slice(slice)).flatten())?;
        let entrant = &field.entrants[self.entrant];
        let (mut sampler, mut budget) = (field.sampler(harness, entrant), time / 10);
        if let Some(input) = sliced.as_deref() {
            budget = sampler.narrow_to(input);
        }
        let (allocations, counters) = harness.on(entrant.case.threads, || {
            let counters = harness.settings.counters.then(|| counters::per_item(&sampler, budget));
            (allocations::per_pass(&sampler, entrant, self.stride), counters.unwrap_or_default())
        })?;
        let case = &mut field.entrants[self.entrant].case;
        (case.allocations, case.counters) = (allocations, counters);
        Ok(())
    }

    /// Catches a variant that is right only on its first pass, or only when it is watched.
    fn check_answer(
        &self,
        harness: &Harness,
        field: &Field,
        sampler: &Sampler,
        slice: Slice,
        state: State,
    ) -> Result<(), Fault> {
        let (case, input): (_, &dyn AnyInput) = (&field.entrants[self.entrant].case, sampler.input);
        let answer = harness.on(case.threads, || sampler.method.finish(input, state).0)?;
        let verdict = harness.untimed(|| {
            if let Some(whole) = &field.answer {
                judge::agree(input, &input.slice_answer(whole, slice), &answer)?;
            } else if let Some(verified) = case.checksum.as_ref().filter(|_| slice == Slice::WHOLE) {
                let now = input.checksum(&answer).to_string();
                if now != *verified {
                    return Err(Fault::wrong(format!("its checksum is {now}, not {verified}")));
                }
            }
            input.validate(&answer).map_err(Fault::wrong)
        });
        verdict?.map_err(|fault| Fault::wrong(format!("in a timed pass, {}", fault.reason)))
    }

    fn finish(self, fields: &mut [Field]) {
        let field = &mut fields[self.field];
        let entrant = &mut field.entrants[self.entrant];
        if entrant.is_running() {
            let case = &mut entrant.case;
            let whole = if field.is_scenario { "tick" } else { "pass" };
            case.latency =
                entrant.latency.summary(case.item.as_deref().filter(|_| field.is_batch).unwrap_or(whole));
            case.sliced = (self.stride > 1).then(|| 1.0 / self.stride as f64);
            case.yardstick = Some(self.yardstick);
            case.set_samples(self.samples_ns);
        }
    }
}
