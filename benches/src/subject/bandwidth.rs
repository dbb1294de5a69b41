//! A plain pass over memory, run as a variant would be.

use std::{sync::Arc, time::Duration};

use rayon::prelude::*;

use crate::{
    contract::{
        Probe, Stream,
        erased::{Answer, AnyInput, AnyMethod, Metrics, State, time_passes},
    },
    host::bandwidth::{self, Line},
};

/// The fewest lines worth a job, as in the kernels: a mebibyte.
const JOB_LINES: usize = 1 << 14;

pub(crate) struct BandwidthPass {
    pub(crate) stream: Stream,
    /// What one pass reads and writes.
    pub(crate) bytes_moved: f64,
    pub(crate) source: Arc<Vec<Line>>,
}

fn copies(state: &mut State) -> &mut Vec<Vec<Line>> {
    state.downcast_mut().expect("the state is the one that `start` made")
}

impl AnyMethod for BandwidthPass {
    /// Restoring leaves the caches as it leaves them for a variant that works in place.
    fn needs_restore(&self) -> bool {
        self.stream == Stream::InPlace
    }

    fn start(&self, _: &dyn AnyInput, copies: usize) -> State {
        Box::new((0..copies).map(|_| self.source.to_vec()).collect::<Vec<_>>())
    }

    fn start_in_place(&self, _: &mut dyn AnyInput) -> Option<State> {
        None
    }

    fn restore(&self, _: &dyn AnyInput, state: &mut State) {
        copies(state).iter_mut().for_each(|lines| lines.copy_from_slice(&self.source));
    }

    fn time(&self, _: &dyn AnyInput, state: &mut State, passes: usize, _: &Probe) -> Duration {
        let jobs = (self.source.len() / JOB_LINES).clamp(1, rayon::current_num_threads());
        let length = self.source.len().div_ceil(jobs);
        time_passes(copies(state), passes, |lines| {
            let jobs = lines.par_chunks_mut(length).zip(self.source.par_chunks(length));
            jobs.for_each(|(lines, source)| bandwidth::pass(self.stream, lines, source));
        })
    }

    fn frame_answer(&self, _: &dyn AnyInput, _: &dyn AnyInput, _: &mut State) -> Answer {
        unreachable!("only an input of one pass is set against plain passes")
    }

    fn finish(&self, _: &dyn AnyInput, _: State) -> (Answer, Metrics) {
        unreachable!("a plain pass is never checked")
    }
}
