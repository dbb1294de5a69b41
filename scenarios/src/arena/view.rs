//! Looking through uniform grids.

use glam::Vec2;
use swarmbench_kernels::neighbours::NeighbourGrid;

use super::{
    ability_table::{Gear, SIGHT},
    body::Body,
    context::Context,
    items::{Items, Place},
    look::{self, Intent},
};

/// A neighbour grid over some of the units, or some of the drops.
#[derive(Clone, Debug, Default)]
pub(super) struct PointIndex {
    /// The ids of the points, in rising order, so that the grid's ties go to the lowest id.
    ids: Vec<u32>,
    positions: Vec<Vec2>,
    grid: NeighbourGrid,
}

impl PointIndex {
    /// Replaces the points. Their ids must rise.
    pub(super) fn rebuild(&mut self, points: impl Iterator<Item = (u32, Vec2)>) {
        self.ids.clear();
        self.positions.clear();
        points.for_each(|(id, position)| {
            self.ids.push(id);
            self.positions.push(position);
        });
        self.grid.rebuild(&self.positions, SIGHT);
    }

    #[inline]
    fn nearest(&self, centre: Vec2, radius: f32, accept: impl Fn(usize) -> bool) -> Option<u32> {
        let found =
            self.grid.nearest_among(centre, radius, |index| accept(self.ids[index as usize] as usize));
        found.map(|index| self.ids[index as usize])
    }
}

/// All that a unit can see.
#[derive(Clone, Copy, Debug)]
pub(super) struct View<'a> {
    pub(super) context: &'a Context,
    pub(super) items: &'a Items,
    pub(super) pads: &'a NeighbourGrid,
    /// At least the living units and the drops that are in sight of whoever looks.
    pub(super) units: &'a PointIndex,
    pub(super) drops: &'a PointIndex,
}

impl View<'_> {
    /// What unit `id` does next.
    #[inline]
    pub(super) fn intent(&self, id: usize, body: &Body, gear: Gear) -> Intent {
        let context = self.context;
        let team = context.spawn_points[id].team;
        let is_enemy = |other: usize| context.spawn_points[other].team != team;
        let enemy = || self.units.nearest(body.position, context.ability_table.sight(gear.kit), is_enemy);
        look::intent(id, body, context, self.items, enemy, || self.nearest_wanted(body.position, gear))
    }

    fn nearest_wanted(&self, centre: Vec2, gear: Gear) -> Option<Place> {
        let Items { pads, drops } = self.items;
        let tick = self.context.tick;
        let wanted = Some(self.context.ability_table.wanted(gear)).filter(|&wanted| wanted != 0)?;
        let pad = self.pads.nearest_among(centre, SIGHT, |pad| pads[pad as usize].on_pad(tick) & wanted != 0);
        let drop = self.drops.nearest(centre, SIGHT, |unit| drops[unit].in_drop(tick) & wanted != 0);
        self.items.nearer(pad, drop, centre)
    }
}
