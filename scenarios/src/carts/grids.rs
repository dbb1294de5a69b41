//! Uniform grids as the index of things and containers.

use super::{
    cell_lists::CellLists, factory::Factory, geometry::Position, rules::index::SceneryIndex, thing::Thing,
};

/// The grids of what stands still, beside a variant's own index `V` of vehicles.
#[derive(Debug)]
pub(super) struct Grids<V> {
    pub(super) vehicles: V,
    /// Things are sparse, so a probe finds most of these cells empty, and a drone reads few of them.
    things: CellLists<64>,
    containers: CellLists<16>,
}

impl<V> Grids<V> {
    pub(super) fn new(factory: &Factory, vehicles: V) -> Self {
        let mut things = CellLists::new(factory.things.iter().map(|thing| thing.position));
        things.reserve(factory.most_things());
        let containers = factory.routes.layout.containers.iter().map(|container| container.position);
        Self { vehicles, things, containers: CellLists::new(containers) }
    }
}

impl<V> SceneryIndex for Grids<V> {
    fn index_things(&mut self, things: &[Thing]) {
        self.things.rebuild(things.iter().map(|thing| thing.position));
    }

    #[inline(always)]
    fn things_near(&self, centre: Position, radius: f32, visit: impl FnMut(usize)) {
        self.things.for_each_near(centre, radius, visit);
    }

    #[inline(always)]
    fn containers_near(&self, centre: Position, radius: f32, visit: impl FnMut(usize)) {
        self.containers.for_each_near(centre, radius, visit);
    }
}
