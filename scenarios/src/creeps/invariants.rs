//! What must hold after every tick.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{
    counters::Counters,
    creep::{Creep, State},
    shards::Sector,
    world::World,
    zone::Zone,
};
use crate::scenario::agree;

pub(super) fn validate(world: &World) -> Result<(), String> {
    let faults = world.zones.par_iter().enumerate();
    if let Some(fault) =
        faults.find_map_first(|(number, zone)| Some(format!("zone {number}: {}", check_zone(zone).err()?)))
    {
        return Err(fault);
    }
    let counters = world.total_counters();
    let players = world.zones.iter().flat_map(|zone| &zone.players);
    let in_portals = players.flat_map(|player| player.leaving.iter().chain(&player.arriving)).count() as u64;
    let rooms = world.zones.iter().flat_map(|zone| &zone.rooms);
    let colonies = rooms.filter(|room| room.owner.is_some() && !room.is_base).count() as u64;
    let alive = world.count_creeps(Creep::is_alive);
    let on_trip = world.count_creeps(|creep| creep.state == State::OnTrip);
    let open: u64 = world.sectors.iter().map(Sector::open_messages).sum();
    let creeps = alive + in_portals + counters.creeps_killed + counters.creeps_retired;
    agree("creeps were spawned", counters.creeps_spawned, creeps)?;
    agree(
        "trips were started",
        counters.trips_started,
        on_trip + counters.trips_completed + counters.trips_abandoned,
    )?;
    agree("rooms were claimed", counters.rooms_claimed, colonies + counters.rooms_lost)?;
    agree("messages were sent", counters.messages_sent, open + counters.callbacks_run)?;
    let Counters {
        messages_delivered: delivered, messages_duplicated: twice, callbacks_run: answered, ..
    } = counters;
    if world.parameters.sequence_numbers && (twice > 0 || answered > delivered) {
        return Err(format!("{delivered} messages were delivered, {twice} again, and {answered} answered"));
    }
    Ok(())
}

fn check_zone(zone: &Zone) -> Result<(), String> {
    let mut held = FxHashSet::default();
    for (id, creep) in (0..).zip(&zone.creeps).filter(|(_, creep)| creep.is_alive()) {
        let fault = if !held.insert(creep.tile) {
            "shares its tile"
        } else if zone.move_cost(creep.tile, creep.player).is_none() {
            "stands where it cannot"
        } else if creep.until < zone.now || creep.body.hits == 0 {
            "should be dead"
        } else if !zone.roster(creep.tile.room()).iter().any(|entry| entry.id == id) {
            "is not listed in its room"
        } else {
            continue;
        };
        return Err(format!("creep {id} at {:?} {fault}", zone.land.position(creep.tile)));
    }
    let listed: usize = (0..zone.rooms.len() as u8).map(|room| zone.roster(room).len()).sum();
    if listed == held.len() {
        Ok(())
    } else {
        Err(format!("its rooms list {listed} creeps, not {}", held.len()))
    }
}
