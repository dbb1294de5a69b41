//! Reads a world without changing it: metrics and the checksum.

use rayon::prelude::*;
use swarmbench_engine::{BitGrid, Checksum};

use super::{
    World,
    ground::Ground,
    killer::{Killer, State},
};
use crate::scenario::digest;

pub(super) fn metrics(World { ground, killers, .. }: &World) -> Vec<(&'static str, f64)> {
    let tally = ground.tally;
    let longest = |waits: &dyn Fn(&Killer) -> bool| {
        killers
            .iter()
            .filter(|killer| waits(killer))
            .map(|killer| ground.now - killer.since)
            .max()
            .unwrap_or(0)
            .into()
    };
    let counts = [
        ("nests_destroyed", tally.nests_destroyed),
        ("worms_destroyed", tally.worms_destroyed),
        ("nests_founded", tally.nests_founded),
        ("chunks_charted", ground.charted.count_ones() as u64),
        ("rearms", tally.rearms),
        ("groups_assembled", ground.groups.assembled),
        ("paths_planned", tally.paths_planned),
        ("nodes_expanded", tally.nodes_expanded),
        ("unreachable_targets", tally.unreachable_targets),
        ("targets_swapped", tally.targets_swapped),
        ("packs_sent", tally.packs_sent),
        ("packs_intercepted", tally.packs_intercepted),
        ("packs_arrived", tally.packs_arrived),
        ("enemies", ground.messages.targets[0].latest() as u64),
        ("places_to_visit", ground.messages.targets[1].latest() as u64),
        ("longest_in_planning", longest(&|killer| killer.state == State::Planning)),
        ("longest_in_group", longest(&|killer| matches!(killer.state, State::Leader | State::Follower))),
    ];
    let active = (ground.living() - ground.in_state[State::Idle as usize]) as f64 / killers.len() as f64;
    let counts = counts.into_iter().chain(State::ENTRIES.into_iter().zip(tally.entered));
    counts.map(|(name, count)| (name, count as f64)).chain([("active_share", active)]).collect()
}

fn of_all<T: std::hash::Hash + Sync>(things: &[T]) -> u64 {
    let parts = things
        .par_chunks(1 << 12)
        .enumerate()
        .map(|(part, things)| Checksum::of_row(part as u64, digest(things)));
    parts.sum::<Checksum>().to_bits()
}

/// A digest of each part of a world. What follows from these is left out.
fn parts(World { ground, killers, bids }: &World) -> [(&'static str, u64); 10] {
    let Ground { parameters, seed, now, events, cloud, board, messages, tally, .. } = ground;
    let bits = |layer: &BitGrid| of_all(layer.words());
    let sheets = board.sheets.each_ref().map(|sheet| [&sheet.listed, &sheet.claimed, &sheet.aside].map(bits));
    [
        (
            "clock or rules",
            digest((parameters, seed, now, events, ground.homes.cells(), bits(&ground.land.water))),
        ),
        ("cloud", digest((of_all(cloud.pollution.cells()), &cloud.carried))),
        ("chart", bits(&ground.charted)),
        ("enemies", of_all(ground.enemies.cells.cells())),
        ("packs", of_all(&ground.factories)),
        ("targets", digest((sheets, ground.scanner, bids.clone().into_sorted_vec()))),
        ("groups", digest(&ground.groups)),
        ("searches", digest(&ground.planner)),
        ("killers", of_all(killers)),
        ("counts", digest((tally, messages))),
    ]
}

pub(super) fn checksum(world: &World) -> Checksum {
    Checksum::of_rows(parts(world).map(|part| part.1))
}

pub(super) fn difference(expected: &World, actual: &World) -> String {
    let mut pairs = expected.killers.iter().zip(&actual.killers).enumerate();
    if let Some((id, (expected, actual))) = pairs.find(|(_, (a, b))| a != b) {
        return format!("killer {id} is {actual:?}, not {expected:?}");
    }
    let unlike = parts(expected).into_iter().zip(parts(actual)).filter(|(a, b)| a != b);
    format!("it differs in its {}", unlike.map(|(part, _)| part.0).collect::<Vec<_>>().join(", "))
}
