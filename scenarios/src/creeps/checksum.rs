//! The checksum of a world, and the first difference between two worlds.

use rayon::prelude::*;
use swarmbench_engine::Checksum;

use super::{world::World, zone::Zone};
use crate::scenario::digest;

/// The rosters are left out: they follow from the creeps, and their order means nothing.
fn of_zone(zone: &Zone) -> u64 {
    let Zone { seed, now, ground, rooms, portals, players, creeps, on_trip, counters, .. } = zone;
    digest((seed, now, ground, rooms, portals, players, creeps, on_trip, counters))
}

pub(super) fn checksum(world: &World) -> Checksum {
    let zones = world
        .zones
        .par_iter()
        .enumerate()
        .map(|(number, zone)| Checksum::of_row(number as u64, of_zone(zone)));
    Checksum::of_rows([zones.sum::<Checksum>().to_bits(), digest(&world.sectors)])
}

pub(super) fn difference(expected: &World, actual: &World) -> String {
    let mut zones = expected.zones.iter().zip(&actual.zones).enumerate();
    let Some((number, (expected, actual))) = zones.find(|(_, (a, b))| of_zone(a) != of_zone(b)) else {
        return "its messages or clocks differ".to_owned();
    };
    match expected.creeps.iter().zip(&actual.creeps).enumerate().find(|(_, (a, b))| digest(a) != digest(b)) {
        Some((id, (expected, actual))) => {
            format!("creep slot {id} of zone {number} is {actual:?}, not {expected:?}")
        }
        None => format!("the rooms, players or counts of zone {number} differ"),
    }
}
