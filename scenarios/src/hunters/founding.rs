//! Nests found new nests, each with the worms that guard it.

use std::ops::Range;

use glam::IVec2;
use swarmbench_engine::Random;

use super::{
    enemies::Species,
    geometry::Cell,
    ground::{Ground, Stream},
    round_robin::round_robin,
    window::Window,
};

const MINUTE_TICKS: u32 = 3600;
/// How far from a nest a new one may be founded: seven chunks.
const FOUNDING_RANGE_CELLS: usize = 14;
/// One site in this many is settled with no nest in range, so that a cleared map does not stay empty.
const PARENTLESS_ODDS: u64 = 4;
/// A new nest keeps this far from other enemies, which is what bounds the number of enemies.
const NEST_SPACING_CELLS: usize = 5;
/// A new nest keeps this far from a homebase, so that none of its worms reaches the homebase.
const HOME_CLEARANCE_CELLS: u64 = 7;
pub(super) const BASE_RADIUS_CELLS: i32 = 2;
const MOST_WORMS: u64 = 8;

/// A place that had room for a base when it was looked at.
#[derive(Clone, Debug)]
pub(super) struct Site {
    pub(super) cell: Cell,
    random: Random,
    /// Whether the base needs a nest in range, and had none.
    lacks_parent: bool,
}

impl Ground {
    /// Makes this tick's tries to found a nest.
    pub(super) fn found_nests(&mut self) {
        for attempt in self.founding_attempts() {
            if let Some(site) = self.find_site(attempt) {
                self.settle(site);
            }
        }
    }

    pub(super) fn founding_attempts(&self) -> Range<usize> {
        round_robin(self.parameters.foundings_per_minute, self.now, MINUTE_TICKS)
    }

    pub(super) fn find_site(&self, attempt: usize) -> Option<Site> {
        let mut random = self.random(Stream::Founding, attempt);
        let side = self.enemies.side() as u64;
        let cell = Cell::new(random.below(side) as usize, random.below(side) as usize);
        self.has_room_at(cell).then(|| {
            let lacks_parent = random.below(PARENTLESS_ODDS) != 0 && !self.has_parent(cell);
            Site { cell, random, lacks_parent }
        })
    }

    /// Founds a base. Bases that were founded since `site` was found may take its room, or be its parent.
    pub(super) fn settle(&mut self, mut site: Site) {
        if self.is_clear(site.cell) && (!site.lacks_parent || self.has_parent(site.cell)) {
            self.counters.nests_founded += self.build_base(site.cell, &mut site.random);
        }
    }

    fn has_parent(&self, site: Cell) -> bool {
        Window::around(site.xy(), FOUNDING_RANGE_CELLS, self.enemies.side()).has_any(&self.enemies.nests)
    }

    fn is_clear(&self, site: Cell) -> bool {
        !Window::around(site.xy(), NEST_SPACING_CELLS, self.enemies.side()).has_any(&self.enemies.alive)
    }

    pub(super) fn has_room_at(&self, site: Cell) -> bool {
        self.land.is_dry(site)
            && self.is_clear(site)
            && self
                .homes
                .closest(site)
                .is_none_or(|home| home.distance_squared(site) >= HOME_CLEARANCE_CELLS.pow(2))
    }

    /// Puts a nest on `site` and some more enemies around it. Returns the number of nests.
    pub(super) fn build_base(&mut self, site: Cell, random: &mut Random) -> u64 {
        let mut nests = u64::from(self.enemies.add(site, Species::Nest));
        let more_nests = random.below(3);
        let worms = random.below(MOST_WORMS + 1);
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
