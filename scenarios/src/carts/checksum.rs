//! A digest of a world.

use rayon::prelude::*;
use swarmbench_engine::Checksum;

use super::{
    Carts,
    factory::{Counts, Factory, Thing},
    vehicle::{Passage, Trip, Vehicle},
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

/// The world's parts by name, each with a digest.
pub(super) fn parts(Carts { factory, vehicles }: &Carts) -> [(&'static str, u64); 8] {
    let Factory { now, posts, latest, stores, signals, things, pending, edits_done, salvage, counts, .. } =
        factory;
    let Counts { deliveries, drone_deliveries, spatial_queries, redirects, trees_felled, repairs, .. } =
        *counts;
    let counted = [deliveries, drone_deliveries, spatial_queries, redirects, trees_felled, repairs];
    let others = [(*now).into(), *edits_done as u64, *salvage, list(&counts.moved, |&moved| [moved.into()])];
    let posts = list(posts, |post| {
        let [red, blue, green] = post.exits.map(|exit| exit.unwrap_or(u32::MAX));
        [pair(red, blue), green.into(), pair(post.lease.holder, post.lease.until)]
    });
    [
        ("vehicles", list(vehicles, vehicle)),
        ("links or leases", posts),
        ("lanes", list(latest, |&latest| [passage(latest)])),
        ("containers", list(stores, |store| [pair(store.stock, store.lack), store.wear.into(), store.total])),
        ("signals", list(signals, |signal| [signal.set as u64, signal.lack as u64])),
        ("things", list(things, thing)),
        ("things yet to be placed", list(pending, thing)),
        ("counts", Checksum::of_rows(counted.into_iter().chain(others)).to_bits()),
    ]
}
