//! Neighbour grids as the spatial index.
//!
//! Vehicles are slow, so their grid is rebuilt only now and then. In between, a search is widened by
//! the furthest that any can have moved, and the rules test where each is now.

use glam::Vec2;
use rayon::prelude::*;
use swarmbench_kernels::neighbours::NeighbourGrid;

use super::fleet::Vehicles;
use crate::carts::{
    factory::{Factory, Thing},
    geometry::Position,
    rules::{Index, drones::SERVICE_TILES, look},
    vehicle::Kind,
};

/// The ticks between two rebuilds of the vehicles' grid.
pub(in crate::carts) const REBUILD_TICKS: u32 = 16;

#[derive(Debug, Default)]
pub(super) struct Grids {
    vehicles: NeighbourGrid,
    /// The ticks since it was built.
    age: u32,
    things: NeighbourGrid,
    things_for_drones: NeighbourGrid,
    containers: NeighbourGrid,
    probe_radius: f32,
    drone_range: f32,
    positions: Vec<Vec2>,
}

impl Grids {
    pub(super) fn load(&mut self, factory: &Factory, fleet: &Vehicles) {
        self.probe_radius = look::search_radius(Kind::Cart, factory.parameters.period) + drift(REBUILD_TICKS);
        self.drone_range = factory.parameters.drone_range;
        self.gather(factory.routes.layout.containers.iter().map(|container| container.position));
        self.containers.rebuild(&self.positions, SERVICE_TILES);
        self.index_things(&factory.things);
        self.index_vehicles(fleet);
    }

    /// Takes note that the vehicles have moved by one tick.
    pub(super) fn follow(&mut self, fleet: &Vehicles) {
        self.age += 1;
        if self.age == REBUILD_TICKS {
            self.index_vehicles(fleet);
        }
    }

    fn gather(&mut self, positions: impl Iterator<Item = Position>) {
        self.positions.clear();
        self.positions.extend(positions.map(Position::rough));
    }
}

/// The furthest that a vehicle moves in so many ticks.
#[inline(always)]
fn drift(ticks: u32) -> f32 {
    Kind::LARGEST.speed() as f32 * ticks as f32
}

impl Index<Vehicles> for Grids {
    fn index_vehicles(&mut self, fleet: &Vehicles) {
        let positions = fleet.table.columns().position.par_iter().with_min_len(super::BATCH_ROWS);
        positions.map(|position| position.rough()).collect_into_vec(&mut self.positions);
        self.vehicles.rebuild(&self.positions, self.probe_radius);
        self.age = 0;
    }

    fn index_things(&mut self, things: &[Thing]) {
        self.gather(things.iter().map(|thing| thing.position));
        self.things.rebuild(&self.positions, self.probe_radius);
        self.things_for_drones.rebuild(&self.positions, self.drone_range);
    }

    #[inline(always)]
    fn vehicles_near(&self, centre: Vec2, radius: f32, mut visit: impl FnMut(usize)) {
        self.vehicles.for_each_within(centre, radius + drift(self.age), |row, _| visit(row as usize));
    }

    #[inline(always)]
    fn things_near(&self, centre: Vec2, radius: f32, mut visit: impl FnMut(usize)) {
        self.things.for_each_within(centre, radius, |thing, _| visit(thing as usize));
    }

    fn things_in_range(&self, centre: Vec2, radius: f32, mut visit: impl FnMut(usize)) {
        self.things_for_drones.for_each_within(centre, radius, |thing, _| visit(thing as usize));
    }

    fn containers_near(&self, centre: Vec2, radius: f32, mut visit: impl FnMut(usize)) {
        self.containers.for_each_within(centre, radius, |container, _| visit(container as usize));
    }
}
