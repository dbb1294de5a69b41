//! The phase `look`. This tick's lookers have consecutive ids, so each 64 of them stand close together and
//! [search](super::search) for enemies as one.

use std::ops::Range;

use rayon::prelude::*;
use swarmbench_engine::{PerJob, Phase, Split, ones, prefetch_far};

use super::{
    block::LANES,
    errands::{Errands, Pads, ReachedItem},
    search::Search,
    units::Units,
};
use crate::arena::{
    body::NOBODY,
    context::{Context, LOOK_TICKS},
    items::Items,
    layout::SpawnPoint,
    look::Intent,
};

/// The fewest looks worth a job: about 30 µs of work.
const LOOK: Split = Split::at_least(512);

#[derive(Debug)]
pub(super) struct Looks {
    pads: Pads,
    /// The intent of each looker.
    intents: Vec<Intent>,
    /// The [`Intent::Take`]s among each job's intents.
    reached_items: PerJob<Vec<ReachedItem>>,
}

/// All that a unit can see.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub(super) context: &'a Context,
    pub(super) units: &'a Units,
    pub(super) items: &'a Items,
    pub(super) pads: &'a Pads,
}

impl Looks {
    pub(super) fn new(context: &Context, items: &Items) -> Self {
        let lookers = context.layout.units().div_ceil(LOOK_TICKS as usize);
        let jobs = LOOK.count(lookers);
        Self {
            pads: Pads::new(&items.pads),
            intents: vec![Intent::Wait; lookers],
            reached_items: PerJob::new(jobs, |_| Vec::with_capacity(lookers.div_ceil(jobs))),
        }
    }

    pub(super) fn look(&mut self, units: &Units, context: &Context, items: &Items, phase: Phase) {
        let scene = Scene { context, units, items, pads: &self.pads };
        let lookers = context.lookers();
        self.intents.resize(lookers.len(), Intent::Wait);
        self.reached_items.iter_mut().for_each(Vec::clear);
        let length = self.reached_items.job_length(lookers.len());
        let jobs = self.reached_items.par_ranges(lookers).zip(self.intents.par_chunks_mut(length));
        jobs.for_each(|((ids, reached_items), intents)| {
            phase.job(|| scene.look(ids, intents, reached_items))
        });
    }

    pub(super) fn intents(&self) -> &[Intent] {
        &self.intents
    }

    /// The items that units reached for, in the order of the units' ids.
    pub(super) fn reached_items(&self) -> impl Iterator<Item = &ReachedItem> {
        self.reached_items.iter().flatten()
    }
}

impl Scene<'_> {
    /// Finds the `intents` of the units with these `ids`.
    fn look(self, ids: Range<usize>, intents: &mut [Intent], reached_items: &mut Vec<ReachedItem>) {
        let mut errands = Errands::new(self, ids.start, intents, reached_items);
        let mut first = ids.start;
        while first < ids.end {
            // The next column of plots begins far away, so no search reaches into it.
            let column_end = self.column_end(first..ids.end);
            for start in (first..column_end).step_by(LANES) {
                let group = start..column_end.min(start + LANES);
                let idle = self.find_enemies(group, &mut errands.intents[start - ids.start..]);
                ones(idle).for_each(|lane| errands.add(start + lane));
            }
            errands.finish();
            first = column_end;
        }
    }

    /// The end of those `ids` whose homes are in the same column of plots as that of the first.
    fn column_end(self, ids: Range<usize>) -> usize {
        let spawn_points = &self.context.spawn_points[ids.clone()];
        let column = |point: &SpawnPoint| (point.home.x / self.context.layout.side) as u32;
        ids.start + spawn_points.partition_point(|point| column(point) == column(&spawn_points[0]))
    }

    /// Sets the `intents` of those of a `group` that see an enemy, and gives a bit for each of the others.
    fn find_enemies(self, group: Range<usize>, intents: &mut [Intent]) -> u64 {
        let Self { context, units, .. } = self;
        let block = |id: usize| &units.blocks[id / LANES];
        let team_bit = |id: usize| 1_u16 << block(id).team[id % LANES] as u32;
        self.fetch_after(&group);

        let mut enemies = Search::new();
        for (lane, id) in group.clone().enumerate() {
            // A destroyed unit is no part of the area, and wants nothing.
            let position = units.seen[id];
            let wanted = !team_bit(id) * u16::from(position.x >= 0.0);
            enemies.seek(lane, position, context.ability_table.sight(block(id).kit[id % LANES]), wanted);
        }
        enemies.run(&units.seen, &units.boxes, team_bit);

        let mut idle = 0;
        for (lane, intent) in intents[..group.len()].iter_mut().enumerate() {
            *intent = Intent::Attack(enemies.nearest(lane).unwrap_or(NOBODY));
            idle |= u64::from(enemies.nearest(lane).is_none()) << lane;
        }
        idle
    }

    /// Starts loading the lookers that follow `group`.
    #[inline(always)]
    fn fetch_after(self, group: &Range<usize>) {
        if let Some(coming) = self.units.blocks.get(group.end / LANES + 1) {
            coming.fetch_goals_and_health();
            coming.fetch_gear();
        }
        for id in (group.end..group.end + LANES).step_by(64 / size_of::<SpawnPoint>()) {
            prefetch_far(&self.context.spawn_points, id);
        }
    }
}
