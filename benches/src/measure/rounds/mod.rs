//! The one scheduler. It samples cases in rounds, each in a new random order, so that drift hits all alike.

mod interleaved;
mod two_builds;

use std::time::{Duration, Instant};

use swarmbench_engine::Random;

pub(crate) use self::{
    interleaved::{Interleaved, LEAST_ROUNDS},
    two_builds::{NEW, OLD, TwoBuilds},
};
use super::{CaseRun, Harness};

/// What differs between the uses of the scheduler. A *turn* is the cases that are sampled back to back.
pub(crate) trait Policy {
    /// So many consecutive cases make one turn. It is taken only while all of them are running.
    const CASES_IN_TURN: usize;

    /// Gets the cases ready, and says how many rounds there will be.
    fn prepare(&mut self, runs: &mut [CaseRun]) -> Length;

    /// Comes before the turns of each round.
    fn begin_round(&mut self, runs: &mut [CaseRun], random: &mut Random);

    /// Adds one sample to each case of the turn with this `number`, or rejects the case at fault.
    fn take_turn(&mut self, number: usize, turn: &mut [CaseRun], random: &mut Random);

    /// Whether the turn needs as many rounds again, after so many `doublings`.
    fn is_unsettled(&self, _turn: &[CaseRun], _doublings: usize) -> bool {
        false
    }

    /// Comes after the last round.
    fn finish(&mut self, runs: &mut [CaseRun]);
}

/// How many rounds there are before any doubling.
pub(crate) struct Length {
    least_rounds: usize,
    most_rounds: usize,
    /// Between those two, rounds go on until they have taken this long for each running case.
    time: Duration,
    /// The first so many rounds do work that is needed only once, and do not count towards the time.
    free_rounds: usize,
}

/// Samples `runs` under `policy`.
pub(crate) fn run<P: Policy>(harness: &Harness, runs: &mut [CaseRun], mut policy: P) {
    let length = policy.prepare(runs);
    let mut random = Random::new(std::process::id().into(), 0, 0);
    let mut turns: Vec<usize> = (0..runs.len() / P::CASES_IN_TURN).collect();
    let total_s = length.time.as_secs_f64() * runs.iter().filter(|run| run.is_running()).count() as f64;

    let mut rounds = 0;
    let mut begun = Instant::now();
    loop {
        let spent = begun.elapsed().as_secs_f64() / total_s;
        let by_time = spent.max(rounds as f64 / length.most_rounds as f64);
        let done = by_time.min(rounds as f64 / length.least_rounds as f64);
        if done >= 1.0 {
            break;
        }
        harness.progress.show(done, format!("round {}", rounds + 1));
        round(runs, &mut turns, &mut policy, &mut random);
        rounds += 1;
        if rounds <= length.free_rounds {
            begun = Instant::now();
        }
    }

    for doublings in 0.. {
        turns.retain(|&number| policy.is_unsettled(turn::<P>(runs, number), doublings));
        if turns.is_empty() {
            break;
        }
        for done in 0..rounds {
            harness.progress.show(done as f64 / rounds as f64, "sampling the unsettled cases".to_owned());
            round(runs, &mut turns, &mut policy, &mut random);
        }
        rounds *= 2;
    }
    policy.finish(runs);
}

fn round<P: Policy>(runs: &mut [CaseRun], turns: &mut Vec<usize>, policy: &mut P, random: &mut Random) {
    let is_running = |turn: &[CaseRun]| turn.iter().all(CaseRun::is_running);
    turns.retain(|&number| is_running(turn::<P>(runs, number)));
    if turns.is_empty() {
        return;
    }
    random.shuffle(turns);
    policy.begin_round(runs, random);
    for &number in &*turns {
        let cases = turn::<P>(runs, number);
        if is_running(cases) {
            policy.take_turn(number, cases, random);
        }
    }
}

fn turn<P: Policy>(runs: &mut [CaseRun], number: usize) -> &mut [CaseRun] {
    &mut runs[number * P::CASES_IN_TURN..][..P::CASES_IN_TURN]
}
