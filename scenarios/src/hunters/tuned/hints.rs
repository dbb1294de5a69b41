//! Prefetching. Much of a tick is short work at scattered places, whose cache misses then overlap.

use swarmbench_engine::{BitGrid, prefetch};

use crate::hunters::{killer::Killer, target::Target, target_lists::TargetLists};

/// The items that a loop prefetches ahead of the one that it works on.
const ITEMS_AHEAD: usize = 4;

/// Calls `work` with each of `items`, and `hint` with each a little earlier.
#[inline(always)]
pub(super) fn for_each_hinted<S, T: Copy>(
    state: &mut S,
    items: impl Iterator<Item = T> + Clone,
    hint: impl Fn(&S, T),
    mut work: impl FnMut(&mut S, T),
) {
    let mut ahead = items.clone();
    ahead.by_ref().take(ITEMS_AHEAD).for_each(|item| hint(state, item));
    for item in items {
        ahead.next().inspect(|&item| hint(state, item));
        work(state, item);
    }
}

/// Starts loading the cache line in which `value` begins.
#[inline(always)]
pub(super) fn prefetch_one<T>(value: &T) {
    prefetch(std::slice::from_ref(value), 0);
}

/// Starts loading all of a killer, which is about two cache lines long.
#[inline(always)]
pub(super) fn prefetch_killer(killer: &Killer) {
    prefetch_one(killer);
    prefetch_one(&killer.task);
    prefetch(std::slice::from_ref(killer), 1);
}

/// Starts loading the bits of `layer` within `radius` rows of one bit, in its column.
#[inline(always)]
pub(super) fn prefetch_around(layer: &BitGrid, (x, y): (usize, usize), radius: usize) {
    let first = y.saturating_sub(radius) * layer.words_per_row() + x / 64;
    (0..=2 * radius).for_each(|row| prefetch(layer.words(), first + row * layer.words_per_row()));
}

/// Starts loading what a claim of `target` changes.
#[inline(always)]
pub(super) fn prefetch_claim(lists: &TargetLists, target: Target) {
    let [enemies, places] = &lists.by_kind;
    prefetch_around(&lists.by_kind[target.kind as usize].claimed, target.bit(), 0);
    for layer in [&enemies.withheld, &enemies.listed] {
        prefetch_around(layer, target.cell.xy(), 1);
    }
    for layer in [&places.withheld, &places.listed] {
        prefetch_around(layer, target.cell.chunk(), 0);
    }
}

/// Starts loading what a release of `target` reads.
#[inline(always)]
pub(super) fn prefetch_release(lists: &TargetLists, target: Target) {
    let [enemies, places] = &lists.by_kind;
    prefetch_around(&enemies.claimed, target.cell.xy(), 2);
    prefetch_around(&places.claimed, target.cell.chunk(), 1);
    for layer in [&enemies.withheld, &enemies.aside] {
        prefetch_around(layer, target.cell.xy(), 1);
    }
    for layer in [&places.withheld, &places.aside] {
        prefetch_around(layer, target.cell.chunk(), 0);
    }
}
