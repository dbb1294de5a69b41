//! The one loop that runs passes: it starts a state, warms it, restores it and times it.
//!
//! A *window* is the passes from one state of the input to the answer: one pass, a world's ticks or a
//! sequence's frames. A *stretch* is the passes between two readings of the clock.

use std::time::{Duration, Instant};

use swarmbench_engine::Checksum;

use super::{
    Caller,
    instruments::{Instrument, Unwatched},
};
use crate::{
    contract::{
        Shape,
        erased::{Answer, AnyMethod, Input, Metrics, State},
    },
    host::clock,
    protocol::Times,
};

/// The least time between two readings of the clock, which then cost about 1%.
const SHORTEST_STRETCH_NS: f64 = 5000.0;

/// The least ticks of a coarse clock between two readings, whose rounding is then at most 1%.
const SHORTEST_STRETCH_TICKS: f64 = 100.0;

/// Where passes are timed singly, a sample goes on until they have filled so many ticks, so that it is never 0.
const SHORTEST_SAMPLE_TICKS: u32 = 10;

/// A longer window is not worth running twice, and hides its first page faults anyway.
pub(crate) const LONGEST_WARM_UP_NS: f64 = 2e9;

/// Copies of a state that are timed together must still fit in the level 1 or 2 cache.
const COPIES_BYTES: f64 = 256e3;

/// When the loop ends. It always times at least one window, unless an instrument cuts it short.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stop {
    /// By the wall clock, untimed steps included.
    After(Duration),
    Passes(u64),
}

impl Stop {
    pub(super) const ONE_WINDOW: Self = Self::Passes(1);
}

/// Whether an untimed window comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WarmUp {
    Never,
    /// If a window takes at most [`LONGEST_WARM_UP_NS`].
    IfShort,
    Always,
}

/// How to run a method on an input.
#[derive(Clone, Copy)]
pub(super) struct Passes<'a> {
    pub(super) method: &'a dyn AnyMethod,
    pub(super) input: &'a Input,
    /// About what a pass takes. If that is infinite, no passes are put together for the clock's sake.
    pub(super) expected_ns: f64,
    pub(super) warm_up: WarmUp,
    /// Who runs the loop. Unless that is a thread outside the pool, the pool is the current one.
    pub(super) caller: Caller<'a>,
    /// Whether a world goes on from window to window, as in a game, and is not restored.
    pub(super) ticks_on: bool,
    /// Whether a sequence keeps the answer to each frame, and not only its checksum.
    pub(super) keeps_answers: bool,
}

/// How a window is cut into stretches.
#[derive(Clone, Copy)]
struct Stretches {
    count: usize,
    /// The passes of one stretch on each copy of the state.
    passes: usize,
    copies: usize,
}

/// What the last window left.
pub(crate) struct Ended {
    pub(super) state: State,
    /// Of a sequence's frames but the last, whose answer is still in the state.
    frame_checksums: Vec<Checksum>,
    frame_answers: Vec<Answer>,
}

/// The answer of a window.
pub(crate) struct Answered {
    /// To the whole input or, if a sequence's answers were not kept, to its last frame.
    pub(crate) answer: Answer,
    /// The variant's own.
    pub(crate) metrics: Metrics,
    /// Empty unless the input is a sequence.
    pub(crate) frame_checksums: Vec<Checksum>,
}

/// The timed stretches so far.
struct Totals {
    time: Duration,
    passes: u64,
    by_frame: Vec<Duration>,
}

impl<'a> Passes<'a> {
    /// Passes from a new state, with no warm-up and no eviction.
    pub(super) fn plain(method: &'a dyn AnyMethod, input: &'a Input) -> Self {
        Self {
            method,
            input,
            expected_ns: f64::INFINITY,
            warm_up: WarmUp::Never,
            caller: Caller::Warm,
            ticks_on: false,
            keeps_answers: false,
        }
    }

    /// Runs from a new state.
    pub(super) fn run(&self, stop: Stop, instrument: &mut dyn Instrument) -> (Times, Ended) {
        let begun = Instant::now();
        let stretches = self.stretches(instrument);
        let state = self.caller.in_pool(|| self.method.start(self.input.of_pass(0), stretches.copies));
        self.repeat(state, stretches, stop, begun, instrument)
    }

    /// Runs from a `state` that is ready for a window.
    pub(super) fn run_from(
        &self,
        state: State,
        stop: Stop,
        instrument: &mut dyn Instrument,
    ) -> (Times, Ended) {
        let stretches = Stretches { copies: 1, ..self.stretches(instrument) };
        self.repeat(state, stretches, stop, Instant::now(), instrument)
    }

