//! Colonies that forage by pheromone. docs/ants.md gives the rules.
//!
//! ```
//! use swarmbench_engine::Phases;
//! use swarmbench_scenarios::{
//!     ants::{Reference, Tuned, World},
//!     scenario::{Scenario, Setup, Stepper},
//! };
//!
//! let world = World::new(&Setup::new::<World>(500, 1)?)?;
//! let (mut plain, mut tuned) = (Reference::load(world.clone()), Tuned::load(world));
//! for _ in 0..100 {
//!     plain.tick(Phases::default());
//!     tuned.tick(Phases::default());
//! }
//! assert_eq!(plain.world().checksum(), tuned.world().checksum());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A tick is `walk`, `claim`, `deposit`, then the ground's own `food` and `decay`. Ants walk on the
//! old ground, and change it only afterwards: claims are granted to the lowest ids, and capped sums
//! are the same in any order. So the order in which ants are stored cannot show.

mod ant;
mod census;
mod dice;
mod draw;
mod food;
mod ground;
mod layout;
mod parameters;
mod reference;
mod rules;
mod settle;
#[cfg(test)]
mod tests;
mod tuned;
mod world;

pub use ant::{Ant, Mind, Tile};
pub use food::Claim;
pub use ground::Ground;
pub use reference::Reference;
pub use tuned::Tuned;
pub use world::World;
