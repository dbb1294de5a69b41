//! Polluted nests send packs at the factories, and each factory's hunters go out to meet them.
//!
//! A pack runs down a straight lane over dry land, and its hunter walks up the same lane. So each is
//! one number, its distance from the factory in thousandths of a tile.

use glam::{I64Vec3, IVec2};
use rayon::prelude::*;

use super::{
    body::{BEAT_TICKS, LASER_DAMAGE, LASER_RANGE_TILES},
    gait::TILES_A_TICK,
    geometry::{Cell, TILE, tiles_between},
    ground::{Ground, Stream},
    rota::turn,
    window::Window,
};

/// A factory has at most this many lanes in use, and so at most as many hunters.
pub(super) const LANES: usize = 8;

/// In each beat, one window of this radius somewhere in [`RAID_CELLS`] of a factory is searched for a nest.
const LOOKOUT_CELLS: usize = 2;
const RAID_CELLS: i32 = 24;

/// The fewest factories worth a job: about 15 µs of work, most of it waiting for memory.
const JOB_FACTORIES: usize = 40;

const PACK_STEP: u32 = 150 * BEAT_TICKS;
const HUNTER_STEP: u32 = (TILES_A_TICK * 1000.0) as u32 * BEAT_TICKS;
const LEAST_PACK_HEALTH: u64 = 300;

#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Lane {
    pub(super) nest: Cell,
    /// Where the pack is, and its health. That is 0 once it has fallen or arrived.
    pub(super) pack: u32,
    pub(super) health: u16,
    pub(super) hunter: Option<u32>,
}

#[derive(Clone, Debug, Hash)]
pub(super) struct Factory {
    pub(super) cell: Cell,
    pub(super) lanes: [Option<Lane>; LANES],
}

impl Factory {
    pub(super) fn new(cell: Cell) -> Self {
        Self { cell, lanes: [None; LANES] }
    }

    /// The position that is `distance` up a lane.
    pub(super) fn along(&self, lane: &Lane, distance: u32) -> IVec2 {
        let way = (lane.nest.centre() - self.cell.centre()).as_dvec2().normalize_or_zero();
        self.cell.centre() + (way * f64::from(distance) * f64::from(TILE) / 1000.0).as_ivec2()
    }
}

impl Factory {
    /// Lets in the pack that was `sent`, and moves all. Counts the packs sent, intercepted and arrived.
    fn beat(&mut self, sent: Option<Lane>, hunters: usize) -> I64Vec3 {
        let (lanes, mut counts) = (&mut self.lanes, I64Vec3::ZERO);
        if let Some((free, lane)) =
            sent.and_then(|lane| Some((lanes.iter().position(Option::is_none)?, lane)))
        {
            lanes[free] = Some(lane);
            counts.x += 1;
        }
        let out = lanes.iter().flatten().filter(|lane| lane.hunter.is_some()).count();
        let unmet = lanes.iter_mut().flatten().filter(|lane| lane.hunter.is_none());
        if let Some(nearest) = unmet.filter(|_| out < hunters).min_by_key(|lane| lane.pack) {
            nearest.hunter = Some(0);
        }
        for slot in lanes {
            let Some(lane) = slot else { continue };
            match lane.hunter {
                Some(hunter) if lane.health == 0 => lane.hunter = hunter.checked_sub(HUNTER_STEP),
                Some(hunter) if lane.pack <= hunter + 1000 * LASER_RANGE_TILES => {
                    lane.health = lane.health.saturating_sub(LASER_DAMAGE);
                    counts.y += i64::from(lane.health == 0);
                }
                _ if lane.pack <= PACK_STEP => {
                    lane.health = 0;
                    counts.z += 1;
                }
                hunter => {
                    (lane.pack, lane.hunter) = (lane.pack - PACK_STEP, hunter.map(|at| at + HUNTER_STEP))
                }
            }
            slot.take_if(|lane| lane.health == 0 && lane.hunter.is_none());
        }
        counts
    }
}

impl Ground {
    /// The beats of this tick's factories. Each changes only itself, so threads cannot show.
    pub(super) fn raid(&mut self) {
        let mut factories = std::mem::take(&mut self.factories);
        let due = turn(factories.len(), self.now, BEAT_TICKS);
        let beats = factories[due.clone()].par_iter_mut().zip(due).with_min_len(JOB_FACTORIES);
        let counts: I64Vec3 = beats
            .map(|(factory, number)| {
                factory.beat(self.send_pack(number, factory.cell), self.parameters.hunters)
            })
            .sum();
        self.factories = factories;
        self.tally.packs_sent += counts.x as u64;
        self.tally.packs_intercepted += counts.y as u64;
        self.tally.packs_arrived += counts.z as u64;
    }

    fn send_pack(&self, number: usize, factory: Cell) -> Option<Lane> {
        let side = self.enemies.side();
        let mut random = self.random(Stream::Raid, number);
        let mut along = || random.below(2 * RAID_CELLS as u64 + 1) as i32 - RAID_CELLS;
        let (spot, mut nest) = (factory.moved(IVec2::new(along(), along()), side)?, None);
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
