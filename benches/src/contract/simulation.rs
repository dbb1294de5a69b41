//! What a scenario offers beyond a workload, without its types.

use std::any::Any;

use swarmbench_engine::{Checksum, Phases};
use swarmbench_scenarios::scenario::{Picture, Setup};

use super::{Error, Request, erased::Metrics};

pub(crate) type AnyWorld = Box<dyn Any>;

/// Hands a world to one variant, in the current pool.
pub(crate) type Simulate = fn(AnyWorld) -> Box<dyn Simulation>;

/// A subject and a text.
pub(crate) type Message = (&'static str, String);

/// How a scenario's worlds are described and made.
#[derive(Clone, Debug)]
pub(crate) struct Worlds {
    pub(crate) defaults: Setup,
    /// Names and TOML.
    pub(crate) presets: &'static [(&'static str, &'static str)],
    /// Makes a new world at tick 0, in the current pool.
    pub(crate) create: fn(&Request) -> Result<AnyWorld, Error>,
}

impl Worlds {
    pub(crate) fn preset_names(&self) -> impl Iterator<Item = &'static str> {
        self.presets.iter().map(|&(name, _)| name)
    }
}

/// A world in the hands of one variant.
pub(crate) trait Simulation: Send {
    fn tick(&mut self, phases: Phases);
    fn audit(&mut self);
    fn messages(&self) -> Vec<Message>;
    fn draw(&self, side: usize) -> Picture;
    fn finish(self: Box<Self>, picture_side: Option<usize>) -> WorldState;
}

/// All that is said of a world at one tick.
pub(crate) struct WorldState {
    pub(crate) agents: usize,
    pub(crate) checksum: Checksum,
    pub(crate) metrics: Metrics,
    pub(crate) notes: Vec<String>,
    /// A law that the world breaks.
    pub(crate) fault: Option<String>,
    pub(crate) picture: Option<Picture>,
}
