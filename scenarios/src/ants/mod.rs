//! Colonies that forage by pheromone. docs/systems/ants.md gives the rules.
//!
//! ```
//! use swarmbench_engine::Phases;
//! use swarmbench_scenarios::{
//!     ants::{Reference, Tuned, World},
//!     scenario::{Scenario, Setup, Stepper},
//! };
//!
//! let world = World::new(&Setup::new::<World>(500, 1)?)?;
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
//! A plain tick is `walk`, `claim`, `deposit`, then the ground's own `food` and `decay`. Ants walk on the
//! old ground, and change it only afterwards: claims are granted to the lowest ids, and capped sums
//! are the same in any order. So the order in which ants are stored cannot show.

mod ant;
mod checksum;
mod counting_sort;
mod draw;
mod food;
mod generate;
mod ground;
mod invariants;
mod layout;
mod metrics;
mod parameters;
mod random;
mod reference;
mod rules;
mod scalar;
mod scenario;
mod settle;
mod table;
#[cfg(test)]
mod tests;
mod tuned;
mod world;

pub use ant::{Ant, Mind, Tile};
pub use food::Claim;
pub use ground::Ground;
pub use reference::Reference;
pub use scalar::{Columns, Typical};
pub use tuned::Tuned;
pub use world::World;
