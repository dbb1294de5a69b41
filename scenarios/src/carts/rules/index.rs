//! The spatial queries that the rules make, and that a variant answers.
//!
//! Each search visits at least all that lie within `radius` of `centre`, with a margin for rounding. The
//! rules test each exactly, and none depends on the order of the visits.

use crate::carts::{geometry::Position, thing::Thing};

/// Finds what stands still.
pub(in crate::carts) trait SceneryIndex {
    fn index_things(&mut self, things: &[Thing]);
    fn things_near(&self, centre: Position, radius: f32, visit: impl FnMut(usize));
    fn containers_near(&self, centre: Position, radius: f32, visit: impl FnMut(usize));
}

/// Also finds the vehicles of a fleet `F`.
pub(in crate::carts) trait Index<F>: SceneryIndex {
    /// Takes note that vehicles were taken away.
    fn index_vehicles(&mut self, fleet: &F);

    /// Visits rows of the fleet. The radius is a few tiles.
    fn vehicles_near(&self, fleet: &F, centre: Position, radius: f32, visit: impl FnMut(usize));
}
