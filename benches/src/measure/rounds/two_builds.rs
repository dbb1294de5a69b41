//! The policy of `compare --exe`: an old and a new build take turns, both as outside programs.
//!
//! Where a process's memory and code land is fixed for its life, and moves its times by more than a
//! gate would allow. So both processes are started anew for every round.

use std::{sync::Arc, thread, time::Duration};

use swarmbench_engine::Random;
use swarmbench_reports::Ratio;

use super::{Length, Policy};
use crate::{
    contract::{Fault, Slice},
    measure::{Caller, CaseRun, Harness},
    protocol::{Facts, TimeRequest, Times},
    subject::{Program, Subject},
};

/// The places of the two builds in a turn.
pub(crate) const OLD: usize = 0;
pub(crate) const NEW: usize = 1;

/// Fewer leave Student's t too wide for any verdict.
const LEAST_ROUNDS: usize = 6;

/// The rounds that `--time` is divided into, and the most that run in it.
const PLANNED_ROUNDS: u32 = 20;
const MOST_ROUNDS: usize = 40;

/// A round takes up to so many short samples of each side, in turns, and keeps the middle ratios.
const MOST_PAIRS: usize = 4;

/// A case that may or may not be above the gate's threshold has its rounds doubled, up to so often.
const MOST_DOUBLINGS: usize = 4;

pub(crate) struct TwoBuilds<'a> {
    pub(crate) harness: &'a Harness,
    pub(crate) programs: &'a [Arc<Program>; 2],
    /// The request that makes the input, and the wait for its reply.
    pub(crate) load: Facts,
    pub(crate) timeout: Duration,
    /// The target for each case and build.
    pub(crate) time: Duration,
    /// The gate's threshold, and the number of cases that it judges.
    pub(crate) above: Option<f64>,
    pub(crate) cases: usize,
}

/// What a build says of the input that it has made.
struct Loaded {
    digest: String,
    workload_version: u32,
}

impl TwoBuilds<'_> {
    fn restart(&self, side: usize) -> Result<Loaded, Fault> {
        self.programs[side].start()?;
        let reply = self.programs[side].load(&self.load, self.timeout)?;
        Ok(Loaded {
            digest: reply.required("digest").map_err(Fault::failed)?,
            workload_version: reply.required("workload_version").map_err(Fault::failed)?,
        })
    }

    /// One sample of each side, in a random order, or `None` if one has been rejected.
    fn sample_pairs(&self, turn: &mut [CaseRun], random: &mut Random) -> Option<Vec<[Times; 2]>> {
        let round = self.time / PLANNED_ROUNDS;
        let pairs = ((round.as_nanos() as f64 / (2.0 * turn[NEW].window_ns())) as usize).clamp(1, MOST_PAIRS);
        // On shared hardware cores differ in speed from moment to moment, so both sides get the same.
        let first_core = Some(random.below(u32::MAX.into()) as usize);
        let mut first_side = random.below(2) as usize;
        let mut sampled = Vec::new();
        for _ in 0..pairs {
            let slice = Slice::through(random.next_u64() as usize, turn[NEW].stride);
            let request =
                TimeRequest { slice, first_core, ..turn[NEW].request(self.harness, round / pairs as u32) };
            let mut pair: [Times; 2] = Default::default();
            for side in [first_side, 1 - first_side] {
                // Each build calls its own passes, in the mode of the request.
                let sample = turn[side].sample(Caller::Warm, &request, None);
                pair[side] = sample.inspect_err(|fault| turn[side].reject(fault)).ok()?.times;
            }
            turn[NEW].pass_ns = pair[NEW].pass_ns;
            first_side = 1 - first_side;
            sampled.push(pair);
        }
        Some(sampled)
    }
}

impl Policy for TwoBuilds<'_> {
    const CASES_IN_TURN: usize = 2;

    fn prepare(&mut self, runs: &mut [CaseRun]) -> Length {
        // A round may hold several samples of each side.
        runs.iter_mut().for_each(|run| run.stride = run.stride_for(self.time / MOST_PAIRS as u32));
        // The first round also fetches the old build's answers.
        Length { least_rounds: LEAST_ROUNDS, most_rounds: MOST_ROUNDS, time: self.time, free_rounds: 1 }
    }

    fn begin_round(&mut self, runs: &mut [CaseRun], _: &mut Random) {
        self.programs.iter().for_each(|program| program.end());
        // Together, so that neither always gets the memory that the last round has freed.
        let this = &*self;
        let loaded = thread::scope(|scope| {
            let sides = [OLD, NEW].map(|side| scope.spawn(move || this.restart(side)));
            sides.map(|side| side.join().expect("it does not panic"))
        });
        for turn in runs.chunks_mut(Self::CASES_IN_TURN).filter(|turn| turn.iter().all(CaseRun::is_running)) {
            for (run, loaded) in turn.iter_mut().zip(&loaded) {
                match loaded {
                    Ok(loaded) => {
                        run.case.input.digest.clone_from(&loaded.digest);
                        run.case.workload_version = loaded.workload_version;
                    }
                    Err(fault) => run.reject(fault),
                }
            }
        }
    }

    fn take_turn(&mut self, _: usize, turn: &mut [CaseRun], random: &mut Random) {
        if turn[OLD].samples.is_empty() && turn[NEW].case.checksum.is_some() {
            turn[OLD].attempt(fetch_checksum);
        }
        let Some(mut pairs) = self.sample_pairs(turn, random) else { return };
        let ratio = |pair: &[Times; 2]| pair[NEW].pass_ns / pair[OLD].pass_ns;
        pairs.sort_by(|a, b| ratio(a).total_cmp(&ratio(b)));
        let lower = &pairs[(pairs.len() - 1) / 2];
        let upper = &pairs[pairs.len() / 2];
        for side in [OLD, NEW] {
            let pass_ns = (lower[side].pass_ns * upper[side].pass_ns).sqrt();
            turn[side].samples.push(Times { pass_ns, frame_ns: lower[side].frame_ns.clone() });
        }
    }

    /// Whether the case looks slower, and its interval holds the gate's threshold. The interval is
    /// widened for the number of looks, or looking again and again would end in a false alarm.
    fn is_unsettled(&self, turn: &[CaseRun], doublings: usize) -> bool {
        let ratio = Ratio::paired(&turn[NEW].samples_ns(), &turn[OLD].samples_ns());
        let Some((above, ratio)) = self.above.zip(ratio).filter(|_| doublings < MOST_DOUBLINGS) else {
            return false;
        };
        let (low, high) = ratio.interval_among(self.cases * MOST_DOUBLINGS);
        ratio.value() > 1.0 + above / 2.0 && (low..high).contains(&(1.0 + above))
    }

    /// A case whose other side dropped out has nothing to be set against.
    fn finish(&mut self, runs: &mut [CaseRun]) {
        self.programs.iter().for_each(|program| program.end());
        for turn in runs.chunks_mut(Self::CASES_IN_TURN).filter(|turn| !turn.iter().all(CaseRun::is_running))
        {
            turn.iter_mut().for_each(|run| run.samples.clear());
        }
    }
}

fn fetch_checksum(run: &mut CaseRun) -> Result<(), Fault> {
    if let Subject::Build(build) = run.subject()? {
        run.case.checksum = build.answer(None)?.facts.text("checksum").map(str::to_owned);
    }
    Ok(())
}
