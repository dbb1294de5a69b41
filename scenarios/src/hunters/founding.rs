//! Nests found new nests, each with the worms that guard it.

use glam::IVec2;
use swarmbench_engine::Random;

use super::{
    enemies::Species,
    geometry::Cell,
    ground::{Ground, Stream},
    rota::turn,
    window::Window,
};

const MINUTE_TICKS: u32 = 3600;
/// How far a nest sends settlers: seven chunks.
const SETTLER_RANGE_CELLS: usize = 14;
/// One site in this many is settled with no nest in range, so that a cleared map does not stay empty.
const STRAY_ODDS: u64 = 4;
/// A new nest keeps this far from other enemies, which is what bounds their number.
const ELBOW_ROOM_CELLS: usize = 5;
/// No worm of a base this far off reaches a homebase.
const TRUCE_CELLS: u64 = 7;
const BASE_RADIUS_CELLS: i32 = 2;
const MOST_WORMS: u64 = 8;

impl Ground {
    /// This tick's tries to found a nest.
    pub(super) fn found_nests(&mut self) {
        for attempt in turn(self.parameters.foundings_a_minute, self.now, MINUTE_TICKS) {
            let mut random = self.random(Stream::Founding, attempt);
            let side = self.enemies.side();
            let site = Cell::new(random.below(side as u64) as usize, random.below(side as u64) as usize);
            let has_parent =
                || Window::around(site.xy(), SETTLER_RANGE_CELLS, side).has_any(&self.enemies.nests);
            if self.has_room_at(site) && (random.below(STRAY_ODDS) == 0 || has_parent()) {
                self.tally.nests_founded += self.build_base(site, &mut random);
            }
        }
    }

    pub(super) fn has_room_at(&self, site: Cell) -> bool {
        self.land.is_dry(site)
            && !Window::around(site.xy(), ELBOW_ROOM_CELLS, self.enemies.side()).has_any(&self.enemies.alive)
            && self.homes.closest(site).is_none_or(|home| home.distance_squared(site) >= TRUCE_CELLS.pow(2))
    }

    /// Puts a nest on `site` and some more enemies around it. Returns the number of nests.
    pub(super) fn build_base(&mut self, site: Cell, random: &mut Random) -> u64 {
        let mut nests = u64::from(self.enemies.add(site, Species::Nest));
        let (more_nests, worms) = (random.below(3), random.below(MOST_WORMS + 1));
        for member in 0..more_nests + worms {
            let mut along = || random.below(2 * BASE_RADIUS_CELLS as u64 + 1) as i32 - BASE_RADIUS_CELLS;
            let cell = site.moved(IVec2::new(along(), along()), self.enemies.side());
            let species = Species::ALL[if member < more_nests { 0 } else { 1 + random.below(4) as usize }];
            let is_added = cell.is_some_and(|cell| self.enemies.add(cell, species));
            nests += u64::from(is_added && species == Species::Nest);
        }
        nests
    }
}
