//! The state of a whole world.

use super::{counters::Counters, creep::Creep, parameters::Parameters, shards::Sector, zone::Zone};

/// Every shard of the `creeps` scenario at one tick.
#[derive(Clone, Debug)]
pub struct World {
    pub(super) parameters: Parameters,
    pub(super) size: usize,
    pub(super) sectors: Vec<Sector>,
    /// A zone for each shard, sector by sector.
    pub(super) zones: Vec<Zone>,
    /// The events of settling, which the metrics leave out.
    pub(super) uncounted: Counters,
}

impl World {
    pub(super) fn of(parameters: Parameters, size: usize, sectors: Vec<Sector>, zones: Vec<Zone>) -> Self {
        Self { parameters, size, sectors, zones, uncounted: Counters::default() }
    }

    /// The counters of all zones, settling included.
    pub(super) fn total_counters(&self) -> Counters {
        Counters::sum(self.zones.iter().map(|zone| &zone.counters))
    }

    /// The creep slots of the zone that has the most.
    pub(super) fn most_creep_slots(&self) -> usize {
        self.zones.iter().map(|zone| zone.creeps.len()).max().unwrap_or(0)
    }

    pub(super) fn count_creeps(&self, counts: impl Fn(&Creep) -> bool) -> u64 {
        self.zones.iter().flat_map(|zone| &zone.creeps).filter(|creep| counts(creep)).count() as u64
    }
}
