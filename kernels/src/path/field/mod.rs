//! Flow fields: the cost and the way to one goal from every tile.

mod buckets;
mod canonical;
mod planner;
mod weighted;

use glam::IVec2;

use self::buckets::Buckets;
pub use self::planner::FieldPlanner;
use super::{
    Route,
    cost::{Counts, NEVER},
    leg::{Leg, STEPS},
    map::Nodes,
};

/// The least cost to one goal from every tile of a map, and the step that begins such a path.
///
/// A [`FieldPlanner`] fills it, at ten bytes a tile. It keeps no hold on the map's tiles, and does
/// not follow their edits. By default it is empty, and no tile has a path.
#[derive(Clone, Debug, Default)]
pub struct FlowField {
    nodes: Nodes,
    /// The map's [scale](super::Map::scale).
    scale: u8,
    costs: Vec<u64>,
    /// For each node with a cost, the first straight stretch of its path. The goal's has no steps.
    legs: Vec<Leg>,
    /// Kept so that the next fill allocates nothing.
    open: Buckets,
}

impl FlowField {
    /// The least cost from `tile` to the goal, infinite if there is no path.
    #[inline]
    pub fn cost(&self, tile: IVec2) -> f64 {
        self.reached(tile).map_or(f64::INFINITY, |node| self.length(node))
    }

    /// The offset of the first step from `tile` towards the goal. `None` on the goal itself, and
    /// where there is no path.
    #[inline]
    pub fn next_step(&self, tile: IVec2) -> Option<IVec2> {
        let leg = self.legs[self.reached(tile)? as usize];
        (leg.steps() > 0).then(|| STEPS[leg.direction()])
    }

    /// Writes the whole path from `start` and returns its cost, as [`Planner::plan`](super::Planner::plan) does.
    #[inline]
    pub fn write_path(&self, start: IVec2, route: &mut Route) -> Option<f64> {
        let first = self.reached(start)?;
        let leg_at = |node: u32| Some(self.legs[node as usize]).filter(|leg| leg.steps() > 0);
        let mut node = first;
        if self.nodes.is_grid() {
            let pitches: [u32; 8] = std::array::from_fn(|direction| self.nodes.beside(0, direction));
            while let Some(leg) = leg_at(node) {
                route.legs.push(leg);
                node = node.wrapping_add(pitches[leg.direction()].wrapping_mul(leg.steps()));
            }
        } else {
            let mut tile = start;
            while let Some(leg) = leg_at(node) {
                route.legs.push(leg);
                tile += leg.offset();
                node = self.nodes.node(tile).expect("a leg ends on the map");
            }
        }
        Some(self.length(first))
    }

    /// All the memory that it holds.
    pub fn bytes(&self) -> usize {
        let tiles = self.costs.capacity() * size_of::<u64>() + self.legs.capacity() * size_of::<Leg>();
        size_of::<Self>() + tiles + self.open.heap_bytes()
    }

    #[inline]
    fn reached(&self, tile: IVec2) -> Option<u32> {
        self.nodes.node(tile).filter(|&node| self.costs[node as usize] != NEVER)
    }

    #[inline]
    fn length(&self, node: u32) -> f64 {
        Counts::of(self.costs[node as usize]).times(self.scale).length()
    }
}
