//! What does each unit fire? One routine decides for an animal and for a mech alike.
//!
//! An ability is *usable* when the unit holds it, its cooldown is over, the unit can pay for it, the
//! target is within its range (both ends included), and the unit's facing is at least its least.
//!
//! 1. A unit with no target, which a negative distance says, has no main ability and fires nothing.
//! 2. The *main* ability is a melee weapon, or a ranged one that the unit can pay for if it prefers
//!    range or has no melee weapon.
//! 3. A charge is left out unless the target is beyond the main ability's range, or there is none.
//! 4. An elite unit fires all that is usable.
//! 5. An ordinary unit fires one ability: the main one if it is usable, and otherwise another. With
//!    the target in range of a melee main ability, that other is never a ranged weapon.
//!
//! Among equals the first row of the table wins.
//!
//! ```
//! use swarmbench_kernels::ability::{self, Ability, Held, Resources, Role, Temperament, Unit};
//!
//! let sword = Ability::new(Role::Melee, 0.0..=2.0, 0.5, Resources::new(0, 0, 12));
//! let rifle = Ability::new(Role::Ranged, 1.0..=10.0, 0.9, Resources::new(1, 0, 0));
//! let kit = vec![Held::new(0, 0), Held::new(1, 0)];
//! let mut bot = Unit::new(Temperament::new(false, false), Resources::new(30, 0, 100), kit);
//! bot.distance = 8.0;
//! bot.facing = 1.0;
//!
//! // It runs in for the sword, and shoots on the way.
//! let decision = ability::decide(&[sword, rifle], &bot);
//! assert_eq!((decision.main, decision.secondary()), (0, 0b10));
//! ```
//!
//! # What bounds it
//!
//! [`reference()`] is bound by branches that no predictor can learn. [`tuned`] has none. It moves 22
//! bytes a unit, so on a million units it waits for memory, and in cache for its comparisons.

mod masks;
mod reference;
mod table;
mod thresholds;
mod typical;
mod unit;

pub use masks::{decide_columns, masks as tuned};
pub use reference::{decide, reference};
pub use table::{Ability, MOST_ABILITIES, Mask, Resources, Role, rows};
pub use thresholds::Thresholds;
pub use typical::typical;
pub use unit::{Columns, ColumnsMut, Decision, Held, Row, Temperament, Unit};
