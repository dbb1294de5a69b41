//! Judges from less work how long a pass over the whole input would take.

use std::sync::OnceLock;

use super::{Fault, Harness, Pass};
use crate::{
    Request, Slice,
    contract::erased::{Answer, AnyInput, AnyMethod, AnyVariant, Input},
};

/// Each trial is this many times the one before.
const GROWTH: usize = 4;

/// A trial this long says more about the work than about starting it.
const TELLING_S: f64 = 0.2;

/// The ladder starts no lower than this, where even quadratic work takes about a millisecond.
const LOWEST_RUNG: usize = 500;

/// The seconds of one core that a pass over a batch takes, judged from growing slices.
pub(super) fn from_slices(
    harness: &Harness,
    method: &dyn AnyMethod,
    input: &dyn AnyInput,
) -> Result<f64, Fault> {
    let items = input.items();
    let mut stride = (items / (GROWTH * harness.cores)).next_power_of_two();
    loop {
        let slice = Slice::through(stride / 2, stride);
        let trial = || Pass::run(method, &*input.slice(slice).expect("it has slices"), false).time;
        let seconds = harness.untimed(trial)?.as_secs_f64();
        let whole_s = seconds * items as f64 / slice.len(items).max(1) as f64;
        if seconds >= TELLING_S || whole_s <= 1.0 || stride == 1 {
            return Ok(whole_s * harness.cores as f64);
        }
        stride = stride.div_ceil(GROWTH);
    }
}

/// Smaller inputs of one request, each made when it is first needed.
pub(super) struct Ladder<'a> {
    input: &'a dyn AnyInput,
    request: &'a Request,
    /// Sizes, rising.
    rungs: Vec<(usize, OnceLock<Option<Input>>)>,
}

/// The largest trial of a variant on a [`Ladder`].
pub(super) struct Trial<'a> {
    pub(super) size: usize,
    pub(super) input: &'a dyn AnyInput,
    pub(super) answer: Answer,
    /// The forecast for the full size.
    pub(super) whole_s: f64,
}

impl<'a> Ladder<'a> {
    pub(super) fn new(input: &'a dyn AnyInput, request: &'a Request) -> Self {
        let sizes = std::iter::successors(Some(input.size() / GROWTH), |size| Some(size / GROWTH));
        let mut rungs: Vec<_> =
            sizes.take_while(|&size| size >= LOWEST_RUNG).map(|n| (n, OnceLock::new())).collect();
        rungs.reverse();
        Self { input, request, rungs }
    }

    /// Climbs until it is clear whether a pass stays within `limit_s`, and gives the last trial if
    /// it does not. Time is taken to grow at least linearly and at most quadratically.
    pub(super) fn too_slow(
        &self,
        harness: &Harness,
        variant: &AnyVariant,
        threads: usize,
        limit_s: f64,
    ) -> Result<Option<Trial<'_>>, Fault> {
        let mut previous_s = None;
        for (number, (size, rung)) in (1..).zip(&self.rungs) {
            let make = || rung.get_or_init(|| self.input.smaller(self.request, *size));
            let Some(input) = harness.untimed(make)?.as_deref() else { continue };
            let trial = || (variant.prepare)(input).map(|method| Pass::run(&*method, input, false));
            let Ok(Pass { answer, time, .. }) = harness.on(threads, trial)? else { continue };
            let (seconds, scale) = (time.as_secs_f64(), self.input.size() as f64 / *size as f64);
            if seconds * scale * scale <= limit_s {
                break;
            }
            if seconds >= TELLING_S || number == self.rungs.len() {
                let power = previous_s.map_or(1.0, |before: f64| (seconds / before).log(GROWTH as f64));
                let whole_s = seconds * scale.powf(power.clamp(1.0, 2.0));
                // Leaving a cache can look like a steeper law, so a near call is tried a size up.
                let is_near =
                    whole_s < 10.0 * limit_s && seconds < limit_s / 50.0 && number < self.rungs.len();
                if whole_s <= limit_s {
                    break;
                } else if !is_near {
                    return Ok(Some(Trial { size: *size, input, answer, whole_s }));
                }
            }
            previous_s = Some(seconds);
        }
        Ok(None)
    }
}
