//! Walkers that keep a pollution cloud clear of nests, after a Factorio mod. docs/systems/hunters.md
//! gives the rules.
//!
//! ```
//! use swarmbench_engine::Phases;
//! use swarmbench_scenarios::{
//!     hunters::{Reference, Tuned, World},
//!     scenario::{Scenario, Setup, Stepper},
//! };
//!
//! let world = World::new(&Setup::new::<World>(20, 1)?)?;
//! let mut plain = Reference::load(world.clone());
//! let mut tuned = Tuned::load(world);
//! for _ in 0..600 {
//!     plain.tick(Phases::default());
//!     tuned.tick(Phases::default());
//! }
//! assert_eq!(plain.world().checksum(), tuned.world().checksum());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `states.rs` is the state machine. In its turn a killer reads the ground and changes only itself.
//! What it does to the ground is listed, and applied afterwards in the order of ids, so threads cannot
//! show.

mod action;
mod assign;
mod byte_layers;
mod checksum;
mod cloud;
mod draw;
mod effect;
mod enemies;
mod event_file;
mod events;
mod factory;
mod founding;
mod generate;
mod geometry;
mod ground;
mod groups;
mod homes;
mod index;
mod invariants;
mod killer;
mod land;
mod messages;
mod metrics;
mod motion;
mod parameters;
mod planner;
mod planning;
mod raids;
mod reference;
mod round_robin;
mod scan;
mod scenario;
mod search_space;
mod settle;
mod states;
mod steal;
mod target;
mod target_lists;
#[cfg(test)]
mod tests;
mod tuned;
mod turn;
mod typical;
mod window;
mod world;

pub use reference::Reference;
pub use tuned::Tuned;
pub use typical::Typical;
pub use world::World;
