//! An empire on a CPU budget, after a Screeps player's operating system. docs/systems/creeps.md gives
//! the rules.
//!
//! ```
//! use swarmbench_engine::Phases;
//! use swarmbench_scenarios::{
//!     creeps::{Reference, Tuned, World},
//!     scenario::{Scenario, Setup, Stepper},
//! };
//!
//! let world = World::new(&Setup::new::<World>(100, 1)?)?;
//! let mut plain = Reference::load(world.clone());
//! let mut tuned = Tuned::load(world);
//! for _ in 0..100 {
//!     plain.tick(Phases::default());
//!     tuned.tick(Phases::default());
//! }
//! assert_eq!(plain.world().checksum(), tuned.world().checksum());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The world is made of sectors, and a sector has one zone of rooms on each shard. Zones meet only
//! through portals and the message slot, so each ticks on one thread, and threads cannot show. In a
//! zone, processes read the old state and leave intents, which are carried out afterwards.

mod body;
mod cache;
mod checksum;
mod combat;
mod counters;
mod cpu;
mod creep;
mod draw;
mod generate;
mod ground;
mod intents;
mod invariants;
mod land;
mod leg;
mod metrics;
mod parameters;
mod path;
mod plain;
mod planner;
mod protocol;
mod reference;
mod room;
mod roster;
mod scenario;
mod settle;
mod shards;
mod storage;
#[cfg(test)]
mod tests;
mod tick;
mod tile;
mod tuned;
mod turn;
mod typical;
mod world;
mod zone;

pub use reference::{CachedSort, Reference};
pub use tuned::Tuned;
pub use typical::Typical;
pub use world::World;
