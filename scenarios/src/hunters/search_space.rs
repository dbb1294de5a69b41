//! One killer's search, over cells: where a path may step, where it ends, and the route that comes of it.

use glam::{IVec2, UVec2};
use swarmbench_engine::BitGrid;
use swarmbench_kernels::path::Space;

use super::{
    geometry::{CELL_TILES, Cell, is_open_between},
    land::Land,
    parameters::Parameters,
};

/// The costs of steps.
pub(super) const STRAIGHT: u64 = 64;
pub(super) const DIAGONAL: u64 = 90;

/// The estimate is this many eighths of the distance over open land. A path is then at most a quarter
/// longer than the best, and a search across open land expands little more than its path.
const ESTIMATE_EIGHTHS: u64 = 10;

/// Within this many cells of either end, beyond the clearance, a path may pass close to obstacles at
/// [`CLOSE_COST_FACTOR`] times the cost. Otherwise no killer could leave a shore, or reach the middle
/// of a base.
const LEEWAY_CELLS: usize = 3;
const CLOSE_COST_FACTOR: u64 = 4;

/// The side of the square of cells that a search keeps in an array. It is twice the default
/// `assign-range`, so that few searches leave the square.
pub(super) const NEAR_SIDE: u32 = 128;
pub(super) const NEAR_NODES: u32 = NEAR_SIDE * NEAR_SIDE;

/// A path that is asked for.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Trip {
    pub(super) from: Cell,
    pub(super) to: Cell,
    /// The tiles from `to` within which the path ends.
    pub(super) reach: u32,
}

impl Trip {
    /// A guess at the cost from a cell that lies `offset` from `to`.
    #[inline(always)]
    pub(super) fn estimate(&self, offset: IVec2) -> u64 {
        let offset = offset.abs();
        let open =
            STRAIGHT * offset.max_element() as u64 + (DIAGONAL - STRAIGHT) * offset.min_element() as u64;
        open.saturating_sub(STRAIGHT * u64::from(self.reach / CELL_TILES)) * ESTIMATE_EIGHTHS / 8
    }
}

/// A trip over the map as it is in this tick.
#[derive(Clone, Copy)]
pub(super) struct SearchSpace<'a> {
    pub(super) trip: Trip,
    pub(super) land: &'a Land,
    /// The cells that paths avoid. See [`Enemies::avoided`](super::enemies::Enemies::avoided).
    pub(super) avoided: &'a BitGrid,
    pub(super) parameters: &'a Parameters,
}

impl SearchSpace<'_> {
    /// The cells of a square around the trip are the lowest nodes, for which a search has an array.
    #[inline(always)]
    pub(super) fn node(&self, cell: Cell) -> u32 {
        let place = (cell.vector() - self.corner()).as_uvec2();
        if place.max_element() < NEAR_SIDE { place.y * NEAR_SIDE + place.x } else { NEAR_NODES + cell.node() }
    }

    #[inline(always)]
    pub(super) fn cell(&self, node: u32) -> Cell {
        let near =
            || Cell::of_vector(self.corner() + UVec2::new(node % NEAR_SIDE, node / NEAR_SIDE).as_ivec2());
        node.checked_sub(NEAR_NODES).map_or_else(near, Cell::from_node)
    }

    /// The cell of node 0, which may lie off the map.
    #[inline(always)]
    pub(super) fn corner(&self) -> IVec2 {
        (self.trip.from.vector() + self.trip.to.vector() - NEAR_SIDE as i32) >> 1
    }

    #[inline(always)]
    fn is_avoided(&self, cell: Cell) -> bool {
        self.avoided.get(cell.x.into(), cell.y.into())
    }

    /// How many times its length a step onto `cell` costs, or 0 if the cell is barred.
    #[inline(always)]
    pub(super) fn cost_factor(&self, cell: Cell) -> u64 {
        if !self.is_avoided(cell) {
            return 1;
        }
        let leeway = (self.parameters.clearance_cells + LEEWAY_CELLS) as i32;
        let is_near = |end: Cell| (end.vector() - cell.vector()).abs().max_element() <= leeway;
        if (is_near(self.trip.from) || is_near(self.trip.to)) && self.land.is_dry(cell) {
            CLOSE_COST_FACTOR
        } else {
            0
        }
    }

    /// Adds to `route` the points of `path`, after its first, that straight legs cannot do without.
    pub(super) fn straighten(&self, path: &[Cell], route: &mut Vec<Cell>) {
        let mut anchor = path[0];
        let mut corner = path[0];
        for (step, &cell) in path.iter().enumerate().skip(1) {
            let way = cell.vector() - path[step - 1].vector();
            if path.get(step + 1).is_some_and(|next| next.vector() - cell.vector() == way) {
                continue;
            }
            if corner != anchor && !is_open_between(anchor, cell, |cell| !self.is_avoided(cell)) {
                route.push(corner);
                anchor = corner;
            }
            corner = cell;
        }
        route.extend((path.len() > 1).then_some(corner));
    }
}

impl Space for SearchSpace<'_> {
    #[inline(always)]
    fn for_each_step(&self, node: u32, mut visit: impl FnMut(u32, u64)) {
        let cell = self.cell(node);
        let mut enter = |way: IVec2, length: u64| {
            let next = cell.moved(way, self.avoided.width());
            let entered =
                next.map(|next| (next, self.cost_factor(next))).filter(|&(_, cost_factor)| cost_factor > 0);
            entered.inspect(|&(next, cost_factor)| visit(self.node(next), cost_factor * length)).is_some()
        };
        const WAYS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
        let is_open = WAYS.map(|way| enter(way, STRAIGHT));
        for (first, second) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            if is_open[first] && is_open[second] {
                enter(WAYS[first] + WAYS[second], DIAGONAL);
            }
        }
    }

    #[inline(always)]
    fn estimate(&self, node: u32) -> u64 {
        self.trip.estimate(self.cell(node).vector() - self.trip.to.vector())
    }

    #[inline(always)]
    fn is_goal(&self, node: u32) -> bool {
        self.cell(node).is_within(self.trip.to, self.trip.reach)
    }
}
