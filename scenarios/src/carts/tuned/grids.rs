//! Neighbour grids as the spatial index.

use glam::Vec2;
use swarmbench_kernels::neighbours::NeighbourGrid;

use super::{fleet::Vehicles, shards::Shards};
use crate::carts::{
    factory::{Factory, Thing},
    rules::{Index, drones::SERVICE_TILES, look},
    vehicle::Kind,
};

/// The side of the cells that are marked as near a thing, in tiles. No probe reaches half as far.
const MARK_TILES: f32 = 8.0;

#[derive(Debug)]
pub(super) struct Grids {
    pub(super) vehicles: Shards,
    containers: NeighbourGrid,
    /// Its cells suit a drone's range. A probe seldom gets past `marks` to read it.
    things: NeighbourGrid,
    /// A bit for each cell, by hash, that lies within half a cell of a thing. With a bit for each
    /// vehicle and the default trees, about one in seventy is set.
    marks: Vec<u64>,
    drone_range: f32,
    rough: Vec<Vec2>,
}

impl Grids {
    pub(super) fn new(factory: &Factory, fleet: &Vehicles) -> Self {
        let mut grids = Self {
            vehicles: Shards::new(look::search_radius(Kind::Cart, factory.parameters.period)),
            containers: NeighbourGrid::default(),
            things: NeighbourGrid::default(),
            marks: vec![0; (fleet.table.len() / 64).next_power_of_two().max(64)],
            drone_range: factory.parameters.drone_range,
            rough: factory
                .routes
                .layout
                .containers
                .iter()
                .map(|container| container.position.rough())
                .collect(),
        };
        grids.containers.rebuild(&grids.rough, SERVICE_TILES);
        // Sizes the buffers for the most things that can stand, so that no tick has to.
        grids.rough.resize(factory.most_things(), Vec2::ZERO);
        grids.things.rebuild(&grids.rough, grids.drone_range);
        grids.index_things(&factory.things);
        grids.index_vehicles(fleet);
        grids
    }

    pub(super) fn follow(&mut self, fleet: &Vehicles, now: u32) {
        self.vehicles.follow(fleet.table.columns().position, now);
    }

    /// The word and the bit that mark the cell of `at`. Cells in a row share words, as nearby probes do.
    #[inline(always)]
    fn mark(&self, at: Vec2) -> (usize, u64) {
        let cell = (at / MARK_TILES).as_ivec2();
        let bit = cell.y.wrapping_mul(0x9e37_79b9_u32 as i32).wrapping_add(cell.x) as usize;
        ((bit / 64) & (self.marks.len() - 1), 1 << (bit % 64))
    }
}

impl Index<Vehicles> for Grids {
    fn index_vehicles(&mut self, fleet: &Vehicles) {
        self.vehicles.rebuild_all(fleet.table.columns().position);
    }

    fn index_things(&mut self, things: &[Thing]) {
        self.rough.clear();
        self.rough.extend(things.iter().map(|thing| thing.position.rough()));
        self.things.rebuild(&self.rough, self.drone_range);
        self.marks.fill(0);
        for &at in &self.rough {
            for corner in [Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)] {
                let (word, bit) = self.mark(at + corner * MARK_TILES / 2.0);
                self.marks[word] |= bit;
            }
        }
    }

    #[inline(always)]
    fn vehicles_near(&self, centre: Vec2, radius: f32, visit: impl FnMut(usize)) {
        self.vehicles.for_each_near(centre, radius, visit);
    }

    #[inline(always)]
    fn things_near(&self, centre: Vec2, radius: f32, visit: impl FnMut(usize)) {
        #[cfg(test)]
        assert!(radius < MARK_TILES / 2.0);
        let (word, bit) = self.mark(centre);
        if self.marks[word] & bit != 0 {
            self.things_in_range(centre, radius, visit);
        }
    }

    fn things_in_range(&self, centre: Vec2, radius: f32, mut visit: impl FnMut(usize)) {
        self.things.for_each_within(centre, radius, |thing, _| visit(thing as usize));
    }

    fn containers_near(&self, centre: Vec2, radius: f32, mut visit: impl FnMut(usize)) {
        self.containers.for_each_within(centre, radius, |container, _| visit(container as usize));
    }
}
