//! Teams of bots and wild animals that fight, with one decision routine for all. docs/arena.md gives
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
//! let (mut plain, mut tuned) = (Reference::load(world.clone()), Tuned::load(world));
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

mod armoury;
mod body;
mod books;
mod census;
mod combat;
mod draw;
mod items;
mod layout;
mod look;
mod parameters;
mod reference;
mod rows;
mod settle;
mod stage;
#[cfg(test)]
mod tests;
mod tuned;
mod unit;
mod world;

pub use armoury::built_in_abilities;
pub use reference::Reference;
pub use settle::deciding_units;
pub use tuned::Tuned;
pub use world::Arena;
