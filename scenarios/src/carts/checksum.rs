//! The checksum of a world, and the first difference between two worlds.

use rayon::prelude::*;
use swarmbench_engine::Checksum;

use super::{
    factory::{Counters, Factory},
    thing::Thing,
    vehicle::{Passage, Trip, Vehicle},
    world::Carts,
};

fn pair(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

fn passage(passage: Option<Passage>) -> u64 {
    passage.map_or(u64::MAX, |passage| pair(passage.vehicle, passage.entered))
}

fn list<T: Sync, const N: usize>(items: &[T], words: impl Fn(&T) -> [u64; N] + Sync) -> u64 {
    let rows = items.par_iter().enumerate().with_min_len(1 << 12);
    rows.map(|(row, item)| Checksum::of_row(row as u64, Checksum::of_rows(words(item)).to_bits()))
        .sum::<Checksum>()
        .to_bits()
}

fn vehicle(Vehicle { position, step, timer, trip, log }: &Vehicle) -> [u64; 9] {
    let Trip { id, point, left, gate, exit, kind, colour, state, cargo, idle_ticks, has_unloaded } = *trip;
    let bytes =
        [timer.0 as u8, kind as u8, colour as u8, state as u8, cargo, idle_ticks, has_unloaded.into(), 0];
    let entries =
        log.entries.iter().flat_map(|entry| [pair(entry.lane, entry.entered), entry.doubtful.into()]);
    [
        position.0.x as u64,
        position.0.y as u64,
        pair(step.0.x as u32, step.0.y as u32),
        u64::from_le_bytes(bytes),
        pair(id, point),
        pair(left, gate),
        exit.into(),
        passage(log.leader),
        Checksum::of_rows(entries).to_bits(),
    ]
}

fn thing(Thing { position, obstacle, falls }: &Thing) -> [u64; 3] {
    [position.0.x as u64, position.0.y as u64, pair(*obstacle as u32, *falls)]
}

/// The digest of one part of a world.
struct Part {
    name: &'static str,
    digest: u64,
}

pub(super) fn checksum(world: &Carts) -> Checksum {
    Checksum::of_rows(parts(world).map(|part| part.digest))
}

pub(super) fn difference(expected: &Carts, actual: &Carts) -> String {
    let mut vehicles = expected.vehicles.iter().zip(&actual.vehicles);
    if let Some((ours, theirs)) = vehicles.find(|(ours, theirs)| ours != theirs) {
        return format!("{} is {theirs:?}, not {ours:?}", expected.describe(ours));
    }
    let mut parts = parts(expected).into_iter().zip(parts(actual));
    let differing = parts.find(|(ours, theirs)| ours.digest != theirs.digest);
    format!("its {} differ", differing.map_or("checksums", |(part, _)| part.name))
}

fn parts(Carts { factory, vehicles }: &Carts) -> [Part; 8] {
    let Factory {
        now,
        point_states,
        last_entered,
        container_states,
        signals,
        things,
        pending,
        edits_done,
        removed_cargo,
        counters,
        ..
    } = factory;
    let Counters { deliveries, drone_deliveries, spatial_queries, redirects, trees_felled, repairs, .. } =
        *counters;
    let counted = [deliveries, drone_deliveries, spatial_queries, redirects, trees_felled, repairs];
    let others =
        [(*now).into(), *edits_done as u64, *removed_cargo, list(&counters.moved, |&moved| [moved.into()])];
    let point_states = list(point_states, |state| {
        let [red, blue, green] = state.exits.map(|exit| exit.unwrap_or(u32::MAX));
        [pair(red, blue), green.into(), pair(state.lease.holder, state.lease.until)]
    });
    let part = |name, digest| Part { name, digest };
    [
        part("vehicles", list(vehicles, vehicle)),
        part("links or leases", point_states),
        part("lanes", list(last_entered, |&last_entered| [passage(last_entered)])),
        part(
            "containers",
            list(container_states, |store| [pair(store.stock, store.lack), store.wear.into(), store.total]),
        ),
        part("signals", list(signals, |signal| [signal.set as u64, signal.lack as u64])),
        part("things", list(things, thing)),
        part("things yet to be placed", list(pending, thing)),
        part("counts", Checksum::of_rows(counted.into_iter().chain(others)).to_bits()),
    ]
}
