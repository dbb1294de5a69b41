//! A whole world, and what makes it a [`Scenario`].

use swarmbench_engine::Checksum;

use super::{
    assign::Bids,
    census, draw, generate,
    ground::Ground,
    killer::Killer,
    laws,
    parameters::{self, Parameters},
    planner::ROOM_POINTS,
};
use crate::{
    ParseError,
    scenario::{Parameter, Picture, Progress, Scenario, Setup},
};

/// Four rounds of state updates, ten of scans, and nearly two of the cloud. Every tick does its share
/// of each, but the two scans take turns.
const WINDOW_TICKS: usize = 120;

/// Pollution, land masses, the enemies of four cells, and the layers of bits.
const CHUNK_BYTES: f64 = 21.5;
/// A killer's record of its group, its claim and its factory's lanes.
const KILLER_EXTRA_BYTES: usize = 80;
/// A search with room for a long way.
const SEARCH_BYTES: f64 = 400e3;

/// The land, its cloud, its enemies and a fleet of killers, at one tick.
#[derive(Clone, Debug)]
pub struct World {
    pub(super) ground: Ground,
    /// By id.
    pub(super) killers: Vec<Killer>,
    pub(super) bids: Bids,
}

impl World {
    /// Brings every killer's position up to date.
    pub(super) fn walk(&mut self) {
        self.killers.iter_mut().for_each(|killer| killer.gait.walk_to(self.ground.now));
    }

    pub(super) fn running_packs(&self) -> u64 {
        let lanes = self.ground.factories.iter().flat_map(|factory| factory.lanes.iter().flatten());
        lanes.filter(|lane| lane.health > 0).count() as u64
    }

    pub(super) fn messages(&self) -> Vec<(&'static str, String)> {
        self.ground.messages.of_tick(self.ground.now.wrapping_sub(1))
    }
}

impl Scenario for World {
    const NAME: &'static str = "hunters";
    const ABOUT: &'static str = "Walkers keep a pollution cloud clear of nests";
    const AGENT: &'static str = "killer";
    const VERSION: u32 = 1;
    // The map is then 45,000 cells across, and a position still fits an `i32`.
    const MAX_SIZE: usize = 10_000_000;
    const PARAMETERS: &'static [Parameter] = parameters::DECLARED;
    const PRESETS: &'static [(&'static str, &'static str)] = parameters::PRESETS;
    const TABLES: &'static [&'static str] = &["event"];

    fn new(setup: &Setup) -> Result<Self, ParseError> {
        generate::at_birth(setup)
    }

    fn settled(setup: &Setup, progress: Progress) -> Result<Self, ParseError> {
        generate::settled(setup, progress)
    }

    fn bytes(setup: &Setup) -> f64 {
        let killer = size_of::<Killer>() + ROOM_POINTS * size_of::<u32>() + KILLER_EXTRA_BYTES;
        CHUNK_BYTES * generate::chunks_across(setup.size()).pow(2) as f64
            + killer as f64 * setup.size() as f64
            + SEARCH_BYTES * Parameters::of(setup).most_searches as f64
    }

    fn agents(&self) -> usize {
        self.killers.len()
    }

    fn window(&self) -> usize {
        WINDOW_TICKS
    }

    fn checksum(&self) -> Checksum {
        census::checksum(self)
    }

    fn difference(&self, other: &Self) -> String {
        census::difference(self, other)
    }

    fn validate(&self) -> Result<(), String> {
        laws::check(self)
    }

    fn metrics(&self) -> Vec<(&'static str, f64)> {
        census::metrics(self)
    }

    fn draw(&self, side: usize) -> Picture {
        draw::draw(self, side)
    }
}