    fn repeat(
        &self,
        state: State,
        stretches: Stretches,
        stop: Stop,
        begun: Instant,
        instrument: &mut dyn Instrument,
    ) -> (Times, Ended) {
        let mut ended = Ended { state, frame_checksums: Vec::new(), frame_answers: Vec::new() };
        let mut is_used = self.warms_up();
        if is_used {
            let unevicted = Self { caller: Caller::Warm, ..*self };
            let mut unkept = Totals::new(self.input);
            self.caller.in_pool(|| unevicted.window(&mut ended, stretches, &mut unkept, &mut Unwatched));
        }
        let mut totals = Totals::new(self.input);
        loop {
            if is_used && self.restores() {
                let mut restore = || self.method.restore(self.input.of_pass(0), &mut ended.state);
                instrument.untimed(&mut || self.caller.in_pool(&mut restore));
            }
            is_used = true;
            self.window(&mut ended, stretches, &mut totals, instrument);
            let is_due = match stop {
                Stop::After(budget) => {
                    begun.elapsed() >= budget && totals.time >= clock::tick() * SHORTEST_SAMPLE_TICKS
                }
                Stop::Passes(wanted) => totals.passes >= wanted,
            };
            if instrument.has_seen_enough() || (is_due && !instrument.wants_more()) {
                return (totals.means(), ended);
            }
        }
    }

    fn window(
        &self,
        ended: &mut Ended,
        stretches: Stretches,
        totals: &mut Totals,
        instrument: &mut dyn Instrument,
    ) {
        ended.frame_checksums.clear();
        ended.frame_answers.clear();
        for index in 0..stretches.count {
            if index > 0 && self.input.shape == Shape::Sequence {
                instrument.untimed(&mut || self.caller.in_pool(|| self.end_frame(index - 1, ended)));
            }
            self.caller.before_pass();
            let input = self.input.of_pass(index);
            let passes = (stretches.passes * stretches.copies) as u64;
            let time = instrument.timed(passes, &mut |probe| {
                self.caller.time(|| self.method.time(input, &mut ended.state, stretches.passes, probe))
            });
            totals.add(index, time, passes);
            if instrument.has_seen_enough() {
                return;
            }
        }
    }

    fn end_frame(&self, index: usize, ended: &mut Ended) {
        let frame = self.input.of_pass(index);
        let answer = self.method.frame_answer(frame, self.input.of_pass(index + 1), &mut ended.state);
        ended.frame_checksums.push(frame.checksum(&answer));
        ended.frame_answers.extend(self.keeps_answers.then_some(answer));
    }

    fn window_ns(&self) -> f64 {
        (self.expected_ns * self.input.window as f64).max(1.0)
    }

    fn warms_up(&self) -> bool {
        match self.warm_up {
            WarmUp::Never => false,
            WarmUp::IfShort => self.window_ns() <= LONGEST_WARM_UP_NS,
            WarmUp::Always => true,
        }
    }

    /// Whether a used state is restored before each window.
    fn restores(&self) -> bool {
        let changes_state =
            self.method.needs_restore() || self.input.window > 1 || self.input.shape == Shape::Sequence;
        changes_state && !self.ticks_on
    }

    fn stretches(&self, instrument: &dyn Instrument) -> Stretches {
        let window = self.input.window;
        let shortest_ns = SHORTEST_STRETCH_NS.max(SHORTEST_STRETCH_TICKS * clock::tick().as_nanos() as f64);
        let windows_for_clock = ((shortest_ns / self.window_ns()).ceil() as usize).max(1);
        if self.caller.evicts() || self.input.shape == Shape::Sequence || instrument.times_single_passes() {
            Stretches { count: window, passes: 1, copies: 1 }
        } else if self.restores() {
            let most_copies = ((COPIES_BYTES / self.input.working_bytes) as usize).max(1);
            Stretches { count: 1, passes: window, copies: windows_for_clock.min(most_copies) }
        } else {
            Stretches { count: 1, passes: window * windows_for_clock, copies: 1 }
        }
    }
}

impl Totals {
    fn new(input: &Input) -> Self {
        Self { time: Duration::ZERO, passes: 0, by_frame: vec![Duration::ZERO; input.frames.len()] }
    }

    fn add(&mut self, stretch: usize, time: Duration, passes: u64) {
        self.time += time;
        self.passes += passes;
        if let Some(frame) = self.by_frame.get_mut(stretch) {
            *frame += time;
        }
    }

    fn means(&self) -> Times {
        let replays = self.passes as f64 / self.by_frame.len() as f64;
        Times {
            pass_ns: self.time.as_nanos() as f64 / self.passes as f64,
            frame_ns: self.by_frame.iter().map(|time| time.as_nanos() as f64 / replays).collect(),
        }
    }
}

impl Ended {
    /// Takes the answer out of the state, in the current pool.
    pub(crate) fn answer(self, method: &dyn AnyMethod, input: &Input) -> Answered {
        let Self { state, mut frame_checksums, mut frame_answers } = self;
        let last = input.of_pass(input.window - 1);
        let (mut answer, metrics) = method.finish(last, state);
        if input.shape == Shape::Sequence {
            frame_checksums.push(last.checksum(&answer));
            if frame_answers.len() + 1 == input.window {
                frame_answers.push(answer);
                answer = input.join(frame_answers);
            }
        }
        Answered { answer, metrics, frame_checksums }
    }
}
