//! The figures that are counted from a world.

use super::{
    killer::{Killer, State},
    world::World,
};

pub(super) fn metrics(World { ground, killers, .. }: &World) -> Vec<(&'static str, f64)> {
    let counters = ground.counters;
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
        ("nests_destroyed", counters.nests_destroyed),
        ("worms_destroyed", counters.worms_destroyed),
        ("nests_founded", counters.nests_founded),
        ("chunks_charted", ground.charted.count_ones() as u64),
        ("rearms", counters.rearms),
        ("groups_assembled", ground.groups.assembled),
        ("paths_planned", counters.paths_planned),
        ("nodes_expanded", counters.nodes_expanded),
        ("unreachable_targets", counters.unreachable_targets),
        ("targets_swapped", counters.targets_swapped),
        ("packs_sent", counters.packs_sent),
        ("packs_intercepted", counters.packs_intercepted),
        ("packs_arrived", counters.packs_arrived),
        ("enemies", ground.messages.targets[0].latest() as u64),
        ("places_to_visit", ground.messages.targets[1].latest() as u64),
        ("longest_in_planning", longest(&|killer| killer.state == State::Planning)),
        ("longest_in_group", longest(&|killer| matches!(killer.state, State::Leader | State::Follower))),
    ];
    let active = (ground.living() - ground.in_state[State::Idle as usize]) as f64 / killers.len() as f64;
    let counts = counts.into_iter().chain(State::ENTRIES.into_iter().zip(counters.entered));
    counts.map(|(name, count)| (name, count as f64)).chain([("active_share", active)]).collect()
}
