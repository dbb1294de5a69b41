//! The figures that are counted from a world.

use super::{cpu, creep::Creep, shards::RECENT_TICKS, world::World};

pub(super) fn metrics(world: &World) -> Vec<(&'static str, f64)> {
    let counters = world.total_counters();
    let at_home = world.zones.iter().flat_map(|zone| &zone.players).filter(|player| player.is_home);
    let bucket =
        at_home.clone().map(|player| f64::from(player.bucket.0)).sum::<f64>() / at_home.count() as f64;
    let on_trips: u64 = world.sectors.iter().flat_map(|sector| sector.recent).map(u64::from).sum();
    let creep_slots: u64 = world
        .sectors
        .iter()
        .map(|sector| u64::from(sector.size) * sector.clock.clamp(1, RECENT_TICKS as u64))
        .sum();
    let mut metrics = counters.named_since(&world.uncounted);
    metrics.extend([
        ("cpu_spent", (counters.cpu_spent - world.uncounted.cpu_spent) as f64 / f64::from(cpu::ONE)),
        ("bucket", bucket / f64::from(cpu::ONE)),
        ("creeps_alive", world.count_creeps(Creep::is_alive) as f64),
        ("rooms", world.zones.iter().map(|zone| zone.rooms.len()).sum::<usize>() as f64),
        ("active_share", on_trips as f64 / creep_slots as f64),
    ]);
    metrics
}
