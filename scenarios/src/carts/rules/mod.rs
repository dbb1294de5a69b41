//! The rules, which every variant calls. A variant chooses only how vehicles are stored, how the
//! ones that have something to decide are found, and what answers "who is near?".

mod containers;
pub(super) mod drones;
mod edits;
mod leader;
pub(super) mod leases;
pub(super) mod look;
pub(super) mod points;
mod things;

use std::ops::Range;

use glam::Vec2;
use swarmbench_engine::Phases;

use super::{
    factory::{Factory, Thing},
    vehicle::Fleet,
};

/// How long a vehicle halts when it finds something.
const HALT_TICKS: u32 = 30;

/// Finds what is near. Each search visits at least all that lie within `radius` of `centre`, by
/// their rough positions. The rules test each exactly, and none depends on the order of the visits.
pub(super) trait Index<F> {
    fn index_vehicles(&mut self, fleet: &F);
    fn index_things(&mut self, things: &[Thing]);

    /// Visits rows of the fleet.
    fn vehicles_near(&self, centre: Vec2, radius: f32, visit: impl FnMut(usize));
    fn things_near(&self, centre: Vec2, radius: f32, visit: impl FnMut(usize));
    /// As [`Self::things_near`], over a drone's range rather than a few tiles.
    fn things_in_range(&self, centre: Vec2, radius: f32, visit: impl FnMut(usize));
    fn containers_near(&self, centre: Vec2, radius: f32, visit: impl FnMut(usize));
}

/// The phases with which every tick begins: all that happens other than driving.
pub(super) fn upkeep<F: Fleet>(
    factory: &mut Factory,
    fleet: &mut F,
    index: &mut impl Index<F>,
    phases: Phases,
) {
    factory.now += 1;
    phases.run("containers", |_| containers::make_and_fire(factory));
    phases.run("drones", |_| drones::fly(factory, fleet, index));
    phases.run("things", |_| {
        let has_edited = edits::apply(factory, fleet, index);
        let has_felled = things::fell(factory);
        if things::place(factory, fleet, index) || has_felled || has_edited {
            index.index_things(&factory.things);
        }
    });
}

/// Those of `count` items whose turn it is, if each has one in `period` ticks. Every tick then has
/// the same share of the work.
fn whose_turn(count: usize, period: u32, now: u32) -> Range<usize> {
    let start_of = |turn: u32| (count as u64 * u64::from(turn) / u64::from(period)) as usize;
    start_of(now % period)..start_of(now % period + 1)
}
