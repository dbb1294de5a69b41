//! The checksum of a world, and the first difference between two worlds.

use rayon::prelude::*;
use swarmbench_engine::{BitGrid, Checksum};

use super::{ground::Ground, world::World};
use crate::scenario::digest;

fn of_all<T: std::hash::Hash + Sync>(things: &[T]) -> u64 {
    let parts = things
        .par_chunks(1 << 12)
        .enumerate()
        .map(|(part, things)| Checksum::of_row(part as u64, digest(things)));
    parts.sum::<Checksum>().to_bits()
}

/// The digest of one part of a world.
#[derive(PartialEq)]
struct Part {
    name: &'static str,
    digest: u64,
}

/// A digest of each part of a world. State that follows from these parts is left out.
fn parts(World { ground, killers, bids }: &World) -> [Part; 10] {
    let Ground { parameters, seed, now, events, cloud, target_lists, messages, counters, .. } = ground;
    let bits = |layer: &BitGrid| of_all(layer.words());
    let by_kind = target_lists
        .by_kind
        .each_ref()
        .map(|layers| [&layers.listed, &layers.claimed, &layers.aside].map(bits));
    let part = |name, digest| Part { name, digest };
    [
        part(
            "clock or rules",
            digest((parameters, seed, now, events, ground.homes.cells(), bits(&ground.land.water))),
        ),
        part("cloud", digest((of_all(cloud.pollution.cells()), &cloud.carried))),
        part("chart", bits(&ground.charted)),
        part("enemies", of_all(ground.enemies.cells.cells())),
        part("packs", of_all(&ground.factories)),
        part("targets", digest((by_kind, ground.scanner, bids.clone().into_sorted_vec()))),
        part("groups", digest(&ground.groups)),
        part("searches", digest(&ground.planner)),
        part("killers", of_all(killers)),
        part("counts", digest((counters, messages))),
    ]
}

pub(super) fn checksum(world: &World) -> Checksum {
    Checksum::of_rows(parts(world).map(|part| part.digest))
}

pub(super) fn difference(expected: &World, actual: &World) -> String {
    let mut pairs = expected.killers.iter().zip(&actual.killers).enumerate();
    if let Some((id, (expected, actual))) = pairs.find(|(_, (a, b))| a != b) {
        return format!("killer {id} is {actual:?}, not {expected:?}");
    }
    let unlike = parts(expected).into_iter().zip(parts(actual)).filter(|(a, b)| a != b);
    format!("it differs in its {}", unlike.map(|(part, _)| part.name).collect::<Vec<_>>().join(", "))
}
