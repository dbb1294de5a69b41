//! Vehicles that carry ammunition from depots to turrets along coloured routes.
//!
//! The routes hold the logic and the vehicles hold none. What costs time is looking ahead, and the
//! parameter `lookahead` chooses how often that takes a spatial query. `docs/systems/carts.md` has the rules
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

mod area;
mod cell_lists;
mod checksum;
mod draw;
mod factory;
mod fleet;
mod generate;
mod geometry;
mod grids;
mod invariants;
mod layout;
mod metrics;
mod overlaps;
mod parameters;
mod reference;
mod routes;
mod rules;
mod scenario;
mod settle;
#[cfg(test)]
mod tests;
mod thing;
mod tuned;
mod typical;
mod vehicle;
mod world;

pub use reference::Reference;
pub use tuned::Tuned;
pub use typical::Typical;
pub use world::Carts;
