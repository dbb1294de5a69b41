//! What makes a [`World`] a [`Scenario`].

use swarmbench_engine::Checksum;

use super::{
    cache::PathCache,
    checksum,
    creep::Creep,
    draw,
    generate::{self, CACHE_SHRINK_ABROAD, CREEPS_PER_ROOM, Capacity},
    invariants,
    land::source::TerrainSource,
    metrics,
    parameters::{self, Parameters},
    roster::{Entry, Roster},
    settle,
    shards::Sector,
    tick,
    tile::ROOM_TILES,
    world::World,
    zone::Player,
};
use crate::{
    ParseError,
    scenario::{Parameter, Picture, Progress, Scenario, Setup},
};

/// The ticks of a window, which holds whole rounds of the default shards' ticks, and of `move-to`'s
/// plans on the first shard.
const WINDOW_TICKS: usize = 30;

/// The bytes of the terrain and routes of two sectors.
const FIXED_BYTES: f64 = 12e6;

/// The bytes of one running job's lists and planner, whose searches cover one room or, without
/// `room-routing`, a whole zone.
const WORKER_BYTES: f64 = 1.5e6;
const UNROUTED_WORKER_BYTES: f64 = 12e6;

impl World {
    /// Finds whatever would keep a world from being made on the Screeps terrain in `text`.
    pub fn check_map(text: &str) -> Result<(), ParseError> {
        TerrainSource::of(Some(text)).map(drop)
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
        generate::generate(setup)
    }

    fn settled(setup: &Setup, progress: Progress) -> Result<Self, ParseError> {
        settle::settled(setup, progress)
    }

    fn bytes(setup: &Setup) -> f64 {
        let parameters = Parameters::of(setup);
        let terrain = TerrainSource::of(setup.map()).unwrap_or(TerrainSource::Generated);
        let capacity = Capacity::of(&terrain, parameters.shards);
        let room = ROOM_TILES + Roster::CAPACITY * size_of::<Entry>();
        let paths =
            parameters.cache_paths + (parameters.shards - 1) * parameters.cache_paths / CACHE_SHRINK_ABROAD;
        let on_each_shard = size_of::<Player>() + Sector::MAILBOX_BYTES + 2 * size_of::<Creep>();
        let player = paths * PathCache::PATH_BYTES + parameters.shards * on_each_shard;
        let creep = size_of::<Creep>() + room.div_ceil(CREEPS_PER_ROOM) + player.div_ceil(capacity.player);
        // A zone also has rooms that are only passed through.
        FIXED_BYTES + 1.1 * creep as f64 * setup.size() as f64
    }

    fn scratch_bytes(setup: &Setup, threads: usize) -> f64 {
        let worker = if Parameters::of(setup).room_routing { WORKER_BYTES } else { UNROUTED_WORKER_BYTES };
        worker * tick::most_workers(setup.size(), threads) as f64
    }

    fn agents(&self) -> usize {
        self.size
    }

    fn window(&self) -> usize {
        WINDOW_TICKS
    }

    fn checksum(&self) -> Checksum {
        checksum::checksum(self)
    }

    fn difference(&self, other: &Self) -> String {
        checksum::difference(self, other)
    }

    fn validate(&self) -> Result<(), String> {
        invariants::validate(self)
    }

    fn metrics(&self) -> Vec<(&'static str, f64)> {
        metrics::metrics(self)
    }

    fn draw(&self, side: usize) -> Picture {
        draw::draw(self, side)
    }
}
