//! `rstar`: load a tree in bulk, then search it and drain it for each seeker.

use super::Nearest;
use crate::workloads::peers::{extent, load_rstar};

pub(super) fn reach(input: &Nearest) -> f32 {
    extent(&input.targets).max(extent(&input.seekers)).max(input.clear)
}

pub(super) fn hand_out(input: &Nearest, taken: &mut [i32], (): &mut ()) {
    let mut tree = load_rstar(&input.targets);
    for (seeker, taken) in input.seekers.iter().zip(taken) {
        // Its search leaves ties open. Asking again at that distance settles them, and is faster
        // than `nearest_neighbors`.
        let nearest = tree.nearest_neighbor_with_distance_2(seeker.to_array()).and_then(|(_, distance)| {
            tree.locate_within_distance(seeker.to_array(), distance).min_by_key(|entry| entry.data).copied()
        });
        *taken = nearest.map_or(-1, |entry| {
            tree.drain_within_distance(*entry.geom(), input.clear * input.clear).for_each(drop);
            entry.data
        });
    }
}
