//! A method without its types.

use std::{
    any::Any,
    hint::black_box,
    marker::PhantomData,
    mem,
    sync::Arc,
    time::{Duration, Instant},
};

use super::{Answer, AnyInput, Metrics, ONE_WORKLOAD, State, typed};
use crate::contract::{Method, Probe, Workload};

/// [`Method`] over several copies of a state, so that passes too short for the clock can be timed
/// together although each needs a restore.
pub(crate) trait AnyMethod: Send + Sync {
    fn needs_restore(&self) -> bool;
    fn can_be_sliced(&self, _input: &dyn AnyInput) -> bool {
        false
    }
    fn start(&self, input: &dyn AnyInput, copies: usize) -> State;
    fn start_in_place(&self, input: &mut dyn AnyInput) -> Option<State>;
    fn restore(&self, input: &dyn AnyInput, state: &mut State);
    /// The wall-clock time of so many `passes` on each copy.
    fn time(&self, input: &dyn AnyInput, state: &mut State, passes: usize, probe: &Probe) -> Duration;
    /// The answer to `frame`, which leaves the only copy ready for the `next`.
    fn frame_answer(&self, frame: &dyn AnyInput, next: &dyn AnyInput, state: &mut State) -> Answer;
    /// The answer of the last copy, with the variant's own metrics.
    fn finish(&self, input: &dyn AnyInput, state: State) -> (Answer, Metrics);
}

/// The wall-clock time of so many `passes` on each of `copies`. Every time that we take is read here.
#[inline(always)]
pub(crate) fn time_passes<S>(copies: &mut [S], passes: usize, pass: impl Fn(&mut S)) -> Duration {
    let start = Instant::now();
    for copy in copies {
        for _ in 0..passes {
            pass(black_box(copy));
        }
    }
    start.elapsed()
}

struct Erased<W, M>(M, PhantomData<fn(&W)>);

pub(in crate::contract) fn method<W: Workload, M: Method<W>>(method: M) -> Arc<dyn AnyMethod> {
    Arc::new(Erased(method, PhantomData))
}

impl<W: Workload, M: Method<W>> Erased<W, M> {
    fn copies(state: &mut State) -> &mut Vec<M::State> {
        state.downcast_mut().expect(ONE_WORKLOAD)
    }
}

impl<W: Workload, M: Method<W>> AnyMethod for Erased<W, M> {
    fn needs_restore(&self) -> bool {
        M::NEEDS_RESTORE
    }

    fn can_be_sliced(&self, input: &dyn AnyInput) -> bool {
        self.0.can_be_sliced(typed(input))
    }

    fn start(&self, input: &dyn AnyInput, copies: usize) -> State {
        Box::new((0..copies).map(|_| self.0.start(typed(input))).collect::<Vec<_>>())
    }

    fn start_in_place(&self, input: &mut dyn AnyInput) -> Option<State> {
        let input = (input as &mut dyn Any).downcast_mut().expect(ONE_WORKLOAD);
        Some(Box::new(vec![self.0.start_in_place(input)?]))
    }

    fn restore(&self, input: &dyn AnyInput, state: &mut State) {
        Self::copies(state).iter_mut().for_each(|copy| self.0.restore(typed(input), copy));
    }

    fn time(&self, input: &dyn AnyInput, state: &mut State, passes: usize, probe: &Probe) -> Duration {
        let input = typed(input);
        time_passes(Self::copies(state), passes, |copy| self.0.pass(black_box(input), copy, probe))
    }

    fn frame_answer(&self, frame: &dyn AnyInput, next: &dyn AnyInput, state: &mut State) -> Answer {
        let state = &mut Self::copies(state)[0];
        Box::new(match self.0.frame_answer(typed(frame), state) {
            Some(answer) => answer,
            None => self.0.answer(typed(frame), mem::replace(state, self.0.start(typed(next)))),
        })
    }

    fn finish(&self, input: &dyn AnyInput, mut state: State) -> (Answer, Metrics) {
        let last = Self::copies(&mut state).pop().expect("there is at least one copy");
        let mut metrics = self.0.metrics(&last);
        let answer = self.0.answer(typed(input), last);
        metrics.extend(self.0.answer_metrics(&answer));
        (Box::new(answer), metrics)
    }
}
