//! Vehicles that carry ammunition from depots to turrets along coloured routes.
//!
//! The routes hold the logic and the vehicles hold none. What costs time is looking ahead, and the
//! parameter `lookahead` chooses how often that takes a spatial query. `docs/carts.md` has the rules
//! and the layout format.
//!
//! ```
//! use swarmbench_scenarios::{
//!     carts::{Carts, Tuned},
//!     scenario::{Scenario, Setup, Stepper},
//! };
//!
//! let mut stepper = Tuned::load(Carts::new(&Setup::new::<Carts>(200, 1)?)?);
//! (0..600).for_each(|_| stepper.tick(Default::default()));
//! assert!(stepper.world().metrics().iter().any(|&(name, count)| name == "deliveries" && count > 0.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checksum;
mod draw;
mod factory;
mod geometry;
mod layout;
mod metrics;
mod overlaps;
mod parameters;
mod reference;
mod routes;
mod rules;
mod settle;
#[cfg(test)]
mod tests;
mod tuned;
mod vehicle;

use swarmbench_engine::Checksum;

use self::{factory::Factory, layout::Layout, parameters::Parameters, vehicle::Vehicle};
pub use self::{reference::Reference, tuned::Tuned};
use crate::{
    ParseError,
    scenario::{Parameter, Picture, Progress, Scenario, Setup},
};

/// A generated factory's routes and state, for each vehicle, beside the vehicle itself.
const FACTORY_BYTES: usize = 90;

/// A factory and its vehicles at one tick.
#[derive(Clone, Debug)]
pub struct Carts {
    factory: Factory,
    /// In the order of their ids.
    vehicles: Vec<Vehicle>,
}

impl Scenario for Carts {
    const NAME: &'static str = "carts";
    const ABOUT: &'static str = "Vehicles carry ammunition along coloured routes, and look ahead";
    const AGENT: &'static str = "vehicle";
    const VERSION: u32 = 1;
    const MAX_SIZE: usize = 1_000_000_000;
    const PARAMETERS: &'static [Parameter] = parameters::PARAMETERS;
    const PRESETS: &'static [(&'static str, &'static str)] = &[
        ("default", include_str!("../../presets/carts/default.toml")),
        ("overgrown", include_str!("../../presets/carts/overgrown.toml")),
        ("outpost", include_str!("../../presets/carts/outpost.toml")),
        ("head-on", include_str!("../../presets/carts/head-on.toml")),
    ];
    const TABLES: &'static [&'static str] = Layout::TABLES;

    fn new(setup: &Setup) -> Result<Self, ParseError> {
        let layout = Layout::read(setup)?.unwrap_or_else(|| Layout::generate(setup.size(), setup.seed()));
        Ok(Self::start(layout, Parameters::new(setup)))
    }

    fn settled(setup: &Setup, progress: Progress) -> Result<Self, ParseError> {
        Ok(match Layout::read(setup)? {
            Some(layout) => Self::start(layout, Parameters::new(setup)).settle(progress),
            None => Self::generate_settled(setup.size(), Parameters::new(setup), progress),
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
        // Containers and drones take turns, so their work is the same in every tick.
        tuned::REBUILD_TICKS
    }

    fn checksum(&self) -> Checksum {
        Checksum::of_rows(checksum::parts(self).map(|part| part.1))
    }

    fn difference(&self, other: &Self) -> String {
        if let Some((ours, theirs)) = self.vehicles.iter().zip(&other.vehicles).find(|pair| pair.0 != pair.1)
        {
            return format!("{} is {theirs:?}, not {ours:?}", self.describe(ours));
        }
        let part =
            checksum::parts(self).into_iter().zip(checksum::parts(other)).find(|pair| pair.0 != pair.1);
        format!("its {} differ", part.map_or("checksums", |part| part.0.0))
    }

    fn validate(&self) -> Result<(), String> {
        self.check_laws()
    }

    fn metrics(&self) -> Vec<(&'static str, f64)> {
        self.count()
    }

    fn notes(&self) -> Vec<String> {
        self.faults()
    }

    fn draw(&self, side: usize) -> Picture {
        draw::draw(self, side)
    }
}
