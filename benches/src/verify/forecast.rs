//! Judges from less work how long a pass over the whole input would take.

use std::{
    sync::{Arc, OnceLock},
    time::Instant,
};

use crate::{
    contract::{
        Fault, Request, Shape, Slice,
        erased::{Answer, AnyMethod, Input},
    },
    measure::{FirstPass, Harness},
};

/// Each trial is this many times the one before.
const GROWTH: usize = 4;

/// A trial this long says more about the work than about starting it.
const TELLING_S: f64 = 0.2;

/// No trial is begun that would take more than this share of the limit.
const TRIAL_SHARE: f64 = 0.4;

/// Trials start no lower than this size, where even quadratic work takes about a millisecond.
const LEAST_SIZE: usize = 500;

/// The seconds that a pass over a batch takes on all cores, judged from growing slices.
pub(super) fn from_slices(
    harness: &Harness,
    method: &dyn AnyMethod,
    input: &Input,
    limit_s: f64,
) -> Result<f64, Fault> {
    let items = input.items();
    let mut stride = (items / (GROWTH * harness.pools.cores)).next_power_of_two();
    loop {
        let slice = Slice::through(stride / 2, stride);
        let trial = || FirstPass::run(method, input.part(slice).as_ref().unwrap_or(input)).time;
        let seconds = harness.pools.untimed(trial)?.as_secs_f64();
        let whole_s = seconds * items as f64 / slice.len(items).max(1) as f64;
        let is_next_too_long = GROWTH as f64 * seconds > TRIAL_SHARE * limit_s;
        if seconds >= TELLING_S || is_next_too_long || whole_s <= TELLING_S || stride == 1 {
            return Ok(whole_s);
        }
        stride = stride.div_ceil(GROWTH);
    }
}

/// Smaller inputs of one request, each made when it is first needed.
pub(super) struct SmallerInputs<'a> {
    whole: &'a Input,
    request: &'a Request,
    /// By rising size.
    inputs: Vec<(usize, OnceLock<Option<Input>>)>,
}

/// The largest trial of a variant that is too slow for the whole input.
pub(super) struct Trial<'a> {
    pub(super) size: usize,
    pub(super) input: &'a Input,
    pub(super) answer: Answer,
    /// The forecast for the whole input.
    pub(super) whole_s: f64,
}

impl<'a> SmallerInputs<'a> {
    pub(super) fn new(whole: &'a Input, request: &'a Request) -> Self {
        // The frames of a sequence add up, so each may be smaller.
        let frames = whole.frames.len().max(1);
        let usual_least = LEAST_SIZE / frames.min(GROWTH * GROWTH);
        // Many frames of a few costly items, such as paths, still get two trials.
        let least = usual_least.min((whole.size() / (GROWTH * GROWTH)).max(LEAST_SIZE.div_ceil(frames)));
        let sizes = std::iter::successors(Some(whole.size() / GROWTH), |size| Some(size / GROWTH));
        let mut inputs: Vec<_> =
            sizes.take_while(|&size| size >= least).map(|size| (size, OnceLock::new())).collect();
        inputs.reverse();
        Self { whole, request, inputs }
    }

    /// Tries larger and larger inputs until it is clear whether a window stays within `limit_s`, and gives the
    /// last trial if it does not. Time is taken to grow at least linearly and at most quadratically.
    pub(super) fn too_slow(
        &self,
        harness: &Harness,
        prepare: impl Fn(&Input) -> Result<Arc<dyn AnyMethod>, Fault> + Sync,
        threads: usize,
        limit_s: f64,
    ) -> Result<Option<Trial<'_>>, Fault> {
        let mut previous_s = None;
        for (number, (size, input)) in (1..).zip(&self.inputs) {
            let begun = Instant::now();
            let make = || input.get_or_init(|| self.whole.smaller(self.request, *size));
            let Some(input) = harness.pools.untimed(make)? else { continue };
            // Settling a world takes far longer than a window of its ticks.
            let settling_s =
                if self.whole.shape == Shape::World { begun.elapsed().as_secs_f64() } else { 0.0 };
            let trial = || prepare(input).map(|method| FirstPass::run(&*method, input));
            let Ok(FirstPass { answer, time, .. }) = harness.pools.on(threads, trial)? else { continue };

            let seconds = time.as_secs_f64();
            let scale = self.whole.size() as f64 / *size as f64;
            if seconds * scale * scale <= limit_s {
                break;
            }
            let power =
                previous_s.map_or(1.0, |before: f64| (seconds / before).log(GROWTH as f64).clamp(1.0, 2.0));
            let whole_s = seconds * scale.powf(power);
            let next_s = seconds * (GROWTH as f64).powf(power) + settling_s * GROWTH as f64;
            let can_go_on = number < self.inputs.len() && next_s <= TRIAL_SHARE * limit_s;
            // Leaving a cache can look like a steeper law, so a near call is tried a size up.
            let is_near = (limit_s..10.0 * limit_s).contains(&whole_s) && seconds < limit_s / 50.0;
            if !can_go_on || (seconds >= TELLING_S && !is_near) {
                return Ok((whole_s > limit_s).then_some(Trial { size: *size, input, answer, whole_s }));
            }
            previous_s = Some(seconds);
        }
        Ok(None)
    }
}
