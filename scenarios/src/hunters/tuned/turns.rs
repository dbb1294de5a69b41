//! Turns, in jobs over runs of ids. Each job sorts its effects by what they change.

use rayon::prelude::*;
use swarmbench_engine::{PerJob, Phase, Split, vectorised};

use super::routine::{self, BLOCK_KILLERS};
use crate::hunters::{
    effect::Effect,
    geometry::Cell,
    ground::Ground,
    killer::{ACTION_TICKS, Killer, State},
    turn::Due,
};

/// The turns for about 20 µs of work in a job.
const SPLIT: Split = Split::at_least(2 * BLOCK_KILLERS);

/// There is room for so many effects in each turn, and for so many of one sort. No turn has more.
const MOST_EFFECTS: usize = 8;
const MOST_OF_A_SORT: usize = 3;

#[derive(Debug)]
pub(super) struct Turns {
    /// The jobs of each of the two runs of ids that are due, and how many of them had killers in this tick.
    runs: [(PerJob<Effects>, usize); 2],
}

/// The effects of one job's turns, each list in the order of ids.
#[derive(Debug)]
pub(super) struct Effects {
    unsorted: Vec<Effect>,
    pub(super) charted: Vec<Cell>,
    pub(super) shots: Vec<(Cell, u16)>,
    /// The effects that change the lists of targets.
    pub(super) on_targets: Vec<Effect>,
    /// The effects that change or read the groups.
    pub(super) on_groups: Vec<Effect>,
    counts: Counts,
}

/// The effects that are only counted.
#[derive(Clone, Copy, Debug, Default)]
struct Counts {
    left: [u32; State::COUNT],
    entered: [u32; State::COUNT],
    rearms: u32,
    unreachable_targets: u32,
}

impl Turns {
    pub(super) fn new(killers: usize, ground: &Ground) -> Self {
        let turns = killers.div_ceil(ACTION_TICKS.min(ground.parameters.freq_state) as usize);
        let jobs = SPLIT.count(turns);
        Self { runs: [(); 2].map(|()| (PerJob::new(jobs, |_| Effects::with_room(turns.div_ceil(jobs))), 0)) }
    }

    /// Gives each due killer its turn, and applies the effects that are only counted.
    pub(super) fn take(
        &mut self,
        ground: &mut Ground,
        killers: &mut [Killer],
        may_be_idle: &mut [bool],
        phase: Phase,
    ) {
        let due = Due::now(killers.len(), ground);
        for (run, (jobs, used)) in due.runs().into_iter().zip(&mut self.runs) {
            let length = jobs.job_length(run.len());
            *used = run.len().div_ceil(length);
            let killers = killers[run.clone()].par_chunks_mut(length);
            let flags = may_be_idle[run.clone()].par_chunks_mut(length);
            (jobs.par_ranges(run), killers, flags).into_par_iter().for_each(
                |((ids, effects), killers, flags)| {
                    phase.job(|| effects.take_turns(ground, &due, ids.start, killers, flags));
                },
            );
        }
        self.effects().for_each(|effects| effects.counts.add_to(ground));
    }

    /// The effects of this tick's jobs, in the order of ids.
    pub(super) fn effects(&self) -> impl Iterator<Item = &Effects> + Clone {
        self.runs.iter().flat_map(|(jobs, used)| jobs.iter().take(*used))
    }
}

impl Effects {
    fn with_room(turns: usize) -> Self {
        Self {
            unsorted: Vec::with_capacity(MOST_EFFECTS * turns.min(BLOCK_KILLERS)),
            charted: Vec::with_capacity(turns),
            shots: Vec::with_capacity(turns),
            on_targets: Vec::with_capacity(MOST_OF_A_SORT * turns),
            on_groups: Vec::with_capacity(MOST_OF_A_SORT * turns),
            counts: Counts::default(),
        }
    }

    fn take_turns(
        &mut self,
        ground: &Ground,
        due: &Due,
        first: usize,
        killers: &mut [Killer],
        flags: &mut [bool],
    ) {
        self.charted.clear();
        self.shots.clear();
        self.on_targets.clear();
        self.on_groups.clear();
        self.counts = Counts::default();
        let blocks = killers.chunks_mut(BLOCK_KILLERS).zip(flags.chunks_mut(BLOCK_KILLERS));
        for (first, (killers, flags)) in (first..).step_by(BLOCK_KILLERS).zip(blocks) {
            vectorised(
                #[inline(always)]
                || routine::take_turns(ground, due, first, killers, flags, &mut self.unsorted),
            );
            self.sort();
        }
    }

    fn sort(&mut self) {
        for effect in self.unsorted.drain(..) {
            match effect {
                Effect::Moved { from, to } => {
                    self.counts.left[from as usize] += 1;
                    self.counts.entered[to as usize] += 1;
                }
                Effect::Rearmed => self.counts.rearms += 1,
                Effect::Charted(cell) => self.charted.push(cell),
                Effect::Shot { at, damage } => self.shots.push((at, damage)),
                Effect::Released(_) => self.on_targets.push(effect),
                Effect::GaveUp(_) => {
                    self.counts.unreachable_targets += 1;
                    self.on_targets.push(effect);
                }
                Effect::AskedForPath { .. } | Effect::Arrived(_) | Effect::Left { .. } => {
                    self.on_groups.push(effect)
                }
            }
        }
    }
}

impl Counts {
    fn add_to(&self, Ground { in_state, counters, .. }: &mut Ground) {
        for (state, (&entered, &left)) in self.entered.iter().zip(&self.left).enumerate() {
            in_state[state] = in_state[state] + u64::from(entered) - u64::from(left);
            counters.entered[state] += u64::from(entered);
        }
        counters.rearms += u64::from(self.rearms);
        counters.unreachable_targets += u64::from(self.unreachable_targets);
    }
}
