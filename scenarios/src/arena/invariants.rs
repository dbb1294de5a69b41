//! What must hold in a world at every tick.

use glam::Vec2;
use rayon::prelude::*;

use super::unit::UnitStorage;
use super::{
    ability_row::FULL_RESOURCES,
    ability_table::Gear,
    body::GONE,
    metrics::{destroyed, equipment},
    unit::{self, Unit},
    world::Arena,
};
use swarmbench_kernels::ability;

pub(super) fn validate(world: &Arena) -> Result<(), String> {
    let faults =
        world.units.par_iter().enumerate().filter_map(|(id, unit)| Some((id, fault(world, id, unit)?)));
    if let Some((id, fault)) = faults.find_first(|_| true) {
        return Err(format!("unit {id} {fault}: {:?}", world.units[id]));
    }
    let counters = &world.counters;
    let counts = &counters.counts;
    let kills = counters.initial_destroyed + counts.kills.iter().sum::<u64>();
    let away = destroyed(world);
    if kills != counts.respawns + away {
        return Err(format!(
            "{kills} units were killed, but {} respawned and {away} are away",
            counts.respawns
        ));
    }
    let issued = counters.initial_equipment + counts.taken_from_pads;
    let found = equipment(world) + counts.scrapped;
    if issued != found {
        return Err(format!("{issued} pieces of equipment left the pads, but {found} are accounted for"));
    }
    Ok(())
}

fn fault(world: &Arena, id: usize, unit: &Unit) -> Option<&'static str> {
    let context = &world.context;
    let body = unit.body;
    let gear = unit.gear();
    if !body.is_alive() {
        return (body.position != GONE || body.has_target() || gear.kit != 0)
            .then_some("is destroyed, but not gone");
    }
    let ability_table = &context.ability_table;
    let born_with = if context.is_animal(id) { ability_table.animal_kit } else { ability_table.bot_kit };
    let optional = if context.is_animal(id) { 0 } else { ability_table.pickups };
    let is_enemy = |other: u32| {
        context
            .spawn_points
            .get(other as usize)
            .is_some_and(|spawn_point| spawn_point.team != context.spawn_points[id].team)
    };
    let shares_a_slot =
        |row: usize| ability_table.equip(&mut Gear { kit: gear.kit & !(1 << row), ..gear }, row);
    if !(body.position.cmpge(Vec2::ZERO).all() && body.position.cmple(context.layout.walls).all()) {
        Some("is outside the walls")
    } else if body.health > unit::full_health(context, id) || !FULL_RESOURCES.covers(gear.resources) {
        Some("has more than it was born with")
    } else if body.has_target() && !is_enemy(body.target) {
        Some("has a target that is no enemy")
    } else if gear.kit & !optional != born_with {
        Some("has the wrong abilities")
    } else if ability::rows(gear.kit & optional).any(shares_a_slot) {
        Some("has two things in one slot")
    } else {
        None
    }
}
