//! What is counted as it happens. Every count is a whole number, so the order of adding cannot show.

use swarmbench_kernels::ability::MOST_ABILITIES;

/// The ticks over which `active_share` is a mean.
const RECENT_TICKS: usize = 100;

/// Distances are added up in so many parts of a tile.
pub(super) const PARTS_A_TILE: f32 = 256.0;

/// The kinds of unit whose kills are counted apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rank {
    Ordinary,
    Elite,
    Animal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    /// By row.
    pub(super) uses: [u64; MOST_ABILITIES],
    /// By the [`Rank`] of the killer.
    pub(super) kills: [u64; 3],
    /// The decisions in which a bot fired, for those that prefer melee and those that prefer range.
    pub(super) volleys: [u64; 2],
    /// The distances to their targets, in [`PARTS_A_TILE`].
    pub(super) volley_distance: [u64; 2],
    pub(super) stuns: u64,
    pub(super) respawns: u64,
    pub(super) taken_from_pads: u64,
    pub(super) taken_from_drops: u64,
    /// Equipment that gave way to another in its slot, or that lay in a drop that a later one replaced.
    pub(super) scrapped: u64,
    /// One for each tick in which a bot had its target in range.
    pub(super) engaged: u64,
}

impl Tally {
    pub(super) fn counts(&mut self) -> impl Iterator<Item = &mut u64> {
        let Self {
            uses,
            kills,
            volleys,
            volley_distance,
            stuns,
            respawns,
            taken_from_pads,
            taken_from_drops,
            scrapped,
            engaged,
        } = self;
        let lists = uses.iter_mut().chain(kills).chain(volleys).chain(volley_distance);
        lists.chain([stuns, respawns, taken_from_pads, taken_from_drops, scrapped, engaged])
    }

    pub(super) fn add(&mut self, mut other: Self) {
        self.counts().zip(other.counts()).for_each(|(count, more)| *count += *more);
    }
}

#[derive(Clone, Debug)]
pub(super) struct Books {
    pub(super) tally: Tally,
    /// The equipment and the destroyed units that the world began with, which a settled one has.
    pub(super) opening_equipment: u64,
    pub(super) opening_destroyed: u64,
    /// [`Tally::engaged`] as each of the last ticks began, in a ring.
    engaged_before: [u64; RECENT_TICKS],
    ticks: u64,
}

impl Books {
    pub(super) fn new(opening_equipment: u64, opening_destroyed: u64) -> Self {
        Self {
            tally: Tally::default(),
            opening_equipment,
            opening_destroyed,
            engaged_before: [0; RECENT_TICKS],
            ticks: 0,
        }
    }

    pub(super) fn begin_tick(&mut self) {
        self.engaged_before[self.ticks as usize % RECENT_TICKS] = self.tally.engaged;
        self.ticks += 1;
    }

    /// The mean number of bots that had their target in range in the last ticks.
    pub(super) fn recently_engaged(&self) -> f64 {
        let oldest = self.engaged_before[self.ticks as usize % RECENT_TICKS];
        (self.tally.engaged - oldest) as f64 / self.ticks.clamp(1, RECENT_TICKS as u64) as f64
    }
}
