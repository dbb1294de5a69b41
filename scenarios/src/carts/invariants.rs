//! What must hold in a world at every tick.

use super::{
    metrics::{self, Ammunition},
    overlaps,
    vehicle::Vehicle,
    world::Carts,
};

pub(super) fn validate(world: &Carts) -> Result<(), String> {
    let Ammunition { produced, in_depots, in_vehicles, in_turrets, fired } = metrics::ammunition(world);
    let found = in_depots + in_vehicles + in_turrets + fired;
    if found != produced {
        return Err(format!("{produced} rounds were produced, but {found} are accounted for"));
    }
    if let Some(off_course) = world.vehicles.iter().find(|vehicle| !is_on_course(world, vehicle)) {
        return Err(format!("{} is off its course", world.describe(off_course)));
    }
    let bodies = world.vehicles.iter().map(|vehicle| (vehicle.position, vehicle.trip.kind));
    if let Some(overlap) = overlaps::first(bodies, &world.factory.things) {
        return Err(format!(
            "{} overlaps something",
            world.describe(&world.vehicles[overlap.vehicle as usize])
        ));
    }
    match world.factory.counters.overlaps {
        Some(pairs @ 1..) => Err(format!("{pairs} pairs overlapped in earlier ticks")),
        _ => Ok(()),
    }
}

/// Whether the steps that a vehicle has left would end within one step of its point.
fn is_on_course(world: &Carts, Vehicle { position, step, timer, trip, .. }: &Vehicle) -> bool {
    let end = position.after(*step, (trip.left + timer.steps()).into());
    f64::from(end.to(world.factory.routes.position(trip.point)).length()) <= trip.kind.speed() + 0.01
}
