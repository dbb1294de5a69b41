//! What every scenario offers, so that one harness can time, draw and check them all.
//!
//! A [`Scenario`] is a world in its plainest form. A [`Stepper`] is one way to advance it: it loads
//! a world into storage of its own, ticks, and hands a world back.
//!
//! Another crate can implement both for a world of its own. Of the built-in worlds, only
//! [`ants`](crate::ants) exports the parts and rules that a new stepper needs.

pub(crate) mod bits;
mod digest;
mod invariants;
mod parameter;
mod picture;
mod setup;
pub(crate) mod spelling;
#[cfg(test)]
pub(crate) mod testing;

use swarmbench_engine::{Checksum, Phases};

pub(crate) use self::{digest::digest, invariants::agree};
pub use self::{
    parameter::{Domain, Parameter, Values, json_number},
    picture::{Colour, LegendEntry, Picture, Scale},
    setup::Setup,
    spelling::near_name,
};
use crate::ParseError;

/// A callback that is told, now and then, what share of some long work is done, from 0 to 1.
pub type Progress<'a> = &'a (dyn Fn(f64) + Sync);

/// A whole world at one tick, parameters included. Any method may use the current rayon pool.
pub trait Scenario: Clone + Send + Sync + 'static {
    /// The scenario's name on the command line.
    const NAME: &'static str;
    /// What the scenario is, in a line.
    const ABOUT: &'static str;
    /// What one agent is called.
    const AGENT: &'static str;
    /// A number that rises whenever a rule, default or generator changes the work.
    const VERSION: u32;
    /// The most agents that a world can hold. The least is 1.
    const MAX_SIZE: usize;
    /// What a preset or `--set` may change.
    const PARAMETERS: &'static [Parameter];
    /// The built-in presets as names and TOML. The first preset gives every parameter its default.
    const PRESETS: &'static [(&'static str, &'static str)];
    /// The keys that a preset may hold beside parameters, for [`Setup::tables`] to read.
    const TABLES: &'static [&'static str] = &[];

    /// A new world at tick 0. Only a preset's tables can be at fault.
    fn new(setup: &Setup) -> Result<Self, ParseError>;

    /// A world whose work per tick is within 10% of its long-run value.
    fn settled(setup: &Setup, progress: Progress) -> Result<Self, ParseError>;

    /// About how many bytes such a world takes, found without making it.
    fn bytes(setup: &Setup) -> f64;

    /// About how many bytes of scratch the jobs of a stepper hold in a pool of so many `threads`. It is
    /// for memory that grows with the threads, and not in proportion to [`Self::bytes`].
    fn scratch_bytes(_setup: &Setup, _threads: usize) -> f64 {
        0.0
    }

    /// The number of agents.
    fn agents(&self) -> usize;

    /// A number of consecutive ticks that holds every periodic phase in its true proportion.
    fn window(&self) -> usize;

    /// A digest of all that later ticks depend on. It must not depend on the order of storage.
    fn checksum(&self) -> Checksum;

    /// The first way in which `other` differs from this world, in words.
    fn difference(&self, other: &Self) -> String {
        format!("its checksum is {}, not {}", other.checksum(), self.checksum())
    }

    /// Checks the invariants that must hold at every tick.
    fn validate(&self) -> Result<(), String>;

    /// Figures that are counted from the world, by name.
    fn metrics(&self) -> Vec<(&'static str, f64)>;

    /// What a user should be told about this world, such as the place of a fault in its layout.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }

    /// A picture whose longer side is at most `side` pixels. Its size, palette, legend and scale must be
    /// the same at every tick.
    fn draw(&self, side: usize) -> Picture;
}

/// One way to advance a world. All steppers give the same world, at any thread count.
pub trait Stepper<S: Scenario>: Sized + Send + 'static {
    /// Takes `world` into its own storage, ready to tick in the current rayon pool.
    fn load(world: S) -> Self;

    /// Goes back to `world`. Reusing memory keeps page faults out of the ticks that follow.
    fn reload(&mut self, world: &S) {
        *self = Self::load(world.clone());
    }

    /// One tick, all of it within `phases`.
    fn tick(&mut self, phases: Phases);

    /// Gathers the metrics that no game would pay for. A simulation calls it after each tick, and a
    /// benchmark never does. It must not change the checksum.
    fn audit(&mut self) {}

    /// What the world reported during the last tick, each as a subject and a text.
    fn messages(&self) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// A copy of the world as it is now.
    fn world(&self) -> S;

    /// The world as it is now, without holding it twice where that can be avoided.
    fn into_world(self) -> S {
        self.world()
    }
}
