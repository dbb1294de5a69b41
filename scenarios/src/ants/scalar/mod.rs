//! The first two steps of the ladder: ants in spatial order, ticked one at a time by the reference's rules.
//!
//! [`Typical`] and [`Columns`] differ only in how the ants are stored. They share the rest.

mod claims;
mod columns;
mod deposit;
mod order;
mod typical;

pub use columns::Columns;
pub use typical::Typical;
