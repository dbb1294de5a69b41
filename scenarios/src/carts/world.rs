//! The state of a whole world.

use super::{
    factory::Factory,
    vehicle::{State, Vehicle},
};

/// A factory and its vehicles at one tick.
#[derive(Clone, Debug)]
pub struct Carts {
    pub(super) factory: Factory,
    /// The vehicles, in the order of their ids.
    pub(super) vehicles: Vec<Vehicle>,
}

impl Carts {
    /// Names a vehicle and its place.
    pub(super) fn describe(&self, Vehicle { position, trip, log, .. }: &Vehicle) -> String {
        let routes = &self.factory.routes;
        let at = position.tiles();
        let name = |point: u32| {
            routes
                .layout
                .names
                .get(point as usize)
                .map_or(format!("point {point}"), |name| format!("{name:?}"))
        };
        let place = match trip.state {
            State::Visiting | State::Stranded => format!("at {}", name(trip.point)),
            _ => format!("from {} to {}", name(routes.lanes[log.lane()].from), name(trip.point)),
        };
        format!("Vehicle {} ({} {place}) at ({:.1}, {:.1})", trip.id, trip.kind.name(), at.x, at.y)
    }
}
