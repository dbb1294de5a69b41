//! Walkers that keep a pollution cloud clear of nests, after a Factorio mod. docs/hunters.md gives the
//! rules.
//!
//! ```
//! use swarmbench_engine::Phases;
//! use swarmbench_scenarios::{
//!     hunters::{Reference, Tuned, World},
//!     scenario::{Scenario, Setup, Stepper},
//! };
//!
//! let world = World::new(&Setup::new::<World>(20, 1)?)?;
//! let (mut plain, mut tuned) = (Reference::load(world.clone()), Tuned::load(world));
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

mod assign;
mod board;
mod body;
mod census;
mod cloud;
mod course;
mod draw;
mod enemies;
mod events;
mod founding;
mod gait;
mod generate;
mod geometry;
mod ground;
mod groups;
mod homes;
mod index;
mod killer;
mod land;
mod laws;
mod messages;
mod parameters;
mod planner;
mod raids;
mod reference;
mod rota;
mod scan;
mod states;
mod steal;
#[cfg(test)]
mod tests;
mod tuned;
mod turn;
mod window;
mod world;

pub use reference::Reference;
pub use tuned::Tuned;
pub use world::World;
