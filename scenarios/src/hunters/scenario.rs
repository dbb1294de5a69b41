//! What makes a [`World`] a [`Scenario`].

use swarmbench_engine::Checksum;

use super::{
    checksum, draw,
    generate::{self, Age},
    invariants,
    killer::Killer,
    metrics,
    parameters::{self, Parameters},
    planner::ROOM_POINTS,
    planning, settle, tuned,
    world::World,
};
use crate::{
    ParseError,
    scenario::{Parameter, Picture, Progress, Scenario, Setup},
};

/// The ticks of a window: four rounds of state updates, ten of scans, and nearly two of the cloud.
/// Every tick does its share of each, but the two scans take turns.
const WINDOW_TICKS: usize = 120;

/// The bytes of a chunk: pollution, land mass, the enemies of four cells, and the layers of bits.
const CHUNK_BYTES: f64 = 21.5;
/// The bytes of a killer's group record, its claim and its share of a factory's lanes.
const KILLER_EXTRA_BYTES: usize = 80;
/// The bytes of a search with room for a long way.
const SEARCH_BYTES: f64 = 400e3;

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
        generate::generate(setup, Age::New)
    }

    fn settled(setup: &Setup, progress: Progress) -> Result<Self, ParseError> {
        settle::settled(setup, progress)
    }

    fn bytes(setup: &Setup) -> f64 {
        let killer = size_of::<Killer>() + ROOM_POINTS * size_of::<u32>() + KILLER_EXTRA_BYTES;
        CHUNK_BYTES * generate::chunks_across(setup.size()).pow(2) as f64
            + killer as f64 * setup.size() as f64
            + SEARCH_BYTES * Parameters::of(setup).most_searches as f64
    }

    fn scratch_bytes(setup: &Setup, threads: usize) -> f64 {
        let parameters = Parameters::of(setup);
        let searches = planning::job_count(parameters.most_searches, threads);
        let side = generate::chunks_across(setup.size());
        SEARCH_BYTES * searches as f64 + tuned::scan_bytes(side, &parameters, threads)
    }

    fn agents(&self) -> usize {
        self.killers.len()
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
