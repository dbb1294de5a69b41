//! Makes a new world from a layout.

use super::{
    factory::Factory,
    geometry::Position,
    layout::{Layout, Start},
    parameters::Parameters,
    routes::Routes,
    rules::points,
    vehicle::{Trip, Vehicle},
    world::Carts,
};

/// A vehicle that starts `along` tiles down a lane, and not at a point.
struct LaneStart {
    id: u32,
    lane: u32,
    along: f64,
}

/// The world at tick 0.
pub(super) fn generate(layout: Layout, parameters: Parameters) -> Carts {
    let mut factory = Factory::new(Routes::new(layout), parameters);
    let routes = &factory.routes;
    let mut on_lanes = Vec::new();
    let mut vehicles = Vec::with_capacity(routes.layout.starts.len());
    for (id, start) in (0..).zip(&routes.layout.starts) {
        let mut position = routes.position(start.point);
        let point = start.point;
        let exit = factory.point_states[point as usize].exits[start.colour as usize];
        if let Some((lane, along)) = exit.zip(start.along) {
            let heading = routes.way(&routes.lanes[lane as usize]).normalize();
            position.0 += Position::from_tiles(heading * along).0;
            on_lanes.push(LaneStart { id, lane, along });
        }
        let Start { kind, colour, cargo, .. } = *start;
        let gate = routes.is_junction[point as usize].into();
        let trip = Trip { id, point, gate, exit: u32::MAX, kind, colour, cargo, ..Trip::default() };
        vehicles.push(Vehicle { position, trip, ..Vehicle::default() });
    }
    // The foremost vehicle enters first, so that each finds its leader there.
    on_lanes.sort_by(|a, b| a.lane.cmp(&b.lane).then(b.along.total_cmp(&a.along)));
    factory.with_area(|area| {
        for LaneStart { id, lane, along } in on_lanes {
            points::enter(area, &mut vehicles[id as usize], lane, along);
        }
    });
    Carts { factory, vehicles }
}
