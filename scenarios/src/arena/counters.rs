//! What is counted as it happens. Every count is a whole number, so the order of adding cannot show.

use swarmbench_kernels::ability::MOST_ABILITIES;

/// The ticks over which `active_share` is a mean.
const RECENT_TICKS: usize = 100;

/// Distances are added up in so many parts of a tile.
pub(super) const PARTS_PER_TILE: f32 = 256.0;

/// The kinds of unit whose kills are counted apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum UnitKind {
    Ordinary,
    Elite,
    Animal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Counts {
    /// The uses of each ability, by row.
    pub(super) uses: [u64; MOST_ABILITIES],
    /// The kills, by the [`UnitKind`] of the killer.
    pub(super) kills: [u64; 3],
    /// The decisions in which a bot fired, for those that prefer melee and those that prefer range.
    pub(super) volleys: [u64; 2],
    /// The summed distances to the targets of those volleys, in [`PARTS_PER_TILE`].
    pub(super) volley_distance: [u64; 2],
    pub(super) stuns: u64,
    pub(super) respawns: u64,
    pub(super) taken_from_pads: u64,
    pub(super) taken_from_drops: u64,
    /// Equipment that gave way to another in its slot, or that lay in a drop that a later one replaced.
    pub(super) scrapped: u64,
    /// The ticks in which a bot had its target in range, summed over all bots.
    pub(super) engaged: u64,
}

impl Counts {
    pub(super) fn values_mut(&mut self) -> impl Iterator<Item = &mut u64> {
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
        self.values_mut().zip(other.values_mut()).for_each(|(count, more)| *count += *more);
    }
}

#[derive(Clone, Debug)]
pub(super) struct Counters {
    pub(super) counts: Counts,
    /// The equipment and the destroyed units that the world began with, which a settled one has.
    pub(super) initial_equipment: u64,
    pub(super) initial_destroyed: u64,
    /// [`Counts::engaged`] as each of the last ticks began, in a ring.
    engaged_before: [u64; RECENT_TICKS],
    ticks: u64,
}

impl Counters {
    pub(super) fn new(initial_equipment: u64, initial_destroyed: u64) -> Self {
        Self {
            counts: Counts::default(),
            initial_equipment,
            initial_destroyed,
            engaged_before: [0; RECENT_TICKS],
            ticks: 0,
        }
    }

    pub(super) fn begin_tick(&mut self) {
        self.engaged_before[self.ticks as usize % RECENT_TICKS] = self.counts.engaged;
        self.ticks += 1;
    }

    /// The mean number of bots that had their target in range in the last ticks.
    pub(super) fn recently_engaged(&self) -> f64 {
        let oldest = self.engaged_before[self.ticks as usize % RECENT_TICKS];
        (self.counts.engaged - oldest) as f64 / self.ticks.clamp(1, RECENT_TICKS as u64) as f64
    }
}
