//! What must hold after every tick.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{
    World,
    creep::{Creep, State},
    metrics::Tally,
    shards::Sector,
    zone::Zone,
};

pub(super) fn check(world: &World) -> Result<(), String> {
    let faults = world.zones.par_iter().enumerate();
    if let Some(fault) =
        faults.find_map_first(|(number, zone)| Some(format!("zone {number}: {}", check_zone(zone).err()?)))
    {
        return Err(fault);
    }
    let tally = Tally::of_world(world);
    let players = world.zones.iter().flat_map(|zone| &zone.players);
    let in_portals = players.flat_map(|player| player.leaving.iter().chain(&player.arriving)).count() as u64;
    let rooms = world.zones.iter().flat_map(|zone| &zone.rooms);
    let colonies = rooms.filter(|room| room.owner.is_some() && !room.is_base).count() as u64;
    let (alive, on_trip) =
        (world.count_creeps(Creep::is_alive), world.count_creeps(|creep| creep.state == State::OnTrip));
    let open: u64 = world.sectors.iter().map(Sector::open_messages).sum();
    let books = [
        (
            "creeps were spawned",
            tally.creeps_spawned,
            alive + in_portals + tally.creeps_killed + tally.creeps_retired,
        ),
        ("trips were started", tally.trips_started, on_trip + tally.trips_completed + tally.trips_abandoned),
        ("rooms were claimed", tally.rooms_claimed, colonies + tally.rooms_lost),
        ("messages were sent", tally.messages_sent, open + tally.callbacks_run),
    ];
    if let Some((what, begun, found)) = books.into_iter().find(|(_, begun, found)| begun != found) {
        return Err(format!("{begun} {what}, but {found} are accounted for"));
    }
    let Tally { messages_delivered: delivered, messages_duplicated: twice, callbacks_run: answered, .. } =
        tally;
    if world.rules.sequence_numbers && (twice > 0 || answered > delivered) {
        return Err(format!("{delivered} messages were delivered, {twice} again, and {answered} answered"));
    }
    Ok(())
}

fn check_zone(zone: &Zone) -> Result<(), String> {
    let mut held = FxHashSet::default();
    for (id, creep) in (0..).zip(&zone.creeps).filter(|(_, creep)| creep.is_alive()) {
        let faults = [
            (!held.insert(creep.tile), "shares its tile"),
            (zone.toll(creep.tile, creep.player).is_none(), "stands where it cannot"),
            (creep.until < zone.now || creep.body.hits == 0, "should be dead"),
            (!zone.roster(creep.tile.room()).iter().any(|entry| entry.id == id), "is not listed in its room"),
        ];
        if let Some((_, fault)) = faults.into_iter().find(|fault| fault.0) {
            return Err(format!("creep {id} at {:?} {fault}", zone.land.position(creep.tile)));
        }
    }
    let listed: usize = (0..zone.rooms.len() as u8).map(|room| zone.roster(room).len()).sum();
    if listed == held.len() {
        Ok(())
    } else {
        Err(format!("its rooms list {listed} creeps, not {}", held.len()))
    }
}
