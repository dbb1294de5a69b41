//! The state of a whole world.

use super::{context::Context, counters::Counters, items::Items, unit::Unit};

/// Bots, animals and their equipment at one tick.
#[derive(Clone, Debug)]
pub struct Arena {
    pub(super) context: Context,
    pub(super) items: Items,
    pub(super) counters: Counters,
    /// The units, by id.
    pub(super) units: Vec<Unit>,
}
