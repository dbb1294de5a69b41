//! The figures that are counted from a world.

use rayon::prelude::*;

use super::unit::UnitStorage;
use super::{
    counters::{PARTS_PER_TILE, UnitKind},
    unit::Unit,
    world::Arena,
};

fn sum(world: &Arena, of: impl Fn(&Unit) -> u32 + Sync) -> u64 {
    world.units.par_iter().map(|unit| u64::from(of(unit))).sum()
}

pub(super) fn destroyed(world: &Arena) -> u64 {
    sum(world, |unit| (!unit.body.is_alive()).into())
}

fn carried(world: &Arena) -> u64 {
    sum(world, |unit| (unit.gear().kit & world.context.ability_table.pickups).count_ones())
}

/// The equipment in hands and in drops, expired drops included.
pub(super) fn equipment(world: &Arena) -> u64 {
    carried(world) + world.items.drops.par_iter().map(|drop| u64::from(drop.kit.count_ones())).sum::<u64>()
}

pub(super) fn metrics(world: &Arena) -> Vec<(&'static str, f64)> {
    let counts = &world.counters.counts;
    let layout = world.context.layout;
    let elites = sum(world, |unit| unit.ability_state.temperament.is_elite().into());
    let mean = |total: u64, count: u64| total as f64 / count.max(1) as f64;
    let distance = |preference: usize| {
        mean(counts.volley_distance[preference], counts.volleys[preference]) / f64::from(PARTS_PER_TILE)
    };
    let totals = world.context.ability_table.metrics.iter().copied().zip(counts.uses).chain([
        ("pickups", counts.taken_from_pads + counts.taken_from_drops),
        ("pickups_from_drops", counts.taken_from_drops),
        ("equipment_carried", carried(world)),
        ("stuns", counts.stuns),
        ("kills", counts.kills.iter().sum()),
        ("respawns", counts.respawns),
        ("destroyed", destroyed(world)),
        ("elites", elites),
        ("animals", layout.animals as u64),
    ]);
    let means = [
        ("kills_per_elite", mean(counts.kills[UnitKind::Elite as usize], elites)),
        ("kills_per_ordinary", mean(counts.kills[UnitKind::Ordinary as usize], layout.bots as u64 - elites)),
        ("mean_distance_melee", distance(0)),
        ("mean_distance_ranged", distance(1)),
        ("active_share", world.counters.recently_engaged() / layout.bots as f64),
    ];
    totals.map(|(name, count)| (name, count as f64)).chain(means).collect()
}
