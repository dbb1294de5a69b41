//! A factory, with the packs that run at it and the hunters that meet them.
//!
//! A pack runs down a straight lane over dry land, and its hunter walks up the same lane. So the place
//! of each is one number, its distance from the factory in thousandths of a tile.

use glam::IVec2;

use super::{
    geometry::{Cell, TILE},
    killer::{ACTION_TICKS, LASER_DAMAGE, LASER_RANGE_TILES},
    motion::TILES_PER_TICK,
    parameters::LANES,
};

const PACK_STEP: u32 = 150 * ACTION_TICKS;
const HUNTER_STEP: u32 = (TILES_PER_TICK * 1000.0) as u32 * ACTION_TICKS;

/// The packs of some factories in one action.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PackCounts {
    pub(super) sent: u64,
    pub(super) intercepted: u64,
    pub(super) arrived: u64,
}

impl PackCounts {
    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            sent: self.sent + other.sent,
            intercepted: self.intercepted + other.intercepted,
            arrived: self.arrived + other.arrived,
        }
    }
}

#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Lane {
    pub(super) nest: Cell,
    /// Where the pack is.
    pub(super) pack: u32,
    /// The pack's health, which is 0 once it has fallen or arrived.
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

    /// Lets in the pack that was `sent`, and moves all packs and hunters.
    pub(super) fn act(&mut self, sent: Option<Lane>, hunters: usize) -> PackCounts {
        let lanes = &mut self.lanes;
        let mut counts = PackCounts::default();
        if let Some((free, lane)) =
            sent.and_then(|lane| Some((lanes.iter().position(Option::is_none)?, lane)))
        {
            lanes[free] = Some(lane);
            counts.sent += 1;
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
                    counts.intercepted += u64::from(lane.health == 0);
                }
                _ if lane.pack <= PACK_STEP => {
                    lane.health = 0;
                    counts.arrived += 1;
                }
                hunter => {
                    lane.pack -= PACK_STEP;
                    lane.hunter = hunter.map(|at| at + HUNTER_STEP);
                }
            }
            slot.take_if(|lane| lane.health == 0 && lane.hunter.is_none());
        }
        counts
    }
}
