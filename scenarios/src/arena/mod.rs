//! Teams of bots and wild animals that fight, with one decision routine for all. docs/systems/arena.md gives
//! the rules.
//!
//! ```
//! use swarmbench_engine::Phases;
//! use swarmbench_scenarios::{
//!     arena::{Arena, Reference, Tuned},
//!     scenario::{Scenario, Setup, Stepper},
//! };
//!
//! let kick = "[[ability]]\nname = 'kick'\nmax-range = 2\ndamage = 5";
//! let world = Arena::new(&Setup::new::<Arena>(50, 1)?.with_preset(kick)?)?;
//! let mut plain = Reference::load(world.clone());
//! let mut tuned = Tuned::load(world);
//! for _ in 0..600 {
//!     plain.tick(Phases::default());
//!     tuned.tick(Phases::default());
//! }
//! assert_eq!(plain.world().checksum(), tuned.world().checksum());
//! assert!(tuned.world().metrics().iter().any(|&(name, uses)| name == "uses_kick" && uses > 0.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A tick is `look`, `take`, `act` and `strike`. Units look and act on the positions that the last
//! tick left. Items are taken and hits land in the order of the units' ids, so neither the threads
//! nor the storage can show.

mod ability_file;
mod ability_row;
mod ability_table;
mod body;
mod checksum;
mod combat;
mod context;
mod counters;
mod draw;
mod generate;
mod invariants;
mod items;
mod layout;
mod look;
mod metrics;
mod parameters;
mod reference;
mod scenario;
mod settle;
mod snapshot;
#[cfg(test)]
mod tests;
mod tuned;
mod typical;
mod unit;
mod view;
mod world;

pub use reference::Reference;
pub use scenario::built_in_abilities;
pub use snapshot::deciding_units;
pub use tuned::Tuned;
pub use typical::Typical;
pub use world::Arena;
