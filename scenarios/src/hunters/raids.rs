//! Polluted nests send packs at the factories, and each factory's hunters go out to meet them.

use glam::IVec2;
use rayon::prelude::*;
use swarmbench_engine::{Phase, Split};

use super::{
    factory::{Factory, Lane, PackCounts},
    geometry::{Cell, tiles_between},
    ground::{Ground, Stream},
    killer::ACTION_TICKS,
    round_robin::round_robin,
    window::Window,
};

/// In each action, one window of this radius somewhere in [`RAID_CELLS`] of a factory is searched for a nest.
const LOOKOUT_CELLS: usize = 2;
const RAID_CELLS: i32 = 24;

/// The fewest factories worth a job: about 15 µs of work, most of it waiting for memory.
const SPLIT: Split = Split::at_least(40);

const LEAST_PACK_HEALTH: u64 = 300;

impl Ground {
    /// The actions of this tick's factories. Each factory changes only itself, so threads cannot show.
    pub(super) fn raid(&mut self, phase: Phase) {
        let mut factories = std::mem::take(&mut self.factories);
        let due = round_robin(factories.len(), self.now, ACTION_TICKS);
        let length = SPLIT.length(due.len());
        let jobs = factories[due.clone()].par_chunks_mut(length).zip(due.into_par_iter().step_by(length));
        let counts = jobs
            .map(|(factories, first)| phase.job(|| self.act(first, factories)))
            .reduce(PackCounts::default, PackCounts::plus);
        self.factories = factories;
        self.counters.packs_sent += counts.sent;
        self.counters.packs_intercepted += counts.intercepted;
        self.counters.packs_arrived += counts.arrived;
    }

    /// The actions of `factories`, which are numbered from `first`.
    fn act(&self, first: usize, factories: &mut [Factory]) -> PackCounts {
        let act = |(number, factory): (usize, &mut Factory)| {
            factory.act(self.send_pack(number, factory.cell), self.parameters.hunters)
        };
        (first..).zip(factories).map(act).fold(PackCounts::default(), PackCounts::plus)
    }

    fn send_pack(&self, number: usize, factory: Cell) -> Option<Lane> {
        let side = self.enemies.side();
        let mut random = self.random(Stream::Raid, number);
        let mut along = || random.below(2 * RAID_CELLS as u64 + 1) as i32 - RAID_CELLS;
        let spot = factory.moved(IVec2::new(along(), along()), side)?;
        let mut nest = None;
        Window::around(spot.xy(), LOOKOUT_CELLS, side).for_each_one(&self.enemies.nests, |(x, y)| {
            nest = nest.or(self.cloud.polluted.get(x / 2, y / 2).then(|| Cell::new(x, y)));
        });
        let nest = nest.filter(|&nest| self.land.is_dry_between(nest, factory))?;
        let pack = (1000.0 * tiles_between(nest.centre(), factory.centre())) as u32;
        Some(Lane {
            nest,
            pack,
            health: (LEAST_PACK_HEALTH + random.below(2 * LEAST_PACK_HEALTH)) as u16,
            hunter: None,
        })
    }
}
