//! Where things are: one open surface, walled at its edge, with a colony in the middle of each plot.

use std::ops::Range;

use super::ant::{Ant, Tile};

const TILES_PER_ANT: usize = 16;
const ANTS_PER_COLONY: usize = 1000;

/// The smallest plot that holds a nest, with room for piles beside it.
const MIN_PLOT_SIDE: usize = 16;

/// A nest is a square chamber of this side, so that its tiles are the bits of a `u64`. Its top row
/// is a hall with the entrance in it, and the rest is storage.
pub(super) const NEST_SIDE: u16 = 8;
pub(super) const NEST_WEST_OF_ENTRANCE: u16 = 3;
pub(super) const STORAGE: u64 = u64::MAX << NEST_SIDE;

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub(super) ants: usize,
    /// The first so many plots have a colony. The few plots that are left have only food.
    pub(super) colonies: usize,
    pub(super) plots_across: usize,
    pub(super) plots_down: usize,
    pub(super) plot_side: usize,
}

/// The corners of a rectangle, both inside it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Walls {
    pub(super) first: Tile,
    pub(super) last: Tile,
}

impl Layout {
    pub(super) fn new(ants: usize) -> Self {
        let colonies = ants.div_ceil(ANTS_PER_COLONY);
        // From square to half as wide again, the shape that leaves the fewest plots empty.
        let square = (colonies - 1).isqrt() + 1;
        let plots_across =
            (square..=square + (square / 4).max(1)).min_by_key(|&across| colonies.next_multiple_of(across));
        let plots_across = plots_across.expect("the range is not empty");
        let plots_down = colonies.div_ceil(plots_across);
        let plot_tiles = (ants * TILES_PER_ANT) as f64 / (plots_across * plots_down) as f64;
        let plot_side = (plot_tiles.sqrt().round() as usize).max(MIN_PLOT_SIDE);
        Self { ants, colonies, plots_across, plots_down, plot_side }
    }

    /// The width of the grids. The wall takes a tile on each side, so a view never leaves them.
    #[inline(always)]
    pub(super) const fn width(&self) -> usize {
        self.plots_across * self.plot_side + 2
    }

    #[inline(always)]
    pub(super) const fn height(&self) -> usize {
        self.plots_down * self.plot_side + 2
    }

    pub(super) const fn plots(&self) -> usize {
        self.plots_across * self.plots_down
    }

    /// The north-west tile of a plot.
    pub(super) const fn corner(&self, plot: usize) -> Tile {
        let x = plot % self.plots_across * self.plot_side;
        let y = plot / self.plots_across * self.plot_side;
        Tile { x: x as u16 + 1, y: y as u16 + 1 }
    }

    pub(super) const fn entrance(&self, colony: usize) -> Tile {
        let corner = self.corner(colony);
        let half = self.plot_side as u16 / 2;
        Tile { x: corner.x + half, y: corner.y + half }
    }

    #[inline]
    pub(super) const fn colony(&self, entrance: Tile) -> usize {
        let side = self.plot_side as u16;
        (entrance.y / side) as usize * self.plots_across + (entrance.x / side) as usize
    }

    /// Ants are born colony by colony, and shared out evenly.
    pub(super) const fn members(&self, colony: usize) -> Range<usize> {
        let ants = self.ants as u64;
        let colonies = self.colonies as u64;
        let colony = colony as u64;
        (colony * ants / colonies) as usize..((colony + 1) * ants / colonies) as usize
    }

    #[inline(always)]
    pub(super) const fn surface(&self) -> Walls {
        let last = Tile { x: self.width() as u16 - 2, y: self.height() as u16 - 2 };
        Walls { first: Tile { x: 1, y: 1 }, last }
    }

    /// The walls of the layer that `ant` is on.
    pub(super) const fn around(&self, ant: &Ant) -> Walls {
        if ant.mind.is_underground() { Walls::of_nest(ant.home) } else { self.surface() }
    }
}

impl Walls {
    #[inline(always)]
    pub(super) const fn of_nest(entrance: Tile) -> Self {
        let first = Tile { x: entrance.x - NEST_WEST_OF_ENTRANCE, y: entrance.y };
        Self { first, last: Tile { x: first.x + NEST_SIDE - 1, y: first.y + NEST_SIDE - 1 } }
    }

    /// Whether each heading from `tile` stays inside.
    #[inline(always)]
    pub(super) const fn open(self, tile: Tile) -> [bool; 4] {
        [tile.y != self.first.y, tile.x != self.last.x, tile.y != self.last.y, tile.x != self.first.x]
    }

    #[inline]
    pub(super) fn contains(self, tile: Tile) -> bool {
        (self.first.x..=self.last.x).contains(&tile.x) && (self.first.y..=self.last.y).contains(&tile.y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ants::world::World, scenario::Scenario};

    #[test]
    fn density_holds_and_coordinates_fit_at_every_size() {
        let sizes = std::iter::successors(Some(200), |size| Some(size + size / 7));
        for ants in sizes.take_while(|&size| size < World::MAX_SIZE).chain([World::MAX_SIZE]) {
            let layout = Layout::new(ants);
            let tiles_per_ant = (layout.plots() * layout.plot_side.pow(2)) as f64 / ants as f64;
            assert!((15.7..16.3).contains(&tiles_per_ant), "{layout:?}");
            assert!(layout.width() < 1 << 16 && layout.width() * layout.height() < 1 << 31, "{layout:?}");
            let last = layout.colonies - 1;
            assert_eq!((layout.colony(layout.entrance(last)), layout.members(last).end), (last, ants));
        }
    }
}
