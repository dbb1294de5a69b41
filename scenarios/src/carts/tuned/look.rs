//! The second half of a section's tick: its due vehicles look ahead, and are granted a stretch or halted.

use rayon::prelude::*;
use swarmbench_engine::{Phase, prefetch, vectorised};

use super::{
    marks::Marks,
    rows::Rows,
    section::{ROWS_AHEAD, Section, prefetch_all_of},
};
use crate::carts::{
    factory::Factory,
    fleet::Fleet,
    grids::Grids,
    parameters::Policy,
    rules::look::{self, Decision},
};

/// The most vehicles that go through each step of looking together. Their cache lines fit in L2.
const GROUP_ROWS: usize = 512;

/// The pairs of vehicles that are listed before any is tested, so that their cache misses overlap.
const MOST_PAIRS: usize = 256;

/// A vehicle that probes, by its place in the group, and the row of one whose box is in its way.
#[derive(Clone, Copy, Default)]
struct Pair {
    prober: u32,
    other: u32,
}

/// What finds the things.
#[derive(Clone, Copy)]
pub(super) struct Scenery<'a> {
    pub(super) marks: &'a Marks,
    pub(super) grids: &'a Grids<()>,
}

impl Section {
    /// No other section's vehicles come near, so this one's decisions are carried out as soon as they are
    /// all made, while its vehicles are still in cache.
    pub(super) fn look(&mut self, factory: &Factory, scenery: Scenery, phase: Phase) {
        if self.due_count <= GROUP_ROWS {
            return phase.job(|| {
                let count = self.keep_due();
                decide(factory, &self.rows, scenery, &self.due[..count], &mut self.decisions[..count]);
                self.carry_out();
            });
        }
        let count = phase.job(|| self.keep_due());
        let groups =
            self.due[..count].par_chunks(GROUP_ROWS).zip(self.decisions[..count].par_chunks_mut(GROUP_ROWS));
        groups
            .for_each(|(due, decisions)| phase.job(|| decide(factory, &self.rows, scenery, due, decisions)));
        phase.job(|| self.carry_out());
    }

    /// Drops the vehicles that a point has made wait, and counts the rest.
    fn keep_due(&mut self) -> usize {
        let mut count = 0;
        for index in 0..self.due_count {
            let row = self.due[index];
            self.due[count] = row;
            count += usize::from(self.rows.timers[row as usize].is_due());
        }
        self.due_count = count;
        count
    }

    fn carry_out(&mut self) {
        let decisions = &self.decisions[..self.due_count];
        self.queries = decisions.iter().map(|decision| u32::from(decision.needs_query)).sum();
        for (&row, decision) in self.due.iter().zip(decisions) {
            self.rows.update(row as usize, |vehicle| decision.carry_out(vehicle));
        }
    }
}

/// Does what [`look::decide`] does, for each of a group of rows that are `due`.
fn decide(factory: &Factory, rows: &Rows, scenery: Scenery, due: &[u32], decisions: &mut [Decision]) {
    vectorised(
        #[inline(always)]
        || {
            let mut probers = [0; GROUP_ROWS];
            let count = plan(factory, rows, due, decisions, &mut probers);
            let period = factory.parameters.period;
            let mut pairs = [Pair::default(); MOST_PAIRS];
            let mut listed = 0;
            for prober in probers[..count].iter().map(|&prober| usize::from(prober)) {
                let row = due[prober] as usize;
                let vehicle = rows.at(row);
                if scenery.marks.is_marked(vehicle.position) {
                    decisions[prober].notice_things(vehicle, factory, scenery.grids);
                }
                rows.for_each_in_the_way(
                    row,
                    decisions[prober].end(vehicle),
                    #[inline(always)]
                    |other| {
                        if listed == MOST_PAIRS {
                            meet(rows, due, &pairs, decisions, period);
                            listed = 0;
                        }
                        rows.prefetch_body(other);
                        pairs[listed] = Pair { prober: prober as u32, other: other as u32 };
                        listed += usize::from(other != row);
                    },
                );
            }
            meet(rows, due, &pairs[..listed], decisions, period);
        },
    );
}

/// Plans for each row, lists the places in the group of those that must probe, and counts them.
#[inline(always)]
fn plan(
    factory: &Factory,
    rows: &Rows,
    due: &[u32],
    decisions: &mut [Decision],
    probers: &mut [u16; GROUP_ROWS],
) -> usize {
    let follows = factory.parameters.policy == Policy::FollowLeader;
    let mut count = 0;
    for step in 0..due.len() + 2 * ROWS_AHEAD {
        if let Some(&row) = due.get(step) {
            rows.prefetch(row as usize);
        }
        if follows && let Some(&row) = due.get(step.wrapping_sub(ROWS_AHEAD)) {
            let vehicle = rows.standing(row as usize);
            prefetch_all_of(&factory.routes.lanes, vehicle.log.lane());
            prefetch(&factory.point_states, vehicle.trip.point as usize);
            rows.prefetch(vehicle.log.leader.map_or(row, |leader| leader.vehicle - rows.first_id) as usize);
        }
        if let Some(index) = step.checked_sub(2 * ROWS_AHEAD) {
            let row = due[index] as usize;
            decisions[index] = look::plan(factory, rows, row);
            rows.prefetch_island(row);
            probers[count] = index as u16;
            count += usize::from(decisions[index].needs_query);
        }
    }
    count
}

#[inline(never)]
fn meet(rows: &Rows, due: &[u32], pairs: &[Pair], decisions: &mut [Decision], period: u32) {
    for &Pair { prober, other } in pairs.iter().filter(|pair| !rows.is_gone(pair.other as usize)) {
        let vehicle = rows.at(due[prober as usize] as usize);
        decisions[prober as usize].notice_vehicle(vehicle, rows.at(other as usize), period);
    }
}
