//! What makes [`Carts`] a [`Scenario`].

use swarmbench_engine::Checksum;

use super::{
    checksum, draw,
    generate::generate,
    invariants,
    layout::Layout,
    metrics,
    parameters::{self, Parameters},
    settle,
    vehicle::Vehicle,
    world::Carts,
};
use crate::{
    ParseError,
    scenario::{Parameter, Picture, Progress, Scenario, Setup},
};

/// The bytes of a generated factory's routes and state for each vehicle, beside the vehicle itself.
const FACTORY_BYTES: usize = 90;

/// Containers and drones take turns, so any run of ticks has the same share of their work.
const WINDOW_TICKS: usize = 16;

impl Scenario for Carts {
    const NAME: &'static str = "carts";
    const ABOUT: &'static str = "Vehicles carry ammunition along coloured routes, and look ahead";
    const AGENT: &'static str = "vehicle";
    const VERSION: u32 = 1;
    const MAX_SIZE: usize = 1_000_000_000;
    const PARAMETERS: &'static [Parameter] = parameters::DECLARED;
    const PRESETS: &'static [(&'static str, &'static str)] = parameters::PRESETS;
    const TABLES: &'static [&'static str] = Layout::TABLES;

    fn new(setup: &Setup) -> Result<Self, ParseError> {
        let layout = Layout::read(setup)?.unwrap_or_else(|| Layout::generate(setup.size(), setup.seed()));
        Ok(generate(layout, Parameters::of(setup)))
    }

    fn settled(setup: &Setup, progress: Progress) -> Result<Self, ParseError> {
        Ok(match Layout::read(setup)? {
            Some(layout) => settle::settled(generate(layout, Parameters::of(setup)), progress),
            None => settle::generated(setup.size(), Parameters::of(setup), progress),
        })
    }

    fn bytes(setup: &Setup) -> f64 {
        let vehicles =
            Layout::read(setup).map_or(0, |layout| layout.map_or(setup.size(), |layout| layout.starts.len()));
        vehicles as f64 * (size_of::<Vehicle>() + FACTORY_BYTES) as f64
    }

    fn agents(&self) -> usize {
        self.vehicles.len()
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

    fn notes(&self) -> Vec<String> {
        metrics::notes(self)
    }

    fn draw(&self, side: usize) -> Picture {
        draw::draw(self, side)
    }
}
