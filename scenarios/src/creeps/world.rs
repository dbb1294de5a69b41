//! The whole world, as the harness sees it.

use swarmbench_engine::Checksum;

use super::{
    cache::PathCache,
    checksum,
    creep::Creep,
    draw,
    found::{CACHE_SHRINK_ABROAD, CREEPS_PER_ROOM, Capacity},
    land::Atlas,
    laws,
    metrics::{self, Tally},
    parameters::{self, Parameters},
    settle,
    shards::Sector,
    tile::ROOM_TILES,
    zone::{Entry, Player, Roster, Zone},
};
use crate::{
    ParseError,
    scenario::{Parameter, Picture, Progress, Scenario, Setup},
};

/// It holds whole rounds of the default shards' ticks, and of `move-to`'s plans on the first.
const WINDOW_TICKS: usize = 30;

/// The terrain and routes of two sectors, and a thread's planner.
const FIXED_BYTES: f64 = 12e6;

/// Every shard of the `creeps` scenario at one tick.
#[derive(Clone, Debug)]
pub struct World {
    pub(super) rules: Parameters,
    pub(super) size: usize,
    pub(super) sectors: Vec<Sector>,
    /// Sector by sector, one for each shard.
    pub(super) zones: Vec<Zone>,
    /// The events of settling, which the metrics leave out.
    pub(super) uncounted: Tally,
}

impl World {
    pub(super) fn of(rules: Parameters, size: usize, sectors: Vec<Sector>, zones: Vec<Zone>) -> Self {
        Self { rules, size, sectors, zones, uncounted: Tally::default() }
    }

    /// Finds whatever would keep a world from being made on the Screeps terrain in `text`.
    pub fn check_map(text: &str) -> Result<(), ParseError> {
        Atlas::of(Some(text)).map(drop)
    }
}

impl Scenario for World {
    const NAME: &'static str = "creeps";
    const ABOUT: &'static str = "Empires haul, claim and raid across rooms and shards, on a CPU budget";
    const AGENT: &'static str = "creep";
    const VERSION: u32 = 1;
    const MAX_SIZE: usize = 100_000_000;
    const PARAMETERS: &'static [Parameter] = parameters::DECLARED;
    const PRESETS: &'static [(&'static str, &'static str)] = parameters::PRESETS;

    /// Only the setup's map can be at fault, as [`World::check_map`] tells beforehand.
    fn new(setup: &Setup) -> Result<Self, ParseError> {
        settle::at_birth(setup)
    }

    fn settled(setup: &Setup, progress: Progress) -> Result<Self, ParseError> {
        settle::settled(setup, progress)
    }

    fn bytes(setup: &Setup) -> f64 {
        let rules = Parameters::of(setup);
        let capacity = Capacity::of(&Atlas::of(setup.map()).unwrap_or(Atlas::Generated), rules.shards);
        let room = ROOM_TILES + Roster::CAPACITY * size_of::<Entry>();
        let paths = rules.cache_paths + (rules.shards - 1) * rules.cache_paths / CACHE_SHRINK_ABROAD;
        let on_each_shard = size_of::<Player>() + Sector::STATION_BYTES + 2 * size_of::<Creep>();
        let player = paths * PathCache::PATH_BYTES + rules.shards * on_each_shard;
        let creep = size_of::<Creep>() + room.div_ceil(CREEPS_PER_ROOM) + player.div_ceil(capacity.player);
        // A zone also has rooms that are only passed through.
        FIXED_BYTES + 1.1 * creep as f64 * setup.size() as f64
    }

    fn agents(&self) -> usize {
        self.size
    }

    fn window(&self) -> usize {
        WINDOW_TICKS
    }

    fn checksum(&self) -> Checksum {
        checksum::of_world(self)
    }

    fn difference(&self, other: &Self) -> String {
        checksum::difference(self, other)
    }

    fn validate(&self) -> Result<(), String> {
        laws::check(self)
    }

    fn metrics(&self) -> Vec<(&'static str, f64)> {
        metrics::of_world(self)
    }

    fn draw(&self, side: usize) -> Picture {
        draw::draw(self, side)
    }
}
