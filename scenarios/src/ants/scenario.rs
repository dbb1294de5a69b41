//! What makes a [`World`] a [`Scenario`].

use swarmbench_engine::Checksum;

use super::{
    ant::Ant,
    checksum, draw, generate, invariants,
    layout::Layout,
    metrics,
    parameters::{self, Parameters},
    settle,
    world::World,
};
use crate::{
    ParseError,
    scenario::{Parameter, Picture, Progress, Scenario, Setup},
};

impl Scenario for World {
    const NAME: &'static str = "ants";
    const ABOUT: &'static str = "Colonies that forage by pheromone";
    const AGENT: &'static str = "ant";
    const VERSION: u32 = 1;
    // Coordinates have 16 bits, and the index of a tile has 31.
    const MAX_SIZE: usize = 100_000_000;
    const PARAMETERS: &'static [Parameter] = parameters::DECLARED;
    const PRESETS: &'static [(&'static str, &'static str)] = parameters::PRESETS;

    fn new(setup: &Setup) -> Result<Self, ParseError> {
        Ok(generate::generate(Parameters::of(setup), Layout::new(setup.size()), setup.seed()))
    }

    fn settled(setup: &Setup, progress: Progress) -> Result<Self, ParseError> {
        Ok(settle::settled(Parameters::of(setup), Layout::new(setup.size()), setup.seed(), progress))
    }

    fn bytes(setup: &Setup) -> f64 {
        let layout = Layout::new(setup.size());
        let tiles = layout.width() as f64 * layout.height() as f64;
        tiles * (size_of::<u16>() + size_of::<u8>()) as f64 + layout.ants as f64 * size_of::<Ant>() as f64
    }

    fn agents(&self) -> usize {
        self.ants.len()
    }

    fn window(&self) -> usize {
        self.ground.window_ticks() as usize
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
